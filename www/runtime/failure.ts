/** What the module throws: its refusal of a scenario, which is the input's fault, or a failure, which is not. */

import { takePanic } from "#wasm";
import type { Problem } from "./types.ts";

/** What was thrown, as an error that says why. A panic ends in a trap, whose own message is just "unreachable". */
export function explained(thrown: unknown): Error {
  const panic = thrown instanceof WebAssembly.RuntimeError ? takePanic() : undefined;
  if (panic !== undefined) return new Error(panic, { cause: thrown });
  return thrown instanceof Error ? thrown : new Error(String(thrown));
}

/** What was thrown, as a problem. Only a refusal has a `detail`. */
export function problemOf(thrown: unknown): Problem {
  const { message, detail }: Error & Pick<Problem, "detail"> = explained(thrown);
  return { text: message, detail };
}

/** The message for a calculation that ended because of `cause`, which is a whole sentence. */
export function calculationFailed(cause: string): string {
  return `The calculation failed. ${cause}`;
}

/** The cause for a thread that has gone without a word. */
export const THREAD_LOST =
  "A background thread stopped. The device may be short of memory: try fewer points, paths or variables.";
