// Tabular algorithms: against plain Numba loops, and as their tables grow.

import { perStep } from "./kernel.mjs";
import { python } from "./python.mjs";
import { table } from "./table.mjs";
import { qLearning, ring, small } from "./workloads.mjs";

/** The peers keep no statistics, so the two are compared by the mean of x after the last step. */
function assertSameMeans(name, theirs, ours) {
  const isOff = (value, at) =>
    !(Math.abs(value - ours.value[at]) <= 5 * Math.hypot(theirs.se[at], ours.se[at]));
  const at = theirs.value.findIndex(isOff);
  if (at >= 0)
    throw new Error(`${name}: Numba gives x${at + 1} = ${theirs.value[at]}, and we ${ours.value[at]}`);
}

export async function tables(bench) {
  const title = "Nanoseconds per step of one path on one core";
  const row = table(`${title}: tables`, ["Workload", "twoscale", "Numba", "Times Numba"]);
  const workloads = { q_learning: qLearning(), actor_critic: small("actor-critic") };
  for (const [name, scenario] of Object.entries(workloads)) {
    const [ours, peer] = [
      await bench.time("simulate", scenario),
      python({ peer: "tabular", name, scenario }),
    ];
    assertSameMeans(name, peer.mean_x, ours.report.final.mean_x);
    row(
      name,
      ...[ours, peer].map(({ seconds }) => perStep(seconds, scenario.run)),
      peer.seconds / ours.seconds,
    );
  }

  const sized = table(`${title}: Q-learning on a ring`, ["States", "twoscale"]);
  for (const states of [10, 100, 1000]) {
    const scenario = ring(states);
    sized(String(states), perStep((await bench.time("simulate", scenario)).seconds, scenario.run));
  }
}
