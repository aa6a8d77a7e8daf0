/** Update lines as one text to type into, with numbered lines and the fault underlined. */

import type { Problem } from "#wasm";
import { fill, h, VERBATIM } from "./dom.ts";
import { cutAt } from "./problem.ts";

export const UPDATE = "model.update";

export class LinesField {
  readonly element: HTMLElement;
  readonly area: HTMLTextAreaElement;
  /** Lies behind the text and wraps as it does. It gives the field its height, its numbers and its underline. */
  #copy = h("div", { class: "lines-copy", "aria-hidden": "true" });

  /** `onEdit` is told the text to store, which ends its last line. */
  constructor(onEdit: (text: string) => void) {
    const oninput = () => {
      this.mark();
      onEdit(`${this.area.value}\n`);
    };
    const attributes = { class: "field", "aria-label": "Update lines", "data-path": UPDATE, oninput };
    this.area = h("textarea", { ...attributes, ...VERBATIM });
    this.element = h("div", { class: "lines-field" }, this.#copy, this.area);
  }

  /** Shows the value at `model.update`, which is a text or a list of lines. */
  show(value: unknown): void {
    const text = [value ?? ""].flat().join("\n").replace(/\n$/, "");
    if (text !== this.area.value) this.area.value = text;
    this.mark();
  }

  /** Underlines the fault of `problem`, if it is in the lines. */
  mark(problem?: Problem): void {
    const span = problem?.path === UPDATE ? problem.span : undefined;
    const text = this.area.value;
    const [before, fault] = span ? cutAt(text, span) : [text, ""];
    const faulty = span ? before.split("\n").length - 1 : -1;
    const row = (line: string, at: number) => {
      if (at !== faulty) return h("div", {}, line);
      const start = before.length - before.lastIndexOf("\n") - 1;
      const end = start + fault.split("\n")[0].length;
      const marked = h("mark", {}, line.slice(start, end));
      return h("div", { class: "faulty" }, line.slice(0, start), marked, line.slice(end));
    };
    fill(this.#copy, ...text.split("\n").map(row));
  }
}

/** Lets a field of one line take a paste of several, whose line ends a browser would drop. */
export function keepPastedLines(input: HTMLInputElement, onPaste: (text: string) => void): void {
  input.addEventListener("paste", (event) => {
    const pasted = (event.clipboardData?.getData("text/plain") ?? "").trim().replace(/\r\n?/g, "\n");
    if (!pasted.includes("\n") || !/[=←~]|<-|\\(gets|leftarrow)/.test(pasted)) return;
    event.preventDefault();
    const { value, selectionStart, selectionEnd } = input;
    const text = value.slice(0, selectionStart ?? 0) + pasted + value.slice(selectionEnd ?? value.length);
    input.value = onOneLine(text);
    onPaste(text);
  });
}

/** Several statements as a field of one line shows them. */
export function onOneLine(text: string): string {
  return text.replaceAll("\n", /[=←~]|<-/.test(text) ? "; " : " ");
}
