/** A simulation that moves only when it is told to. */

import type { Session } from "../runtime/types.ts";
import type { Driver, Watching } from "./driver.ts";
import { InputError } from "./errors.ts";
import type { SimulationReport } from "./reports.ts";

/** Its numbers do not depend on how the steps are divided among calls. Calls take effect in their order. */
export class Stepper {
  /** The step k that the paths have reached. */
  step = 0;
  /** The last step, `run.steps`. */
  readonly steps: number;
  readonly #driver: Driver;
  #queue: Promise<unknown> = Promise.resolve();
  #closed = false;

  constructor(driver: Driver, steps: number) {
    this.#driver = driver;
    this.steps = steps;
  }

  /** Moves every path `count` steps on, but not past the last, and resolves to the step reached. An abort closes the run. */
  async advance(count = 1, watching: Watching = {}): Promise<number> {
    if (!Number.isInteger(count) || count < 0)
      throw new InputError(`advance: ${count} is not a whole number of steps.`);
    return this.#move((session) => session.step(count), watching);
  }

  /** Goes back to step 0. The same steps then give the same numbers. */
  reset(): Promise<number> {
    return this.#move((session) => session.reset(), {});
  }

  /** The report at the step reached. */
  read(options: { curves?: boolean } = {}): Promise<SimulationReport> {
    return this.#enqueue(() => this.#driver.session.report(options) as Promise<SimulationReport>);
  }

  /** Frees the paths' memory. */
  close(): void {
    this.#closed = true;
    this.#driver.session.close();
  }

  #move(action: (session: Session) => void, watching: Watching): Promise<number> {
    return this.#enqueue(async () => {
      const snapshot = await this.#driver.settle(action, watching).catch((error) => {
        this.close();
        throw error;
      });
      this.step = snapshot.step;
      return this.step;
    });
  }

  #enqueue<T>(work: () => Promise<T>): Promise<T> {
    const result = this.#queue.then(() =>
      this.#closed ? Promise.reject(new Error("The run was closed.")) : work(),
    );
    this.#queue = result.catch(() => undefined);
    return result;
  }
}
