// What the browser tests share: a static host on loopback, and pages that record what goes wrong in them.

import { readFile } from "node:fs/promises";
import { createServer } from "node:http";
import { extname, join } from "node:path";
import { after, before } from "node:test";
import { launchChromium } from "../../scripts/chromium.mjs";
import { root } from "../../scripts/shell.mjs";

const TYPES = {
  ".css": "text/css",
  ".html": "text/html; charset=utf-8",
  ".js": "text/javascript",
  ".svg": "image/svg+xml",
  ".wasm": "application/wasm",
  ".woff2": "font/woff2",
};
const SUB_PATH = "/course/figures/";

/**
 * Serves `folder` from a sub-path, as a plain static host would. `files` adds files by name, also later
 * through `host.files`, and `headers` go with every response. A second host is another origin.
 */
export async function serve({ folder = join(root, "dist"), files = {}, headers = {} } = {}) {
  const server = createServer(async (request, response) => {
    const { pathname } = new URL(request.url, "http://localhost");
    const name = pathname.slice(SUB_PATH.length) || "index.html";
    const read = () => files[name] ?? readFile(join(folder, name)).catch(() => undefined);
    const body = pathname.startsWith(SUB_PATH) ? await read() : undefined;
    if (body === undefined) return response.writeHead(404).end();
    response.writeHead(200, { "content-type": TYPES[extname(name)] ?? "text/plain", ...headers }).end(body);
  });
  await new Promise((listening) => server.listen(0, "127.0.0.1", listening));
  const close = () => server.close().closeAllConnections();
  return { url: `http://127.0.0.1:${server.address().port}${SUB_PATH}`, files, close };
}

/**
 * A browser and the served site, for the tests of one file. `site.open(t, "index.html#…", options)` gives a
 * page that closes with the test `t`; the options are those of a Playwright context. `page.errors` collects
 * uncaught and logged errors, and `page.fetched` the address of every request.
 */
export function useSite(hostOptions) {
  const site = {
    async open(t, address = "", options = {}) {
      const context = await site.browser.newContext({ viewport: { width: 1280, height: 800 }, ...options });
      t.after(() => context.close());
      context.setDefaultTimeout(60_000);
      const page = Object.assign(await context.newPage(), { errors: [], fetched: [] });
      page.on("pageerror", (error) => page.errors.push(error.message));
      page.on("console", (message) => message.type() === "error" && page.errors.push(message.text()));
      context.on("request", (request) => page.fetched.push(request.url()));
      await page.goto(new URL(address, site.url).href);
      return page;
    },
  };
  before(async () => Object.assign(site, await serve(hostOptions), { browser: await launchChromium() }));
  after(async () => {
    await site.browser?.close();
    site.close?.();
  });
  return site;
}

/** Waits until the root of a page or frame, or the element `selector`, has this `data-state`. */
export function reaches(page, state, selector = "html") {
  return page.locator(`${selector}[data-state="${state}"]`).first().waitFor({ state: "attached" });
}
