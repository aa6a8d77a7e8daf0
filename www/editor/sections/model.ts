/** `[model]`: the drifts, the start and the projection. */

import { type Child, h, math } from "../../view/dom.ts";
import { arrayAt, resized, shapeOf } from "../arrays.ts";
import {
  addButton,
  card,
  choice,
  equals,
  formulaField,
  hint,
  numberField,
  numberRow,
  removeButton,
  row,
  stepper,
} from "../fields.ts";
import type { Edit, Form } from "../form.ts";
import { grid } from "../grid.ts";
import { renaming } from "../names.ts";

const SCALES = [
  { speed: "Fast", iterate: "x", drift: "f", step: "α", fewest: 1 },
  { speed: "Slow", iterate: "y", drift: "g", step: "β", fewest: 0 },
];
type Scale = (typeof SCALES)[number];

export function model(form: Form): Child[] {
  return [
    ...SCALES.map((scale) => timeScale(form, scale)),
    spreadRow(form, "model"),
    hint("Write formulas as in print, Python, MATLAB or LaTeX. A new name can become a slider."),
  ];
}

export function spreadRow(form: Form, system: string): HTMLElement {
  const field = numberField(form, `${system}.spread`, "Spread of the start", { placeholder: "0" });
  return row("Spread ±", field, h("small", {}, "of each path’s start"));
}

function timeScale(form: Form, scale: Scale): HTMLElement {
  const { speed, iterate, drift, step, fewest } = scale;
  const [driftPath, startPath] = [`model.${drift}`, `model.${iterate}0`];
  const exists = fewest > 0 || form.has(driftPath) || form.has(startPath);
  const dimension = exists ? [arrayAt(form, startPath)].flat(2).length : 0;
  const paths = form.has(driftPath) ? form.paths(driftPath) : [driftPath];
  const formula = (path: string, index: number) => {
    const name = paths.length > 1 ? `${drift}${index + 1}` : drift;
    // A list may also hold formulas for several components at once, and then its length is free.
    const isSpare = paths.length > 1 && paths.length !== dimension;
    const remove = isSpare && removeButton(name, () => form.change([[path, undefined]]));
    return row(equals(form, name), formulaField(form, path, name), remove);
  };
  const rule = `<mi>${iterate}</mi><mo>←</mo><mi>${iterate}</mi><mo>−</mo><mi>${step}</mi><mi>${drift}</mi>`;
  const label = `${speed.toLowerCase()} variables`;
  const count = stepper(label, dimension, (to) => resize(form, scale, dimension, to), fewest);
  const head = [math(rule), h("small", { class: "editor-end" }, "dimension"), count];
  if (!exists) return card(driftPath, speed, head);
  const onReshape = ([to]: number[]) => driftEdits(form, scale, dimension, to);
  const start = row("Start", grid(form, startPath, `${iterate}0`, { rank: 1, onReshape }));
  const addFormula = () => form.change([form.appending(driftPath, "0")], `${driftPath}.${paths.length + 1}`);
  const more = paths.length < dimension && addButton(`a formula to ${drift}`, addFormula);
  return card(
    `${driftPath} group`,
    speed,
    head,
    h("div", { class: "editor-equations" }, ...paths.map(formula), more, start),
  );
}

function resize(form: Form, scale: Scale, from: number, to: number): void {
  const path = `model.${scale.iterate}0`;
  const start = to === 0 ? undefined : resized([arrayAt(form, path) || 0].flat(2), to === 1 ? [] : [to]);
  form.change([...driftEdits(form, scale, from, to), [path, start]]);
}

/** Keeps one formula for each variable, where there was one for each. A lone `x` becomes `x1` as it gains company. */
function driftEdits(form: Form, { iterate, drift }: Scale, from: number, to: number): Edit[] {
  const path = `model.${drift}`;
  if (to === 0 || from === 0) return [[path, to === 0 ? undefined : iterate]];
  if (form.list(path).length !== from || from === to) return [];
  const [old, now] = from === 1 ? [iterate, `${iterate}1`] : [`${iterate}1`, iterate];
  const isRenamed = from === 1 || to === 1;
  const kept = form.list(path).map((text) => (isRenamed ? form.wasm.renameIn(`${text}`, old, now) : text));
  const formulas = Array.from({ length: to }, (_, index) => kept[index] ?? `${iterate}${index + 1}`);
  const users = isRenamed ? ["model.f", "model.g", "noise"].filter((user) => user !== path) : [];
  return [
    ...users.flatMap((user) => renaming(form, user, old, now)),
    [path, to === 1 ? formulas[0] : formulas],
  ];
}

export function projection(form: Form): Child[] {
  const system = form.kind === "named" ? "mdp" : "model";
  return [
    hint(
      "After each step, an iterate that has left its set goes to the nearest point in it. A list such as [1, 2] gives each coordinate its own number.",
    ),
    ...form.variables.map((name) => region(form, `${system}.projection.${name}`, name)),
  ];
}

function region(form: Form, path: string, iterate: string): HTMLElement {
  const sets: Record<string, object | undefined> = { box: { min: -1, max: 1 }, ball: { radius: 1 } };
  const kind = form.has(`${path}.radius`) ? "ball" : form.has(path) ? "box" : "";
  const choose = (to: string) => form.change([to ? [path, sets[to]] : form.removing(path)]);
  const kinds = choice(
    `${path} kind`,
    `Set for ${iterate}`,
    { "": "anywhere", box: "in a box", ball: "in a ball" },
    kind,
    choose,
  );
  const vectorRow = (key: string, caption: string, placeholder: string) => {
    const [at, label] = [`${path}.${key}`, `${caption} of ${iterate}`];
    const isList = shapeOf(arrayAt(form, at)).length > 0;
    return row(
      caption,
      isList ? grid(form, at, label, { rank: 1 }) : numberField(form, at, label, { placeholder }),
    );
  };
  const rows = {
    box: () => [vectorRow("min", "Minimum", "−∞"), vectorRow("max", "Maximum", "∞")],
    ball: () => [numberRow(form, `${path}.radius`, "Radius"), vectorRow("center", "Centre", "0")],
    "": () => [],
  };
  return card(path, `Keep ${iterate}`, [kinds], ...rows[kind]());
}
