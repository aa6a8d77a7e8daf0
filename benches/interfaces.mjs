// Each feature through each interface, on a small and a large input.

import { execFileSync } from "node:child_process";
import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { availableParallelism, tmpdir } from "node:os";
import { join } from "node:path";
import { stringify } from "smol-toml";
import { developmentPython } from "../scripts/python.mjs";
import { ensureRust } from "../scripts/setup.mjs";
import { root } from "../scripts/shell.mjs";
import { installWheel } from "../scripts/wheel.mjs";
import { table } from "./table.mjs";
import { dense, resized, workloads } from "./workloads.mjs";

const cores = availableParallelism();
const swept = (sweep) => ({ ...workloads.lambert, run: {}, sweep });
const range = (from, to, points) => ({ from, to, points, scale: "log" });
const TASKS = [
  ["theory", "1 + 1 variables", workloads.lambert],
  ["theory", "64 + 64 variables", resized(dense(64, 200), { steps: 100 })],
  ["simulate", "10⁶ updates of 1 + 1 variables", resized(workloads.lambert, { steps: 10_000, paths: 100 })],
  ["simulate", "4·10⁸ updates of 1 + 1 variables", resized(workloads.lambert, { steps: 100_000 })],
  ["simulate", "5·10⁵ updates of 64 + 64 variables", resized(dense(64, 200), { steps: 2000, paths: 256 })],
  ["sweep", "10 points", swept({ alpha: range(0.01, 0.1, 10) })],
  ["sweep", "10 × 10 points", swept({ alpha: range(0.01, 0.1, 10), beta: range(0.001, 0.01, 10) })],
  ["figure", "4·10⁶ updates, as SVG", resized(workloads.lambert, { steps: 10_000, paths: 400 })],
];

async function leastMilliseconds(work) {
  const times = [];
  for (let repeat = 0; repeat < 3; repeat++) {
    const began = performance.now();
    await work();
    times.push(performance.now() - began);
  }
  return Math.min(...times);
}

export async function interfaces(bench) {
  ensureRust();
  const twoscale = await (await import("twoscale")).start({ threads: 1 });
  const folder = mkdtempSync(join(tmpdir(), "twoscale-bench-"));
  const file = join(folder, "scenario.toml");
  const python = developmentPython();
  const env = installWheel(python, join(folder, "python"));
  const call = (program, args) =>
    execFileSync(program, args, { cwd: root, env, maxBuffer: 1 << 28, stdio: ["ignore", "pipe", "inherit"] });
  const header = ["Feature", "Input", "Browser API", "Node API", "Command", "Python", "Native crate"];
  const row = table("Milliseconds on one worker", header);
  const cargo = ["bench", "--quiet", "--features", "wasmtime", "--bench", "native", "--"];
  const onAllCores = [];
  for (const [verb, input, scenario] of TASKS) {
    const text = stringify(scenario);
    writeFileSync(file, text);
    const output = verb === "figure" ? ["-o", `${file}.svg`] : [];
    const command = (threads) =>
      leastMilliseconds(() =>
        call(process.execPath, ["lib/twoscale.js", verb, file, "--threads", `${threads}`, ...output]),
      );
    const crate = (threads) =>
      Math.min(...[1, 2, 3].map(() => Number(call("cargo", [...cargo, verb, file, `${threads}`]))));
    row(
      verb,
      input,
      1000 * (await bench.time(verb, text, { repeats: 2 })).seconds,
      await leastMilliseconds(() => twoscale[verb](text)),
      await command(1),
      Number(call(python, ["benches/interface.py", verb, file])),
      crate(1),
    );
    if (verb !== "theory") onAllCores.push([verb, input, await command(cores), crate(cores)]);
  }
  const sharedRow = table(`Milliseconds on ${cores} threads`, [
    "Feature",
    "Input",
    "Command",
    "Native crate",
  ]);
  for (const cells of onAllCores) sharedRow(...cells);
  const firstResult = ["-c", 'import twoscale; twoscale.simulate("tracking", set={"steps": 1000})'];
  table("Milliseconds from starting Python to a small result, with the module cached", ["Python"])(
    await leastMilliseconds(() => call(python, firstResult)),
  );
  twoscale.close();
  rmSync(folder, { recursive: true });
}
