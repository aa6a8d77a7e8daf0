"""Markov chains and MDPs, sampled by Walker's alias method from one uniform draw."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import numpy as np

from model import shared


@dataclass
class Chain:
    """Each state has `width` equally likely cells, and a cell's cut splits it between two transitions."""

    width: int
    cuts: Any
    actions: Any
    targets: Any
    #: The running sums of the stationary law.
    first: Any


def alias_table(probabilities: Any, width: int) -> tuple[Any, Any]:
    """The cut of each cell, and its outcomes below and above the cut."""
    outcomes = np.argsort(probabilities == 0, kind="stable")[:width]
    cuts, others = probabilities[outcomes] * width, outcomes.copy()
    light, heavy = list(np.flatnonzero(cuts < 1)), list(np.flatnonzero(cuts >= 1))
    while light and heavy:
        cell, donor = light.pop(), heavy.pop()
        others[cell] = outcomes[donor]
        cuts[donor] -= 1 - cuts[cell]
        (light if cuts[donor] < 1 else heavy).append(donor)
    return cuts, np.stack([outcomes, others], axis=1)


def chain(probabilities: Any) -> Chain:
    """`probabilities` is by state, action and next state."""
    states = len(probabilities)
    rows = probabilities.reshape(states, -1)
    width = int((rows > 0).sum(1).max())
    cuts, outcomes = map(np.ravel, zip(*(alias_table(row, width) for row in rows), strict=True))
    law = np.linalg.matrix_power(probabilities.sum(1), 1 << 20)[0]
    actions, targets = np.divmod(outcomes, states)
    return Chain(width, cuts, actions.astype(np.uint8), targets.astype(np.uint16), law.cumsum()[:-1])


def mdp_chain(job: Any) -> Chain:
    """The chain of the scenario's `[mdp]` under its behaviour, which is uniform unless it is given."""
    mdp = job["scenario"]["mdp"]
    transition = np.array(mdp["transition"]).swapaxes(0, 1)
    return chain(transition * np.array(mdp.get("behavior", 1 / transition.shape[1]))[..., None])


def samplers(xp: Any, noise: Chain) -> tuple[Callable[[Any], Any], Callable[[Any, Any], Any]]:
    """Two functions of a uniform draw: the first state, and the action and the state that follow a state."""
    width = noise.width
    cuts, actions, targets, sums = map(xp.asarray, (noise.cuts, noise.actions, noise.targets, noise.first))

    def first(uniform: Any) -> Any:
        return xp.int64(xp.searchsorted(sums, uniform))

    def move(s: Any, uniform: Any) -> Any:
        scaled = uniform * width
        whole = xp.int64(scaled)
        cell = s * width + whole
        place = 2 * cell + (scaled - whole >= cuts[cell])
        return xp.int64(actions[place]), xp.int64(targets[place])

    return shared(first), shared(move)
