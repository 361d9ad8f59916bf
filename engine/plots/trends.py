"""These figures show how a comparison's results change with one of its settings."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.colors import to_rgba
from matplotlib.lines import Line2D
from matplotlib.patches import Patch
from matplotlib.ticker import PercentFormatter

from ...data.text import counted
from ..analysis.capacity import free_weights, separable_share
from ..analysis.compare import Variant
from .comparisons import runs_words, wrapped
from .curves import as_percentages
from .slide import GREY, Entries, Slide, colour, marker, plain, whole_ticks
from .summaries import MOST_SERIES, accuracy_figure, accuracy_figures, changes_words, value_words

_MOST_TICKS = 12
_ROOM_FOR_LABELS = 56  # characters along the axis
_LEAST_GAP = 1 / 14  # of the axis, which the labels of two ticks need between them
_SIDE_BY_SIDE = 0.1  # between the marks at one name, where the names are 1 apart
_CURVE_POINTS = 400


def setting(slide: Slide, variants: Sequence[Variant], name: str) -> None:
    """Plot accuracy against the first setting that varies."""
    varied = next(iter(variants[0].changes))
    values = list(dict.fromkeys(each.changes[varied] for each in variants))
    words = varied.replace("_", " ")
    axes = slide.chart(words, "")
    numbers = sorted(each for each in values if isinstance(each, int | float))
    is_ordered = len(numbers) == len(values)
    places: dict[object, float] = {value: at for at, value in enumerate(values)}
    if is_ordered:
        places = dict(zip(numbers, _number_places(numbers), strict=True))
    if is_ordered and len(values) > _MOST_TICKS:
        axes.xaxis.set_major_formatter("{x:g}")
    else:
        labels = [plain(value_words(varied, value), 18) for value in places]
        axes.set_xticks(list(places.values()), labels)
        if max(map(len, labels)) * len(labels) > _ROOM_FOR_LABELS:
            axes.set_xticklabels(labels, rotation=30, ha="right", rotation_mode="anchor")
    if not is_ordered:
        axes.set_xlim(-0.5, len(values) - 0.5)
    groups = _groups(variants, varied)
    slide.head(f"Accuracy by {words}", name, runs_words(variants, len(groups)))
    across = [[places[each.changes[varied]] for each in group] for group in groups.values()]
    _accuracies(slide, axes, groups, across, is_ordered)


def _number_places(numbers: Sequence[float]) -> Sequence[float]:
    """Space the numbers to scale, or evenly if they would crowd, as powers of ten do."""
    is_crowded = (np.diff(numbers) < _LEAST_GAP * np.ptp(numbers)).any()
    return range(len(numbers)) if is_crowded and len(numbers) <= _MOST_TICKS else numbers


def learning_curve(slide: Slide, variants: Sequence[Variant], name: str) -> None:
    groups = _groups(variants, "train_size")
    slide.head("Learning curve", name, runs_words(variants, len(groups)))
    axes = slide.chart("training samples", "")
    axes.xaxis.set_major_locator(whole_ticks())
    across = [[each.outcomes[0].samples for each in group] for group in groups.values()]
    _accuracies(slide, axes, groups, across, is_ordered=True)


def _groups(variants: Sequence[Variant], varied: str) -> dict[str, list[Variant]]:
    """Group the variants that differ in this setting alone, under the words for the others."""
    groups: dict[str, list[Variant]] = {}
    for each in variants:
        others = {name: value for name, value in each.changes.items() if name != varied}
        groups.setdefault(changes_words(others), []).append(each)
    return groups


def _accuracies(
    slide: Slide,
    axes: Axes,
    groups: dict[str, list[Variant]],
    across: Sequence[Sequence[float]],
    is_ordered: bool,
) -> None:
    """Plot each part's accuracy for a single group, and each group's unseen one for several."""
    variants = [each for group in groups.values() for each in group]
    judged_by = accuracy_figure(variants)
    if len(groups) > 1:
        axes.set_ylabel(f"mean {judged_by.replace('_', ' ')}")
        series = [(*each, judged_by) for each in zip(groups, groups.values(), across, strict=True)]
    else:
        axes.set_ylabel("mean accuracy")
        figures = accuracy_figures(variants) or [judged_by]
        series = [(each.removesuffix("_accuracy"), variants, across[0], each) for each in figures]

    series = series[:MOST_SERIES]
    entries: Entries = []
    for at, (words, group, places, figure) in enumerate(series):
        spreads = zip(places, (each.spread(figure) for each in group), strict=True)
        points = sorted((place, spread.mean, spread.std) for place, spread in spreads if spread)
        x, means, deviations = np.array(points).reshape(-1, 3).T
        low, high = (means - deviations).clip(0, 1), (means + deviations).clip(0, 1)
        style: dict[str, Any] = {"color": colour(at), "marker": marker(at)}
        if is_ordered:
            (line,) = axes.plot(x, means, **style)
            axes.fill_between(x, low, high, color=colour(at), alpha=0.15, linewidth=0)
        else:  # nothing lies between two names, so their marks stand side by side
            x += _SIDE_BY_SIDE * (at - (len(series) - 1) / 2)
            (line,) = axes.plot(x, means, linestyle="", markersize=8, **style)
            axes.vlines(x, low, high, color=colour(at), linewidth=1.4)
        entries.append((line, wrapped(words)))
    if len(variants[0].outcomes) > 1:
        band = Patch(facecolor=to_rgba(GREY, 0.25))
        bar = Line2D([], [], color=GREY, marker="|", markersize=14, linestyle="")
        entries.append((band if is_ordered else bar, "± one deviation"))
    as_percentages(axes)
    axes.grid(True, axis="y")
    slide.key(entries)


def capacity(slide: Slide, variants: Sequence[Variant], name: str) -> None:
    """Plot the shares of runs that converged, beside the shares that Cover's theorem allows."""
    groups = _groups(variants, "samples")
    slide.head("Capacity", name, runs_words(variants, len(groups)))
    axes = slide.chart("training samples", "share of runs")
    entries: Entries = []
    theory: dict[int, Artist] = {}
    for at, (words, group) in enumerate(list(groups.items())[:MOST_SERIES]):
        sizes = [each.outcomes[0].samples for each in group]
        shares = [each.converged / len(each.outcomes) for each in group]
        (dots,) = axes.plot(sizes, shares, marker(at), color=colour(at), markersize=10, zorder=3)
        if len(groups) > 1:  # hollow, since many meet at 0% and 100%
            dots.set(markerfacecolor="none", markeredgewidth=2)
        entries.append((dots, wrapped(words) if words else "converged"))
        weights = free_weights(group[0].problem)
        if weights and weights not in theory:
            points = np.unique(np.linspace(1, max(sizes), _CURVE_POINTS).round().astype(int))
            curve = [separable_share(int(each), weights) for each in points]
            (theory[weights],) = axes.plot(points, curve, color=colour(at), alpha=0.5)
            entries.append((theory[weights], f"Cover, {counted(weights, 'weight')}"))
    if len(groups) > 1:
        axes.set_ylabel("share of runs that converged")
    axes.set_ylim(-0.04, 1.04)
    axes.xaxis.set_major_locator(whole_ticks())
    axes.yaxis.set_major_formatter(PercentFormatter(1, decimals=0))
    axes.grid(True)
    slide.key(entries)
