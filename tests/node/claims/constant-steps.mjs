// What the tries of the entries on constant steps claim. tries.test.mjs tells how to read this.

import { at, factor, near } from "../readings.mjs";

/** The spread of the first path's distance from its target, over the second half of the run, as a share of that distance. */
function blur(reading) {
  const path = reading.series("Tracking error", "a path");
  const radii = path.slice(path.length / 2).map(({ x, y }) => Math.hypot(x, y));
  const mean = (values) => values.reduce((sum, value) => sum + value) / values.length;
  return Math.sqrt(mean(radii.map((radius) => (radius / mean(radii) - 1) ** 2)));
}

/** An error in the corners of its map: lower left, lower right, upper left, upper right. */
function corners(reading, error) {
  const cells = reading.series("Mean squared error", error);
  const cell = (alpha, beta) => cells.find(({ x, y }) => x === alpha && y === beta).value;
  return [0.0002, 0.01].flatMap((beta) => [cell(0.01, beta), cell(0.3, beta)]);
}

/** A predicted bias as a multiple of the simulated one, at the step `alpha`. */
function predicted(reading, label, alpha) {
  const [theory, simulation] = [label, "simulation"].map((name) => at(reading.series("Bias", name), alpha).y);
  return theory / simulation;
}

/** The most by which the mean of x is behind that of y. */
function lag(reading) {
  const [x, y] = ["x", "y"].map((name) => reading.series("Paths", "mean", name));
  return Math.max(...y.map((point, place) => point.y - x[place].y));
}

const decoupled = (reading, part) => reading.series("decoupled", "simulation", part);
const averaged = (reading, group) => reading.series("Error of the", "simulation", group)[0].y;

export default {
  tracking: [
    {
      "far wider": (now, before) => factor(now, before, "mse_x") > 15,
      "averages the shaking away": (now) => now.number("mse_x/mse_y") > 50,
    },
    {
      "lags well behind": (now, before) => lag(now) > 2 * lag(before),
      "closer than before": (now, before) => factor(now, before, "mse_x") < 0.5,
    },
  ],
  "steady-state": [
    {
      "closer to their orders": (now, before) =>
        ["abs(slope_mse_x - 1)", "abs(slope_mse_y - power)"].every((miss) => factor(now, before, miss) < 0.6),
    },
    {
      "still sharp": (now) => now.series("Mean squared", "simulation").every(({ y, se }) => se < 0.02 * y),
      "lost in its error bar": (now, before) => {
        const [plain, subtracted] = [now, before].map((reading) => reading.series("Bias", "simulation")[0]);
        return plain.se > subtracted.y / 2 && subtracted.se < subtracted.y / 20;
      },
    },
  ],
  "lower-bound-mse": [
    {
      "takes longer to settle": (now, before) => {
        const [slower, usual] = [now, before].map(
          (reading) => at(reading.series("jitters", "mean", "y"), 1000).y,
        );
        return slower < usual / 2;
      },
      "at the same height": (now) => near(now.number("mean_y"), now.number("sqrt(alpha/(4pi))"), 0.03),
      "keeps its slope": (now) => near(now.number("slope_mse_y"), 1, 0.06),
      steepens: (now) => near(now.number("slope_mse_y_2"), 2, 0.06),
    },
    {
      "shakes with": (now, before) => factor(now, before, "mse_y - mean_y^2") > 4,
      "both slopes are near 1": (now) =>
        ["slope_mse_y", "slope_mse_y_2"].every((slope) => near(now.number(slope), 1, 0.06)),
    },
  ],
  "lower-bound-bias": [
    {
      "The bias halves": (now, before) => near(factor(now, before, "last_bias_y"), 0.5, 0.02),
      "leaves the paper’s dotted line": (now) => near(now.number("first_bias_y"), 0.01 / 16, 0.02),
    },
    {
      "stays where it was": (now, before) => near(factor(now, before, "last_bias_y"), 1, 0.02),
      "falls to a tenth": (now, before) => near(factor(now, before, "last_mse_y_2"), 0.1, 0.15),
      "errors part": (now, before) =>
        now.number("last_mse_y/last_mse_y_2") > 2 && before.number("last_mse_y/last_mse_y_2") < 1.25,
    },
  ],
  chase: [
    {
      narrows: (now) => near(now.number("sqrt(mse_x)"), 0.4 ** 2, 1e-6),
      "a fourth power": (now) => near(now.number("slope_mse_x"), 4, 1e-3),
    },
    {
      "The gap is": (now) => near(now.number("sqrt(mse_x)"), 0.4 ** 1.25, 1e-6),
      "on the way to the parabola": (now) => near(now.number("slope_mse_x"), 2.5, 1e-3),
    },
  ],
  "chase-circle": [
    {
      blurs: (now, before) => blur(now) > 2 * blur(before),
      "a little": (now, before) => near(factor(now, before, "tail_mse_x"), 1.2, 0.1),
    },
    {
      "grows thin": (now, before) => blur(now) < blur(before) / 2,
      "no smaller": (now, before) => near(factor(now, before, "tail_mse_x"), 1, 0.02),
    },
  ],
  "controlled-kernel": [
    {
      "The equilibrium moves": (now, before) => !near(factor(now, before, "y_star"), 1, 0.05),
      "works against curvature": (now) => now.number("memory_y*curvature_y") < 0,
      "over ten times smaller": (now, before) =>
        ["first_bias_y", "last_bias_y"].every((bias) => factor(now, before, bias) < 0.1),
      "falls short at the larger steps": (now) =>
        near(predicted(now, "first order", 0.004), 1, 0.25) && predicted(now, "first order", 0.1) < 2 / 3,
    },
    {
      "stays where it was": (now, before) => near(factor(now, before, "y_star"), 1, 1e-9),
      "about threefold": (now, before) =>
        ["memory_y", "curvature_y"].every((part) => near(factor(now, before, part), 3, 0.15)),
      "overshoots at the larger steps": (now) =>
        near(predicted(now, "≈ forecast", 0.004), 1, 0.25) && predicted(now, "≈ forecast", 0.06) > 4 / 3,
    },
  ],
  "step-size-map": [
    {
      "over tenfold": (now, before) => {
        const [kinked, smooth] = [now, before].map((reading) => corners(reading, "MSE_y"));
        return kinked[1] > 10 * kinked[0] && near(smooth[1], smooth[0], 0.25);
      },
      "stays as it was": (now, before) =>
        corners(now, "MSE_x").every((error, place) => near(error, corners(before, "MSE_x")[place], 0.15)),
    },
    {
      "about half in every corner": (now, before) =>
        ["MSE_x", "MSE_y"].every((name) =>
          corners(now, name).every((error, place) => near(error / corners(before, name)[place], 0.5, 0.25)),
        ),
      "its own step": (now) => {
        const [x, y] = [corners(now, "MSE_x"), corners(now, "MSE_y")];
        return x[1] > 20 * x[0] && near(x[2], x[0], 0.2) && y[2] > 20 * y[0] && near(y[1], y[0], 0.25);
      },
    },
  ],
  bounds: [
    {
      "almost all of the bound": (now) =>
        now.series("", "β^2/α^2 term")[0].y > 0.95 * now.number("bound_mse_x"),
      "hardly moves": (now, before) => near(factor(now, before, "tail_mse_x"), 1, 0.12),
    },
    {
      "The paths are the same": (now, before) => factor(now, before, "mse_y") === 1,
      twentyfold: (now, before) => near(factor(now, before, "bound_mse_y"), 20, 0.05),
    },
  ],
  decoupling: [
    {
      "over forty times smaller": (now, before) =>
        decoupled(before, "|s^x|")[0].y > 40 * decoupled(now, "|s^x|")[0].y,
      "from the first step": (now) => {
        const [x, y] = ["x", "y"].map((name) => now.series("Bias", "simulation", name));
        return x.every((point, place) => point.x > 2000 || near(point.y, y[place].y, 0.12));
      },
    },
    {
      "there is no bound": (now, before) =>
        !now.draws("decoupled", "Theorem 3") && before.draws("decoupled", "Theorem 3"),
      "dies out sooner": (now) => {
        const [fast, slow] = ["|s^x|", "|s^y|"].map(
          (part) => at(decoupled(now, part), 200).y / decoupled(now, part)[0].y,
        );
        return fast < slow / 10;
      },
    },
  ],
  extrapolation: [
    {
      triples: (now, before) => near(factor(now, before, "first_bias_y"), 3, 0.05),
      "cancels that part too": (now) => now.number("first_bias_y/first_extrapolated_bias_y") > 20,
      steeper: (now) => now.number("slope_extrapolated_bias_y - slope_bias_y") > 0.6,
    },
    {
      "stopped at the square of its bias": (now) =>
        near(averaged(now, "averaged"), now.number("first_bias_y^2"), 0.15),
      "almost tenfold": (now, before) =>
        near(
          averaged(before, "averaged and extrapolated") / averaged(now, "averaged and extrapolated"),
          9,
          0.2,
        ),
    },
  ],
};
