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
    from large import tables_for_javascript
    from path_by_path import exact_moments, numba_peer
    from tabular import TABULAR

    job = json.load(sys.stdin)
    if job["peer"] == "tables":
        print(json.dumps(tables_for_javascript(job)))
        return
    if job["peer"] == "exact":
        seconds, mse_y = timed(lambda: exact_moments(job["steps"]))
        print(json.dumps({"seconds": seconds, "mse_y": mse_y}))
        return
    if job["peer"] == "tabular":
        seconds, x = timed(TABULAR[job["name"]](job["scenario"]))
        mean = {"value": x.mean(axis=0).tolist(), "se": (x.std(axis=0, ddof=1) / np.sqrt(len(x))).tolist()}
        print(json.dumps({"seconds": seconds, "mean_x": mean}))
        return
    seconds, sums = timed({"NumPy": numpy_peer, "Numba": numba_peer, "JAX": jax_peer}[job["peer"]](job))
    report: dict[str, Any] = {"seconds": seconds}
    for name, total in zip(("mse_x", "mse_y"), sums, strict=True):
        means = np.asarray(total) / (job["steps"] - job["steps"] // 2)
        report[name] = {"value": means.mean(), "se": means.std(ddof=1) / np.sqrt(len(means))}
    print(json.dumps(report))


if __name__ == "__main__":
    main()
