/** What is wrong with a scenario: the message, the faulty part of the formula, and buttons that mend it. */

import type { Problem as ProblemDetail, Value } from "#wasm";
import type { Problem, Wasm } from "../runtime/types.ts";
import { h } from "./dom.ts";
import type { Store } from "./store.ts";

/** This many characters are quoted on each side of a fault. */
const CONTEXT = 40;

/** A message that stands `atPlace`, next to its field, need not name that place. */
export function problemView(problem: Problem, store: Store, wasm: Wasm, atPlace = false): HTMLElement {
  const { detail } = problem;
  const fixes = (detail?.fixes ?? []).map(({ label, path, value }) => {
    const onclick = () => store.set(mended(store.text, path, value, wasm));
    return h("button", { type: "button", class: "button", onclick }, label);
  });
  const message = h("p", {}, atPlace && detail ? detail.message : problem.text);
  return h("div", { class: "problem" }, message, detail && quote(detail, store, wasm), ...fixes);
}

/** A fix that makes a new param also shows its slider, where the text lists the sliders to show. */
function mended(text: string, path: string, value: Value, wasm: Wasm): string {
  const name = /^params\.([^.]+)$/.exec(path)?.[1];
  const listed = wasm.fieldAt(text, "view.sliders");
  const edited = wasm.edit(text, path, value);
  const isNew = name !== undefined && wasm.fieldAt(text, path) === undefined;
  return isNew && Array.isArray(listed) ? wasm.edit(edited, "view.sliders", [...listed, name]) : edited;
}

/** The value at `path` of the store's text if it is a formula or a number, as text. */
export function fieldText(store: Store, wasm: Wasm, path: string): string | undefined {
  try {
    const value = wasm.fieldAt(store.text, path);
    return typeof value === "string" || typeof value === "number" ? `${value}` : undefined;
  } catch {
    return undefined;
  }
}

function quote({ path, span }: ProblemDetail, store: Store, wasm: Wasm): HTMLElement | undefined {
  const text = span ? fieldText(store, wasm, path) : undefined;
  if (!span || !text) return undefined;
  const bytes = new TextEncoder().encode(text);
  const part = (from: number, to?: number) => new TextDecoder().decode(bytes.subarray(from, to));
  const start = (words: string) => (words.length > CONTEXT ? `${words.slice(0, CONTEXT)}…` : words);
  const end = (words: string) => (words.length > CONTEXT ? `…${words.slice(-CONTEXT)}` : words);
  const fault = h("mark", {}, start(part(span.start, span.end)) || "\u00a0");
  return h("code", {}, end(part(0, span.start)), fault, start(part(span.end)));
}
