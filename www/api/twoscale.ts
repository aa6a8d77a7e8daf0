/** The API on any runtime. Its methods are documented in types.ts. */

import gallery from "#gallery";
import type { Goal } from "#wasm";
import { explained, problemOf } from "../runtime/failure.ts";
import type { Runtime } from "../runtime/types.ts";
import { linkIfAny, readLink, writeLink } from "../share/link.ts";
import { standaloneHtml } from "../share/standalone.ts";
import { Driver, errorOf } from "./driver.ts";
import { InputError } from "./errors.ts";
import type { SimulationReport, SweepReport, TheoryReport } from "./reports.ts";
import { HeldRun } from "./stepper.ts";
import type {
  Changes,
  Curves,
  FigureFormat,
  FigureOptions,
  LinkOptions,
  ReportOptions,
  Source,
  Stepper,
  SweepOptions,
  Twoscale,
} from "./types.ts";

const MAX_THREADS = 256;

export const FIGURE_FORMATS: FigureFormat[] = ["svg", "csv", "tex", "html"];

export class Api implements Twoscale {
  readonly gallery: Readonly<Record<string, string>> = gallery;
  readonly #runtime: Runtime;
  readonly #readSiteFile: (name: string) => Promise<Uint8Array>;
  #closed = false;

  constructor(runtime: Runtime, readSiteFile: (name: string) => Promise<Uint8Array>) {
    this.#runtime = runtime;
    this.#readSiteFile = readSiteFile;
  }

  scenario(source: Source, options: Changes = {}): string {
    return this.#changed(source, options, "run");
  }

  /** The scenario's text with the changes made, none of which may be idle for the `purpose`. */
  #changed(source: Source, { set = {} }: Changes, purpose: "run" | "sweep" | "panels"): string {
    const { wasm } = this.#runtime;
    return refusing(() => {
      const given = typeof source === "string" ? this.#resolve(source) : wasm.scenarioText(source);
      let text = given;
      for (const [name, value] of Object.entries(set)) {
        text = typeof value === "string" ? wasm.setWritten(text, name, value) : wasm.set(text, name, value);
      }
      if (Object.keys(set).length > 0) wasm.checkChanges(given, text, Object.keys(set), purpose);
      return text;
    });
  }

  theory(source: Source, options: ReportOptions = {}): Promise<TheoryReport> {
    return this.#report("theory", source, options);
  }

  simulate(source: Source, options: ReportOptions = {}): Promise<SimulationReport> {
    return this.#report(options.curves ? "curves" : "simulate", source, options);
  }

  sweep(source: Source, options: SweepOptions = {}): Promise<SweepReport> {
    return this.#report(options.exact ? "exact-sweep" : "sweep", source, options);
  }

  async create(source: Source, options: Changes & Curves = {}): Promise<Stepper> {
    const text = this.scenario(source, options);
    const driver = this.#open(options.curves ? "curves" : "simulate", true);
    const { steps } = await driver.settle((session) => session.load(text));
    return new HeldRun(driver, steps);
  }

  link(source: Source, { base, set }: LinkOptions = {}): string {
    const { wasm } = this.#runtime;
    const text = this.#changed(source, { set }, "panels");
    return refusing(() => {
      new wasm.Study(text, "model").free();
      return address(base, writeLink(wasm, text, gallery));
    });
  }

  async figure(source: Source, options: FigureOptions = {}): Promise<string> {
    const { format = "svg", theme, base } = options;
    const { wasm } = this.#runtime;
    if (!FIGURE_FORMATS.includes(format))
      throw new InputError(`format: choose from ${FIGURE_FORMATS.join(", ")}.`);
    if (![undefined, "light", "dark"].includes(theme)) throw new InputError("theme: choose light or dark.");
    const text = this.#changed(source, options, "panels");
    if (format === "html") refusing(() => new wasm.Study(text, "model").free());
    const fragment = linkIfAny(wasm, text, gallery);
    const link = fragment ? address(base, fragment) : "";
    if (format === "html")
      return this.#page(theme ? wasm.set(text, "view.theme", theme) : text, base && link);

    const driver = this.#open("panels");
    const { figures, notices } = await driver.settle((session) => session.load(text), options);
    driver.session.close();
    for (const notice of notices) options.onNotice?.(notice);
    return refusing(() => {
      if (format === "csv") return wasm.figuresCsv(figures, link);
      if (format === "tex") return wasm.figuresTex(figures, link);
      const chosen = wasm.fieldAt(text, "view.theme") === "dark" ? "dark" : "light";
      return wasm.figuresSvg(figures, { link, theme: theme ?? chosen });
    });
  }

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
    const text = this.#changed(source, options, goal.endsWith("sweep") ? "sweep" : "run");
    const driver = this.#open(goal);
    await driver.settle((session) => session.load(text), options);
    return driver.session.report().finally(() => driver.session.close()) as Promise<Report>;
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

function address(base: string | undefined, fragment: string): string {
  return `${base?.split("#")[0] ?? "index.html"}#${fragment}`;
}

/** A scenario has several lines, and a link has one. */
function isLink(source: string): boolean {
  return !source.trim().includes("\n") && /^https?:|(^|[#?&]|%23)(example|s)(=|%3D)/i.test(source.trim());
}

/** Runs `work`, turning the module's refusal of a scenario into an `InputError`, and its panic into an `Error`. */
function refusing<T>(work: () => T): T {
  try {
    return work();
  } catch (thrown) {
    const error = explained(thrown);
    throw "detail" in error && !(error instanceof InputError) ? errorOf(problemOf(error)) : error;
  }
}

/** Runs `work`, whose every failure but a trap is the input's fault. */
function asInput<T>(work: () => T): T {
  try {
    return work();
  } catch (thrown) {
    if (thrown instanceof WebAssembly.RuntimeError) throw explained(thrown);
    const { text, detail } = problemOf(thrown);
    throw new InputError(text, detail);
  }
}
