"""The Numba peer: compiled loops over paths and steps."""

from collections.abc import Callable
from typing import Any

import numpy as np
from numba import njit

import large
from models import SMALL, State

compiled: Any = njit(fastmath=True, error_model="numpy")


@compiled
def where(condition: bool, yes: float, no: float) -> float:
    return yes if condition else no


def small(job: Any) -> Callable[[], State]:
    model = SMALL[job["name"]](np, where)
    start, step, error = map(compiled, (model.start, model.step, model.error))
    uniforms, draws, size, stride = model.uniforms, model.uniforms + model.normals, model.size, model.stride
    fast, centre = job["fast"], tuple(map(float, job["centre"]))

    @compiled
    def draw(rng: Any, r: Any) -> None:
        for i in range(draws):
            r[i] = rng.random() if i < uniforms else rng.standard_normal()

    @compiled
    def run(rng: Any, steps: int, paths: int) -> State:
        sums, r = np.zeros((paths, size + 2)), np.zeros(draws)
        for path in range(paths):
            draw(rng, r)
            state = start(r)
            for k in range(steps):
                draw(rng, r)
                state = step(state, k, r)
                if k >= steps // 2:
                    for i in range(size):
                        sums[path, i] += state[i]
                    for i in range(fast, size):
                        sums[path, size] += (state[i] - centre[i]) ** 2
                    if k % stride == stride // 2:
                        sums[path, size + 1] += stride * error(state)
        return sums[:, size + 1], sums[:, size]

    return lambda: run(np.random.default_rng(1), job["steps"], job["paths"])


@compiled
def tdc_step(z: Any, s: int, move: int, tables: Any) -> int:
    features, reward, ratio = tables
    states, width = features.shape
    action, t = move // states, move % states
    change, guess = 0.0, 0.0
    for i in range(width):
        change += (0.9 * features[t, i] - features[s, i]) * z[width + i]
        guess += features[s, i] * z[i]
    rho = ratio[s, action]
    delta = rho * (reward[s, action] + change)
    for i in range(width):
        z[i] += 0.1 * (delta - guess) * features[s, i]
    for i in range(width):
        z[width + i] += 0.02 * delta * features[s, i] - 0.018 * rho * guess * features[t, i]
    return t


@compiled
def dense_step(z: Any, _s: int, move: int, tables: Any) -> int:
    rows, offsets, moved = tables
    for i in range(len(z)):
        total = offsets[move, i]
        for j in range(len(z)):
            total += rows[i, j] * z[j]
        moved[i] = total
    for i in range(len(z)):
        z[i] = moved[i]
    return move


def big(job: Any) -> Callable[[], State]:
    if job["name"] == "tdc":
        noise, *tables = large.tdc_tables(job)
        step = tdc_step
    else:
        noise, matrix, offsets = large.dense_tables(job)
        step, tables = dense_step, [matrix.T.copy(), offsets, np.zeros(len(matrix))]
    fast, centre, (gap, offset) = job["fast"], np.array(job["centre"]), large.tracking(job)
    moves, probabilities, first, columns = noise.moves, noise.sums, noise.first, gap.T.copy()
    stride, size = large.STRIDE, len(centre)

    @compiled
    def run(rng: Any, steps: int, paths: int, tables: Any) -> State:
        sums = np.zeros((paths, size + 2))
        for path in range(paths):
            z, s = np.zeros(size), np.searchsorted(first, rng.random())
            for k in range(steps):
                uniform, place = rng.random(), 0
                for i in range(probabilities.shape[1]):
                    place += uniform >= probabilities[s, i]
                s = step(z, s, moves[s, place], tables)
                if k >= steps // 2:
                    square = 0.0
                    for i in range(size):
                        sums[path, i] += z[i]
                    for i in range(fast, size):
                        square += (z[i] - centre[i]) ** 2
                    sums[path, size] += square
                    if k % stride == stride // 2:
                        for i in range(fast):
                            value = -offset[i]
                            for j in range(size):
                                value += columns[i, j] * z[j]
                            sums[path, size + 1] += stride * value * value
        return sums[:, size + 1], sums[:, size]

    return lambda: run(np.random.default_rng(1), job["steps"], job["paths"], tuple(tables))


def numba_peer(job: Any) -> Callable[[], State]:
    return small(job) if job["name"] in SMALL else big(job)


@compiled
def exact_moments(steps: int) -> float:
    """E y² of the `linear` workload after `steps` steps, by the recursion of its moments in each state."""
    kernel = np.array([[0.625, 0.375], [0.75, 0.25]])
    drift = np.array([[[0.0, 2.5, -3.0], [-1.0, -0.5, 1.5]], [[3.0, 1.0, 6.0], [-1.0, -2.0, -3.0]]])
    start = np.outer(np.array([2.0, -3.0, 1.0]), np.array([2.0, -3.0, 1.0]))
    moments = np.stack((start * 2 / 3, start / 3))
    mixed, update, half = np.zeros((2, 3, 3)), np.eye(3), np.zeros((3, 3))
    for k in range(steps):
        sizes = (k + 1.0) ** -0.75, 1 / (k + 1.0)
        for s in range(2):
            for i in range(3):
                for j in range(3):
                    mixed[s, i, j] = kernel[0, s] * moments[0, i, j] + kernel[1, s] * moments[1, i, j]
        for s in range(2):
            for i in range(2):
                for j in range(3):
                    update[i, j] = (i == j) - sizes[i] * drift[s, i, j]
            for i in range(3):
                for j in range(3):
                    half[i, j] = (
                        update[i, 0] * mixed[s, 0, j]
                        + update[i, 1] * mixed[s, 1, j]
                        + update[i, 2] * mixed[s, 2, j]
                    )
            for i in range(3):
                for j in range(3):
                    moments[s, i, j] = (
                        half[i, 0] * update[j, 0] + half[i, 1] * update[j, 1] + half[i, 2] * update[j, 2]
                    )
    return float(moments[0, 1, 1] + moments[1, 1, 1])
