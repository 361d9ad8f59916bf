import re
from pathlib import Path

import numpy as np
import pytest
from perceptron_tui.data.changes import Point
from perceptron_tui.data.dataset import Part
from perceptron_tui.data.errors import InputError
from perceptron_tui.data.schema import ReadOptions
from perceptron_tui.engine import Run, Settings, Source, from_arrays, load, load_classifier
from perceptron_tui.engine.analysis.evaluation import evaluate
from perceptron_tui.engine.separability.proof import prove
from perceptron_tui.engine.spec import SettingError


def finished(source, **changes):
    return Run(load(source, changes)).finish().snapshot()


def test_sum_converges_and_parity_does_not_for_twenty_seeds():
    for seed in range(20):
        total, parity = finished("sum", seed=seed), finished("parity", seed=seed)
        assert total.stop == "converged"
        assert total.all_inputs.accuracy >= 0.98
        assert (parity.stop, parity.epoch) == ("epoch-limit", 100)
        assert parity.all_inputs.accuracy == pytest.approx(0.5, abs=0.04)
        assert parity.history[-1].train_mse == pytest.approx(0.5, abs=0.06)


def test_the_bit_problems_are_as_defined():
    problem = load("sum")
    assert [len(members) for members in problem.split.members.values()] == [1000, 100, 100]
    assert set(problem.dataset.values.flat) == {-1, 1}
    assert problem.dataset.labels.tolist() == [int(sum(row) >= 0) for row in problem.dataset.values]
    parity = load("parity").dataset
    assert parity.labels.tolist() == [int(list(row).count(-1) % 2 == 0) for row in parity.values]


def test_eight_reaches_zero_mistakes_and_still_errs_on_unseen_digits():
    end = finished("eight")
    assert np.bincount(end.dataset.labels[end.problem.train]).tolist() == [129, 86]
    assert [row.epoch for row in end.history] == list(range(15))
    assert end.history[-1].mistakes == 0
    assert end.last_model.bias.tolist() == [0.1]
    assert 0.6 < end.history[-1].test_accuracy < 0.95
    assert len({row.tobytes() for row in end.dataset.values}) == len(end.dataset)


@pytest.mark.parametrize(
    ("name", "changes"),
    [
        *((gate, {}) for gate in ("and", "or", "nand", "blobs")),
        *((name, {"learner": "kernel"}) for name in ("xor", "circle")),
        ("xor", {"learner": "kernel", "kernel": "polynomial", "degree": 2}),
        ("xor", {"extra": "products", "epochs": 100}),
        ("xor", {"learner": "mlp"}),
        ("circle", {"extra": "squares"}),
    ],
)
def test_what_can_be_solved_is(name, changes):
    end = finished(name, **changes)
    assert (end.stop, end.history[-1].train_accuracy) == ("converged", 1)


@pytest.mark.parametrize("name", ["sum", "and", "blobs"])
def test_a_run_stays_within_novikoffs_bound(name):
    end = finished(name)
    assert 0 < sum(row.mistakes for row in end.history) <= prove(end.problem)[0].bound


def test_stroke_directions_beat_raw_pixels():
    directions = finished("digits", generated=0, epochs=3).history[-1].validation_accuracy
    pixels = (
        finished("digits", generated=0, epochs=3, features="pixels").history[-1].validation_accuracy
    )
    assert directions > 0.96 > 0.92 > pixels


@pytest.mark.parametrize("copies", [{"warped": 10}, {"traced": 7495}])
def test_copies_of_held_out_digits_are_refused(copies):
    with pytest.raises(SettingError, match="validation to 0"):
        load("digits", copies)


@pytest.mark.slow
def test_the_shipped_recogniser_is_what_its_command_builds():
    recipe = (Path(__file__).parents[2] / "Makefile").read_text().split("train digits")[1]
    flags = dict(re.findall(r"--(\w+) (\w+)", recipe.split("--save")[0]))
    rebuilt, shipped = finished("digits", **flags), load_classifier("digits")
    # Another processor rounds the features differently, and then a run takes another path.
    agreement = shipped.model.answers(shipped.scores(rebuilt.dataset.values)) == rebuilt.answers
    assert agreement.mean() > 0.99


@pytest.mark.parametrize(
    ("folder", "least"),
    [("digitdata", 0.98), ("scanned", 0.975), ("pen-paths", 0.972)],
)
def test_the_shipped_recogniser_on_real_digits(samples, folder, least):
    confusion, *_ = evaluate(
        load_classifier("digits"), str(samples / "pictures" / folder), ReadOptions()
    )
    assert confusion.accuracy >= least


@pytest.mark.parametrize(
    "changes",
    [
        {"rate": 0},
        {"rate": "nan"},
        {"rate": "inf"},
        {"epochs": 1.5},
        {"order": "up"},
        {"hidden": "0"},
        {"speed": 1},
    ],
)
def test_bad_settings_are_named(changes):
    with pytest.raises(SettingError, match=next(iter(changes))):
        Settings().changed(changes)


def test_gaps_and_scaling_come_from_the_training_part_alone(fruit):
    problem = load(str(fruit))
    widths = problem.dataset.values[problem.train, 0]
    assert problem.encoder.fill[0] == pytest.approx(np.nanmedian(widths))
    training = problem.inputs.rows(problem.train)
    np.testing.assert_allclose([training[:, 0].mean(), training[:, 0].std()], [0, 1], atol=1e-12)
    assert np.bincount(problem.dataset.labels[problem.split.members[Part.VALIDATION]]).tolist() == [
        6,
        6,
        6,
    ]


def test_a_tiny_table_is_not_split_and_a_constant_column_does_no_harm():
    run = Run(from_arrays([[0, 7], [1, 7], [2, 7], [3, 7]], "aabb")).finish()
    assert (len(run.problem.train), run.stop) == (4, "converged")


def test_one_class_is_refused():
    with pytest.raises(InputError, match="only the class a"):
        from_arrays([[0], [1]], "aa")


def test_points_are_added_to_training_and_removed():
    problem = load(Source("and", added=(Point((0.5, 0.5), "1"),), removed=(Point((0, 1), "0"),)))
    assert problem.dataset.values[problem.train].tolist() == [[0, 0], [1, 0], [1, 1], [0.5, 0.5]]


def test_placed_points_keep_their_class_when_the_positive_class_changes():
    dataset = load(Source("and", added=(Point((2, 2), "1"),)), {"positive": "0"}).dataset
    assert dataset.classes[dataset.labels[-1]] == "1"


def test_a_test_set_is_never_mixed_with_other_samples():
    assert (
        len(load(Source("sum", test="parity"), {"validation": 0.1}).split.members[Part.TEST]) == 200
    )
