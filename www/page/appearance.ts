/** The reader's choice of light or dark, and lecture mode. Neither is part of a scenario or its link. */

import { attempt } from "../share/attempt.ts";
import { prefersDark, resolveTheme, type Theme } from "../view/theme.ts";

const STORAGE_KEY = "twoscale-theme";
const root = document.documentElement;

export class Appearance {
  /** Called after the theme or lecture mode has changed. */
  onChange = () => {};
  #chosen = storedTheme();
  #suggested: Theme | "auto" = "auto";

  constructor() {
    prefersDark.addEventListener("change", () => this.#apply());
    document.addEventListener("fullscreenchange", () => document.fullscreenElement || this.setLecture(false));
    this.#apply();
  }

  get theme(): Theme {
    return this.#chosen ?? resolveTheme(this.#suggested);
  }

  get lecture(): boolean {
    return root.hasAttribute("data-lecture");
  }

  /** The scenario's own theme, which holds until the reader chooses. */
  suggest(theme: Theme | "auto"): void {
    this.#suggested = theme;
    this.#apply();
  }

  toggleTheme(): void {
    const theme = this.theme === "dark" ? "light" : "dark";
    // Choosing what would show anyway goes back to following the system.
    this.#chosen = theme === resolveTheme(this.#suggested) ? undefined : theme;
    const chosen = this.#chosen;
    attempt(() =>
      chosen ? localStorage.setItem(STORAGE_KEY, chosen) : localStorage.removeItem(STORAGE_KEY),
    );
    this.#apply();
  }

  /** Where full screen is refused, the large layout still fills the window. */
  setLecture(on: boolean): void {
    root.toggleAttribute("data-lecture", on);
    if (on) root.requestFullscreen?.().catch(() => {});
    else if (document.fullscreenElement) document.exitFullscreen();
    this.onChange();
  }

  #apply(): void {
    root.dataset.theme = this.theme;
    this.onChange();
  }
}

function storedTheme(): Theme | undefined {
  const stored = attempt(() => localStorage.getItem(STORAGE_KEY));
  return stored === "light" || stored === "dark" ? stored : undefined;
}
