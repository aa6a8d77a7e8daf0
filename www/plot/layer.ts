/** A canvas with one of its pixels for each of the screen's. */

import type { Place } from "./types.ts";

export class Layer {
  readonly canvas = document.createElement("canvas");

  constructor(className: string) {
    this.canvas.className = className;
    this.release();
  }

  /** Clears the canvas, and returns a context that counts in CSS pixels. */
  begin([width, height]: [number, number], density: number): CanvasRenderingContext2D {
    const { canvas } = this;
    const [columns, rows] = [Math.round(width * density), Math.round(height * density)];
    if (canvas.width !== columns || canvas.height !== rows) [canvas.width, canvas.height] = [columns, rows];
    const context = canvas.getContext("2d") as CanvasRenderingContext2D;
    context.setTransform(columns / width, 0, 0, rows / height, 0, 0);
    context.clearRect(0, 0, width, height);
    return context;
  }

  /** Clears the canvas and gives back its memory. */
  release(): void {
    if (this.canvas.width > 0) [this.canvas.width, this.canvas.height] = [0, 0];
  }
}

/** Moves an absolutely positioned element. */
export function position({ style }: HTMLElement, [left, top, width, height]: Place): void {
  Object.assign(style, { left: `${left}px`, top: `${top}px`, width: `${width}px`, height: `${height}px` });
}

/** Calls `changed` whenever the screen's pixel density changes, as on another monitor, until `signal` aborts. */
export function watchDensity(changed: () => void, signal: AbortSignal): void {
  const again = () => {
    changed();
    watchDensity(changed, signal);
  };
  matchMedia(`(resolution: ${devicePixelRatio}dppx)`).addEventListener("change", again, {
    once: true,
    signal,
  });
}
