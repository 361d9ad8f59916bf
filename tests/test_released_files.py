"""What version 0.2.0 stored opens whole. It wrote these files and results, which never change."""

import json
import shutil
from pathlib import Path

import pytest
from driving import opened
from perceptron_tui.data.user.home import kept_work
from perceptron_tui.engine import load, read_run
from running import document

RELEASED = Path(__file__).with_name("released")
RESULTS = json.loads((RELEASED / "0.2.0-results.json").read_text())


@pytest.fixture(autouse=True)
def course(here, monkeypatch):
    shutil.copytree(RELEASED / "0.2.0", here, dirs_exist_ok=True)
    monkeypatch.setenv("PERCEPTRON_TUI_HOME", str(here / "home"))


@pytest.mark.parametrize("name", RESULTS)
def test_a_run_opens_where_it_was_and_carries_on_as_it_did_then(name):
    expected, rule = RESULTS[name], "cautious.py" if name == "own-rule.json" else None
    run = read_run(name).reopen(rule=rule)
    assert run.remarks == ()
    assert "".join(map(str, run.snapshot().answers)) == expected["answers"]
    result = document("train", name, "--epochs", 5, *(["--learner", rule] if rule else []))
    assert [row["mistakes"] for row in result["epochs"]] == expected["mistakes"]
    assert result["train_accuracy"] == expected["train_accuracy"]


@pytest.mark.parametrize("name", RESULTS)
def test_a_run_rewinds_and_is_saved_again(name):
    rule = "cautious.py" if name == "own-rule.json" else None
    document("train", name, "--save", "again.json", *(["--learner", rule] if rule else []))
    run = read_run("again.json").reopen(rule=rule)
    assert run.remarks == ()
    run.go_to(0)
    assert "".join(map(str, run.finish().snapshot().answers)) == RESULTS[name]["answers"]


@pytest.mark.parametrize(
    ("name", "data"),
    [
        ("dense.json", "fruit.csv"),
        ("sparse.json", "wide.svm"),
        ("sparse-arff.json", "wide.arff"),
        ("sparse-mat.json", "wide.mat"),
        ("text.json", "remarks.tsv"),
        ("vote.json", "plane.csv"),
    ],
)
def test_a_run_classifies_without_its_data(name, data, here):
    classes = read_run(name).classifier.classes
    moved = (here / data).rename(f"moved-{data}")
    answers = [row["label"] for row in document("classify", moved, "--model", name)]
    assert answers == [classes[int(answer)] for answer in RESULTS[name]["answers"]]


async def test_the_users_folder_opens_whole():
    (table,) = (path for path in kept_work() if path.suffix == ".csv")
    assert load(str(table)).dataset.values.tolist() == [[1, 2], [3, -4.5], [0, 1]]
    assert load("mine").dataset.classes == ("7", "8")
    async with opened("and") as user:
        assert user.app.theme == "light"
        await user.press("J", "J", "Z")
        assert (user.bench.snapshot.epoch, user.notice) == (1, "")
        await user.press("o")
        assert "pictures: 4 changes to pictures" in user.text()
        assert "plane.csv: 1 point added, 1 removed, 1 edit" in user.text()
        assert "a table that you typed" in user.text()
