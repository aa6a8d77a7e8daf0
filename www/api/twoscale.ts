/** The API's one object: a loaded module with its workers, and what can be asked of it. */

import gallery from "#gallery";
import { problemOf } from "../runtime/problem.ts";
import type { Goal, Notice, Runtime } from "../runtime/types.ts";
import { readLink, writeLink } from "../share/link.ts";
import { standaloneHtml } from "../share/standalone.ts";
import { Driver, type Watching } from "./driver.ts";
import { errorOf, InputError } from "./errors.ts";
import type { SimulationReport, SweepReport, TheoryReport } from "./reports.ts";
import { Stepper } from "./stepper.ts";

const MAX_THREADS = 256;

export const FIGURE_FORMATS = ["svg", "csv", "tex", "html"] as const;
export type FigureFormat = (typeof FIGURE_FORMATS)[number];

/** A scenario's TOML text, a gallery id, a link, or an object with the keys of the TOML. */
export type Source = string | Record<string, unknown>;

export interface StartOptions {
  /** The number of workers: by default, one for each core. It changes no result. */
  threads?: number;
}

export interface Changes {
  /** New values for params, step keys, run keys or dotted paths. A string is read as `--set` reads it. */
  set?: Record<string, unknown>;
}

export interface ReportOptions extends Changes, Watching {
  /** Whether a simulation's report also holds the moments against k. */
  curves?: boolean;
}

export interface SweepOptions extends ReportOptions {
  /** Computes only the exact moments of a linear model, and samples nothing. */
  exact?: boolean;
}

export interface LinkOptions extends Changes {
  /** The address of the playground. By default the link is relative: `index.html#…`. */
  base?: string;
}

export interface FigureOptions extends LinkOptions, Watching {
  /** `svg` by default. `tex` is pgfplots, and `html` is a live figure that needs no network. */
  format?: FigureFormat;
  theme?: "light" | "dark";
  /** Gets what the page would show beside the figure, such as a warning that paths diverged. */
  onNotice?(notice: Notice): void;
}

export class Twoscale {
  /** The gallery: each id with its scenario's text. */
  readonly gallery: Readonly<Record<string, string>> = gallery;
  readonly #runtime: Runtime;
  readonly #readSiteFile: (name: string) => Promise<Uint8Array>;
  #closed = false;

  /** Use `start`. */
  constructor(runtime: Runtime, readSiteFile: (name: string) => Promise<Uint8Array>) {
    this.#runtime = runtime;
    this.#readSiteFile = readSiteFile;
  }

  /** The TOML text of `source`, with the changes made. */
  scenario(source: Source, { set = {} }: Changes = {}): string {
    const { wasm } = this.#runtime;
    return refusing(() => {
      let text = typeof source === "string" ? this.#resolve(source) : wasm.scenarioText(source);
      for (const [name, value] of Object.entries(set)) {
        text = typeof value === "string" ? wasm.setWritten(text, name, value) : wasm.set(text, name, value);
      }
      return text;
    });
  }

  /** All that can be said of the model without sampling. */
  theory(source: Source, options: ReportOptions = {}): Promise<TheoryReport> {
    return this.#report("theory", source, options);
  }

  /** Runs the scenario's paths to its last step. */
  simulate(source: Source, options: ReportOptions = {}): Promise<SimulationReport> {
    return this.#report("simulate", source, options);
  }

  /** Runs the scenario's `[sweep]`. */
  sweep(source: Source, options: SweepOptions = {}): Promise<SweepReport> {
    return this.#report(options.exact ? "exact-sweep" : "sweep", source, options);
  }

  /** A simulation at step 0, to be moved by hand. Close it when it is no longer needed. */
  async create(source: Source, changes: Changes = {}): Promise<Stepper> {
    const text = this.scenario(source, changes);
    const driver = this.#open("simulate", true);
    const { steps } = await driver.settle((session) => session.load(text));
    return new Stepper(driver, steps);
  }

  /** The link that opens the scenario in the playground. */
  link(source: Source, { base = "index.html", set }: LinkOptions = {}): string {
    const { wasm } = this.#runtime;
    const text = this.scenario(source, { set });
    return refusing(() => {
      new wasm.Study(text, "model").free();
      return `${base.split("#")[0]}#${writeLink(wasm, text, gallery)}`;
    });
  }

  /** The scenario's panels, run to their end, as the text of a file. */
  async figure(source: Source, options: FigureOptions = {}): Promise<string> {
    const { format = "svg", theme, base } = options;
    const { wasm } = this.#runtime;
    if (!FIGURE_FORMATS.includes(format))
      throw new InputError(`format: choose from ${FIGURE_FORMATS.join(", ")}.`);
    if (![undefined, "light", "dark"].includes(theme)) throw new InputError("theme: choose light or dark.");
    const text = this.scenario(source, options);
    refusing(() => new wasm.Study(text, "model").free());
    const link = this.#linkIfAny(text, base);
    if (format === "html")
      return this.#page(theme ? wasm.set(text, "view.theme", theme) : text, base && link);

    const driver = this.#open("panels");
    const { figures, notices } = await driver.settle((session) => session.load(text), options);
    driver.session.close();
    for (const notice of notices) options.onNotice?.(notice);
    const panels = figures as Uint8Array[];
    if (format === "csv") return wasm.figuresCsv(panels, link);
    if (format === "tex") return wasm.figuresTex(panels, link);
    const chosen = wasm.fieldAt(text, "view.theme") === "dark" ? "dark" : "light";
    return wasm.figuresSvg(panels, { link, theme: theme ?? chosen });
  }

  /** Ends all work and the workers. */
  close(): void {
    this.#closed = true;
    this.#runtime.close();
  }

  #resolve(source: string): string {
    if (Object.hasOwn(gallery, source)) return gallery[source];
    if (isLink(source)) return asInput(() => readLink(this.#runtime.wasm, source, gallery));
    if (/^[\w./-]+$/.test(source)) {
      throw new InputError(`${source} is not a gallery id. To use a file, pass its text.`);
    }
    return source;
  }

  #open(goal: Goal, held = false): Driver {
    if (this.#closed) throw new Error("This twoscale has been closed.");
    return new Driver(this.#runtime, goal, held);
  }

  async #report<Report>(goal: Goal, source: Source, options: ReportOptions): Promise<Report> {
    const text = this.scenario(source, options);
    const driver = this.#open(goal);
    await driver.settle((session) => session.load(text), options);
    return driver.session.report(options).finally(() => driver.session.close()) as Promise<Report>;
  }

  /** A scenario that is too large for a link still has a figure. */
  #linkIfAny(text: string, base: string | undefined): string {
    try {
      return this.link(text, { base });
    } catch (error) {
      if (error instanceof InputError) return "";
      throw error;
    }
  }

  async #page(text: string, link: string | undefined): Promise<string> {
    const [script, wasm] = await Promise.all(["twoscale-figure.js", "twoscale.wasm"].map(this.#readSiteFile));
    const title = String(this.#runtime.wasm.fieldAt(text, "title") ?? "");
    return standaloneHtml({ text, title, script: new TextDecoder().decode(script), wasm, link });
  }
}

/** Whether `source` is a gallery id or a link, and so neither a scenario's text nor a file's name. */
export function isName(source: string): boolean {
  return Object.hasOwn(gallery, source) || isLink(source);
}

export function checkThreads(threads: number | undefined): number | undefined {
  if (threads === undefined || (Number.isInteger(threads) && threads >= 1 && threads <= MAX_THREADS))
    return threads;
  throw new InputError(`threads: give a whole number from 1 to ${MAX_THREADS}.`);
}

/** A scenario has several lines, and a link has one. */
function isLink(source: string): boolean {
  return !source.trim().includes("\n") && /^https?:|(^|[#?&]|%23)(example|s)(=|%3D)/i.test(source.trim());
}

/** Runs `work`, turning the module's refusal of a scenario into an `InputError`. */
function refusing<T>(work: () => T): T {
  try {
    return work();
  } catch (thrown) {
    const problem = problemOf(thrown);
    throw problem ? errorOf(problem) : thrown;
  }
}

/** Runs `work`, whose every failure is the input's fault. */
function asInput<T>(work: () => T): T {
  try {
    return work();
  } catch (thrown) {
    throw new InputError((thrown as Error).message, problemOf(thrown)?.detail);
  }
}
