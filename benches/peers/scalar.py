"""The workloads whose state is a few numbers, written once for NumPy, JAX and Numba.

`xp` is the array module, and `where` chooses between two values. Powers are spelled as is fastest.
"""

from typing import Any

import numpy as np

from model import Model, State, shared, step_sizes


def fastest_tanh(xp: Any) -> Any:
    """The C library's tanh is slower than its exp. JAX has a fast one of its own."""
    return shared(lambda x: 1 - 2 / (1 + np.exp(2 * x))) if xp is np else xp.tanh


def lambert(xp: Any, where: Any, _job: Any) -> Model:
    alpha, beta = 0.01, 0.01**1.5

    def start(r: Any) -> State:
        return 0 * r[0], 0 * r[0], where(r[0] < 0.5, -1.0, 1.0), where(r[1] < 0.5, -1.0, 1.0)

    def step(state: State, _k: Any, r: Any) -> State:
        x, y, u, v = state
        u, v = where(r[0] < 0.3, -u, u), where(r[1] < 0.3, -v, v)
        return x - alpha * (x - y + u), y - beta * (2 * y - xp.exp(-y) - x + v), u, v

    return Model(start, step, lambda state: (state[0] - state[1]) ** 2, uniforms=2)


def linear(xp: Any, where: Any, job: Any) -> Model:
    alpha, beta = step_sizes(xp, job)

    def start(r: Any) -> State:
        return 0 * r[0] + 2, 0 * r[0] - 3, where(r[0] < 2 / 3, 0.0, 1.0)

    def step(state: State, k: Any, r: Any) -> State:
        x, y, s = state
        s = where(r[0] < 0.625 + 0.125 * s, 0.0, 1.0)
        f = (2.5 - 1.5 * s) * y + 3 * s * x - (3 - 9 * s)
        g = (-0.5 - 1.5 * s) * y - x - (4.5 * s - 1.5)
        return x - alpha[k] * f, y - beta[k] * g, s

    return Model(start, step, lambda state: (state[0] + 2 * state[1]) ** 2, uniforms=1)


def circle(xp: Any, where: Any, _job: Any) -> Model:
    tanh = fastest_tanh(xp)

    def start(r: Any) -> State:
        return 0 * r[0] + 1, 0 * r[0], 0 * r[0] + 1, 0 * r[0] + 0.1

    def step(state: State, _k: Any, r: Any) -> State:
        x1, x2, y1, y2 = state
        u1, u2 = where(r[0] < 0.5, 0.1, -0.1), where(abs(r[0] - 0.5) < 0.25, 0.1, -0.1)
        d1, d2 = x1 - y1, x2 - y2
        push, pull = xp.exp(-0.45 * xp.log(d1 * d1 + d2 * d2)), tanh(y1 * y1 + y2 * y2 - 1)
        g1, g2 = d1 * push + y1 * pull, d2 * push + y2 * pull
        return x1 - 0.01 * (d1 + u1), x2 - 0.01 * (d2 + u2), y1 - 0.001 * g1, y2 - 0.001 * g2

    def error(state: State) -> Any:
        return (state[0] - state[2]) ** 2 + (state[1] - state[3]) ** 2

    return Model(start, step, error, uniforms=1, size=4)


def controlled(xp: Any, where: Any, _job: Any) -> Model:
    tanh = fastest_tanh(xp)

    def start(r: Any) -> State:
        return 0 * r[0], 0 * r[0], where(r[0] < 5 / 11, -1.0, 1.0)

    def step(state: State, _k: Any, r: Any) -> State:
        x, y, u = state
        flip = where(u < 0, 0.6, 0.5) / (1 + xp.exp(where(u < 0, x - y, -y)))
        u = where(r[0] < flip, -u, u)
        f, g = (1.5 + 0.5 * u) * x - y + u, y + 0.3 * tanh(x) - 0.5 + u * (1 + 0.2 * y)
        return x - 0.02 * f, y - 0.004 * g, u

    def error(state: State) -> Any:
        x, y = state[0], state[1]
        h, down = x, 0.5 / (1 + xp.exp(-y))
        for _ in range(3):
            up = 0.6 / (1 + xp.exp(h - y))
            u, du = (up - down) / (up + down), -2 * down * up * (1 - up / 0.6) / (up + down) ** 2
            h = h - ((1.5 + 0.5 * u) * h - y + u) / (1.5 + 0.5 * u + du * (0.5 * h + 1))
        return (x - h) ** 2

    return Model(start, step, error, uniforms=1, stride=40)


def normal(_xp: Any, _where: Any, _job: Any) -> Model:
    def step(state: State, _k: Any, r: Any) -> State:
        x, y = state
        f, g = x + x * x * x - y + 0.5 * r[0], 2 * y - x - 1 + (1 + 0.5 * y) * r[1]
        return x - 0.02 * f, y - 0.002 * g

    def error(state: State) -> Any:
        x, y = state
        h = x
        for _ in range(3):
            h = h - (h + h * h * h - y) / (1 + 3 * h * h)
        return (x - h) ** 2

    return Model(lambda r: (0 * r[0], 0 * r[0]), step, error, normals=2, stride=40)


def bandit(xp: Any, where: Any, _job: Any) -> Model:
    def step(state: State, _k: Any, r: Any) -> State:
        x, y = state
        probability = 1 / (1 + xp.exp(-y))
        arm = where(r[0] < probability, 1.0, 0.0)
        surprise = 1 + arm + 0.5 * r[1] - x
        return x + 0.05 * surprise, y - 0.01 * (0.1 * y - surprise * (arm - probability))

    def error(state: State) -> Any:
        return (state[0] - 1 - 1 / (1 + xp.exp(-state[1]))) ** 2

    return Model(lambda r: (0 * r[0], 0 * r[0]), step, error, uniforms=1, normals=1, stride=40)


def eigenvector(_xp: Any, _where: Any, _job: Any) -> Model:
    def step(state: State, _k: Any, r: Any) -> State:
        x, y1, y2, y3 = state
        first, third = 1.0 * (r[0] < 0.5), 1.0 * (r[0] >= 0.8)
        a1, a2, a3 = 2 * first + 0.5 * third, 1 - 0.5 * first - third, 0.5 * (1 - first + third)
        along = a1 * y1 + a2 * y2 + a3 * y3
        return (
            x - 0.05 * (x - along * along),
            y1 - 0.005 * (x * y1 - a1 * along),
            y2 - 0.005 * (x * y2 - a2 * along),
            y3 - 0.005 * (x * y3 - a3 * along),
        )

    def error(state: State) -> Any:
        x, y1, y2, y3 = state
        return (x - 0.5 * (2 * y1 + y2 / 2) ** 2 - 0.3 * (y2 + y3 / 2) ** 2 - 0.2 * (y1 / 2 + y3) ** 2) ** 2

    def start(r: Any) -> State:
        return 0 * r[0] + 1, 0 * r[0] + 1, 0 * r[0], 0 * r[0]

    return Model(start, step, error, uniforms=1, size=4, stride=40)


def price(xp: Any, where: Any, job: Any) -> Model:
    alpha, beta = step_sizes(xp, job)

    def step(state: State, k: Any, r: Any) -> State:
        x, y, demand = state
        demand = where(r[0] < 0.7, demand, where(demand > 3.5, 1.0, demand + 1))
        f, g = x - demand / (y * xp.sqrt(y)), y - 1 - 0.5 * xp.log(1 + x)
        return x - alpha[k] * f, y - beta[k] * g, demand

    def start(r: Any) -> State:
        return 0 * r[0] + 1, 0 * r[0] + 1, 1 + xp.floor(4 * r[0])

    return Model(start, step, lambda state: (state[0] - 2.5 * state[1] ** -1.5) ** 2, uniforms=1, stride=40)


def quantile(xp: Any, _where: Any, job: Any) -> Model:
    (alpha, beta), p, target = step_sizes(xp, job), job["scenario"]["params"]["p"], job["centre"][0]
    weight = 1 / (1 - p)

    def step(state: State, k: Any, r: Any) -> State:
        q, c = state
        return q + alpha[k] * (p - (r[0] <= q)), c + beta[k] * (q + xp.maximum(r[0] - q, 0.0) * weight - c)

    def error(state: State) -> Any:
        return (state[0] - target) ** 2

    return Model(lambda r: (0 * r[0], 0 * r[0]), step, error, normals=1, stride=80)
