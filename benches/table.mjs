// Results as Markdown tables, printed row by row as they are measured.

/** Prints a title and a header, and returns a function that prints one row. Numbers get three digits. */
export function table(title, header) {
  const cell = (value) => (typeof value === "number" ? String(Number(value.toPrecision(3))) : value);
  const row = (...cells) => console.log(`| ${cells.map(cell).join(" | ")} |`);
  console.log(`\n${title}\n`);
  row(...header);
  row(...header.map(() => "---"));
  return row;
}

export function median(values) {
  return values.toSorted((a, b) => a - b)[Math.floor(values.length / 2)];
}
