// Makes the module panic, which no input is known to do.

import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { stringify } from "smol-toml";
import * as wasm from "#wasm";
import { wasmFile } from "../../scripts/wasm.mjs";
import { scalarModel } from "./support.mjs";

export const PANIC = /This is a fault in twoscale, at src\/[\w/]+\.rs:\d+:\d+: index out of bounds/;

wasm.initSync({ module: readFileSync(wasmFile) });

/** Changes one byte after another of a real task, until an index is wrong. */
function garbledTask() {
  const scenario = scalarModel("x - y + u", "2y - x", { run: { steps: 4, paths: 2 } });
  const task = new wasm.Study(stringify(scenario), "simulate").nextTask();
  for (let at = 0; at < task.length; at++) {
    const garbled = task.with(at, 100);
    try {
      wasm.runTask(garbled);
    } catch {
      if (PANIC.test(wasm.takePanic() ?? "")) return [...garbled];
    }
  }
  assert.fail("No garbled task panics.");
}

export const GARBLED = garbledTask();

/** A script after which the module's export `name` runs the garbled task instead. */
export const panicIn = (name) => `
  WebAssembly.Instance = new Proxy(WebAssembly.Instance, {
    construct(Real, args) {
      const { exports } = new Real(...args);
      function panic() {
        const garbled = [${GARBLED}];
        const address = exports.__wbindgen_malloc(garbled.length, 1);
        new Uint8Array(exports.memory.buffer).set(garbled, address);
        exports.runTask(address, garbled.length);
      }
      return { exports: exports.${name} ? { ...exports, ${name}: panic } : exports };
    },
  });`;
