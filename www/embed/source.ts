/** The scenario that an element's attributes describe. */

import gallery from "#gallery";
import type { Wasm } from "../runtime/types.ts";
import { readLink } from "../share/link.ts";

/** The attributes that say which scenario to run, and how it is changed. */
export const SCENARIO_ATTRIBUTES = ["example", "src", "link", "scenario", "set", "panels", "sliders"];

export async function scenarioOf(element: Element, wasm: Wasm): Promise<string> {
  const given = await unchanged(element, wasm);
  const names: string[] = [];
  let text = given;
  for (const change of element.getAttribute("set")?.split("&") ?? []) {
    if (!change.trim()) continue;
    const [, name, value] = /^\s*([^=]+?)\s*=(.+)$/s.exec(change) ?? [];
    if (!name || !value)
      throw new Error(`set: “${change}” should be a name and a value, as in alpha=0.05&seed=2.`);
    text = wasm.setWritten(text, name, value);
    names.push(name);
  }
  for (const name of ["panels", "sliders"]) {
    const choice = element.getAttribute(name);
    if (choice !== null) text = wasm.setWritten(text, name, choice);
  }
  if (names.length > 0) wasm.checkChanges(given, text, names, "panels");
  return text;
}

async function unchanged(element: Element, wasm: Wasm): Promise<string> {
  const [example, src, link, scenario] = SCENARIO_ATTRIBUTES.map((name) => element.getAttribute(name));
  const inline = element.querySelector('script[type="application/toml"]')?.textContent;
  const given = [example, src, link, scenario, inline].filter((source) => typeof source === "string");
  if (given.length !== 1) {
    throw new Error(
      "A <twoscale-figure> needs exactly one of example, src, link, scenario and a TOML script.",
    );
  }
  if (example !== null) return readLink(wasm, `example=${example.trim()}`, gallery);
  if (link !== null) return readLink(wasm, link, gallery);
  return src === null ? given[0] : download(src);
}

/** Only a page's author can name a file. No link and no scenario can. */
async function download(src: string): Promise<string> {
  const response = await fetch(src).catch(() => undefined);
  if (response?.ok) return response.text();
  const cause = response
    ? `status ${response.status}`
    : "it must be on this site, or on one that allows CORS";
  throw new Error(`The scenario ${src} could not be loaded (${cause}).`);
}
