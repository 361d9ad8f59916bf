"""The textbook's switch, against a plain loop."""

import runpy

import numpy as np
import pytest
from driving import opened
from perceptron_tui.data import InputError
from perceptron_tui.engine import Estimator, Run, from_arrays, load, read_run, save_run
from perceptron_tui.engine.storage.standalone import export_python
from perceptron_tui.tui.text import wording

X = np.random.default_rng(0).integers(-9, 10, (60, 3)) * [1, 10, 100]
Y = np.where(np.random.default_rng(1).random(60) < 0.5, -1, 1)


def plain_loop(x, start=0.0):
    weights, bias = np.full(x.shape[1], start), 0.0
    for _ in range(3):
        for row, label in zip(x, Y, strict=True):
            if label * (weights @ row + bias) <= 0:
                weights, bias = weights + label * row, bias + label
    return [*weights, bias]


@pytest.mark.parametrize("start", [0.0, 1.0])
def test_it_gives_a_plain_loops_weights(start):
    changes = {"textbook": True, "epochs": 3} | ({"init": start} if start else {})
    run, fitted = Run(from_arrays(X, Y, changes)).finish(), Estimator(**changes).fit(X, Y)
    assert run.model().with_bias[0].tolist() == plain_loop(X, start)
    assert [*fitted.coef_[0], *fitted.intercept_] == plain_loop(X, start)


def test_a_result_says_what_goes_beyond_it():
    assert wording.settings_summary(from_arrays(X, Y)).endswith(
        "Beyond the textbook: scaled inputs, the best so far (pocket) weights "
        "and 12 samples held out."
    )
    assert wording.settings_summary(from_arrays(X, Y, {"textbook": True})) == (
        "learner perceptron, rate 1, epochs 100, order file, init zeros, tie mistake"
    )


def test_a_saved_run_keeps_it_and_the_flag_that_won(tmp_path):
    run = Run(load("blobs", {"textbook": True, "rate": 0.5})).finish()
    save_run(run, tmp_path / "run.json")
    settings = read_run(tmp_path / "run.json").reopen().problem.settings
    assert (settings.is_textbook, settings.rate, settings.order) == (True, 0.5, "file")


def test_one_epoch_of_a_truth_table_gets_no_statistics_and_no_advice():
    snapshot = Run(load("xor", {"epochs": 1})).finish().snapshot()
    assert wording.outcome(snapshot)[1].endswith("right on 4 training samples.")
    assert not wording.is_stuck(snapshot)


async def test_it_is_the_first_switch_in_the_settings():
    async with opened("blobs") as user:
        await user.press("t", "right", "enter")
        assert user.bench.snapshot.problem.settings == load("blobs", {"textbook": True}).settings
        await user.press("t", "right", "enter")
        assert user.bench.snapshot.problem.settings == load("blobs").settings


def test_bipolar_bits_are_kept_by_a_saved_model_and_its_program(tmp_path):
    bits, changes = (X > 0) * 1, {"textbook": True, "epochs": 3}
    binary = from_arrays(bits, Y, changes)
    run = Run(binary.with_settings(binary.settings.changed({"inputs": "bipolar"}))).finish()
    *weights, bias = plain_loop(2 * bits - 1)
    assert run.model().with_bias[0].tolist() == [*weights, bias]
    scores = ((2 * bits - 1) @ weights + bias)[:, None].tolist()
    save_run(run, tmp_path / "run.json")
    assert read_run(tmp_path / "run.json").classifier.scores(bits).tolist() == scores
    export_python(run.snapshot(), tmp_path / "model.py")
    assert list(map(runpy.run_path(str(tmp_path / "model.py"))["scores"], bits)) == scores


def test_each_unit_can_have_its_own_starting_bias():
    run = Run(from_arrays(np.eye(3), "abc", {"start_bias": "1,0,-2"}))
    assert run.model().bias.tolist() == [1, 0, -2]
    with pytest.raises(InputError, match="2 numbers, for 3 units"):
        Run(from_arrays(np.eye(3), "abc", {"start_bias": [1, 0]}))
