// The view settings in links and files of release 0.1.0 take effect as they did. The names are those of its legends.

import assert from "node:assert/strict";
import { test } from "node:test";
import { readGallery } from "../../scripts/gallery.mjs";
import { finish, open, wasm } from "./lessons.mjs";
import { scalarModel } from "./support.mjs";

const gallery = readGallery();
const read = (link) =>
  wasm.readLink(
    link,
    gallery.map(({ id }) => id),
    gallery.map(({ text }) => text),
  );
const run = { steps: 40, paths: 16 };
const view = { width: 900, height: 600, fontSize: 12, theme: "light" };
const firstPicture = (source) => new wasm.Picture(finish(open(source)).figures()[0], view);

const swept = (name) => ({ params: { [name]: 1 }, sweep: { alpha: [0.05, 0.1], [name]: [1, 2] }, run });
const hiding = (kind, name, rest, keys) =>
  scalarModel("x - y + u", "y - x", { run, ...rest, panel: [{ kind, hide: [name], ...keys }] });
const oneScale = { format: 1, model: { f: "x", x0: 1 }, steps: { alpha: 0.1, beta: 0 }, run };
const cases = [{ set: {} }, { set: { alpha: 0.05 } }];

const MAP =
  "example=lower-bound-bias&steps=300&paths=16&unset=compare&sweep={alpha=[0.02,0.04],bend=[0.6,0.7]}";

const HIDDEN = {
  "β/α = 0.1": read(
    'example=decoupling&steps=40&paths=16&sweep={alpha=[0.05,0.1],ratio=[0.1,0.2]}&panel=[{kind="sweep-mse",hide=["ratio = 0.1"]}]',
  ),
  "γ = 2": hiding("sweep-mse", "gamma = 2", swept("gamma")),
  "other, u\u0304 = 1": hiding("sweep-bias", "other, u_bar = 1", {
    ...swept("u_bar"),
    compare: [cases[0], { label: "other", set: {} }],
  }),
  δ_2: hiding("measure", "delta_2", { measures: { delta2: "x", size: "y" } }),
  "unchanged, MSE_x": hiding("mse", ", MSE_x", { compare: cases }, { of: ["x", "y"] }),
  "x^*, the target": { ...oneScale, panel: [{ kind: "pursuit", hide: ["h(y), the target"] }] },
  "≈ forecast": read(`${MAP}&g=y-abs(x-0.05)&panel=[{kind="map",hide=["first order"]}]`),
};

for (const [name, source] of Object.entries(HIDDEN)) {
  test(`${name} is hidden by its former name, and the legend can show it again`, () => {
    const { hidden, switches } = firstPicture(source).facts();
    const off = switches.filter(({ on }) => !on).map((found) => found.name);
    assert.deepEqual([hidden, off], [[name], [name]]);
  });
}

test("in the pursuit of one number, the x keys and the curves still belong to k", () => {
  const keys = { x_range: [1, 20], x_scale: "log", y_range: [-2, 3], curves: ["k/10"] };
  const picture = firstPicture({ ...oneScale, panel: [{ kind: "pursuit", ...keys }] });
  assert.deepEqual(picture.facts().scales, ["linear", "log"]);
  const ends = [0, 1].flatMap((side) => [...picture.zoomed(side, 0, 1)]);
  assert.deepEqual(ends, [-2, 3, 1, 20]);
  const { rows } = picture.tables().at(-1);
  assert.deepEqual([rows[0], rows.at(-1)].flat().map(Number), [0.1, 1, 2, 20]);
});

test("a link opens with a change that does nothing, as the editor writes them", () => {
  assert.equal(wasm.fieldAt(read("example=lower-bound-bias&alpha=0.03"), "steps.alpha"), 0.03);
  assert.equal(wasm.fieldAt(read("example=tracking&params.p=1"), "params.p"), 1);
});

test("a link still appends a plain panel where an entry has gained a leading one", () => {
  for (const [id, position] of [
    ["chase", 3],
    ["lower-bound-mse", 2],
  ]) {
    for (const change of [".kind=mse", '={kind="mse"}']) {
      const text = read(`example=${id}&panel.${position}${change}`);
      assert.deepEqual(wasm.fieldAt(text, "panel").slice(position - 1), [{ kind: "mse" }]);
    }
  }
});

test("a map's contours keep their name where another panel asks for the forecast", () => {
  const { switches } = firstPicture(read(`${MAP}&panels=map,sweep-mse`)).facts();
  assert.deepEqual(
    switches.map(({ name }) => name),
    ["first order"],
  );
});
