/** Starts the page on the scenario that the address names, or else on the gallery's first entry. */

import { loadRuntime } from "../runtime/browser.ts";
import { explained } from "../runtime/failure.ts";
import "./page.css";
import entries from "#gallery";
import { bindAddress, readAddress } from "../share/address.ts";
import { moduleBytes } from "../share/site.ts";
import { fill, h } from "../view/dom.ts";
import { Store } from "../view/store.ts";
import { Appearance } from "./appearance.ts";
import { mountPage } from "./page.ts";

const [[firstId, firstText]] = Object.entries(entries);
const appearance = new Appearance();

async function start(): Promise<void> {
  const runtime = await loadRuntime(moduleBytes);
  let text: string;
  try {
    text = readAddress(runtime.wasm) ?? firstText;
  } catch (error) {
    const wayOut = h("a", { href: `#example=${firstId}` }, "Open the gallery’s first entry");
    refuse("This link cannot be opened", error, wayOut);
    addEventListener("hashchange", start, { once: true });
    return;
  }
  const store = new Store(text);
  const { showLinkProblem } = mountPage(runtime, store, appearance);
  bindAddress(store, runtime.wasm, showLinkProblem);
}

function refuse(title: string, error: unknown, wayOut?: HTMLElement): void {
  const message = h("p", { role: "alert" }, explained(error).message);
  fill(document.body, h("main", { class: "fatal" }, h("h1", {}, title), message, wayOut));
  document.documentElement.dataset.state = "error";
}

start().catch((error) => refuse("twoscale cannot start", error));
// Fetched while the model is built, so that the text does not shift once it shows.
document.fonts.load('1em "twoscale text"').catch(() => {});
