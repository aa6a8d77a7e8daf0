/** Update lines as an algorithm box. A click opens their text and the variables' starts, and the box follows. */

import type { AlgorithmBox, Problem } from "#wasm";
import { fill, h, math, VERBATIM, whenChanged } from "./dom.ts";
import { iconButton } from "./icons.ts";
import { LinesField, UPDATE } from "./lines.ts";
import { prose } from "./prose.ts";

/** The scenario's text, by dotted paths. */
export interface Fields {
  read(path: string): unknown;
  write(path: string, text: string): void;
  /** Writes a number, a list or a formula, whichever `typed` is. */
  writeValue(path: string, typed: string): void;
}

/** A longer start is changed in the editor's grid. */
const LONGEST_START = 200;

/** The numbered lines. Each breaks before a term where it is too long, and scrolls only if one term is. */
export function typesetLines({ lines }: AlgorithmBox): HTMLElement {
  const hasTwoScales = lines.some(({ speed }) => speed === "slow");
  const rows = lines.map(({ number, left, right, speed }) => {
    const pieces = right.flatMap((piece, at) => (at > 0 ? [h("wbr"), math(piece)] : [math(piece)]));
    return h(
      "li",
      { class: speed || undefined, "data-line": number },
      h("span", { class: "algorithm-line" }, math(left), ...pieces),
      hasTwoScales && speed && h("span", { class: "update-speed" }, speed),
    );
  });
  return h("ol", { class: "algorithm-lines", tabindex: 0, "aria-label": "The lines of one step" }, ...rows);
}

export class AlgorithmView {
  readonly element: HTMLElement;
  #fields: Fields;
  #text = new LinesField((text) => this.#fields.write(UPDATE, text));
  #starts = new Map<string, HTMLInputElement>();
  #lines = h("div", { onclick: (event: MouseEvent) => this.#onClick(event) });
  #from = h("p");
  #pencil = iconButton("pencil", "Edit the lines", {
    class: "update-edit",
    "aria-expanded": "false",
    onclick: () => (this.#isOpen ? this.#close() : this.#open()),
  });
  #startList = h("div", { class: "algorithm-starts" });
  #message = h("div", { role: "alert" });
  #form = h(
    "div",
    { class: "algorithm-form", hidden: true, onkeydown: (event: KeyboardEvent) => this.#onKey(event) },
    this.#text.element,
    this.#message,
    this.#startList,
  );

  constructor(fields: Fields) {
    this.#fields = fields;
    const head = h("div", { class: "algorithm-head" }, this.#from, this.#pencil);
    this.element = h("div", { class: "algorithm", hidden: true }, head, this.#form, this.#lines);
  }

  get #isOpen(): boolean {
    return !this.#form.hidden;
  }

  show = whenChanged((box: AlgorithmBox | null | undefined) => {
    this.element.hidden = !box;
    this.element.classList.toggle("editable", box?.is_own === true);
    this.#pencil.hidden = !box?.is_own;
    if (!box?.is_own) this.#setOpen(false);
    fill(this.#from, ...prose(box?.starts ?? []));
    fill(this.#lines, box && typesetLines(box));
  });

  /** Makes the open fields say what the scenario does, as after an undo. */
  refreshFields(): void {
    if (!this.#isOpen) return;
    this.#text.show(this.#fields.read(UPDATE));
    const starts = Object.entries(this.#fields.read("variables") ?? {});
    const paths = starts.map(([name]) => `variables.${name}`);
    if (paths.join() !== [...this.#starts.keys()].join()) {
      this.#starts.clear();
      fill(this.#startList, ...starts.map(([name]) => this.#startField(name)));
    }
    for (const [name, start] of starts) {
      const input = this.#starts.get(`variables.${name}`) as HTMLInputElement;
      const text = typeof start === "string" ? start : JSON.stringify(start).replaceAll(",", ", ");
      input.disabled = text.length > LONGEST_START;
      input.value = input.disabled ? "set in the editor" : text;
    }
  }

  /** Shows `message` under the text if it is open and `problem` is there or in a start, and says whether it did. */
  showProblem(problem: Problem | undefined, message: HTMLElement | null): boolean {
    const isAt = (own: string) => message !== null && `${problem?.path}.`.startsWith(`${own}.`);
    const inputs = [[UPDATE, this.#text.area] as const, ...this.#starts];
    const here = this.#isOpen && inputs.some(([path]) => isAt(path));
    for (const [path, input] of inputs) input.setAttribute("aria-invalid", `${isAt(path)}`);
    this.#text.mark(here ? problem : undefined);
    // The focus must not go with a button that has mended the mistake.
    if (this.#message.matches(":focus-within")) this.#text.area.focus();
    fill(this.#message, here && message);
    return here;
  }

  #startField(name: string): HTMLElement {
    const path = `variables.${name}`;
    const oninput = () => this.#fields.writeValue(path, input.value);
    const input = h("input", { class: "field", "aria-label": `Start of ${name}`, oninput, ...VERBATIM });
    this.#starts.set(path, input);
    return h("label", {}, h("span", {}, h("code", {}, name), " starts at"), input);
  }

  #onClick({ target }: MouseEvent): void {
    if (this.#pencil.hidden || getSelection()?.isCollapsed === false) return;
    this.#open(Number((target as Element).closest<HTMLElement>("[data-line]")?.dataset.line) || undefined);
  }

  /** Opens the text, with the caret at the end of a line, counted from 1, or of the last. */
  #open(line?: number): void {
    if (!this.#isOpen) {
      this.#setOpen(true);
      this.refreshFields();
    }
    const { area } = this.#text;
    const caret = area.value.split("\n").slice(0, line).join("\n").length;
    area.focus();
    area.setSelectionRange(caret, caret);
  }

  /** Escape puts the fields away, and so does Enter with Ctrl or ⌘. */
  #onKey(event: KeyboardEvent): void {
    const isDone = event.key === "Escape" || (event.key === "Enter" && (event.ctrlKey || event.metaKey));
    if (!isDone || event.isComposing) return;
    event.preventDefault();
    this.#close();
  }

  /** Fields that hold a mistake stay. */
  #close(): void {
    if (this.#message.hasChildNodes()) return;
    this.#setOpen(false);
    this.#pencil.focus();
  }

  #setOpen(isOpen: boolean): void {
    this.#form.hidden = !isOpen;
    this.#pencil.setAttribute("aria-expanded", `${isOpen}`);
  }
}
