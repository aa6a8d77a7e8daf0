/** A row of tabs, worked by pointer or arrow keys. */

import { h } from "../view/dom.ts";

export interface Tab {
  id: string;
  label: string;
  content: HTMLElement;
}

export class Tabs {
  readonly list = h("div", { class: "tabs", role: "tablist", "aria-label": "Beside the figure" });
  readonly panes = h("div", { class: "panes" });
  #tabs: (Tab & { button: HTMLButtonElement })[];
  #onSelect: (id: string) => void;

  constructor(tabs: Tab[], onSelect: (id: string) => void) {
    this.#onSelect = onSelect;
    this.#tabs = tabs.map((tab, index) => {
      const { id, label, content } = tab;
      const names = { type: "button", role: "tab", id: `tab-${id}`, "aria-controls": `pane-${id}` };
      const onkeydown = (event: KeyboardEvent) => this.#onKey(event, index);
      const button = h("button", { ...names, onclick: () => this.select(id), onkeydown }, label);
      this.list.append(button);
      this.panes.append(
        h("div", { role: "tabpanel", id: `pane-${id}`, "aria-labelledby": button.id }, content),
      );
      return { ...tab, button };
    });
  }

  select(id: string): void {
    for (const tab of this.#tabs) {
      const chosen = tab.id === id;
      tab.button.setAttribute("aria-selected", `${chosen}`);
      tab.button.tabIndex = chosen ? 0 : -1;
      tab.content.parentElement?.toggleAttribute("hidden", !chosen);
    }
    this.#onSelect(id);
  }

  /** Selects a tab and gives it the focus. */
  visit(id: string): void {
    this.select(id);
    this.#tabs.find((tab) => tab.id === id)?.button.focus();
  }

  #onKey(event: KeyboardEvent, index: number): void {
    const targets: Record<string, number> = { ArrowLeft: index - 1, ArrowRight: index + 1, Home: 0, End: -1 };
    if (!(event.key in targets)) return;
    event.preventDefault();
    this.visit(this.#tabs[(targets[event.key] + this.#tabs.length) % this.#tabs.length].id);
  }
}
