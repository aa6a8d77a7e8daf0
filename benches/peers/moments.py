"""The exact moments of a linear model, as a Numba loop."""

import numpy as np

from loops import compiled


@compiled
def exact_moments(steps: int) -> float:
    """E y² of the `linear` workload after `steps` steps, by the recursion of its moments in each state."""
    kernel = np.array([[0.625, 0.375], [0.75, 0.25]])
    drift = np.array([[[0.0, 2.5, -3.0], [-1.0, -0.5, 1.5]], [[3.0, 1.0, 6.0], [-1.0, -2.0, -3.0]]])
    start = np.outer(np.array([2.0, -3.0, 1.0]), np.array([2.0, -3.0, 1.0]))
    moments = np.stack((start * 2 / 3, start / 3))
    mixed, update, half = np.zeros((2, 3, 3)), np.eye(3), np.zeros((3, 3))
    for k in range(steps):
        sizes = (k + 1.0) ** -0.75, 1 / (k + 1.0)
        for s in range(2):
            for i in range(3):
                for j in range(3):
                    mixed[s, i, j] = kernel[0, s] * moments[0, i, j] + kernel[1, s] * moments[1, i, j]
        for s in range(2):
            for i in range(2):
                for j in range(3):
                    update[i, j] = (i == j) - sizes[i] * drift[s, i, j]
            for i in range(3):
                for j in range(3):
                    half[i, j] = (
                        update[i, 0] * mixed[s, 0, j]
                        + update[i, 1] * mixed[s, 1, j]
                        + update[i, 2] * mixed[s, 2, j]
                    )
            for i in range(3):
                for j in range(3):
                    moments[s, i, j] = (
                        half[i, 0] * update[j, 0] + half[i, 1] * update[j, 1] + half[i, 2] * update[j, 2]
                    )
    return float(moments[0, 1, 1] + moments[1, 1, 1])
