/** The scenario as TOML: a second view of the same state. */

import { h, VERBATIM } from "../view/dom.ts";
import type { Store } from "../view/store.ts";

export class TextView {
  readonly element: HTMLElement;
  #store: Store;
  #area: HTMLTextAreaElement;
  #gutter = h("pre", { "aria-hidden": "true" });
  #mark = h("div", { class: "editor-line-mark", hidden: true });
  #lines = 0;

  constructor(store: Store) {
    this.#store = store;
    this.#area = h("textarea", {
      "aria-label": "The scenario as TOML",
      wrap: "off",
      oninput: () => store.set(this.#area.value, "editor text"),
      onscroll: () => this.element.style.setProperty("--scrolled", `${this.#area.scrollTop}px`),
      ...VERBATIM,
    });
    this.element = h("div", { class: "editor-text" }, this.#mark, this.#gutter, this.#area);
  }

  refresh(): void {
    const { text } = this.#store;
    if (this.#area.value !== text) {
      const { value: old, scrollTop } = this.#area;
      this.#area.value = text;
      // After an undo, the caret goes to the end of what changed.
      let kept = 0;
      while (kept < Math.min(old.length, text.length) && old.at(-1 - kept) === text.at(-1 - kept)) kept++;
      if (this.#area.matches(":focus")) this.#area.setSelectionRange(text.length - kept, text.length - kept);
      this.#area.scrollTop = scrollTop;
    }
    const lines = text.split("\n").length;
    if (lines !== this.#lines)
      this.#gutter.textContent = Array.from({ length: lines }, (_, at) => at + 1).join("\n");
    this.#lines = lines;
  }

  /** Tints a line, counted from 1, or none. */
  mark(line: number | null | undefined): void {
    this.#mark.hidden = !line;
    this.#mark.style.setProperty("--line-number", `${line ?? 1}`);
  }

  /** Puts the caret at a line and character, both from 1, and scrolls there. */
  goTo(line: number, column: number): void {
    const lines = this.#area.value.split("\n");
    const before = [...lines.slice(0, line - 1), [...(lines[line - 1] ?? "")].slice(0, column - 1).join("")];
    const offset = before.join("\n").length;
    this.#area.focus();
    this.#area.setSelectionRange(offset, offset);
    this.#area.scrollTop =
      ((line - 1) * this.#area.scrollHeight) / lines.length - this.#area.clientHeight / 2;
  }
}
