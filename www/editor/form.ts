/** The scenario's text as the forms see it: values at dotted paths, and changes that keep its comments. */

import type { Explanation } from "#wasm";
import type { Wasm } from "../runtime/types.ts";
import type { LinesField } from "../view/lines.ts";
import type { Store } from "../view/store.ts";

/** A new value for a dotted path. `undefined` removes it. */
export type Edit = [path: string, value: unknown];
export type Kind = "lines" | "named" | "drifts";
export type Table = Record<string, unknown>;

export const isTable = (value: unknown): value is Table =>
  typeof value === "object" && value !== null && !Array.isArray(value);

/** Forms with more rows, or more cells in their grids, would take seconds to build. */
const MOST_ROWS = 3000;
const MOST_CELLS = 3000;

/** About how many rows the forms for `value` need. An array of numbers is one, however large. */
function rowsFor(value: unknown, key = ""): number {
  if (isTable(value))
    return Object.entries(value).reduce((sum, [name, item]) => sum + rowsFor(item, name), 1);
  const isList = Array.isArray(value) && /^(f|g|noise|compare|panel|curves|tries|sliders)$/.test(key);
  return isList ? value.reduce((sum: number, item) => sum + rowsFor(item), 1) : 1;
}

export class Form {
  readonly store: Store;
  readonly wasm: Wasm;
  /** What the last good scenario gave: its panels, its sliders and its chains. */
  running: Explanation | undefined;
  /** Choices that are no part of the scenario, such as which of many matrices is in view. */
  readonly chosen = new Map<string, number>();
  /** True while the store is told of a keystroke, which the field already shows. */
  isTyping = false;
  /** The path of the field that should have the focus once the forms are rebuilt. */
  wantedFocus: string | undefined;
  /** The field of the update lines, as it was last built. */
  linesField: LinesField | undefined;
  #cellsLeft = MOST_CELLS;
  #read: { text?: string; document?: Table } = {};

  constructor(store: Store, wasm: Wasm) {
    this.store = store;
    this.wasm = wasm;
  }

  /** The whole scenario, or `undefined` while the text is not TOML. */
  get document(): Table | undefined {
    const { text } = this.store;
    if (text !== this.#read.text) {
      try {
        this.#read = { text, document: this.wasm.fieldAt(text, "") as Table };
      } catch {
        this.#read = { text };
      }
    }
    return this.#read.document;
  }

  /** How the recursion is written: as update lines, as an MDP's named algorithm, or with f and g. */
  get kind(): Kind {
    return this.has("model.update") ? "lines" : this.has("mdp") ? "named" : "drifts";
  }

  /** The names of the variables, as their keys are written. */
  get variables(): string[] {
    return this.kind === "lines" ? Object.keys(this.table("variables")) : ["x", "y"];
  }

  /** False for text that is not TOML, or that is far past the limits of a scenario. */
  get hasForms(): boolean {
    return this.document !== undefined && rowsFor(this.document) <= MOST_ROWS;
  }

  /** Whether a grid may have so many cells, given those of the grids built since `startSection`. */
  affords(cells: number): boolean {
    if (cells > this.#cellsLeft) return false;
    this.#cellsLeft -= cells;
    return true;
  }

  startSection(): void {
    this.#cellsLeft = MOST_CELLS;
  }

  /** The value at a dotted path, in which lists count from 1. */
  get(path: string): unknown {
    let value: unknown = this.document;
    for (const part of path.split(".")) {
      if (Array.isArray(value)) value = value[Number(part) - 1];
      else value = isTable(value) && Object.hasOwn(value, part) ? value[part] : undefined;
    }
    return value;
  }

  has(path: string): boolean {
    return this.get(path) !== undefined;
  }

  /** The items at `path`. A lone value is one item. */
  list(path: string): unknown[] {
    const value = this.get(path) ?? [];
    return Array.isArray(value) ? value : [value];
  }

  /** The path of each item at `path`. */
  paths(path: string): string[] {
    const isList = Array.isArray(this.get(path));
    return this.list(path).map((_, index) => (isList ? `${path}.${index + 1}` : path));
  }

  table(path: string): Table {
    const value = this.get(path);
    return isTable(value) ? value : {};
  }

  /** The edit that puts `item` after the items at `path`. */
  appending(path: string, item: unknown): Edit {
    const items = this.list(path);
    return Array.isArray(this.get(path)) ? [`${path}.${items.length + 1}`, item] : [path, [...items, item]];
  }

  /** The edit that takes away one item or entry, and with the last of them their list or table. */
  removing(path: string): Edit {
    const parent = path.slice(0, Math.max(0, path.lastIndexOf(".")));
    return [parent && Object.keys(this.get(parent) ?? {}).length === 1 ? parent : path, undefined];
  }

  /** Records what is being typed. Keystrokes in one field are undone together. */
  type(...edits: Edit[]): void {
    this.isTyping = true;
    try {
      this.store.set(this.#edited(edits), `editor ${edits[0][0]}`);
    } finally {
      this.isTyping = false;
    }
  }

  /** Makes changes that alter the forms themselves, as one step of undo. */
  change(edits: Edit[], focus?: string): void {
    this.wantedFocus = focus;
    this.store.set(this.#edited(edits));
  }

  /** What to store for the text of a number field: a number if it is one, and else the formula as typed. */
  numberOf(text: string): number | string {
    const reading = this.wasm.readNumber(text);
    if (!("value" in reading)) return text;
    return Number.isFinite(Number(reading.value)) && /^[-+.\de]+$/i.test(reading.value)
      ? Number(reading.value)
      : text;
  }

  #edited(edits: Edit[]): string {
    return edits.reduce((text, [path, value]) => this.wasm.edit(text, path, value), this.store.text);
  }
}
