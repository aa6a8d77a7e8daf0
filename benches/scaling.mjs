// How time and memory grow with workers, steps, paths and features.

import { execFileSync } from "node:child_process";
import { root } from "../scripts/shell.mjs";
import { table } from "./table.mjs";
import { resized, tdc, workloads } from "./workloads.mjs";

/** The peak resident memory, in megabytes, of a Node process that simulates `scenario` on two workers. */
function peakMemory(scenario) {
  const script = `
    const twoscale = await (await import("twoscale")).start({ threads: 2 });
    await twoscale.simulate(${JSON.stringify(scenario)}, { curves: true });
    console.log(process.resourceUsage().maxRSS / 1024);`;
  return Number(execFileSync(process.execPath, ["--input-type=module", "-e", script], { cwd: root }));
}

export async function scaling(bench) {
  const lambert = (steps, paths) => resized(workloads.lambert, { steps, paths });
  const seconds = async (scenario, threads) => (await bench.time("simulate", scenario, { threads })).seconds;
  const row = table("Scaling", ["Change", "Seconds before", "Seconds after", "Factor"]);
  for (const [name, scenario] of [
    ["lambert", lambert(100_000, 4096)],
    ["tdc", resized(workloads.tdc, { paths: 4096 })],
  ]) {
    const [one, two] = [await seconds(scenario, 1), await seconds(scenario, 2)];
    row(`${name}: from one worker to two`, one, two, one / two);
  }
  const tenfold = {
    "Ten times the steps": [lambert(50_000, 1024), lambert(500_000, 1024)],
    "Ten times the paths": [lambert(5000, 10_000), lambert(5000, 100_000)],
    "TDC, from 6 features to 60": [tdc(6), tdc(60)],
  };
  for (const [name, [small, large]] of Object.entries(tenfold)) {
    const [before, after] = [await seconds(small, 1), await seconds(large, 1)];
    row(name, before, after, after / before);
  }

  const memory = table("Peak memory of the whole Node process, with curves", ["Steps", "Paths", "MB"]);
  for (const [steps, paths] of [
    [1e4, 256],
    [1e7, 256],
    [1e8, 256],
    [1e4, 1e5],
  ])
    memory(String(steps), String(paths), peakMemory(lambert(steps, paths)));
}
