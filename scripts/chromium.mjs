// The browser of the tests, the benchmark and the README's picture.

import { existsSync } from "node:fs";
import { chromium } from "playwright-core";
import { which } from "./shell.mjs";

const NAMES = ["chromium", "chromium-browser", "google-chrome", "google-chrome-stable", "chrome"];
const INSTALLED = [
  "/Applications/Chromium.app/Contents/MacOS/Chromium",
  "/Applications/Google Chrome.app/Contents/MacOS/Google Chrome",
  "C:\\Program Files\\Google\\Chrome\\Application\\chrome.exe",
];

/** The path of Chromium or Chrome: the setting CHROMIUM, else the first on PATH or in a usual place. */
export function findChromium() {
  const setting = process.env.CHROMIUM;
  if (setting && !existsSync(setting))
    throw new Error(`CHROMIUM is set to ${setting}, which does not exist.`);
  const found =
    setting ||
    [...NAMES.map(which), ...INSTALLED, chromium.executablePath()].find((path) => path && existsSync(path));
  if (found) return found;
  throw new Error(
    "No Chromium was found. Get one in any of these ways:\n" +
      "  sudo apt-get install chromium          on Debian\n" +
      "  npx playwright-core install chromium   on any system\n" +
      "  export CHROMIUM=/path/to/chrome        to use a Chrome that you have",
  );
}

/** Starts a headless Chromium. The options are Playwright's. */
export function launchChromium(options = {}) {
  return chromium.launch({
    executablePath: findChromium(),
    args: ["--disable-gpu", "--disable-quic"],
    // Keeps the limit on history updates that a user's browser has.
    ignoreDefaultArgs: ["--disable-ipc-flooding-protection"],
    ...options,
  });
}
