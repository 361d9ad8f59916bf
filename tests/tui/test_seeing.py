"""The pictures of learning: the layout, the neuron, the plane, the pace, and the user's keys."""

import re

import numpy as np
import pytest
from driving import SMALL, opened
from perceptron_tui.data.user.home import home
from perceptron_tui.engine import load
from perceptron_tui.engine.experiments import EXPERIMENTS
from perceptron_tui.engine.settings import SPECS
from perceptron_tui.tui.figures.window import Window
from perceptron_tui.tui.text.number_format import lined_up
from perceptron_tui.tui.widgets.figure import palette_of
from rich.segment import Segment

USUAL = (120, 30)


async def test_the_first_screen_has_the_table_samples_and_a_digit_with_its_verdict():
    async with opened(size=USUAL) as user:
        assert "mistakes" in user.text()
        assert "your drawing" in user.text()
        assert user.bench.draw.pictures.canvas.is_on_screen
        assert user.picture.any()
        assert re.search(r"It is \d", user.text())


@pytest.mark.parametrize("name", [name for name in EXPERIMENTS if name not in ("mine", "digits")])
async def test_no_line_of_a_figure_is_wider_than_its_place(name):
    async with opened(name, SMALL) as user:
        for key in "2nm":
            await user.press(key)
            for figure in (user.bench.train.model, user.bench.query_one("#story")):
                block = figure.paint(palette_of(user.app), *figure.size)
                assert len(block) <= figure.size.height
                for line in block:
                    text = "".join(part.text for part in line).rstrip()
                    assert Segment(text).cell_length <= figure.size.width, text


async def test_the_neuron_carries_the_sample_and_lights_what_changed():
    async with opened("and", USUAL) as user:
        await user.press("m", "m")
        view = user.text(user.bench.train.model)
        assert re.search(r"x1 0 \S+ ×1 ", view)
        assert re.search(r"bias 1 \S+ ×1→0", view)
        assert "Σ = 1" in view
        assert "label 0 ✗" in view


async def test_the_plane_has_axes_and_marks_every_wrong_point():
    async with opened("xor", SMALL, init="1,1", start_bias=-0.5) as user:
        await user.press("2")
        plane = user.text(user.bench.train.model).split("✗ wrong")[0]
        assert "↑ x2" in plane
        assert "x1 →" in plane
        assert plane.count("✗") == 1  # x1 + x2 > 0.5 is OR, which differs at (1, 1)
        assert "↗w" in plane


async def test_an_empty_plane_learns_the_points_that_are_added():
    async with opened("empty", USUAL) as user:
        await user.press("n")
        assert "nothing to learn yet" in user.notice
        await user.press("3", *["left"] * 5, "space", "k", *["right"] * 10, "space", "f")
        snapshot = user.bench.snapshot
        assert (snapshot.stop, len(snapshot.problem.train)) == ("converged", 2)
        assert sorted(snapshot.answers) == [0, 1]


async def test_play_goes_by_update_on_a_small_problem_and_its_pace_can_be_changed():
    async with opened("xor", USUAL) as user:
        user.send("p")
        await user.until(lambda: user.bench.snapshot.has_started)
        assert not user.bench.snapshot.history
        user.send(">")
        await user.until(lambda: "4 updates/s" in user.text())
        await user.press("p")
        assert "paused" in user.text()


async def test_backpropagation_can_be_followed_by_hand():
    hidden, output = np.array([[0.5, -0.4, 0.1], [0.3, 0.8, -0.2]]), np.array([0.7, -0.6, 0.2])
    h = np.append(1 / (1 + np.exp(-hidden @ [0, 0, 1])), 1)
    y = 1 / (1 + np.exp(-output @ h))
    start = ",".join(map(str, [*hidden.ravel(), *output]))
    changes = {"learner": "mlp", "hidden": "2", "optimiser": "plain", "order": "file"}
    async with opened("xor", USUAL, init=start, **changes) as user:
        await user.press("s")
        assert f"δ = y - 0 = {y:.3f}" in user.story
        assert f"= {y * 0.7 * h[0] * (1 - h[0]):.3g}" in user.story
        assert ", ".join(f"{each:.3g}" for each in output - y * h) in user.story


async def test_keys_can_be_changed_and_the_hints_follow():
    home().mkdir(parents=True, exist_ok=True)
    (home() / "keys.toml").write_text('epoch = "J"\nfly = "F"\nzoom = "q"\n')
    async with opened("sum", SMALL) as user:
        assert "no action called fly" in user.notice
        assert "zoom shares its key with quit" in user.notice
        await user.press("2", "n")
        assert "untrained" in user.text()
        assert "J epoch" in user.lines[-1]
        assert "Press J for" in user.text()
        await user.press("J")
        assert "after epoch 0" in user.text()


@pytest.mark.parametrize("quoted", [lambda path: path.replace(" ", "\\ ") + " ", repr])
async def test_a_dropped_file_opens_though_its_name_has_spaces(tmp_path, quoted):
    path = tmp_path / "my table.csv"
    path.write_text("a,b,label\n0,0,no\n0,1,no\n1,0,no\n1,1,yes\n")
    async with opened("sum", USUAL) as user:
        await user.paste(quoted(str(path)))
        await user.press("enter")
        assert user.bench.snapshot.dataset.name == "my table.csv"


async def test_the_verdict_on_a_sentence_follows_each_key():
    async with opened("reviews", USUAL) as user:
        await user.press("f")
        assert re.search(r"for bad for good.*great", user.text(user.bench.train.model))
        await user.press("3")
        await user.type("great [b]food")
        assert "It is good" in user.text()
        await user.press(*", poor bland")
        assert "It is bad" in user.text()
        tints = user.bench.draw.editor.evidence(["great", "poor", "zzz"])
        assert list(np.sign(tints)) == [1, -1, 0]
        await user.press("escape", "r")
        assert "untrained" in user.text()


async def test_a_tables_sample_moves_on_the_plane_of_its_features(fruit):
    async with opened(fruit, USUAL) as user:
        await user.press("enter", "f", "3")
        editor = user.bench.draw.editor.query_one("#readout")
        assert "width →" in user.text(editor)
        assert "↑ weight" in user.text(editor)

        def marked():
            lines = enumerate(line[editor.region.x :] for line in user.lines)
            return next(
                (line.index("+"), y) for y, line in lines if re.match(r".{5}[│┤].*\+", line)
            )

        x, y = marked()
        await user.press(*["right"] * 10)
        assert marked()[0] > x
        assert marked()[1] == y
        await user.press("down", "down")
        assert "weight →" in user.text(editor)


@pytest.mark.parametrize("colour", [0, 1])
def test_the_plane_through_a_sample_keeps_its_other_features(fruit, colour):
    problem, sample = load(str(fruit)), np.array([5.0, colour, 100.0])
    at = (sample[0], sample[2])
    grid = Window((0, 2), at, at, 1, 1, tuple(sample)).samples(problem, 2, 2)
    np.testing.assert_array_equal(grid, [sample] * 4)


async def test_every_learner_is_on_show_in_the_settings_and_can_be_clicked():
    async with opened("xor", SMALL) as user:
        await user.press("t")
        assert all(name in user.text() for name in SPECS["learner"].choices)
        await user.click("mlp")
        await user.press("enter")
        assert user.bench.snapshot.last_model.hidden


async def test_the_weights_follow_a_step_and_come_back_with_it():
    async with opened() as user:
        await user.press("n")
        first = user.text(user.bench.train.model)
        await user.press("n")
        assert user.text(user.bench.train.model) != first
        await user.press("N")
        assert user.text(user.bench.train.model) == first
        assert "for 8" in first


def test_numbers_in_a_column_have_three_figures_and_line_up():
    assert lined_up([12.345, -0.5, 100.26]) == ["  12", "-0.5", " 100"]
    assert lined_up([0.2091, -0.5663]) == [" 0.209", "-0.566"]
