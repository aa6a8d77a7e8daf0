// Every scenario in tests/cases, against the answers of an independent implementation.

import assert from "node:assert/strict";
import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { after, test } from "node:test";
import { InputError, start } from "../../lib/api.js";
import { casesFolder, readCase } from "./support.mjs";

const twoscale = await start();
after(() => twoscale.close());

const entriesOf = (value) => [value].flat(2);
const shapeOf = (value) => JSON.stringify(value, (_, entry) => (typeof entry === "number" ? 0 : entry));

/**
 * Numbers agree to a millionth of the largest entry, or to the share `within` of `about`, or they reach `at_least`.
 * With `or_null` a result may be withheld. A report may hold more keys than are expected.
 */
function assertAgrees(actual, expected, path, share = 1e-6) {
  if (expected === null || typeof expected === "boolean") return assert.equal(actual ?? null, expected, path);
  if (expected.or_null && (actual ?? null) === null) return;
  if ("about" in Object(expected)) return assertAgrees(actual, expected.about, path, expected.within);
  if ("at_least" in Object(expected)) return assert.ok(actual >= expected.at_least, `${path}: ${actual}`);
  if (typeof expected === "object" && !Array.isArray(expected)) {
    for (const key of Object.keys(expected)) assertAgrees(actual?.[key], expected[key], `${path}.${key}`);
    return;
  }
  assert.equal(shapeOf(actual), shapeOf(expected), path);
  const tolerance = share * Math.max(...entriesOf(expected).map(Math.abs)) + 1e-9;
  entriesOf(expected).forEach((entry, index) => {
    assert.ok(Math.abs(entriesOf(actual)[index] - entry) <= tolerance, `${path}: ${actual}, not ${expected}`);
  });
}

/** An estimate lies within five standard errors, and its own error is no larger than `max_se`. */
function assertEstimates(actual, expected, path) {
  if (expected.or_null && (actual?.se ?? null) === null) return;
  assert.equal(shapeOf([actual?.value, actual?.se]), shapeOf([expected.value, expected.se]), path);
  entriesOf(expected.value).forEach((entry, index) => {
    const [value, se, expectedSe, maxSe] = [actual.value, actual.se, expected.se, expected.max_se].map(
      (field) => entriesOf(field)[index],
    );
    assert.ok(se <= maxSe + 1e-12, `${path}: a standard error of ${se}`);
    assert.ok(
      Math.abs(value - entry) <= 5 * Math.hypot(se, expectedSe) + 1e-9,
      `${path}: ${value}, not ${entry}`,
    );
  });
}

function assertRefusal(error, patterns) {
  for (const pattern of patterns) assert.match(error.message, new RegExp(pattern, "i"));
  assert.ok(error instanceof InputError && error.message.length < 2000);
  return true;
}

const checks = {
  theory: async (text, expected) => assertAgrees(await twoscale.theory(text), expected, "theory"),
  async simulate(text, expected) {
    const report = await twoscale.simulate(text);
    for (const [window, moments] of Object.entries(expected)) {
      for (const name of Object.keys(moments))
        assertEstimates(report[window][name], moments[name], `${window}.${name}`);
    }
  },
  refused: (text, patterns) =>
    assert.rejects(twoscale.simulate(text), (error) => assertRefusal(error, patterns)),
};

for (const file of readdirSync(casesFolder, { recursive: true }).filter((name) => name.endsWith(".json"))) {
  const name = file.slice(0, -".json".length);
  const { or_refused: patterns, ...kinds } = JSON.parse(readFileSync(join(casesFolder, file), "utf8"));
  const unlessRefused = (error) => {
    if (!patterns || !(error instanceof InputError)) throw error;
    assertRefusal(error, patterns);
  };
  for (const [kind, expected] of Object.entries(kinds)) {
    test(`${name}: ${kind}`, () => checks[kind](readCase(name), expected).catch(unlessRefused));
  }
}
