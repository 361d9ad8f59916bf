"""Units that each learn from their own error, and tables of one class, against a plain loop."""

from pathlib import Path

import numpy as np
import pytest
from driving import opened
from perceptron_tui.engine import read_run
from running import document, run

POINTS = np.array([[2, 1], [3, 2], [1, -2], [3, -1], [-2, 3], [-1, 1], [-3, -1], [-1, -2]])
TARGETS = np.column_stack([POINTS < 0, POINTS[:, 0] >= 0]).astype(int)  # 4 of 8 patterns occur


def plain_loop(targets, tie="mistake", error=1, epochs=3):
    """Each unit alone: its weights, and then its bias."""
    units = np.zeros((targets.shape[1], 3))
    for w, wanted in zip(units, targets.T, strict=True):
        for _ in range(epochs):
            for point, target in zip(POINTS, wanted, strict=True):
                x = np.append(point, 1)
                answer = w @ x > 0 if w @ x else {"positive": 1, "negative": 0}.get(tie)
                if answer != target:
                    w += error * (1 if target else -1) * x
    return units


def write_table(names, columns):
    rows = [",".join(map(str, row)) for row in np.column_stack([POINTS, columns])]
    Path("t.csv").write_text("\n".join([f"p1,p2,{names}", *rows]))


def trained(*flags):
    document("train", "t.csv", "--epochs", 3, "--keep", "last", "--save", "r.json", *flags)
    return read_run("r.json").classifier.model.with_bias


@pytest.mark.parametrize(
    ("tie", "outputs"), [("positive", "binary"), ("negative", "bipolar"), ("mistake", "binary")]
)
def test_each_target_has_a_unit(here, tie, outputs):
    is_bipolar = outputs == "bipolar"
    columns = 2 * TARGETS - 1 if is_bipolar else TARGETS
    write_table("t1,t2,t3", columns)
    weights = trained("--targets", "3-5", "--tie", tie, "--outputs", outputs)
    assert weights.tolist() == plain_loop(TARGETS, tie, 1 + is_bipolar).tolist()
    answers = document("classify", "t.csv", "--model", "r.json")
    assert [each["label"] for each in answers] == [" ".join(map(str, row)) for row in columns]
    assert list(answers[0]["scores"]) == ["t1", "t2", "t3"]


def test_one_vs_rest_trains_each_class_alone(here):
    labels = np.arange(len(POINTS)) // 3
    write_table("label", labels)
    expected = plain_loop(np.eye(3)[labels])
    assert trained("--multiclass", "one-vs-rest").tolist() == expected.tolist()


def test_a_label_that_is_not_one_hot_names_targets(here):
    write_table("t1,t2,t3", TARGETS)
    assert "Give --targets 3-5 instead" in run("train", "t.csv", "--label", "3-5", code=1).output


@pytest.mark.parametrize(("label", "y"), [("1", 1), ("+1", 1), ("0", -1), ("-1", -1)])
def test_a_step_on_a_single_sample(here, label, y):
    Path("t.csv").write_text(f"x1,x2,y\n3,2,{label}\n")
    assert trained().tolist() == [[3 * y, 2 * y, y]]


async def test_the_app_reopens_targets_and_shows_every_view(here):
    write_table("t1,t2,t3", TARGETS)
    trained("--targets", "3-5")
    async with opened("r.json") as user:
        view = user.bench.query_one("ModelView")
        for name in view.views:
            view.select(name)
            view.redraw()
            await user.settle()
        view.select("confusion")
        view.redraw()
        await user.settle()
        assert "answer → 0 0 1 0 1 1 1 0 0 1 1 0 recall" in user.text(view)


def test_steps_answer_with_every_unit(here):
    write_table("t1,t2,t3", TARGETS)
    rows = document("steps", "t.csv", "--targets", "3-5", "--tie", "positive")
    for row in rows:
        assert row["answer"] == " ".join(str(int(score >= 0)) for score in row["score"])
    assert rows[-1]["weights"] == plain_loop(TARGETS, "positive")[:, :2].tolist()


@pytest.mark.parametrize("flags", [("--order", "random-mistake"), ("--init", "least-squares")])
def test_other_ways_to_learn_reach_the_targets(here, flags):
    write_table("t1,t2,t3", TARGETS)
    weights = trained("--targets", "3-5", *flags)
    assert np.array_equal(POINTS @ weights[:, :2].T + weights[:, 2] > 0, TARGETS)
