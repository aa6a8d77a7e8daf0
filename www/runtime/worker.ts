/** The script of every thread. Its first message makes it the coordinator or a worker of the pool. */

import * as wasm from "#wasm";
import { Coordinator } from "./coordinator.ts";
import { defer } from "./defer.ts";
import { discard } from "./discard.ts";
import { explained } from "./failure.ts";
import { whenMemoryAllows } from "./memories.ts";
import type { FromWorker, Start, ToCoordinator, ToWorker } from "./messages.ts";

const thread = globalThis as unknown as Pick<MessagePort, "onmessage" | "postMessage">;

thread.onmessage = ({ data }: MessageEvent<Start>) => {
  if (data.port) work(data.module, data.port);
  else coordinate(data.module).catch(reportError);
};
// Chromium holds back messages to a thread until the page has heard that its script has ended. Sent from within the script,
// this would come before that news, and the first load would wait while the page builds its controls.
defer(() => thread.postMessage("started"));

async function coordinate(module: WebAssembly.Module): Promise<void> {
  const early: ToCoordinator[] = [];
  thread.onmessage = ({ data }) => early.push(data);
  await whenMemoryAllows(() => wasm.initSync({ module }));
  const coordinator = new Coordinator(wasm, (message) => thread.postMessage(message));
  thread.onmessage = ({ data }) => coordinator.receive(data);
  for (const message of early.splice(0)) coordinator.receive(message);
}

/** Runs tasks in order. It yields between them, so that it can drop one that has gone stale in its queue. */
function work(module: WebAssembly.Module, port: MessagePort): void {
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
      send({ type: "done", id, outcome }, [outcome.buffer as ArrayBuffer]);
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
  try {
    wasm.initSync({ module });
    send({ type: "ready" });
  } catch (error) {
    // The page has no memory to spare. The others do the work, or else the coordinator.
    send({ type: "failed", cause: explained(error).message });
  }
}
