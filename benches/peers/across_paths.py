"""The peers that step all paths at once: NumPy in a Python loop, and JAX in `lax.scan`."""

from collections.abc import Callable
from typing import Any

import numpy as np

from large import LARGE
from models import SMALL, Model, State


def build(xp: Any, job: Any) -> Model:
    name = job["name"]
    return LARGE[name](xp, job) if name in LARGE else SMALL[name](xp, xp.where)


def observer(xp: Any, model: Model, job: Any) -> Callable[[State], State]:
    """The iterates, then the squared error of y, which are summed at every step of the tail."""
    target = np.array(job["centre"][job["fast"] :])

    def observe(state: State) -> State:
        last = state[model.size - 1]
        if last.ndim == 2:
            offsets = last[:, -len(target) :] - target
            return *state[: model.size], xp.einsum("pi,pi->p", offsets, offsets)
        squares = [
            (y - centre) ** 2 for y, centre in zip(state[job["fast"] : model.size], target, strict=True)
        ]
        return *state[: model.size], sum(squares[1:], squares[0])

    return observe


def numpy_peer(job: Any) -> Callable[[], State]:
    model, steps, paths = build(np, job), job["steps"], job["paths"]
    observe = observer(np, model, job)

    def run() -> State:
        rng = np.random.default_rng(1)

        def draw() -> Any:
            return [*rng.random((model.uniforms, paths)), *rng.standard_normal((model.normals, paths))]

        state = model.start(draw())
        sums, errors = [np.zeros_like(value) for value in observe(state)], np.zeros(paths)
        for k in range(steps):
            state = model.step(state, k, draw())
            if k >= steps // 2:
                for total, value in zip(sums, observe(state), strict=True):
                    total += value
                if k % model.stride == model.stride // 2:
                    errors += model.error(state)
        return errors * model.stride, sums[-1]

    return run


def jax_peer(job: Any) -> Callable[[], State]:
    import jax

    jax.config.update("jax_enable_x64", True)
    xp = jax.numpy
    model, steps, paths = build(xp, job), job["steps"], job["paths"]
    observe = observer(xp, model, job)

    @jax.jit
    def simulate(key: Any) -> State:
        def draw(k: Any) -> Any:
            first, second = jax.random.split(jax.random.fold_in(key, k))
            uniforms = jax.random.uniform(first, (model.uniforms, paths))
            return [*uniforms, *jax.random.normal(second, (model.normals, paths))]

        def early(state: State, k: Any) -> tuple[State, None]:
            return model.step(state, k, draw(k)), None

        def late(carry: State, k: Any) -> tuple[State, None]:
            state, sums, errors = carry
            state = model.step(state, k, draw(k))
            sums = tuple(total + value for total, value in zip(sums, observe(state), strict=True))
            if model.stride == 1:
                return (state, sums, errors + model.error(state)), None
            due = k % model.stride == model.stride // 2
            return (state, sums, jax.lax.cond(due, lambda: errors + model.error(state), lambda: errors)), None

        state, _ = jax.lax.scan(early, model.start(draw(steps)), xp.arange(steps // 2))
        carry = state, tuple(xp.zeros_like(value) for value in observe(state)), xp.zeros(paths)
        (_, sums, errors), _ = jax.lax.scan(late, carry, xp.arange(steps // 2, steps))
        return errors * model.stride, *sums[::-1]

    return lambda: jax.block_until_ready(simulate(jax.random.key(1)))[:2]
