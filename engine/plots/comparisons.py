"""These figures show how the runs of a comparison spread, and how they went epoch by epoch."""

from collections.abc import Callable, Sequence

import numpy as np
from matplotlib.axes import Axes
from matplotlib.patches import Patch
from matplotlib.ticker import PercentFormatter

from ...data.dataset import Floats
from ...data.text import counted
from ..analysis.compare import PART_ACCURACIES, Variant
from .curves import Curve, as_percentages, from_zero, plot_by_epoch
from .slide import Entries, Slide, colour, say_in, whole_ticks
from .summaries import MOST_SERIES, bin_counts, bin_edges, changes_words, histogram_figure

_BINS = 24
_MOST_ROOMY = 3  # more histograms than this, one above another, get smaller labels


def runs_words(variants: Sequence[Variant], series: int) -> str:
    runs = counted(len(variants[0].outcomes), "run") + " of each" * (len(variants) > 1)
    diverged = sum(each.diverged for each in variants)
    cut = f"; the first {MOST_SERIES} of {series} settings" * (series > MOST_SERIES)
    return runs + f"; {diverged:,} diverged" * bool(diverged) + cut


def wrapped(name: str) -> str:
    """Break a long name between one setting and the next."""
    return (name or "runs") if len(name) <= 24 else name.replace(", ", ",\n", 1)


def histogram(slide: Slide, variants: Sequence[Variant], name: str) -> None:
    figure, shown = histogram_figure(variants), variants[:MOST_SERIES]
    words, is_whole = figure.replace("_", " "), figure == "updates"
    slide.head(f"Runs by {words}", name, runs_words(variants, len(variants)))
    if not (values := [value for each in shown for value in each.values(figure)]):
        say_in(slide.chart(words, "runs"), "Every run diverged.")
        return
    edges = bin_edges(values, is_whole, _BINS)
    middles, width = (edges[:-1] + edges[1:] - is_whole) / 2, 0.9 * (edges[1] - edges[0])
    # A chart each, on the same scales, so that none hides another.
    charts = slide.subplots(len(shown), sharex=True, sharey=True, squeeze=False)[:, 0]
    entries: Entries = []
    for at, (chart, variant) in enumerate(zip(charts, shown, strict=True)):
        chart.bar(middles, bin_counts(variant.values(figure), edges), width, color=colour(at))
        chart.set_ylabel("runs", size=14 if len(shown) <= _MOST_ROOMY else 11)
        chart.grid(True, axis="y")
        entries.append((Patch(color=colour(at)), wrapped(changes_words(variant.changes))))
    axes = charts[-1]
    axes.set_xlabel(words)
    if len(shown) == 1:
        mean = float(np.mean(values))
        line = axes.axvline(mean, color=colour(1), linestyle="--")
        entries.append((line, f"mean, {mean:,.1f}" if is_whole else f"mean, {mean:.1%}"))
    if max(values) >= edges[-1]:
        highest = f"{max(values):,.0f}" if is_whole else f"{max(values):.1%}"
        axes.set_xlabel(f"{words} (the last bin reaches {highest})")
    if is_whole:
        axes.xaxis.set_major_locator(whole_ticks())
    else:
        axes.xaxis.set_major_formatter(PercentFormatter(1))
    if len(shown) > _MOST_ROOMY:
        axes.set_yticks([0, axes.get_ylim()[1] // 1])
    else:
        axes.yaxis.set_major_locator(whole_ticks())
    slide.key(entries)


def accuracy_curves(slide: Slide, variants: Sequence[Variant], name: str) -> None:
    """Plot the test accuracy, or else the validation or training one: whichever all have."""
    firsts = [history[0] for each in variants for history in each.histories if history]
    field = next(
        field
        for field in reversed(PART_ACCURACIES)
        if all(getattr(row, field) is not None for row in firsts)
    )
    up = f"{field.replace('_', ' ')} after the epoch"
    _mean_curves(slide, variants, name, "Accuracy", up, field, as_percentages)


def mistake_curves(slide: Slide, variants: Sequence[Variant], name: str) -> None:
    _mean_curves(slide, variants, name, "Mistakes", "mistakes during the epoch", "mistakes")


def mse_curves(slide: Slide, variants: Sequence[Variant], name: str) -> None:
    up = "training mean squared error"
    _mean_curves(slide, variants, name, "Mean squared error", up, "train_mse")


def loss_curves(slide: Slide, variants: Sequence[Variant], name: str) -> None:
    """Each learner has its own loss, so only the shapes of their curves can be compared."""
    _mean_curves(slide, variants, name, "Loss", "mean loss during the epoch", "loss")


def _mean_curves(
    slide: Slide,
    variants: Sequence[Variant],
    name: str,
    title: str,
    up: str,
    field: str,
    set_scale: Callable[[Axes], None] = from_zero,
) -> None:
    """Variants that diverged get a second chart, since their scale would flatten the others."""
    measured = len(variants[0].histories)
    mean = "; each curve is their mean" * (measured > 1)
    if measured < len(variants[0].outcomes):
        mean = f"; each curve is the mean of the first {measured}"
    slide.head(title, name, runs_words(variants, len(variants)) + mean)
    steady: list[Curve] = []
    diverged: list[Curve] = []
    for number, each in enumerate(variants[:MOST_SERIES]):
        words = wrapped(changes_words(each.changes)) + "\n(diverged)" * bool(each.diverged)
        group = diverged if each.diverged else steady
        group.append(Curve(number, words, _mean_curve(each, field)))
    groups = [group for group in (steady, diverged) if group]
    charts = list(slide.subplots(1, len(groups), squeeze=False)[0])
    charts[0].set_ylabel(up)
    entries: Entries = []
    for axes, curves in zip(charts, groups, strict=True):
        axes.set_xlabel("epoch")
        entries += plot_by_epoch(axes, curves)
        set_scale(axes)
    slide.key(entries)


def _mean_curve(variant: Variant, field: str) -> Floats:
    """A run that stops early keeps its last value. One that overflows ends the curve."""
    table = np.full((len(variant.histories), max(map(len, variant.histories))), np.nan)
    for row, history, run in zip(table, variant.histories, variant.outcomes, strict=False):
        row[: len(history)] = [getattr(epoch, field) for epoch in history]
        if history and run.stop != "diverged":
            row[len(history) :] = row[len(history) - 1]
    return table.mean(axis=0)
