/** What is wrong with a scenario: the message, the faulty part of the formula, and buttons that mend it. */

import type { Value } from "#wasm";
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
  const text = detail?.span ? fieldText(store, wasm, detail.path) : undefined;
  const parts = detail?.span && text ? cutAt(text, detail.span) : undefined;
  // The field of the lines underlines the fault itself.
  const isInLines = atPlace && detail?.path === "model.update";
  if (isInLines && parts) {
    const above = parts[0].split("\n");
    message.prepend(h("b", {}, `Line ${above.length}, column ${[...above[above.length - 1]].length + 1}. `));
  }
  return h("div", { class: "problem" }, message, !isInLines && parts && quote(parts), ...fixes);
}

/** A fix that makes a new param also shows its slider, where the text lists the sliders to show. */
function mended(text: string, path: string, value: Value, wasm: Wasm): string {
  if (path === "") return `${value}`;
  const name = /^params\.([^.]+)$/.exec(path)?.[1];
  const listed = wasm.fieldAt(text, "view.sliders");
  const edited = wasm.edit(text, path, value);
  const isNew = name !== undefined && wasm.fieldAt(text, path) === undefined;
  return isNew && Array.isArray(listed) ? wasm.edit(edited, "view.sliders", [...listed, name]) : edited;
}

/** The value at `path` of the store's text, if that is TOML and has one. */
export function fieldValue(store: Store, wasm: Wasm, path: string): unknown {
  try {
    return wasm.fieldAt(store.text, path);
  } catch {
    return undefined;
  }
}

/** The same if it is a formula or a number, as text. */
export function fieldText(store: Store, wasm: Wasm, path: string): string | undefined {
  const value = fieldValue(store, wasm, path);
  return typeof value === "string" || typeof value === "number" ? `${value}` : undefined;
}

/** The text before a span of bytes, within it and after it. */
export function cutAt(text: string, span: { start: number; end: number }): string[] {
  const bytes = new TextEncoder().encode(text);
  const part = (from: number, to?: number) => new TextDecoder().decode(bytes.subarray(from, to));
  return [part(0, span.start), part(span.start, span.end), part(span.end)];
}

/** The fault within its line. */
function quote([before, fault, after]: string[]): HTMLElement {
  const start = (words: string) => (words.length > CONTEXT ? `${words.slice(0, CONTEXT)}…` : words);
  const end = (words: string) => (words.length > CONTEXT ? `…${words.slice(-CONTEXT)}` : words);
  const marked = h("mark", {}, start(fault) || "\u00a0");
  return h("code", {}, end(before.slice(before.lastIndexOf("\n") + 1)), marked, start(after.split("\n")[0]));
}
