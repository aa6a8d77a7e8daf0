/** A session seen through promises: do something, then wait until it has come to rest. */

import type { Goal, Runtime, Session, Snapshot } from "../runtime/types.ts";
import { errorOf } from "./errors.ts";

export interface Progress {
  /** The share of the work that is done, from 0 to 1. */
  share: number;
  /** The time that the rest will take, once enough has run to tell. */
  secondsLeft: number | null;
  /** All the work, in updates of one path. */
  cost: number;
}

export interface Watching {
  onProgress?(progress: Progress): void;
  /** Ends the work, and rejects with the signal's reason. */
  signal?: AbortSignal;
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
