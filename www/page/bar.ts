/** The bar at the top of the page. */

import { fill, h } from "../view/dom.ts";
import { icon, iconButton, wordButton } from "../view/icons.ts";
import type { Store } from "../view/store.ts";
import type { Appearance } from "./appearance.ts";
import type { Gallery } from "./gallery.ts";

export class Bar {
  readonly element: HTMLElement;
  /** Brings the buttons up to date with the store, the gallery and the appearance. */
  readonly refresh: () => void;

  constructor(store: Store, gallery: Gallery, appearance: Appearance, share: () => void) {
    const inLecture = "button quiet in-lecture";
    const previous = iconButton("previous", "Previous entry", {
      class: `${inLecture} roomy`,
      onclick: () => gallery.go(-1),
    });
    const next = iconButton("next", "Next entry", {
      class: `${inLecture} roomy`,
      onclick: () => gallery.go(1),
    });
    const undo = iconButton("undo", "Undo", { onclick: () => store.undo() });
    const redo = iconButton("redo", "Redo", { onclick: () => store.redo() });
    const dark = iconButton("moon", "Dark colours", {
      class: inLecture,
      onclick: () => appearance.toggleTheme(),
    });
    const lecture = wordButton("expand", "Lecture", {
      class: inLecture,
      title: "Full screen, with large type",
      onclick: () => appearance.setLecture(!appearance.lecture),
    });
    this.element = h(
      "header",
      { class: "bar" },
      h("span", { class: "wordmark" }, h("img", { src: "icon.svg", alt: "" }), "twoscale"),
      wordButton("grid", "Gallery", {
        class: inLecture,
        "aria-haspopup": "dialog",
        onclick: () => gallery.open(),
      }),
      previous,
      next,
      h("span", { class: "space" }),
      undo,
      redo,
      dark,
      lecture,
      wordButton("share", "Share", { class: "button primary", "aria-haspopup": "dialog", onclick: share }),
    );
    this.refresh = () => {
      previous.disabled = !gallery.neighbour(-1);
      next.disabled = !gallery.neighbour(1);
      undo.disabled = !store.canUndo;
      redo.disabled = !store.canRedo;
      dark.title = appearance.theme === "dark" ? "Light colours" : "Dark colours";
      dark.setAttribute("aria-label", dark.title);
      fill(dark, icon(appearance.theme === "dark" ? "sun" : "moon"));
      lecture.setAttribute("aria-pressed", `${appearance.lecture}`);
    };
    this.refresh();
  }
}
