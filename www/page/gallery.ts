/** The gallery as a short course: its table of contents, and the way from one entry to the next. */

import contents from "#contents";
import type { Wasm } from "../runtime/types.ts";
import { fill, h } from "../view/dom.ts";
import { icon, iconButton } from "../view/icons.ts";
import { prose } from "../view/prose.ts";

type Entry = (typeof contents)[number];

export const entryLink = ({ id }: Entry) => `#example=${id}`;

export class Gallery {
  /** Links to the entries before and after the present one. */
  readonly neighbours = h("nav", { class: "neighbours", "aria-label": "Course" });
  readonly dialog = h("dialog", { class: "modal gallery", "aria-labelledby": "gallery-title" });
  #wasm: Wasm;
  #onBlank: () => void;
  #index = -1;

  /** `onBlank` is called when the reader asks for a model of their own. */
  constructor(wasm: Wasm, onBlank: () => void) {
    this.#wasm = wasm;
    this.#onBlank = onBlank;
    this.dialog.addEventListener("click", ({ target }) => {
      if (target === this.dialog || (target as Element).closest("a, button")) this.dialog.close();
    });
  }

  /** The entry that the page shows, perhaps changed, with its place in the course from 1. */
  get current(): { entry: Entry; place: number; of: number } | undefined {
    const entry = contents[this.#index];
    return entry && { entry, place: this.#index + 1, of: contents.length };
  }

  /** A scenario counts as an entry for as long as it keeps that entry's title. */
  follow(title: string): void {
    this.#index = contents.findIndex((entry) => entry.title === title);
    const link = (direction: "previous" | "next", entry: Entry | undefined) =>
      entry &&
      h(
        "a",
        { href: entryLink(entry), class: direction },
        h("small", {}, icon(direction), direction === "next" ? "Next" : "Previous"),
        h("span", {}, ...this.#typeset(entry.title)),
      );
    fill(this.neighbours, link("previous", this.neighbour(-1)), link("next", this.neighbour(1)));
  }

  neighbour(offset: number): Entry | undefined {
    return this.#index < 0 ? undefined : contents[this.#index + offset];
  }

  go(offset: number): void {
    const entry = this.neighbour(offset);
    if (entry) location.hash = entryLink(entry);
  }

  /** Builds the contents only now, so that the thumbnails cost the first plot nothing. */
  open(): void {
    const blank = h(
      "button",
      { type: "button", class: "button", onclick: this.#onBlank },
      "Start from blank",
    );
    const title = h("h2", { id: "gallery-title" }, "A short course in two time scales");
    const header = h("header", {}, title, blank, iconButton("close", "Close the gallery", {}));
    const chapters = [...new Set(contents.map(({ chapter }) => chapter))].map((chapter) => {
      const cards = contents.filter((entry) => entry.chapter === chapter).map((entry) => this.#card(entry));
      return h("section", {}, h("h3", {}, chapter), h("ul", {}, ...cards));
    });
    fill(this.dialog, h("div", {}, header, ...chapters));
    this.dialog.showModal();
    this.dialog.querySelector<HTMLElement>("[aria-current]")?.focus();
  }

  #card(entry: Entry): HTMLElement {
    const src = `thumbnails/${entry.id}-${document.documentElement.dataset.theme}.svg`;
    const link = h(
      "a",
      { href: entryLink(entry), "aria-current": entry === this.current?.entry && "page" },
      h("img", { alt: "", loading: "lazy", src }),
      h("strong", {}, h("small", {}, `${contents.indexOf(entry) + 1}`), " ", ...this.#typeset(entry.title)),
      h("span", {}, ...this.#typeset(entry.question)),
    );
    return h("li", {}, link);
  }

  #typeset(text: string): Node[] {
    return prose(this.#wasm.typesetProse(text));
  }
}
