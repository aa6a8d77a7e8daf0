// The simulator against its peers, on one core.

import { existsSync, mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { cache } from "../scripts/setup.mjs";
import { models as inJavascript } from "./peers/javascript.js";
import { python } from "./python.mjs";
import { table } from "./table.mjs";
import { resized, untuned, workloads } from "./workloads.mjs";

/** Each peer runs a workload's steps divided by this. The slow ones run fewer, at the same cost for each. */
const SHORTENING = { NumPy: 5, Numba: 1, JAX: 1, JavaScript: 5 };
const PEERS = Object.keys(SHORTENING);
/** The peers' latest times on this machine, by workload. */
const KEPT = join(cache, "peer-times.json");

async function reportOf(bench, verb, scenario, steps) {
  return (await bench.time(verb, resized(scenario, { steps }), { repeats: 0 })).report;
}

/** All that a peer is told: the scenario, and the equilibrium and Jacobian if our errors are measured from them. */
export async function jobFor(bench, name, scenario) {
  const { tail } = await reportOf(bench, "simulate", scenario, 2);
  const { equilibrium, jacobian } = tail.bias_x ? await reportOf(bench, "theory", scenario, 2) : {};
  const { x, y } = equilibrium ?? { x: [], y: [] };
  return { name, scenario, jacobian, fast: x.length, centre: [...x, ...y], ...scenario.run };
}

/** Nanoseconds for each step of one path. */
export const perStep = (seconds, { steps, paths }) => (1e9 * seconds) / steps / paths;

/** The seconds and answers of one peer. */
function ask(bench, peer, job) {
  if (peer !== "JavaScript") return python({ ...job, peer });
  return bench.javascript(job.fast > 4 ? { ...job, tables: python({ ...job, peer: "tables" }) } : job);
}

/** A peer's answers are averages over the tail: of both squared errors, then of each coordinate. */
function assertSameAnswers(who, theirs, tail) {
  const coordinates = (key) =>
    tail[key].value.map((value, at) => [`${key}[${at + 1}]`, { value, se: tail[key].se[at] }]);
  const ours = [["mse_x", tail.mse_x], ["mse_y", tail.mse_y], ...["mean_x", "mean_y"].flatMap(coordinates)];
  if (theirs.length !== ours.length)
    throw new Error(`${who} gives ${theirs.length} answers, and we ${ours.length}`);
  for (const [at, [key, own]] of ours.entries()) {
    if (own && !(Math.abs(theirs[at].value - own.value) <= 5 * Math.hypot(theirs[at].se, own.se)))
      throw new Error(`${who} gives ${key} = ${JSON.stringify(theirs[at])}, and we ${JSON.stringify(own)}`);
  }
}

/** The nanoseconds per step of each peer that has this workload. `report` is ours. */
async function timePeers(bench, name, scenario, report) {
  const job = await jobFor(bench, name, scenario);
  const [times, reports] = [{}, { [job.steps]: report }];
  for (const peer of PEERS.filter((peer) => peer !== "JavaScript" || name in inJavascript)) {
    const steps = job.steps / SHORTENING[peer];
    reports[steps] ??= await reportOf(bench, "simulate", scenario, steps);
    const { seconds, answers } = await ask(bench, peer, { ...job, steps });
    assertSameAnswers(`${name}: ${peer}`, answers, reports[steps].tail);
    times[peer] = perStep(seconds, { ...job, steps });
  }
  return times;
}

const keptTimes = () => (existsSync(KEPT) ? JSON.parse(readFileSync(KEPT, "utf8")) : {});

function keep(name, times) {
  mkdirSync(cache, { recursive: true });
  writeFileSync(KEPT, JSON.stringify({ ...keptTimes(), [name]: times }, null, 2));
}

/** If `alone`, the peers do not run, and their times are the latest that were kept. */
async function compare(bench, scenarios, alone) {
  const title = `Nanoseconds per step of one path on one core${alone ? ", with the peers' from an earlier run" : ""}`;
  const row = table(title, ["Workload", "twoscale", ...PEERS, "Times the fastest peer"]);
  const leads = [];
  for (const [name, scenario] of scenarios) {
    const { seconds, report } = await bench.time("simulate", scenario);
    if (!alone) keep(name, await timePeers(bench, name, scenario, report));
    const [ours, peers] = [perStep(seconds, scenario.run), keptTimes()[name]];
    const lead = peers && Math.min(...Object.values(peers)) / ours;
    row(name, ours, ...PEERS.map((peer) => peers?.[peer]), lead);
    leads.push(lead);
  }
  if (leads.includes(undefined)) return;
  const mean = leads.reduce((product, lead) => product * lead) ** (1 / leads.length);
  row("geometric mean", "", ...PEERS.map(() => ""), mean);
}

export function kernel(bench, { names, alone }) {
  const scenarios = names.map((name) => [name, workloads[name]]);
  return compare(bench, scenarios, alone);
}

export const fresh = (bench, { alone }) => compare(bench, Object.entries(untuned), alone);

export async function lonePath(bench, { names }) {
  const row = table("Nanoseconds per step of one path alone", ["Workload", "twoscale", "JavaScript"]);
  for (const name of names.filter((name) => name in inJavascript)) {
    const scenario = resized(workloads[name], { paths: 1, steps: 500 * workloads[name].run.steps });
    const job = await jobFor(bench, name, scenario);
    const results = [await bench.time("simulate", scenario), await ask(bench, "JavaScript", job)];
    row(name, ...results.map(({ seconds }) => perStep(seconds, job)));
  }
}
