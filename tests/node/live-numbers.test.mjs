// The `{{formula}}` of a lesson, and the same formulas as an author's page asks for them.

import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { stringify } from "smol-toml";
import { root } from "../../scripts/shell.mjs";
import { finish, open, seen } from "./lessons.mjs";
import { lines, scalarModel } from "./support.mjs";

/** With no noise, x ends at b = (3, 4) and y at their sum. */
const PLANE = {
  format: 1,
  params: { b: [3, 4], c: 2 },
  model: { f: "x - b", g: "y - x1 - x2", x0: [0, 1], y0: 0 },
  steps: { alpha: 0.5, beta: 0.25 },
  run: { steps: 12345, paths: 1, seed: 7 },
};

const answers = (source, formulas) => finish(open(source, formulas)).answers();
const texts = (source, formulas) => answers(source, formulas).map((live) => live.text ?? live);
const withText = (source, text) => ({ ...source, lesson: { text } });
const paragraph = (study) => study.explanation().lesson.paragraphs[0];

test("live numbers take whole vectors and their components", () => {
  const expected = {
    x_star: "(3, 4)",
    "norm(x_star)": "5",
    "‖mean_x‖": "5",
    "x_star(2)": "4",
    "x_star[2]": "4",
    "x_star[0]": "3",
    "dot(mean_x, b)/c": "12.5",
    "x_star/3": "(1, 1.33)",
    "b2 + y_star": "11",
    x0: "(0, 1)",
    "ones(20)": "(1, 1, 1, 1, 1, 1, 1, 1, …)",
  };
  assert.deepEqual(texts(PLANE, Object.keys(expected)), Object.values(expected));
});

test("a variable that shares its part, or is a matrix, gives its own entries", () => {
  const update = "a <- a + alpha*([1, 2] - a)\nQ <- Q + alpha*([[3, 4], [5, 6]] - Q)";
  const zeros = [0, 0];
  const scenario = lines(update, { a: zeros, Q: [zeros, zeros] }, { run: { steps: 1000, paths: 1 } });
  assert.deepEqual(texts(scenario, ["a_star", "mean_Q", "Q_star[2, 1]", "mean_a2", "sum(Q_star(:, 2))"]), [
    "(1, 2)",
    "((3, 4), (5, 6))",
    "5",
    "2",
    "10",
  ]);
});

test("a whole number is shown whole, and any other to three digits", () => {
  assert.deepEqual(texts(PLANE, ["steps", "k", "seed", "-steps*1e6", "steps/2", "1e-7/3", "1e30"]), [
    "12345",
    "12345",
    "7",
    "−12345000000",
    "6170",
    "3.33e−8",
    "1e30",
  ]);
});

test("a mistake is left as typed, and a notice gives its place and its cause", () => {
  const mistakes = {
    mse_yy: /mse_yy is not a known number\. Did you mean mse_y\?/,
    y: /write mean_y/,
    "x_star(3)": /vector of 2, so it has no entry 3/,
    x_star2: /no such \[\[compare\]\]\. For an entry, write x_star\(2\)/,
    "norm(x_star": /bracket|\(/,
    "1/2c": /ambiguous/,
  };
  for (const [formula, cause] of Object.entries(mistakes)) {
    const text = `${stringify(PLANE)}\n[lesson]\ntext = """\nFine: {{c}}.\nNot: {{${formula}}}."""\n`;
    const study = finish(open(text));
    assert.equal(seen(paragraph(study)), `Fine: 2. Not: {{${formula}}}.`);
    const [notice] = study.notices().filter(({ kind }) => kind === "live-number");
    assert.ok(
      notice.text.startsWith(`lesson, text (line ${text.split("\n").length - 1}): In {{${formula}}}: `),
      notice.text,
    );
    assert.match(notice.text, cause);
  }
  const tries = [{ set: { c: 3 }, see: "{{nothing}} and {{nowhere}}" }];
  const [{ text }] = open({ ...PLANE, lesson: { tries } }).notices();
  assert.match(text, /^lesson, tries, entry 1, see .*nothing is not a known.* 2 such mistakes/);
});

test("a number that does not exist says so, and only one that will come looks as if it were loading", () => {
  const lesson = withText(
    PLANE,
    "{{sigma_y}} | {{mse_y + 1}} | {{slope_mse_y}} | {{log(-c)}} | $z = {{sigma_y}}$",
  );
  const study = open(lesson);
  assert.equal(seen(paragraph(study)), "no value | … | no value | no value | z=none");
  assert.equal(seen(paragraph(finish(study))), "no value | 1 | no value | no value | z=none");
  assert.deepEqual(
    study.notices().filter(({ kind }) => kind === "live-number"),
    [],
  );

  const diverging = scalarModel("-x + u", "y - x");
  assert.deepEqual(answers(diverging, ["mse_y"]), [
    { state: "missing", reason: "mse_y has no value. Paths diverged." },
  ]);
});

test("what a lesson quotes is computed, though no panel draws it", () => {
  const scenario = { ...PLANE, measures: { size: "norm(x)" }, panel: [{ kind: "eigenvalues" }] };
  assert.equal(open(scenario).status().steps, 0);
  assert.equal(seen(paragraph(finish(open(withText(scenario, "{{size}}"))))), "5");
});

test("asking keeps the work so far, unless it needs another calculation", () => {
  const study = finish(open({ ...PLANE, panel: [{ kind: "paths" }] }));
  assert.equal(study.ask(["y_star", "mean_y"]), true);
  assert.ok(study.isDone());
  assert.equal(study.ask(["extrapolated_bias_y"]), false);
  assert.deepEqual(study.answers(), [{ state: "pending" }]);
});

test("every documented name has a value when it alone is asked for", () => {
  const rows = readFileSync(join(root, "docs/results.md"), "utf8").matchAll(/^\| (`.*?`) \|/gm);
  const names = [...rows].flatMap(([, cell]) => cell.replaceAll("`", "").split(", "));
  assert.ok(names.length > 100);
  const base = { run: { steps: 1500, paths: 64 }, panel: [{ kind: "eigenvalues" }] };
  const sweep = { alpha: [0.1, 0.15, 0.2] };
  const memory = [
    {
      transition: [
        [0.9, 0.1],
        [0.1, 0.9],
      ],
      values: { u: [-1, 1] },
    },
  ];
  const box = { x: [-4, 4], y: [-4, 4] };
  const scenarios = [
    scalarModel("x - y/2 + u", "y - x/2", {
      ...base,
      sweep,
      theory: { box },
      steps: { alpha: 0.01, beta: 0.0001 },
    }),
    scalarModel("x - y/2 + u", "y - x/2 + u", {
      ...base,
      steps: { alpha_power: 0.7, beta: 2, beta_power: 1 },
    }),
    scalarModel("x + 0.9*u*x + 3u", "y - x", {
      ...base,
      sweep,
      noise: memory,
      steps: { beta: 0.05 },
      run: { steps: 4000, paths: 512 },
    }),
    scalarModel("-x + u", "y - x", base),
  ];
  const lacking = names.filter(
    (name) => !scenarios.some((scenario) => answers(scenario, [name])[0].state === "value"),
  );
  assert.deepEqual(lacking, []);
});
