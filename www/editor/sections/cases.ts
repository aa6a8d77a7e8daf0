/** `[[compare]]` and `[lesson]`, which both hold labelled sets of changes. */

import { type Child, h, VERBATIM } from "../../view/dom.ts";
import {
  addButton,
  card,
  choiceField,
  hint,
  lineField,
  numberRow,
  proseField,
  refuse,
  removeButton,
  row,
} from "../fields.ts";
import type { Edit, Form } from "../form.ts";
import { withKey } from "../names.ts";
import { numberNames } from "./numbers.ts";

export function compare(form: Form): Child[] {
  return [
    hint(
      "Each case changes some numbers, or a part such as model.g or mdp.algorithm. All are drawn on the same axes.",
    ),
    ...variants(form, "compare", "Case", "a case"),
  ];
}

export function lesson(form: Form): Child[] {
  const line = (path: string, caption: string) =>
    row(caption, lineField(form, path, caption, { placeholder: "" }));
  const prose = (key: string, caption: string, rows: number) =>
    row(caption, proseField(form, `lesson.${key}`, caption, rows));
  return [
    line("title", "Title"),
    prose("question", "Question", 2),
    prose("text", "Text", 9),
    hint("$x^2$ is typeset, and {{mse_y}} is a live number. A blank line starts a paragraph."),
    prose("proved", "Proved", 2),
    prose("seen", "Seen", 2),
    prose("open", "Open", 2),
    prose("source", "Source", 2),
    ...variants(form, "lesson.tries", "Try", "something to try"),
    line("lesson.chapter", "Chapter"),
    numberRow(form, "lesson.order", "Place in the course", "0"),
    row(
      "Theme",
      choiceField(form, "view.theme", "Theme", { "": "the reader’s", light: "light", dark: "dark" }),
    ),
  ];
}

function variants(form: Form, list: string, word: string, what: string): Child[] {
  const paths = form.paths(list);
  const fresh = () => ({ set: { alpha: form.get("steps.alpha") ?? 0.01 } });
  return [
    ...paths.map((path, index) => variant(form, path, `${word} ${index + 1}`)),
    addButton(what, () => form.change([form.appending(list, fresh())], `${list}.${paths.length + 1}.label`)),
  ];
}

function variant(form: Form, path: string, title: string): HTMLElement {
  const set = `${path}.set`;
  const keys = Object.keys(form.table(set));
  const unused = numberNames(form).find((name) => !keys.includes(name)) ?? "seed";
  const add = () => form.change([[set, { ...form.table(set), [unused]: 0.01 }]], `${set} key ${keys.length}`);
  return card(
    path,
    title,
    [removeButton(title.toLowerCase(), () => form.change([form.removing(path)]))],
    row("Label", lineField(form, `${path}.label`, "Label", { placeholder: "its changes" })),
    ...keys.map((key, index) => change(form, set, key, index)),
    addButton("a change", add),
  );
}

/** A key may hold dots, so no path leads to its value, and the whole set is written at once. */
function change(form: Form, set: string, key: string, index: number): HTMLElement {
  const onchange = () => {
    const to = name.value.trim();
    if (to !== "" && !Object.hasOwn(form.table(set), to))
      form.change([[set, withKey(form.table(set), key, to)]]);
    else if (to !== key) refuse(name, "Each change needs a name of its own, such as alpha or model.g.");
  };
  const attributes = {
    type: "text",
    class: "field name",
    value: key,
    "data-path": `${set} key ${index}`,
    onchange,
  };
  const name = h("input", { ...attributes, "aria-label": `What change ${index + 1} sets`, ...VERBATIM });
  const edits = (value: unknown): Edit[] => [[set, { ...form.table(set), [key]: value }]];
  const options = { value: form.table(set)[key], edits };
  const value = lineField(form, `${set}.${key}`, `New value of ${key}`, options, (text) =>
    typedValue(form, text),
  );
  return row(
    name,
    value,
    removeButton(`the change to ${key}`, () => form.change(edits(undefined))),
  );
}

/** A flag, list or table as the field shows it, and else a number or a formula. */
function typedValue(form: Form, text: string): unknown {
  try {
    return JSON.parse(text, (_, value) => value ?? "");
  } catch {
    return form.numberOf(text);
  }
}
