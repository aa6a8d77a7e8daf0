/** The theory sheet, and the one line under the sliders that says which assumptions hold. */

import type { Line, PrintedSection, Prose, Verdict } from "#wasm";
import type { Runtime, Snapshot } from "../runtime/types.ts";
import { fill, h, math, whenChanged } from "../view/dom.ts";
import { type IconName, icon, wordButton } from "../view/icons.ts";
import { prose } from "../view/prose.ts";
import { SheetThread } from "./sheet-thread.ts";

/** The sheet waits this many milliseconds for a change to end, so that the picture comes first. */
const SETTLE = 200;
/** While its tab is closed it waits longer. Once begun, it takes a core from a reader who moves a slider step by step. */
const SETTLE_CLOSED = 500;

/** The text of a failed assumption says so itself. */
const VERDICTS: Record<Verdict, { icon: IconName; words?: string }> = {
  holds: { icon: "check", words: "holds" },
  fails: { icon: "close" },
  unknown: { icon: "dash", words: "not decided" },
};

export class TheoryView {
  readonly sheet = h("div", { class: "sheet" });
  readonly summary = h("div", { class: "assumptions" });
  #thread: SheetThread;
  #onOpen: () => void;
  #timer?: ReturnType<typeof setTimeout>;
  #asked = 0;
  /** Begins the sheet that waits for a change to end, if one does. */
  #begin?: () => void;

  /** `onOpen` is called when the reader asks the summary for the whole sheet. */
  constructor(runtime: Runtime, onOpen: () => void) {
    this.#thread = new SheetThread(runtime);
    this.#onOpen = onOpen;
    // Its size changes when its tab opens, and then somebody is waiting.
    new ResizeObserver(() => this.#isOpen() && this.#begin?.()).observe(this.sheet);
  }

  /** Marks what is shown as out of date, and soon replaces it with the theory of this snapshot. */
  refresh(snapshot: Snapshot, caseLabel: Prose): void {
    const ticket = ++this.#asked;
    this.#setBusy(true);
    clearTimeout(this.#timer);
    this.#begin = async () => {
      clearTimeout(this.#timer);
      this.#begin = undefined;
      const sections = await this.#thread
        .sheet(snapshot)
        .catch((error: Error) => [unavailable(error.message)]);
      if (ticket !== this.#asked) return;
      this.#show(sections, caseLabel);
      this.#setBusy(false);
    };
    this.#timer = setTimeout(this.#begin, this.#isOpen() ? SETTLE : SETTLE_CLOSED);
  }

  /** Takes away the theory of another scenario, which must not stand beside this one even faintly. */
  clear(): void {
    this.#show([], []);
  }

  #isOpen(): boolean {
    return !this.sheet.closest("[hidden]");
  }

  #setBusy(busy: boolean): void {
    for (const element of [this.sheet, this.summary]) element.setAttribute("aria-busy", `${busy}`);
  }

  #show(sections: PrintedSection[], caseLabel: Prose): void {
    this.#showSheet(sections);
    const checks = sections.flatMap(({ lines }) => lines).filter((line) => line.kind === "check");
    this.#showSummary({ checks, caseLabel });
  }

  #showSheet = whenChanged((sections: PrintedSection[]) => fill(this.sheet, ...sections.map(sectionView)));

  #showSummary = whenChanged(({ checks, caseLabel }: { checks: Line[]; caseLabel: Prose }) => {
    const failed = checks.filter(({ verdict }) => verdict === "fails");
    const undecided = checks.filter(({ verdict }) => verdict === "unknown");
    const counts = {
      passed: checks.length - failed.length - undecided.length,
      failed: failed.length,
      undecided: undecided.length,
    };
    const tally = Object.entries(counts).filter(([, count]) => count > 0);
    const dots = checks.map(({ verdict }) => h("span", { class: `dot ${verdict}` }));
    const subject = caseLabel.length > 0 ? [" (", ...prose(caseLabel), ")"] : [];
    const outcomes = tally.map(([outcome, count]) => `${count} ${outcome}`).join(", ");
    const words = h("span", {}, "Assumptions", ...subject, `: ${outcomes}`);
    const opener = h(
      "button",
      { type: "button", onclick: this.#onOpen },
      h("span", { class: "dots" }, ...dots),
      words,
    );
    fill(this.summary, checks.length > 0 && opener, ...failed.slice(0, 1).map(checkView));
  });
}

function unavailable(reason: string): PrintedSection {
  const text = (words: string) => [{ kind: "text" as const, text: words }];
  return {
    title: text("No theory yet"),
    source: "",
    lines: [{ kind: "note", verdict: null, mathml: "", text: text(reason), detail: [] }],
    latex: "",
  };
}

function sectionView({ title, source, lines, latex }: PrintedSection): HTMLElement {
  const heading = h("div", {}, h("h2", {}, ...prose(title)), source && h("p", { class: "source" }, source));
  return h("section", {}, h("header", {}, heading, latex && copyButton(latex)), ...lines.map(lineView));
}

function lineView(line: Line): HTMLElement {
  if (line.kind === "check") return checkView(line);
  if (line.kind !== "value") return h("p", { class: line.kind }, ...prose(line.text));
  const meaning = h("span", { class: "meaning" }, ...prose(line.text));
  return h("div", { class: "value" }, h("div", { class: "equation" }, math(line.mathml)), meaning);
}

function checkView({ text, verdict, detail }: Line): HTMLElement {
  const { icon: name, words } = VERDICTS[verdict ?? "unknown"];
  const said =
    words && h("span", { class: verdict === "holds" ? "visually-hidden" : "verdict" }, ` (${words})`);
  return h(
    "div",
    { class: `check ${verdict}` },
    icon(name),
    h("p", {}, ...prose(text), said),
    h("p", { class: "detail" }, ...prose(detail)),
  );
}

function copyButton(latex: string): HTMLElement {
  const say = (words: string) => button.querySelector(".word")?.replaceChildren(words);
  const button = wordButton("copy", "LaTeX", {
    "aria-label": "Copy as LaTeX",
    onblur: () => say("LaTeX"),
    onclick: async () => {
      try {
        await navigator.clipboard.writeText(latex);
        say("Copied");
      } catch {
        // Without a clipboard, as over plain HTTP, the reader can still copy by hand.
        const field = h(
          "textarea",
          { class: "field", rows: 6, readonly: true, "aria-label": "LaTeX" },
          latex,
        );
        button.parentElement?.after(field);
        button.remove();
        field.select();
      }
    },
  });
  return button;
}
