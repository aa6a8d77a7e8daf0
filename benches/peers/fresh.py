"""The algorithms on which twoscale was not tuned."""

from typing import Any

import numpy as np

from model import Model, State, shared
from tabular import ACTIONS, table_across_paths, table_loops


def metropolis(xp: Any, where: Any, job: Any) -> Model:
    gamma = xp.asarray((np.arange(job["steps"]) + 10.0) ** -0.7)

    def step(state: State, k: Any, r: Any) -> State:
        scale, mean, variance, x = state
        y = x + xp.sqrt(xp.exp(scale) * variance) * r[1]
        acceptance = xp.exp(xp.minimum((x * x - 1) ** 2 - (y * y - 1) ** 2, 0.0))
        x = where(r[0] < acceptance, y, x)
        size, offset = gamma[k], x - mean
        variance = variance + size * (offset * offset - variance)
        return scale + size * (acceptance - 0.44), mean + size * offset, variance, x

    return Model(lambda r: (0 * r[0], 0 * r[0], 0 * r[0] + 1, 0 * r[0]), step, uniforms=1, normals=1, size=3)


def spsa_sizes(xp: Any, job: Any) -> State:
    """The width of the perturbation, and the step size divided by twice that."""
    k = np.arange(job["steps"], dtype=float)
    width = 0.1 / (k + 1) ** 0.101
    return xp.asarray(width), xp.asarray(0.5 / (k + 101) ** 0.602 / (2 * width))


@shared
def quartic(v: Any) -> Any:
    return v * v * (1 + v * (0.1 + 0.01 * v))


def spsa(xp: Any, _where: Any, job: Any) -> Model:
    """One draw picks the ten signs, and their product with B, from tables."""
    (widths, gains), matrix = spsa_sizes(xp, job), np.transpose(job["scenario"]["params"]["B"])
    table = 2.0 * ((np.arange(1024)[:, None] >> np.arange(10)) & 1) - 1
    signs, shifts, matrix = map(xp.asarray, (table, table @ matrix, matrix))

    def step(state: State, k: Any, r: Any) -> State:
        pick = xp.int64(1024 * r[0])
        centre, shift = state[0] @ matrix, widths[k] * shifts.take(pick, axis=0, mode="clip")
        difference = (quartic(centre + shift) - quartic(centre - shift)) @ xp.ones(10) + 0.1 * (r[1] - r[2])
        return (state[0] - (gains[k] * difference)[:, None] * signs.take(pick, axis=0, mode="clip"),)

    return Model(lambda r: (xp.ones((len(r[0]), 10)),), step, uniforms=1, normals=2, size=1)


def spsa_loops(xp: Any, _where: Any, job: Any) -> Model:
    """An entry of B·θ is a tenth of the sum of θ from there on. One draw gives all ten signs."""
    widths, gains = spsa_sizes(xp, job)

    def step(z: Any, k: int, r: Any) -> None:
        bits, width = int(1024 * r[0]), 0.1 * widths[k]
        centre, shift, difference = 0.0, 0.0, 0.1 * (r[1] - r[2])
        for i in range(9, -1, -1):
            centre += 0.1 * z[i]
            shift += width if (bits >> i) & 1 else -width
            difference += quartic(centre + shift) - quartic(centre - shift)
        change = gains[k] * difference
        for i in range(10):
            z[i] -= change if (bits >> i) & 1 else -change

    return Model(lambda _r: np.ones(10), step, uniforms=1, normals=2, size=10, is_across_paths=True)


START, GOAL, ENTRIES = 30, 37, 70 * ACTIONS


def gridworld(xp: Any, job: Any) -> State:
    """By entry of Q: the first entry of the next state's row, and 0 if the episode ends or else 1."""
    params = job["scenario"]["params"]
    row, column, action = np.unravel_index(np.arange(ENTRIES), (7, 10, ACTIONS))
    row = np.clip(row + np.take(params["down"], action) - np.take(params["wind"], column), 0, 6)
    target = 10 * row + np.clip(column + np.take(params["right"], action), 0, 9)
    return xp.asarray(ACTIONS * np.where(target == GOAL, START, target)), xp.asarray(1.0 * (target != GOAL))


def epsilon_greedy(xp: Any, where: Any) -> Any:
    """An action, from its values and one uniform draw. Of equal values the first is the best."""

    def choose(q0: Any, q1: Any, q2: Any, q3: Any, uniform: Any) -> Any:
        best = where(xp.maximum(q2, q3) > xp.maximum(q0, q1), 2 + (q3 > q2), 0 + (q1 > q0))
        return where(uniform < 0.1, xp.int64(40 * uniform), best)

    return shared(choose)


def sarsa(xp: Any, where: Any, job: Any) -> Model:
    """The position is the entry of the present state and action."""
    (rows, goes_on), choose = gridworld(xp, job), epsilon_greedy(xp, where)

    def learn(q: Any, corners: Any, entry: Any, u: Any) -> tuple[Any, Any, Any]:
        at, row = corners + entry, corners + rows[entry]
        ahead = row + choose(q[row], q[row + 1], q[row + 2], q[row + 3], u)
        return at, 0.5 * (-1 + goes_on[entry] * q[ahead] - q[at]), ahead - corners

    return table_across_paths(xp, job, ENTRIES, lambda u: xp.full(len(u), START * ACTIONS, int), learn)


def sarsa_loops(xp: Any, where: Any, job: Any) -> Model:
    (rows, goes_on), choose = gridworld(xp, job), epsilon_greedy(xp, where)

    def learn(z: Any, entry: float, u: float) -> tuple[Any, Any, Any]:
        at = np.uint32(entry)
        row = np.uint32(rows[at])
        ahead = np.uint32(row + choose(z[row], z[row + 1], z[row + 2], z[row + 3], u))
        return at, 0.5 * (-1 + goes_on[at] * z[ahead] - z[at]), ahead

    return table_loops(job, ENTRIES, shared(lambda _u: START * ACTIONS), shared(learn))
