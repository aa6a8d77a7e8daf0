/** Something that the reader must know to trust the numbers. */
export interface Notice {
  level: "info" | "warning";
  /** A stable name, such as `diverged` or `several-equilibria`. */
  kind: string;
  text: string;
}
