"""The large workloads: their tables, and their steps across paths for NumPy and JAX."""

from dataclasses import dataclass
from typing import Any

import numpy as np

from models import Model, State

STRIDE = 40


@dataclass
class Chain:
    """Each state's possible moves, and the running sums of their probabilities and of the stationary law."""

    moves: Any
    sums: Any
    first: Any


def chain(probabilities: Any) -> Chain:
    """`probabilities` has a row for each state, and a column for each action and next state."""
    states = len(probabilities)
    moves = np.array([np.flatnonzero(row) for row in probabilities])
    law = np.linalg.matrix_power(probabilities.reshape(states, -1, states).sum(1), 1 << 20)[0]
    return Chain(moves, np.take_along_axis(probabilities, moves, 1).cumsum(1)[:, :-1], law.cumsum()[:-1])


def tdc_tables(job: Any) -> tuple[Chain, Any, Any, Any]:
    """The chain, the features, and the reward and importance ratio of each state and action."""
    mdp = {key: np.array(value) for key, value in job["scenario"]["mdp"].items()}
    probabilities = np.einsum("sa,ast->sat", mdp["behavior"], mdp["transition"])
    moves = chain(probabilities.reshape(len(probabilities), -1))
    return moves, mdp["features"], mdp["reward"], mdp["target"] / mdp["behavior"]


def dense_tables(job: Any) -> tuple[Chain, Any, Any]:
    """The chain, and the matrix and offsets of one step z ← z·matrix + offset."""
    noise, fixed = job["scenario"]["noise"]
    a = {key: np.array(value[0]) for key, value in fixed["values"].items()}
    sizes = np.repeat([0.05, 0.005], len(a["A11"]))
    step = np.eye(len(sizes)) - sizes[:, None] * np.block([[a["A22"], a["A21"]], [a["A12"], a["A11"]]])
    offsets = np.hstack([noise["values"]["b2"], noise["values"]["b1"]]) * sizes
    return chain(np.array(noise["transition"])), step.T.copy(), offsets


def tracking(job: Any) -> tuple[Any, Any]:
    """x − h(y) = z·matrix − offset."""
    slope = np.linalg.solve(job["jacobian"]["xx"], job["jacobian"]["xy"])
    matrix = np.vstack([np.eye(len(slope)), slope.T])
    return matrix, np.array(job["centre"]) @ matrix


def tables_for_javascript(job: Any) -> dict[str, Any]:
    """The chain and the tracking error as plain lists, since JavaScript has no linear algebra."""
    noise = tdc_tables(job)[0] if job["name"] == "tdc" else dense_tables(job)[0]
    gap, offset = tracking(job)
    return {name: table.tolist() for name, table in {**vars(noise), "gap": gap.T, "offset": offset}.items()}


def tdc(xp: Any, job: Any) -> Model:
    noise, *tables = tdc_tables(job)
    moves, sums, features, reward, ratio = map(xp.asarray, (noise.moves, noise.sums, *tables))
    (states, width), (gap, offset) = features.shape, tracking(job)

    def start(r: Any) -> State:
        zeros = xp.zeros((len(r[0]), width))
        return zeros, zeros, xp.searchsorted(noise.first, r[0]).astype(moves.dtype)

    def step(state: State, _k: Any, r: Any) -> State:
        w, theta, s = state
        move = moves[s, (r[0][:, None] >= sums[s]).sum(1)]
        action, t = move // states, move % states
        here, there, rho = features[s], features[t], ratio[s, action]
        delta = rho * (reward[s, action] + xp.einsum("pi,pi->p", 0.9 * there - here, theta))
        guess = xp.einsum("pi,pi->p", here, w)
        theta = theta + (0.02 * delta)[:, None] * here - (0.018 * rho * guess)[:, None] * there
        return w + (0.1 * (delta - guess))[:, None] * here, theta, t

    def error(state: State) -> Any:
        return ((xp.hstack(state[:2]) @ gap - offset) ** 2).sum(1)

    return Model(start, step, error, uniforms=1, stride=STRIDE)


def dense(xp: Any, job: Any) -> Model:
    noise, *tables = dense_tables(job)
    moves, sums, matrix, offsets = map(xp.asarray, (noise.moves, noise.sums, *tables))
    gap, offset = tracking(job)

    def start(r: Any) -> State:
        return xp.zeros((len(r[0]), len(matrix))), xp.searchsorted(noise.first, r[0]).astype(moves.dtype)

    def step(state: State, _k: Any, r: Any) -> State:
        z, s = state
        s = moves[s, (r[0][:, None] >= sums[s]).sum(1)]
        return z @ matrix + offsets[s], s

    def error(state: State) -> Any:
        return ((state[0] @ gap - offset) ** 2).sum(1)

    return Model(start, step, error, uniforms=1, size=1, stride=STRIDE)


LARGE = {"tdc": tdc, "dense": dense}
