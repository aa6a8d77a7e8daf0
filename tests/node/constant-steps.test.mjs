// The orders and bounds of Lamouri, Baudry and Gast, measured on the compiled simulator.

import assert from "node:assert/strict";
import { test } from "node:test";
import { start } from "../../lib/api.js";

const twoscale = await start();

function assertNear(found, expected, tolerance) {
  assert.ok(Math.abs(found - expected) <= tolerance, `${found} is not within ${tolerance} of ${expected}`);
}

const alphas = (from, to, points) => ({ "sweep.alpha": { from, to, points, scale: "log" } });

test("Theorem 4(i): with a kink MSE_y is α/4π, and without one it follows β", async () => {
  const set = { ...alphas(0.003, 0.012, 3), steps: 150_000, paths: 256 };
  const [kinked, smooth] = (await twoscale.sweep("lower-bound-mse", { set })).cases;
  assertNear(kinked.slopes.mse_y.slope, 1, 0.05);
  assertNear(smooth.slopes.mse_y.slope, 1.5, 0.1);
  for (const { at, tail } of kinked.points) {
    assertNear((tail.mse_y.value * 4 * Math.PI) / at.alpha, 1, 0.06);
  }
});

test("equation 102: MSE_y has the slope 1.46 for α from 0.001 to 0.01", async () => {
  const set = { ...alphas(0.001, 0.01, 3), steps: 600_000, paths: 256, variance_reduction: false };
  const { slopes } = await twoscale.sweep("steady-state", { set });
  assertNear(slopes.mse_y.slope, 1.46, 0.03);
  assertNear(slopes.mse_x.slope, 1, 0.03);
});

test("the chase has the slope 2/γ in β/α, at two values of α", async () => {
  for (const gamma of [0.5, 0.8, 0.95]) {
    const { cases } = await twoscale.sweep("chase", { set: { gamma } });
    assert.equal(cases.length, 2);
    for (const { slopes, points } of cases) {
      assertNear(slopes.mse_x.slope, 2 / gamma, 1e-6);
      for (const { at, tail } of points) assertNear(tail.mse_x.value / at.ratio ** (2 / gamma), 1, 1e-6);
    }
  }
});

test("extrapolation raises the order of the bias from one to two", async () => {
  const { slopes } = await twoscale.sweep("extrapolation", { set: alphas(0.03, 0.12, 3) });
  assertNear(slopes.bias_y.slope, 1, 0.06);
  assertNear(slopes.extrapolated_bias_y.slope, 2, 0.2);
});

test("the bounds lie above the simulation of equation 102 at every step", async () => {
  const [alpha, beta] = [0.002, 0.0001];
  const set = { alpha, beta, steps: 150_000, paths: 64 };
  const { bounds } = await twoscale.theory("bounds", { set });
  const { curves, tail } = await twoscale.simulate("bounds", { set, curves: true });
  const { mse_x: fast, mse_y: slow, constants } = bounds;
  const [fastRate, slowRate] = [alpha * constants.mu_f, beta * constants.mu_g];
  assert.ok(curves.length > 100);
  for (const { k, mse_x, mse_y } of curves) {
    const leak = slow.constants[0] * beta * k * (1 - Math.min(fastRate, slowRate)) ** k * fast.start;
    assert.ok(mse_x.value <= (1 - fastRate) ** k * fast.start + fast.limit, `x at step ${k}`);
    assert.ok(mse_y.value <= (1 - slowRate) ** k * slow.start + leak + slow.limit, `y at step ${k}`);
  }
  assert.ok(Math.max(Math.abs(tail.bias_x.value[0]), Math.abs(tail.bias_y.value[0])) <= bounds.bias.limit);
});

test("the first-order bias matches a simulation whose kernel depends on the iterates", async () => {
  const set = { alpha: 0.004, steps: 60_000, paths: 1024 };
  const predicted = (await twoscale.theory("controlled-kernel", { set })).first_order;
  const { tail } = await twoscale.simulate("controlled-kernel", { set });
  for (const name of ["bias_x", "bias_y"]) assertNear(tail[name].value[0] / predicted[name][0], 1, 0.04);
  for (const name of ["mse_x", "mse_y"]) assertNear(tail[name].value / predicted[name], 1, 0.04);
});
