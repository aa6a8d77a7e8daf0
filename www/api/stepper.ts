/** A simulation that moves only when it is told to. */

import type { Session } from "../runtime/types.ts";
import type { Driver } from "./driver.ts";
import { InputError } from "./errors.ts";
import type { SimulationReport } from "./reports.ts";
import type { Stepper, Watching } from "./types.ts";

export class HeldRun implements Stepper {
  step = 0;
  readonly steps: number;
  readonly #driver: Driver;
  #queue: Promise<unknown> = Promise.resolve();
  #closed = false;

  constructor(driver: Driver, steps: number) {
    this.#driver = driver;
    this.steps = steps;
  }

  async advance(count = 1, watching: Watching = {}): Promise<number> {
    if (!Number.isInteger(count) || count < 0)
      throw new InputError(`advance: ${count} is not a whole number of steps.`);
    return this.#move((session) => session.step(count), watching);
  }

  reset(): Promise<number> {
    return this.#move((session) => session.reset(), {});
  }

  read(): Promise<SimulationReport> {
    return this.#enqueue(() => this.#driver.session.report() as Promise<SimulationReport>);
  }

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
