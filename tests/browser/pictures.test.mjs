// What an embed shows before it is live, on paper, and in a small box.

import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { after, test } from "node:test";
import { pathToFileURL } from "node:url";
import { gzipSync } from "node:zlib";
import { start } from "../../lib/api.js";
import { readGallery } from "../../scripts/gallery.mjs";
import { root } from "../../scripts/shell.mjs";
import { reaches } from "./harness.mjs";
import { GAP, SCRIPT, until, useNotes } from "./notes.mjs";

const SMALL = "example=tracking&steps=2000&paths=64";
const site = useNotes();
const inNode = await start();
after(() => inNode.close());

const read = (name) => readFileSync(join(root, "dist", name));
const gzipped = (names) => names.reduce((sum, name) => sum + gzipSync(read(name)).length, 0);
const fetchedFromSite = (page) =>
  page.fetched
    .filter((url) => url.startsWith(site.url))
    .map((url) => url.slice(site.url.length).split("#")[0]);
const frame = (link, attributes = 'width="760" height="480"') =>
  `<iframe ${attributes} style="border: 0" src="SITE/embed.html#${link}"></iframe>`;
const loaded = (image) => until(() => image.evaluate(({ naturalWidth }) => naturalWidth > 0));
const summaries = (svg) => String(svg).match(/<desc>.*<\/desc>/g);

test("every entry has its pictures, within 60 kB with the page and script that show them", () => {
  for (const { id } of readGallery()) {
    for (const name of ["light", "dark", "small-light", "small-dark"]) {
      const size = gzipped(["embed.html", "embed.js", `pictures/${id}-${name}.svg`]);
      assert.ok(size <= 60_000, `${id}-${name} takes ${size} bytes`);
    }
  }
});

test("a picture holds the numbers of the finished figure", async () => {
  const exported = summaries(await inNode.figure("tracking"));
  assert.ok(exported.length > 1);
  assert.deepEqual(summaries(read("pictures/tracking-dark.svg")), exported);
});

for (const [colorScheme, attributes, picture] of [
  ["light", 'width="760" height="480"', "chase-light"],
  ["dark", 'width="358" height="215" sandbox="allow-scripts"', "chase-small-dark"],
]) {
  test(`${picture} comes before the engine, and gives way to the live figure`, async (t) => {
    const held = [];
    const prepare = (page) => page.route(/engine|wasm|gallery/, (route) => held.push(route));
    const page = await site.note(t, frame("example=chase", attributes), { colorScheme, prepare });
    const child = page.frameLocator("iframe");
    const image = child.getByRole("img", { name: /The chase/ }).and(child.locator("img"));
    await loaded(image);
    assert.ok(await image.isVisible());
    await until(() => held.length === 3);
    // A frame that is slow to hear that it is in view also fetches the picture for paper.
    const isForPaper = (name) => name === "pictures/chase-light.svg" && picture !== "chase-light";
    const names = [...new Set(fetchedFromSite(page))].filter((name) => !isForPaper(name));
    assert.deepEqual(names.slice(0, 3), ["embed.html", "embed.js", `pictures/${picture}.svg`]);
    const module = attributes.includes("sandbox") ? "twoscale-wasm.js" : "twoscale.wasm";
    assert.deepEqual(names.slice(3).sort(), ["engine.js", "gallery/chase.js", module]);
    for (const route of held) await route.continue();
    await reaches(child, "done");
    assert.ok(!(await image.isVisible()));
    assert.deepEqual(page.errors, []);
  });
}

test("a hidden figure chooses its picture by the size at which it shows", async (t) => {
  const figures = `<twoscale-figure example="chase" resting></twoscale-figure>${frame("example=chase", 'width="358"')}`;
  const body = `${SCRIPT}<div hidden style="width: 358px">${figures}</div>`;
  const page = await site.note(t, body, { prepare: (page) => page.route(/engine|wasm/, () => {}) });
  const holders = [page, page.frameLocator("iframe")];
  for (const holder of holders) await loaded(holder.locator("img.printed"));
  await page
    .locator("div[hidden]")
    .first()
    .evaluate((box) => box.removeAttribute("hidden"));
  for (const holder of holders) await loaded(holder.locator('img[src$="chase-small-light.svg"]'));
});

test("from a file, an embed finds its picture, its entry and its engine", async (t) => {
  const page = await site.open(t, `${pathToFileURL(join(root, "dist/embed.html"))}#example=chase`);
  await reaches(page, "done");
  await loaded(page.locator("img"));
  assert.deepEqual(page.errors, []);
});

test("only an unchanged entry gets the gallery's picture", async (t) => {
  const cases = {
    'example="chase" theme="dark" sliders="none"': "chase-dark",
    'link="https://example.org/embed.html?utm_source=mail#example=chase&theme=dark"': "chase-dark",
    'link="example=chase-circle"': "chase-circle-light",
    'example="chase" set="gamma=0.5"': undefined,
    'example="chase" panels="2"': undefined,
    'link="example=chase&gamma=0.5"': undefined,
    'link="https://example.org/embed.html?gamma=0.5#example=chase"': undefined,
    'example="constructor"': undefined,
  };
  const figures = Object.keys(cases).map((given) => `<twoscale-figure ${given}></twoscale-figure>`);
  const page = await site.note(t, SCRIPT + GAP + figures.join(""));
  await page.waitForLoadState();
  const shown = await page
    .locator("twoscale-figure")
    .evaluateAll((all) =>
      all.map(({ shadowRoot }) => shadowRoot.querySelector("img")?.src.match(/([\w-]+)\.svg/)[1]),
    );
  assert.deepEqual(shown, Object.values(cases));
});

test("a printed note shows every figure, also those that were never in view", async (t) => {
  const changed = `${SMALL}&alpha=0.03`;
  const body = [
    `${SCRIPT}<twoscale-figure id="seen" link="${SMALL}"></twoscale-figure>${GAP}`,
    '<twoscale-figure id="entry" example="best-beta"></twoscale-figure>',
    `<twoscale-figure id="changed" link="${changed}"></twoscale-figure>`,
    frame("example=chase"),
    frame(changed, 'width="700" height="480" sandbox="allow-scripts"'),
  ];
  const page = await site.note(t, body.join(""), { colorScheme: "dark" });
  await reaches(page, "done", "#seen");
  const [, entry, sandbox] = page.frames();
  await loaded(page.locator("#entry img.printed"));
  await loaded(entry.locator("img.printed"));
  for (const figure of [page.locator("#changed"), sandbox.locator("twoscale-figure")]) {
    await until(() => figure.evaluate(({ text }) => text));
    assert.equal(await figure.getAttribute("data-state"), "loading");
    // What the browser finds when it lays out the pages.
    await figure.evaluate(({ shadowRoot }) =>
      addEventListener(
        "beforeprint",
        () => (window.printed = shadowRoot.querySelector("svg.printed")?.outerHTML),
      ),
    );
  }
  assert.equal(await entry.evaluate("typeof twoscaleEngine"), "undefined");
  const pdf = await page.pdf();
  assert.equal(pdf.subarray(0, 5).toString(), "%PDF-");
  const expected = summaries(await inNode.figure(changed));
  for (const holder of [page, sandbox])
    assert.deepEqual(summaries(await holder.evaluate("printed")), expected);
  assert.equal(await page.locator("svg.printed").count(), 0);

  await page.emulateMedia({ media: "print" });
  for (const id of ["seen", "entry", "changed"]) {
    const printed = page.locator(`#${id} :is(svg, img).printed`);
    await printed.waitFor();
    assert.ok((await printed.boundingBox()).height > 250, id);
  }
  assert.equal(await page.locator(":is(.waiting, .transport, canvas):visible").count(), 0);
  assert.deepEqual(page.errors, []);
});

for (const [width, height] of [
  [360, 300],
  [358, 215],
]) {
  test(`at ${width} × ${height} the plot comes first, and a button unfolds the sliders`, async (t) => {
    const page = await site.open(t, `embed.html#${SMALL}`, { viewport: { width, height } });
    await reaches(page, "done");
    const [plot, area] = await Promise.all(
      [".plot", ".plot-area"].map((part) => page.locator(part).first().boundingBox()),
    );
    assert.ok(plot.height > 0.8 * height && plot.width > 0.8 * width, JSON.stringify(plot));
    assert.ok(area.height > height / 3, JSON.stringify(area));
    const slider = page.getByRole("slider", { name: "alpha" });
    assert.ok(!(await slider.isVisible()));
    await page.getByRole("button", { name: "Sliders and notices" }).click();
    await slider.press("ArrowRight");
    await reaches(page, "done");
    assert.ok((await page.locator(".plot").first().boundingBox()).height > 0.4 * height);
    const open = await page.getByRole("link", { name: "Open" }).boundingBox();
    assert.ok(open.x + open.width <= width);
  });
}
