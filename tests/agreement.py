"""What the app shows, set against a fresh snapshot of the trainer's run."""

import re
from decimal import Decimal

import numpy as np
from perceptron_tui.engine import Run
from perceptron_tui.tui.text.number_format import percent
from perceptron_tui.tui.widgets.figure import Figure, palette_of


def check_screen_against_run(user):
    """The app must be at rest, with no dialog open."""
    bench = user.bench
    if not len(bench.snapshot.dataset):  # a model by itself has no run
        return
    run = bench.trainer.session.run
    fresh = run.snapshot()
    for holder in (bench, *bench.panes):
        _check_same_moment(holder.snapshot, fresh)
    if fresh.stop != "diverged":
        _check_replay(fresh)
    for figure in bench.query(Figure):
        if _is_showing(figure):
            painted = figure.paint(palette_of(user.app), *figure.size)
            assert _lines(figure) == _texts(painted), f"{figure} is out of date"
    _check_header(user, fresh)
    _check_epochs(bench.train.epochs, fresh)
    _check_marks(bench, fresh)


def _is_showing(figure):
    return figure.is_on_screen and figure.size.area > 0


def _texts(block):
    return ["".join(part.text for part in line) for line in block]


def _lines(figure):
    return _texts(figure._lines()) if _is_showing(figure) else []


def _check_same_moment(shown, fresh):
    for name in ("problem", "epoch", "offset", "rate", "stop", "history", "edits", "edits_made"):
        assert getattr(shown, name) == getattr(fresh, name), name
    np.testing.assert_array_equal(shown.last_model.weights, fresh.last_model.weights)
    np.testing.assert_array_equal(shown.scores, fresh.scores)


def _check_replay(fresh):
    """However the run came here, going straight there gives the same weights."""
    if fresh.problem.inputs.stored.size < 200_000:
        again = Run(fresh.problem)
        again.replay(fresh)
        np.testing.assert_allclose(
            again.snapshot().last_model.weights, fresh.last_model.weights, rtol=1e-4, atol=1e-6
        )


def _check_header(user, fresh):
    if user.app.size.width >= 80:
        header = re.sub(r"(?<=\d),(?=\d)", "", _lines(user.bench.status)[0])
        if fresh.offset:
            assert re.search(rf"epoch {fresh.epoch}\b.*\b{fresh.offset}/\d+", header), header
        else:
            assert (f"after epoch {fresh.epoch - 1}" if fresh.epoch else "untrained") in header


def _check_epochs(epochs, fresh):
    assert (epochs.count, epochs.cursor) == (len(fresh.history), fresh.epoch - 1)
    for line in _lines(epochs)[1:] if fresh.history else []:
        cells = re.sub("[*,▐▕━]", "", line).split()
        shown = dict(zip(_lines(epochs)[0].split(), cells, strict=True))
        row = fresh.history[int(shown["epoch"])]
        assert int(shown["mistakes"]) == row.mistakes if "mistakes" in shown else "MSE" in shown
        assert "train" not in shown or shown["train"] == percent(row.train_accuracy)


def _is_wrong(fresh):
    """From the scores and the settings alone."""
    settings, labels, scores = fresh.problem.settings, fresh.dataset.labels, fresh.scores
    if scores.shape[1] > 1:
        return fresh.classifier.model.answers(scores) != labels
    tie = "negative" if settings.learner == "mlp" else settings.tie
    wrong = np.where(scores[:, 0] == 0, tie == "positive", scores[:, 0] > 0) != labels
    wrong[fresh.problem.train] |= (scores[fresh.problem.train, 0] == 0) & (tie == "mistake")
    return wrong


def _check_marks(bench, fresh):
    wrong, samples, view = _is_wrong(fresh), bench.data.samples, bench.train.model
    for line in _lines(samples)[1:] if samples.count else []:
        is_marked = "✗" in line
        assert is_marked == wrong[int(re.split(r"[ *]", line.strip())[0])], line
        assert is_marked or not bench.data.filter.wrong_only
    if view.view == "weights" and fresh.problem.units == 1:
        for shown in re.findall(r"^ *bias\D*?([-+]?\d[\d.e+-]*)", "\n".join(_lines(view)), re.M):
            last_digit = 10.0 ** Decimal(shown).as_tuple().exponent
            assert abs(float(shown) - fresh.classifier.model.bias[0]) <= last_digit
    if "every sample was right" in " ".join(_lines(bench.query_one("#story"))):
        assert not wrong[fresh.problem.train].any()
