/** `[params]`, and which numbers have a slider. */

import type { Child } from "../../view/dom.ts";
import { arrayAt, resized, shapeOf } from "../arrays.ts";
import { addButton, checkbox, choiceField, hint, numberField, removeButton, row, SCALES } from "../fields.ts";
import { type Edit, type Form, isTable } from "../form.ts";
import { grid, gridStack, rankChoice, sizeRow } from "../grid.ts";
import { freeName, nameField } from "../names.ts";

/** A param is a bare value, or a table with its value and the ends of its slider. */
function valuePath(form: Form, name: string): string {
  return isTable(form.get(`params.${name}`)) ? `params.${name}.value` : `params.${name}`;
}

/** The names that can have a slider or be swept. */
export function numberNames(form: Form): string[] {
  const isNumber = (name: string) => !Array.isArray(arrayAt(form, valuePath(form, name)));
  const steps = [...(form.kind === "lines" ? [] : form.wasm.stepKeys()), ...Object.keys(form.table("steps"))];
  return [...new Set(steps), ...Object.keys(form.table("params")).filter(isNumber)];
}

export function params(form: Form): Child[] {
  const names = Object.keys(form.table("params"));
  const add = () => {
    const name = freeName(form, "a", "b", "c");
    const listed = form.has("view.sliders") ? [form.appending("view.sliders", name)] : [];
    form.change([[`params.${name}`, 1], ...listed], `params.${name} name`);
  };
  return [
    names.length === 0 && hint("Numbers, vectors and matrices with names, for use in any formula."),
    ...names.flatMap((name) => param(form, name)),
    addButton("a parameter", add),
  ];
}

/** The edits that take away the slider of `name` and its place in a sweep. */
function unlisting(form: Form, name: string): Edit[] {
  const others = form.list("view.sliders").filter((listed) => listed !== name);
  const listed: Edit[] = form.has("view.sliders") ? [["view.sliders", others]] : [];
  return [...listed, [`view.ranges.${name}`, undefined], [`sweep.${name}`, undefined]];
}

function param(form: Form, name: string): Child[] {
  const [entry, path] = [`params.${name}`, valuePath(form, name)];
  const shape = shapeOf(arrayAt(form, path));
  const resize = (to: number[]) => {
    const value = resized(arrayAt(form, valuePath(form, name)), to);
    form.change([[entry, value], ...(to.length > 0 ? unlisting(form, name) : [])]);
  };
  const edits = (value: unknown): Edit[] => [[valuePath(form, name), value]];
  const head = row(
    nameField(form, entry, name),
    shape.length === 0 && numberField(form, path, `Value of ${name}`, { edits }),
    rankChoice(entry, name, shape, 0, resize),
    removeButton(name, () => form.change([...unlisting(form, name), form.removing(entry)])),
  );
  if (path !== entry) head.dataset.path = entry;
  return [
    head,
    sizeRow("Size", name, shape, 0, resize),
    shape.length > 0 &&
      row(
        "Entries",
        shape.length > 2
          ? gridStack(form, path, name, "matrix")
          : grid(form, path, name, { rank: shape.length === 1 ? 1 : 2 }),
      ),
  ];
}

export function sliders(form: Form): Child[] {
  const running = form.running?.sliders.map(({ slider }) => slider) ?? [];
  const chosen = form.has("view.sliders")
    ? form.list("view.sliders").map(String)
    : running.map(({ name }) => name);
  const slider = (name: string) => {
    const toggle = (on: boolean) =>
      form.change([["view.sliders", on ? [...chosen, name] : chosen.filter((other) => other !== name)]]);
    const box = checkbox(`view.sliders ${name}`, name, chosen.includes(name), toggle);
    if (!chosen.includes(name)) return row(box);
    const isOwn = form.has(`params.${name}`) && !form.has(`view.ranges.${name}`);
    const range = isOwn ? `params.${name}` : `view.ranges.${name}`;
    const end = (key: "min" | "max") => {
      const placeholder = `${running.find((other) => other.name === name)?.[key] ?? "auto"}`;
      return numberField(form, `${range}.${key}`, `Slider of ${name}, ${key}`, { placeholder });
    };
    return row(
      box,
      end("min"),
      "to",
      end("max"),
      choiceField(form, `${range}.scale`, `Slider of ${name}, scale`, SCALES),
    );
  };
  return [...new Set([...numberNames(form), "steps", "paths", ...chosen])].map(slider);
}
