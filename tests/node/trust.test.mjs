// Models that invite a wrong number: under default settings each result is right, or plainly reported.

import assert from "node:assert/strict";
import { after, test } from "node:test";
import { start } from "../../lib/api.js";
import { scalarModel } from "./support.mjs";

const twoscale = await start();
after(() => twoscale.close());

const simulate = (...model) => twoscale.simulate(scalarModel(...model));

function assertNotice({ notices }, kind, pattern) {
  const found = notices.some((notice) => notice.kind === kind && pattern.test(notice.text));
  assert.ok(found, `no ${kind} notice like ${pattern} in ${JSON.stringify(notices)}`);
}

function assertNear({ value, se }, truth) {
  assert.ok(Math.abs(value - truth) <= 4 * se && se < 0.1 * truth, `${value} ± ${se}, not ${truth}`);
}

/** A two-state chain that starts at x = 0.5, where its kernel is proper, and is driven towards x = 2. */
function drivenKernel(firstRow) {
  const noise = [{ transition: [firstRow, [0.5, 0.5]], values: { u: [-0.1, 0.1] } }];
  return simulate("x - 2 + u", "y - x", { noise, model: { x0: 0.5 } });
}

test("a sound model gets no notice", async () => {
  assert.deepEqual((await simulate("x - y + u", "2y - x - 1", { run: { steps: 4000 } })).notices, []);
});

test("several equilibria, with paths that settle at another", async () => {
  const report = await simulate("x - y + u", "y^3 - y + 6u", { model: { y0: 0.1 } });
  assertNotice(report, "equilibrium", /several equilibria.*\(1, 1\).*\(−1, −1\)/);
  assertNotice(report, "estimate", /% of the paths end nearer to another equilibrium/);
});

test("no equilibrium: the tracking error alone", async () => {
  const report = await simulate("x - y + u", "1");
  assert.deepEqual([report.tail.bias_y, report.tail.mse_y], [null, null]);
  assert.match(report.reasons["tail.mse_y"], /no equilibrium/);
  // The variance α/(2 − α), and the square of the lag β/α.
  assertNear(report.tail.mse_x, 0.1 / 1.9 + 0.01);
});

test("an unstable equilibrium has no predicted steady state", async () => {
  const model = scalarModel("x - y + u", "-y + 0.1u");
  assertNotice(await twoscale.simulate(model), "equilibrium", /does not attract/);
  const theory = await twoscale.theory(model);
  assert.deepEqual([theory.first_order, theory.exact_stationary], [null, null]);
});

test("no h(y), or several", async () => {
  for (const f of ["1 + y + u", "exp(x) + 1 + u"]) {
    const report = await simulate(f, "y");
    assert.equal(report.tail.mse_x, null);
    assertNotice(report, "no-target", /no h\(y\)/i);
  }
  assertNotice(
    await simulate("x^3 - x + 3u", "y - 1", { model: { x0: 0.5 } }),
    "several-targets",
    /not unique/,
  );
});

test("a kernel that leaves [0, 1] or stops adding up to 1 in the run", async () => {
  // x passes 1 in the fourth step, and leaves 0.5 in the first.
  for (const [row, step] of [
    [["1 - x", "x"], 5],
    [[0.5, "x"], 2],
  ]) {
    const report = await drivenKernel(row);
    assert.deepEqual(
      [report.diverged_paths, report.divergence.first_step, report.tail.mse_x],
      [256, step, null],
    );
    assertNotice(report, "diverged", /kernel/);
  }
});

test("the logarithm or root of a negative number, and 0/0", async () => {
  for (const f of ["log(x) + 30u", "sqrt(x) - 1 + 30u", "(x - 1)/abs(x - 1)"]) {
    const report = await simulate(f, "y - x", { model: { x0: 1 } });
    assert.deepEqual([report.diverged_paths, report.final.mean_x, report.survivors], [256, null, null]);
    assertNotice(report, "diverged", /not a number/);
  }
});

test("when some paths diverge, the survivors' mean is not given as the mean", async () => {
  const report = await simulate("x - x^3 + u", "y - x");
  assert.ok(report.diverged_paths > 0 && report.diverged_paths < report.paths);
  assert.deepEqual([report.final.mse_y, report.tail.bias_x], [null, null]);
  assert.match(report.reasons["final.mse_y"], new RegExp(`^${report.diverged_paths} of 256 paths diverged`));
  assert.ok(report.survivors.tail.mse_y.value > 0);
  assertNotice(report, "diverged", new RegExp(`step ${report.divergence.first_step}:`));
});

test("heavy tails, and a mean square that grows where no sample shows it", async () => {
  // The paths contract, but E (1 − α(1 + 5u))² = 1.06.
  const report = await simulate("(1 + 5u)*x + u", "y - x", { run: { paths: 2000 } });
  assertNotice(report, "estimate", /heavy-tailed/);
  assertNotice(report, "mean-square", /1\.06/);
});

test("one path has no error bars", async () => {
  const report = await simulate("x - y + u", "2y - x", { run: { paths: 1 } });
  assert.deepEqual([report.tail.mse_x.se, report.final.bias_y.se], [null, null]);
  assertNotice(report, "one-path", /no error bars/);
});

test("one step is its own tail", async () => {
  const report = await simulate("x - y + u", "y", { run: { steps: 1 }, model: { y0: 1 } });
  assertNear(report.final.mse_x, (0.99 ** 2 + 0.79 ** 2) / 2);
  assert.deepEqual(report.tail.bias_y, { value: [0.99], se: [0] });
});

test("β above α, and a step of zero", async () => {
  assertNotice(
    await simulate("x - y + u", "2y - x", { steps: { beta: 0.5 } }),
    "reversed-steps",
    /not the slow/,
  );
  const frozen = await simulate("x - y + u", "y", { steps: { beta: 0 }, model: { y0: 1 } });
  assertNotice(frozen, "zero-step", /y never moves/);
  assert.deepEqual(frozen.final.mse_y, { value: 1, se: 0 });
  assertNear(frozen.tail.mse_x, 0.1 / 1.9);
});

test("a tiny error around a large equilibrium is the same as around zero", async () => {
  const around = (centre) =>
    scalarModel("x - y + 0.001u", `2y - x - ${centre}`, { model: { x0: centre, y0: centre } });
  const truth = (await twoscale.theory(around(0))).exact_stationary;
  const [report, theory] = await Promise.all([twoscale.simulate(around(1e9)), twoscale.theory(around(1e9))]);
  assertNear(report.tail.mse_x, truth.mse_x);
  assertNear(report.tail.mse_y, truth.mse_y);
  assert.ok(Math.abs(theory.exact_stationary.mse_y / truth.mse_y - 1) < 1e-3);
});

test("a tail that is no steady state says so", async () => {
  assertNotice(await simulate("x - y + u", "2y - x - 1", { run: { steps: 200 } }), "unsettled", /more steps/);
  // Here y is far from rest, and moves too slowly for the tail to show it.
  assertNotice(await simulate("x - y + u", "y - 1", { steps: { beta: 1e-9 } }), "unsettled", /more steps/);
});
