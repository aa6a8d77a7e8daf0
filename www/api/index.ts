/** What the API exports in browsers and in Node alike. */

export type { Notice } from "../runtime/types.ts";
export type { Progress, Watching } from "./driver.ts";
export { InputError } from "./errors.ts";
export type * from "./reports.ts";
export type { Stepper } from "./stepper.ts";
export type * from "./twoscale.ts";
