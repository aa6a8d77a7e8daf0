/** The API's entry in browsers. */

import { createRuntime, download } from "../runtime/browser.ts";
import { Api, checkThreads } from "./twoscale.ts";
import type { StartOptions, Twoscale } from "./types.ts";

export * from "./index.ts";

export interface BrowserOptions extends StartOptions {
  /** The folder of the built site, with a final slash. By default, the one that this script came from. */
  site?: URL | string;
}

/** Loads the module and starts the workers. */
export async function start({ threads, site = import.meta.url }: BrowserOptions = {}): Promise<Twoscale> {
  const file = (name: string) => new URL(name, new URL(site, document.baseURI));
  const runtime = await createRuntime(() => download(file("twoscale.wasm")), checkThreads(threads));
  return new Api(runtime, async (name) => new Uint8Array(await download(file(name))));
}
