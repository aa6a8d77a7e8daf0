/** The choice of panels. */

import type { Wasm } from "../runtime/types.ts";
import { h } from "../view/dom.ts";
import type { Store } from "../view/store.ts";

/** Each kind of panel, with its name and what it shows. */
const GROUPS: Record<string, [kind: string, name: string, shows: string][]> = {
  "One run": [
    ["paths", "Trajectories", "sample paths and their spread"],
    ["phase", "Phase plane", "with h(y) and the mean flow; click to set the start"],
    ["pursuit", "Pursuit", "the fast iterate chasing its target, animated"],
    ["mse", "Mean squared error", "against the step k"],
    ["bias", "Bias", "against the step k"],
    ["measure", "Measures", "your own quantities, or the errors of TD learning"],
  ],
  "Over a sweep": [
    ["sweep-mse", "Steady-state error", "with its fitted slope"],
    ["sweep-bias", "Steady-state bias", "with its fitted slope"],
    ["map", "Map", "the error over two swept numbers"],
    ["remainder", "Exact remainder", "of a linear model, with no sampling"],
  ],
  "Constant steps": [
    ["bounds", "Bounds", "the finite-time bounds over the truth"],
    ["decoupled", "Decoupled bias", "in coordinates that part fast from slow"],
    ["extrapolation", "Extrapolation", "Richardson–Romberg and tail averaging"],
  ],
  "Decaying steps": [
    ["scaled", "Scaled error", "divided by the step size, with its limit"],
    ["distribution", "Distribution", "scaled errors and their limiting Gaussian"],
    ["eigenvalues", "Eigenvalues", "as the ratio of the steps varies"],
    ["beta-constant", "The constant against β", "and the best β"],
  ],
};

export class PanelChooser {
  readonly element = h("div", { class: "chooser" });
  #store: Store;
  #wasm: Wasm;
  #boxes = new Map<string, HTMLInputElement>();
  #shown: string[] = [];

  constructor(store: Store, wasm: Wasm) {
    this.#store = store;
    this.#wasm = wasm;
    for (const [group, kinds] of Object.entries(GROUPS)) {
      const choices = kinds.map(([kind, name, shows]) => {
        const box = h("input", {
          type: "checkbox",
          value: kind,
          onchange: () => this.#choose(kind, box.checked),
        });
        this.#boxes.set(kind, box);
        return h("label", {}, box, h("span", {}, name, h("small", {}, `: ${shows}`)));
      });
      this.element.append(h("fieldset", {}, h("legend", { class: "label" }, group), ...choices));
    }
  }

  /** Ticks the kinds on show. The last one cannot be taken away. */
  show(kinds: string[]): void {
    this.#shown = kinds;
    for (const [kind, box] of this.#boxes) {
      box.checked = kinds.includes(kind);
      box.disabled = kinds.every((each) => each === kind);
    }
  }

  #choose(kind: string, wanted: boolean): void {
    let kinds = this.#shown;
    this.#store.edit(undefined, (text) => {
      // A scenario that names no panels shows ones that suit it.
      const written = this.#wasm.fieldAt(text, "panel") as { kind: string }[] | undefined;
      const panels = written ?? kinds.map((each) => ({ kind: each }));
      const chosen = wanted ? [...panels, { kind }] : panels.filter((panel) => panel.kind !== kind);
      kinds = chosen.map((panel) => panel.kind);
      return this.#wasm.edit(text, "panel", chosen);
    });
    this.show(kinds);
  }
}
