"""How each peer runs each workload of workloads.mjs. The numbers of paths are the fastest that were tried."""

import fresh
import linear
import scalar
import tabular
from model import Plan, Program


def plans(
    program: Program, numpy: int, jax: int, numba: int, loops: Program | None = None
) -> dict[str, Plan]:
    """The paths that each peer steps together. Numba runs `loops`, if it has a program of its own."""
    return {"NumPy": Plan(program, numpy), "JAX": Plan(program, jax), "Numba": Plan(loops or program, numba)}


WORKLOADS = {
    "lambert": plans(scalar.lambert, 4096, 1024, 64),
    "linear": plans(scalar.linear, 4096, 1024, 64),
    "circle": plans(scalar.circle, 4096, 1024, 64),
    "controlled": plans(scalar.controlled, 4096, 1024, 64),
    "normal": plans(scalar.normal, 4096, 1024, 64),
    "tdc": plans(linear.tdc, 1024, 256, 16, linear.tdc_loops),
    "dense": plans(linear.dense, 1024, 512, 4, linear.dense_loops),
    "bandit": plans(scalar.bandit, 4096, 1024, 64),
    "eigenvector": plans(scalar.eigenvector, 4096, 1024, 64),
    "price": plans(scalar.price, 4096, 1024, 64),
    "q-learning-100": plans(tabular.q_learning, 512, 256, 16, tabular.q_learning_loops),
    "q-learning-1000": plans(tabular.q_learning, 128, 128, 4, tabular.q_learning_loops),
    "actor-critic": plans(tabular.actor_critic, 1024, 1024, 64),
    "td-lambda": plans(linear.td_lambda, 1024, 256, 2, linear.td_lambda_loops),
    "quantile": plans(scalar.quantile, 512, 512, 64),
    "metropolis": plans(fresh.metropolis, 4096, 1024, 64),
    "spsa": plans(fresh.spsa, 1024, 1024, 64, fresh.spsa_loops),
    "sarsa": plans(fresh.sarsa, 512, 512, 16, fresh.sarsa_loops),
}
