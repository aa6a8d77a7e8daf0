// Exact moments on the compiled path, at run lengths that the native tests cannot afford.

import assert from "node:assert/strict";
import { after, test } from "node:test";
import { start } from "../../lib/api.js";

const twoscale = await start({ threads: 2 });
after(() => twoscale.close());

test("ten million steps of the paper's examples match an independent table", async () => {
  const steps = 1e7;
  const table = [
    ["xi-effect", 0.4, 1, 34.884],
    ["xi-effect", 2 / 3, 1, 3.5539],
    ["xi-effect", 0.75, 1, 3.634],
    ["beta-effect", 0.75, 1, 14.13],
    ["beta-effect", 0.75, 0.4, 2364.3],
  ];
  for (const [id, xi, beta, truth] of table) {
    const { exact } = await twoscale.theory(id, { set: { compare: [], alpha_power: xi, beta, steps } });
    const scaled = (exact.mse_y * (steps + 1)) / beta;
    assert.ok(
      Math.abs(scaled / truth - 1) < 5e-5,
      `${id} at ξ = ${xi}, β = ${beta}: ${scaled} is not ${truth}`,
    );
  }
});

test("a model of 64 + 64 variables on 200 states gets its limit, and a reason for its exact moments", async () => {
  const random = { states: 200, actions: 2, features: 64, branching: 5, seed: 1 };
  const steps = { alpha: 1, alpha_power: 0.75, beta: 1000, beta_power: 1 };
  const theory = (algorithm) =>
    twoscale.theory({ format: 1, mdp: { algorithm, discount: 0.8, random }, steps });
  const [tdc, gtd2] = [await theory("tdc"), await theory("gtd2")];
  assert.equal(tdc.asymptotic.sigma_y.length, 64);
  assert.ok(Math.abs(tdc.asymptotic.mse_constant / gtd2.asymptotic.mse_constant - 1) < 1e-9);
  assert.equal(tdc.exact, null);
  assert.match(tdc.reasons.exact, /too many/);
});
