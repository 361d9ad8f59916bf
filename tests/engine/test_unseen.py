"""A model knows what it trained on, and gives labels back as it got them."""

import shutil
from pathlib import Path

import numpy as np
import pytest
from perceptron_tui.data.dataset import Dataset, Part
from perceptron_tui.data.digits.sets import eights
from perceptron_tui.data.pictures.ascii import picture_text
from perceptron_tui.engine import Run, from_arrays, load_classifier, save_run
from perceptron_tui.engine.model.digests import digests
from running import document, run

pytestmark = pytest.mark.usefixtures("here")
TRAINING = "a,b,label\n1.25,1,x\n2.5,1,x\n8.75,9,y\n9.5,8,y\n"


def counts(source, *flags):
    measured = document("evaluate", source, *flags)
    return [measured[key] for key in ("samples", "trained_on", "unseen_samples", "unseen_accuracy")]


def test_training_rows_are_known_in_any_file(here):
    (here / "t.csv").write_text(TRAINING)
    run("train", "t.csv", "--save", "m.json")
    (here / "t.csv").rename("moved.csv")
    assert counts("moved.csv", "--model", "m.json") == [4, 4, 0, None]
    (here / "mixed.csv").write_text("label;b;a\ny;9;8,750\nx;1;1,25\nx;1;1\nx;9;9\n")
    assert counts("mixed.csv", "--model", "m.json") == [4, 2, 2, 0.5]
    text = run("evaluate", "mixed.csv", "--model", "m.json").stdout
    assert "trained on 2 of them.\nUnseen: 50.0% right on 2 other samples" in text
    assert "8.75" not in (here / "m.json").read_text()


def test_a_test_set_of_training_rows_is_not_unseen(here):
    (here / "t.csv").write_text(TRAINING)
    (here / "more.csv").write_text(TRAINING + "3,3,x\n")
    assert "No unseen data" in run("train", "t.csv", "--test", "t.csv").stdout
    text = run("train", "t.csv", "--test", "more.csv", "--scale", "standard").stdout
    assert "trained on 4 of them.\nUnseen: 100% right on 1 other test sample." in text
    trained = document("train", "t.csv", "--test", "t.csv")
    keys = ("test_accuracy", "test_trained_on", "unseen_test_accuracy")
    assert [trained[key] for key in keys] == [1, 4, None]


def test_the_recogniser_trained_on_all_the_handwriting_of_digits_and_eight():
    assert 5000 <= counts("digits")[1] < 5050  # its generated digits are others, but for a few bars
    assert counts("eight") == [2000, 2000, 0, None]
    assert counts("eight", "--model", "eight")[:3] == [2000, 0, 2000]


def test_any_digit_but_8_counts_as_not_8():
    dataset, measured = eights(), document("evaluate", "eight")
    held_out = dataset.parts != Part.TRAIN
    answers = load_classifier("digits").predict(dataset.values[held_out].reshape(-1, 20, 30))
    assert measured["classes"] == ["not 8", "8"]
    assert measured["accuracy"] == np.mean((np.array(answers) == "8") == dataset.labels[held_out])


def test_training_pictures_are_known_as_ascii_art(here):
    dataset = eights()
    for sample in (0, 1, 100, 500):
        folder = here / "set" / dataset.classes[dataset.labels[sample]]
        folder.mkdir(parents=True, exist_ok=True)
        (folder / f"{sample}.txt").write_text(picture_text(dataset.picture(sample)))
    assert counts("set", "--model", "eight")[:3] == [4, 3, 1]


def test_a_run_file_of_format_1_goes_by_its_data_or_does_not_say(here):
    files = Path(__file__).with_name("run_files")
    shutil.copy(files / "version-1-table.json", "old.json")
    lines = (files / "stones.csv").read_text().splitlines()
    (here / "some.csv").write_text("\n".join(lines[:6]))
    assert counts("some.csv", "--model", "old.json") == [5, None, None, None]
    assert "may be training samples" in run("evaluate", "some.csv", "--model", "old.json").stdout
    shutil.copy(files / "stones.csv", "moved.csv")
    assert counts("moved.csv", "--model", "old.json")[:2] == [18, 18]


def test_digests_never_change():
    bars = np.zeros((2, 5, 5), np.uint8)
    bars[0, 1] = bars[1, 3] = 255
    small = Dataset("", bars.reshape(2, -1), np.zeros(2, np.intp), (), shape=(5, 5))
    rows = Dataset("", np.array([[1.5, np.nan], [np.nan, 1.5]]), np.zeros(2, np.intp), ())
    found = [digests(each, np.arange(2)).tolist() for each in (small, rows, eights())]
    assert found == [
        [1897041536586, 9828515903931],
        [13631866060434, 2884611844626],
        [6563453953616, 15129365037525],
    ]


@pytest.mark.parametrize(
    "labels",
    [
        [-1, -1, 1, 1],
        np.array([10, 10, 2, 2], np.uint8),
        np.array([True, True, False, False]),
        np.array([0.1, 0.1, 1, 1], np.float32),
        ["1", "1", "2", "2"],
    ],
)
def test_labels_come_back_as_they_were_given(labels):
    values, expected = np.array([[0.0], [1], [8], [9]]), np.array(labels).tolist()
    finished = Run(from_arrays(values, labels)).finish()
    save_run(finished, "m.json")
    for classifier in (finished.snapshot().classifier, load_classifier("m.json")):
        answers = classifier.predict(values)
        assert (answers, type(answers[0])) == (expected, type(expected[0]))
