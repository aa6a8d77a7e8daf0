// The entries whose lessons speak of the forecast: it lies on the simulation, beside the formula that they name.

import assert from "node:assert/strict";
import { test } from "node:test";
import { readGallery } from "../../scripts/gallery.mjs";
import { finish, open, wasm } from "./lessons.mjs";
import { at, near, Reading } from "./readings.mjs";

const FORECAST = "≈ forecast";
const textOf = (id) => readGallery().find((entry) => entry.id === id).text;

/** A panel, the group in it, the reference curve, the places to compare, and the share by which they may differ. */
const SHOWN = {
  tracking: ["Mean squared", "MSE_y", "α + β^2/α^2", (step) => step > 20_000, 0.15],
  "lower-bound-mse": ["Mean squared", "g = y − |x|", "α/4π", () => true, 0.08],
  chase: ["steady", "α = 0.5", "(β/α)^2/γ", () => true, 1e-3],
  // Below that ratio the noise scatters the paths round the circle.
  "chase-circle": ["steady", "MSE_x", "(β/α)^2/γ", (ratio) => ratio > 0.075, 0.03],
};

for (const [id, [title, group, reference, isCompared, share]] of Object.entries(SHOWN)) {
  test(`${id} draws its forecast on its simulation`, (t) => {
    const reading = new Reading(textOf(id));
    t.after(() => reading.close());
    assert.ok(reading.draws(title, reference));
    const forecast = reading.series(title, FORECAST, group);
    const simulated = reading.series(title, "simulation", group).filter(({ x }) => isCompared(x));
    assert.ok(simulated.length >= 3);
    for (const { x, y } of simulated)
      assert.ok(near(at(forecast, x).y, y, share), `${at(forecast, x).y} is not ${y} at ${x}`);
  });
}

test("a forecast that is far off does not stretch the axis", () => {
  const text = wasm.set(wasm.set(textOf("chase-circle"), "panels", "3"), "sweep.ratio", [0.04, 0.06]);
  const [figure] = finish(open(text)).figures();
  const [, top] = new wasm.Picture(figure, undefined, { width: 600, height: 400 }).zoomed(1, 0, 1);
  assert.ok(top < 1.5 * 0.06 ** (2 / 0.9), `${top}`);
});
