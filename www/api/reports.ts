/**
 * The shapes of the reports. Vectors are lists and matrices are lists of rows, also in one dimension.
 *
 * Rust builds a report as a tree of named parts, so these types are written by hand.
 * tests/node/reports.test.mjs checks real reports against them, key for key.
 */

import type { Notice } from "#wasm/data";

export type Vector = number[];
export type Matrix = number[][];

/**
 * `se` is the standard error: 0 without randomness, and otherwise `null` for a single path. It is also `null` where rare
 * outcomes were drawn too seldom, and the value may then be far off.
 */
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
}

/** The moments at one step. */
export interface StepMoments extends EstimatedMoments {
  measures: Record<string, Estimate<number> | null> | null;
}

/** The moments averaged over the second half of the steps. */
export interface TailMoments extends EstimatedMoments {
  /** The squared error of each path's own tail average. */
  averaged_mse_x: Estimate<number> | null;
  averaged_mse_y: Estimate<number> | null;
}

export type ExtrapolatedMoments = Pick<EstimatedMoments, "bias_x" | "bias_y" | "mse_y">;

/** What every report has. */
export interface Report<Case> {
  /** For each `null` that stands for a withheld result: its dotted path, and why. */
  reasons: Record<string, string>;
  notices: Notice[];
  /** With `[[compare]]`, each case. The report's other keys are then those of the first. */
  cases?: (Case & { label: string; reasons: Record<string, string> })[];
}

/** A vector's fast and slow parts. */
export interface Split {
  x: Vector;
  y: Vector;
}

export interface Covariance {
  x: Matrix;
  xy: Matrix;
  y: Matrix;
}

export interface Assumption {
  name: string;
  statement: string;
  /** Null if it could not be decided. */
  holds: boolean | null;
  evidence: string;
}

/** Numbers by name. One that is not finite is null. */
type Numbers<Name extends string> = Record<Name, number | null>;

export interface Stability {
  two_scale: boolean | null;
  equal_steps: boolean | null;
  some_ratio: boolean | null;
  /** The intervals of stable step ratios. An end that is null is infinite. */
  ratios: [from: number, to: number | null][] | null;
  ratios_scanned: boolean | null;
}

/** The limits under decaying steps. */
export interface Asymptotic
  extends Numbers<"min_beta" | "best_beta" | "mse_constant" | "wanted_error" | "sample_size"> {
  assumptions: Assumption[];
  sigma_x: Matrix | null;
  sigma_xy: Matrix | null;
  sigma_y: Matrix | null;
  /** With three or more step sizes: each variable's limit covariance, per unit of its own step. */
  sigma_by_variable: Record<string, Matrix> | null;
  remainder_exponents: Numbers<"x" | "xy" | "y"> | null;
  averaged_covariance: Matrix | null;
}

export interface SingleScale extends Numbers<"ratio" | "least_real_part" | "min_beta"> {
  stable: boolean;
  sigma: Covariance | null;
}

export interface Thresholds
  extends Numbers<
    | `${"alpha" | "beta" | "omega"}_star`
    | `${"riccati" | "sylvester"}_radius`
    | `epsilon_${0 | 1 | 2 | 5}`
    | `rate_${"fast" | "slow"}`
  > {
  lyapunov_fast: Matrix;
  lyapunov_slow: Matrix;
}

export interface MseBound extends Numbers<"limit" | "start" | `${"alpha" | "beta" | "ratio"}_term`> {
  constants: Vector;
}

/** The bounds under constant steps. */
export interface Bounds {
  box: { x: Matrix; y: Matrix; origin: "given" | "paths" | "guessed"; exit: Vector | null };
  assumptions: Assumption[];
  constants: Numbers<
    | `mu_${"f" | "g"}`
    | `lipschitz_${"f" | "g" | "vf" | "vg" | "kernel"}`
    | `size_${"f" | "g" | "h" | "iterates" | "noise"}`
    | "taylor"
    | "noise_outcomes"
  > | null;
  mse_x: MseBound | null;
  mse_y: MseBound | null;
  bias: Numbers<"limit" | "f1" | "f2" | "remainder" | "scale"> | null;
}

/** Numbers in a variable's own shape. A single number is a list of one. */
export type Shaped = number[] | Shaped[];

/** What a variable is. */
export interface Variable {
  shape: number[];
  role: "iterate" | "finite state" | "continuous state" | "constant";
  /** The key in `[steps]` that moves an iterate. */
  step: string | null;
  /** Which of x and y an iterate lies in. */
  part: "x" | "y" | null;
  /** Only for an iterate. */
  equilibrium?: Shaped | null;
  /** Only for an iterate: what `[theory] solution` declares. */
  solution?: Shaped | null;
  /** Only for a constant. */
  value?: Shaped;
}

/** An iterate has the exact moments after the last step. */
export interface TheoryVariable extends Variable {
  mean?: Shaped | null;
  bias?: Shaped | null;
  mse?: number | null;
}

export interface VariableMoments {
  mean: Estimate<Shaped> | null;
  bias: Estimate<Shaped> | null;
  /** The mean squared distance from the equilibrium or the declared solution, also for a fast variable. */
  mse: Estimate<number> | null;
}

/** An iterate has its moments after the last step, and over the `tail`. State has its `mean` after the last step. */
export interface SimulatedVariable extends Variable, Partial<VariableMoments> {
  tail?: VariableMoments;
}

/** An approximation. Without an equilibrium, `mse_x` is its only moment. */
export interface Forecast {
  bias_x: Vector | null;
  bias_y: Vector | null;
  mse_x: number | null;
  mse_y: number | null;
  mean_x: Vector;
  mean_y: Vector;
  covariance: Matrix;
}

export interface Theory {
  variables: Record<string, TheoryVariable>;
  linear: boolean | null;
  equilibrium: Split | null;
  jacobian: { xx: Matrix; xy: Matrix; yx: Matrix; yy: Matrix } | null;
  delta: Matrix | null;
  stationary_law: Vector | null;
  poisson: Matrix | null;
  noise_covariance: Covariance | null;
  stability: Stability | null;
  asymptotic: Asymptotic | null;
  single_scale: SingleScale | null;
  exact: Moments | null;
  exact_stationary: Moments | null;
  mean_square: { stable: boolean; spectral_radius: number | null } | null;
  first_order: (Moments & { memory: Split; curvature: Split; steps: Split; covariance: Matrix }) | null;
  forecast: Forecast | null;
  forecast_stationary: Forecast | null;
  decoupling: { riccati: Matrix; sylvester: Matrix; fast_block: Matrix; slow_block: Matrix } | null;
  thresholds: Thresholds | null;
  bounds: Bounds | null;
  /** What each result that is given is, by its key. */
  standing: Record<string, "exact" | "theorem" | "approximation">;
}

export interface Simulation {
  variables: Record<string, SimulatedVariable>;
  steps: number;
  paths: number;
  /** After the last step. Each entry is null if any path diverged. */
  final: StepMoments | null;
  /** Averaged over the second half of the steps. Each entry is null if any path diverged. */
  tail: TailMoments | null;
  diverged_paths: number;
  divergence?: { first_step: number; cause: string };
  /** Only if some paths diverged: the moments of the others, or null if there are none. */
  survivors?: { final: StepMoments | null; tail: TailMoments | null } | null;
  /** With `run.extrapolate`: the moments of the Richardson–Romberg iterate. */
  extrapolated?: { final: ExtrapolatedMoments | null; tail: ExtrapolatedMoments | null };
  /** With the option `curves`: the moments against k, over the paths that had not diverged by then. */
  curves?: (StepMoments & { k: number; diverged_paths: number })[];
}

/** A point that was not simulated has no `steps` or `paths`. One with no valid model has no theory either. */
export interface SweepPoint extends Partial<Omit<Simulation, "diverged_paths" | "curves">> {
  at: Record<string, number>;
  diverged_paths: number | null;
  /** Whether the point reached its steady state. Only settled points enter the slopes. */
  settled?: boolean | null;
  /** About how much of a bias or an MSE may be rounding or what is left of the start. */
  residue?: Numbers<"bias" | "mse">;
  first_order?: Moments | null;
  exact_stationary?: Moments | null;
  exact?: Moments | null;
  reasons: Record<string, string>;
}

/** The slope of a line fitted on log-log axes, with its 95% interval. */
export interface Slope {
  slope: number;
  low: number;
  high: number;
}

export interface Sweep {
  variables: Record<string, Variable>;
  points: SweepPoint[];
  /** For a sweep over one number: how each moment scales with it. Biases enter by their norm. */
  slopes:
    | (Record<keyof Moments, Slope | null> & Partial<Record<`extrapolated_bias_${"x" | "y"}`, Slope | null>>)
    | null;
}

export type TheoryReport = Theory & Report<Theory>;
export type SimulationReport = Simulation & Report<Simulation>;
export type SweepReport = Sweep & Report<Sweep>;
