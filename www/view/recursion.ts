/** The typeset recursion. A click on a drift opens its formulas, and the equation follows as they change. */

import type { Explanation, Problem, Update } from "#wasm";
import { AlgorithmView, type Fields } from "./algorithm.ts";
import { fill, h, math, VERBATIM, whenChanged } from "./dom.ts";
import { icon } from "./icons.ts";
import { keepPastedLines, onOneLine } from "./lines.ts";
import { prose } from "./prose.ts";

/** Told of each change to the formula at `path`. */
type FormulaEdit = (path: string, text: string) => void;

/** Long lines shrink to this share of their size before they break. */
const SMALLEST_FIT = 0.7;

export class RecursionView {
  readonly element: HTMLElement;
  #fields: Fields;
  #algorithm: AlgorithmView;
  #lines = new Map<string, UpdateLine>();
  #updates = h("div");
  #facts = h("ul", { class: "facts" });
  #fitTo = whenChanged(() => this.#fit());
  #showFacts = whenChanged((facts: Explanation["facts"]) =>
    fill(this.#facts, ...facts.map((fact) => h("li", {}, ...prose(fact)))),
  );

  constructor(fields: Fields) {
    this.#fields = fields;
    this.#algorithm = new AlgorithmView(fields);
    const group = { class: "recursion", role: "group", "aria-label": "The recursion" };
    this.element = h("div", group, this.#algorithm.element, this.#updates, this.#facts);
    // Has the width of the lines but no height, so that fitting them does not set it off again.
    const ruler = this.element.appendChild(h("div"));
    new ResizeObserver(() => requestAnimationFrame(() => this.#fit())).observe(ruler);
  }

  /** Unless the explanation is `current`, the fields keep the newer text that they have. */
  show({ updates, algorithm, facts }: Explanation, current: boolean): void {
    this.#algorithm.show(algorithm);
    const names = updates.map(({ name }) => name);
    if (names.join() !== [...this.#lines.keys()].join()) {
      this.#lines = new Map(names.map((name) => [name, new UpdateLine(this.#fields.write)]));
      fill(this.#updates, ...[...this.#lines.values()].map((line) => line.element));
    }
    for (const update of updates) this.#lines.get(update.name)?.show(update, current);
    this.#showFacts(facts);
    this.#fitTo(updates);
  }

  /** Makes the open fields say what the scenario does, as after an undo. What is `typed` they say already. */
  refreshFields(typed: boolean): void {
    for (const line of this.#lines.values()) line.refreshFields(this.#fields.read);
    if (!typed) this.#algorithm.refreshFields();
  }

  /** Shows `message` under the open field that has the problem, and says whether there is one. Null ends the message. */
  showProblem(problem: Problem | undefined, message: HTMLElement | null): boolean {
    const lines = [...this.#lines.values()].filter((line) => line.showProblem(problem?.path, message));
    return this.#algorithm.showProblem(problem, message) || lines.length > 0;
  }

  #fit(): void {
    const { style } = this.#updates;
    style.removeProperty("--fit");
    const fit = Math.min(1, ...[...this.#lines.values()].map((line) => line.room()));
    if (fit < 1) style.setProperty("--fit", `${Math.max(SMALLEST_FIT, fit)}`);
  }
}

/** One line, such as x ← x − α (x − y + u). */
class UpdateLine {
  readonly element: HTMLElement;
  #onEdit: FormulaEdit;
  #name = "";
  #fields: Update["fields"] = [];
  #inputs = new Map<string, HTMLInputElement>();
  #speed = h("span", { class: "update-speed" });
  #head = h("span", { class: "update-head" });
  #drift = h("span");
  #pencil = h("button", { type: "button", class: "update-edit", "aria-expanded": "false" }, icon("pencil"));
  #formula = h("span", { class: "update-drift", onclick: () => this.#toggle() }, this.#drift, this.#pencil);
  #equation = h("div", { class: "update-equation" }, this.#head, this.#formula);
  #form = h("div", { class: "update-form" });
  #message = h("div", { role: "alert" });

  constructor(onEdit: FormulaEdit) {
    this.#onEdit = onEdit;
    this.element = h("div", { class: "update" }, this.#speed, this.#equation, this.#form, this.#message);
  }

  show(update: Update, current: boolean): void {
    const paths = (fields: Update["fields"]) => fields.map(([path]) => path).join();
    const reshaped = paths(update.fields) !== paths(this.#fields);
    if (reshaped) this.#close();
    if (reshaped || current) this.#fields = update.fields;
    this.#typeset(update);
  }

  #typeset = whenChanged(({ speed, name, head, drift, fields }: Update) => {
    this.#name = name;
    this.#speed.textContent = speed;
    this.element.classList.add(speed);
    fill(this.#head, math(head));
    fill(this.#drift, math(drift));
    this.#pencil.hidden = fields.length === 0;
    this.#pencil.title = `Edit ${name}`;
    this.#pencil.setAttribute("aria-label", this.#pencil.title);
    this.element.classList.toggle("editable", fields.length > 0);
  });

  /** The width that the line has, as a share of the width that it needs, less a little for rounding. */
  room(): number {
    return (0.98 * this.#equation.clientWidth) / (this.#head.offsetWidth + this.#formula.scrollWidth) || 1;
  }

  refreshFields(read: Fields["read"]): void {
    this.#fields = this.#fields.map(([path, text]) => {
      const value = read(path);
      return [path, typeof value === "string" || typeof value === "number" ? `${value}` : text];
    });
    for (const [path, text] of this.#fields) {
      const input = this.#inputs.get(path);
      if (input && input.value !== onOneLine(text)) input.value = onOneLine(text);
    }
  }

  showProblem(path: string | undefined, message: HTMLElement | null): boolean {
    const isAt = (own: string) => message !== null && (own === path || own.startsWith(`${path}.`));
    const here = [...this.#inputs.keys()].some(isAt);
    for (const [own, input] of this.#inputs) input.setAttribute("aria-invalid", `${isAt(own)}`);
    // The focus must not go with a button that has mended the mistake.
    if (this.#message.matches(":focus-within")) [...this.#inputs.values()][0]?.focus();
    fill(this.#message, here && message);
    return here;
  }

  #toggle(): void {
    if (this.#inputs.size === 0) this.#open();
    else if (!this.#message.hasChildNodes()) this.#close();
  }

  #open(): void {
    for (const [index, [path, text]] of this.#fields.entries()) {
      const label = this.#fields.length > 1 ? `${this.#name}${index + 1}` : this.#name;
      const input = h("input", {
        class: "field",
        value: onOneLine(text),
        "aria-label": `Formula ${label}`,
        ...VERBATIM,
        oninput: () => this.#onEdit(path, input.value),
        onkeydown: (event: KeyboardEvent) => this.#onKey(event),
      });
      keepPastedLines(input, (pasted) => this.#onEdit(path, pasted));
      this.#inputs.set(path, input);
      this.#form.append(h("label", {}, h("i", {}, `${label} =`), input));
    }
    const [first] = this.#inputs.values();
    this.#pencil.setAttribute("aria-expanded", `${first !== undefined}`);
    first?.focus();
    first?.setSelectionRange(first.value.length, first.value.length);
  }

  /** Enter and Escape put the fields away, unless one holds a mistake. */
  #onKey(event: KeyboardEvent): void {
    if (!["Enter", "Escape"].includes(event.key) || event.isComposing || this.#message.hasChildNodes())
      return;
    event.preventDefault();
    this.#close();
    this.#pencil.focus();
  }

  #close(): void {
    this.#inputs.clear();
    fill(this.#form);
    fill(this.#message);
    this.#pencil.setAttribute("aria-expanded", "false");
  }
}
