// How soon the page answers, and how much an embed downloads.

import { readFileSync } from "node:fs";
import { join } from "node:path";
import { gzipSync } from "node:zlib";
import { root } from "../scripts/shell.mjs";
import { reaches } from "../tests/browser/harness.mjs";
import { button } from "../tests/browser/reader.mjs";
import { median, table } from "./table.mjs";

/** Runs in the page before its own scripts: notes when plots are drawn, the run ends, and the main thread stalls. */
function watch() {
  const seen = { waiting: [], firstPlot: null, done: null, longestTask: 0 };
  const { stroke } = CanvasRenderingContext2D.prototype;
  CanvasRenderingContext2D.prototype.stroke = function (...path) {
    // A microtask runs once the whole snapshot has been drawn.
    if (this.canvas.matches(".plot-still") && (seen.firstPlot === null || seen.waiting.length > 0)) {
      const waiting = seen.waiting.splice(0);
      queueMicrotask(() => {
        seen.firstPlot ??= performance.now();
        for (const resolve of waiting) resolve(performance.now());
      });
    }
    stroke.apply(this, path);
  };
  globalThis.ended = new Promise((resolve) => {
    new MutationObserver(() => {
      if (document.documentElement.dataset.state !== "done") return;
      seen.done ??= performance.now();
      resolve();
    }).observe(document, { subtree: true, attributeFilter: ["data-state"] });
  });
  new PerformanceObserver((list) => {
    for (const { startTime, duration } of list.getEntries())
      if (startTime > (seen.firstPlot ?? Number.POSITIVE_INFINITY))
        seen.longestTask = Math.max(seen.longestTask, duration);
  }).observe({ type: "longtask" });
  globalThis.seen = seen;
}

/** Runs in the page: the milliseconds from giving a field a value to the next picture. */
async function change(field, value) {
  const drawn = new Promise((resolve) => globalThis.seen.waiting.push(resolve));
  const began = performance.now();
  field.value = value;
  field.dispatchEvent(new Event("input", { bubbles: true }));
  return (await drawn) - began;
}

/** The median over some values. The run is paused before each, so that the next picture is the new value's. */
async function answerTime(tab, field, values) {
  const times = [];
  for (const value of values) {
    // Found and pressed in one task: if the run ended in between, the same button would play it.
    await tab.evaluate(() => document.querySelector('button[aria-label="Pause"]')?.click());
    await tab.waitForTimeout(150);
    times.push(await field.evaluate(change, String(value)));
    await tab.waitForTimeout(50);
  }
  return median(times);
}

async function open(bench, address) {
  const tab = await bench.browser.newPage({ viewport: { width: 1280, height: 800 } });
  await tab.addInitScript(watch);
  // The new window is still starting, and would compete with the page for the cores.
  await tab.waitForTimeout(1000);
  await tab.goto(bench.url + address);
  // A locator would load Playwright's own script into the page, on the thread that is being timed.
  await tab.evaluate(() => globalThis.ended);
  return tab;
}

export async function page(bench) {
  const { gallery } = await (await import("twoscale")).start();
  const header = ["Entry", "First plot", "Finished", "Slider to picture", "Longest task over 50"];
  const row = table("The page on two cores, in milliseconds, from a cold tab", header);
  for (const id of Object.keys(gallery)) {
    const tab = await open(bench, `index.html#example=${id}`);
    const slider = tab.getByRole("slider").first();
    const [at, last] = await slider.evaluate(({ value, max }) => [Number(value), Number(max)]);
    const stops = [1, 2, 3, 4, 5].map((move) => (2 * at < last ? at + move : at - move));
    const answer = await answerTime(tab, slider, stops);
    const { firstPlot, done, longestTask } = await tab.evaluate(() => globalThis.seen);
    row(id, firstPlot, done, answer, longestTask || "none");
    await tab.close();
  }

  const tab = await open(bench, "index.html");
  await button(tab, "Edit g").click();
  const formulas = ["tanh(y)", "y^3", "sin(y)", "exp(y)", "y/(1 + y^2)"].map(
    (term) => `2y + ${term} - x + v`,
  );
  const field = tab.getByRole("textbox", { name: "Formula g", exact: true });
  table("An edited formula on the landing page", ["Milliseconds to a fresh picture"])(
    await answerTime(tab, field, formulas),
  );
  await tab.close();
}

export async function size(bench) {
  const tab = await bench.browser.newPage();
  const names = new Set();
  tab.context().on("request", (request) => {
    if (request.url().startsWith(bench.url)) names.add(request.url().slice(bench.url.length).split("#")[0]);
  });
  await tab.goto(`${bench.url}embed.html#example=tracking`);
  await reaches(tab, "done");
  await tab.close();
  const row = table("What the embed of the landing entry loads", ["File", "kB gzipped"]);
  const sizes = [...names].map((name) => [
    name,
    gzipSync(readFileSync(join(root, "dist", name)), { level: 9 }).length / 1000,
  ]);
  for (const entry of sizes) row(...entry);
  row(
    "all",
    sizes.reduce((total, entry) => total + entry[1], 0),
  );
}
