"""These figures follow a run's measures as it learns."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from matplotlib.axes import Axes
from matplotlib.ticker import MaxNLocator, PercentFormatter

from ...data.dataset import Floats, Indices
from ...data.text import counted
from ..training.snapshot import Snapshot
from .slide import GREY, Entries, Slide, colour, marker, say_in, whole_ticks

_MOST_MARKED = 40  # a curve with more epochs than this has no markers
_LINE_STYLES = ("-", "--", ":")
_WORTH_LOGARITHMS = 1e4  # a curve that grows by this factor is drawn in powers of ten


class Curve(NamedTuple):
    number: int  # which chooses its colour, line and marker
    name: str
    values: Floats  # one for each epoch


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
    from_zero(axes)


def mse(slide: Slide, snapshot: Snapshot) -> None:
    fields = {"training": "train_mse", "validation": "validation_mse"}
    from_zero(_curves(slide, snapshot, "Mean squared error", "mean squared error", fields))


def loss(slide: Slide, snapshot: Snapshot) -> None:
    from_zero(_curves(slide, snapshot, "Loss", "mean loss during the epoch", {"training": "loss"}))


def cumulative(slide: Slide, snapshot: Snapshot) -> None:
    """Plot the mistakes so far: sample by sample if the run remembers each, or else by epoch."""
    is_wrong = _each_samples_mistake(snapshot)
    if is_wrong is None:
        made = np.cumsum([0, *(row.mistakes for row in snapshot.done)])
        seen = np.arange(len(made)) * len(snapshot.problem.train)
    else:
        made = np.cumsum([0, *is_wrong])
        seen = np.arange(len(made))
    total = counted(int(made[-1]), "mistake") + ", counted by epoch" * (is_wrong is None)
    slide.head_run("Mistakes so far", snapshot, total)
    axes = slide.chart("samples seen", "mistakes so far")
    style = "default" if is_wrong is None else "steps-post"
    axes.plot(seen, made, label="curve", color=colour(0), drawstyle=style)
    axes.set_xlim(0, max(seen[-1], 1) * 1.02)
    for axis in axes.xaxis, axes.yaxis:
        axis.set_major_locator(whole_ticks())
        axis.set_major_formatter("{x:,.0f}")
    axes.set_ylim(0, max(made[-1], 1) * 1.06)
    axes.grid(True)


def _each_samples_mistake(snapshot: Snapshot) -> Indices | None:
    steps = snapshot.steps
    if not steps or (steps.row(0).epoch, steps.row(0).offset) != (0, 1):
        return None
    count = steps.done_by(snapshot.epoch, snapshot.offset)
    return np.array(steps.are_wrong()[:count], np.intp)


def as_percentages(axes: Axes) -> None:
    low = max(min(axes.dataLim.y0, 0.95), 0) if np.isfinite(axes.dataLim.y0) else 0
    axes.set_ylim(low - (1 - low) * 0.08, 1 + (1 - low) * 0.04)
    axes.yaxis.set_major_locator(MaxNLocator(7, steps=[1, 2, 5, 10]))
    axes.yaxis.set_major_formatter(PercentFormatter(1, decimals=0))


def plot_by_epoch(axes: Axes, curves: Sequence[Curve]) -> Entries:
    """Plot the curves, and return the legend's entries."""
    is_marked = max(len(each.values) for each in curves) <= _MOST_MARKED
    entries: Entries = []
    for number, name, values in curves:
        (line,) = axes.plot(
            values,
            label="curve",
            color=colour(number),
            linestyle=_LINE_STYLES[number % len(_LINE_STYLES)],
            marker=marker(number) if is_marked or len(values) == 1 else "",
        )
        entries.append((line, name))
    axes.xaxis.set_major_locator(whole_ticks())
    axes.grid(True)
    return entries


def _curves(slide: Slide, snapshot: Snapshot, title: str, up: str, fields: dict[str, str]) -> Axes:
    slide.head_run(title, snapshot)
    axes, done = slide.chart("epoch", up), snapshot.done
    first, *others = (
        Curve(number, name, np.array([getattr(row, field) for row in done], float))
        for number, (name, field) in enumerate(fields.items())
    )
    measured = [each for each in others if np.isfinite(each.values).any()]
    entries = plot_by_epoch(axes, [first, *measured])
    edited = sorted({edit.epoch for edit in snapshot.edits[: snapshot.edits_made]})
    marks = [axes.axvline(epoch, color=GREY, linewidth=1, linestyle="-.") for epoch in edited]
    entries += [(mark, "edited by hand") for mark in marks[:1]]
    if not done:
        say_in(axes, "No epoch is done.")
        axes.set_xlim(0, snapshot.problem.settings.epochs)
    slide.key(entries, start=0.8)
    return axes


def from_zero(axes: Axes) -> None:
    """Start the axis at zero, unless a curve has blown up, which only powers of ten can show."""
    curves = [line for line in axes.lines if line.get_label() == "curve"]
    values = [np.asarray(line.get_ydata(), float) for line in curves]
    top = max(np.nanmax(each, initial=0) for each in values)
    first = min(np.nanmax(each[:1], initial=1) for each in values)
    if top > 1e9 or top > _WORTH_LOGARITHMS * first:
        # By hand, since Matplotlib's own logarithmic ticks overflow well before a float does.
        for line, each in zip(curves, values, strict=True):
            line.set_ydata(np.log10(each))
        low = min(each[each > 0].min(initial=top) for each in values)
        axes.set_ylim(np.log10(low) - 1, np.log10(top) * 1.03 + 1)
        axes.yaxis.set_major_locator(whole_ticks())
        axes.yaxis.set_major_formatter("$10^{{{x:.0f}}}$")
    else:
        axes.set_ylim(-0.03 * (top or 1), 1.06 * (top or 1))
