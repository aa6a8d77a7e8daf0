/** A session seen through promises: do something, then wait until it has come to rest. */

import type { Goal } from "#wasm";
import type { Problem, Runtime, Session, Snapshot } from "../runtime/types.ts";
import { InputError } from "./errors.ts";
import type { Watching } from "./types.ts";

/** A problem without a detail is a crash, not the input's fault. */
export function errorOf({ text, detail }: Problem): Error {
  return detail === undefined ? new Error(text) : new InputError(text, detail);
}

export class Driver {
  readonly session: Session;
  private listener?: { snapshot(snapshot: Snapshot): void; fail(error: unknown): void };

  constructor(runtime: Runtime, goal: Goal, held = false) {
    this.session = runtime.open({
      goal,
      held,
      onSnapshot: (snapshot) => this.listener?.snapshot(snapshot),
      onProblem: (problem) => this.listener?.fail(errorOf(problem)),
      onClose: () => this.listener?.fail(new Error("The run was closed.")),
    });
  }

  /** Resolves to the snapshot in which `action` has had its whole effect. A failure closes the session. */
  async settle(action: (session: Session) => void, { onProgress, signal }: Watching = {}): Promise<Snapshot> {
    const abort = () => this.listener?.fail(signal?.reason);
    signal?.addEventListener("abort", abort);
    try {
      signal?.throwIfAborted();
      return await new Promise((resolve, fail) => {
        const snapshot = (snapshot: Snapshot) => {
          try {
            onProgress?.({
              share: snapshot.progress,
              secondsLeft: snapshot.secondsLeft,
              cost: snapshot.cost,
            });
          } catch (error) {
            fail(error);
          }
          if (snapshot.state === "done" || snapshot.state === "paused") resolve(snapshot);
        };
        this.listener = { snapshot, fail };
        action(this.session);
      });
    } catch (error) {
      this.session.close();
      throw error;
    } finally {
      this.listener = undefined;
      signal?.removeEventListener("abort", abort);
    }
  }
}
