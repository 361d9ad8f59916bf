"""No file is replaced unless the user named it, and never one inside the source."""

import pytest
from drawings import SEVEN, THIN_EIGHT
from running import run


@pytest.fixture
def folder(here):
    for name, picture in (("train8", THIN_EIGHT), ("trainOthers", SEVEN)):
        (here / "set" / name).mkdir(parents=True)
        (here / "set" / name / "1.csv").write_text(picture)
    return here / "set"


def test_features_replaces_only_a_file_that_was_named(folder, here):
    (here / "features.csv").write_text("mine")
    assert "with -o" in run("features", folder, code=1).stderr
    assert (here / "features.csv").read_text() == "mine"
    run("features", folder, "-o", "features.csv")
    assert (here / "features.csv").read_text().startswith("0,1,2,")


@pytest.mark.parametrize("way", ["set/train8/1.csv", "link/1.csv", "set/../set/train8/1.csv"])
def test_a_file_inside_the_source_is_never_replaced(folder, here, way):
    (here / "link").symlink_to(folder / "train8")
    assert "this is an input" in run("train", folder, "--history", way, code=1).stderr
    assert (folder / "train8" / "1.csv").read_text() == THIN_EIGHT
    run("train", folder, "--history", "set/new.csv")


def test_the_labels_beside_stacked_pictures_are_an_input_too(here):
    (here / "images.txt").write_text("#..\n#..\n#..\n###\n...\n...\n" * 2)
    (here / "labels.txt").write_text("v\nh\nv\nh\n")
    assert "this is an input" in run("train", "images.txt", "--save", "labels.txt", code=1).stderr


@pytest.mark.parametrize(
    ("flag", "name", "better"),
    [
        ("--save", "fig.PNG", "fig.json"),
        ("--history", "h.xlsx", "h.csv"),
        ("--python", "m.csv", "m.py"),
    ],
)
def test_an_ending_that_promises_another_format_is_refused(here, flag, name, better):
    assert f"Name it {better}" in run("train", "and", flag, name, code=1).stderr
    assert list(here.iterdir()) == []


def test_an_ending_that_promises_nothing_is_free(here):
    run("train", "and", "--save", "and.run", "--history", "history.txt", "--report", "report")
    assert len(list(here.iterdir())) == 3
