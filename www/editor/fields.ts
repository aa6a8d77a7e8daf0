/** The fields of the forms. Each knows its path, so that a problem can be shown at its place. */

import { type Attributes, type Child, fill, h, math, VERBATIM } from "../view/dom.ts";
import { iconButton } from "../view/icons.ts";
import { keepPastedLines, onOneLine } from "../view/lines.ts";
import type { Edit, Form } from "./form.ts";

/** A longer formula is not typeset as it is typed. */
const LONGEST_PREVIEW = 2000;

export interface FieldOptions {
  /** What holds when the field is empty. A field that has one removes its key when it is emptied. */
  placeholder?: string;
  /** The value to show, where that is not the one at the path. */
  value?: unknown;
  /** The edits for a new value, where they are not just that value at the path. */
  edits?: (value: unknown) => Edit[];
}

export function shown(value: unknown): string {
  return typeof value === "object" ? JSON.stringify(value) : `${value ?? ""}`;
}

function bind<Control extends HTMLInputElement | HTMLTextAreaElement>(
  control: Control,
  form: Form,
  path: string,
  { placeholder, value = form.get(path), edits = (typed) => [[path, typed]] }: FieldOptions,
  read: (text: string) => unknown,
): Control {
  control.value = shown(value);
  control.placeholder = placeholder ?? "";
  control.dataset.path = path;
  control.addEventListener("input", () => {
    const isUnset = placeholder !== undefined && control.value.trim() === "";
    form.type(...edits(isUnset ? undefined : read(control.value)));
  });
  return control;
}

/** One line of text, stored as `read` makes it. */
export function lineField(
  form: Form,
  path: string,
  label: string,
  options: FieldOptions = {},
  read: (text: string) => unknown = (text) => text,
): HTMLInputElement {
  return bind(h("input", { type: "text", class: "field", "aria-label": label }), form, path, options, read);
}

/**
 * A number, or a formula over the params. It asks for the full keyboard, because a phone's numeric ones
 * may have no minus sign.
 */
export function numberField(
  form: Form,
  path: string,
  label: string,
  options: FieldOptions = {},
): HTMLInputElement {
  const input = h("input", { type: "text", class: "field number", "aria-label": label, ...VERBATIM });
  return bind(input, form, path, options, (text) => form.numberOf(text));
}

/** A list of words or numbers, typed with commas between them. */
export function listField(form: Form, path: string, label: string, placeholder: string): HTMLInputElement {
  const items = (text: string) =>
    text
      .split(/[,;]/)
      .map((item) => item.trim())
      .filter(Boolean);
  const read = (text: string) => items(text).map((item) => (/^\d+$/.test(item) ? Number(item) : item));
  return lineField(form, path, label, { placeholder, value: form.list(path).join(", ") }, read);
}

export function proseField(form: Form, path: string, label: string, rows: number): HTMLTextAreaElement {
  const area = h("textarea", { class: "field", rows, "aria-label": label });
  return bind(area, form, path, { placeholder: "" }, (text) => text);
}

/** A formula, typeset below the field as it is typed. While it is faulty, its last good form stays, faded. */
export function formulaField(
  form: Form,
  path: string,
  label: string,
  options: FieldOptions = {},
): HTMLElement {
  const input = h("input", { type: "text", class: "field formula", "aria-label": label, ...VERBATIM });
  const preview = h("div", { class: "editor-preview" });
  const typeset = () => {
    const reading = form.wasm.typesetFormula(input.value.length > LONGEST_PREVIEW ? "" : input.value);
    preview.classList.toggle("stale", !("value" in reading));
    preview.classList.toggle("plain", Number.isFinite(Number(input.value)));
    if ("value" in reading) fill(preview, math(`<math displaystyle="true">${reading.value}</math>`));
    // What scrolls must be reachable by keyboard. Whether it does is known once it is laid out.
    requestAnimationFrame(() => {
      preview.tabIndex = preview.scrollWidth > preview.clientWidth ? 0 : -1;
    });
  };
  bind(input, form, path, options, (text) => text).addEventListener("input", typeset);
  input.value = onOneLine(shown(options.value ?? form.get(path)));
  keepPastedLines(input, (text) => {
    form.type([path, text]);
    typeset();
  });
  typeset();
  return h("div", { class: "editor-formula" }, input, preview);
}

/** A choice among `options`, given as value → text. `key` lets it keep the focus when the forms are rebuilt. */
export function choice(
  key: string,
  label: string,
  options: Record<string, string>,
  value: unknown,
  onChoose: (value: string) => void,
): HTMLSelectElement {
  const all = Object.hasOwn(options, shown(value)) ? options : { ...options, [shown(value)]: shown(value) };
  const select = h(
    "select",
    { class: "field", "aria-label": label, "data-path": key, onchange: () => onChoose(select.value) },
    ...Object.entries(all).map(([option, text]) => h("option", { value: option }, text)),
  );
  select.value = shown(value);
  return select;
}

/** A choice that is stored at `path`. The option with the empty value removes the key. */
export function choiceField(
  form: Form,
  path: string,
  label: string,
  options: Record<string, string>,
): HTMLElement {
  return choice(path, label, options, form.get(path), (value) => form.change([[path, value || undefined]]));
}

export const SCALES = { "": "automatic", linear: "linear", log: "log" };

export function checkbox(
  key: string,
  label: Child,
  checked: boolean,
  onToggle: (on: boolean) => void,
): HTMLElement {
  const onchange = () => onToggle(input.checked);
  const input = h("input", { type: "checkbox", checked, "data-path": key, onchange });
  return h("label", { class: "editor-check" }, input, label);
}

/** `[min, max]`. The key is there only while both ends are filled in. */
export function rangeFields(form: Form, path: string, label: string): Child[] {
  const ends = ["from", "to"].map((word, index) => {
    const edits = (): Edit[] => {
      const texts = ends.map((end) => end.value.trim());
      return [[path, texts.includes("") ? undefined : texts.map((text) => form.numberOf(text))]];
    };
    return numberField(form, `${path}.${index + 1}`, `${label} ${word}`, { placeholder: "auto", edits });
  }) as HTMLInputElement[];
  return [ends[0], "to", ends[1]];
}

/** A count with buttons on both sides. It cannot be typed, since 12 would pass through 1 and lose entries. */
export function stepper(
  label: string,
  count: number,
  onChange: (count: number) => void,
  least = 1,
): HTMLElement {
  const step = (by: number, sign: string, word: string) => {
    const allowed = count + by >= least;
    const attributes = { "aria-label": `${word} ${label}`, "aria-disabled": `${!allowed}` };
    return button(sign, () => allowed && onChange(count + by), attributes);
  };
  const value = h("span", {}, `${count}`);
  return h("span", { class: "editor-stepper" }, step(-1, "−", "Fewer"), value, step(1, "+", "More"));
}

export function button(text: Child, onclick: () => void, attributes: Attributes = {}): HTMLButtonElement {
  return h("button", { type: "button", class: "button quiet", onclick, ...attributes }, text);
}

export function addButton(what: string, onclick: () => void): HTMLButtonElement {
  return button(`+ Add ${what}`, onclick, { class: "button quiet editor-add", "aria-label": `Add ${what}` });
}

export function removeButton(what: string, onclick: () => void): HTMLButtonElement {
  return iconButton("close", `Remove ${what}`, { class: "button quiet editor-remove", onclick });
}

/** A name and an equals sign, typeset. */
export function equals(form: Form, name: string): Child {
  const reading = form.wasm.typesetFormula(name);
  return "value" in reading && math(`${reading.value}<mo>=</mo>`);
}

/** A line of a form: a caption, then its fields. A problem with one of them is shown below the line. */
export function row(caption: Child, ...fields: Child[]): HTMLElement {
  const head = h("span", { class: "editor-caption" }, caption);
  return h("div", { class: "editor-row" }, head, h("div", { class: "editor-fields" }, ...fields));
}

/** A row with a single number field, which the caption names. */
export function numberRow(form: Form, path: string, caption: string, placeholder?: string): HTMLElement {
  return row(caption, numberField(form, path, caption, { placeholder }));
}

export function hint(...words: Child[]): HTMLElement {
  return h("p", { class: "editor-hint" }, ...words);
}

/** A framed group of rows for the item at `path`, such as one noise source. */
export function card(path: string, title: string, head: Child[], ...rows: Child[]): HTMLElement {
  const heading = h("div", { class: "editor-card-head" }, h("strong", {}, title), ...head);
  return h(
    "div",
    { class: "editor-card", role: "group", "aria-label": title, "data-path": path },
    heading,
    ...rows,
  );
}

/** Shows why an action on `control` did nothing, until it is typed into again. */
export function refuse(control: HTMLElement, message: string): void {
  const place = control.closest(".editor-row") ?? control;
  const note = h("p", { class: "problem editor-refusal", role: "alert" }, message);
  if (place.nextElementSibling?.matches(".editor-refusal")) place.nextElementSibling.remove();
  place.after(note);
  control.addEventListener("input", () => note.remove(), { once: true });
}
