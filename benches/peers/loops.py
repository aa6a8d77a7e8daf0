"""The Numba peer. Its inner loop is over a few paths, so that no step waits for the one before it.

A state of a few numbers is laid out across the paths, and LLVM vectorises that loop. A vector is kept whole.
"""

from collections.abc import Callable
from functools import cache
from typing import Any

import numpy as np
from numba import config, njit
from numpy.lib.stride_tricks import as_strided

from model import NUMBA_OPTIONS, UNIT, Plan, Step, chunks, generator, random_bits

compiled: Any = njit(**NUMBA_OPTIONS)


@compiled
def where(condition: bool, yes: float, no: float) -> float:
    return yes if condition else no


@compiled
def fill_normals(rng: Any, out: Any) -> None:
    """Numba's ziggurat is three times as fast as NumPy's."""
    for i in range(len(out)):
        out[i] = rng.standard_normal()


@compiled
def fill_uniforms(bits: Any, out: Any) -> None:
    for i in range(len(bits)):
        out[i] = UNIT * bits[i]


@cache
def reader(count: int) -> Any:
    """Reads the first entries of a vector as a tuple. Numba's `to_fixed_tuple` would stop the vectoriser."""
    if count == 1:
        return compiled(lambda z: (z[0],))
    others = reader(count - 1)
    return compiled(lambda z: others(z) + (z[count - 1],))


def whole_lines(count: int) -> int:
    return -(-count // 8) * 8


def aligned_zeros(count: int) -> Any:
    """A vector that starts on a cache line."""
    zeros = np.zeros(count + 8)
    return zeros[-zeros.ctypes.data // 8 % 8 :][:count]


def numba_peer(plan: Plan, job: Any) -> Callable[[int], Any]:
    model, paths = plan.program(np, where, job), plan.paths
    start, error = compiled(model.start), compiled(model.error or (lambda _state: 0.0))
    uniforms, count, size, stride = model.uniforms, model.uniforms + model.normals, model.size, model.stride
    fast, centre, samples_y = job["fast"], np.array(job["centre"], float), model.samples_y
    example = model.start(np.zeros(count))
    is_vector, length = isinstance(example, np.ndarray), len(example)
    is_whole = is_vector and not model.is_across_paths
    # SLP vectorises within a path, which stops LLVM from vectorising across paths.
    config.SLP_VECTORIZE = is_whole
    # A path has its state, the sums of its iterates, and those of both squared errors, in whole cache lines.
    sums = whole_lines(length) if is_whole else length
    errors = sums + size
    width = whole_lines(errors + 2)
    runs = chunks(job["steps"], paths)
    most = len(runs[0])

    # Shapes and strides are constants to the compiler.
    shape, strides = (paths, width), (8 * width, 8) if is_whole else (8, 8 * paths)
    draws_shape, draws_strides = (most, paths, count), (8 * paths, 8, 8 * most * paths)
    state_of, draws_of = compiled(lambda z: z) if is_vector else reader(length), reader(count)

    @compiled
    def error_y(z: Any) -> float:
        total = 0.0
        for i in range(fast, len(centre)):
            total += (z[i] - centre[i]) ** 2
        return total

    def kernel(python_step: Step, in_tail: bool) -> Any:
        step = compiled(python_step)

        # Counting references to the rows would stop the vectoriser.
        @njit(_nrt=False, **NUMBA_OPTIONS)
        def loop(rows: Any, first: int, steps: int, draws: Any) -> None:
            for j in range(steps):
                k = first + j
                for path in range(paths):
                    z = rows[path]
                    state = step(state_of(z), k, draws_of(draws[j, path]))
                    if not is_vector:
                        for i in range(length):
                            z[i] = state[i]
                    if in_tail:
                        for i in range(size):
                            z[sums + i] += z[i]
                        if not samples_y:
                            z[errors + 1] += error_y(z)
                if in_tail and k % stride == stride // 2:
                    for path in range(paths):
                        z = rows[path]
                        z[errors] += stride * error(state_of(z))
                        if samples_y:
                            z[errors + 1] += stride * error_y(z)

        @compiled
        def advance(memory: Any, first: int, steps: int, buffer: Any) -> None:
            draws = as_strided(buffer, draws_shape, draws_strides)
            loop(as_strided(memory, shape, strides), first, steps, draws)

        return advance

    early, late = kernel(model.step, False), kernel(model.tail_step or model.step, True)

    def run(seed: int) -> Any:
        rng, buffer = generator(seed), np.zeros((count, most * paths))

        def draw(steps: int) -> Any:
            for i in range(uniforms):
                fill_uniforms(random_bits(rng, steps * paths), buffer[i])
            for i in range(uniforms, count):
                fill_normals(rng, buffer[i, : steps * paths])
            return buffer

        memory = aligned_zeros(paths * width)
        rows = as_strided(memory, shape, strides)
        rows[:, :length] = [start(r) for r in draw(1)[:, :paths].T.copy()]
        for chunk in runs:
            advance = early if chunk.start < job["steps"] // 2 else late
            advance(memory, chunk.start, len(chunk), draw(len(chunk)))
        iterates = model.totals(rows) if model.totals else rows[:, sums:errors]
        return np.hstack([rows[:, errors : errors + 2], iterates])

    return run
