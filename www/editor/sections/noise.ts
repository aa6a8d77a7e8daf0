/** `[[noise]]`: Markov chains, independent draws and normal draws, with the values that they give. */

import type { Child } from "../../view/dom.ts";
import { arrayAt, type Nested, resized, resizedProbabilities, shapeOf } from "../arrays.ts";
import { chainSlot } from "../chain.ts";
import { addButton, card, choice, hint, numberField, removeButton, row, stepper } from "../fields.ts";
import type { Edit, Form } from "../form.ts";
import { grid, gridStack, rankChoice, sizeRow } from "../grid.ts";
import { freeName, inWords, nameField } from "../names.ts";

const KINDS = { transition: "Markov chain", probabilities: "Independent draws", normal: "Normal" };
type Kind = keyof typeof KINDS;

const kindOf = (form: Form, path: string) =>
  (Object.keys(KINDS) as Kind[]).find((kind) => form.has(`${path}.${kind}`)) ?? "transition";
const newName = (form: Form) => freeName(form, "u", "v", "w");

/** The paths of the sources that have a chain, in the order of the running scenario's chains. */
export function finiteSources(form: Form): string[] {
  return form.paths("noise").filter((path) => kindOf(form, path) !== "normal");
}

export function noise(form: Form): Child[] {
  const paths = form.paths("noise");
  const finite = finiteSources(form);
  const fresh = {
    transition: [
      [0.7, 0.3],
      [0.3, 0.7],
    ],
    values: { [newName(form)]: [-1, 1] },
  };
  return [
    paths.length === 0 &&
      hint(
        form.kind === "lines"
          ? "A line can draw its own noise, as in w ~ normal(0, 1). A source here, such as a Markov chain, gives more names to use."
          : "There is no noise yet. A source gives names, such as u, to use in f and g.",
      ),
    ...paths.map((path, index) => source(form, path, `Noise ${index + 1}`, finite.indexOf(path))),
    addButton("a noise source", () => form.change([form.appending("noise", fresh)])),
  ];
}

function source(form: Form, path: string, title: string, chain: number): HTMLElement {
  const kind = kindOf(form, path);
  const head = [
    choice(`${path} kind`, `Kind of ${title.toLowerCase()}`, KINDS, kind, (to) =>
      convert(form, path, kind, to as Kind),
    ),
    removeButton(title.toLowerCase(), () => form.change([form.removing(path)])),
  ];
  return card(
    path,
    title,
    head,
    ...(kind === "normal" ? normal(form, path) : finiteRows(form, path, kind, chain)),
  );
}

/** Changes a source's kind. Its names stay, so the formulas that use them still work. */
function convert(form: Form, path: string, from: Kind, to: Kind): void {
  const names = Object.keys(form.table(from === "normal" ? `${path}.normal` : `${path}.values`));
  const named = (value: (name: string) => unknown) =>
    Object.fromEntries(names.map((name) => [name, value(name)]));
  if (to === "normal") {
    const dimension = (name: string) => shapeOf(arrayAt(form, `${path}.values.${name}`, 1))[1] ?? 1;
    form.change([[path, { normal: named(dimension) }]]);
    return;
  }
  const signs = (name: string) => {
    const dimension = Number(form.get(`${path}.normal.${name}`));
    return [-1, 1].map((sign) =>
      dimension > 1 ? Array(Math.min(Math.round(dimension), 128)).fill(sign) : sign,
    );
  };
  const old =
    from === "normal" ? [0.5, 0.5] : [arrayAt(form, `${path}.${from}`, from === "transition" ? 2 : 1)].flat();
  const probabilities = to === "transition" ? old.map(() => old) : from === "transition" ? old[0] : old;
  form.change([
    [path, { [to]: probabilities, values: from === "normal" ? named(signs) : form.get(`${path}.values`) }],
  ]);
}

function normal(form: Form, source: string): Child[] {
  const draw = (name: string) => {
    const path = `${source}.normal.${name}`;
    const remove = removeButton(name, () => form.change([[path, undefined]]));
    return row(
      nameField(form, path, name),
      "dimension",
      numberField(form, path, `Dimension of ${name}`),
      remove,
    );
  };
  return [
    ...Object.keys(form.table(`${source}.normal`)).map(draw),
    addButton("a draw", () => form.change([[`${source}.normal.${newName(form)}`, 1]])),
    hint("Each entry is a standard normal number, drawn afresh at every step."),
  ];
}

function finiteRows(form: Form, source: string, kind: Kind, chain: number): Child[] {
  const [path, rank] = [`${source}.${kind}`, kind === "transition" ? 2 : 1] as const;
  const states = shapeOf(arrayAt(form, path, rank))[0] ?? 1;
  const names = Object.keys(form.table(`${source}.values`));
  const valuesFor = ([count]: number[]) =>
    names.flatMap((name): Edit[] => {
      const values = arrayAt(form, `${source}.values.${name}`, 1);
      const [length, ...each] = shapeOf(values);
      return length === count ? [] : [[`${source}.values.${name}`, resized(values, [count, ...each])]];
    });
  const resize = (count: number) => {
    const old = arrayAt(form, path, rank);
    const probabilities = rank === 2 ? resizedProbabilities(old, count, count) : resized(old, [count]);
    form.change([[path, probabilities], ...valuesFor([count])]);
  };
  const label = rank === 2 ? "Transition" : "Probabilities";
  const addValue = () => {
    const at = `${source}.values.${newName(form)}`;
    form.change([[at, resized(0, [states])]], `${at} name`);
  };
  return [
    row("States", stepper("states", states, resize)),
    row(label, grid(form, path, label, { rank, numbered: true, onReshape: valuesFor })),
    rank === 2 &&
      hint(
        `Each row lists the probabilities of leaving one state. They may depend on ${inWords(form.variables)}. Paste a matrix into any cell.`,
      ),
    rank === 2 && chainSlot(chain, states),
    ...names.flatMap((name) => values(form, `${source}.values.${name}`, name)),
    addButton("a value", addValue),
  ];
}

/** One name's value in each state. */
function values(form: Form, path: string, name: string): Child[] {
  const current = (): Nested => arrayAt(form, path, 1);
  const shape = shapeOf(current());
  const resize = (to: number[]) => form.change([[path, resized(current(), to)]]);
  const entries =
    shape.length > 2
      ? gridStack(form, path, name, "state")
      : grid(form, path, name, { rank: shape.length === 2 ? 2 : 1, numbered: true });
  const remove = removeButton(name, () => form.change([form.removing(path)]));
  const kind = rankChoice(path, name, shape, 1, resize);
  return [
    row(nameField(form, path, name), kind, remove),
    sizeRow("Size", name, shape, 1, resize),
    row("By state", entries),
  ];
}
