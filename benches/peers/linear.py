"""The linear workloads on vectors. Each has a form across paths, and one with loops for Numba.

The last entry of Numba's vector is the state of the chain.
"""

from typing import Any

import numpy as np

from chains import Chain, chain, mdp_chain, samplers
from model import Model, State

STRIDE = 40


def tracking(job: Any) -> tuple[Any, Any]:
    """x − h(y) = matrix·z − offset."""
    slope = np.linalg.solve(job["jacobian"]["xx"], job["jacobian"]["xy"])
    matrix = np.hstack([np.eye(len(slope)), slope])
    return matrix, matrix @ job["centre"]


def tracking_loops(job: Any) -> Any:
    matrix, offset = tracking(job)
    columns = matrix.T.copy()

    def error(z: Any) -> float:
        total = 0.0
        for i in range(len(offset)):
            value = -offset[i]
            for j in range(len(columns)):
                value += columns[j, i] * z[j]
            total += value * value
        return total

    return error


def start_loops(first: Any, count: int) -> Any:
    """So many zeros, and the first state."""
    return lambda r: np.append(np.zeros(count), first(r[0]))


def tables_for_javascript(job: Any) -> dict[str, Any]:
    """The chain and the tracking error as plain lists, since JavaScript has no linear algebra."""
    noise = mdp_chain(job) if "mdp" in job["scenario"] else dense_tables(job)[0]
    matrix, offset = tracking(job)
    tables = {**vars(noise), "matrix": matrix, "offset": offset}
    return {name: np.asarray(table).tolist() for name, table in tables.items()}


def mdp_tables(xp: Any, job: Any) -> tuple[Any, ...]:
    """The features, and the reward and importance ratio of each state and action."""
    mdp = job["scenario"]["mdp"]
    ratio = np.divide(mdp.get("target", 1), mdp.get("behavior", 1))
    return tuple(xp.asarray(np.array(table, float)) for table in (mdp["features"], mdp["reward"], ratio))


def tdc(xp: Any, _where: Any, job: Any) -> Model:
    (first, move), (features, reward, ratio) = samplers(xp, mdp_chain(job)), mdp_tables(xp, job)
    matrix, offset = tracking(job)

    def start(r: Any) -> State:
        zeros = xp.zeros((len(r[0]), job["fast"]))
        return zeros, zeros, first(r[0])

    def step(state: State, _k: Any, r: Any) -> State:
        w, theta, s = state
        action, t = move(s, r[0])
        here, there, rho = (
            features.take(s, axis=0, mode="clip"),
            features.take(t, axis=0, mode="clip"),
            ratio[s, action],
        )
        delta = rho * (reward[s, action] + xp.einsum("pi,pi->p", 0.9 * there - here, theta))
        guess = xp.einsum("pi,pi->p", here, w)
        theta = theta + (0.02 * delta)[:, None] * here - (0.018 * rho * guess)[:, None] * there
        return w + (0.1 * (delta - guess))[:, None] * here, theta, t

    def error(state: State) -> Any:
        return ((xp.hstack(state[:2]) @ matrix.T - offset) ** 2).sum(1)

    return Model(start, step, error, uniforms=1, stride=STRIDE)


def tdc_loops(xp: Any, _where: Any, job: Any) -> Model:
    (first, move), (features, reward, ratio) = samplers(xp, mdp_chain(job)), mdp_tables(xp, job)
    width = job["fast"]

    def step(z: Any, _k: int, r: Any) -> None:
        s = int(z[2 * width])
        action, t = move(s, r[0])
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
        z[2 * width] = t

    start = start_loops(first, 2 * width)
    return Model(start, step, tracking_loops(job), uniforms=1, size=2 * width, stride=STRIDE)


def td_lambda(xp: Any, _where: Any, job: Any) -> Model:
    (first, move), (features, reward, _) = samplers(xp, mdp_chain(job)), mdp_tables(xp, job)
    reward, centre = reward.ravel(), np.array(job["centre"])

    def start(r: Any) -> State:
        zeros = xp.zeros((len(r[0]), len(centre)))
        return zeros, zeros, first(r[0])

    def step(state: State, _k: Any, r: Any) -> State:
        theta, trace, s = state
        _, t = move(s, r[0])
        here, there = features.take(s, axis=0, mode="clip"), features.take(t, axis=0, mode="clip")
        delta = reward[s] + xp.einsum("pi,pi->p", 0.9 * there - here, theta)
        trace = 0.9 * 0.8 * trace + here
        return theta + (0.02 * delta)[:, None] * trace, trace, t

    def error(state: State) -> Any:
        return ((state[0] - centre) ** 2).sum(1)

    return Model(start, step, error, uniforms=1, size=1, stride=STRIDE)


def td_lambda_loops(xp: Any, _where: Any, job: Any) -> Model:
    (first, move), (features, reward, _) = samplers(xp, mdp_chain(job)), mdp_tables(xp, job)
    width, centre = job["fast"], np.array(job["centre"])

    def step(z: Any, _k: int, r: Any) -> None:
        """z is θ, then the trace."""
        s = int(z[2 * width])
        _, t = move(s, r[0])
        delta = reward[s, 0]
        for i in range(width):
            delta += (0.9 * features[t, i] - features[s, i]) * z[i]
        for i in range(width):
            z[width + i] = 0.9 * 0.8 * z[width + i] + features[s, i]
        for i in range(width):
            z[i] += 0.02 * delta * z[width + i]
        z[2 * width] = t

    def error(z: Any) -> float:
        total = 0.0
        for i in range(width):
            total += (z[i] - centre[i]) ** 2
        return total

    return Model(start_loops(first, 2 * width), step, error, uniforms=1, size=width, stride=STRIDE)


def dense_tables(job: Any) -> tuple[Chain, Any, Any]:
    """The chain, and the matrix and offsets of one step z ← matrix·z + offset."""
    noise, fixed = job["scenario"]["noise"]
    a = {key: np.array(value[0]) for key, value in fixed["values"].items()}
    sizes = np.repeat([0.05, 0.005], len(a["A11"]))
    step = np.eye(len(sizes)) - sizes[:, None] * np.block([[a["A22"], a["A21"]], [a["A12"], a["A11"]]])
    offsets = np.hstack([noise["values"]["b2"], noise["values"]["b1"]]) * sizes
    return chain(np.array(noise["transition"])[:, None]), step, offsets


def dense(xp: Any, _where: Any, job: Any) -> Model:
    noise, rows, offsets = dense_tables(job)
    (first, move), columns, offsets = samplers(xp, noise), xp.asarray(rows.T.copy()), xp.asarray(offsets)
    matrix, offset = tracking(job)

    def start(r: Any) -> State:
        return xp.zeros((len(r[0]), len(rows))), first(r[0])

    def step(state: State, _k: Any, r: Any) -> State:
        z, s = state
        _, s = move(s, r[0])
        return z @ columns + offsets.take(s, axis=0, mode="clip"), s

    def error(state: State) -> Any:
        return ((state[0] @ matrix.T - offset) ** 2).sum(1)

    return Model(start, step, error, uniforms=1, size=1, stride=STRIDE)


def dense_loops(xp: Any, _where: Any, job: Any) -> Model:
    noise, rows, offsets = dense_tables(job)
    (first, move), size, columns = samplers(xp, noise), len(rows), rows.T.copy()

    def step(z: Any, _k: int, r: Any) -> None:
        """z is the iterates, then room for a copy."""
        _, s = move(int(z[2 * size]), r[0])
        for i in range(size):
            z[size + i], z[i] = z[i], offsets[s, i]
        for j in range(size):
            old = z[size + j]
            for i in range(size):
                z[i] += columns[j, i] * old
        z[2 * size] = s

    return Model(
        start_loops(first, 2 * size), step, tracking_loops(job), uniforms=1, size=size, stride=STRIDE
    )
