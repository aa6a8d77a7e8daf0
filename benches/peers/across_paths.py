"""The peers whose every operation is on an array of paths: NumPy in a Python loop, and JAX in `lax.scan`."""

from collections.abc import Callable
from typing import Any

import numpy as np

from model import UNIT, Model, Plan, State, Step, chunks, generator, random_bits

#: JAX draws for so many steps at once. They divide half of the steps. Unrolling them is slower.
BLOCK = 20


class Statistics:
    """What the tail adds up. An iterate is a vector of paths, or a matrix with a row for each path."""

    def __init__(self, xp: Any, model: Model, job: Any) -> None:
        self.xp, self.model, self.fast = xp, model, job["fast"]
        self.target = np.array(job["centre"][self.fast :])

    def error_y(self, state: State) -> Any:
        iterates = state[: self.model.size]
        if len(self.target) == 0:
            return 0.0
        if iterates[-1].ndim == 2:
            offsets = iterates[-1][:, -len(self.target) :] - self.target
            return self.xp.einsum("pi,pi->p", offsets, offsets)
        squares = [(y - centre) ** 2 for y, centre in zip(iterates[self.fast :], self.target, strict=True)]
        return sum(squares[1:], squares[0])

    def summed(self, state: State) -> State:
        """At every step."""
        return 0.0 if self.model.samples_y else self.error_y(state), *state[: self.model.size]

    def sampled(self, state: State) -> State:
        """Once in a stride."""
        error = self.model.error
        return error(state) if error else 0.0, self.error_y(state) if self.model.samples_y else 0.0

    def rows(self, state: State, sums: State, samples: State) -> Any:
        model, zeros = self.model, self.xp.zeros(len(state[-1]))
        errors = zeros + model.stride * samples[0], zeros + model.stride * samples[1] + sums[0]
        return self.xp.column_stack([*errors, *([model.totals(state)] if model.totals else sums[1:])])


def numpy_peer(plan: Plan, job: Any) -> Callable[[int], Any]:
    model = plan.program(np, np.where, {**job, "paths": plan.paths})
    statistics, tail_step = Statistics(np, model, job), model.tail_step or model.step

    def draw(rng: Any, steps: int) -> list[State]:
        uniforms = UNIT * random_bits(rng, model.uniforms, steps, plan.paths)
        return list(zip(*uniforms, *rng.standard_normal((model.normals, steps, plan.paths)), strict=True))

    def add(totals: list[Any], values: State) -> None:
        for at, value in enumerate(values):
            totals[at] += value

    def run(seed: int) -> Any:
        rng = generator(seed)
        state = model.start(draw(rng, 1)[0])
        sums, samples = [0.0] * (1 + model.size), [0.0, 0.0]
        for chunk in chunks(job["steps"], plan.paths):
            for k, r in zip(chunk, draw(rng, len(chunk)), strict=True):
                if k < job["steps"] // 2:
                    state = model.step(state, k, r)
                    continue
                state = tail_step(state, k, r)
                add(sums, statistics.summed(state))
                if k % model.stride == model.stride // 2:
                    add(samples, statistics.sampled(state))
        return statistics.rows(state, sums, samples)

    return run


def jax_peer(plan: Plan, job: Any) -> Callable[[int], Any]:
    import jax

    jax.config.update("jax_enable_x64", True)
    xp, steps = jax.numpy, job["steps"]
    model = plan.program(xp, xp.where, {**job, "paths": plan.paths})
    statistics, tail_step = Statistics(xp, model, job), model.tail_step or model.step

    def draw(key: Any, count: int) -> list[Any]:
        first, second = jax.random.split(key)
        words = jax.random.bits(first, (model.uniforms, count, plan.paths // 2), xp.uint64)
        halves = jax.lax.bitcast_convert_type(words, xp.uint32).reshape(-1, count, plan.paths)
        return [*(UNIT * halves), *jax.random.normal(second, (model.normals, count, plan.paths))]

    def advance(step: Step, carry: State, key: Any, indices: Any) -> State:
        def block(carry: State, ks: Any) -> tuple[State, None]:
            inputs = ks, draw(jax.random.fold_in(key, ks[0]), BLOCK)
            return jax.lax.scan(lambda c, x: (step(c, *x), None), carry, inputs)

        return jax.lax.scan(block, carry, indices.reshape(-1, BLOCK))[0]

    def late(carry: State, k: Any, r: Any) -> State:
        state, sums, samples = carry
        state = tail_step(state, k, r)
        sums = jax.tree.map(xp.add, sums, statistics.summed(state))

        def sample() -> State:
            return jax.tree.map(xp.add, samples, statistics.sampled(state))

        if model.stride == 1:
            return state, sums, sample()
        return state, sums, jax.lax.cond(k % model.stride == model.stride // 2, sample, lambda: samples)

    @jax.jit
    def simulate(key: Any) -> Any:
        state = model.start([r[0] for r in draw(jax.random.fold_in(key, steps), 1)])
        state = advance(model.step, state, key, xp.arange(steps // 2))
        totals = jax.tree.map(xp.zeros_like, (statistics.summed(state), statistics.sampled(state)))
        return statistics.rows(*advance(late, (state, *totals), key, xp.arange(steps // 2, steps)))

    return lambda seed: np.asarray(simulate(jax.random.key(seed)))
