/** Keyboard shortcuts. docs/page.md lists them. */

import type { Store } from "../view/store.ts";

/** Binds undo and redo, and `shortcuts` by the name of their key. None works inside a dialog. */
export function bindKeys(store: Store, shortcuts: Record<string, (event: KeyboardEvent) => void>): void {
  document.addEventListener("keydown", (event) => {
    if (event.defaultPrevented || event.altKey || document.querySelector("dialog[open]")) return;
    const key = event.key.length === 1 ? event.key.toLowerCase() : event.key;
    if (event.ctrlKey || event.metaKey) {
      if (key !== "z" && key !== "y") return;
      // Every field shows the one text, so the text's history serves in fields too.
      event.preventDefault();
      if (key === "y" || event.shiftKey) store.redo();
      else store.undo();
    } else if (Object.hasOwn(shortcuts, key) && !takesTyping(event.target as Element)) {
      shortcuts[key](event);
    }
  });
}

function takesTyping(element: Element): boolean {
  return element.matches("textarea, select, input:not([type=range], [type=checkbox], [type=radio])");
}
