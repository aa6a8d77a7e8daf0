// The algorithms in examples/algorithms, each against a plain loop that shares no code with the crate.

import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { after, test } from "node:test";
import { start } from "../../lib/api.js";
import { root } from "../../scripts/shell.mjs";
import { seeded } from "./support.mjs";

const twoscale = await start();
after(() => twoscale.close());

const random = seeded(7);
const normal = () => Math.sqrt(-2 * Math.log(1 - random())) * Math.cos(2 * Math.PI * random());
const dot = (a, b) => a.reduce((sum, entry, at) => sum + entry * b[at], 0);
const example = (name) => readFileSync(join(root, "examples/algorithms", `${name}.toml`), "utf8");

function pick(law) {
  let rest = random();
  const found = law.findIndex((probability) => {
    rest -= probability;
    return rest < 0;
  });
  return found < 0 ? law.length - 1 : found;
}

const P = [
  [
    [0.8, 0.2, 0],
    [0.6, 0.2, 0.2],
    [0.1, 0.7, 0.2],
  ],
  [
    [0.1, 0.6, 0.3],
    [0, 0.3, 0.7],
    [0.5, 0, 0.5],
  ],
];
const R = [
  [0, 1],
  [-1, 0.5],
  [2, 0],
];

/** Calls `update` with each of some transitions under the uniform policy, once the chain has forgotten its start. */
function walk(steps, update) {
  for (let k = -50, s = 0; k < steps; k++) {
    const a = pick([0.5, 0.5]);
    const next = pick(P[a][s]);
    if (k >= 0) update(s, a, R[s][a], next, k);
    s = next;
  }
}

const star = Array.from({ length: 7 }, (_, s) =>
  Array.from({ length: 8 }, (_, at) =>
    at === s ? 2 - Number(s === 6) : Number(at === 7) * (1 + Number(s === 6)),
  ),
);

/** Each gives the final z of one path, in the order of x and then y. */
const loops = {
  "greedy-gq"() {
    const features = [
      [
        [1, 0],
        [0.5, 1],
      ],
      [
        [0, -1],
        [1, 0.5],
      ],
      [
        [1, 1],
        [-0.5, 0],
      ],
    ];
    let [w, theta] = [
      [0, 0],
      [0.1, 0],
    ];
    walk(2000, (s, a, r, next) => {
      const [phi, [first, second]] = [features[s][a], features[next]];
      const best = dot(theta, second) > dot(theta, first) ? second : first;
      const [delta, estimate] = [r + 0.5 * dot(theta, best) - dot(theta, phi), dot(w, phi)];
      theta = theta.map((entry, at) => entry + 0.01 * (delta * phi[at] - 0.5 * estimate * best[at]));
      w = w.map((entry, at) => entry + 0.05 * (delta - estimate) * phi[at]);
    });
    return [...w, ...theta];
  },
  tdrc() {
    const [features, target] = [
      [
        [1.5, 0],
        [1, 1],
        [0, 1.5],
      ],
      [
        [0.3, 0.7],
        [0.4, 0.6],
        [0.8, 0.2],
      ],
    ];
    let [h, w] = [
      [0, 0],
      [0, 0],
    ];
    walk(2000, (s, a, r, next) => {
      const [x, ahead, rho] = [features[s], features[next], target[s][a] / 0.5];
      const [delta, estimate] = [r + 0.5 * dot(w, ahead) - dot(w, x), dot(h, x)];
      h = h.map((entry, at) => entry + 0.01 * ((rho * delta - estimate) * x[at] - entry));
      w = w.map((entry, at) => entry + 0.01 * rho * (delta * x[at] - 0.5 * estimate * ahead[at]));
    });
    return [...h, ...w];
  },
  "average-reward-td"() {
    const features = [
      [1, 0],
      [0, 1],
      [0, 0],
    ];
    let [mu, theta, z] = [0, [0, 0], [0, 0]];
    walk(2000, (s, _, r, next, k) => {
      const [eta, d] = [(k + 20) ** -0.7, r - mu + dot(features[next], theta) - dot(features[s], theta)];
      z = z.map((entry, at) => 0.5 * entry + features[s][at]);
      theta = theta.map((entry, at) => entry + eta * d * z[at]);
      mu += 2 * eta * (r - mu);
    });
    return [mu, ...theta];
  },
  "primal-dual"() {
    let [x, lambda] = [[0, 0], 0];
    for (let k = 0; k < 2000; k++) {
      x = x.map((entry, at) => entry - 0.05 * (entry - (at + 1 + normal()) + lambda));
      lambda = Math.max(0, lambda + 0.01 * (x[0] + x[1] - 1));
    }
    return [...x, lambda];
  },
  "tdc-on-baird"() {
    let [v, w] = [Array(8).fill(0), [1, 1, 1, 1, 1, 1, 10, 1]];
    for (let k = 0, s = Math.floor(7 * random()); k < 1000; k++) {
      const next = Math.floor(7 * random());
      const [x, ahead, rho] = [star[s], star[next], next === 6 ? 7 : 0];
      const [delta, estimate] = [0.99 * dot(w, ahead) - dot(w, x), dot(v, x)];
      w = w.map((entry, at) => entry + 0.005 * rho * (delta * x[at] - 0.99 * ahead[at] * estimate));
      v = v.map((entry, at) => entry + 0.05 * rho * (delta - estimate) * x[at]);
      s = next;
    }
    return [...v, ...w];
  },
};

function estimate(values) {
  const mean = values.reduce((sum, value) => sum + value) / values.length;
  const variance = values.reduce((sum, value) => sum + (value - mean) ** 2, 0) / (values.length - 1);
  return { mean, se: Math.sqrt(variance / values.length) };
}

for (const [name, loop] of Object.entries(loops)) {
  test(`${name} ends where a plain loop does, and varies as much`, async () => {
    const { final } = await twoscale.simulate(example(name), { set: { variance_reduction: false } });
    const [means, errors] = ["value", "se"].map((key) => [...final.mean_x[key], ...final.mean_y[key]]);
    const ends = Array.from({ length: 1000 }, loop);
    assert.equal(means.length, ends[0].length);
    means.forEach((mean, at) => {
      const own = estimate(ends.map((end) => end[at]));
      assert.ok(
        Math.abs(mean - own.mean) < 4 * Math.hypot(own.se, errors[at]),
        `${at}: ${mean}, not ${own.mean}`,
      );
      assert.ok(
        Math.abs(Math.log(errors[at] / own.se)) < 0.25,
        `${at}: an error of ${errors[at]}, not ${own.se}`,
      );
    });
  });
}

test("TDC as Sutton and Barto print it has the value error of the plain loop", async () => {
  const { value, se } = (await twoscale.simulate(example("tdc-on-baird"))).final.measures.rmsve;
  const error = (end) => Math.sqrt(star.reduce((sum, x) => sum + dot(x, end.slice(8)) ** 2, 0) / 7);
  const own = estimate(Array.from({ length: 1000 }, () => error(loops["tdc-on-baird"]())));
  assert.ok(Math.abs(value - own.mean) < 4 * Math.hypot(own.se, se), `${value}, not ${own.mean}`);
  assert.ok(Math.abs(value - 1.94) < 0.02);
});

test("the primal-dual method rests at the saddle point", async () => {
  const { equilibrium } = await twoscale.theory(example("primal-dual"));
  assert.ok(
    [...equilibrium.x, ...equilibrium.y].every((entry, at) => Math.abs(entry - [0, 1, 1][at]) < 1e-9),
  );
});
