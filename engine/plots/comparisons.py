"""Many runs at once: how they spread, and what more training samples bring."""

from collections.abc import Sequence

import numpy as np
from matplotlib.artist import Artist
from matplotlib.colors import to_rgba
from matplotlib.patches import Patch
from matplotlib.ticker import PercentFormatter

from ...data.text import counted
from ..analysis.compare import Variant
from .curves import as_percentages
from .slide import GREY, Slide, colour, marker, say_in, whole_ticks
from .summaries import (
    accuracy_figure,
    accuracy_figures,
    bin_counts,
    bin_edges,
    changes_words,
    histogram_figure,
)

_BINS, _MOST_SERIES = 24, 8
_MOST_ROOMY = 3  # histograms, one above another


def _detail(variants: Sequence[Variant], series: int) -> str:
    runs = counted(len(variants[0].outcomes), "run") + " of each" * (len(variants) > 1)
    diverged = sum(each.diverged for each in variants)
    cut = f"; the first {_MOST_SERIES} of {series} settings" * (series > _MOST_SERIES)
    return runs + f"; {diverged:,} diverged" * bool(diverged) + cut


def _wrapped(name: str) -> str:
    """Between one setting and the next, if it takes two lines."""
    return (name or "runs") if len(name) <= 24 else name.replace(", ", ",\n", 1)


def histogram(slide: Slide, variants: Sequence[Variant], name: str) -> None:
    figure, shown = histogram_figure(variants), variants[:_MOST_SERIES]
    words, is_whole = figure.replace("_", " "), figure == "updates"
    slide.head(f"Runs by {words}", name, _detail(variants, len(variants)))
    if not (values := [value for each in shown for value in each.values(figure)]):
        say_in(slide.chart(words, "runs"), "Every run diverged.")
        return
    edges = bin_edges(values, is_whole, _BINS)
    middles, width = (edges[:-1] + edges[1:] - is_whole) / 2, 0.9 * (edges[1] - edges[0])
    # A chart each, on the same scales, so that none hides another.
    charts = slide.subplots(len(shown), sharex=True, sharey=True, squeeze=False)[:, 0]
    entries: list[tuple[Artist, str]] = []
    for at, (chart, variant) in enumerate(zip(charts, shown, strict=True)):
        chart.bar(middles, bin_counts(variant.values(figure), edges), width, color=colour(at))
        chart.set_ylabel("runs", size=14 if len(shown) <= _MOST_ROOMY else 11)
        chart.grid(True, axis="y")
        entries.append((Patch(color=colour(at)), _wrapped(changes_words(variant.changes))))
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


def learning_curve(slide: Slide, variants: Sequence[Variant], name: str) -> None:
    groups: dict[str, list[Variant]] = {}
    for each in sorted(variants, key=lambda each: each.outcomes[0].samples):
        others = {setting: v for setting, v in each.changes.items() if setting != "train_size"}
        groups.setdefault(changes_words(others), []).append(each)
    slide.head("Learning curve", name, _detail(variants, len(groups)))
    figure = accuracy_figure(variants)
    if len(groups) > 1:
        up, series = figure.replace("_", " "), [(*group, figure) for group in groups.items()]
    else:
        (group,) = groups.values()
        up, names = "accuracy", accuracy_figures(variants) or [figure]
        series = [(each.removesuffix("_accuracy"), group, each) for each in names]

    axes = slide.chart("training samples", f"mean {up}")
    entries: list[tuple[Artist, str]] = []
    for at, (words, group, figure) in enumerate(series[:_MOST_SERIES]):
        spreads = [(each.outcomes[0].samples, each.spread(figure)) for each in group]
        points = [(samples, spread.mean, spread.std) for samples, spread in spreads if spread]
        sizes, means, deviations = np.array(points).reshape(-1, 3).T
        (line,) = axes.plot(sizes, means, color=colour(at), marker=marker(at))
        low, high = (means - deviations).clip(0, 1), (means + deviations).clip(0, 1)
        axes.fill_between(sizes, low, high, color=colour(at), alpha=0.15, linewidth=0)
        entries.append((line, _wrapped(words)))
    if len(variants[0].outcomes) > 1:
        entries.append((Patch(facecolor=to_rgba(GREY, 0.25)), "± one deviation"))
    as_percentages(axes)
    axes.xaxis.set_major_locator(whole_ticks())
    axes.grid(True)
    slide.key(entries)
