"""The loop that opens the manual's page on rules is the one that the engine runs."""

import re
from importlib import import_module
from operator import attrgetter

import numpy as np
import pytest
from manual import page
from perceptron_tui.engine import Run, from_arrays


@pytest.mark.parametrize(("noise", "stop"), [(0, "converged"), (9, "epoch-limit")])
def test_the_manuals_loop_learns_what_a_run_does(noise, stop):
    names = {}
    exec(re.findall(r"```python\n(.*?)```", page("rules.md"), re.DOTALL)[0], names)
    random = np.random.default_rng(0)
    samples = random.integers(-5, 6, (30, 3)).astype(float)
    labels = np.where(samples @ [2, -1, 1] + noise * random.normal(size=30) > 0.5, 1, -1)
    weights, bias, mistakes = names["train"](samples, labels)

    settings = {"textbook": True, "rate": 1, "tie": "mistake", "epochs": 100}
    run = Run(from_arrays(samples, labels, settings)).finish()
    assert run.stop == stop
    assert [epoch.mistakes for epoch in run.history] == mistakes
    assert run.model().with_bias.tolist() == [[*weights, bias]]


def test_each_line_is_where_the_manual_says():
    places = re.findall(r"\| `([\w.]+)` \| `(engine/[\w/]+)\.py` \|", page("architecture.md"))
    assert places
    for name, file in places:
        module = import_module(f"perceptron_tui.{file.replace('/', '.')}")
        assert attrgetter(name)(module).__module__ == module.__name__
