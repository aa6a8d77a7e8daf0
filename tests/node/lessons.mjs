// A scenario as the page holds it, worked out on this thread: its lesson, its notices and any live number.

import { readFileSync } from "node:fs";
import { stringify } from "smol-toml";
import * as wasm from "#wasm";
import { wasmFile } from "../../scripts/wasm.mjs";

wasm.initSync({ module: readFileSync(wasmFile) });

export { wasm };

/** The study of a text or a plain object, with these formulas asked for and nothing run yet. */
export function open(source, asked = [], goal = "panels") {
  const study = new wasm.Study(typeof source === "string" ? source : stringify(source), goal);
  study.ask(asked);
  return study;
}

/** Does all that is left of `study`, and gives it back. */
export function finish(study) {
  for (let task = study.nextTask(); task; task = study.nextTask()) study.absorb(wasm.runTask(task));
  return study;
}

/** Prose as a reader sees it. */
export function seen(runs) {
  const shown = { math: (text) => text.replace(/<[^>]*>/g, ""), missing: () => "no value" };
  return runs.map(({ kind, text }) => shown[kind]?.(text) ?? text).join("");
}
