"""`compare` reports what `train` does, and its workers end when it does."""

import csv
import os
import re
import signal
import subprocess
import sys
from pathlib import Path

import pytest
from driving import SMALL, key_for, opened
from perceptron_tui.engine import load
from running import document, run

pytestmark = pytest.mark.usefixtures("here")


@pytest.fixture
def overlapping(here):
    """A test set of seven rows, of which three are training samples of `moons` at seed 0."""
    rows = [*load("moons").dataset.values[:3].tolist(), [0, 1], [0, -1], [2, 2], [-2, -2]]
    lines = [f"{x1},{x2},{at % 2}" for at, (x1, x2) in enumerate(rows)]
    (here / "test.csv").write_text("\n".join(["x1,x2,label", *lines]))


@pytest.mark.parametrize(
    ("source", "folds", "unseen"),
    [
        ("moons", "", "test_accuracy"),
        ("moons", "--folds 2", "test_accuracy"),
        ("moons --test test.csv", "", "unseen_test_accuracy"),
        ("moons --test test.csv", "--folds 2", "unseen_test_accuracy"),
        ("fruit.csv", "", "validation_accuracy"),
        ("fruit.csv --test fruit.csv --validation 0", "", "validation_accuracy"),
        ("moons --learner adaline --batch all --rate 9", "", "test_accuracy"),
    ],
)
def test_each_run_has_the_figures_that_train_gives(source, folds, unseen, overlapping, fruit):
    words = [*source.split(), "--epochs", 7]
    (variant,) = document("compare", *words, *folds.split(), "--seeds", 2, "--csv", "runs.csv")[
        "variants"
    ]
    rows = list(csv.DictReader(Path("runs.csv").read_text().splitlines()))
    trained = [
        document("train", *words, "--seed", row["seed"], "--fold", row["fold"]) for row in rows
    ]
    assert [row["stop"] for row in rows] == [each["stop"] for each in trained]
    for name in ("train_accuracy", "validation_accuracy", "test_accuracy", "unseen_accuracy"):
        values = [each[unseen if name == "unseen_accuracy" else name] for each in trained]
        assert [float(row[name]) if row[name] else None for row in rows] == values
        mean = None if None in values else pytest.approx(sum(values) / len(values))
        assert (variant[name] and variant[name]["mean"]) == mean


def test_a_test_set_replaces_the_sources_own(overlapping):
    assert "200 train, 100 validation, 7 test" in run("train", "moons", "--test", "test.csv").stdout
    with_test, without = (
        document("train", "moons", "--test", "test.csv"),
        document("train", "moons"),
    )
    assert with_test["validation_accuracy"] == without["validation_accuracy"]


def test_a_fold_pools_no_validation_sample_with_the_test_part(overlapping):
    words = ["train", "moons", "--fold", "1/4"]
    assert "150 train, 50 validation, 100 test" in run(*words).stdout
    assert "150 train, 50 validation, 7 test" in run(*words, "--test", "test.csv").stdout


def test_the_settings_are_printed_with_those_that_each_learner_brings():
    words = ["compare", "moons", "--vary", "learner=perceptron,adaline"]
    words += ["--epochs", 2, "--seed", 4, "--seeds", 2]
    shared, perceptron, adaline = run(*words).stdout.splitlines()[1:4]
    assert re.search("epochs 2, .*seeds 4 to 5", shared)
    assert perceptron.startswith("perceptron: rate 0.1")
    assert adaline == "adaline: rate auto"
    assert document(*words)["variants"][0]["settings"]["rate"] == 0.1


async def test_the_app_shows_each_part_and_the_settings():
    trained = document("train", "moons", "--epochs", 2)
    figures = " ".join(f"{trained[f'{part}_accuracy']:.2%}" for part in ("validation", "test"))
    async with opened("moons", SMALL, epochs=2) as user:
        await user.press(key_for("compare"))
        await user.fill(vary="keep=last,best", seeds=1)
        assert "rate 0.1, epochs 2" in user.text()
        assert re.search(rf"validation accuracy test accuracy .* last \S+ {figures}", user.text())


# Each worker gives its id and then never finishes.
ENDLESS = """
import os, time
from perceptron_tui.engine.analysis import sweep
from perceptron_tui.tui.__main__ import main
parent, outcome = os.getpid(), sweep._outcome
def endless(*arguments):
    if os.getpid() != parent:
        os.write(1, b"%d\\n" % os.getpid())
        while True:
            time.sleep(0.01)
    time.sleep(0.01)
    return outcome(*arguments)
sweep._outcome, sweep._cores = endless, lambda: 2
main()
"""


@pytest.mark.skipif(sys.platform != "linux", reason="elsewhere the workers are threads")
@pytest.mark.parametrize(
    ("whom", "name", "code"),
    [
        ("worker", "SIGKILL", 1),
        ("group", "SIGINT", 130),
        ("parent", "SIGTERM", 143),
        ("parent", "SIGKILL", -9),
    ],
)
def test_no_worker_outlives_the_command(whom, name, code):
    command = [sys.executable, "-c", ENDLESS, "compare", "and", "--seeds", "900"]
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE}
    with subprocess.Popen(command, **pipes, text=True, start_new_session=True) as parent:
        workers = [int(parent.stdout.readline()) for _ in range(2)]
        try:
            target = {"worker": workers[0], "group": -parent.pid, "parent": parent.pid}[whom]
            os.kill(target, getattr(signal, name))
            # The workers hold the pipes too, so this returns only when all have ended.
            _, errors = parent.communicate(timeout=60)
        except subprocess.TimeoutExpired:
            os.killpg(parent.pid, signal.SIGKILL)
            raise
    assert parent.returncode == code
    assert re.fullmatch("Error: A worker process ended.*\n" if whom == "worker" else "", errors)
