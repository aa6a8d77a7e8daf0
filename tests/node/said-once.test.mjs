// A thing is said once, and what a lesson is about is no warning.

import assert from "node:assert/strict";
import { test } from "node:test";
import { readGallery } from "../../scripts/gallery.mjs";
import { finish, open, seen, wasm } from "./lessons.mjs";
import { scalarModel } from "./support.mjs";

const entry = (id) => readGallery().find((found) => found.id === id);
/** How often the panels' notes hold `words`. */
const noted = (study, words) => wasm.figuresCsv(study.figures(), "").split(words).length - 1;
const kinds = (notices) => notices.map(({ kind }) => kind);

/** With α = β the equilibrium repels, and on two time scales it attracts. */
const saddle = (rest) =>
  scalarModel("2x - 4y + u", "3x - 5y", {
    steps: { alpha: 1, alpha_power: 1, beta: 1, beta_power: 1, offset: 10 },
    run: { steps: 200, paths: 64 },
    compare: [
      { label: "a", set: {} },
      { label: "b", set: { alpha_power: 0.6 } },
      { label: "c", set: { alpha: 2 } },
    ],
    panel: [{ kind: "mse", of: ["y"] }],
    ...rest,
  });

test("cases that share a notice get one", () => {
  const notices = finish(open(saddle()))
    .notices()
    .filter(({ kind }) => kind === "equilibrium");
  assert.equal(notices.length, 1);
  assert.match(notices[0].text, /^a; c: The equilibrium \(0, 0\) does not attract/);
  assert.equal(notices[0].level, "warning");
});

test("only the first panel that lacks a prediction says why", () => {
  const panel = [
    { kind: "mse", of: ["y"] },
    { kind: "scaled", of: ["y"] },
  ];
  assert.equal(noted(finish(open(saddle({ panel }))), "min Re λ = −2."), 1);
  assert.equal(noted(finish(open(saddle({ panel: panel.slice(1) }))), "min Re λ = −2."), 1);
});

test("what a lesson explains is no warning in its figure, and still one in a report", () => {
  const scenario = saddle({ lesson: { explains: ["equilibrium", "no-prediction"] } });
  const study = finish(open(scenario));
  const ofEquilibrium = (found) => found.notices().find(({ kind }) => kind === "equilibrium");
  assert.deepEqual([ofEquilibrium(study).level, ofEquilibrium(study).explained], ["info", true]);
  assert.equal(noted(study, "No leading term"), 0);
  const reported = ofEquilibrium(finish(open(scenario, [], "simulate")));
  assert.deepEqual([reported.level, reported.explained], ["warning", undefined]);
  assert.throws(
    () => open(saddle({ lesson: { explains: ["equilibrum"] } })),
    /lesson, explains.*Did you mean “equilibrium”/,
  );
});

test("the entries that are about a failure have no notice in view, under any try", () => {
  for (const { id, text, lesson } of ["chase", "chase-circle", "stability-classes"].map(entry)) {
    for (const tried of [text, ...lesson.tries.map((_, index) => wasm.withTry(text, index))]) {
      const study = finish(open(tried));
      assert.deepEqual(kinds(study.notices().filter(({ explained }) => !explained)), [], id);
      assert.equal(noted(study, "isolated equilibrium") + noted(study, "does not attract"), 0, id);
      study.free();
    }
  }
});

test("the theory sheet gives a reason once, and a failed assumption reads as a failure", () => {
  const sheet = open(entry("chase").text).sheet();
  const lines = sheet.flatMap((section) => section.lines);
  const reasons = lines.filter(({ kind }) => kind === "withheld").map(({ text }) => seen(text));
  assert.equal(reasons.filter((reason) => reason.startsWith("There is no isolated equilibrium")).length, 1);
  assert.ok(
    lines.some(({ text }) => /^For the same reason, the sheet leaves out .*“Decoupling”/.test(seen(text))),
  );

  const failed = lines.find(({ verdict }) => verdict === "fails");
  assert.match(seen(failed.text), /^A\.4 fails: g is .*undefined/);
  assert.match(seen(failed.detail), /^It assumes that g is Lipschitz/);
  assert.match(sheet.map(({ latex }) => latex).join(), /A\.4 fails: /);
});

test("rare outcomes get one notice, and one short note in all the panels", () => {
  const noise = [{ probabilities: [0.9999, 0.0001], values: { u: [0, 1000] } }];
  const panel = ["paths", "mse", "bias"].map((kind) => ({ kind }));
  const study = finish(open(scalarModel("x - y + u", "y", { noise, panel, run: { steps: 20, paths: 16 } })));
  assert.equal(kinds(study.notices()).filter((kind) => kind === "rare-outcomes").length, 1);
  assert.deepEqual([noted(study, "too seldom"), noted(study, "may miss rare outcomes")], [0, 1]);
});
