import csv
import json
import runpy
import shutil
from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest
from perceptron_tui.data.errors import InputError
from perceptron_tui.data.pictures.ascii import picture_text
from perceptron_tui.engine import Run, load, read_run, save_run
from perceptron_tui.engine.storage import exports
from perceptron_tui.engine.storage.saved_run import DataUnavailable
from perceptron_tui.engine.storage.standalone import export_python

FIXTURES = Path(__file__).with_name("run_files")
LEARNERS = [
    {},
    {"keep": "average", "extra": "both"},
    {"learner": "kernel", "gamma": 0.01},
    {"learner": "mlp", "hidden": "4x3"},
]


@pytest.fixture
def saved(fruit, here):
    run = Run(load(str(fruit), {"epochs": 8, "stop": "limit"}))
    run.go_to(3)
    save_run(run, here / "run.json")
    return here / "run.json"


@pytest.mark.parametrize("changes", LEARNERS)
def test_carrying_on_is_like_never_having_stopped(fruit, here, changes):
    run = Run(load(str(fruit), {"epochs": 8, "stop": "limit", **changes}))
    run.go_to(3)
    run.step_sample()
    model = run.snapshot().classifier.model
    run.edit("halved", rate=0.05, model=replace(model, weights=model.weights / 2))
    run.step_sample()
    save_run(run, here / "run.json")
    reopened = read_run(here / "run.json").reopen()
    np.testing.assert_array_equal(reopened.snapshot().scores, run.snapshot().scores)
    assert reopened.finish().history == run.finish().history
    for each in (reopened, run):
        each.go_to(2)
    np.testing.assert_array_equal(
        reopened.finish().snapshot().scores, run.finish().snapshot().scores
    )


@pytest.mark.parametrize("path", sorted(FIXTURES.glob("*.json")), ids=lambda path: path.stem)
def test_every_format_version_opens_and_carries_on(path):
    stored = read_run(path)
    run = stored.reopen()
    values = run.problem.dataset.values
    np.testing.assert_allclose(stored.classifier.scores(values), run.snapshot().scores, atol=1e-4)
    assert len(run.history) == len(json.loads(path.read_text())["history"]) > 0
    assert run.finish().epoch > stored.checkpoint.epoch


def test_it_follows_its_data_or_is_moved_without_it(saved, fruit, here):
    (here / "both").mkdir()
    shutil.copy(saved, here / "both")
    assert read_run(here / "both" / "run.json").reopen().epoch == 3
    shutil.move(fruit, here / "both")
    assert read_run(here / "both" / "run.json").reopen().epoch == 3


def test_moved_or_changed_data_is_said_and_the_model_still_classifies(saved, fruit, here):
    fruit.rename("elsewhere.csv")
    with pytest.raises(DataUnavailable, match="has moved"):
        read_run(saved).reopen()
    assert read_run(saved).reopen("elsewhere.csv").epoch == 3
    fruit.write_text((here / "elsewhere.csv").read_text() + "91,1,red,2,fig\n")
    with pytest.raises(DataUnavailable, match="has changed"):
        read_run(saved).reopen()
    assert read_run(saved).classifier.predict(np.array([[6, 0, 130.0]])) == ["pear"]


@pytest.mark.parametrize(
    ("spoil", "message"),
    [
        (lambda text: text[: len(text) // 2], "cut short"),
        (lambda text: text.replace('"version": 3', '"version": 99'), "newer version"),
        (lambda text: '{"a": 1}', "not a perceptron-tui run"),
        (
            lambda text: text.replace('"classifier"', '"other"'),
            "missing required field `classifier`",
        ),
        (lambda text: text.replace('"weights": [[', '"weights": [[NaN, '), "damaged"),
        (lambda text: text.replace('"rate": 1.0', '"rate": -1'), "damaged: rate must be"),
    ],
)
def test_a_spoiled_file_gets_a_message(saved, spoil, message):
    saved.write_text(spoil(saved.read_text()))
    with pytest.raises(InputError, match=message):
        read_run(saved)


@pytest.mark.parametrize("changes", [{}, {"extra": "both"}, {"positive": "pear"}])
def test_the_python_export_gives_the_same_answers(fruit, here, changes):
    end = Run(load(str(fruit), changes)).finish().snapshot()
    export_python(end, here / "model.py")
    predict = runpy.run_path("model.py")["predict"]
    rows = list(csv.reader(fruit.read_text().splitlines()))[1:]
    assert [predict(row[1:4]) for row in rows] == end.classifier.names(end.answers)


def test_the_python_export_reads_pictures(here):
    end = Run(load("eight")).finish().snapshot()
    export_python(end, here / "model.py")
    predict = runpy.run_path("model.py")["predict"]
    texts = [picture_text(end.dataset.picture(at)) for at in range(200, 300)]
    assert list(map(predict, texts)) == end.classifier.names(end.answers[200:300])


def test_the_trace_is_the_one_worked_on_paper(here):
    exports.export_trace(Run(load("or")).finish().snapshot(), here / "trace.csv")
    rows = list(csv.DictReader((here / "trace.csv").read_text().splitlines()))
    fields = ["epoch", "sample", "score", "change", "w x1", "w x2", "bias"]
    assert [[float(row[name]) for name in fields] for row in rows] == [
        [0, 1, 0, 1, 0, 1, 1],
        [1, 0, 1, -1, 0, 1, 0],
        [1, 2, 0, 1, 1, 1, 1],
        [2, 0, 1, -1, 1, 1, 0],
    ]


def test_another_file_of_the_same_name_beside_it_is_passed_over(saved, fruit, here):
    (here / "other").mkdir()
    shutil.copy(saved, here / "other")
    (here / "other" / fruit.name).write_text("x,class\n1.5,a\n2.5,b\n")
    assert read_run(here / "other" / "run.json").reopen().epoch == 3
