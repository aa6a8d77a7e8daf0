/** A vector or a matrix as a grid of fields that takes a paste from a spreadsheet, MATLAB, NumPy or LaTeX. */

import { type Child, h, VERBATIM } from "../view/dom.ts";
import { arrayAt, type Cell, type Nested, readRows, shapeOf } from "./arrays.ts";
import { choice, row as formRow, lineField, numberField, refuse, stepper } from "./fields.ts";
import type { Edit, Form } from "./form.ts";

/** A larger grid would be slow to build, and no help to read. */
const MOST_CELLS = 900;
/** More matrices than this are shown one at a time. */
const MOST_SIDE_BY_SIDE = 4;
const MOVES: Record<string, [rows: number, columns: number]> = {
  ArrowUp: [-1, 0],
  ArrowDown: [1, 0],
  Enter: [1, 0],
  ArrowLeft: [0, -1],
  ArrowRight: [0, 1],
};

export interface GridOptions {
  /** 1 for a list, which lies in a row, and 2 for a matrix. */
  rank: 1 | 2;
  /** Whether to number the rows and the columns. */
  numbered?: boolean;
  /** Further edits that keep the scenario consistent when a paste gives the array this shape. */
  onReshape?: (shape: number[]) => Edit[];
}

export function grid(form: Form, path: string, label: string, options: GridOptions): HTMLElement {
  const { rank, numbered } = options;
  const array = arrayAt(form, path, rank);
  // Text that is no matrix stays text, so that it can be mended.
  if (typeof array === "string" && array !== "") return lineField(form, path, label);
  const asList = (value: Nested) => (Array.isArray(value) ? value : [value]);
  const rows = (rank === 1 ? [asList(array)] : asList(array).map(asList)) as Cell[][];
  const stored = (cells: Cell[][]) => (rank === 1 ? cells.flat() : cells);

  const paste = (event: ClipboardEvent, top: number, left: number) => {
    const text = event.clipboardData?.getData("text/plain") ?? "";
    if (!form.wasm.looksLikeMatrix(text) && "value" in form.wasm.readNumber(text)) return;
    event.preventDefault();
    const block = readRows(form, text);
    if (!Array.isArray(block))
      return refuse(event.target as HTMLElement, `Nothing was pasted. ${block.message}`);
    const whole = stored(pasted(rows, rank === 1 ? [block.flat()] : block, top, left));
    form.change([[path, whole], ...(options.onReshape?.(shapeOf(whole)) ?? [])]);
  };

  const cell = (value: Cell, row: number, column: number) => {
    const rowPath = rank === 1 ? path : `${path}.${row + 1}`;
    const cellPath = `${rowPath}.${column + 1}`;
    const edits = (typed: unknown): Edit[] => {
      rows[row][column] = typed as Cell;
      const isSingle = rank === 1 && rows[0].length === 1 && !Array.isArray(form.get(path));
      return [Array.isArray(form.get(rowPath)) ? [cellPath, typed] : [path, isSingle ? typed : stored(rows)]];
    };
    const name =
      rank === 1 ? `${label}, entry ${column + 1}` : `${label}, row ${row + 1}, column ${column + 1}`;
    const input = numberField(form, cellPath, name, { value, edits });
    const fit = () => input.style.setProperty("--length", `${Math.min(input.value.length, 24)}`);
    fit();
    input.addEventListener("input", fit);
    input.addEventListener("paste", (event) => paste(event, row, column));
    input.addEventListener("keydown", (event) => move(event, inputs, row, column));
    return input;
  };

  const size = rows.flat().length;
  if (size > MOST_CELLS || !form.affords(size)) {
    const placeholder = `${shapeOf(array).join(" × ")}: paste a new one here, or edit the text`;
    const onpaste = (event: ClipboardEvent) => paste(event, 0, 0);
    return h("input", {
      class: "field",
      "aria-label": label,
      "data-path": path,
      placeholder,
      onpaste,
      ...VERBATIM,
    });
  }
  const inputs: HTMLInputElement[][] = rows.map((cells, row) =>
    cells.map((value, column) => cell(value, row, column)),
  );
  const number = (index: number, scope: string) => h("th", { scope }, `${index + 1}`);
  const hasSide = numbered && rank === 2;
  const head =
    numbered && h("tr", {}, hasSide && h("td"), ...(rows[0] ?? []).map((_, index) => number(index, "col")));
  const body = inputs.map((cells, row) =>
    h("tr", {}, hasSide && number(row, "row"), ...cells.map((input) => h("td", {}, input))),
  );
  return h(
    "div",
    { class: "editor-grid", "data-path": path },
    h("table", { "aria-label": label }, head, ...body),
  );
}

/** A block that fits from its corner is laid over the entries there. Any other takes the place of them all. */
function pasted(rows: Cell[][], block: Cell[][], top: number, left: number): Cell[][] {
  const fits = block.every((cells, row) => left + cells.length <= (rows[top + row]?.length ?? 0));
  const isPart = top + left > 0 || (rows.length > 1 && (block.length === 1 || block[0].length === 1));
  if (!fits || !isPart) return block;
  return rows.map((cells, row) => cells.map((cell, column) => block[row - top]?.[column - left] ?? cell));
}

/** Arrow keys go from cell to cell, sideways only from the end of a cell's text or when all of it is selected. */
function move(event: KeyboardEvent, inputs: HTMLInputElement[][], row: number, column: number): void {
  if (!Object.hasOwn(MOVES, event.key) || event.shiftKey || event.altKey || event.ctrlKey || event.metaKey)
    return;
  const [down, across] = MOVES[event.key];
  const { selectionStart, selectionEnd, value } = inputs[row][column];
  const target = inputs[row + down]?.[column + across];
  if (!target || (across < 0 && selectionStart !== 0) || (across > 0 && selectionEnd !== value.length))
    return;
  event.preventDefault();
  target.focus();
  target.select();
}

/** The matrices of a list, such as one for each state. `each` is the word for their index. */
export function gridStack(form: Form, path: string, label: string, each: string): HTMLElement {
  const count = form.list(path).length;
  const matrix = (index: number, caption: Child) =>
    h("div", {}, caption, grid(form, `${path}.${index + 1}`, `${label}, ${each} ${index + 1}`, { rank: 2 }));
  const names = Array.from({ length: count }, (_, index) => `${each} ${index + 1}`);
  const stack = (...matrices: Child[]) => h("div", { class: "editor-stack", "data-path": path }, ...matrices);
  if (count <= MOST_SIDE_BY_SIDE)
    return stack(...names.map((name, index) => matrix(index, h("small", {}, name))));

  const picked = () => Math.min(form.chosen.get(path) ?? 0, count - 1);
  const slot = h("div", {}, matrix(picked(), null));
  const picker = choice(
    `${path} shown`,
    `${label}, ${each} shown`,
    { ...(names as object) },
    picked(),
    (index) => {
      form.chosen.set(path, Number(index));
      slot.replaceChildren(matrix(picked(), null));
    },
  );
  return stack(h("div", {}, picker, slot));
}

/** A row with a stepper for each of the sizes in `shape` from `first` on, if there are any. */
export function sizeRow(
  caption: string,
  label: string,
  shape: number[],
  first: number,
  onResize: (shape: number[]) => void,
): Child {
  const words =
    shape.length - first === 1 ? ["entries"] : ["matrices", "rows", "columns"].slice(first - shape.length);
  const steppers = shape.slice(first).flatMap((size, index) => {
    const resize = (count: number) => onResize(shape.map((old, at) => (at === first + index ? count : old)));
    return [index > 0 && "×", stepper(`${words[index]} of ${label}`, size, resize)];
  });
  return steppers.length > 0 && formRow(caption, ...steppers);
}

/** A choice between a number, a vector and a matrix, for the indices of `shape` from `first` on. */
export function rankChoice(
  path: string,
  label: string,
  shape: number[],
  first: number,
  onResize: (shape: number[]) => void,
): HTMLElement {
  const ranks = { 0: "number", 1: "vector", 2: "matrix", ...(shape.length - first > 2 && { 3: "matrices" }) };
  return choice(`${path} kind`, `Kind of ${label}`, ranks, Math.max(0, shape.length - first), (rank) =>
    onResize([...shape, 2, 2].slice(0, first + Number(rank))),
  );
}
