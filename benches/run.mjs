// Runs the benchmarks and prints their tables. `npm run bench -- kernel page` runs only those sections, and
// `npm run bench -- kernel tdc quantile` only those workloads of `kernel` or `lone-path`.
// With `--alone`, `kernel` times only twoscale, against the peers' times from their last run.

import { cpus } from "node:os";
import { parseArgs } from "node:util";
import { fail } from "../scripts/shell.mjs";
import { openBench } from "./browser.mjs";
import { forecast } from "./forecast.mjs";
import { heavy, sweepOverhead } from "./heavy.mjs";
import { interfaces } from "./interfaces.mjs";
import { fresh, kernel, lonePath } from "./kernel.mjs";
import { page, size } from "./page.mjs";
import { scaling } from "./scaling.mjs";
import { sweep, theory } from "./theory.mjs";
import { workloads } from "./workloads.mjs";

const SECTIONS = {
  kernel,
  fresh,
  "lone-path": lonePath,
  scaling,
  theory,
  forecast,
  sweep,
  "sweep-overhead": sweepOverhead,
  heavy,
  interfaces,
  page,
  size,
};

const { values, positionals: words } = parseArgs({
  options: { alone: { type: "boolean" } },
  allowPositionals: true,
});
const [sections, names] = [SECTIONS, workloads].map((all) =>
  words.filter((word) => Object.hasOwn(all, word)),
);
const unknown = words.find((word) => !sections.includes(word) && !names.includes(word));
if (unknown) {
  const [allSections, allNames] = [SECTIONS, workloads].map((all) => Object.keys(all).join(", "));
  fail(`There is no section or workload ${unknown}.\nSections: ${allSections}.\nWorkloads: ${allNames}.`);
}
if (sections.length === 0) sections.push(...(names.length > 0 ? ["kernel"] : Object.keys(SECTIONS)));
if (names.length === 0) names.push(...Object.keys(workloads));

const bench = await openBench();
console.log(
  `${cpus().length} cores of ${cpus()[0].model}; Chromium ${bench.browser.version()}; Node ${process.version}`,
);
try {
  for (const section of sections) await SECTIONS[section](bench, { names, alone: values.alone });
} finally {
  await bench.close();
}
