/**
 * Keeps the address bar and the store in step.
 *
 * Opening a scenario makes one entry of history, and all the changes to it make one more. Each entry also
 * holds its exact text, so a draft with errors, or one too large for a link, survives back and reload.
 */

import gallery from "#gallery";
import { explained } from "../runtime/failure.ts";
import type { Wasm } from "../runtime/types.ts";
import { type History, isTravel, type Store } from "../view/store.ts";
import { attempt } from "./attempt.ts";
import { findScenario, linkIfAny } from "./link.ts";

/** Milliseconds between writes. Browsers drop or refuse them at more than about three a second. */
const PAUSE = 400;
/** Lets the change's picture go first. */
const FIRST_DELAY = 60;
/** Opened elsewhere, this tells its reader to ask for the file. */
const TOO_LARGE = "s=file";

/** So many entries that were left keep their history of undo. */
const MOST_LEFT = 50;
/** So many of the latest addresses are known as those of the text on show. */
const MOST_ADDRESSES = 8;
/** Where the text on show is kept at once, since a reload may start before its entry is written. */
const SHOWN_KEY = `twoscale shown ${location.pathname}`;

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

/**
 * The text on show, and the addresses that a reload may find it under, the latest last. A reload opens the address at
 * which it started. If the history is written while it is under way, it also comes without its entry's state.
 */
type Shown = { addresses: string[]; text: string };

function shownBeforeReload(): Shown | undefined {
  const [load] = performance.getEntriesByType("navigation") as PerformanceNavigationTiming[];
  const shown: Shown | undefined = attempt(() => JSON.parse(sessionStorage.getItem(SHOWN_KEY) ?? ""));
  return load?.type === "reload" && shown?.addresses?.includes(location.href) ? shown : undefined;
}

function addressedText(wasm: Wasm): string | undefined {
  const entry = currentEntry();
  if (!entry) return findScenario(wasm, location.href, gallery);
  return attempt(() => sessionStorage.getItem(unwrittenKey(entry))) ?? entry.text;
}

/** The text that the page opens on, or undefined if its address names none. Throws if the link is cut or damaged. */
export function readAddress(wasm: Wasm): string | undefined {
  return shownBeforeReload()?.text ?? addressedText(wasm);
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
  let addresses: string[] = [];
  const left = new Map<string, History>();

  function keepShown(): void {
    addresses = [...addresses.filter((address) => address !== location.href), location.href];
    addresses = addresses.slice(-MOST_ADDRESSES);
    const shown: Shown = { addresses, text: latest };
    // If the storage is full, no older text may stay in it.
    attempt(() => sessionStorage.removeItem(SHOWN_KEY));
    attempt(() => sessionStorage.setItem(SHOWN_KEY, JSON.stringify(shown)));
  }

  function record(next: Entry, method: "pushState" | "replaceState", url: string): void {
    attempt(() => history[method](next, "", url));
    attempt(() => entry && sessionStorage.removeItem(unwrittenKey(entry)));
    entry = next;
    keepShown();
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

  function leave(): void {
    keepUnwritten();
    if (!entry) return;
    left.delete(entry.id);
    left.set(entry.id, store.history);
    for (const id of [...left.keys()].slice(0, -MOST_LEFT)) left.delete(id);
  }

  /** Gives the present entry the text on show. */
  function settle(): void {
    entry = currentEntry();
    addresses = [location.href];
    if (!entry) record(newEntry(false), "replaceState", location.href);
    else if (entry.text !== latest) write(false);
    else keepShown();
  }

  function arrive(): void {
    leave();
    entry = currentEntry();
    try {
      latest = addressedText(wasm) ?? latest;
    } catch (error) {
      onLink(explained(error).message);
      return;
    }
    onLink(null);
    store.visit(latest, entry && left.get(entry.id));
    settle();
  }

  store.subscribe((text, group) => {
    if (text === latest) return;
    const isNew = (group === undefined || isTravel(group)) && replaces(text, latest);
    if (isNew && timer !== undefined) write();
    latest = text;
    keepShown();
    if (isNew) write(true);
    else timer ??= setTimeout(() => write(), Math.max(FIRST_DELAY, lastWrite + PAUSE - performance.now()));
  });
  // The end of a drag is written at once, so that the address can be copied.
  addEventListener("pointerup", () => timer !== undefined && write());
  addEventListener("popstate", arrive);
  addEventListener("pagehide", keepUnwritten);
  addEventListener("pageshow", ({ persisted }) => persisted && arrive());
  const lastAddress = shownBeforeReload()?.addresses.at(-1) ?? location.href;
  settle();
  if (lastAddress !== location.href) write(false);
}
