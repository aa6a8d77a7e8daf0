"""The tabular workloads as plain Numba loops. Each gives every path's x after the last step."""

from collections.abc import Callable
from typing import Any

import numpy as np

from path_by_path import compiled


def successors(transition: Any) -> tuple[Any, Any]:
    """For each action and state, the states that can follow, and the running sums of their probabilities."""
    dense = np.array(transition)
    targets = np.argsort(dense == 0, axis=2, kind="stable")[:, :, : (dense > 0).sum(axis=2).max()]
    return np.ascontiguousarray(targets), np.take_along_axis(dense, targets, axis=2).cumsum(axis=2)


@compiled
def move(u: float, a: int, s: int, targets: Any, sums: Any) -> int:
    passed = 0
    for j in range(sums.shape[2] - 1):
        passed += u >= sums[a, s, j]
    return targets[a, s, passed]


def q_learning(scenario: Any) -> Callable[[], Any]:
    mdp, alpha = scenario["mdp"], scenario["steps"]["alpha"]
    gamma, (states, actions) = mdp["discount"], np.shape(mdp["reward"])

    @compiled
    def run(rng: Any, steps: int, paths: int, reward: Any, targets: Any, sums: Any) -> Any:
        tables = np.zeros((paths, states, actions))
        for path in range(paths):
            q, s = tables[path], int(rng.random() * states)
            for _ in range(steps):
                a = int(rng.random() * actions)
                t = move(rng.random(), a, s, targets, sums)
                best = q[t, 0]
                for b in range(1, actions):
                    best = max(best, q[t, b])
                q[s, a] += alpha * (reward[s, a] + gamma * best - q[s, a])
                s = t
        return tables.reshape(paths, -1)

    data = np.array(mdp["reward"]), *successors(mdp["transition"])
    return lambda: run(np.random.default_rng(1), scenario["run"]["steps"], scenario["run"]["paths"], *data)


def actor_critic(scenario: Any) -> Callable[[], Any]:
    params, alpha, beta = scenario["params"], scenario["steps"]["alpha"], scenario["steps"]["beta"]
    gamma, decay = params["gamma"], params["decay"]

    @compiled
    def run(rng: Any, steps: int, paths: int, reward: Any, targets: Any, sums: Any) -> Any:
        values = np.zeros((paths, 3))
        for path in range(paths):
            v, theta, s = values[path], np.zeros((3, 2)), 0
            for _ in range(steps):
                first = 1 / (1 + np.exp(theta[s, 1] - theta[s, 0]))
                a = int(rng.random() >= first)
                t = move(rng.random(), a, s, targets, sums)
                delta = reward[s, a] + gamma * v[t] - v[s]
                v[s] += alpha * delta
                score = delta * (1 - a - first)
                theta[s, 0] += beta * (score - decay * theta[s, 0])
                theta[s, 1] += beta * (-score - decay * theta[s, 1])
                s = t
        return values

    data = np.array(params["R"], dtype=float), *successors(params["P"])
    return lambda: run(np.random.default_rng(1), scenario["run"]["steps"], scenario["run"]["paths"], *data)


TABULAR = {peer.__name__: peer for peer in (q_learning, actor_critic)}
