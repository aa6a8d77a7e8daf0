// The models that are timed: small ones as scenario files, and large ones made from a fixed seed.

import { readFileSync } from "node:fs";
import { parse } from "smol-toml";

/** The scenario of a file in workloads/, as an object. */
function small(name) {
  return parse(readFileSync(new URL(`workloads/${name}.toml`, import.meta.url), "utf8"));
}

/** Uniform draws on [0, 1) to four digits, which repeat from run to run. */
function draws() {
  let state = 1;
  return () => {
    state = (state * 48271) % 2147483647;
    return (state % 10000) / 10000;
  };
}

const list = (count, entry) => Array.from({ length: count }, (_, index) => entry(index));
const rounded = (value) => Number(value.toFixed(5));

/** A matrix of small entries, plus `diagonal` times the identity. */
function matrix(draw, size, diagonal) {
  const entry = (row, column) => rounded((draw() - 0.5) / Math.sqrt(size) + (row === column ? diagonal : 0));
  return list(size, (row) => list(size, (column) => entry(row, column)));
}

/** A row of `count` features for each state. */
function featureTable(draw, states, count) {
  return list(states, () => list(count, () => rounded((2 * draw() - 1) / Math.sqrt(count))));
}

/** The transitions of an MDP on 100 states, in which each action leads to one of 10 states. */
function transitions(draw, actions) {
  const states = 100;
  const row = (state) => {
    const first = state + 1 + Math.floor(draw() * 9);
    return list(states, (next) =>
      ((next - first + 2 * states) % states) % 9 === 0 && (next - first + 2 * states) % states < 90 ? 0.1 : 0,
    );
  };
  return list(actions, () => list(states, row));
}

/** Off-policy TDC on 100 states with 2 actions. */
export function tdc(features) {
  const [draw, states] = [draws(), 100];
  return {
    format: 1,
    mdp: {
      algorithm: "tdc",
      discount: 0.9,
      transition: transitions(draw, 2),
      reward: list(states, () => list(2, draw)),
      features: featureTable(draw, states, features),
      behavior: list(states, () => [0.5, 0.5]),
      target: list(states, () => [0.4, 0.6]),
    },
    steps: { alpha: 0.1, beta: 0.02 },
    run: { steps: 10000, paths: 1024, variance_reduction: false },
  };
}

/** TD(λ) with 8 features on a chain of 100 states. */
function tdLambda() {
  const [draw, states, features] = [draws(), 100, 8];
  const lines = [
    "delta = r + gamma*dot(theta, phi') - dot(theta, phi)",
    "z <- gamma*lambda*z + phi",
    "theta <- theta + alpha*delta*z",
  ];
  return {
    format: 1,
    params: { lambda: 0.8 },
    mdp: {
      discount: 0.9,
      transition: transitions(draw, 1),
      reward: list(states, () => list(1, draw)),
      features: featureTable(draw, states, features),
    },
    variables: { theta: `zeros(${features})`, z: `zeros(${features})` },
    model: { update: lines.join("\n") },
    steps: { alpha: 0.02 },
    run: { steps: 30000, paths: 1024, variance_reduction: false },
  };
}

/** Q-learning on 100 states with 4 actions, which are drawn uniformly. */
function qLearning() {
  const draw = draws();
  return {
    format: 1,
    mdp: { discount: 0.9, transition: transitions(draw, 4), reward: list(100, () => list(4, draw)) },
    variables: { Q: "zeros(100, 4)" },
    model: { update: "Q[s, a] += alpha*(r + gamma*max(Q[s', :]) - Q[s, a])" },
    steps: { alpha: 0.1 },
    run: { steps: 100000, paths: 512, variance_reduction: false },
  };
}

/** Q-learning on a ring of `states` states, on which each of 4 actions jumps ahead by a multiple of its number. */
function ring(states) {
  const draw = draws();
  const lines = [
    "a ~ categorical(ones(4)/4)",
    "jump ~ categorical(ones(8)/8)",
    `s' = mod(s + a*jump, ${states}) + 1`,
    "Q[s, a] += alpha*(R[s, a] + 0.9*max(Q[s', :]) - Q[s, a])",
    "s <- s'",
  ];
  return {
    format: 1,
    params: { R: list(states, () => list(4, draw)) },
    variables: { s: 1, Q: `zeros(${states}, 4)` },
    model: { update: lines.join("\n") },
    steps: { alpha: 0.1 },
    run: { steps: 400000, paths: 128, variance_reduction: false },
  };
}

/** A dense linear model of `size` + `size` variables, whose offsets follow a chain of `states` states on a ring. */
export function dense(size, states = 8) {
  const draw = draws();
  const offsets = () => list(states, () => list(size, () => rounded(2 * draw() - 1)));
  const probability = (from, to) =>
    (to === from ? 0.5 : 0) +
    (to === (from + 1) % states ? 0.25 : 0) +
    (from === (to + 1) % states ? 0.25 : 0);
  const [A11, A12, A21, A22] = [1, 0, 0, 1].map((diagonal) => [matrix(draw, size, diagonal)]);
  return {
    format: 1,
    model: {
      f: "A21*y + A22*x - b2",
      g: "A11*y + A12*x - b1",
      x0: list(size, () => 0),
      y0: list(size, () => 0),
    },
    noise: [
      {
        transition: list(states, (from) => list(states, (to) => probability(from, to))),
        values: { b1: offsets(), b2: offsets() },
      },
      { probabilities: [1], values: { A11, A12, A21, A22 } },
    ],
    steps: { alpha: 0.05, beta: 0.005 },
    run: { steps: 4000, paths: 1024, variance_reduction: false },
  };
}

/** The workloads of the kernel. Each has a program of the same name among the peers. */
export const workloads = {
  lambert: small("lambert"),
  linear: small("linear"),
  circle: small("circle"),
  controlled: small("controlled"),
  normal: small("normal"),
  tdc: tdc(32),
  dense: dense(16),
  bandit: small("bandit"),
  eigenvector: small("eigenvector"),
  price: small("price"),
  "q-learning-100": qLearning(),
  "q-learning-1000": ring(1000),
  "actor-critic": small("actor-critic"),
  "td-lambda": tdLambda(),
  quantile: small("quantile"),
};

/** Algorithms on which nothing was tuned. They stay out of the kernel's geometric mean. */
export const untuned = { metropolis: small("metropolis"), spsa: small("spsa"), sarsa: small("sarsa") };

/** `scenario` with some keys of its `[run]` changed. */
export function resized(scenario, run) {
  return { ...scenario, run: { ...scenario.run, ...run } };
}
