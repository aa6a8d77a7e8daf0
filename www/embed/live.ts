/** The part of a `<twoscale-figure>` that needs the module: its scenario, its live view and its printed form. */

import { loadRuntime } from "../runtime/browser.ts";
import { explained } from "../runtime/failure.ts";
import type { Runtime, Snapshot } from "../runtime/types.ts";
import { type Gallery, linkIfAny } from "../share/link.ts";
import { h } from "../view/dom.ts";
import { FigureView } from "../view/figure.ts";
import { icon } from "../view/icons.ts";
import { Store } from "../view/store.ts";
import { themeNamed } from "../view/theme.ts";
import { drawing, runNow } from "./print.ts";
import { readoutsOf } from "./prose.ts";
import { showInFields } from "./readouts.ts";
import { scenarioOf } from "./scenario.ts";
import type { Source } from "./source.ts";
import type { Result, State } from "./types.ts";

/** Milliseconds from a change until the link to the full page follows it. */
const LINK_DELAY = 200;

/** The element that a figure belongs to. */
export interface Owner {
  element: HTMLElement;
  /** Holds the view. */
  frame: HTMLElement;
  /** The folder of the site, or empty. */
  site: string;
  onState(state: State): void;
  onResult(result: Result): void;
  onChange(text: string): void;
  onError(message: string): void;
}

/** Reads an element's scenario, and starts no work. It fails with a message that is meant for the reader. */
export type Engine = (owner: Owner, source: Source) => LiveFigure;

export async function startEngine(moduleBytes: BufferSource): Promise<Engine> {
  const runtime = await loadRuntime(async () => moduleBytes);
  return (owner, source) => {
    try {
      return new LiveFigure(owner, source, runtime);
    } catch (error) {
      throw explained(error);
    }
  };
}

export class LiveFigure {
  #owner: Owner;
  #runtime: Runtime;
  #entries: Gallery;
  #store: Store;
  #view?: FigureView;
  #link = h("a", {
    class: "button quiet",
    target: "_blank",
    rel: "noopener",
    title: "Open in the playground",
  });
  #linkTimer?: ReturnType<typeof setTimeout>;
  #numbers = { text: "", values: {} };
  /** The mistakes in the prose that have been reported. */
  #mistakes = new Set<string>();
  /** The last run that was made for printing. */
  #printed?: { text: string; figures: Uint8Array[] };

  constructor(owner: Owner, source: Source, runtime: Runtime) {
    this.#owner = owner;
    this.#runtime = runtime;
    this.#entries = source.entries;
    this.#store = new Store(scenarioOf(owner.element, source, runtime.wasm));
    this.#store.onProblem((problem) => problem && owner.onError(problem.text));
    this.#store.subscribe((text) => {
      clearTimeout(this.#linkTimer);
      this.#linkTimer = setTimeout(() => this.#refreshLink(), LINK_DELAY);
      owner.onChange(text);
    });
    this.#link.append(icon("expand"), h("span", { class: "word" }, "Open"));
    // A copied link, like a followed one, is of the figure as it stands.
    for (const type of ["pointerdown", "focus"]) this.#link.addEventListener(type, () => this.#refreshLink());
  }

  get text(): string {
    return this.#store.text;
  }

  /** Undefined unless it has started. */
  get view(): FigureView | undefined {
    return this.#view;
  }

  set(name: string, value: unknown): void {
    const { wasm } = this.#runtime;
    const set = typeof value === "string" ? wasm.setWritten : wasm.set;
    try {
      const changed = set(this.text, name, value as string);
      wasm.checkChanges(this.text, changed, [name], "panels");
      this.#store.set(changed, `set ${name}`);
    } catch (error) {
      this.#store.setProblem({ text: explained(error).message });
    }
  }

  /** Starts the figure, or tells one that has started of the present fields in the prose. */
  start(): void {
    const quoted = [...new Set(readoutsOf(this.#owner.element).map(({ name }) => name))];
    if (this.#view) {
      this.#view.session.quote(quoted);
      if (this.#view.snapshot?.text === this.text) this.#showInProse(this.#view.snapshot);
      return;
    }
    this.#view = new FigureView(this.#owner.frame, this.#runtime, this.#store, {
      compact: true,
      extras: [this.#link],
      quoted,
      onSnapshot: (snapshot) => this.#report(snapshot),
      onState: this.#owner.onState,
    });
    this.applyTheme();
    this.#refreshLink();
  }

  /** The reader's changes stay for the next start. */
  stop(): void {
    this.#view?.destroy();
    this.#view = undefined;
  }

  applyTheme(): void {
    this.#view?.setTheme(themeNamed(this.#owner.element.getAttribute("theme")));
  }

  /** Whether the results on show are those that the reader would print: of this text, and at rest. */
  get settled(): boolean {
    const snapshot = this.#view?.snapshot;
    if (snapshot?.text !== this.text) return false;
    return snapshot.state !== "running" || snapshot.step < snapshot.steps;
  }

  /** Adds the drawing for paper: in place of the plots, or else of the `cover`. Returns the way to take it away. */
  print(covered: boolean): () => void {
    const { wasm } = this.#runtime;
    const { element, frame } = this.#owner;
    const { text } = this;
    const choice = element.getAttribute("theme") ?? wasm.fieldAt(text, "view.theme");
    const theme = choice === "dark" ? "dark" : "light";
    const shown = this.settled ? this.#view?.snapshot?.figures : undefined;
    if (!shown && this.#printed?.text !== text) this.#printed = { text, figures: runNow(wasm, text) };
    const box = (!covered && frame.querySelector(".panels")) || frame;
    const svg = drawing(wasm, shown ?? this.#printed?.figures ?? [], box, theme);
    box.prepend(svg);
    this.#view?.setTheme(theme);
    return () => {
      svg.remove();
      this.applyTheme();
    };
  }

  #report(snapshot: Snapshot): void {
    const { text, state, progress, values, notices } = snapshot;
    if (text !== this.text) return;
    this.#showInProse(snapshot);
    if (text !== this.#numbers.text)
      this.#numbers = { text, values: this.#runtime.wasm.scenarioNumbers(text) };
    this.#owner.onResult({
      done: state === "done",
      progress,
      values: { ...this.#numbers.values, ...values },
      notices,
    });
  }

  #showInProse(snapshot: Snapshot): void {
    for (const mistake of showInFields(readoutsOf(this.#owner.element), snapshot, this.#runtime.wasm)) {
      if (!this.#mistakes.has(mistake)) this.#owner.onError(mistake);
      this.#mistakes.add(mistake);
    }
  }

  #refreshLink(): void {
    const { element, site } = this.#owner;
    const page = element.getAttribute("playground") ?? (site && `${site}index.html`);
    const state = page && linkIfAny(this.#runtime.wasm, this.text, this.#entries);
    this.#link.hidden = !state;
    if (state) this.#link.href = `${page.split("#")[0]}#${state}`;
  }
}
