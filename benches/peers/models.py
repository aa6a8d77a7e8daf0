"""The small workloads, written once for NumPy, JAX and Numba.

A state is a tuple that starts with the iterates. Its entries are arrays across paths in NumPy and JAX,
and plain numbers in Numba. `xp` is the array module, and `where` chooses between two values.
"""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

State = tuple[Any, ...]


@dataclass
class Model:
    """`start` and `step` get uniform draws, then normal ones. `error` is the squared tracking error."""

    start: Callable[[Any], State]
    step: Callable[[State, Any, Any], State]
    error: Callable[[State], Any]
    uniforms: int = 0
    normals: int = 0
    size: int = 2
    #: A costly tracking error is sampled once in this many steps.
    stride: int = 1


def lambert(xp: Any, where: Any) -> Model:
    alpha, beta = 0.01, 0.01**1.5

    def start(r: Any) -> State:
        return 0 * r[0], 0 * r[0], where(r[0] < 0.5, -1.0, 1.0), where(r[1] < 0.5, -1.0, 1.0)

    def step(state: State, _k: Any, r: Any) -> State:
        x, y, u, v = state
        u, v = where(r[0] < 0.3, -u, u), where(r[1] < 0.3, -v, v)
        return x - alpha * (x - y + u), y - beta * (2 * y - xp.exp(-y) - x + v), u, v

    return Model(start, step, lambda state: (state[0] - state[1]) ** 2, uniforms=2)


def linear(_xp: Any, where: Any) -> Model:
    def start(r: Any) -> State:
        return 0 * r[0] + 2, 0 * r[0] - 3, where(r[0] < 2 / 3, 0.0, 1.0)

    def step(state: State, k: Any, r: Any) -> State:
        x, y, s = state
        s = where(r[0] < 0.625 + 0.125 * s, 0.0, 1.0)
        f = (2.5 - 1.5 * s) * y + 3 * s * x - (3 - 9 * s)
        g = (-0.5 - 1.5 * s) * y - x - (4.5 * s - 1.5)
        return x - (k + 1.0) ** -0.75 * f, y - 1 / (k + 1.0) * g, s

    return Model(start, step, lambda state: (state[0] + 2 * state[1]) ** 2, uniforms=1)


def circle(xp: Any, where: Any) -> Model:
    def start(r: Any) -> State:
        return 0 * r[0] + 1, 0 * r[0], 0 * r[0] + 1, 0 * r[0] + 0.1

    def step(state: State, _k: Any, r: Any) -> State:
        x1, x2, y1, y2 = state
        u1, u2 = where(r[0] < 0.5, 0.1, -0.1), where(abs(r[0] - 0.5) < 0.25, 0.1, -0.1)
        d1, d2 = x1 - y1, x2 - y2
        push, pull = (d1 * d1 + d2 * d2) ** -0.45, xp.tanh(y1 * y1 + y2 * y2 - 1)
        g1, g2 = d1 * push + y1 * pull, d2 * push + y2 * pull
        return x1 - 0.01 * (d1 + u1), x2 - 0.01 * (d2 + u2), y1 - 0.001 * g1, y2 - 0.001 * g2

    def error(state: State) -> Any:
        return (state[0] - state[2]) ** 2 + (state[1] - state[3]) ** 2

    return Model(start, step, error, uniforms=1, size=4)


def controlled(xp: Any, where: Any) -> Model:
    def start(r: Any) -> State:
        return 0 * r[0], 0 * r[0], where(r[0] < 5 / 11, -1.0, 1.0)

    def step(state: State, _k: Any, r: Any) -> State:
        x, y, u = state
        flip = where(u < 0, 0.6, 0.5) / (1 + xp.exp(where(u < 0, x - y, -y)))
        u = where(r[0] < flip, -u, u)
        f, g = (1.5 + 0.5 * u) * x - y + u, y + 0.3 * xp.tanh(x) - 0.5 + u * (1 + 0.2 * y)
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


def normal(_xp: Any, _where: Any) -> Model:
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


def pendulum(xp: Any, _where: Any) -> Model:
    def step(state: State, _k: Any, r: Any) -> State:
        x, y = state
        return x - 0.05 * (x - xp.sin(y) + 0.3 * r[0]), y - 0.005 * (2 * y + x * xp.cos(y) - 1)

    def error(state: State) -> Any:
        return (state[0] - xp.sin(state[1])) ** 2

    return Model(lambda r: (0 * r[0], 0 * r[0]), step, error, normals=1, stride=40)


def queue(xp: Any, where: Any) -> Model:
    def start(r: Any) -> State:
        return 0 * r[0] + 1, 0 * r[0] + 1, where(r[0] < 0.25, 0.0, where(r[0] < 0.75, 1.0, 2.0))

    def step(state: State, k: Any, r: Any) -> State:
        x, y, n = state
        down, up = r[0] < 0.25 * n, r[0] >= 0.5 + 0.25 * n
        n = where(down, n - 1, where(up, n + 1, n))
        f, g = x - n * xp.sqrt(1 + y * y), y + xp.log(1 + x * x) - 2
        return x - 0.5 * (k + 10.0) ** -0.6 * f, y - 2 * (k + 10.0) ** -0.9 * g, n

    return Model(start, step, lambda state: (state[0] - xp.sqrt(1 + state[1] ** 2)) ** 2, uniforms=1)


def logistic(xp: Any, where: Any) -> Model:
    def step(state: State, _k: Any, r: Any) -> State:
        x1, x2, y1, y2 = state
        a1, a2 = where(r[0] < 0.5, 1.0, -0.5), where(abs(r[0] - 0.5) < 0.25, 1.0, -1.0)
        miss = 1 / (1 + xp.exp(-a1 * y1 - a2 * y2)) - where(r[1] < 0.7, 1.0, 0.0)
        return (
            x1 - 0.1 * (x1 - miss * a1),
            x2 - 0.1 * (x2 - miss * a2),
            y1 - 0.01 * (x1 + 0.1 * y1),
            y2 - 0.01 * (x2 + 0.1 * y2),
        )

    def error(state: State) -> Any:
        x1, x2, y1, y2 = state
        for a1 in (1.0, -0.5):
            for a2 in (1.0, -1.0):
                miss = 1 / (1 + xp.exp(-a1 * y1 - a2 * y2)) - 0.7
                x1, x2 = x1 - miss * a1 / 4, x2 - miss * a2 / 4
        return x1 * x1 + x2 * x2

    def start(r: Any) -> State:
        return 0 * r[0], 0 * r[0], 0 * r[0], 0 * r[0]

    return Model(start, step, error, uniforms=2, size=4, stride=40)


SMALL = {
    model.__name__: model
    for model in (lambert, linear, circle, controlled, normal, pendulum, queue, logistic)
}
