import csv
import json
import shutil
import subprocess

import numpy as np
import pytest
from drawings import SEVEN, THIN_EIGHT
from perceptron_tui.data.digits.bundled import bundled_digits
from perceptron_tui.engine import load_classifier
from running import document, run
from sklearn.datasets import load_digits, load_wine

pytestmark = pytest.mark.usefixtures("here")


def test_classify_keeps_order_and_survives_a_bad_file(here):
    for name, text in {"7.txt": SEVEN, "blank.txt": "\n\n", "8.txt": THIN_EIGHT}.items():
        (here / name).write_text(text)
    result = run(
        "classify", "7.txt", "gone.txt", "blank.txt", "-", "8.txt", "--json", code=1, input=SEVEN
    )
    assert [each["label"] for each in json.loads(result.stdout)] == ["7", None, None, "7", "8"]
    assert result.stderr.count("\n") == result.stderr.count("gone.txt") == 1


@pytest.mark.skipif(not shutil.which("figlet"), reason="figlet is not installed")
def test_figlets_banner_digits_are_read():
    for digit in "0123456789":
        art = subprocess.check_output(["figlet", "-f", "banner", digit])
        assert document("classify", "-", input=art)[0]["label"] == digit


def test_a_table_from_training_to_new_rows(fruit, here):
    seen = document("inspect", fruit)
    assert (seen["samples"], seen["features"], seen["classes"]["fig"], seen["shape"]) == (
        90,
        3,
        30,
        None,
    )
    assert "'id'" in run("inspect", fruit).stdout
    run("train", fruit, "--save", "run.json", "--predictions", "p.csv", "--history", "h.csv")
    (here / "new.csv").write_text("Weight;Colour;Width\n131;red;6\n88;green;3,5\n")
    assert [each["label"] for each in document("classify", "new.csv", "--model", "run.json")] == [
        "pear",
        "fig",
    ]
    rows = list(csv.DictReader((here / "p.csv").read_text().splitlines()))
    measured = document("evaluate", fruit, "--model", "run.json")
    assert measured["accuracy"] == np.mean([row["label"] == row["prediction"] for row in rows])
    assert (here / "h.csv").read_text().startswith("epoch,mistakes,")


def test_pixel_columns_are_matched_by_their_names():
    table = load_digits(as_frame=True).frame[:300]
    table.to_csv("plain.csv", index=False)
    table[table.columns[::-1]].to_csv("reversed.csv", index=False)
    run("train", "plain.csv", "--save", "run.json")
    plain, backward = (
        document("evaluate", name, "--model", "run.json") for name in ("plain.csv", "reversed.csv")
    )
    assert plain == backward


def test_headerless_rows_may_have_their_label_at_the_other_end():
    table = load_wine(as_frame=True).frame
    table.to_csv("last.csv", index=False, header=False)
    table[["target", *table.columns[:-1]]].to_csv("first.csv", index=False, header=False)
    run("train", "last.csv", "--save", "run.json")
    last, first = (
        document("evaluate", name, "--model", "run.json") for name in ("last.csv", "first.csv")
    )
    assert last == first


def test_a_weights_file_is_evaluated_on_the_table_that_it_came_from(here):
    (here / "t.csv").write_text(
        "a,b,y\n" + "".join(f"{n / 7},{n % 4 / 3},{1 if n > 9 else -1}\n" for n in range(20))
    )
    run("train", "t.csv", "--save", "w.csv")
    assert document("evaluate", "t.csv", "--model", "w.csv")["accuracy"] == 1


@pytest.mark.parametrize(("ink", "paper"), [("*", "."), ("█", " "), ("o", "-")])
def test_the_eight_detector_reads_other_inks_as_its_own(ink, paper):
    other = (
        "".join(line.ljust(12) + "\n" for line in SEVEN.splitlines())
        .replace("#", ink)
        .replace(" ", paper)
    )
    plain, other = (
        document("classify", "-", "--model", "eight", input=art) for art in (SEVEN, other)
    )
    assert plain == other


def test_classify_reads_a_pixel_table_as_its_flags_say(here):
    pictures, labels = bundled_digits(np.array([0, 3500]))
    rows = np.column_stack([pictures.reshape(2, -1), labels])
    np.savetxt("pixels.csv", rows, "%d", ",")
    result = run("classify", "pixels.csv", "--label", 785, "--json")
    expected = load_classifier("digits").scores(pictures)
    np.testing.assert_allclose(
        [list(each["scores"].values()) for each in json.loads(result.stdout)], expected
    )
    assert "The label is 'column 1'" in run("classify", "pixels.csv").stderr
