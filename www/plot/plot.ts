/**
 * One interactive plot. Rust lays it out and draws it; this class owns the canvases and passes the
 * reader's wishes on. It keeps no view of its own: scales, ranges and hidden series are keys of the panel.
 */

import type { Facts, Picture } from "#wasm";
import { explained } from "../runtime/failure.ts";
import type { Wasm } from "../runtime/types.ts";
import { h } from "../view/dom.ts";
import { Controls } from "./controls.ts";
import { Gestures, KEYS, type Stretch } from "./gestures.ts";
import { Layer, position, watchDensity } from "./layer.ts";
import type { PlotOptions, Position } from "./types.ts";

function isSame(first: Uint8Array | undefined, second: Uint8Array): boolean {
  return first?.length === second.length && first.every((byte, index) => byte === second[index]);
}

export class Plot {
  #wasm: Wasm;
  #options: PlotOptions;
  #figure: Uint8Array | undefined;
  #pinned: Uint8Array | undefined;
  #theme: "light" | "dark" = "light";
  #drawn: { picture: Picture; facts: Facts; size: [number, number]; density: number } | undefined;
  /** The measurements that the picture was drawn for. */
  #box = "";

  #element = h("div", { class: "plot" });
  /** As wide as the type is large, so that a change of font size shows as a change of size. */
  #em = h("div", { class: "plot-em" });
  #still = new Layer("plot-still");
  #moving = new Layer("plot-moving");
  #ended = new AbortController();
  #resizing = new ResizeObserver(() => this.#draw(false));
  #gestures: Gestures;
  #controls: Controls | undefined;

  /** The plot fills `host`, which needs a size, and takes its type size from there. */
  constructor(host: HTMLElement, wasm: Wasm, options: PlotOptions = {}) {
    this.#wasm = wasm;
    this.#options = options;
    const actions = {
      redraw: () => this.#drawMoving(),
      read: (at: Position) => this.#drawn?.picture.read(...at) ?? "",
      tables: () => this.#drawn?.picture.tables() ?? [],
      zoom: (stretches: [Stretch, Stretch]) => this.#zoom(stretches),
      preview: (stretches: [Stretch, Stretch] | undefined) => this.#preview(stretches),
      showAll: () => this.#freeAxes([0, 1]),
      switchScale: (side: 0 | 1) => this.#switchScale(side),
      setHidden: (names: string[]) => options.onChange?.("hide", names.length > 0 ? names : undefined),
      pick: (at: Position) => this.#pick(at),
    };
    this.#gestures = new Gestures(actions);
    this.#still.canvas.setAttribute("role", "img");
    this.#moving.canvas.setAttribute("aria-hidden", "true");
    this.#element.append(this.#em, this.#still.canvas, this.#moving.canvas);
    if (!options.bare) {
      this.#controls = new Controls(actions, this.#gestures);
      const { legend, tools, data } = this.#controls;
      this.#gestures.element.hidden = tools.hidden = legend.hidden = true;
      this.#element.append(this.#gestures.element, tools, legend, data);
    }
    this.#still.canvas.setAttribute("aria-label", "A plot that has no results yet.");
    host.append(this.#element);
    for (const element of [this.#element, this.#em]) this.#resizing.observe(element);
    watchDensity(() => this.#draw(false), this.#ended.signal);
  }

  /** Draws a figure, as a study gives it. */
  show(figure: Uint8Array, theme: "light" | "dark"): void {
    const changed = theme !== this.#theme || !isSame(this.#figure, figure);
    [this.#figure, this.#theme] = [figure, theme];
    if (changed) this.#draw(true);
  }

  /** The figure that lies faintly under the present one. */
  get pinned(): Uint8Array | undefined {
    return this.#pinned;
  }

  /** Keeps the present figure faintly under later ones, or lets it go. */
  pin(pinned: boolean): void {
    this.#pinned = pinned ? this.#figure : undefined;
    this.#draw(true);
  }

  destroy(): void {
    this.#ended.abort();
    this.#resizing.disconnect();
    this.#drawn?.picture.free();
    this.#drawn = this.#figure = undefined;
    this.#element.remove();
  }

  #draw(changed: boolean): void {
    if (changed) this.#box = "";
    const { clientWidth: width, clientHeight: height } = this.#element;
    if (!this.#figure || width === 0 || height === 0) return;
    const fontSize = Number.parseFloat(getComputedStyle(this.#element).fontSize);
    // A slide deck may enlarge the whole plot by a transform.
    const enlarged = Math.round((20 * this.#element.getBoundingClientRect().width) / width) / 20;
    const density = devicePixelRatio * Math.max(1, enlarged);
    const box = `${[width, height, fontSize, density]}`;
    if (box === this.#box) return;
    this.#box = box;

    const view = { width, height, fontSize, theme: this.#theme, bare: this.#options.bare === true };
    try {
      const figure = this.#pinned ? this.#wasm.overPinned(this.#figure, this.#pinned) : this.#figure;
      const picture = new this.#wasm.Picture(figure, view);
      const facts = picture.facts();
      this.#drawn?.picture.free();
      this.#drawn = { picture, facts, size: [width, height], density };
      picture.paint(this.#still.begin([width, height], density));
      this.#drawMoving();
      this.#describe(facts);
    } catch (error) {
      throw explained(error);
    }
  }

  /** The letter of the panel's keys for the horizontal (0) or the vertical (1) axis. */
  #axis(side: number): "x" | "y" {
    return side === (this.#drawn?.facts.turned ? 1 : 0) ? "x" : "y";
  }

  #describe(facts: Facts): void {
    const area = this.#gestures.element;
    this.#still.canvas.setAttribute("aria-label", facts.summary);
    area.hidden = facts.empty;
    area.setAttribute("aria-label", `Plot. ${KEYS}${facts.pickable ? " Enter starts the run there." : ""}`);
    this.#gestures.showStart(facts.start ?? undefined);
    position(area, facts.frame);
    this.#controls?.update(facts);
  }

  /** Draws what changes without a new figure: the values under the cursor. */
  #drawMoving(): void {
    const { cursor } = this.#gestures;
    if (!this.#drawn || !cursor) {
      this.#moving.release();
      return;
    }
    const { picture, size, density } = this.#drawn;
    picture.paintReadout(this.#moving.begin(size, density), ...cursor);
  }

  #preview(stretches: [Stretch, Stretch] | undefined): void {
    if (!this.#drawn) return;
    const { picture, size, density } = this.#drawn;
    const [context, [across, up] = []] = [this.#still.begin(size, density), stretches];
    if (across && up) picture.paintZoomed(context, ...across, ...up);
    else picture.paint(context);
  }

  #zoom(stretches: [Stretch, Stretch]): void {
    const ranges = stretches.map((stretch, side) => stretch && this.#drawn?.picture.zoomed(side, ...stretch));
    for (const [side, ends] of ranges.entries()) {
      if (ends) this.#options.onChange?.(`${this.#axis(side)}_range`, [...ends]);
    }
  }

  #freeAxes(sides: (0 | 1)[]): void {
    const ranged = sides.filter((side) => this.#drawn?.facts.ranged[side]);
    for (const side of ranged) this.#options.onChange?.(`${this.#axis(side)}_range`, undefined);
  }

  #switchScale(side: 0 | 1): void {
    const scale = this.#drawn?.facts.scales[side] === "log" ? "linear" : "log";
    // Ends that were chosen on one scale rarely suit the other, and may not exist on it.
    this.#freeAxes([side]);
    this.#options.onChange?.(`${this.#axis(side)}_scale`, scale);
  }

  #pick(at: Position): void {
    const edits = this.#drawn?.picture.startAt(...at) ?? [];
    const written = (list: number[]) => (list.length === 1 ? (list[0] as number) : list);
    if (edits.length > 0)
      this.#options.onPick?.(edits.map(([path, list]) => ({ path, value: written(list) })));
  }
}
