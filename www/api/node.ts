/** The API's entry in Node. */

import { readFile } from "node:fs/promises";
import { createRuntime } from "../runtime/node.ts";
import { Api, checkThreads } from "./twoscale.ts";
import type { StartOptions, Twoscale } from "./types.ts";

export * from "./index.ts";

/** The built site, which the package holds. */
export const site = new URL("../dist/", import.meta.url);

/** Loads the module. Threads start once there is work for them, and never keep the process alive. */
export async function start({ threads }: StartOptions = {}): Promise<Twoscale> {
  const runtime = createRuntime(new URL("twoscale.wasm", site), checkThreads(threads));
  return new Api(runtime, (name) => readFile(new URL(name, site)));
}
