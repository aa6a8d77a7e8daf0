// The JavaScript API: its sources, stepping, progress and abort, and that no number depends on scheduling.

import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import { after, test } from "node:test";
import { parse } from "smol-toml";
import { InputError, start } from "../../lib/api.js";
import { readCase, scalarModel } from "./support.mjs";

const twoscale = await start({ threads: 2 });
after(() => twoscale.close());

const lambert = readCase("lambert");
const brief = { set: { steps: 3000, paths: 300 } };
const endless = { set: { steps: 1e11, paths: 1000 } };

test("text, object and link are the same scenario", async () => {
  const expected = await twoscale.simulate(lambert, brief);
  assert.deepEqual(await twoscale.simulate(parse(lambert), brief), expected);
  assert.deepEqual(await twoscale.simulate(twoscale.link(lambert, brief)), expected);
  assert.notDeepEqual(await twoscale.simulate(lambert, { set: { ...brief.set, seed: 2 } }), expected);
});

test("the numbers do not depend on the number of workers", async (t) => {
  const sweep = { set: { run: { seed: 3 }, sweep: { alpha: [0.005, 0.02, 0.1] } } };
  const reports = [];
  for (const threads of [1, 2, 5]) {
    const pool = await start({ threads });
    t.after(() => pool.close());
    const simulation = await pool.simulate(lambert, { set: { steps: 20_000, paths: 1000 }, curves: true });
    reports.push([simulation, await pool.sweep(lambert, sweep)]);
  }
  assert.deepEqual(reports[1], reports[0]);
  assert.deepEqual(reports[2], reports[0]);
});

test("the numbers do not depend on how the steps are divided, or on a reset", async () => {
  const run = await twoscale.create(lambert, { ...brief, curves: true });
  assert.deepEqual([run.step, run.steps, (await run.read()).final.mean_y.value], [0, 3000, [0]]);
  await run.advance(1234);
  const midway = await run.read();
  assert.deepEqual([midway.steps, midway.tail], [1234, null]);

  await run.reset();
  assert.deepEqual(await Promise.all([1, 0, 255, 978].map((count) => run.advance(count))), [1, 1, 256, 1234]);
  assert.deepEqual(await run.read(), midway);
  assert.equal(await run.advance(1e9), 3000);
  const { curves, ...last } = await run.read();
  assert.deepEqual(last, await twoscale.simulate(lambert, brief));
  assert.deepEqual([curves[0].k, curves.at(-1).k, curves.at(-1).mse_y], [0, 3000, last.final.mse_y]);
  run.close();
  await assert.rejects(run.advance(), /closed/);
});

test("steps follow the recursion", async () => {
  const run = await twoscale.create(scalarModel("x - 1", "y - x", { steps: { alpha: 0.5, beta: 0.25 } }));
  await run.advance(2);
  const { mean_x, mean_y } = (await run.read()).final;
  assert.deepEqual([mean_x.value, mean_y.value], [[0.75], [0.125]]);
  await assert.rejects(run.advance(1.5), InputError);
  run.close();
});

test("endless work shows its cost, shares the pool, and can be aborted", async () => {
  const controller = new AbortController();
  const seen = [];
  const watching = { signal: controller.signal, onProgress: (progress) => seen.push(progress) };
  const heavy = twoscale.simulate(lambert, { ...endless, ...watching });
  const beside = await twoscale.simulate(lambert, { set: { steps: 30_000 } });
  while (seen.length === 0) await new Promise((resolve) => setTimeout(resolve, 10));
  controller.abort(new Error("enough"));
  await assert.rejects(heavy, /enough/);
  assert.equal(seen[0].cost, 1e14);
  assert.deepEqual(await twoscale.simulate(lambert, { set: { steps: 30_000 } }), beside);
  await assert.rejects(twoscale.theory(lambert, watching), /enough/);
});

test("progress rises to 1", async () => {
  const shares = [];
  await twoscale.simulate(lambert, { onProgress: ({ share }) => shares.push(share) });
  assert.deepEqual(
    shares,
    shares.toSorted((a, b) => a - b),
  );
  assert.equal(shares.at(-1), 1);
});

test("closing ends what is under way", async () => {
  const pool = await start();
  const heavy = pool.simulate(lambert, endless);
  pool.close();
  await assert.rejects(heavy, /closed/);
  await assert.rejects(pool.theory(lambert), /closed/);
});

test("bad input is an InputError with its place", async () => {
  const error = await twoscale.theory(scalarModel("x - z", "y")).catch((error) => error);
  assert.ok(error instanceof InputError);
  assert.equal(error.detail.path, "model.f");
  for (const source of ["no-such-entry", "index.html#s=AAAA", "", null, 7, { format: 1, model: () => 0 }]) {
    await assert.rejects(twoscale.simulate(source), InputError, String(source));
  }
  await assert.rejects(twoscale.sweep(lambert), /\[sweep\]/);
  await assert.rejects(start({ threads: 0 }), InputError);
  assert.throws(() => twoscale.link(scalarModel("x - z", "y")), InputError);
});

test("compared cases are reported each as if alone", async () => {
  const compare = [0.1, 0.2].map((alpha) => ({ label: `α = ${alpha}`, set: { alpha } }));
  const report = await twoscale.simulate(scalarModel("x - y + u", "2y - x", { compare }));
  const alone = await twoscale.simulate(scalarModel("x - y + u", "2y - x"), { set: { alpha: 0.2 } });
  assert.deepEqual(report.tail, report.cases[0].tail);
  assert.deepEqual([report.cases[1].label, report.cases[1].tail], ["α = 0.2", alone.tail]);
});

test("a script ends by itself, with its workers started and never closed", () => {
  const script = `
    import { start } from ${JSON.stringify(new URL("../../lib/api.js", import.meta.url))};
    console.log((await (await start()).simulate(${JSON.stringify(lambert)})).paths);`;
  const options = { encoding: "utf8", timeout: 60_000 };
  const { status, stdout } = spawnSync(process.execPath, ["--input-type=module", "-e", script], options);
  assert.deepEqual([status, stdout.trim()], [0, "500"]);
});
