/** How the API tells bad input from any other failure. */

import type { Problem } from "#wasm/data";

/** The input is at fault: the message gives the place, the cause and the way out. */
export class InputError extends Error {
  override name = "InputError";
  /** For a bad scenario: its `path`, `line` and so on. */
  readonly detail: Problem | undefined;

  constructor(message: string, detail?: Problem) {
    super(message);
    this.detail = detail;
  }
}
