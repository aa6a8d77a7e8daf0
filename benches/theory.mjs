// The solvers, and a sweep against the budget that its paper spent.

import { jobFor, perStep } from "./kernel.mjs";
import { python } from "./python.mjs";
import { table } from "./table.mjs";
import { dense, resized, workloads } from "./workloads.mjs";

const DECAYING = { alpha: 1, alpha_power: 0.75, beta: 2, beta_power: 1, offset: 20 };
/** Lamouri, Baudry and Gast, Figure 3(b): the steps in all, and the standard error that they give. */
const PAPER = { steps: 6e9, se: 8e-5 };

export async function theory(bench) {
  const row = table("Theory in the browser, from the text to the report", ["Task", "Milliseconds"]);
  const limits = {
    "Limit theory, 1 + 1 variables": workloads.linear,
    "Limit theory, TDC with 32 features on 100 states": workloads.tdc,
    "Limit theory, 64 + 64 variables and 200 states": dense(64, 200),
  };
  for (const [name, model] of Object.entries(limits)) {
    const { seconds, report } = await bench.time("theory", {
      ...resized(model, { steps: 1 }),
      steps: { ...DECAYING, beta: 2000 },
    });
    if (!report.asymptotic?.sigma_y) throw new Error(`${name}: ${JSON.stringify(report.reasons)}`);
    row(name, 1000 * seconds);
  }
  row("Constant-step theory, equation 102", 1000 * (await bench.time("theory", workloads.lambert)).seconds);

  const run = { steps: 1e7, paths: 1 };
  const [ours, numba] = [
    await bench.time("theory", resized(workloads.linear, run)),
    python({ peer: "exact", ...run }),
  ];
  if (!(Math.abs(ours.report.exact.mse_y / numba.mse_y - 1) < 1e-6))
    throw new Error("The exact moments differ.");
  const exact = table("Exact moments of Figure 1(a), in nanoseconds per step", [
    "twoscale",
    "Numba",
    "Times Numba",
  ]);
  exact(perStep(ours.seconds, run), perStep(numba.seconds, run), numba.seconds / ours.seconds);
}

export async function sweep(bench) {
  const scenario = {
    ...workloads.lambert,
    run: { steps: 20_000, paths: 64 },
    sweep: { alpha: { from: 0.01, to: 0.1, points: 10 } },
  };
  const { seconds, report } = await bench.time("sweep", scenario);
  const widest = Math.max(...report.points.flatMap(({ tail }) => [...tail.bias_x.se, ...tail.bias_y.se]));
  if (!(widest <= PAPER.se && report.points.every((point) => point.settled)))
    throw new Error("The sweep falls short.");
  const job = await jobFor(bench, "lambert", workloads.lambert);
  const peer = Math.min(...["NumPy", "JAX"].map((peer) => perStep(python({ ...job, peer }).seconds, job)));
  const budget = (peer * PAPER.steps) / 1e9;
  const header = [
    "Seconds",
    "Widest standard error",
    "Seconds of 6·10⁹ steps in NumPy or JAX",
    "Times sooner",
  ];
  table("The ten points of Figure 3(b) on one core", header)(
    seconds,
    widest.toPrecision(2),
    budget,
    budget / seconds,
  );
}
