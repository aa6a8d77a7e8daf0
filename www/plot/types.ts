/** Places on a plot, and what a plot tells its owner. */

/** A position as fractions of the axes, from the lower left corner. */
export type Position = [across: number, up: number];

/** Left, top, width and height, in CSS pixels. */
export type Place = [number, number, number, number];

export type PanelKey = `${"x" | "y"}_${"scale" | "range"}` | "hide";

export interface PlotOptions {
  /** The reader changed a key of the panel; `undefined` removes it. The plot follows when it is next shown. */
  onChange?(key: PanelKey, value: string | string[] | number[] | undefined): void;
  /** The reader chose a start: each key of the scenario with its new value. */
  onPick?(edits: { path: string; value: number | number[] }[]): void;
  /** Draws the data alone and takes no input, for a thumbnail. */
  bare?: boolean;
}
