/** What stands beside a figure, as src/explain describes it. */

/** A piece of prose: plain text, MathML, or a number from the running model. */
export interface Run {
  kind: "text" | "math" | "live";
  text: string;
}

export type Prose = Run[];

/** One line of the recursion. `head` and `drift` are MathML. */
export interface Update {
  speed: string;
  name: string;
  head: string;
  drift: string;
  /** The formulas as typed. Empty where there is nothing to edit in place. */
  fields: [path: string, text: string][];
}

export interface Control {
  slider: { name: string; value: number; min: number; max: number; scale: "linear" | "log"; whole: boolean };
  /** MathML. */
  symbol: string;
  /** The value as the field shows it. */
  shown: string;
}

export interface Lesson {
  chapter: string;
  question: Prose;
  paragraphs: Prose[];
  tries: Prose[];
  standing: [heading: string, text: Prose][];
  source: Prose;
}

/** One update of the first path, with its numbers filled in. */
export interface WorkedStep {
  caption: Prose;
  /** Each line is pieces of MathML, between which it may break. */
  lines: string[][];
}

/** A noise source with finitely many states. Each probability comes with its text. */
export interface Chain {
  /** Each state's number in the scenario. */
  names: number[];
  transitions: [from: number, to: number, probability: number, text: string][];
  stationary: [probability: number, text: string][];
  note: string;
}

export interface Explanation {
  title: string;
  theme: "auto" | "light" | "dark";
  updates: Update[];
  /** The step sizes and the noise. */
  facts: Prose[];
  /** The compared case that the theory is about. Empty if none are compared. */
  first_case: Prose;
  sliders: Control[];
  /** The kind of each panel. */
  panels: string[];
  lesson: Lesson | null;
  step: WorkedStep | null;
  chains: Chain[];
}

export type Verdict = "holds" | "sampled" | "fails" | "unknown";

export interface SheetLine {
  kind: "check" | "value" | "withheld" | "note";
  verdict?: Verdict | null;
  mathml?: string;
  text: Prose;
  detail?: Prose;
}

export interface SheetSection {
  title: Prose;
  source: string;
  lines: SheetLine[];
  latex: string;
}
