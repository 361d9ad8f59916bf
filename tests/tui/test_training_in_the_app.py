import asyncio
import re
import threading

import pytest
from driving import SMALL, key_for, opened
from perceptron_tui.engine import Run, load, read_run


def table_rows(user):
    lines = user.bench.train.epochs.render_lines(user.bench.train.epochs.size.region)[1:]
    return [line.text.strip("▐▕ ").split() for line in lines if re.match(r" *\d", line.text)]


async def test_a_burst_of_fifteen_presses_gives_fifteen_epochs():
    async with opened(size=(160, 80)) as user:
        user.send(*"n" * 15)
        await user.settle()
        expected = [str(row.mistakes) for row in Run(load("eight")).finish().history]
        assert [row[1] for row in table_rows(user)] == expected
        assert "Stopped at the limit of 15 epochs" in user.story
        assert "right on 1,000 test samples" in user.story
        await user.press("n")
        assert "That was the last epoch" in user.notice


async def test_the_published_rows_appear_one_press_at_a_time(samples):
    async with opened(samples / "eight/features.csv") as user:
        await user.press(*"nnn")
        assert [row[:2] for row in table_rows(user)] == [["0", "89"], ["1", "44"], ["2", "29"]]


async def test_stepping_by_sample_and_mistake_shows_the_arithmetic():
    async with opened("and") as user:
        await user.press("s")
        assert "epoch 0, sample 0 (1/4 done)" in user.text()
        assert "right, and nothing changes" in user.story
        await user.press("m", "m")
        assert "w·x + b = 1×0 + 1×0 + 1 = 1 so it answers 1: a mistake." in user.story
        assert "w += 1 × (0 - 1) × x = -1·x w: (1, 1) → (1, 1) b: 1 → 0" in user.story
        assert "✗" in user.text(user.bench.data.samples)


async def test_choosing_a_row_shows_the_model_as_it_was():
    async with opened("sum") as user:
        await user.press("n")
        then = user.text(user.bench.train.model)
        await user.press("space", "n")
        assert user.text(user.bench.train.model) != then
        await user.press("up", "N")
        assert (user.text(user.bench.train.model), len(table_rows(user))) == (then, 3)
        region = user.bench.train.epochs.region
        await user.drag((region.x + 3, region.y + 2))
        assert "after epoch 1" in user.text()
        await user.press("r")
        assert table_rows(user) == []


async def test_play_pause_and_cancel():
    async with opened("parity", epochs=1_000_000) as user:
        for start, stop in (("p", "p"), ("f", "escape")):
            wanted = user.bench.snapshot.epoch + 2
            user.send(start)
            await user.until(lambda wanted=wanted: user.bench.snapshot.epoch >= wanted)
            assert "paused" not in user.text()
            await user.press(stop)
            assert "paused" in user.text()


async def test_the_settings_form_refuses_bad_values_and_keeps_the_run():
    async with opened("sum", SMALL) as user:
        await user.press("n", "t")
        for bad in ("0", "nan"):
            await user.fill(rate=bad)
            assert f"rate must be a number above 0, not {bad}." in user.text()
        await user.press("escape")
        assert "after epoch 0" in user.text()
        await user.press("t")
        await user.fill(epochs=50)
        assert "after epoch 0" in user.text()
        await user.press("t")
        await user.fill(rate=0.5)
        assert "untrained perceptron at rate 0.5" in user.text()


async def test_switching_to_a_network_brings_its_defaults_and_its_view():
    async with opened("xor") as user:
        await user.press("t", "down", "left", "enter", "f")
        assert user.bench.snapshot.problem.settings == load("xor", {"learner": "mlp"}).settings
        assert "Converged" in user.story
        await user.click("hidden")
        assert "L1 #" in user.text(user.bench.train.model)


async def test_editing_weights_in_mid_run_is_marked_and_survives_rewinding():
    async with opened("and") as user:
        await user.press("n", key_for("edit-weights"))
        await user.fill(rate=0.5, bias=-1.5)
        assert "Set bias -1.5, rate 0.5" in user.story
        await user.press("n", "E", "home", "N", "f")
        assert [row[:2] for row in table_rows(user)] == [["0", "1"], ["1*", "0"]]


async def test_a_stuck_run_offers_the_proof():
    async with opened("parity", SMALL, epochs=3) as user:
        await user.press("f")
        assert "Can it ever learn? Press y." in user.story
        await user.press("y")
        assert "These four form an XOR" in user.text()
        await user.press("escape", "x", *"sum", "enter", "f", "y")
        assert re.search(r"Separable.*at most [\d,]+ mistakes.*The run made \d+", user.text())


async def test_pins_comparisons_and_the_three_kinds_of_weights():
    async with opened("moons", epochs=4) as user:
        await user.press("f", key_for("pin-curve"), "t")
        await user.fill(rate=1)
        assert "rate 0.1" in user.text(user.bench.query_one("#curve"))
        await user.press("f", key_for("pocket"))
        assert re.search(
            r"last \S+·x1 .* best so far \(pocket\) \S+·x1 .* averaged \S+·x1", user.text()
        )
        await user.press("escape", key_for("compare"))
        await user.fill(vary="keep=last,best", seeds=2)
        assert re.search(r"last 0/2 4 .* best 0/2 4", user.text())


async def test_filtering_and_sorting_the_samples():
    async with opened() as user:
        await user.press("n", "1", "w")
        snapshot = user.bench.snapshot
        wrong = snapshot.answers != snapshot.dataset.labels
        assert f"Data: {wrong.sum():,} of 2,215" in user.text()
        await user.press(key_for("by-margin"))
        assert snapshot.margins[user.bench.data.samples.sample] == snapshot.margins.min()
        await user.click("a all")
        await user.press("k")
        assert f"Data: {wrong[86:215].sum()} of 2,215" in user.text()


async def test_a_confusion_cell_opens_its_samples():
    async with opened("digits", SMALL, generated=0, features="pixels", epochs=1) as user:
        await user.press("n", *"vv", "tab", "down", "right")
        counts = user.bench.snapshot.confusion(1).counts
        await user.press("enter")
        assert f"Data: {counts[1, 1]} of 5,000" in user.text()
        await user.press("2")
        region = user.bench.train.model.region
        await user.drag((region.x + 4, region.y + 1))
        assert f"Data: {counts[0, 0]} of 5,000" in user.text()


async def test_flipping_bits():
    async with opened("sum") as user:
        await user.press("f", "3")
        values = user.bench.draw.editor.values.copy()
        await user.press("right", "space")
        assert f"Right: the sum is {values.sum() - 2 * values[1]:.0f}," in user.text()


async def test_adding_and_removing_points():
    async with opened("and") as user:
        await user.press("f", "3", "k", "space")
        assert "Data: 5" in user.text()
        assert "Converged" in user.story
        region = user.bench.draw.editor.region
        await user.drag((region.x + 9, region.y + 3))
        assert "Data: 6" in user.text()
        await user.drag((region.x + 9, region.y + 3), button=3)
        assert "Data: 5" in user.text()
        for key, points in ("u", 6), ("u", 5), ("U", 6), ("u", 5), ("u", 4), ("u", 4), ("U", 5):
            await user.press(key)
            assert f"Data: {points}" in user.text()
        await user.press("u")
        assert "2·x1 + 1·x2 - 2 = 0" in user.text()


async def test_overflow_is_explained_and_no_nan_is_shown():
    async with opened("moons", rate=1e308) as user:
        await user.press("f")
        assert "grew too large" in user.story
        assert not re.search(r"\b(nan|inf)\b", user.text())


@pytest.mark.parametrize("key", ["ctrl+p", ":"])
async def test_the_palette_runs_a_binding(key):
    async with opened("sum") as user:
        await user.press(key, *"finish")
        await user.until(lambda: "full speed" in user.text())
        await user.press("enter")
        assert user.bench.snapshot.stop == "converged"


async def test_a_replaced_run_can_be_had_back_even_after_the_tour():
    async with opened("sum") as user:
        await user.press("n", "n", "g", "f", "g", "f")
        await user.click("G end tour")
        await user.press("B")
        assert "sum after epoch 1" in user.text()
        assert "Tour" not in user.text()


async def test_an_edited_run_is_kept_on_quitting(own_home):
    async with opened("and") as user:
        await user.press("3", "space")
        user.send("q")
        while user.app.return_code is None:
            await asyncio.sleep(0.005)
    (kept,) = (own_home / "runs").iterdir()
    assert len(read_run(kept).reopen().problem.train) == 5
    assert str(kept) in user.app.kept_runs[0]


async def test_the_header_drops_a_wait_once_training_goes_on(monkeypatch):
    is_held, may_go_on = threading.Event(), threading.Event()

    def compile_at_first(run, progress):
        if not run.epoch:
            progress("Compiling the learning loop", 0, 0)
        elif run.epoch == 2:
            is_held.set()
            may_go_on.wait()

    monkeypatch.setattr("perceptron_tui.engine.Run.expect_to_finish", compile_at_first)
    async with opened("xor", learner="logistic") as user:
        user.send("f")
        await user.until(is_held.is_set)
        await user.deliver()
        header = user.lines[0]
        may_go_on.set()
        assert "playing" in header
        assert "Compiling" not in header


async def test_the_hint_for_m_holds_for_a_rule_that_learns_from_right_answers():
    async with opened("and", learner="adaline") as user:
        await user.click("weights")
        assert "first update" in user.text(user.bench.train.model)
