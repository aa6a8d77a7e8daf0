/** Light and dark. */

export type Theme = "light" | "dark";

/** Matches while the reader's system is dark. */
export const prefersDark = matchMedia("(prefers-color-scheme: dark)");

export function resolveTheme(choice: Theme | "auto"): Theme {
  if (choice !== "auto") return choice;
  return prefersDark.matches ? "dark" : "light";
}
