/** Starts the threads, replaces those that die, and routes messages between sessions and the coordinator. */

import { calculationFailed, THREAD_LOST } from "./failure.ts";
import type { FromCoordinator, Start, ToCoordinator } from "./messages.ts";
import { LiveSession } from "./session.ts";
import type { Runtime, Session, SessionOptions, Wasm } from "./types.ts";

/** A coordinator that dies this often without a word would do so for ever. */
const MAX_SILENT_DEATHS = 3;

export interface Thread<Message> {
  post(message: Message, transfer?: Transferable[]): void;
  terminate(): void;
}

/** What differs between browsers and Node. */
export interface Platform {
  wasm: Wasm;
  module: WebAssembly.Module;
  workers: number;
  startCoordinator(onMessage: (message: FromCoordinator) => void, onDeath: () => void): Thread<ToCoordinator>;
  startWorker(onDeath: () => void): Thread<Start>;
}

export class ThreadedRuntime implements Runtime {
  readonly wasm: Wasm;
  private readonly platform: Platform;
  private readonly sessions = new Map<number, LiveSession>();
  private readonly workers = new Map<number, Thread<Start>>();
  private coordinator: Thread<ToCoordinator>;
  private spawned = false;
  private lastId = 0;
  private silentDeaths = 0;
  private pageVisible = true;

  constructor(platform: Platform) {
    this.wasm = platform.wasm;
    this.platform = platform;
    this.coordinator = this.startCoordinator();
  }

  open(options: SessionOptions): Session {
    const id = ++this.lastId;
    const session = new LiveSession(
      {
        send: (message) => this.coordinator.post({ type: "job", session: id, message }),
        restart: () => this.restart(),
        hangUp: () => this.sessions.delete(id),
      },
      options,
    );
    session.setPageVisible(this.pageVisible);
    this.sessions.set(id, session);
    return session;
  }

  /** Starts the workers, unless they have been started. */
  spawn(): void {
    if (this.spawned) return;
    this.spawned = true;
    for (let count = 0; count < this.platform.workers; count++) this.startWorker();
  }

  /** Makes every figure rest while the page is hidden. */
  setPageVisible(visible: boolean): void {
    this.pageVisible = visible;
    for (const session of this.sessions.values()) session.setPageVisible(visible);
  }

  close(): void {
    for (const session of [...this.sessions.values()]) session.close();
    this.terminate();
  }

  private startCoordinator(): Thread<ToCoordinator> {
    const coordinator = this.platform.startCoordinator(
      (message) => coordinator === this.coordinator && this.receive(message),
      () => coordinator === this.coordinator && this.mourn(),
    );
    return coordinator;
  }

  private startWorker(): void {
    const worker = ++this.lastId;
    const { port1, port2 } = new MessageChannel();
    const thread = this.platform.startWorker(() => {
      if (this.workers.has(worker)) this.coordinator.post({ type: "lost", worker });
    });
    this.workers.set(worker, thread);
    thread.post({ module: this.platform.module, port: port1 }, [port1]);
    this.coordinator.post({ type: "worker", worker, port: port2 }, [port2]);
  }

  private receive(message: FromCoordinator): void {
    this.silentDeaths = 0;
    switch (message.type) {
      case "job":
        this.sessions.get(message.session)?.receive(message.message);
        break;
      case "spawn":
        this.spawn();
        break;
      case "replace":
        this.workers.get(message.worker)?.terminate();
        if (this.workers.delete(message.worker)) this.startWorker();
        break;
      case "crashed":
        this.sessions.get(message.session)?.abandon(calculationFailed(message.cause), true);
        this.restart();
    }
  }

  private mourn(): void {
    if (++this.silentDeaths < MAX_SILENT_DEATHS) this.restart();
    else for (const session of this.sessions.values()) session.abandon(calculationFailed(THREAD_LOST), true);
  }

  /** The workers go too: their channels end at the old coordinator. */
  private restart(): void {
    const spawned = this.spawned;
    this.terminate();
    this.coordinator = this.startCoordinator();
    if (spawned) this.spawn();
    for (const session of this.sessions.values()) session.recover();
  }

  private terminate(): void {
    this.coordinator.terminate();
    for (const worker of this.workers.values()) worker.terminate();
    this.workers.clear();
    this.spawned = false;
  }
}
