/** The names that a scenario defines, and renaming one everywhere that it is used. */

import { h, VERBATIM } from "../view/dom.ts";
import { refuse } from "./fields.ts";
import { type Edit, type Form, isTable, type Table } from "./form.ts";

/** The keys whose text is prose or a keyword, and so holds no name. */
const NOT_FORMULAS =
  "title label kind algorithm scale x_scale y_scale theme hide chapter question text proved seen open source".split(
    " ",
  );
/** The tables whose keys are names. */
const KEYED_BY_NAME =
  /^(params|variables|steps|model\.projection|theory\.solution|measures|sweep|view\.ranges|noise\.\d+\.(values|normal)|.*\.set)$/;

/** The params, the variables, the steps, the noise values and the measures, as their keys are written. */
function definedNames(form: Form): string[] {
  const noise = form.paths("noise").flatMap((source) => [`${source}.values`, `${source}.normal`]);
  return ["params", "variables", "steps", "measures", ...noise].flatMap((path) =>
    Object.keys(form.table(path)),
  );
}

/** The first of `wishes` that is free, or else the last of them with a number. */
export function freeName(form: Form, ...wishes: string[]): string {
  const taken = definedNames(form);
  const numbered = Array.from({ length: taken.length + 1 }, (_, index) => `${wishes.at(-1)}${index + 2}`);
  return [...wishes, ...numbered].find((name) => !taken.includes(name)) as string;
}

/** “a, b and c”. */
export function inWords(names: string[]): string {
  return new Intl.ListFormat("en-GB").format(names) || "the variables";
}

/** `table` with one key replaced, in the same order. */
export function withKey(table: Table, from: string, to: string): Table {
  return Object.fromEntries(Object.entries(table).map(([key, value]) => [key === from ? to : key, value]));
}

/** The edits that put `to` for the name `from` in all that is at or below `path`. */
export function renaming(form: Form, path: string, from: string, to: string): Edit[] {
  const rename = (text: string) => form.wasm.renameIn(text, from, to);
  const renamed = (value: unknown, at: string): unknown => {
    if (typeof value === "string")
      return at.startsWith("model.update") ? form.wasm.renameInLines(value, from, to) : rename(value);
    if (Array.isArray(value)) return value.map((item, index) => renamed(item, `${at}.${index + 1}`));
    if (!isTable(value)) return value;
    const entry = ([key, item]: [string, unknown]) => {
      if (at === "steps" && key === `${from}_power`) return [`${to}_power`, renamed(item, `${at}.${key}`)];
      if (KEYED_BY_NAME.test(at))
        return [key.includes(".") ? key : rename(key), renamed(item, `${at}.${key}`)];
      return [key, NOT_FORMULAS.includes(key) ? item : renamed(item, `${at}.${key}`)];
    };
    return Object.fromEntries(Object.entries(value).map(entry));
  };
  // Each edit is as narrow as it can be, so that comments and layout stay.
  const differences = (at: string, before: unknown, after: unknown): Edit[] => {
    if (typeof before !== "object") return before === after ? [] : [[at, after]];
    const [keys, newKeys] = [before, after].map((value) => Object.keys(value as object));
    if (keys.some((key, index) => key !== newKeys[index] || key.includes("."))) {
      return JSON.stringify(before) === JSON.stringify(after) ? [] : [[at, after]];
    }
    const part = (key: string) => (Array.isArray(before) ? Number(key) + 1 : key);
    return keys.flatMap((key) =>
      differences(`${at}.${part(key)}`, (before as Table)[key], (after as Table)[key]),
    );
  };
  return differences(path, form.get(path), renamed(form.get(path), path));
}

/** A field for a defined name. Leaving it, or Enter, renames it in every formula. */
export function nameField(form: Form, path: string, name: string): HTMLInputElement {
  const onchange = () => {
    const reading = form.wasm.readName(input.value);
    if (!("value" in reading)) return refuse(input, reading.message);
    const to = reading.value;
    const stepKeys = path.startsWith("steps.") ? ["offset"] : form.wasm.stepKeys();
    const others = [...definedNames(form), ...stepKeys].filter((other) => other !== name);
    const isTaken = others.some((other) => form.wasm.renameIn(other, to, "") === "");
    const update = form.list("model.update").join("\n");
    const isInLines = (own: string) => form.wasm.renameInLines(update, own, "") !== update;
    const isReserved = !path.startsWith("variables.") && form.wasm.isReserved(form.store.text, to);
    if (
      isTaken ||
      isReserved ||
      (isInLines(name) && isInLines(to) && form.wasm.renameIn(name, to, "") !== "")
    ) {
      return refuse(input, `${to} already has a meaning here. Choose another name.`);
    }
    const sections = Object.keys(form.document ?? {}).filter((key) => !NOT_FORMULAS.includes(key));
    form.change(sections.flatMap((section) => renaming(form, section, name, to)));
  };
  const attributes = { type: "text", class: "field name", value: name, onchange, ...VERBATIM };
  const input = h("input", { ...attributes, "aria-label": `Name of ${name}`, "data-path": `${path} name` });
  return input;
}
