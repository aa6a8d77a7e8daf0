/** `[run]`, `[sweep]` and `[theory]`. */

import type { Child } from "../../view/dom.ts";
import { arrayAt, resized, shapeOf } from "../arrays.ts";
import {
  addButton,
  card,
  checkbox,
  choice,
  hint,
  numberField,
  numberRow,
  rangeFields,
  removeButton,
  row,
} from "../fields.ts";
import { type Edit, type Form, isTable } from "../form.ts";
import { grid, sizeRow } from "../grid.ts";
import { inWords, withKey } from "../names.ts";
import { numberNames } from "./numbers.ts";

const SPACED = { from: 0.01, to: 0.1, points: 8, scale: "log" };

export function run(form: Form): Child[] {
  const flag = (key: string, label: string, usual: boolean) => {
    const path = `run.${key}`;
    const toggle = (on: boolean) => form.change([[path, on === usual ? undefined : on]]);
    return row("", checkbox(path, label, (form.get(path) ?? usual) === true, toggle));
  };
  return [
    numberRow(form, "run.steps", "Steps", "auto"),
    numberRow(form, "run.paths", "Paths", "auto"),
    numberRow(form, "run.seed", "Seed", "1"),
    flag("variance_reduction", "Reduce the variance of estimates", true),
    flag("extrapolate", "Extrapolate (Richardson–Romberg)", false),
  ];
}

export function sweep(form: Form): Child[] {
  const swept = Object.keys(form.table("sweep"));
  const free = numberNames(form).filter((name) => !swept.includes(name));
  // Panels against k would show nothing of a sweep, so the default ones for it take their place.
  const add = () =>
    form.change([
      [`sweep.${free[0]}`, SPACED],
      ["panel", undefined],
    ]);
  return [
    hint(
      "Runs to the steady state at each value of one or two numbers. Empty Steps and Paths under Run to let each point choose its own.",
    ),
    ...swept.map((name, index) => axis(form, name, `Axis ${index + 1}`, free)),
    swept.length < 2 && addButton("a swept number", add),
    swept.length > 0 && numberRow(form, "run.precision", "Relative precision", "0.05"),
  ];
}

function axis(form: Form, name: string, title: string, free: string[]): HTMLElement {
  const path = `sweep.${name}`;
  const isSpaced = isTable(form.get(path));
  const names = Object.fromEntries([name, ...free].map((option) => [option, option]));
  const rename = (to: string) => form.change([["sweep", withKey(form.table("sweep"), name, to)]]);
  const spacing = isSpaced ? (form.get(`${path}.scale`) ?? "linear") : "list";
  const space = (scale: string) => {
    const { from = 0.01, to = 0.1 } = form.table(path);
    if (scale === "list") form.change([[path, [from, to]]]);
    else form.change([isSpaced ? [`${path}.scale`, scale] : [path, { ...SPACED, scale }]]);
  };
  const spacings = { log: "evenly in the log", linear: "evenly", list: "as listed" };
  const head = [
    choice(`${title} name`, `Number on ${title.toLowerCase()}`, names, name, rename),
    removeButton(title.toLowerCase(), () => form.change([form.removing(path), ["panel", undefined]])),
  ];
  const end = (key: string) => numberField(form, `${path}.${key}`, `${name} ${key}`);
  const resize = (shape: number[]) => form.change([[path, resized(arrayAt(form, path, 1), shape)]]);
  const rows = isSpaced
    ? [row("From", end("from"), "to", end("to")), numberRow(form, `${path}.points`, "Points", "10")]
    : [
        sizeRow("Points", name, shapeOf(arrayAt(form, path, 1)), 0, resize),
        row("Values", grid(form, path, name, { rank: 1 })),
      ];
  return card(
    path,
    title,
    head,
    row("Spaced", choice(`${path}.scale`, `Spacing of ${name}`, spacings, spacing, space)),
    ...rows,
  );
}

export function theory(form: Form): Child[] {
  const side = (iterate: string, part: number) => {
    const names = (form.kind === "lines" && form.running?.algorithm?.parts[part]) || [iterate];
    const [path, label] = [`theory.box.${iterate}`, `Box for ${inWords(names)}`];
    if (names.length === 0 && !form.has(path)) return false;
    const isEach = shapeOf(arrayAt(form, path)).length === 2;
    return row(
      label,
      ...(isEach ? [grid(form, path, label, { rank: 2, numbered: true })] : rangeFields(form, path, label)),
    );
  };
  const solution = (name: string) => {
    const [path, label] = [`theory.solution.${name}`, `Solution for ${name}`];
    const rank = shapeOf(arrayAt(form, path)).length;
    const edits = (value: unknown): Edit[] => [value === undefined ? form.removing(path) : [path, value]];
    const field = Array.isArray(form.get(path))
      ? grid(form, path, label, { rank: rank === 1 ? 1 : 2 })
      : numberField(form, path, label, { placeholder: "derived", edits });
    return row(`${name} ends at`, field);
  };
  return [
    hint("Assumptions and bounds are checked over a box. Left empty, it follows where the paths go."),
    ...["x", "y"].map(side),
    numberRow(form, "theory.wanted_error", "Wanted error", "none"),
    hint("Errors are measured from a declared solution: a number, a list such as [1, 2], or a formula."),
    ...form.variables.map(solution),
  ];
}
