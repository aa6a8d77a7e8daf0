/** The folder that this script came from, and the runtime loaded from there by whichever way is open. */

import { loadRuntime } from "../runtime/browser.ts";
import type { Runtime } from "../runtime/types.ts";

declare global {
  /** The module in base64, as twoscale-wasm.js and a self-contained file set it. */
  var twoscaleWasm: string | undefined;
}

/** Empty in a self-contained file. */
export const scriptUrl = (document.currentScript as HTMLScriptElement | null)?.src ?? "";

/** The address of another file of the site. */
export function siteFile(name: string): URL {
  return new URL(name, scriptUrl || document.baseURI);
}

let runtime: Promise<Runtime> | undefined;

/** The page's one runtime. It fails with a message that is meant for the reader. */
export function siteRuntime(): Promise<Runtime> {
  runtime ??= loadRuntime(moduleBytes);
  return runtime;
}

/** A sandbox, a file and another origin without CORS cannot fetch, but they can load a script. */
export async function moduleBytes(): Promise<Uint8Array<ArrayBuffer>> {
  const url = siteFile("twoscale.wasm");
  if (!globalThis.twoscaleWasm && origin !== "null" && url.protocol !== "file:") {
    const response = await fetch(url).catch(() => undefined);
    if (response?.ok) return new Uint8Array(await response.arrayBuffer());
  }
  if (!globalThis.twoscaleWasm) await runScript(siteFile("twoscale-wasm.js"));
  if (!globalThis.twoscaleWasm) throw new Error(`twoscale could not load ${url.href}.`);
  const binary = atob(globalThis.twoscaleWasm);
  return new Uint8Array(binary.length).map((_, at) => binary.charCodeAt(at));
}

function runScript(url: URL): Promise<unknown> {
  return new Promise((settled) => {
    const script = Object.assign(document.createElement("script"), { onload: settled, onerror: settled });
    script.src = url.href;
    document.head.append(script);
  });
}
