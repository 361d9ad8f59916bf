"""A run's measures, epoch by epoch."""

import numpy as np
from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.ticker import MaxNLocator, PercentFormatter

from ..training.snapshot import Snapshot
from .slide import GREY, Slide, colour, marker, say_in, whole_ticks

_MOST_MARKED = 40  # epochs
_LINE_STYLES = ("-", "--", ":")
_WORTH_LOGARITHMS = 1e4  # times the first value


def accuracy(slide: Slide, snapshot: Snapshot) -> None:
    fields = {
        "training": "train_accuracy",
        "validation": "validation_accuracy",
        "test": "test_accuracy",
    }
    axes = _curves(slide, snapshot, "Accuracy", "accuracy after the epoch", fields)
    as_percentages(axes)


def mistakes(slide: Slide, snapshot: Snapshot) -> None:
    fields = {"training": "mistakes"}
    axes = _curves(slide, snapshot, "Mistakes", "mistakes during the epoch", fields)
    axes.yaxis.set_major_locator(whole_ticks())
    _from_zero(axes)


def mse(slide: Slide, snapshot: Snapshot) -> None:
    fields = {"training": "train_mse", "validation": "validation_mse"}
    _from_zero(_curves(slide, snapshot, "Mean squared error", "mean squared error", fields))


def loss(slide: Slide, snapshot: Snapshot) -> None:
    _from_zero(_curves(slide, snapshot, "Loss", "mean loss during the epoch", {"training": "loss"}))


def as_percentages(axes: Axes) -> None:
    low = max(min(axes.dataLim.y0, 0.95), 0) if np.isfinite(axes.dataLim.y0) else 0
    axes.set_ylim(low - (1 - low) * 0.08, 1 + (1 - low) * 0.04)
    axes.yaxis.set_major_locator(MaxNLocator(7, steps=[1, 2, 5, 10]))
    axes.yaxis.set_major_formatter(PercentFormatter(1, decimals=0))


def _curves(slide: Slide, snapshot: Snapshot, title: str, up: str, fields: dict[str, str]) -> Axes:
    slide.head_run(title, snapshot)
    axes, done = slide.chart("epoch", up), snapshot.done
    epochs = [row.epoch for row in done]
    entries: list[tuple[Artist, str]] = []
    for number, (name, field) in enumerate(fields.items()):
        values = np.array([getattr(row, field) for row in done], float)
        if number == 0 or np.isfinite(values).any():
            (line,) = axes.plot(
                epochs,
                values,
                label="curve",
                color=colour(number),
                linestyle=_LINE_STYLES[number],
                marker=marker(number) if len(done) <= _MOST_MARKED else "",
            )
            entries.append((line, name))
    edited = sorted({edit.epoch for edit in snapshot.edits[: snapshot.edits_made]})
    marks = [axes.axvline(epoch, color=GREY, linewidth=1, linestyle="-.") for epoch in edited]
    entries += [(mark, "edited by hand") for mark in marks[:1]]
    if not done:
        say_in(axes, "No epoch is done.")
        axes.set_xlim(0, snapshot.problem.settings.epochs)
    axes.xaxis.set_major_locator(whole_ticks())
    axes.grid(True)
    slide.key(entries, start=0.8)
    return axes


def _from_zero(axes: Axes) -> None:
    """Unless it has blown up, when only powers of ten show how."""
    curves = [line for line in axes.lines if line.get_label() == "curve"]
    values = [np.asarray(line.get_ydata(), float) for line in curves]
    top = max(each.max(initial=0) for each in values)
    if top > 1e9 or top > _WORTH_LOGARITHMS * values[0][:1].max(initial=1):
        # By hand, since Matplotlib's own logarithmic ticks overflow well before a float does.
        for line, each in zip(curves, values, strict=True):
            line.set_ydata(np.log10(each))
        low = min(each[each > 0].min(initial=top) for each in values)
        axes.set_ylim(np.log10(low) - 1, np.log10(top) * 1.03 + 1)
        axes.yaxis.set_major_locator(whole_ticks())
        axes.yaxis.set_major_formatter("$10^{{{x:.0f}}}$")
    else:
        axes.set_ylim(-0.03 * (top or 1), 1.06 * (top or 1))
