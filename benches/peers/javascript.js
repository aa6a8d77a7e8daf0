// The hand-written JavaScript peer, run as a worker: a job comes in, and the seconds and answers go out.
// Each model runs one path, and returns its sums over the tail: of both squared errors, and of the iterates.

const STRIDE = 40;
const isSampled = (k) => k % STRIDE === STRIDE / 2;
const sign = (probability) => (Math.random() < probability ? -1 : 1);

export const models = {
  lambert({ steps, centre }) {
    const [alpha, beta, target] = [0.01, 0.01 ** 1.5, centre[1]];
    let [x, y, u, v, sumX, sumY, errorX, errorY] = [0, 0, sign(0.5), sign(0.5), 0, 0, 0, 0];
    for (let k = 0; k < steps; k++) {
      u *= 1 - 2 * (Math.random() < 0.3);
      v *= 1 - 2 * (Math.random() < 0.3);
      const f = x - y + u;
      y -= beta * (2 * y - Math.exp(-y) - x + v);
      x -= alpha * f;
      if (2 * k < steps) continue;
      sumX += x;
      sumY += y;
      errorX += (x - y) * (x - y);
      errorY += (y - target) * (y - target);
    }
    return [errorX, errorY, sumX, sumY];
  },

  linear({ steps, alphas }) {
    let [x, y, s, sumX, sumY, errorX, errorY] = [2, -3, +(Math.random() >= 2 / 3), 0, 0, 0, 0];
    for (let k = 0; k < steps; k++) {
      s = +(Math.random() >= 0.625 + 0.125 * s);
      const f = (2.5 - 1.5 * s) * y + 3 * s * x - (3 - 9 * s);
      y -= (1 / (k + 1)) * ((-0.5 - 1.5 * s) * y - x - (4.5 * s - 1.5));
      x -= alphas[k] * f;
      if (2 * k < steps) continue;
      sumX += x;
      sumY += y;
      errorX += (x + 2 * y) * (x + 2 * y);
      errorY += y * y;
    }
    return [errorX, errorY, sumX, sumY];
  },

  circle({ steps }) {
    let [x1, x2, y1, y2, sumX1, sumX2, sumY1, sumY2, errorX] = [1, 0, 1, 0.1, 0, 0, 0, 0, 0];
    for (let k = 0; k < steps; k++) {
      const bits = (Math.random() * 4) | 0;
      const d1 = x1 - y1;
      const d2 = x2 - y2;
      const push = (d1 * d1 + d2 * d2) ** -0.45;
      const pull = Math.tanh(y1 * y1 + y2 * y2 - 1);
      x1 -= 0.01 * (d1 + 0.2 * (bits & 1) - 0.1);
      x2 -= 0.01 * (d2 + 0.1 * (bits & 2) - 0.1);
      y1 -= 0.001 * (d1 * push + y1 * pull);
      y2 -= 0.001 * (d2 * push + y2 * pull);
      if (2 * k < steps) continue;
      sumX1 += x1;
      sumX2 += x2;
      sumY1 += y1;
      sumY2 += y2;
      errorX += (x1 - y1) * (x1 - y1) + (x2 - y2) * (x2 - y2);
    }
    return [errorX, 0, sumX1, sumX2, sumY1, sumY2];
  },

  controlled({ steps, centre }) {
    let [x, y, u, sumX, sumY, errorX, errorY] = [0, 0, sign(5 / 11), 0, 0, 0, 0];
    for (let k = 0; k < steps; k++) {
      if (Math.random() < (u < 0 ? 0.6 / (1 + Math.exp(x - y)) : 0.5 / (1 + Math.exp(-y)))) u = -u;
      const f = (1.5 + 0.5 * u) * x - y + u;
      y -= 0.004 * (y + 0.3 * Math.tanh(x) - 0.5 + u * (1 + 0.2 * y));
      x -= 0.02 * f;
      if (2 * k < steps) continue;
      sumX += x;
      sumY += y;
      errorY += (y - centre[1]) * (y - centre[1]);
      if (!isSampled(k)) continue;
      const down = 0.5 / (1 + Math.exp(-y));
      let h = x;
      for (let i = 0; i < 3; i++) {
        const up = 0.6 / (1 + Math.exp(h - y));
        const mean = (up - down) / (up + down);
        const slope = (-2 * down * up * (1 - up / 0.6)) / ((up + down) * (up + down));
        h -= ((1.5 + 0.5 * mean) * h - y + mean) / (1.5 + 0.5 * mean + slope * (0.5 * h + 1));
      }
      errorX += STRIDE * (x - h) * (x - h);
    }
    return [errorX, errorY, sumX, sumY];
  },

  normal({ steps, centre }) {
    let [x, y, sumX, sumY, errorX, errorY] = [0, 0, 0, 0, 0, 0];
    for (let k = 0; k < steps; k++) {
      let a, b, square;
      do {
        a = 2 * Math.random() - 1;
        b = 2 * Math.random() - 1;
        square = a * a + b * b;
      } while (square >= 1);
      const scale = Math.sqrt((-2 * Math.log(square)) / square);
      const f = x + x * x * x - y + 0.5 * a * scale;
      y -= 0.002 * (2 * y - x - 1 + (1 + 0.5 * y) * b * scale);
      x -= 0.02 * f;
      if (2 * k < steps) continue;
      sumX += x;
      sumY += y;
      errorY += (y - centre[1]) * (y - centre[1]);
      if (!isSampled(k)) continue;
      let h = x;
      for (let i = 0; i < 3; i++) h -= (h + h * h * h - y) / (1 + 3 * h * h);
      errorX += STRIDE * (x - h) * (x - h);
    }
    return [errorX, errorY, sumX, sumY];
  },

  bandit({ steps, centre }) {
    let [x, y, spare, sumX, sumY, errorX, errorY] = [0, 0, 0, 0, 0, 0, 0];
    for (let k = 0; k < steps; k++) {
      let w = spare;
      if (k % 2 === 0) {
        const radius = Math.sqrt(-2 * Math.log(1 - Math.random()));
        const angle = 2 * Math.PI * Math.random();
        w = radius * Math.cos(angle);
        spare = radius * Math.sin(angle);
      }
      const probability = 1 / (1 + Math.exp(-y));
      const arm = +(Math.random() < probability);
      const surprise = 1 + arm + 0.5 * w - x;
      x += 0.05 * surprise;
      y -= 0.01 * (0.1 * y - surprise * (arm - probability));
      if (2 * k < steps) continue;
      sumX += x;
      sumY += y;
      errorY += (y - centre[1]) * (y - centre[1]);
      if (isSampled(k)) errorX += STRIDE * (x - 1 - 1 / (1 + Math.exp(-y))) ** 2;
    }
    return [errorX, errorY, sumX, sumY];
  },

  eigenvector({ steps, centre }) {
    const samples = Float64Array.of(2, 0.5, 0, 0, 1, 0.5, 0.5, 0, 1);
    let [x, y1, y2, y3, sumX, sumY1, sumY2, sumY3, errorX, errorY] = [1, 1, 0, 0, 0, 0, 0, 0, 0, 0];
    for (let k = 0; k < steps; k++) {
      const uniform = Math.random();
      const at = 3 * ((uniform >= 0.5) + (uniform >= 0.8));
      const along = samples[at] * y1 + samples[at + 1] * y2 + samples[at + 2] * y3;
      y1 -= 0.005 * (x * y1 - samples[at] * along);
      y2 -= 0.005 * (x * y2 - samples[at + 1] * along);
      y3 -= 0.005 * (x * y3 - samples[at + 2] * along);
      x -= 0.05 * (x - along * along);
      if (2 * k < steps) continue;
      sumX += x;
      sumY1 += y1;
      sumY2 += y2;
      sumY3 += y3;
      errorY += (y1 - centre[1]) ** 2 + (y2 - centre[2]) ** 2 + (y3 - centre[3]) ** 2;
      if (!isSampled(k)) continue;
      const h = 0.5 * (2 * y1 + y2 / 2) ** 2 + 0.3 * (y2 + y3 / 2) ** 2 + 0.2 * (y1 / 2 + y3) ** 2;
      errorX += STRIDE * (x - h) * (x - h);
    }
    return [errorX, errorY, sumX, sumY1, sumY2, sumY3];
  },

  price({ steps, centre, alphas, betas }) {
    let [x, y, season, sumX, sumY, errorX, errorY] = [1, 1, (4 * Math.random()) | 0, 0, 0, 0, 0];
    for (let k = 0; k < steps; k++) {
      season = (season + (Math.random() >= 0.7)) & 3;
      const f = x - (season + 1) * y ** -1.5;
      y -= betas[k] * (y - 1 - 0.5 * Math.log(1 + x));
      x -= alphas[k] * f;
      if (2 * k < steps) continue;
      sumX += x;
      sumY += y;
      errorY += (y - centre[1]) * (y - centre[1]);
      if (isSampled(k)) errorX += STRIDE * (x - 2.5 * y ** -1.5) ** 2;
    }
    return [errorX, errorY, sumX, sumY];
  },

  tdc(job) {
    const { features, reward, behavior, target } = job.scenario.mdp;
    const width = job.fast;
    return largePath(job, (z, s, action, t) => {
      const here = features[s];
      const there = features[t];
      let change = 0;
      let guess = 0;
      for (let i = 0; i < width; i++) {
        change += (0.9 * there[i] - here[i]) * z[width + i];
        guess += here[i] * z[i];
      }
      const rho = target[s][action] / behavior[s][action];
      const delta = rho * (reward[s][action] + change);
      for (let i = 0; i < width; i++) {
        z[i] += 0.1 * (delta - guess) * here[i];
        z[width + i] += 0.02 * delta * here[i] - 0.018 * rho * guess * there[i];
      }
    });
  },

  dense(job) {
    const [{ b1, b2 }, { A11, A12, A21, A22 }] = job.scenario.noise.map((source) => source.values);
    const join = (left, right) => left[0].map((row, i) => Float64Array.of(...row, ...right[0][i]));
    const [rows, size] = [[...join(A22, A21), ...join(A12, A11)], job.fast];
    const drift = new Float64Array(2 * size);
    return largePath(job, (z, _s, _action, t) => {
      for (let i = 0; i < 2 * size; i++) drift[i] = dot(rows[i], z);
      for (let i = 0; i < size; i++) {
        z[i] -= 0.05 * (drift[i] - b2[t][i]);
        z[size + i] -= 0.005 * (drift[size + i] - b1[t][i]);
      }
    });
  },
};

function dot(a, b) {
  let total = 0;
  for (let i = 0; i < a.length; i++) total += a[i] * b[i];
  return total;
}

/** One path of a linear model on a chain. `tables` are those that the Python peers compute. */
function largePath({ steps, fast, centre, tables }, update) {
  const { width, cuts, actions, targets, first, offset } = tables;
  const matrix = tables.matrix.map((row) => Float64Array.from(row));
  const [z, totals] = [0, 0].map(() => new Float64Array(centre.length));
  const uniform = Math.random();
  let [s, errorX, errorY] = [first.filter((sum) => sum <= uniform).length, 0, 0];
  for (let k = 0; k < steps; k++) {
    const scaled = Math.random() * width;
    const cell = s * width + (scaled | 0);
    const place = 2 * cell + (scaled - (scaled | 0) >= cuts[cell]);
    update(z, s, actions[place], targets[place]);
    s = targets[place];
    if (2 * k < steps) continue;
    for (let i = 0; i < z.length; i++) totals[i] += z[i];
    for (let i = fast; i < z.length; i++) errorY += (z[i] - centre[i]) * (z[i] - centre[i]);
    if (isSampled(k)) for (let i = 0; i < fast; i++) errorX += STRIDE * (dot(matrix[i], z) - offset[i]) ** 2;
  }
  return [errorX, errorY, ...totals];
}

/** Decaying step sizes, computed once for all paths. */
function sizes(steps, size, power, offset) {
  const all = new Float64Array(steps);
  for (let k = 0; k < steps; k++) all[k] = size * (k + offset) ** -power;
  return all;
}

function estimate(values) {
  const value = values.reduce((total, one) => total + one) / values.length;
  const scatter = values.reduce((total, one) => total + (one - value) ** 2, 0);
  return { value, se: Math.sqrt(scatter / (values.length - 1) / values.length) };
}

globalThis.onmessage = ({ data: job }) => {
  let [seconds, paths] = [Number.POSITIVE_INFINITY, []];
  for (let repeat = 0; repeat < 3; repeat++) {
    const began = performance.now();
    const { alpha, beta, alpha_power, beta_power, offset = 1 } = job.scenario.steps;
    if (alpha_power) job.alphas = sizes(job.steps, alpha, alpha_power, offset);
    if (beta_power < 1) job.betas = sizes(job.steps, beta, beta_power, offset);
    paths = Array.from({ length: job.paths }, () => models[job.name](job));
    seconds = Math.min(seconds, (performance.now() - began) / 1000);
  }
  const answers = paths[0].map((_, place) => estimate(paths.map((sums) => sums[place] / (job.steps / 2))));
  postMessage({ seconds, answers });
};
