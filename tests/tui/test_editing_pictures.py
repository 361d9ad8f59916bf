"""ASCII digits edited in place: their characters, changed samples, and the fewest flips."""

import re
from itertools import combinations

import numpy as np
import pytest
from drawings import SEVEN, THIN_EIGHT
from driving import SMALL, kept_runs, key_for, opened
from perceptron_tui.data import read_dataset
from perceptron_tui.data.pictures.ascii import FULL, LIGHT
from perceptron_tui.engine import read_run
from perceptron_tui.engine.classifying.classifier import Classifier
from perceptron_tui.engine.classifying.explain import fewest_flips
from perceptron_tui.engine.features.encoder import Encoder
from perceptron_tui.engine.model.model import Model


async def save_pictures(user, path):
    await user.press("ctrl+s")
    await user.click("The data")
    await user.click("as a folder of ASCII")
    await user.type(str(path))
    await user.press("enter")


@pytest.mark.parametrize("size", [SMALL, (120, 30), (160, 45)])
async def test_pictures_show_their_characters_until_blocks_are_chosen(size):
    async with opened(size=size) as user:
        await user.press("1")
        assert re.search(r"\b3 (train )?8 ", user.text())
        await user.press("3", *"#+")
        assert user.picture[3, 14:17].tolist() == [FULL, LIGHT, 0]
        assert ("#+" if size == (120, 30) else "##++") in user.text()
        await user.press(key_for("blocks"))
    async with opened(size=size) as user:
        await user.press("3", "up")
        assert "█▒" in user.text()


async def test_a_stray_step_leaves_the_shipped_recogniser_answering():
    async with opened("digits", generated=0) as user:
        await user.press("3")
        await user.paste(SEVEN)
        await user.press("s", "m")
        assert "shipped recogniser" in user.bench.draw.pictures.readers.answering.reader


async def test_samples_are_redrawn_relabelled_removed_and_added_and_it_is_all_kept(tmp_path):
    async with opened() as user:
        before = user.bench.snapshot.dataset
        await user.press("n", "n", "1", "down", "enter", "home", "home", *"###", "enter", "r")
        drawn = user.picture
        await user.press("1", "down", "l", "enter", "down", "delete", "3")
        await user.paste(SEVEN)
        await user.press("enter", "7", "a")
        snapshot, after = user.bench.snapshot, user.bench.snapshot.dataset
        assert snapshot.epoch == 2
        assert not np.array_equal(drawn, before.picture(0))
        np.testing.assert_array_equal(after.picture(0), drawn)
        assert (before.labels[1], after.labels[1]) == (1, 0)
        np.testing.assert_array_equal(after.values[2:-1], before.values[3:])
        assert (snapshot.problem.train[-1], after.labels[-1]) == (len(after) - 1, 0)
        assert "0*" in user.text() and "4 changes" in user.text()
        await save_pictures(user, tmp_path / "set")
        await user.press("1", "u", "u")
        np.testing.assert_array_equal(user.bench.snapshot.dataset.values[1:], before.values[1:])
        last = user.bench.snapshot
    saved = read_dataset(tmp_path / "set")
    assert saved.classic == "folders"
    rows = [np.column_stack([each.values, each.labels]) for each in (saved, after)]
    assert sorted(map(bytes, rows[0])) == sorted(map(bytes, rows[1][snapshot.problem.train]))
    np.testing.assert_array_equal(read_run(kept_runs()[0]).reopen().snapshot().scores, last.scores)


async def test_the_source_changes_only_when_it_is_saved_over(tmp_path):
    for name, text in {"a/1": SEVEN, "a/2": SEVEN + "#", "b/3": THIN_EIGHT}.items():
        (file := tmp_path / "set" / f"{name}.txt").parent.mkdir(parents=True, exist_ok=True)
        file.write_text(text)
    async with opened(tmp_path / "set") as user:
        await user.press("escape", "1", "down", "l", "b")
        assert (tmp_path / "set/a/1.txt").exists()
        await save_pictures(user, tmp_path / "set")
        await user.press("y")
        assert user.bench.snapshot.problem.source.changes == ()
    assert read_dataset(tmp_path / "set").class_counts() == {"a": 1, "b": 2}
    assert read_dataset(next(tmp_path.glob("set before*"))).class_counts() == {"a": 2, "b": 1}


async def test_kept_changes_outlive_a_new_file_in_the_folder(tmp_path):
    for name, text in {"a/1": SEVEN, "a/2": SEVEN + "#", "b/3": THIN_EIGHT}.items():
        (file := tmp_path / "set" / f"{name}.txt").parent.mkdir(parents=True, exist_ok=True)
        file.write_text(text)
    async with opened(tmp_path / "set") as user:
        await user.press("escape", "f", "1", "down", "l", "b")
    (tmp_path / "set/a/0.txt").write_text("###")
    dataset = read_run(kept_runs()[0]).reopen().problem.dataset
    assert dataset.labels.tolist() == [0, 1, 0, 1]


@pytest.mark.parametrize("units", [1, 3])
def test_no_fewer_flips_change_the_answer(units):
    random = np.random.default_rng(units)
    for _ in range(30):
        model = Model(random.normal(size=(units, 9)), 3 * random.normal(size=units))
        classifier = Classifier(Encoder(shape=(3, 3)), model, tuple("abc"[: max(units, 2)]))
        picture = random.choice(np.array([0, LIGHT, FULL], np.uint8), 9)
        subsets = [list(each) for size in range(10) for each in combinations(range(9), size)]
        tried = np.tile(picture, (len(subsets), 1))
        for row, subset in zip(tried, subsets, strict=True):
            row[subset] = np.where(row[subset], 0, FULL)
        answers = model.answers(classifier.scores(tried))
        least = min(
            (len(s) for s, a in zip(subsets, answers, strict=True) if a != answers[0]), default=None
        )
        flips = fewest_flips(classifier, picture.reshape(3, 3))
        assert least == (flips and np.count_nonzero(flips.picture.ravel() != picture))


async def test_the_fewest_flips_are_shown_and_then_made():
    async with opened() as user:
        await user.press("f", "1", "down", "enter")
        assert "It is a 8" in user.text()
        await user.press("F")
        assert "F flips" in user.text()
        await user.press("F")
        assert user.bench.draw.pictures.readers.answering.verdict == "It is NOT a 8"
