// Update lines: their spellings, and what follows from them.

import assert from "node:assert/strict";
import { after, test } from "node:test";
import { start } from "../../lib/api.js";
import { lines, readCase, seeded, walk } from "./support.mjs";

const twoscale = await start();
after(() => twoscale.close());

const twoSteps = { steps: { alpha: 0.1, beta: 0.02 } };
const chain = {
  discount: 0.5,
  transition: [
    [
      [0.8, 0.2],
      [0.6, 0.4],
    ],
    [
      [0.1, 0.9],
      [0.3, 0.7],
    ],
  ],
  reward: [
    [0, 1],
    [-1, 2],
  ],
};

async function ends(scenario) {
  const { final, divergence } = await twoscale.simulate(scenario);
  assert.equal(divergence, undefined);
  return [...final.mean_x.value, ...final.mean_y.value];
}

/** Two trees of numbers agree to `share` of the largest entry of each list. */
function assertClose(actual, expected, share = 1e-10, path = "") {
  if (Array.isArray(expected) || typeof expected === "number") {
    const [got, wanted] = [actual, expected].map((value) => [value].flat(3));
    if (wanted.every((entry) => typeof entry === "number")) {
      const slack = share * Math.max(...wanted.map(Math.abs)) + 1e-12;
      const agrees =
        got.length === wanted.length &&
        got.every((entry, at) => entry !== null && Math.abs(entry - wanted[at]) <= slack);
      return assert.ok(agrees, `${path}: ${got}, not ${wanted}`);
    }
  }
  if (expected === null || typeof expected !== "object") return assert.equal(actual, expected, path);
  for (const key of Object.keys(expected)) assertClose(actual?.[key], expected[key], share, `${path}.${key}`);
}

const spellings = [
  [
    { x: 1, y: 0 },
    twoSteps,
    "w ~ normal(0, 1)\ny += beta*(x - y)\nx -= alpha*(x - w)",
    "w ∼ N(0, 1)\r\ny ← y + β(x − y)\r\nx ← x − α(x − w)\r\n",
    "# draw\nw = np.random.normal(0, 1)  # fresh\n\ny = (1 - beta)*y + beta*x\nx = x - alpha*(x -\n   w)",
    "w ~ normal(); y := y + beta*(x - y); x <- x - alpha*(x - w); % done",
    "1: w ~ normal(mean = 0, variance = 1)\n2: y ← y +\n beta (x - y)  ▷ the average\n3: x *= 1 - alpha\n4: x += alpha w",
    "w_{n+1} ~ N(0, 1^2)\nx_{n+1} = x_n - alpha_n (x_n - w_{n+1})\ny_{n+1} = y_n + beta_n (x_n - y_n)",
    "wₖ ~ N(0, 1)\nxₖ₊₁ = xₖ − αₖ(xₖ − wₖ),\nyₖ₊₁ = yₖ + βₖ(xₖ − yₖ).",
    String.raw`\begin{align*} w_k &\sim \mathcal{N}(0, 1), \label{a} \\[2pt]
      x_{k+1} &= x_k - \alpha_k \big( x_k \\ &\quad - w_k \big), \nonumber \\ % fast
      y_{k+1} &= y_k
        + \beta_k \left( x_k - y_k \right). \end{align*}`,
    String.raw`\State $w \sim N(0,1)$ \Comment{noise}
      \State $y \gets y + \beta (x - y)$
      \State $x \leftarrow x - \alpha \nabla_x \frac{(x - w)^2}{2}$`,
    "w ~ normal(0, 1)\nL(t) = (t - w)^2/2\nD(t, u) = t - u\ny -= beta*D(y, x)\nx -= alpha ∇L(x)",
  ],
  [
    { Q: "zeros(2, 2)" },
    { mdp: chain },
    "Q[s, a] += alpha*(r + gamma*max(Q[s', :]) - Q[s, a])",
    "Q(s, a) ← Q(s, a) + α[r + γ max_a Q(s′, a) − Q(s, a)]",
    "Q[s][a] = (1 - alpha)*Q[s][a] + alpha*(r + gamma*max(Q[s']))",
    "best = argmax(Q[s', :])\nQ[s, :] += alpha*(r + gamma*Q[s', best] - Q[s, a])*onehot(a, 2)",
    String.raw`Q_{t+1}(s_t, a_t) = Q_t(s_t, a_t) + \alpha \left( r_{t+1} + \gamma \max_{a' \in A} Q_t(s_{t+1}, a') - Q_t(s_t, a_t) \right)`,
    String.raw`b = \arg\max_a Q(s^\prime, a) \\ Q(s, a) \gets Q(s, a) + \alpha (r + \gamma Q(s^{\prime}, b) - Q(s, a))`,
  ],
  [
    { s: 1, V: [0, 0] },
    {
      params: {
        P: [
          [0.3, 0.7],
          [0.6, 0.4],
        ],
      },
    },
    "s' ~ categorical(P[s, :])\nV[s] += alpha*(s + V[s']/2 - V[s])\ns <- s'",
    "s_{k+1} ~ P[s_k, :]\nV(s_k) += alpha*(s_k + V(s_{k+1})/2 - V(s_k))",
    "old = s\ns ~ categorical(P(s, :))\nV[old] += alpha*(old + V[s]/2 - V[old])",
  ],
  [
    { x_bar: 0, theta_hat: 1 },
    {},
    "x_bar += alpha*(theta_hat - x_bar)\ntheta_hat -= alpha*(theta_hat - 2)",
    "x̄ += α(θ̂ − x̄)\nθ̂ -= α(θ̂ − 2)",
    String.raw`\bar{x}_{k+1} = \bar x_k + \alpha(\hat\theta_k - \overline{x}_k) \\ \hat{\theta} \gets \hat\theta - \alpha (\hat\theta - 2)`,
  ],
  [
    { x: [1, 2] },
    {},
    "x -= alpha*[x1 - 3, x2]",
    "x1 = x1 - alpha*(x1 - 3)\nx(2) -= alpha*x(2)",
    "g = x\ng(1) -= 3\nx -= alpha*g",
    "x[0] -= alpha*(x[0] - 3)\nx[1] -= alpha*x[1]",
  ],
];

for (const [variables, rest, plain, ...others] of spellings) {
  for (const update of others) {
    test(`${JSON.stringify(update)} is read as plain lines are`, async () => {
      const [scenario, expected] = [update, plain].map((text) => lines(text, variables, rest));
      assertClose(await ends(scenario), await ends(expected));
      const { equilibrium, jacobian } = await twoscale.theory(expected);
      assert.ok(equilibrium);
      assertClose(await twoscale.theory(scenario), { equilibrium, jacobian }, 1e-8);
    });
  }
}

test("a line sees the new value after ←, and the old one after x_{k+1} =", async () => {
  const once = (update) => ends(lines(update, { x: 1, y: 0 }, { ...twoSteps, run: { steps: 1, paths: 1 } }));
  assertClose(await once("x ← x - alpha*x\ny ← y + beta*x"), [0.9, 0.018]);
  assertClose(await once("x_{k+1} = x_k - alpha*x_k\ny_{k+1} = y_k + beta*x"), [0.9, 0.02]);
  assertClose(await once("x_{k+1} = x_k - alpha*x_k\ny_{k+1} = y_k + beta*x_{k+1}"), [0.9, 0.018]);
  assertClose(await once("old = x\nx -= alpha*x\ny += beta*old"), [0.9, 0.02]);
});

test("grad looks through definitions, nests, and holds draws and other variables fixed", async () => {
  const once = (update) =>
    ends(lines(update, { x: 2, y: 3 }, { steps: { alpha: 1, beta: 1 }, run: { steps: 1, paths: 1 } }));
  assertClose(await once("L = x^3*y\nx += alpha*grad(grad(L, x), x)\ny += beta*grad(L, y)"), [2 + 36, 3 + 8]);
  assertClose(await once("L(a, b) = a*b\nx += alpha*y\ny += beta*grad(L(x, y), y)"), [5, 3 + 5]);
  assertClose(await once("w ~ normal(x, 0)\nx += alpha*grad(x*w, x)\ny += beta"), [2 + 2, 4]);
  assertClose(await once("v = 2x\nu = v^2\nx += alpha*grad(u, v)\ny += beta*grad(u, x)"), [2 + 8, 3 + 16]);
  assertClose(await once("F(t) = x*t\nG(x) = F(1) + x\nx += alpha*G(10)\ny += beta"), [2 + 12, 4]);
});

test("a random f and g have the theory of the same model as lines", async () => {
  const random = seeded(3);
  const number = (low, high) => (low + (high - low) * random()).toFixed(2);
  const oneOf = (...choices) => choices[Math.floor(random() * choices.length)];
  const drift = (own, other) =>
    `(${number(1, 2)} + ${number(0, 0.5)}*u)*${own} + ${number(-0.4, 0.4)}*${oneOf(other, `tanh(${other})`, `u*${other}`)} + ${oneOf("u", "w", "u*w + 1")}`;
  for (let trial = 0; trial < 24; trial++) {
    const [f, g, leave] = [drift("x", "y"), drift("y", "x"), oneOf(number(0.1, 0.9), "sigmoid(y)/2")];
    const noise = [
      {
        transition: [
          [`1 - ${leave}`, leave],
          [0.4, 0.6],
        ],
        values: { u: [-1, 1] },
      },
      { normal: { w: 1 } },
    ];
    const [steps, formulas] = oneOf(
      [{ alpha: 0.02, beta: 0.004 }, {}],
      [
        { alpha: 0.5, alpha_power: 0.6, beta: 2, beta_power: 1, offset: 10 },
        { alpha: "0.5*(k + 10)^-0.6", beta: "0.2/(1 + k/10)" },
      ],
    );
    const run = { steps: 200 };
    const expected = await twoscale.theory({ format: 1, model: { f, g, x0: 0, y0: 0 }, noise, steps, run });
    const update = oneOf(
      `x_{k+1} = x - alpha*(${f})\ny_{k+1} = y - beta*(${g})`,
      `F = ${f}\nG = ${g}\ny -= beta*G\nx ← (1 - alpha)*x + alpha*(x - F)`,
    );
    const actual = await twoscale.theory(
      lines(update, { y: 0, x: 0 }, { noise, steps: formulas.alpha ? formulas : steps, run }),
    );
    assert.ok(expected.equilibrium && (expected.first_order || expected.asymptotic), `${f}; ${g}`);
    for (const key of [
      "linear",
      "equilibrium",
      "jacobian",
      "noise_covariance",
      "first_order",
      "asymptotic",
      "exact",
      "exact_stationary",
    ])
      assertClose(actual[key], expected[key], 1e-8, `${update}: ${key}`);
  }
});

test("a policy that is a formula has the theory of the same draws written out", async () => {
  const written = readCase("algorithms/actor-critic");
  const transition = JSON.parse(/^P = (.*)$/m.exec(written)[1]);
  const mdp = {
    discount: 0.8,
    transition,
    reward: JSON.parse(/^R = (.*)$/m.exec(written)[1]),
    behavior: "softmax(theta[s, :])",
  };
  const update =
    "delta = r + gamma*V[s'] - V[s]\nV[s] += alpha*delta\ntheta[s, :] += beta*(delta*(onehot(a, 2) - softmax(theta[s, :])) - theta[s, :]/2)";
  const scenario = lines(
    update,
    { V: "zeros(3)", theta: "zeros(3, 2)" },
    { mdp, steps: { alpha: 0.05, beta: 0.01 }, run: { steps: 6000, paths: 200 } },
  );
  const { equilibrium, jacobian, noise_covariance } = await twoscale.theory(written);
  assertClose(await twoscale.theory(scenario), { equilibrium, jacobian, noise_covariance }, 1e-8);
  assertClose(await ends(scenario), [...equilibrium.x, ...equilibrium.y], 0.02);
});

test("a target policy that is a formula gives the ratios of the same table", async () => {
  const td = (target) =>
    lines(
      "V[s] += alpha*rho*(r + gamma*V[s'] - V[s])",
      { V: [0, 0] },
      {
        mdp: {
          ...chain,
          behavior: [
            [0.3, 0.7],
            [0.6, 0.4],
          ],
          target,
        },
      },
    );
  assertClose(
    await ends(td("[s/4, 1 - s/4]")),
    await ends(
      td([
        [0.25, 0.75],
        [0.5, 0.5],
      ]),
    ),
  );
});

test("a terminal state's value is a constant, and a start that is not 0 gets a notice", async () => {
  const td = (V, behavior) =>
    lines("V[s] += alpha*(r + gamma*V[s'] - V[s])", { V }, { mdp: { ...walk, behavior } });
  for (const behavior of [[1], "[1 + 0*s]"]) {
    const { equilibrium, notices } = await twoscale.theory(td("zeros(4)", behavior));
    assertClose(equilibrium.x, [0, 1 / 3, 2 / 3, 0]);
    assert.ok(!notices.some(({ kind }) => kind === "terminal-value"));
  }
  assert.match(
    (await twoscale.theory(td("ones(4)", [1]))).notices.find(({ kind }) => kind === "terminal-value").text,
    /V starts at 1/,
  );
});

test("a walk that is held in range is finite state, and an outermost clip is a projection", async () => {
  const update = "d ~ rademacher()\ns ← min(max(s + d, 1), 5)\nx ← clip(x + alpha*(s - x), 0, top)";
  const rests = async (top) =>
    (await twoscale.theory(lines(update, { s: 1, x: 0 }, { params: { top } }))).equilibrium?.x;
  assertClose(await rests(10), [3]);
  assert.ok((await ends(lines(update, { s: 1, x: 0 }, { params: { top: 0.5 } })))[0] <= 0.5);
});

test("a greedy action steers the chain", async () => {
  const params = { P: chain.transition, R: chain.reward };
  const update =
    "explore ~ bernoulli(0.5)\nany ~ categorical([0.5, 0.5])\na = if(explore, any, argmax(Q[s, :]))\ns' ~ categorical(P[a, s, :])\nQ[s, a] += alpha*(R[s, a] + max(Q[s', :])/2 - Q[s, a])\ns ← s'";
  let Q = [
    [0, 0],
    [0, 0],
  ];
  for (let sweep = 0; sweep < 60; sweep++)
    Q = Q.map((row, s) =>
      row.map(
        (_, a) =>
          params.R[s][a] + params.P[a][s].reduce((sum, p, next) => sum + (p * Math.max(...Q[next])) / 2, 0),
      ),
    );
  assertClose(
    (
      await twoscale.theory(
        lines(
          update,
          {
            s: 1,
            Q: [
              [0, 0.1],
              [0, 0.1],
            ],
          },
          { params },
        ),
      )
    ).equilibrium.x,
    Q.flat(),
    1e-8,
  );
});

test("each law has its mean and variance", async () => {
  const laws = {
    "normal(1, 2)": [1, 4],
    "N(1, 2^2)": [1, 4],
    "uniform(1, 3)": [2, 1 / 3],
    "exponential(mean = 2)": [2, 4],
    "exponential(rate = 2)": [0.5, 0.25],
    "bernoulli(0.25)": [0.25, 3 / 16],
    "rademacher()": [0, 1],
    "categorical([0.5, 0, 0.5])": [2, 1],
    "student(10)": [0, 1.25],
    "pareto(6)": [1.2, 0.06],
  };
  for (const [law, [mean, variance]] of Object.entries(laws)) {
    const scenario = lines(
      `w ~ ${law}\nx += alpha*(w - x)`,
      { x: 0 },
      { steps: { alpha: 1 }, run: { steps: 1, paths: 20000, variance_reduction: false } },
    );
    assertClose(
      await twoscale.theory(scenario),
      { equilibrium: { x: [mean] }, noise_covariance: { x: [[variance]] } },
      1e-6,
      law,
    );
    const { value, se } = (await twoscale.simulate(scenario)).final.mse_x;
    assert.ok(Math.abs(value - variance) <= 4 * se + 1e-12, `${law}: ${value}`);
  }
});

const withoutTheory = [
  ["x -= (alpha + beta)*x", /line 1.*both alpha and beta/],
  ["w ~ normal(0, 1)\nx += sqrt(alpha)*w - alpha*x", /line 2.*proportion to alpha/],
  ["c = 1/(k + 1)\nx -= alpha*(x - c)", /line 1.*reads k/],
  ["x += (1 - x)/(k + 1)", /line 1.*every step size/],
  ["w ~ normal(0, 1)\nb ~ bernoulli(sigmoid(w))\nx += alpha*(b - x)", /line 2.*continuous draw/],
  ["w ~ normal(0, 1)\nu ← tanh(u) + w\nx += alpha*(u - x)", /line 2/],
  ["u += 1\nx += alpha*(1/u - x)", /line 1/],
];

for (const [update, reason] of withoutTheory) {
  test(`${JSON.stringify(update)} runs, and the reason for having no theory names the line`, async () => {
    const scenario = lines(update, { x: 1, u: 0 }, twoSteps);
    const report = await twoscale.theory(scenario);
    assert.equal(report.equilibrium, null);
    assert.match(report.reasons.equilibrium, reason);
    assert.ok((await ends(scenario)).every(Number.isFinite));
  });
}

test("probabilities that vanish with the steps have no theory", async () => {
  const update = "b ~ bernoulli(0.5)\nc ~ categorical(alpha*[10b, 10 - 10b])\nx += alpha*(c - x)";
  assert.match(
    (await twoscale.theory(lines(update, { x: 0 }))).reasons.equilibrium,
    /probabilities of a draw are 0/,
  );
});

test("an index or a law that fails only as the model runs ends the path, with its line", async () => {
  const cause = async (update) => (await twoscale.simulate(lines(update, { V: [0, 0], n: 1 }))).divergence;
  const index = await cause("V[floor(k/10) + 1] += alpha");
  assert.equal(index.first_step, 21);
  assert.match(index.cause, /line 1.*out of range/);
  assert.match((await cause("b ~ bernoulli(k/10)\nV += alpha*b")).cause, /probabilities in line 1/);
});

test("nothing is claimed of the noise or the shape of lines that give no drift", async () => {
  const walker = (size, factor) => ({
    format: 1,
    variables: { s: 1, V: `zeros(${size})` },
    model: {
      update: `c ~ bernoulli(0.5)\nV[s] += alpha*(c - ${factor}tanh(V[s]))\ns <- mod(s + c, ${size}) + 1`,
    },
    steps: { alpha: 0.1 },
  });
  for (const [scenario, cause] of [
    [walker(300, ""), /up to 256/],
    [walker(3, "cos(k)^2*"), /\bk\b/],
  ]) {
    const { linear, stationary_law, bounds, reasons } = await twoscale.theory(scenario);
    assert.deepEqual([linear, stationary_law], [null, null]);
    for (const key of ["linear", "stationary_law", "exact"]) assert.match(reasons[key], cause, key);
    assert.equal(bounds.assumptions.find(({ name }) => name === "A.2").holds, null);
  }
  assert.equal((await twoscale.theory(walker(3, ""))).linear, false);
});

test("a proof that would cost too much is left undecided, and the rest of the theory stands", async () => {
  const X = Array.from({ length: 200 }, (_, row) =>
    Array.from({ length: 50 }, (_, column) => Math.round(100 * Math.sin((row + 1) * (column + 1))) / 100),
  );
  const { equilibrium, bounds } = await twoscale.theory({
    format: 1,
    params: { X },
    variables: { w: "zeros(50)" },
    model: { update: "i ~ categorical(ones(200)/200)\nw -= alpha*(tanh(dot(X[i, :], w))*X[i, :] + w)" },
    steps: { alpha: 0.01 },
  });
  assert.ok(equilibrium.x.every((entry) => Math.abs(entry) < 1e-12));
  const [bounded, , monotone] = bounds.assumptions;
  assert.deepEqual([bounded.holds, monotone.holds], [null, null]);
  assert.match(bounded.evidence, /too large for a proof/);
});
