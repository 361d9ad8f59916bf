from pathlib import Path

import numpy as np
import pytest
from perceptron_tui.data.digits.sets import eights
from perceptron_tui.data.pictures.ascii import picture_text
from running import document, run

pytestmark = pytest.mark.usefixtures("here")


def mistakes(trained):
    return [row["mistakes"] for row in trained["epochs"]]


@pytest.fixture
def classic(here):
    dataset = eights()
    for folder, members in {
        "train8": range(30),
        "trainOthers": range(100, 140),
        "test": [300],
    }.items():
        (here / "data" / folder).mkdir(parents=True)
        for at in members:
            (here / "data" / folder / f"{at}.txt").write_text(picture_text(dataset.picture(at)))
    return here / "data"


def test_the_published_eight_detector_is_reproduced(samples):
    printed = run("train", samples / "eight/features.csv", "--save", "w.csv").stdout
    assert "89 44 29 25 17 15 18 11 7 6 2 0 0 0 0" in printed
    assert (
        np.loadtxt("w.csv")[:602].tolist()
        == np.loadtxt(samples / "eight/weights.csv")[:602].tolist()
    )
    assert mistakes(document("train", samples / "eight/features.csv", "--bias", "learn"))[:3] == [
        87,
        48,
        27,
    ]

    run("features", samples / "eight", "-o", "f.csv")
    ours, theirs = (
        sorted(path.read_text().split()) for path in (Path("f.csv"), samples / "eight/features.csv")
    )
    assert ours == theirs

    files = sorted((samples / "eight/data/test").glob("*.txt"))
    answers = document("classify", *files, "--model", samples / "eight/weights.csv")
    assert [round(each["scores"]["8"], 6) for each in answers] == [2.3, 7.3, -7.5, 10.1, -1.7, -1.7]


def test_the_classic_way_from_folders_to_a_verdict(classic):
    run("features", classic)
    trained = document("train", "features.csv", "--save", "weights.csv")
    assert (len(trained["epochs"]), trained["bias"], trained["settings"]["order"]) == (
        15,
        0.1,
        "file",
    )
    picture = classic / "train8" / "3.txt"
    lines = [line.ljust(30) for line in picture.read_text().splitlines()]
    score = 0.1 + sum(
        w for w, mark in zip(trained["weights"], "".join(lines), strict=False) if mark == "#"
    )
    assert document("classify", picture, "--model", "weights.csv")[0]["scores"][
        "8"
    ] == pytest.approx(score)
    assert "It is a 8" in run("classify", picture, "--model", "weights.csv").stdout
    assert "300.txt" in run("train", classic).stdout


@pytest.mark.parametrize(("tie", "expected"), [("negative", [37, 8, 0]), ("positive", [39, 2, 0])])
def test_the_homework_figures(samples, tie, expected):
    flags = [
        "--order=file",
        "--init=zeros",
        "--rate=1",
        "--scale=none",
        "--validation=0",
        "--keep=last",
    ]
    trained = document("train", samples / "tables/hw1_15_train.dat", *flags, "--tie", tie)
    assert mistakes(trained) == expected
    if tie == "negative":
        assert [trained["bias"], *trained["weights"]] == pytest.approx(
            [-3, 3.0841436, -1.583081, 2.391305, 4.5287635]
        )


def test_every_sample_table_trains_with_no_flags_and_beats_the_baseline(samples):
    for path in (samples / "tables").iterdir():
        trained = document("train", path)
        assert trained["validation_accuracy"] > trained["baseline_accuracy"], path.name


def test_letters_with_a_test_folder(samples):
    letters = samples / "pictures/letters"
    assert (
        document("train", letters / "training_data", "--test", letters / "test_data")[
            "test_accuracy"
        ]
        > 0.9
    )


def test_weights_are_given_in_the_files_own_units(here):
    x = np.random.default_rng(0).normal([1000, -5], [200, 0.1], (30, 2))
    np.savetxt("t.csv", np.column_stack([x, x[:, 0] > 1000]), delimiter=",")
    trained = document("train", "t.csv", "--scale", "standard")
    assert ((x @ trained["weights"] + trained["bias"] > 0) == (x[:, 0] > 1000)).all()


def test_a_saved_run_carries_on():
    run("train", "parity", "--epochs", 3, "--save", "run.json")
    assert document("train", "run.json", "--epochs", 7) == document(
        "train", "parity", "--epochs", 7
    )


def test_divergence_is_a_result_not_an_error():
    assert document("train", "sum", "--rate", "1e308")["stop"] == "diverged"
    assert "grew too large" in run("train", "sum", "--rate", "1e308").stdout
