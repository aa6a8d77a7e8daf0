/** A picture of a noise source: its states and transitions, beside its stationary law. */

import type { Chain } from "#wasm";
import { type Attributes, type Child, h } from "../view/dom.ts";

type Point = [x: number, y: number];

const STATE_RADIUS = 13;
/** With more states than these, the arrows have no numbers, and the law has only bars. */
const MOST_LABELLED_MOVES = 3;
const MOST_LABELLED_BARS = 6;

function svg(tag: string, attributes: Attributes, ...children: (Node | string)[]): SVGElement {
  const element = document.createElementNS("http://www.w3.org/2000/svg", tag);
  for (const [key, value] of Object.entries(attributes)) element.setAttribute(key, `${value}`);
  element.append(...children);
  return element;
}

const towards = ([x, y]: Point, angle: number, length: number): Point => [
  x + length * Math.cos(angle),
  y + length * Math.sin(angle),
];
const direction = (from: Point, to: Point) => Math.atan2(to[1] - from[1], to[0] - from[0]);
const label = ([x, y]: Point, text: string, name = "probability") => svg("text", { x, y, class: name }, text);

export function chainPicture(chain: Chain): Child[] {
  const hasLaw = chain.stationary.length > 0;
  return [
    chain.transitions.length > 0 && diagram(chain),
    hasLaw && law(chain),
    chain.note && h("small", {}, chain.note),
  ];
}

/** The states on a circle, with the first on the left. */
function diagram({ names, transitions }: Chain): SVGElement {
  const states = names.length;
  const radius = states <= 2 ? 44 : Math.max(66, 9.5 * states);
  const angle = (state: number) => Math.PI + (2 * Math.PI * state) / states;
  const centre = (state: number) => towards([0, 0], angle(state), radius);
  const arrows = transitions.map(([from, to, probability, text]) => {
    const { curve, place } =
      from === to ? loop(centre(from), angle(from)) : arc(centre(from), centre(to), bendOf(from, to, states));
    const numbered = states <= MOST_LABELLED_MOVES ? [label(place, text)] : [];
    return svg(
      "g",
      {},
      svg("title", {}, `${names[from]} → ${names[to]}: ${text}`),
      ...arrow(curve, probability),
      ...numbered,
    );
  });
  const discs = Array.from({ length: states }, (_, state) => {
    const [cx, cy] = centre(state);
    return svg(
      "g",
      {},
      svg("circle", { cx, cy, r: STATE_RADIUS }),
      label([cx, cy], `${names[state]}`, "state"),
    );
  });
  const across = radius + (transitions.some(([from, to]) => from === to) ? 68 : 18);
  const loops = transitions
    .filter(([from, to]) => from === to)
    .map(([from]) => Math.abs(towards([0, 0], angle(from), radius + 62)[1]));
  const down = Math.max(states <= 2 ? 36 : radius + 18, ...loops);
  const box = { viewBox: `${-across} ${-down} ${2 * across} ${2 * down}`, width: 2 * across };
  return svg(
    "svg",
    { ...box, role: "img", "aria-label": `The transitions between ${states} states` },
    ...arrows,
    ...discs,
  );
}

/** A cubic curve that leaves a state and comes back, and a place for its number. */
function loop(centre: Point, outwards: number): { curve: Point[]; place: Point } {
  const at = (turn: number, length: number) => towards(centre, outwards + turn, length);
  return {
    curve: [at(-0.55, STATE_RADIUS), at(-0.55, 48), at(0.55, 48), at(0.55, STATE_RADIUS + 1)],
    place: at(0, 50),
  };
}

/** A cubic curve that bends to its left by the angle `bend`, and a place for its number. */
function arc(from: Point, to: Point, bend: number): { curve: Point[]; place: Point } {
  const [ahead, back] = [direction(from, to), direction(to, from)];
  const length = Math.hypot(to[0] - from[0], to[1] - from[1]);
  const curve = [
    towards(from, ahead - bend, STATE_RADIUS),
    towards(from, ahead - bend, 0.4 * length),
    towards(to, back + bend, 0.4 * length),
    towards(to, back + bend, STATE_RADIUS + 1),
  ];
  return { curve, place: towards(towards(from, ahead, 0.45 * length), ahead - Math.PI / 2, 19) };
}

/** Moves there and back bend apart. On a crowded circle, one that passes over a state bends inwards. */
function bendOf(from: number, to: number, states: number): number {
  const onwards = (to - from + states) % states;
  const apart = Math.min(onwards, states - onwards);
  if (apart === 1 || apart >= states / 3) return states === 2 ? 0.34 : 0.22;
  return onwards === apart ? -0.6 : 0.95;
}

/** A likelier move has a thicker and darker arrow. */
function arrow([start, first, second, tip]: Point[], probability: number): SVGElement[] {
  const back = direction(tip, second);
  const opacity = 0.4 + 0.6 * probability;
  const d = `M${start}C${first} ${second} ${towards(tip, back, 6)}`;
  const points = [tip, towards(tip, back - 0.42, 7.5), towards(tip, back + 0.42, 7.5)].join(" ");
  return [
    svg("path", { d, opacity, "stroke-width": 0.8 + 1.4 * probability }),
    svg("polygon", { points, opacity }),
  ];
}

function law({ names, stationary }: Chain): HTMLElement {
  const labelled = stationary.length <= MOST_LABELLED_BARS;
  const pitch = labelled ? 40 : 170 / stationary.length;
  const tallest = Math.max(...stationary.map(([probability]) => probability));
  const bars = stationary.map(([probability, text], state) => {
    const [middle, height] = [(state + 0.5) * pitch, (36 * probability) / tallest];
    const bar = svg("rect", { x: middle - 0.32 * pitch, y: -height, width: 0.64 * pitch, height });
    const isEnd = state === 0 || state === stationary.length - 1;
    const above = labelled ? [label([middle, -height - 8], text)] : [];
    const below = labelled || isEnd ? [label([middle, 10], `${names[state]}`)] : [];
    return svg("g", {}, svg("title", {}, `${names[state]}: ${text}`), bar, ...above, ...below);
  });
  const width = pitch * stationary.length + 16;
  const spoken = `Stationary law: ${stationary.map(([, text]) => text).join(", ")}`;
  const box = { viewBox: `-8 -54 ${width} 72`, width, role: "img", "aria-label": spoken };
  return h("div", {}, svg("svg", box, ...bars), h("small", {}, "stationary law"));
}

/**
 * An empty place for the picture of chain number `index`, from 0, which the editor keeps up to date. It
 * stays empty while the last good chain has another number of `states`.
 */
export function chainSlot(index: number, states?: number): HTMLElement {
  return h("div", { class: "editor-chain", "data-chain": index, "data-states": states });
}
