/** How plots share a box. Lengths are in units of the type size. */

/** The area within a plot's axes looks best this much wider than tall. */
const BEST_ASPECT = 1.8;
/** What a plot's labels take. */
const LABELS = { width: 5, height: 7 };
/** A smaller plot cannot be read. */
const SMALLEST = { width: 15, height: 12.5 };
/** A plot in a single row is at least this wide, where the row is. */
const ROW_WIDTH = 22;

/**
 * The grid that gives `count` plots the best shape, or undefined if none leaves them large enough.
 * It has at most one `spare` cell.
 */
export function bestGrid(
  count: number,
  width: number,
  height: number,
): { columns: number; spare: number } | undefined {
  let best: { columns: number; spare: number; misfit: number } | undefined;
  for (let columns = 1; columns <= count; columns++) {
    const rows = Math.ceil(count / columns);
    const spare = columns * rows - count;
    if (spare > 1 || width / columns < SMALLEST.width || height / rows < SMALLEST.height) continue;
    const aspect = (width / columns - LABELS.width) / (height / rows - LABELS.height);
    const misfit = Math.abs(Math.log(aspect / BEST_ASPECT));
    if (!best || misfit < best.misfit) best = { columns, spare, misfit };
  }
  return best;
}

/** How many plots of a single row are in view at once. */
export function rowColumns(count: number, width: number): number {
  return Math.max(1, Math.min(count, Math.floor(width / ROW_WIDTH)));
}
