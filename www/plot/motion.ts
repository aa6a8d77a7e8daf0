/** The clock of an animated figure, with its button and its slider. */

import { h } from "../view/dom.ts";

/** One pass through the timeline, and the rest at its end, in milliseconds. */
const DURATION = 12_000;
const REST = 1_200;

export class Motion {
  /** From 0 to 1. A reader who asks for reduced motion sees the end, and can play or scrub. */
  time = 1;
  #playing = false;
  #running = false;
  #request = 0;
  #moved: () => void;
  #button = h("button", { type: "button", class: "plot-play", onclick: () => this.toggle() });
  #slider = h("input", {
    type: "range",
    min: 0,
    max: 1,
    step: 0.005,
    "aria-label": "Time of the animation",
    oninput: () => {
      this.time = this.#slider.valueAsNumber;
      this.#setPlaying(false);
      this.#moved();
    },
  });
  readonly element = h("div", { class: "plot-motion", hidden: true }, this.#button, this.#slider);

  constructor(moved: () => void, signal: AbortSignal) {
    this.#moved = moved;
    const reduced = matchMedia("(prefers-reduced-motion: reduce)");
    reduced.addEventListener("change", () => this.#setPlaying(!reduced.matches), { signal });
    signal.addEventListener("abort", () => this.setRunning(false));
    this.#setPlaying(!reduced.matches);
  }

  /** The clock runs only while there is an animation, and someone may be looking at it. */
  setRunning(running: boolean): void {
    if (running === this.#running) return;
    this.#running = running;
    this.#setPlaying(this.#playing);
  }

  toggle(): void {
    this.#setPlaying(!this.#playing);
  }

  #setPlaying(playing: boolean): void {
    this.#playing = playing;
    this.#button.setAttribute("aria-label", playing ? "Pause the animation" : "Play the animation");
    this.#button.dataset.playing = `${playing}`;
    this.#slider.valueAsNumber = this.time;
    cancelAnimationFrame(this.#request);
    if (!playing || !this.#running) return;
    const start = performance.now() - (this.time % 1) * DURATION;
    const frame = () => {
      this.time = Math.min(1, ((performance.now() - start) % (DURATION + REST)) / DURATION);
      this.#slider.valueAsNumber = this.time;
      this.#request = requestAnimationFrame(frame);
      this.#moved();
    };
    this.#request = requestAnimationFrame(frame);
  }
}
