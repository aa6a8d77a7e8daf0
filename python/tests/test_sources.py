"""Sources as people give them, and bad input."""

import pickle
from collections.abc import Callable
from fractions import Fraction
from pathlib import Path
from typing import Any

import numpy as np
import pandas
import pytest
import twoscale
from support import model

ROWS = [[0.75, 0.25], [0.5, 0.5]]


def chain(transition: Any) -> dict[str, Any]:
    return model(noise=[{"transition": transition, "values": {"u": np.array([-1, 1])}}])


@pytest.mark.parametrize(
    "transition",
    [
        np.array(ROWS),
        np.array(ROWS, dtype=np.float32),
        np.array(ROWS, dtype=">f8", order="F"),
        np.array(ROWS, dtype=object),
        np.array(ROWS).view(np.matrix),
        pandas.DataFrame(ROWS),
        ((Fraction(3, 4), np.float32(0.25)), np.array(ROWS[1])),
    ],
)
def test_any_kind_of_matrix(transition: Any) -> None:
    assert twoscale.scenario(chain(transition)) == twoscale.scenario(chain(ROWS))


def test_an_mdp_from_arrays_has_the_td_fixed_point() -> None:
    random = np.random.default_rng(1)
    transition, reward = random.dirichlet(np.ones(6), 6), random.normal(size=6)
    features = random.normal(size=(6, 2))
    mdp = {"algorithm": "tdc", "discount": 0.8, "transition": transition, "reward": reward, "features": features}
    report = twoscale.theory({"format": 1, "mdp": mdp, "steps": {"alpha": 0.05, "beta": 0.01}}, set={"steps": 10})
    weighted = features.T * np.linalg.matrix_power(transition, 500)[0]
    theta = np.linalg.solve(weighted @ (features - 0.8 * transition @ features), weighted @ reward)
    np.testing.assert_allclose(report["equilibrium"]["y"], theta, rtol=1e-9)


def test_files_text_and_changes(tmp_path: Path) -> None:
    text = twoscale.scenario(model(title='α "β" \\ <b>', lesson=None))
    file = tmp_path / "my model.toml"
    file.write_bytes(text.encode("utf-8-sig"))
    assert twoscale.scenario(file) == twoscale.scenario(str(file)) == twoscale.scenario(text) == text
    changed = twoscale.scenario(text, set={"paths": np.int64(7), "extrapolate": np.True_, "x0": np.array([2.0])})
    assert changed == twoscale.scenario(text, set={"paths": "7", "extrapolate": "true", "x0": "[2]"}) != text
    assert twoscale.scenario("tracking") == twoscale.gallery["tracking"]


def endless() -> list[Any]:
    items: list[Any] = []
    items.append(items)
    return items


api: Any = twoscale


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: api.theory("trackin"), "Did you mean “tracking”"),
        (lambda: api.theory("missing.toml"), "cannot read missing.toml"),
        (lambda: api.theory("https://example.org/"), "names no scenario"),
        (lambda: api.theory(None), "must be a number"),
        (lambda: api.theory(3), "A scenario is TOML text"),
        (lambda: api.theory(chain([[1j, 0], [0, 1]])), r"noise 1, transition, entry \(1, 1\)"),
        (lambda: api.theory(chain(np.eye(2, dtype=complex))), r"noise 1, transition, entry \(1, 1\)"),
        (lambda: api.theory(chain(np.full((2, 2), np.nan))), "noise 1, transition"),
        (lambda: api.theory(chain(np.ma.masked_equal(np.eye(2), 1))), "noise 1, transition"),
        (lambda: api.theory(chain(np.full((400, 400), 1 / 3))), "limit of 2 MB.*90,000 numbers"),
        (lambda: api.theory(chain(np.broadcast_to(0.0, (10**6, 10**6)))), "limit of 2 MB"),
        (lambda: api.theory(chain(endless())), "noise 1, transition"),
        (lambda: api.theory(model(), set={"alpa": 1}), "Did you mean “alpha”"),
        (lambda: api.theory(model(), set={"alpha": None}), "alpha: This must be"),
        (lambda: api.theory(model(), set={"seed": 10**400}), "seed"),
        (lambda: api.theory(model(), set="alpha=1"), "set: give a dictionary"),
        (lambda: api.theory(model(), threads=0), "threads:"),
        (lambda: api.sweep(model()), "sweeps nothing"),
        (lambda: api.link(model("x - z")), "z"),
        (lambda: api.figure(model(), "figure.gif"), "format:"),
        (lambda: api.figure(model(), "no/such/folder.svg"), "cannot write"),
        (lambda: api.figure(model(), theme="pink"), "theme:"),
        (lambda: api.paths(model(), at=[3, 2]), "at: 2 is not above"),
        (lambda: api.paths(model(), at=[401]), "last step, 400"),
        (lambda: api.paths(model(), at="all"), "at: give a list"),
        (lambda: api.paths(model(), case="other"), r"no \[\[compare\]\]"),
        (lambda: api.paths(model(), set={"paths": 10**6}), "limit of 50 million"),
        (lambda: api.frame(api.simulate(model())), "curves=True"),
        (lambda: api.show(model("x - z")), "z"),
    ],
)
def test_bad_input(call: Callable[[], object], message: str) -> None:
    with pytest.raises(twoscale.InputError, match=message):
        call()


def test_an_error_has_its_place_in_another_process_too() -> None:
    with pytest.raises(twoscale.InputError) as caught:
        twoscale.theory('format = 1\n[model]\nf = "x + z"\nx0 = 0\n[steps]\nalpha = 0.1\nbeta = 0')
    error = pickle.loads(pickle.dumps(caught.value))
    assert (error.path, error.line, error.column, str(error)) == ("model.f", 3, 10, str(caught.value))
