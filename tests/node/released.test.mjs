// Links made with a release open whole in every later one, and give the reports that they gave then.
//
// The pins of a release are never rewritten. A number that has changed since stands in tests/pins/revised.json, must be
// of a kind that the changelog lists, and is then pinned as firmly. Run this file with PIN_REVISED=1 to write that list.

import assert from "node:assert/strict";
import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { after, test } from "node:test";
import { start } from "../../lib/api.js";
import { agrees, departures, pinnable, pinsFolder, readPins } from "./released.mjs";

const twoscale = await start();
after(() => twoscale.close());

const revisedFile = join(pinsFolder, "revised.json");
const revised = process.env.PIN_REVISED ? {} : JSON.parse(readFileSync(revisedFile, "utf8"));

function isWithinErrors(now, then) {
  const [value, se, oldValue, oldSe] = [now.value, now.se, then.value, then.se].map((part) => [part].flat());
  return oldValue.every((old, at) => Math.abs(value[at] - old) <= 3 * Math.hypot(se[at], oldSe[at]));
}

/** Each kind of change: where it may stand, and what the new value must still have in common with the old. */
const REVISIONS = [
  // The same paths, sampled at other steps.
  [/\.tail\.mse_x$/, isWithinErrors],
  // A budget in updates affords other numbers of paths.
  [/\.points\.\d+\.paths$/, (now, then) => now === then / 2],
  [/^lower-bound-mse\.sweep\..*\.(final|tail)\./, isWithinErrors],
  [/\.slopes\.\w+$/, (now, then) => then.low <= now.slope && now.slope <= then.high],
  // It was the leading term's, and is the exact error's.
  [/\.sample_size$/, (now, then) => now === null || now > then],
  // It gave an MSE_y of 0.0015, where the exact one is 0.024.
  [/^random-walk\.theory\.cases\.2\.first_order$/, (now) => now === null],
  // Three normal draws were too many for one product rule.
  [/^typed-one-scale\.theory\./, (_, then) => then === null],
  // The same paths, less a control variate that has mean zero whatever a quadrature gives.
  [/^typed-one-scale\.simulate\.\w+\.(bias|mean)_x$/, isWithinErrors],
  // The guessed box of plain TD followed α, which it does not use.
  [/^baird\.theory\.cases\.2\.bounds\./, (now) => now !== undefined],
  // Assumptions are proved and not sampled, over a box that no step leaves. A bound without a proof is withheld.
  [/\.bounds\.(assumptions\.\d\.sampled|constants\.sampled_points)$/, (now) => now === undefined],
  [/\.bounds\.(box\.(x|y|exit)|constants|assumptions\.\d\.holds)\b/, (now) => now !== undefined],
  [/\.bounds\.(mse_x|mse_y|bias)\b/, (now, then) => now !== undefined && then !== null],
];

for (const { name, link, text, reports } of readPins("format-1")) {
  test(`${name} gives the reports of format 1`, async () => {
    if (text) assert.equal(twoscale.scenario(link), text);
    const changed = [];
    for (const [verb, pinned] of Object.entries(reports))
      changed.push(...departures(pinnable(await twoscale[verb](link)), pinned, `${name}.${verb}`));
    for (const [path, now, then] of changed) {
      const told = `${path} was ${JSON.stringify(then)}, and is ${JSON.stringify(now)}`;
      assert.ok(
        REVISIONS.some(([place, holds]) => place.test(path) && holds(now, then)),
        told,
      );
      const kept = now === undefined ? "removed" : now;
      if (process.env.PIN_REVISED) revised[path] = kept;
      assert.ok(agrees(kept, revised[path]), told);
    }
    const listed = Object.keys(revised).filter((path) => path.startsWith(`${name}.`));
    assert.deepEqual(
      changed.map(([path]) => path),
      listed,
    );
  });
}

after(() => {
  const lines = Object.entries(revised).map(([path, value]) => `  "${path}": ${JSON.stringify(value)}`);
  if (process.env.PIN_REVISED) writeFileSync(revisedFile, `{\n${lines.join(",\n")}\n}\n`);
});
