// Opens a link to every gallery entry in Chromium, Firefox and WebKitGTK, and checks that each gives Node's
// numbers. It takes minutes and needs the browsers, so it is no part of `npm test`. After `npm run build`:
//
//   xvfb-run node tests/browser/other-browsers.mjs [ID…]
//
// Firefox needs `geckodriver` on the path, and WebKitGTK `WebKitWebDriver` and a display.

import assert from "node:assert/strict";
import { after, test } from "node:test";
import { start } from "../../lib/api.js";
import { launchChromium } from "../../scripts/chromium.mjs";
import { which } from "../../scripts/shell.mjs";
import { serve } from "./harness.mjs";
import { launchDriver } from "./webdriver.mjs";

const inNode = await start();
const site = await serve({ files: { "blank.html": "<title>Blank</title>" } });
after(site.close);

const ids = process.argv.length > 2 ? process.argv.slice(2) : Object.keys(inNode.gallery);
const links = Object.fromEntries(
  ids.map((id) => [id, inNode.link(id, { base: site.url, set: { seed: 7 } })]),
);

/** Every number that a link gives: what its panels draw, and its theory. It runs in Node and in each browser. */
async function numbersOf(link, twoscale) {
  const api = twoscale ?? (await (await import(new URL("api.js", location.href))).start());
  return [await api.figure(link, { format: "csv" }), JSON.stringify(await api.theory(link))];
}

/** Waits for the page's figure to end, and gives its state, its lesson's numbers and whether every plot has ink. */
async function pageOutcome() {
  const { dataset } = document.documentElement;
  while (!["done", "error"].includes(dataset.state)) await new Promise((resolve) => setTimeout(resolve, 100));
  await new Promise((resolve) => requestAnimationFrame(() => requestAnimationFrame(resolve)));
  const hasInk = (canvas) =>
    new Set(
      new Uint32Array(canvas.getContext("2d").getImageData(0, 0, canvas.width, canvas.height).data.buffer),
    ).size > 10;
  const plots = [...document.querySelectorAll(".panels canvas[role=img]")];
  return {
    state: dataset.state,
    drawn: plots.length > 0 && plots.every(hasInk),
    lesson: [...document.querySelectorAll(".lesson .live")].map((number) => number.textContent),
  };
}

const BROWSERS = {
  async Chromium() {
    const browser = await launchChromium();
    const page = await browser.newPage();
    return {
      version: browser.version(),
      goto: (url) => page.goto(url),
      evaluate: (work, argument) => page.evaluate(work, argument),
      close: () => browser.close(),
    };
  },
  Firefox: () => viaDriver("geckodriver", { "moz:firefoxOptions": { args: ["-headless"] } }),
  WebKitGTK: () => viaDriver("WebKitWebDriver", {}),
};

function viaDriver(name, capabilities) {
  const path = which(name);
  return path && launchDriver(path, capabilities);
}

const expected = {};
const lessons = {};

for (const [name, launch] of Object.entries(BROWSERS)) {
  test(name, async (t) => {
    const browser = await launch();
    if (!browser) return t.skip("its driver is not on the path");
    t.after(browser.close);
    t.diagnostic(`${name} ${browser.version}`);
    for (const [id, link] of Object.entries(links)) {
      await t.test(id, async () => {
        expected[id] ??= await numbersOf(link, inNode);
        await browser.goto(`${site.url}blank.html`);
        assert.deepEqual(await browser.evaluate(numbersOf, link), expected[id]);
        await browser.goto(link);
        const outcome = await browser.evaluate(pageOutcome);
        lessons[id] ??= outcome.lesson;
        assert.deepEqual(outcome, { state: "done", drawn: true, lesson: lessons[id] });
      });
    }
  });
}
