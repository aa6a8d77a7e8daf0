"""How a workload is described to the peers."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import numpy as np
from numba.extending import register_jitable

State = Any
Step = Callable[[State, Any, Any], State]

NUMBA_OPTIONS = {"fastmath": True, "error_model": "numpy", "forceinline": True}
#: Marks a function that Numba may compile, and that stays plain Python for NumPy and JAX.
shared: Any = register_jitable(**NUMBA_OPTIONS)
#: A uniform draw has 32 bits, as a transition has in twoscale. They are worth this much each.
UNIT = 2.0**-32


@dataclass
class Model:
    """A recursion. `start` and `step` get uniform draws, then normal ones. `step` also gets the step index.

    The state is a tuple: of arrays across paths in NumPy and JAX, and of one path's numbers in Numba.
    A model that is written for Numba alone has one vector instead, which `step` changes in place.
    """

    start: Callable[[Any], State]
    step: Step
    #: The squared error of x, which is sampled once in `stride` steps of the tail.
    error: Callable[[State], Any] | None = None
    stride: int = 1
    #: Whether the squared error of y is sampled with it, as it is in twoscale if y is a table.
    samples_y: bool = False
    uniforms: int = 0
    normals: int = 0
    #: The state starts with this many iterates. Every step of the tail adds them up.
    size: int = 2
    #: Whether Numba lays a short vector out across the paths, as it does a tuple.
    is_across_paths: bool = False
    #: A table is summed by a step of its own, and `totals` reads its sums from the last state.
    tail_step: Step | None = None
    totals: Callable[[State], Any] | None = None


#: Makes a model from the array module, its `where`, and the job.
Program = Callable[[Any, Any, Any], Model]


@dataclass
class Plan:
    """How one peer runs one workload."""

    program: Program
    #: The paths that are stepped together.
    paths: int


def step_sizes(xp: Any, job: Any) -> tuple[Any, ...]:
    """The decaying sizes αₖ and βₖ, computed once for all paths."""
    steps = job["scenario"]["steps"]
    k = np.arange(job["steps"], dtype=float) + steps.get("offset", 1)
    return tuple(xp.asarray(steps[name] * k ** -steps[f"{name}_power"]) for name in ("alpha", "beta"))


def generator(seed: int) -> Any:
    """NumPy's fastest generator."""
    return np.random.Generator(np.random.SFC64(seed))


def random_bits(rng: Any, *shape: int) -> Any:
    """32-bit words, drawn two at a time."""
    return rng.bit_generator.random_raw((*shape[:-1], shape[-1] // 2)).view(np.uint32)


def chunks(steps: int, paths: int) -> list[range]:
    """The steps in runs whose draws fit the cache. No run crosses the start of the tail."""
    length, half = max(1, 32768 // paths), steps // 2
    halves = range(half), range(half, steps)
    return [part[first : first + length] for part in halves for first in range(0, len(part), length)]
