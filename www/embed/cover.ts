/** What lies over an element until its figure is live: a picture of that figure, or a line of text. */

import { galleryPicture } from "../share/pictures.ts";
import { fill, h } from "../view/dom.ts";
import { resolveTheme, themeNamed } from "../view/theme.ts";
import { linkOf } from "./source.ts";

/** In a box that is narrower or lower than this, only the first panel can be read. */
const SMALL = { width: 520, height: 280 };
/** The engine waits no longer than this for the picture, which has the network to itself until then. */
const HEAD_START_MILLISECONDS = 2000;

export class Cover {
  readonly element = h("div", { class: "cover" });
  /** Whether it has a picture, which may still be on its way. */
  pictured = false;
  /** Settles once the picture that was asked for has come, or failed. */
  arrived: Promise<unknown> = Promise.resolve();

  #host: HTMLElement;
  #picture = h("div", { class: "picture" });
  #text = h("p", { class: "waiting" });
  /** The gallery's picture, whose file depends on the element's size. */
  #gallery?: { image: HTMLImageElement; file(small: boolean): string; forPaper?: string };

  constructor(host: HTMLElement) {
    this.#host = host;
    this.element.append(this.#picture, this.#text);
    // A frame in a process of its own learns its size late, and a hidden element has none until it shows.
    new ResizeObserver(() => this.#fitPicture()).observe(host);
  }

  /** Shows the picture that the author put inside the element, or else the gallery's own from `site`. */
  showPicture(site: string): void {
    const host = this.#host;
    const own = host.querySelector("img, svg");
    const changed = host.hasAttribute("set") || host.hasAttribute("panels");
    const known = site && !own && !changed ? galleryPicture(linkOf(host) ?? "") : undefined;
    const choice = themeNamed(host.getAttribute("theme") ?? known?.theme) ?? "auto";
    const theme = resolveTheme(choice);
    this.element.dataset.theme = theme;
    this.#gallery = known && {
      image: h("img", { alt: known.title }),
      file: (small) => site + known.file(theme, small),
      forPaper: site + known.file(choice === "dark" ? "dark" : "light"),
    };
    fill(this.#picture, own ? h("slot") : this.#gallery?.image);
    this.#setPictured(Boolean(own ?? known));
    if (own instanceof HTMLImageElement) this.#await(own);
    this.#fitPicture();
  }

  /** Fetches the picture with all panels and in the colours for paper, since printing waits for no request. */
  preparePaper(): void {
    if (!this.#gallery) return;
    const { image: shown, forPaper: src } = this.#gallery;
    this.#gallery.forPaper = undefined;
    if (!src || src === shown.getAttribute("src")) return;
    const onload = () => shown.isConnected && shown.before(image);
    const image = h("img", { class: "printed", src, alt: shown.alt, onload });
  }

  /** The picture is no longer true to the scenario. */
  dropPicture(): void {
    this.#gallery = undefined;
    fill(this.#picture);
    this.#setPictured(false);
  }

  showWaiting(): void {
    this.#text.removeAttribute("role");
    fill(
      this.#text,
      h("span", { class: "printed" }, "This figure had not loaded. Scroll to it, and print again."),
      h("span", {}, "Loading the figure…"),
    );
    this.element.hidden = false;
  }

  showError(message: string): void {
    this.#text.setAttribute("role", "alert");
    fill(this.#text, message);
    this.element.hidden = false;
  }

  lift(): void {
    this.element.hidden = true;
  }

  /** Asks for the gallery's picture once the element has a size. */
  #fitPicture(): void {
    if (!this.#gallery || this.#gallery.image.hasAttribute("src")) return;
    const { clientWidth: width, clientHeight: height } = this.#host;
    if (width === 0) return;
    const { image, file } = this.#gallery;
    image.src = file(width < SMALL.width || height < SMALL.height);
    this.#await(image);
  }

  #await(image: HTMLImageElement): void {
    this.arrived = new Promise((settled) => {
      const check = () => {
        const isShown = this.#picture.contains(image) || this.#host.contains(image);
        if (isShown) this.#setPictured(image.naturalWidth > 0);
        settled(undefined);
      };
      if (image.complete) check();
      for (const type of ["load", "error"]) image.addEventListener(type, check, { once: true });
      setTimeout(settled, HEAD_START_MILLISECONDS);
    });
  }

  #setPictured(pictured: boolean): void {
    this.pictured = pictured;
    this.element.classList.toggle("pictured", pictured);
  }
}
