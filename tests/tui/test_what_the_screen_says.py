"""The app's words and marks are true of the run that it shows."""

import re
from dataclasses import replace

import numpy as np
import pytest
from driving import SMALL, WIDE, key_for, opened
from perceptron_tui.engine import Run
from perceptron_tui.engine.defaults import tuned
from perceptron_tui.engine.experiments import EXPERIMENTS
from perceptron_tui.engine.training.loading import from_arrays
from perceptron_tui.tui.figures.plane import plane
from perceptron_tui.tui.figures.window import GUTTER
from perceptron_tui.tui.text.arithmetic import last_step
from perceptron_tui.tui.widgets.figure import palette_of

TABLE = [[0, 0], [0, 1], [1, 0], [1, 1]]


@pytest.fixture
def overlap(here):
    random = np.random.default_rng(0)
    rows = [
        f"{random.normal(at % 2):.2f},{random.normal(at % 2):.2f},{'ab'[at % 2]}"
        for at in range(30)
    ]
    (here / "overlap.csv").write_text("\n".join(["u,v,kind", *rows]))
    return "overlap.csv"


@pytest.mark.parametrize(("keep", "name"), [("best", "pocket"), ("average", "averaged")])
async def test_the_plane_shows_the_last_line_beside_the_kept_one(overlap, keep, name, monkeypatch):
    monkeypatch.setattr("perceptron_tui.tui.figures.plane._has_arrow", lambda _: False)
    async with opened(overlap, WIDE, keep=keep) as user:
        await user.press("escape", *"nnnnn")
        editor, crosses = user.bench.draw.editor, set()
        for _ in range(4):
            await user.press("m")
            snapshot, window = user.bench.snapshot, editor._window()
            assert f"{name}: " in user.text(editor)
            assert "last: " in user.text(editor)
            line_only = plane(replace(snapshot, step=None), window, palette_of(user.app))
            cells = [
                (x - GUTTER, y - 1)
                for y, line in enumerate(line_only)
                for x, (glyph, style) in enumerate((g, s.style) for s in line for g in s.text)
                if "⠁" <= glyph <= "⣿" and style.color == palette_of(user.app).accent.color
            ]
            for x, y in cells:
                around = [window.point(x + dx, y + dy) for dx in (-1, 1) for dy in (-1, 1)]
                inputs = snapshot.problem.encoder.encode(np.array(around))
                assert np.ptp(np.sign(snapshot.last_model.scores(inputs))) > 0
            crosses.add(tuple(cells))
        assert len(crosses) > 2
        await user.pilot.resize_terminal(*SMALL)
        await user.press("2")
        assert f"⠤⠤ {name}" in user.text()
        assert "⠒⠒ last weights" in user.text()
        await user.press("v")
        assert f"{name} weights, not the last" in user.text()


@pytest.mark.parametrize(
    ("low", "high", "outputs", "label", "update"),
    [
        ("0", "1", "binary", "label 0", "1 × (0 - 1) × x = -1·x"),
        ("-1", "1", "binary", "label -1", "1 × (-1) × x = -1·x"),
        ("-1", "1", "bipolar", "label -1", "1 × (-1 - 1) × x = -2·x"),
        ("0", "1", "bipolar", "label 0 (error -2)", "1 × (-2) × x = -2·x"),
        ("1", "2", "binary", "label 1 (error -1)", "1 × (-1) × x = -1·x"),
        ("no", "yes", "binary", "label no (as 0)", "1 × (0 - 1) × x = -1·x"),
    ],
)
def test_the_arithmetic_agrees_with_the_labels_and_the_update(low, high, outputs, label, update):
    run = Run(from_arrays(TABLE[::-1], [low, *[high] * 3], {"order": "file", "outputs": outputs}))
    run.step_sample()
    lines = last_step(run.snapshot())
    assert lines[0].endswith(label)
    assert lines[2:4] == ["a tie, which counts as a mistake.", f"w += {update}"]
    assert run.snapshot().last_model.weights.tolist() == [[float(update[-4:-2])] * 2]


@pytest.mark.parametrize("labels", ["0001", "0122"])
def test_a_tie_that_is_right_is_not_called_a_mistake(labels):
    run = Run(from_arrays(TABLE, labels, {"order": "file", "tie": "negative", "margin": 1}))
    run.step_sample()
    assert "right, but inside the margin." in last_step(run.snapshot())


@pytest.mark.parametrize(("tie", "wrong"), [("mistake", 4), ("negative", 1), ("positive", 3)])
async def test_ties_are_marked_as_training_counts_them(tie, wrong):
    async with opened("and", tie=tie) as user:
        await user.press("1", "w")
        assert user.text(user.bench.data.samples).count("✗") == wrong
        assert user.bench.data.samples.count == wrong
        assert user.bench.snapshot.confusion(0).accuracy == 1 - wrong / 4


async def test_every_sample_was_right_only_after_an_epoch_without_an_update():
    async with opened("nand", stop="limit") as user:
        await user.press("s", "n", "N")
        while not user.bench.snapshot.stop:
            done = user.bench.snapshot.done
            assert ("every sample was right" in user.story) == bool(done and not done[-1].updates)
            await user.press("s", "s", "n")


@pytest.mark.parametrize(
    ("name", "changes", "lines"),
    [
        ("parity", {"rate": 1}, 2),
        ("parity", {"learner": "mlp"}, 1),
        ("parity", {"bits": 2}, 0),
        ("xor", {"extra": "products"}, 1),
        ("sum", {"bias": "none"}, 1),
        ("circle", {"learner": "kernel"}, 1),
        ("eight", {"seed": 3}, 1),
        ("digits", {"learner": "mlp"}, 1),
    ],
)
def test_what_to_watch_for_is_said_only_where_it_holds(name, changes, lines):
    experiment = EXPERIMENTS[name]
    whole = [experiment.title, experiment.watch]
    assert experiment.introduction(experiment.settings) == whole
    assert experiment.introduction(tuned(experiment.settings, changes, experiment)) == whole[:lines]


async def test_the_tour_tells_what_the_step_did():
    async with opened(size=SMALL) as user:
        tour = user.bench.tour
        await user.press("g", *"ssss")
        assert "added to the weights. Now w = (1, 1) and b = 1." in user.text(tour)
        await user.press("s")
        assert "subtracted from the weights. Now w = (1, 1) and b = 0." in user.text(tour)
        await user.press("s", "s")
        assert "was right, so nothing changed" in user.text(tour)
        await user.press("f", "N", "N")
        assert "no longer at its end" in user.text(tour)
        await user.press(key_for("edit-weights"))
        await user.fill(bias=5)
        await user.press("f")
        assert "your own settings, weights or points" in user.text(tour)


async def test_the_lessons_findings_are_true_of_their_runs():
    async with opened() as user:
        await user.press("g", "g", "f")
        assert user.bench.snapshot.stop == "converged"  # "It settled"
        await user.press(*"ggg", "f")
        weights = user.bench.snapshot.last_model.weights
        assert weights.min() > 0.6 * weights.max()
        assert f"from {weights.min():.2} to {weights.max():.2}: near to equal" in user.text()
        await user.press("g", "f", "y")
        assert "These four form an XOR" in user.text()
        await user.press("escape", "g", "g")
        await user.press("g", "f")
        wide, narrow = re.search(
            r"is ([\d.]+) from the line.*stopped ([\d.]+)", user.text()
        ).groups()
        assert float(wide) > float(narrow)
        await user.press("g", "f")
        late = [row.train_accuracy for row in user.bench.snapshot.history[-20:]]
        low, high = re.search(r"swings from ([\d.]+)% to ([\d.]+)%", user.text()).groups()
        assert float(high) - float(low) > 300 * np.ptp(late)
        await user.press("g")
        assert "near 50%" not in user.text()
        await user.press("f")
        assert float(re.findall(r"right on ([\d.]+)% of all", user.text())[0]) > 95
        assert "each unit's weights" in user.text()
