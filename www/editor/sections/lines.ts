/** The `update` of `[model]`, and `[variables]`. */

import { type Child, h } from "../../view/dom.ts";
import { LinesField, UPDATE } from "../../view/lines.ts";
import { arrayAt, resized, shapeOf } from "../arrays.ts";
import { addButton, hint, numberField, removeButton, row } from "../fields.ts";
import type { Edit, Form } from "../form.ts";
import { grid, rankChoice, sizeRow } from "../grid.ts";
import { freeName, nameField } from "../names.ts";
import { spreadRow } from "./model.ts";

/** A start such as `zeros(3, 2)`, which keeps that spelling as its size changes. */
const FILLED = /^\s*(zeros|ones)\((\d+(?:,\s*\d+)?)\)\s*$/;

export function lines(form: Form): Child[] {
  const field = new LinesField((text) => form.type([UPDATE, text]));
  field.show(form.get(UPDATE));
  form.linesField = field;
  return [
    h("div", { class: "editor-row editor-wide" }, field.element),
    h("div", { class: "editor-algorithm" }),
    hint(
      "One step runs the lines from top to bottom. Write them as in a paper, Python or LaTeX. A new name can become a variable or a slider.",
    ),
  ];
}

export function variables(form: Form): Child[] {
  const add = () => {
    const name = freeName(form, "x", "y", "z");
    form.change([[`variables.${name}`, 0]], `variables.${name} name`);
  };
  return [
    hint("What is carried from step to step, with its start: a number, or a formula such as zeros(3, 2)."),
    ...form.variables.flatMap((name) => variable(form, name)),
    addButton("a variable", add),
    spreadRow(form, "model"),
  ];
}

function variable(form: Form, name: string): Child[] {
  const path = `variables.${name}`;
  const [, filler, sizes] = FILLED.exec(`${form.get(path)}`) ?? [];
  const start = filler ? 0 : arrayAt(form, path);
  const shape = filler ? sizes.split(",").map(Number) : shapeOf(start);
  const resize = (to: number[]) => {
    const filled = to.length > 0 ? `${filler}(${to.join(", ")})` : Number(filler === "ones");
    form.change([[path, filler ? filled : resized(arrayAt(form, path), to)]]);
  };
  const isListed = Array.isArray(start);
  const head = row(
    nameField(form, path, name),
    !isListed && numberField(form, path, `Start of ${name}`),
    rankChoice(path, name, shape, 0, resize),
    removeButton(name, () => form.change(forgetting(form, name))),
  );
  return [
    head,
    isListed && sizeRow("Size", name, shape, 0, resize),
    isListed && row("Start", grid(form, path, `Start of ${name}`, { rank: shape.length === 1 ? 1 : 2 })),
  ];
}

/** The edits that take away a variable, with its projection, its solution and its reset. */
function forgetting(form: Form, name: string): Edit[] {
  const paths = ["variables", "model.projection", "theory.solution"].map((table) => `${table}.${name}`);
  const others = form.list("mdp.reset").filter((other) => other !== name);
  const reset: Edit[] = form.has("mdp.reset") ? [["mdp.reset", others]] : [];
  return [...paths.filter((path) => form.has(path)).map((path) => form.removing(path)), ...reset];
}
