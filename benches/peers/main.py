"""Times one peer on one core. Reads a job as JSON, and prints the seconds and the answers as JSON."""

import json
import os
import sys
import time
from collections.abc import Callable
from typing import Any

REPEATS = 3


def timed(run: Callable[[], Any]) -> tuple[float, Any]:
    """The least time of a few runs, after one that compiles."""
    result, times = run(), []
    for _ in range(REPEATS):
        began = time.perf_counter()
        run()
        times.append(time.perf_counter() - began)
    return min(times), result


def main() -> None:
    # The libraries size their thread pools when they are imported.
    if hasattr(os, "sched_setaffinity"):
        os.sched_setaffinity(0, {min(os.sched_getaffinity(0))})
    import numpy as np

    from across_paths import jax_peer, numpy_peer
    from linear import tables_for_javascript
    from loops import numba_peer
    from moments import exact_moments
    from workloads import WORKLOADS

    job = json.load(sys.stdin)
    if job["peer"] == "tables":
        print(json.dumps(tables_for_javascript(job)))
        return
    if job["peer"] == "exact":
        seconds, mse_y = timed(lambda: exact_moments(job["steps"]))
        print(json.dumps({"seconds": seconds, "mse_y": mse_y}))
        return
    # A peer runs one batch of paths from a seed. Each path gives a row of its sums over the tail:
    # of both squared errors, and of the iterates.
    plan = WORKLOADS[job["name"]][job["peer"]]
    run = {"NumPy": numpy_peer, "Numba": numba_peer, "JAX": jax_peer}[job["peer"]](plan, job)
    batches, rest = divmod(job["paths"], plan.paths)
    if rest:
        sys.exit(f"{job['name']}: {job['peer']} needs a multiple of {plan.paths} paths")
    seconds, sums = timed(lambda: np.vstack([run(seed) for seed in range(batches)]))
    means = sums / (job["steps"] - job["steps"] // 2)
    values, errors = means.mean(0), means.std(0, ddof=1) / np.sqrt(len(means))
    answers = [{"value": value, "se": se} for value, se in zip(values, errors, strict=True)]
    print(json.dumps({"seconds": seconds, "answers": answers}))


if __name__ == "__main__":
    main()
