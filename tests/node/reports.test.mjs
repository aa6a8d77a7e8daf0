// The API's types of the reports are written by hand. Real reports must fit them, with no key missing or unknown.

import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { after, test } from "node:test";
import { start } from "../../lib/api.js";
import { root } from "../../scripts/shell.mjs";
import { scalarModel, scratch } from "./support.mjs";

const twoscale = await start({ threads: 1 });
after(() => twoscale.close());

/** What the compiler says of `reports`, each a type's name and a value. In a literal, it refuses unknown keys. */
function complaints(t, reports) {
  const folder = scratch(t);
  const lines = [
    `import type * as api from ${JSON.stringify(join(root, "www/api/reports.ts"))};`,
    ...reports.map(
      ([type, report], at) => `export const report${at}: api.${type} = ${JSON.stringify(report, null, 1)};`,
    ),
  ];
  writeFileSync(join(folder, "reports.ts"), lines.join("\n"));
  const options = ["--strict", "--noEmit", "--allowImportingTsExtensions", "--module", "preserve"];
  const compiler = join(root, "node_modules/typescript/bin/tsc");
  const { stdout, stderr, status } = spawnSync(process.execPath, [compiler, ...options, "reports.ts"], {
    cwd: folder,
    encoding: "utf8",
  });
  assert.equal(status === 0, stdout === "", stderr);
  return stdout;
}

const set = { steps: 64, paths: 16 };
const swept = (values, rest) =>
  scalarModel("x - y + u", "2y - x", { sweep: { alpha: values }, run: { steps: 2000, paths: 16 }, ...rest });

test("the theory and the simulation of every gallery entry fit their types", async (t) => {
  const reports = [];
  for (const id of Object.keys(twoscale.gallery)) {
    reports.push(["TheoryReport", await twoscale.theory(id, { set })]);
    reports.push(["SimulationReport", await twoscale.simulate(id, { set })]);
  }
  assert.equal(complaints(t, reports), "");
});

test("curves, sweeps, divergence and withheld results fit their types", async (t) => {
  const diverging = scalarModel("-x^3 + u", "y", { model: { x0: 2 } });
  const noEquilibrium = scalarModel("1 + u", "1");
  const stepper = await twoscale.create("tracking", { set });
  const reports = [
    ["SimulationReport", await stepper.read()],
    ["SimulationReport", await twoscale.simulate("tracking", { set, curves: true })],
    ["SimulationReport", await twoscale.simulate(diverging)],
    ["SimulationReport", await twoscale.simulate(noEquilibrium, { set: { paths: 1 } })],
    ["TheoryReport", await twoscale.theory(noEquilibrium)],
    ["SweepReport", await twoscale.sweep(swept([0.1, 0.2, 0.4, 5]))],
    ["SweepReport", await twoscale.sweep(swept([0.1, 0.2, 0.4]), { set: { "run.extrapolate": true } })],
    ["SweepReport", await twoscale.sweep("best-beta", { exact: true, set })],
  ];
  assert.equal(complaints(t, reports), "");
});

test("a missing key and an unknown key are both noticed, however deep", async (t) => {
  const [short, long] = [await twoscale.theory("bounds"), await twoscale.theory("bounds")];
  delete short.bounds.constants.taylor;
  long.bounds.assumptions[0].surplus = 1;
  const said = complaints(t, [
    ["TheoryReport", short],
    ["TheoryReport", long],
  ]);
  assert.match(said, /'taylor' is missing/);
  assert.match(said, /"surplus"' does not exist/);
});
