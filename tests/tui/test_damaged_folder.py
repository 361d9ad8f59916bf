import os

import numpy as np
import pytest
from drawings import SEVEN
from driving import key_for, opened
from perceptron_tui.data import read_dataset
from perceptron_tui.data.pictures.ascii import parse_picture
from perceptron_tui.data.user.collection import (
    add_drawing,
    collection_folder,
    labelled_digits,
    read_collection,
    take_back_last_digit,
)
from perceptron_tui.data.user.home import preferences, remember

PICTURE = parse_picture(SEVEN, "seven")
DAMAGE = {
    "empty": lambda path: path.write_bytes(b""),
    "binary": lambda path: path.write_bytes(bytes(range(256))),
    "too wide": lambda path: path.write_text("#" * 9000),
    "folder": lambda path: path.mkdir(),
    **(
        {
            "broken link": lambda path: path.symlink_to("gone"),
            "looping link": lambda path: path.symlink_to(path.name),
            "pipe": lambda path: os.mkfifo(path),
        }
        if os.name == "posix"
        else {}
    ),
}
each_damage = pytest.mark.parametrize("damage", DAMAGE.values(), ids=DAMAGE)


@pytest.fixture
def collection():
    for label, picture in (("7", PICTURE), ("1", PICTURE[:, ::-1]), ("7", PICTURE[::-1])):
        add_drawing(picture, label)
    return collection_folder()


def test_the_collection_is_read_as_any_folder_of_pictures_is(collection):
    ours, usual = read_collection(), read_dataset(collection)
    assert np.array_equal(ours.values, usual.values)
    assert (ours.sample_names, ours.classes) == (usual.sample_names, usual.classes)


@each_damage
def test_a_damaged_drawing_hides_no_other(collection, damage):
    damage(collection / "1" / "9999999999999999999-abcdef.txt")
    assert read_collection().class_counts() == {"1": 1, "7": 2}
    assert [digit for _, digit in labelled_digits()] == [7, 1, 7]
    assert take_back_last_digit() == "7"


def test_a_huge_drawing_is_left_out_and_named(collection):
    path = add_drawing(np.full((300, 300), 255, np.uint8), "1")
    mine = read_collection()
    assert len(mine) == 3
    assert f"Skipped {path.name}: too large." in mine.notes


@each_damage
async def test_the_app_starts_with_damage_everywhere(own_home, collection, damage):
    (own_home / "unsaved").mkdir()
    (own_home / "runs").mkdir()
    (own_home / "unsaved" / "1.txt").write_text(SEVEN)
    for name in ("unsaved/2.txt", "runs/2.json", "preferences.json", "drawings/digits/7/2.txt"):
        damage(own_home / name)
    async with opened("mine") as user:
        await user.press(key_for("theme"), "o", "escape")
        assert len(user.bench.snapshot.dataset) == 3
        assert (user.picture > 0).sum() == (PICTURE > 0).sum()


@pytest.mark.parametrize(
    "content",
    ["[" * 100_000, "[[1, 2]]", "7", "null", '{"theme": [[]]}', '{"a": 1' + "0" * 9000 + "}"],
    ids=lambda content: content[:12],
)
def test_preferences_of_any_content_are_started_afresh(own_home, content):
    (own_home / "preferences.json").write_text(content)
    assert preferences() == {}
    remember("theme", "light")
    assert preferences() == {"theme": "light"}
