/** A scenario's text to and from the part of a link after `#`. Needs no DOM. */

import type { Wasm } from "../runtime/types.ts";
import { attempt } from "./attempt.ts";

/** The entries that short links lean on: each id with its text. */
export type Gallery = Readonly<Record<string, string>>;

/** The text that `link` holds, or undefined if it names no scenario. Throws if it is cut or damaged. */
export function findScenario(wasm: Wasm, link: string, gallery: Gallery): string | undefined {
  return wasm.readLink(link, Object.keys(gallery), Object.values(gallery));
}

/** As `findScenario`, for a link that must name a scenario. */
export function readLink(wasm: Wasm, link: string, gallery: Gallery): string {
  const text = findScenario(wasm, link, gallery);
  if (text !== undefined) return text;
  throw new Error("This link names no scenario, so it may be cut. A whole one ends in #example=… or #s=….");
}

/** The part after `#`, or undefined if the scenario is too large for a safe link. */
export function linkIfAny(wasm: Wasm, text: string, gallery: Gallery): string | undefined {
  return attempt(() => wasm.writeLink(text, Object.keys(gallery), Object.values(gallery)));
}
