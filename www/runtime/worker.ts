/** The script of every thread. Its first message makes it the coordinator or a worker of the pool. */

import * as wasm from "#wasm";
import { Coordinator } from "./coordinator.ts";
import { defer } from "./defer.ts";
import { discard } from "./discard.ts";
import { explained } from "./failure.ts";
import type { FromWorker, Start, ToWorker } from "./messages.ts";

const thread = globalThis as unknown as Pick<MessagePort, "onmessage" | "postMessage">;

thread.onmessage = ({ data }: MessageEvent<Start>) => {
  wasm.initSync({ module: data.module });
  if (data.port) {
    work(data.port);
  } else {
    const coordinator = new Coordinator(wasm, (message) => thread.postMessage(message));
    thread.onmessage = (event) => coordinator.receive(event.data);
  }
};
thread.postMessage("started");

/** Runs tasks in order. It yields between them, so that it can drop one that has gone stale in its queue. */
function work(port: MessagePort): void {
  const queue = new Map<number, Uint8Array>();
  const send = (message: FromWorker, transfer: Transferable[] = []) => port.postMessage(message, transfer);

  function runNext(): void {
    const [next] = queue;
    if (!next) return;
    const [id, bytes] = next;
    queue.delete(id);
    try {
      const outcome = wasm.runTask(bytes);
      discard(bytes);
      // A small spent task leaves too. This thread makes so little garbage that tasks would pile up between collections.
      send(
        { type: "done", id, outcome },
        [outcome.buffer, bytes.buffer].filter((buffer) => buffer.byteLength > 0) as ArrayBuffer[],
      );
    } catch (error) {
      queue.clear();
      send({ type: "failed", cause: explained(error).message });
    }
  }

  port.onmessage = ({ data }: MessageEvent<ToWorker>) => {
    if (data.type === "task") {
      queue.set(data.id, data.bytes);
      defer(runNext);
    } else {
      for (const id of data.ids) if (queue.delete(id)) send({ type: "done", id });
    }
  };
  send({ type: "ready" });
}
