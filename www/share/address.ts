/**
 * Keeps the address bar and the store in step.
 *
 * Opening a scenario makes one entry of history, and all the changes to it make one more. Each entry also
 * holds its exact text, so a draft with errors, or one too large for a link, survives back and reload.
 */

import gallery from "#gallery";
import { explained } from "../runtime/failure.ts";
import type { Wasm } from "../runtime/types.ts";
import type { Store } from "../view/store.ts";
import { attempt } from "./attempt.ts";
import { findScenario, linkIfAny } from "./link.ts";

/** Milliseconds between writes. Browsers drop or refuse them at more than about three a second. */
const PAUSE = 400;
/** Lets the change's picture go first. */
const FIRST_DELAY = 60;
/** Opened elsewhere, this tells its reader to ask for the file. */
const TOO_LARGE = "s=file";

interface Entry {
  id: string;
  text: string;
  /** Whether it holds changes, and so takes further ones in place. */
  edited: boolean;
}

function currentEntry(): Entry | undefined {
  return typeof history.state?.text === "string" ? history.state : undefined;
}

/** Where a change is kept if its entry was left before it could be written. */
const unwrittenKey = (entry: Entry) => `twoscale unwritten ${entry.id}`;

/** The text of the current address, or undefined if it names none. Throws if the link is cut or damaged. */
export function readAddress(wasm: Wasm): string | undefined {
  const entry = currentEntry();
  if (!entry) return findScenario(wasm, location.href, gallery);
  return attempt(() => sessionStorage.getItem(unwrittenKey(entry))) ?? entry.text;
}

/** Whether `text` is another scenario altogether, as after opening a file, and not an edit of `earlier`. */
function replaces(text: string, earlier: string): boolean {
  const kept = new Set(text.split("\n"));
  const settings = earlier.split("\n").filter((line) => line.includes("="));
  return settings.filter((line) => !kept.has(line)).length > settings.length / 3;
}

/**
 * From now on the address follows the store, and the store follows back, forward and links within the
 * page. `onLink` gets the message of a cut or damaged link, and null once the address is sound again.
 */
export function bindAddress(store: Store, wasm: Wasm, onLink: (message: string | null) => void): void {
  let entry: Entry | undefined;
  let latest = store.text;
  let timer: ReturnType<typeof setTimeout> | undefined;
  let lastWrite = -PAUSE;

  function record(next: Entry, method: "pushState" | "replaceState", url: string): void {
    attempt(() => history[method](next, "", url));
    attempt(() => entry && sessionStorage.removeItem(unwrittenKey(entry)));
    entry = next;
  }

  const newEntry = (edited: boolean): Entry => ({
    id: `${Date.now()} ${Math.random()}`,
    text: latest,
    edited,
  });

  function write(push = !entry?.edited): void {
    clearTimeout(timer);
    timer = undefined;
    lastWrite = performance.now();
    const url = `${location.href.split(/[?#]/)[0]}#${linkIfAny(wasm, latest, gallery) ?? TOO_LARGE}`;
    if (push || !entry) record(newEntry(true), "pushState", url);
    else record({ ...entry, text: latest }, "replaceState", url);
    onLink(null);
  }

  function keepUnwritten(): void {
    if (timer !== undefined) attempt(() => entry && sessionStorage.setItem(unwrittenKey(entry), latest));
    clearTimeout(timer);
    timer = undefined;
  }

  function arrive(): void {
    keepUnwritten();
    entry = currentEntry();
    let text: string | undefined;
    try {
      text = readAddress(wasm);
    } catch (error) {
      onLink(explained(error).message);
      return;
    }
    onLink(null);
    latest = text ?? latest;
    store.set(latest);
    if (!entry) record(newEntry(false), "replaceState", location.href);
    else if (entry.text !== latest) write(false);
  }

  store.subscribe((text, group) => {
    if (text === latest) return;
    const isNew = (group === undefined || group === "undo" || group === "redo") && replaces(text, latest);
    if (isNew && timer !== undefined) write();
    latest = text;
    if (isNew) write(true);
    else timer ??= setTimeout(() => write(), Math.max(FIRST_DELAY, lastWrite + PAUSE - performance.now()));
  });
  // A reload that crosses a late write can lose it, so the end of a drag is written at once.
  addEventListener("pointerup", () => timer !== undefined && write());
  addEventListener("popstate", arrive);
  addEventListener("pagehide", keepUnwritten);
  addEventListener("pageshow", ({ persisted }) => persisted && arrive());
  arrive();
}
