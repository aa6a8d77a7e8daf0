/** The shapes of the reports. Vectors are lists and matrices are lists of rows, also in one dimension. */

import type { Notice } from "../runtime/notice.ts";

export type Vector = number[];
export type Matrix = number[][];

/** `se` is the standard error: 0 without randomness, and otherwise `null` for a single path. */
export interface Estimate<Value> {
  value: Value;
  se: Value | null;
}

export interface Moments {
  bias_x: Vector | null;
  bias_y: Vector | null;
  mse_x: number | null;
  mse_y: number | null;
}

export interface EstimatedMoments {
  bias_x: Estimate<Vector> | null;
  bias_y: Estimate<Vector> | null;
  mse_x: Estimate<number> | null;
  mse_y: Estimate<number> | null;
  mean_x: Estimate<Vector> | null;
  mean_y: Estimate<Vector> | null;
  measures: Record<string, Estimate<number> | null>;
}

/** What every report has. */
export interface Report<Case> {
  /** For each `null` that stands for a withheld result: its dotted path, and why. */
  reasons: Record<string, string>;
  notices: Notice[];
  /** With `[[compare]]`, each case. The report's other keys are then those of the first. */
  cases?: (Case & { label: string; reasons: Record<string, string> })[];
}

export interface Theory {
  linear: boolean;
  equilibrium: { x: Vector; y: Vector } | null;
  jacobian: { xx: Matrix; xy: Matrix; yx: Matrix; yy: Matrix } | null;
  delta: Matrix | null;
  noise_covariance: { x: Matrix; xy: Matrix; y: Matrix } | null;
  stability: { two_scale: boolean | null; equal_steps: boolean | null; some_ratio: boolean | null } | null;
  asymptotic: {
    sigma_x: Matrix | null;
    sigma_xy: Matrix | null;
    sigma_y: Matrix | null;
    min_beta: number | null;
    best_beta: number | null;
  } | null;
  exact: Moments | null;
  exact_stationary: Moments | null;
  first_order: Moments | null;
  decoupling: { riccati: Matrix; sylvester: Matrix } | null;
  /** The assumptions, bounds and thresholds that the manual lists. */
  [further: string]: unknown;
}

export interface Simulation {
  steps: number;
  paths: number;
  /** After the last step. Null if any path diverged. */
  final: EstimatedMoments | null;
  /** Averaged over the second half of the steps. Null if any path diverged. */
  tail: EstimatedMoments | null;
  diverged_paths: number;
  divergence?: { first_step: number; cause: string };
  /** Only if some paths diverged: the moments of the others. */
  survivors?: { final: EstimatedMoments | null; tail: EstimatedMoments | null };
  /** With `run.extrapolate`: the moments of the Richardson–Romberg iterate. */
  extrapolated?: { final: EstimatedMoments | null; tail: EstimatedMoments | null };
  /** With the option `curves`: the moments against k, over the paths that had not diverged by then. */
  curves?: (EstimatedMoments & { k: number; diverged_paths: number })[];
  [further: string]: unknown;
}

export interface SweepPoint extends Partial<Simulation> {
  at: Record<string, number>;
  /** Whether the point reached its steady state. Only settled points enter the slopes. */
  settled: boolean | null;
  /** About how much of a bias or an MSE may be rounding or what is left of the start. */
  residue: { bias: number; mse: number };
  first_order: Moments | null;
  exact_stationary: Moments | null;
  exact: Moments | null;
  reasons: Record<string, string>;
}

/** The slope of a line fitted on log-log axes, with its 95% interval. */
export interface Slope {
  slope: number;
  low: number;
  high: number;
}

export interface Sweep {
  points: SweepPoint[];
  /** For a sweep over one number: how each moment scales with it. Biases enter by their norm. */
  slopes: Record<keyof Moments, Slope | null> | null;
}

export type TheoryReport = Theory & Report<Theory>;
export type SimulationReport = Simulation & Report<Simulation>;
export type SweepReport = Sweep & Report<Sweep>;
