// Links made with a release open whole in every later one, and give the reports that they gave then.

import assert from "node:assert/strict";
import { after, test } from "node:test";
import { start } from "../../lib/api.js";
import { departures, pinnable, readPins } from "./released.mjs";

const twoscale = await start();
after(() => twoscale.close());

for (const { name, link, text, reports } of readPins("format-1")) {
  test(`${name} gives the reports of format 1`, async () => {
    if (text) assert.equal(twoscale.scenario(link), text);
    for (const [verb, pinned] of Object.entries(reports))
      assert.deepEqual(departures(pinnable(await twoscale[verb](link)), pinned, verb), []);
  });
}
