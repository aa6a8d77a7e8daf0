// Update lines: what is refused, where, and with what mend.

import assert from "node:assert/strict";
import { after, test } from "node:test";
import { InputError, start } from "../../lib/api.js";
import { lines, walk } from "./support.mjs";

const twoscale = await start();
after(() => twoscale.close());

const doubling = Array.from({ length: 30 }, (_, at) => `F${at + 1}(t) = F${at}(t) + F${at}(t + 1)`).join(
  "\n",
);
const refusals = [
  ["x += alpha*d\nd = 1 - x", /line 1.*d is used before it is defined, in line 2/s, "variables.d"],
  ["m ← m + alpha*(V - m)", /m is updated here, but has no start/, "variables.m"],
  ["x += alpha*(c - x)", /c is not defined/, "params.c"],
  ["x += beta*x", /beta is not defined.*\[steps\]/, "steps.beta"],
  ["x += alpha*V", /x is a number, but the right side is a vector of 3.*zeros\(3\)/],
  ["i ~ categorical([0.25, 0.25, 0.25, 0.25])\nV[i] += alpha", /i can be 4.*1 to 3/],
  ["V[s] += alpha\nd ~ bernoulli(0.5)\ns ← min(s + d, 4)", /s can be 4.*1 to 3/],
  ["V[1] += alpha", /ambiguous/],
  ["V[s] += alpha*V[0]", /Python/],
  ["i ~ categorical([0.5, 0.2, 0.2])\nV[i] += alpha", /add up to 0.9/],
  ["b ~ bernoulli(2 + x)\nx += alpha*b", /At the start.*between 0 and 1/],
  ["w ~ exponential(2)\nx += alpha*w", /mean = 2 or rate = 2/, "model.update"],
  ["w ~ normal(0, -1)\nx += alpha*w", /deviation is −1/],
  ["w ~ nomral(0, 1)\nx += alpha*w", /no law/, "model.update"],
  ["x += alpha*normal(0, 1)", /line of its own/],
  ["x_{k+1} = x_k + alpha*(x_k - x_{k-1})", /keep an old value in a variable/],
  ["x_{k+1} = x_k - alpha\nx += alpha", /one style/],
  ["V += alpha*x_{k+1}\nx_{k+1} = x_k - alpha", /read before line 2 sets it/],
  ["w ~ normal(0, 1)\nx += alpha*w_k\nV += alpha*w_{k+1}", /both the index k and k \+ 1/],
  ["x[k+1] = x[k] - alpha", /x_\{k\+1\}/],
  ["x_t = x_{t-1} - alpha*x_{t-1}", /shift the indices/],
  ["x^{k+1} = x^k - alpha", /no superscript.*x_\{k\+1\}/],
  ["x^{(k+1)} = x^{(k)} - alpha", /no superscript/],
  ["x -= alpha*(x + np.random.randn())", /line of its own.*laws are normal/],
  ["i = rng.integers(3)\nx += alpha*i", /laws are.*categorical/],
  ["i ~ Uniform{1, ..., 3}\nV[i] += alpha", /categorical\(ones\(n\)\/n\)/],
  ["w ~ N(0, 4*I)\nV += alpha*w", /size = n/],
  ["x ← \\Pi_{[0,1]}(x - alpha)", /clip/],
  ["x_{t+1} = x_t - alpha*X_t", /Did you mean x_t\?/, "model.update"],
  ["x_{t+1} = x_t - alpha\nV += alpha*X_{t+1}", /Did you mean x_\{t\+1\}\?/, "model.update"],
  ["x -= alpha*xk", /xk is not defined/],
  ["for k in range(10):\n  x -= alpha*x", /no loops/],
  ["x -= alpha*(x - 1\nV += alpha", /never closed/],
  ["alpha*x", /changes nothing/],
  ["xk+1 = xk − αk xk", /subscript seems to be lost/],
  ["x, s = x - alpha, 1", /sets one name/],
  ["W(s) = W(s) + alpha*(1 - W(s))", /start under \[variables\]/],
  ["x[s] += alpha", /starts as one number/],
  ["alpha = 0.5\nx -= alpha*x", /\[steps\]/],
  ["d = x", /No line changes a variable/],
  ["F(t) = F(t)\nx += alpha*F(x)", /calls itself/],
  [`F0(t) = t\n${doubling}\nx += alpha*F30(x)`, /limit/],
  [`x += alpha*${"grad(".repeat(5)}x^9${", x)".repeat(5)}`, /limit of 4/],
  ["x += alpha\n".repeat(201), /limit of 200/],
  ["w ~ normal(0, 1, size = 1e9)\nx += alpha", /limit of 1024/],
];

for (const [update, message, fix] of refusals) {
  test(`${JSON.stringify(update.slice(0, 60))} is refused`, async () => {
    const text = `format = 1\n[variables]\nx = 0\ns = 1\nV = [0, 0, 0]\n[steps]\nalpha = 0.1\n[model]\nupdate = '''\n${update}\n'''`;
    await assert.rejects(twoscale.simulate(text), (error) => {
      assert.match(
        error.message.replace(/line (\d+), column/, (_, line) => `line ${line - 9}, column`),
        message,
      );
      assert.ok(!fix || error.detail.fixes.some(({ path }) => path === fix), JSON.stringify(error.detail));
      return error instanceof InputError;
    });
  });
}

test("an error has its line and column in the file, whatever the line ends", async () => {
  for (const end of ["\n", "\r\n"]) {
    const text = [
      "format = 1",
      "variables = { x = 0 }",
      "steps = { alpha = 1 }",
      "[model]",
      "update = '''",
      "δ = 1",
      "x ← x + α δ oops",
      "'''",
    ].join(end);
    await assert.rejects(twoscale.theory(text), /line 7, column 13/);
  }
});

test("what is outside the lines is checked too", async () => {
  const trace = lines(
    "z ← z/2 + onehot(s, 4)\nV += alpha*(r + V[s'] - V[s])*z",
    { V: "zeros(4)", z: "zeros(4)" },
    { mdp: walk },
  );
  await assert.rejects(twoscale.theory(trace), /reset = \["z"\]/);
  await assert.rejects(twoscale.theory(lines("Q += alpha", { Q: "zeros(100, 41)" })), /4100.*limit of 4096/);
  const stepped = (steps) => twoscale.theory(lines("x -= alpha*x", { x: 1 }, { steps }));
  await assert.rejects(stepped({ alpha: "1/k" }), /k starts at 0/);
  await assert.rejects(stepped({ alpha: "1 - k/10" }), /cannot be negative/);
  await assert.rejects(stepped({ alpha: "1/(t + 1)" }), /step is k/);
  await assert.rejects(stepped({ alpha: 1, alpha_pwer: 1 }), /alpha_power/);
  await assert.rejects(stepped({ alpha: "k + c", c: "alpha" }), /itself/);
});
