// The build puts like functions side by side, so that gzip finds what they share.

import assert from "node:assert/strict";
import { test } from "node:test";
import binaryen from "binaryen";
import { namedInOrder } from "../../scripts/order.mjs";

test("like functions become neighbours, and those with short indices stay", () => {
  const kept = Array.from({ length: 127 }, (_, at) => at);
  const factors = [...kept, Math.PI, Math.E, Math.SQRT2, Math.E, Math.PI, Math.SQRT2];
  const functions = factors.map(
    (factor, at) => `(func (export "${at}") (result f64) (f64.mul (call $one) (f64.const ${factor})))`,
  );
  const given = binaryen.parseText(
    `(module (import "a" "one" (func $one (result f64))) ${functions.join("")})`,
  );
  const ordered = binaryen.readBinary(namedInOrder(given.emitBinary()));
  ordered.runPasses(["reorder-functions-by-name"]);
  const { exports } = new WebAssembly.Instance(new WebAssembly.Module(ordered.emitBinary()), {
    a: { one: () => 1 },
  });
  const results = (list) => list.map((exported) => exported());
  assert.deepEqual(results(Object.values(exports)), factors);

  // An exported function's name is its index.
  const placed = results(Object.values(exports).sort((a, b) => a.name - b.name));
  assert.deepEqual(placed.slice(0, kept.length), kept);
  const rest = placed.slice(kept.length);
  assert.deepEqual([rest[0], rest[2], rest[4]], [rest[1], rest[3], rest[5]]);
});
