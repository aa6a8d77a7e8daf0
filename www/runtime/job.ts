/** A session's counterpart in the coordinator: its study, its transport, and the timing of its snapshots. */

import type { Goal, Study } from "#wasm";
import { calculationFailed, problemOf } from "./failure.ts";
import type { Action, FromJob, Load, Question, ToJob } from "./messages.ts";
import type { Task } from "./pool.ts";
import type { Snapshot, Wasm } from "./types.ts";

/** The longest wait for something to draw. Until then the last figure stays, so that axes do not flash empty. */
const FIRST_PICTURE_MILLISECONDS = 150;
/** The longest wait for the rest of a rough picture that has begun, building the models included. */
const PARTIAL_PICTURE_MILLISECONDS = 16;
const FRAME_MILLISECONDS = 16;
const REFRESH_MILLISECONDS = 80;
/** While the study runs flat out, it gets this many times as long as a snapshot takes to make and draw. */
const WORK_PER_DRAWING = 8;

/** `free` runs to the end at full speed; `playing` moves the target with the clock; `held` leaves it. */
type Motion = "free" | "playing" | "held";

export class Job {
  private study?: Study;
  private text = "";
  private goal: Goal = "panels";
  private quoted: string[] = [];
  private revision = 0;
  /** Counts the times that the study began anew, which makes the tasks that are out stale. */
  private generation = 0;
  private motion: Motion = "free";
  private rest: "paused" | "stopped" | null = null;
  private visible = true;
  /** Whether there are results that the session has not seen, and whether it is waiting for them. */
  private news: "none" | "some" | "awaited" = "none";
  /** Whether a snapshot is being drawn, and whether it is one that was waited for. */
  private drawing: false | "refresh" | "awaited" = false;
  /** Whether the last snapshot was of a study with nothing left to do. A sweep can end without a last task. */
  private sentDone = false;
  /** Whether the study has yet to be asked for any of its theory. */
  private unprepared = false;
  private askedAt = 0;
  private sentAt = 0;
  private snapshotMilliseconds = 0;
  private playedAt = 0;
  /** Where the estimate of the remaining time starts from. */
  private pace = { since: 0, progress: 0 };
  private readonly wasm: Wasm;
  private readonly send: (message: FromJob) => void;

  constructor(wasm: Wasm, send: (message: FromJob) => void) {
    this.wasm = wasm;
    this.send = send;
  }

  /** Whether somebody is looking at an old figure until this job has run a task. */
  get urgent(): boolean {
    return this.goal === "panels" && this.news === "awaited" && this.study?.picture() === 0;
  }

  receive(message: ToJob): void {
    switch (message.type) {
      case "load":
        this.revision = message.revision;
        this.load(message);
        break;
      case "act":
        this.revision = message.revision;
        this.act(message.action, message.count);
        break;
      case "show":
        this.visible = message.visible;
        this.restartClock();
        break;
      case "drawn":
        this.drawing = false;
        this.snapshotMilliseconds += message.milliseconds;
        break;
      case "ask":
        this.answer(message.ticket, message.question);
        break;
      case "close":
        this.generation += 1;
        this.study?.free();
        this.study = undefined;
    }
  }

  /** The next task, whose outcome goes through `guard` into the study. */
  nextTask(guard: (action: () => void) => void): Task | undefined {
    const { study } = this;
    if (!study || !this.visible || this.rest) return undefined;
    // Busy workers would take the cores from the threads that make and draw the picture that somebody is waiting for.
    const awaited = this.goal === "panels" && this.news === "awaited";
    const yielding = awaited
      ? this.untilSnapshot(study) <= 0
      : this.goal === "panels" && this.drawing === "awaited";
    const bytes = yielding ? undefined : study.nextTask(awaited && this.motion === "free");
    if (!bytes) return undefined;
    const generation = this.generation;
    const stale = () => generation !== this.generation;
    return {
      bytes,
      stale,
      done: (outcome) => stale() || guard(() => this.absorb(outcome)),
      failed: (cause) => stale() || guard(() => this.giveUp(cause)),
    };
  }

  /** Sends a snapshot and moves a playing run on, if it is time. Returns how soon to call again. */
  tick(): number {
    const study = this.study;
    if (!study) return Number.POSITIVE_INFINITY;
    if (this.news === "none" && study.isDone() && !this.sentDone && !this.rest) this.news = "some";
    const wait = this.untilSnapshot(study);
    if (wait > 0 && this.unprepared && this.urgent) {
      // The theory behind a snapshot is found when it is first asked for. Now this thread has the time, while workers run the paths.
      this.unprepared = false;
      study.notices();
      study.figures();
      return 0;
    }
    if (wait > 0) return wait;
    this.sendSnapshot(study);
    if (this.motion === "playing" && study.isDone() && !this.rest) {
      study.playOn((performance.now() - this.playedAt) / 1000);
      this.playedAt = performance.now();
      if (study.isAtEnd()) this.motion = "free";
      this.news = "some";
      return 0;
    }
    return Number.POSITIVE_INFINITY;
  }

  private load({ text, goal, heldAt, quoted, lastGood }: Load): void {
    const askedAt = performance.now();
    try {
      if (!this.study) {
        this.study = new this.wasm.Study(text, goal);
        if (heldAt !== null) this.hold(this.study, heldAt);
      } else if (!this.study.reload(text)) {
        this.generation += 1;
      }
      if (JSON.stringify(quoted) !== JSON.stringify(this.quoted)) {
        this.quoted = quoted;
        if (!this.study.ask(quoted)) this.generation += 1;
      }
    } catch (thrown) {
      const problem = problemOf(thrown);
      if (!problem.detail) throw new Error(problem.text, { cause: thrown });
      if (lastGood !== undefined) this.load({ text: lastGood, goal, heldAt, quoted });
      else this.news = "some";
      this.send({ type: "problem", revision: this.revision, problem, text, hasStudy: Boolean(this.study) });
      return;
    }
    this.unprepared = true;
    this.text = text;
    this.goal = goal;
    this.rest = null;
    if (this.study.isAtEnd()) this.motion = "free";
    this.awaitNews(askedAt);
  }

  private act(action: Action, count: number): void {
    const study = this.study;
    if (!study) return;
    const { step, steps } = study.status();
    const interrupted = this.rest !== null && this.motion === "free" && !study.isDone();
    this.rest = null;
    if (action === "stop") this.rest = "stopped";
    if (action === "reset") this.hold(study, 0);
    if (action === "step")
      this.hold(study, (this.motion === "free" && this.goal === "panels" ? 0 : step) + count);
    if (action === "finish") this.hold(study, steps);
    if (action === "pause") {
      // A playing run finishes its frame, so that all paths stand at one step.
      if (this.motion === "playing") this.motion = "held";
      else this.rest = "paused";
    }
    if (action === "play" && !interrupted && steps > 0) {
      if (this.motion === "free") this.hold(study, 0);
      this.motion = "playing";
    }
    this.awaitNews();
  }

  private hold(study: Study, step: number): void {
    study.setTarget(step);
    this.motion = study.isAtEnd() ? "free" : "held";
  }

  private awaitNews(askedAt = performance.now()): void {
    this.news = "awaited";
    this.askedAt = askedAt;
    this.restartClock();
  }

  private restartClock(): void {
    this.playedAt = performance.now();
    this.pace = {
      since: this.playedAt,
      progress: this.study?.status().progress ?? 0,
    };
  }

  private absorb(outcome: Uint8Array): void {
    this.study?.absorb(outcome);
    if (this.news === "none") this.news = "some";
  }

  private giveUp(cause: string): void {
    const text = calculationFailed(cause);
    this.send({
      type: "problem",
      revision: this.revision,
      problem: { text },
      text: this.text,
      hasStudy: true,
    });
    this.generation += 1;
    this.study?.restart();
    this.rest = "stopped";
    this.news = "none";
  }

  private answer(ticket: number, question: Question): void {
    if (!this.study) {
      this.send({ type: "answer", ticket, error: "No scenario has been loaded." });
      return;
    }
    if (question.method === "sheet") this.study.setExtent(question.extent);
    this.send({ type: "answer", ticket, value: this.study[question.method]() });
  }

  private untilSnapshot(study: Study): number {
    const now = performance.now();
    const settled = this.rest !== null || study.isDone();
    if (this.news === "awaited") {
      const picture = study.picture();
      if (settled || !this.visible || picture >= 1) return 0;
      return this.askedAt + (picture > 0 ? PARTIAL_PICTURE_MILLISECONDS : FIRST_PICTURE_MILLISECONDS) - now;
    }
    if (this.news === "none" || this.drawing || !this.visible) return Number.POSITIVE_INFINITY;
    if (settled) return this.motion === "playing" ? this.sentAt + FRAME_MILLISECONDS - now : 0;
    return this.sentAt + Math.max(REFRESH_MILLISECONDS, WORK_PER_DRAWING * this.snapshotMilliseconds) - now;
  }

  private sendSnapshot(study: Study): void {
    const started = performance.now();
    const status = study.status();
    const drawn = this.goal === "panels";
    const state = this.state(study);
    const snapshot: Snapshot = {
      ...status,
      text: this.text,
      state,
      secondsLeft: state === "running" ? this.secondsLeft(status.progress) : null,
      notices: drawn ? study.notices() : [],
      figures: drawn ? study.figures() : [],
      explanation: drawn ? study.explanation() : null,
      extent: study.extent(),
      values: drawn ? study.values() : {},
      answers: Object.fromEntries(study.answers().map((answer, at) => [this.quoted[at], answer])),
    };
    const heldAt = this.motion === "free" ? null : status.step;
    this.send({ type: "snapshot", revision: this.revision, snapshot, heldAt });
    this.drawing = this.news === "awaited" ? "awaited" : "refresh";
    this.news = "none";
    this.sentDone = study.isDone();
    this.sentAt = performance.now();
    this.snapshotMilliseconds = this.sentAt - started;
  }

  private state(study: Study): Snapshot["state"] {
    if (!study.isDone()) return this.rest ?? "running";
    return this.motion === "free" ? "done" : (this.rest ?? (this.motion === "held" ? "paused" : "running"));
  }

  private secondsLeft(progress: number): number | null {
    const seconds = (performance.now() - this.pace.since) / 1000;
    const gained = progress - this.pace.progress;
    return this.motion === "free" && seconds > 0.5 && gained > 0 ? (seconds * (1 - progress)) / gained : null;
  }
}
