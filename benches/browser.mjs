// A Chromium tab in which the JavaScript API, or the hand-written peer, is timed.

import { readFileSync } from "node:fs";
import { launchChromium } from "../scripts/chromium.mjs";
import { serve } from "../tests/browser/harness.mjs";

/** Runs in the tab: the least time of `repeats` calls after one to warm up, and the report. */
async function timeCall({ verb, source, threads, repeats, options }) {
  const { start } = await import("./api.js");
  const twoscale = await start({ threads });
  const text = twoscale.scenario(source);
  let [seconds, report] = [Number.POSITIVE_INFINITY, await twoscale[verb](text, options)];
  for (let repeat = 0; repeat < repeats; repeat++) {
    const began = performance.now();
    report = await twoscale[verb](text, options);
    seconds = Math.min(seconds, (performance.now() - began) / 1000);
  }
  twoscale.close();
  return { seconds, report };
}

/** Runs in the tab. */
function askPeer(job) {
  const worker = new Worker("peer.js", { type: "module" });
  return new Promise((resolve, reject) => {
    worker.onmessage = ({ data }) => resolve(data);
    worker.onerror = ({ message }) => reject(new Error(message));
    worker.postMessage(job);
  }).finally(() => worker.terminate());
}

export async function openBench() {
  const peer = readFileSync(new URL("peers/javascript.js", import.meta.url));
  const host = await serve({
    files: { "blank.html": "<!doctype html><title>Bench</title>", "peer.js": peer },
  });
  const browser = await launchChromium();
  const tab = await browser.newPage();
  await tab.goto(`${host.url}blank.html`);
  return {
    browser,
    url: host.url,
    /** Times one whole call of the API, from the scenario's text to its report. */
    time: (verb, source, { threads = 1, repeats = 3, ...options } = {}) =>
      tab.evaluate(timeCall, { verb, source, threads, repeats, options }),
    javascript: (job) => tab.evaluate(askPeer, job),
    async close() {
      await browser.close();
      host.close();
    },
  };
}
