import os
import shutil
import threading
from pathlib import Path

import pytest
from driving import SMALL, kept_runs, key_for, opened
from perceptron_tui.engine.storage import run_file
from perceptron_tui.engine.storage.run_file import read_run
from perceptron_tui.tui.text.kept_wording import kept_run_words

RUN_FILES = sorted((Path(__file__).parents[1] / "engine" / "run_files").glob("*.json"))


def kept():
    """The points added, the points removed and the edits in each file."""
    saved = map(read_run, kept_runs())
    return sorted((len(s.sources[0].added), len(s.sources[0].removed), len(s.edits)) for s in saved)


async def add_points(user, count):
    await user.press("3", *["right", "right", "right", "right", "space"] * count)


async def edit(user, bias):
    await user.press(key_for("edit-weights"))
    await user.fill(bias=bias)


async def wait_for_files(user, wanted):
    await user.until(lambda: kept() == wanted)


async def test_a_run_without_work_leaves_no_file():
    async with opened("blobs") as user:
        await user.press("f", "r", "n")
    assert kept() == []


async def test_points_and_edits_go_into_one_file_as_they_are_made():
    async with opened("xor") as user:
        await add_points(user, 3)
        await wait_for_files(user, [(3, 0, 0)])
        await user.press("e", "n")
        await edit(user, 2.5)
        await wait_for_files(user, [(2, 0, 1)])
        await user.press("n")
        last = user.bench.snapshot
    (path,) = kept_runs()
    again = read_run(path).reopen().snapshot()
    assert (again.history, again.scores.tolist()) == (last.history, last.scores.tolist())


@pytest.mark.parametrize("keys", ["r", "x down enter x down enter", "g g g", "t right enter"])
async def test_work_outlasts_whatever_replaces_its_run(keys):
    async with opened("blobs") as user:
        await add_points(user, 2)
        await edit(user, 2.5)
        await user.press(*keys.split())
        assert not (
            user.bench.snapshot.edits and len(user.bench.snapshot.problem.source.added) == 2
        )
    assert (2, 0, 1) in kept()


async def test_undoing_a_reopened_runs_points_leaves_its_file_whole():
    async with opened("blobs") as user:
        await add_points(user, 2)
    async with opened(kept_runs()[0]) as user:
        await user.press("3", "u")
        assert user.bench.snapshot.problem.source.added == ()
        await user.press("U")
        assert len(user.bench.snapshot.problem.source.added) == 2
        await user.press("u", "space")
    assert {(1, 0, 0), (2, 0, 0)} <= set(kept())


async def test_undo_never_brings_in_the_points_of_other_data():
    async with opened("blobs") as user:
        await add_points(user, 2)
        await user.press("x", "down", "enter", "3", "u")
        assert user.bench.snapshot.dataset.is_plane
        assert not user.bench.snapshot.problem.source.is_changed


async def test_resets_and_settings_make_no_more_files_for_the_same_points():
    async with opened("blobs") as user:
        await add_points(user, 2)
        await user.press("f", "r", "n", "B", "B", "t")
        await user.fill(rate=0.25)
    assert kept() == [(2, 0, 0)]
    assert read_run(kept_runs()[0]).settings.rate == 0.25


async def test_an_edit_that_drops_a_later_one_starts_another_file():
    async with opened("xor") as user:
        await user.press("n", "n")
        await edit(user, 1.5)
        await user.press("N")
        await edit(user, 2.5)
    notes = [edit.note for path in kept_runs() for edit in read_run(path).edits]
    assert sorted(notes) == ["Set bias 1.5", "Set bias 2.5"]


async def test_a_kept_run_is_reopened_with_o_and_goes_on_in_its_file():
    async with opened("blobs") as user:
        await add_points(user, 2)
    (path,) = kept_runs()
    written = path.stat().st_mtime_ns
    async with opened(size=SMALL) as user:
        await user.press("o")
        assert "blobs: 2 points added, 0 epochs" in user.text()
        await user.press("down", "enter")
        assert len(user.bench.snapshot.problem.source.added) == 2
    assert path.stat().st_mtime_ns == written
    async with opened(path) as user:
        await user.press("3", "up", "space", "n")
    assert (kept_runs(), kept()) == ([path], [(3, 0, 0)])


async def test_rubbing_out_a_point_of_a_reopened_run_leaves_the_earlier_file():
    async with opened("blobs") as user:
        await add_points(user, 2)
    async with opened(kept_runs()[0]) as user:
        await add_points(user, 0)
        await user.press(*["right"] * 8, "e")
    assert kept() == [(1, 0, 0), (2, 0, 0)]


@pytest.mark.parametrize("has_written", [False, True])
async def test_two_copies_on_one_kept_run_lose_nothing(has_written):
    async with opened("blobs") as user:
        await add_points(user, 1)
    (path,) = kept_runs()
    async with opened(path) as first:
        if has_written:
            await first.press("n")
            await first.until(lambda: read_run(path).history)
        async with opened(path) as second:
            await edit(second, 2.5)
        await first.press("3", "up", "space")
    assert kept() == [(1, 0, 1), (2, 0, 0)]


async def test_a_run_that_the_user_saved_is_never_written_to(here):
    async with opened("blobs") as user:
        await add_points(user, 1)
    saved = kept_runs()[0].rename(here / "mine.json")
    content = saved.read_bytes()
    async with opened(saved) as user:
        await user.press("3", "up", "space")
    assert (saved.read_bytes(), kept()) == (content, [(2, 0, 0)])


async def test_a_slow_write_holds_up_neither_keys_nor_training(monkeypatch):
    may_write, save = threading.Event(), run_file.export_run
    monkeypatch.setattr(run_file, "export_run", lambda *given: may_write.wait(60) and save(*given))
    async with opened("xor") as user:
        await add_points(user, 2)
        await user.press("n", "n")
        assert (user.bench.snapshot.epoch, kept()) == (2, [])
        may_write.set()
    assert len(read_run(kept_runs()[0]).history) == 2


async def test_a_folder_that_cannot_be_written_is_said_once(own_home):
    (own_home / "runs").write_text("in the way")
    async with opened("blobs") as user:
        await add_points(user, 1)
        await user.until(lambda: "This run is not being kept safe" in user.notice)
        await user.press("escape", "space", "n", "o", "escape")
        assert user.notice == ""
        assert "not kept" in user.text()
    assert ["could not be kept" in line for line in user.app.kept_runs] == [True]


async def test_the_list_is_newest_first_and_damage_hides_nothing(own_home):
    async with opened("and") as user:
        await edit(user, 2.5)
    (first,) = kept_runs()
    runs = own_home / "runs"
    for age, content in enumerate([b"", b"\xff\0", first.read_bytes()[:90], b"[" * 9999] * 2):
        (runs / f"{age}.json").write_bytes(content)
    os.utime(first, (1e9, 1e9))
    (runs / "folder.json").mkdir()
    async with opened(size=SMALL) as user:
        await user.press("o")
        assert "and 5 more" in user.text()
        await user.press(*["down"] * 5, "enter", *["down"] * 4)
        assert "and: 1 edit, 0 epochs" in user.text()
        assert "Set bias 2.5" in user.text()
        await user.press("enter")
        assert [edit.note for edit in user.bench.snapshot.edits] == ["Set bias 2.5"]


@pytest.mark.parametrize("fixture", RUN_FILES, ids=lambda path: path.name)
def test_every_version_of_the_run_file_is_described_without_its_weights(fixture, tmp_path):
    path, saved = Path(shutil.copy(fixture, tmp_path)), read_run(fixture)
    path.write_bytes(path.read_bytes().partition(b'"classifier"')[0])
    line, detail = kept_run_words(path)
    assert f"{len(saved.history)} epoch" in line
    assert f"seed {saved.settings.seed}" in detail


async def test_a_run_whose_samples_now_differ_says_so(here):
    async with opened("blobs") as user:
        await add_points(user, 1)
    (path,) = kept_runs()
    path.write_text(path.read_text().replace(read_run(path).identity.sha256, "0" * 64))
    async with opened(path) as user:
        assert "not quite those" in user.notice
    async with opened() as user:
        await user.press("o", "down", "enter")
        assert "not quite those" in user.notice
