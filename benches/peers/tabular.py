"""The workloads with tables. Q-learning has a form across paths, and one with loops for Numba.

A step changes one entry of a large table, so only that entry's sum is touched. The sum over n steps is n
times the last value, less each change times the steps before it.
"""

from collections.abc import Callable
from typing import Any

import numpy as np

from chains import mdp_chain, samplers
from model import Model, State, Step, shared

ACTIONS = 4
# One step's rule: it gives the entry that changes, its change, and the next position in the environment.
Learn = Callable[..., tuple[Any, Any, Any]]


def add_at(table: Any, at: Any, values: Any) -> Any:
    """Adds `values` at places that all differ, without copying the table."""
    if isinstance(table, np.ndarray):
        table[at] += values
        return table
    return table.at[at].add(values, unique_indices=True, mode="promise_in_bounds")


def environment(xp: Any, where: Any, job: Any) -> tuple[Callable[[Any], Any], Callable[[Any, Any], Any], Any]:
    """The samplers and the rewards of the scenario's `[mdp]`, or else of the ring."""
    scenario = job["scenario"]
    if "mdp" in scenario:
        return *samplers(xp, mdp_chain(job)), xp.asarray(scenario["mdp"]["reward"]).ravel()
    states = len(scenario["params"]["R"])

    def move(s: Any, uniform: Any) -> Any:
        bits = xp.int64(uniform * 32)
        t = s + ((bits & 3) + 1) * ((bits >> 2) + 1) + 1
        return bits & 3, where(t < states, t, t - states)

    return (
        shared(lambda uniform: xp.int64(0 * uniform)),
        shared(move),
        xp.asarray(scenario["params"]["R"]).ravel(),
    )


def table_across_paths(xp: Any, job: Any, entries: int, first: Callable[[Any], Any], learn: Learn) -> Model:
    """All paths' tables lie in one array. `learn` takes that, where each table starts, the positions and the draws."""
    paths, half = job["paths"], job["steps"] // 2
    corners = xp.arange(paths) * entries

    def start(r: Any) -> State:
        return xp.zeros(paths * entries), xp.zeros(paths * entries), first(r[0])

    def stepper(in_tail: bool) -> Step:
        def step(state: State, k: Any, r: Any) -> State:
            q, sums, position = state
            at, change, position = learn(q, corners, position, r[0])
            sums = add_at(sums, at, (half - k) * change) if in_tail else sums
            return add_at(q, at, change), sums, position

        return step

    def totals(state: State) -> Any:
        return ((job["steps"] - half) * state[0] + state[1]).reshape(paths, -1)

    return Model(start, stepper(False), uniforms=1, size=0, tail_step=stepper(True), totals=totals)


def table_loops(job: Any, entries: int, first: Callable[[Any], Any], learn: Learn) -> Model:
    """z is the table, then its sums, then the position. `learn` takes z, the position and the draw."""
    steps, half = job["steps"], job["steps"] // 2

    def start(r: Any) -> Any:
        return np.append(np.zeros(2 * entries), first(r[0]))

    def stepper(in_tail: bool) -> Step:
        def step(z: Any, k: int, r: Any) -> None:
            at, change, position = learn(z, z[2 * entries], r[0])
            z[at] += change
            if in_tail:
                z[entries + at] += (half - k) * change
            z[2 * entries] = position

        return step

    def totals(rows: Any) -> Any:
        return (steps - half) * rows[:, :entries] + rows[:, entries : 2 * entries]

    return Model(start, stepper(False), uniforms=1, size=0, tail_step=stepper(True), totals=totals)


def q_learning(xp: Any, where: Any, job: Any) -> Model:
    first, move, reward = environment(xp, where, job)

    def learn(q: Any, corners: Any, s: Any, u: Any) -> tuple[Any, Any, Any]:
        a, t = move(s, u)
        entry, row = s * ACTIONS + a, corners + t * ACTIONS
        best = xp.maximum(xp.maximum(q[row], q[row + 1]), xp.maximum(q[row + 2], q[row + 3]))
        at = corners + entry
        return at, 0.1 * (reward[entry] + 0.9 * best - q[at]), t

    return table_across_paths(xp, job, len(reward), first, learn)


def q_learning_loops(xp: Any, where: Any, job: Any) -> Model:
    first, move, reward = environment(xp, where, job)

    def learn(z: Any, position: float, u: float) -> tuple[Any, Any, Any]:
        s = int(position)
        a, t = move(s, u)
        # Unsigned indices spare the test for a negative one.
        at, row = np.uint32(s * ACTIONS + a), np.uint32(t * ACTIONS)
        best = max(max(z[row], z[row + 1]), max(z[row + 2], z[row + 3]))
        return at, 0.1 * (reward[at] + 0.9 * best - z[at]), t

    return table_loops(job, len(reward), first, shared(learn))


def critic_error(xp: Any, job: Any) -> Callable[[Any], Any]:
    """The squared distance of V from the policy's values, by Cramer's rule. It reads z = (V, θ)."""
    params = job["scenario"]["params"]
    P, R = params["gamma"] * np.array(params["P"]), np.array(params["R"], float)

    @shared
    def row(z: Any, s: int) -> State:
        p = 1 / (1 + xp.exp(z[4 + 2 * s] - z[3 + 2 * s]))
        return (
            (s == 0) - P[1, s, 0] - p * (P[0, s, 0] - P[1, s, 0]),
            (s == 1) - P[1, s, 1] - p * (P[0, s, 1] - P[1, s, 1]),
            (s == 2) - P[1, s, 2] - p * (P[0, s, 2] - P[1, s, 2]),
            R[s, 1] + p * (R[s, 0] - R[s, 1]),
        )

    def error(z: Any) -> Any:
        (a, b, c, u), (d, e, f, v), (g, h, i, w) = row(z, 0), row(z, 1), row(z, 2)
        first, second, third = e * i - f * h, f * g - d * i, d * h - e * g
        scale = 1 / (a * first + b * second + c * third)
        return (
            (z[0] - scale * (u * first + v * (c * h - b * i) + w * (b * f - c * e))) ** 2
            + (z[1] - scale * (u * second + v * (a * i - c * g) + w * (c * d - a * f))) ** 2
            + (z[2] - scale * (u * third + v * (b * g - a * h) + w * (a * e - b * d))) ** 2
        )

    return error


def actor_critic(xp: Any, where: Any, job: Any) -> Model:
    """With three states, a choice among whole arrays is faster than indexing a table."""
    params = job["scenario"]["params"]
    # By 2·state + action: the reward, and the probabilities that the next state is the first, or not the last.
    sums = np.array(params["P"]).swapaxes(0, 1).cumsum(2).reshape(6, 3)
    tables = np.array([np.ravel(params["R"]), sums[:, 0], sums[:, 1]])
    rewards, lows, highs = map(tuple, tables.tolist())

    @shared
    def of(s: Any, entries: State) -> Any:
        return where(s == 0, entries[0], where(s == 1, entries[1], entries[2]))

    @shared
    def choose(s: Any, is_first: Any) -> State:
        return (
            where(is_first, of(s, rewards[0::2]), of(s, rewards[1::2])),
            where(is_first, of(s, lows[0::2]), of(s, lows[1::2])),
            where(is_first, of(s, highs[0::2]), of(s, highs[1::2])),
        )

    def index(s: Any, is_first: Any) -> State:
        return tables.take(np.int64(2 * s + 1 - is_first), axis=1)

    # Only NumPy, which cannot fuse the choices, is faster with an index.
    outcome = index if where is np.where else choose

    @shared
    def moved(entries: State, here: State, change: Any) -> State:
        return entries[0] + here[0] * change, entries[1] + here[1] * change, entries[2] + here[2] * change

    def step(state: State, _k: Any, r: Any) -> State:
        v, lefts, rights, s = state[:3], state[3:9:2], state[4:9:2], state[9]
        left, right = of(s, lefts), of(s, rights)
        p = 1 / (1 + xp.exp(right - left))
        is_first = r[0] < p
        reward, low, high = outcome(s, is_first)
        t = 1.0 * (r[1] >= low) + (r[1] >= high)
        delta = reward + 0.8 * of(t, v) - of(s, v)
        score, here = delta * (is_first - p), (s == 0, s == 1, s == 2)
        lefts = moved(lefts, here, 0.01 * (score - 0.5 * left))
        rights = moved(rights, here, 0.01 * (-score - 0.5 * right))
        v = moved(v, here, 0.05 * delta)
        return v[0], v[1], v[2], lefts[0], rights[0], lefts[1], rights[1], lefts[2], rights[2], t

    def start(r: Any) -> State:
        zero = 0 * r[0]
        return zero, zero, zero, zero, zero, zero, zero, zero, zero, zero

    return Model(start, step, critic_error(xp, job), uniforms=2, size=9, stride=120, samples_y=True)
