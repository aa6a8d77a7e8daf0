import type { Problem } from "./types.ts";

/** The problem, if what the module threw is its refusal of a scenario and not a crash. */
export function problemOf(thrown: unknown): Problem | undefined {
  return thrown instanceof Error && "detail" in thrown && thrown.detail
    ? { text: thrown.message, detail: thrown.detail }
    : undefined;
}
