// The simulator against its peers, on one core.

import { python } from "./python.mjs";
import { table } from "./table.mjs";
import { resized, workloads } from "./workloads.mjs";

const tuned = Object.fromEntries(Object.entries(workloads).slice(0, 10));
const NATIVE_PEERS = ["NumPy", "Numba", "JAX"];

/** All that a peer is told: the scenario, and the equilibrium and Jacobian so that it need not find them. */
export async function jobFor(bench, name, scenario) {
  const { equilibrium, jacobian } = (
    await bench.time("theory", resized(scenario, { steps: 2 }), { repeats: 0 })
  ).report;
  const { x, y } = equilibrium ?? { x: [scenario.model.x0].flat(), y: [scenario.model.y0].flat() };
  const job = { name, scenario, jacobian, fast: x.length, centre: [...x, ...y], ...scenario.run };
  return x.length > 4 ? { ...job, tables: python({ ...job, peer: "tables" }) } : job;
}

/** Nanoseconds for each step of one path. */
export const perStep = (seconds, { steps, paths }) => (1e9 * seconds) / steps / paths;

function assertSameAnswers(name, peer, theirs, ours) {
  for (const key of ["mse_x", "mse_y"].filter((key) => ours[key])) {
    if (!(Math.abs(theirs[key].value - ours[key].value) <= 5 * Math.hypot(theirs[key].se, ours[key].se)))
      throw new Error(
        `${name}: ${peer} gives ${key} = ${JSON.stringify(theirs[key])}, and we ${JSON.stringify(ours[key])}`,
      );
  }
}

export async function kernel(bench) {
  const header = ["Workload", "twoscale", ...NATIVE_PEERS, "JavaScript", "Times the fastest peer"];
  for (const [title, workloads] of Object.entries({ tuned })) {
    const row = table(`Nanoseconds per step of one path on one core: ${title} workloads`, header);
    const leads = [];
    for (const [name, scenario] of Object.entries(workloads)) {
      const [job, ours] = [await jobFor(bench, name, scenario), await bench.time("simulate", scenario)];
      const peers = Object.fromEntries(NATIVE_PEERS.map((peer) => [peer, python({ ...job, peer })]));
      peers.JavaScript = await bench.javascript(job);
      for (const [peer, result] of Object.entries(peers))
        assertSameAnswers(name, peer, result, ours.report.tail);
      const seconds = Object.values(peers).map((result) => result.seconds);
      leads.push(Math.min(...seconds) / ours.seconds);
      row(name, ...[ours.seconds, ...seconds].map((time) => perStep(time, job)), leads.at(-1));
    }
    row(
      "geometric mean",
      "",
      "",
      "",
      "",
      "",
      leads.reduce((all, lead) => all * lead, 1) ** (1 / leads.length),
    );
  }
}

export async function lonePath(bench) {
  const row = table("Nanoseconds per step of one path alone", ["Workload", "twoscale", "JavaScript"]);
  for (const [name, workload] of Object.entries(tuned)) {
    const scenario = resized(workload, { paths: 1, steps: 500 * workload.run.steps });
    const job = await jobFor(bench, name, scenario);
    const results = [await bench.time("simulate", scenario), await bench.javascript(job)];
    row(name, ...results.map(({ seconds }) => perStep(seconds, job)));
  }
}
