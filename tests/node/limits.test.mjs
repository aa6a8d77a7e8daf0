// Under a cap on memory and time: what is past a limit is refused, and what users bring is not.

import assert from "node:assert/strict";
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { stringify } from "smol-toml";
import { start } from "../../lib/api.js";
import { scalarModel, scratch, twoscale } from "./support.mjs";

/** 256 MB each for JavaScript and for WebAssembly. The time only keeps a hang from stalling the suite. */
const CAPPED = { node: ["--max-old-space-size=256", "--wasm-max-mem-pages=4096"], timeout: 60_000 };

function run(t, command, scenario) {
  const file = join(scratch(t), "scenario.toml");
  writeFileSync(file, typeof scenario === "string" ? scenario : stringify(scenario));
  return twoscale([command, file], CAPPED);
}

const list = (length, entry) => Array.from({ length }, (_, index) => entry(index));
const plain = (rest) => scalarModel("x - y + u", "2y - x", rest);
const wide = (size, rest) =>
  scalarModel("x - y + w", "2y - x", {
    model: { x0: list(size, () => 0), y0: list(size, () => 1) },
    noise: [{ normal: { w: size } }],
    ...rest,
  });
const range = (points) => ({ from: 0.01, to: 0.1, points });

const REFUSED = {
  paths: plain({ run: { paths: 1e9 } }),
  steps: plain({ run: { steps: 1e15 } }),
  variables: wide(5000),
  "normal draws": plain({ noise: [{ normal: { u: 1e9 } }] }),
  "sweep points": plain({ sweep: { alpha: range(1e9) } }),
  "map points": plain({ sweep: { alpha: range(2000), beta: range(2000) } }),
  "states of a random MDP": {
    format: 1,
    mdp: { algorithm: "tdc", discount: 0.9, random: { states: 1e8, actions: 2, features: 2 } },
    steps: { alpha: 0.1, beta: 0.01 },
  },
  brackets: scalarModel(`${"(".repeat(100_000)}x${")".repeat(100_000)}`, "y"),
  signs: scalarModel(`${"-".repeat(100_000)}x`, "y"),
  text: `${stringify(plain())}\n# ${"a".repeat(3e6)}`,
  "text, by far": `# ${"a".repeat(2e7)}`,
  products: wide(128, {
    model: {
      f: `(${list(300, () => "(x*transpose(y) + y*transpose(x))").join("*")})*x`,
      x0: list(128, () => 0),
      y0: list(128, () => 0),
    },
  }),
};

for (const [name, scenario] of Object.entries(REFUSED)) {
  test(`too many: ${name}`, (t) => {
    const { status, stdout, stderr } = run(t, "simulate", scenario);
    assert.deepEqual([status, stdout], [2, ""], stderr);
    assert.match(stderr, /limit|at most|too large/i);
    assert.ok(stderr.length < 1000, stderr.slice(0, 200));
  });
}

test("a file, an object and a change meet the same limit on the text, in the same words", async (t) => {
  const api = await start({ threads: 1 });
  t.after(() => api.close());
  const message = /larger than the limit of 2 MB as text.* 90,000 numbers.* 650,000 zeros/;
  const matrix = (rows, entry) => list(rows, (row) => list(1000, (column) => entry(1000 * row + column)));
  const holding = (A) => plain({ params: { A } });
  const zero = () => 0;
  for (const A of [matrix(90, Math.sin), matrix(650, zero)])
    assert.ok(api.scenario(holding(A)).length <= 2e6);
  for (const A of [matrix(100, Math.sin), matrix(700, zero)]) {
    assert.throws(() => api.scenario(holding(A)), message);
    assert.throws(() => api.scenario(plain(), { set: { "params.A": A } }), message);
  }
  for (const name of ["text", "text, by far"]) assert.match(run(t, "theory", REFUSED[name]).stderr, message);
});

test("TOML that is nested too deeply is refused", (t) => {
  assert.equal(run(t, "simulate", `format = ${"[".repeat(100_000)}`).status, 2);
});

const ring = (states) => ({
  transition: list(states, (from) =>
    list(states, (to) => (to === from || to === (from + 1) % states ? 0.5 : 0)),
  ),
});

const ACCEPTED = {
  "64 + 64 variables": wide(64, { run: { steps: 20, paths: 32 } }),
  "2,000 joint noise states": scalarModel("x - y + u*v", "2y - x", {
    noise: [
      { ...ring(40), values: { u: list(40, Math.sin) } },
      { ...ring(50), values: { v: list(50, Math.cos) } },
    ],
    run: { steps: 20, paths: 32 },
  }),
  "a million paths": plain({ run: { steps: 2, paths: 1e6 } }),
  "a megabyte of text": `${stringify(plain())}\n# ${"a".repeat(1 << 20)}`,
};

for (const [name, scenario] of Object.entries(ACCEPTED)) {
  test(`within the limits: ${name}`, (t) => {
    const { status, stdout, stderr } = run(t, "simulate", scenario);
    assert.equal(status, 0, stderr);
    assert.ok(JSON.parse(stdout).final.mse_x.value > 0);
  });
}

test("within the limits: exact moments after 10¹⁰ steps", (t) => {
  const { exact, exact_stationary } = JSON.parse(run(t, "theory", plain({ run: { steps: 1e10 } })).stdout);
  assert.ok(Math.abs(exact.mse_y / exact_stationary.mse_y - 1) < 1e-6);
});
