"""A comparison is written out as tables and a histogram."""

import math
from collections.abc import Callable, Sequence
from itertools import starmap

from ...data.text import counted
from ...engine.analysis.capacity import cover_share
from ...engine.analysis.compare import Spread, Variant
from ...engine.plots.summaries import (
    accuracy_figure,
    accuracy_figures,
    bin_counts,
    bin_edges,
    changes_words,
    histogram_figure,
    value_words,
)
from .number_format import number
from .tables import Table
from .wording import AGAINST_DIVERGING, settings_words

_BAR_WIDTH, _BARS, _MOST_HISTOGRAMS = 40, 12, 3
_EFFORT = ("epochs", "updates", "seconds")
_COVER = (
    "Cover's share is the chance that a plane can separate the points.",
    "A run may need more epochs to find it.",
)


def _count(value: float) -> str:
    return f"{value:,.1f}".removesuffix(".0")


def _share(value: float) -> str:
    return f"{value:.2%}"


def _time(seconds: float) -> str:
    return f"{number(seconds * 1000, digits=3)} ms" if seconds < 1 else f"{seconds:.2f} s"


FIGURE_WORDS: dict[str, tuple[str, Callable[[float], str]]] = {
    "epochs": ("epochs", _count),
    "updates": ("updates", _count),
    "seconds": ("time", _time),
    "train_accuracy": ("train accuracy", _share),
    "validation_accuracy": ("validation accuracy", _share),
    "test_accuracy": ("test accuracy", _share),
    "unseen_accuracy": ("unseen test accuracy", _share),
}


def repeats_words(seeds: int, folds: int | None) -> str:
    if not folds:
        return counted(seeds, "seed")
    return f"{folds} folds" + f" for each of {seeds} seeds" * (seeds > 1)


def settings_lines(variants: Sequence[Variant]) -> list[str]:
    """List the settings that all variants share, and then any that a learner brings of its own."""
    first, *others = variants
    shared = {
        name: value
        for name, value in first.settings.items()
        if name not in first.changes
        and all((name, value) in each.settings.items() for each in others)
    }
    seeds = sorted({run.seed for run in first.outcomes})
    seed_words = f"seeds {seeds[0]} to {seeds[-1]}" if len(seeds) > 1 else f"seed {seeds[0]}"
    lines = [f"{settings_words(shared)}, {seed_words}"]
    for each in variants:
        said = {*shared, *each.changes}
        own = {name: value for name, value in each.settings.items() if name not in said}
        if words := settings_words(own):
            lines.append(f"{each.settings['learner']}: {words}")
    return list(dict.fromkeys(lines))


def is_learning_curve(variants: Sequence[Variant]) -> bool:
    return len(variants) > 1 and list(variants[0].changes) == ["train_size"]


def comparison(variants: Sequence[Variant]) -> list[str | Table]:
    parts: list[str | Table] = _of_many(variants) if len(variants) > 1 else _of_one(variants[0])
    if diverged := sum(each.diverged for each in variants):
        parts.append(f"{counted(diverged, 'run')} diverged. {AGAINST_DIVERGING}")
    if all(cover_share(each.problem) is not None for each in variants):
        return [*parts, "", _beside_cover(variants), *_COVER]
    if is_learning_curve(variants):
        return [*parts, "", *_learning_curve(variants)]
    figure = histogram_figure(variants)
    for variant in variants if len(variants) <= _MOST_HISTOGRAMS else ():
        if len(set(values := variant.values(figure))) > 1:
            words = [f"Runs by {FIGURE_WORDS[figure][0]}", changes_words(variant.changes)]
            parts += ["", ", ".join(filter(None, words)), *_histogram(values, figure)]
    return parts


def _ends(variant: Variant) -> str:
    diverged = f", {variant.diverged} diverged" * bool(variant.diverged)
    stalled = f", {variant.stalled} stalled" * bool(variant.stalled)
    return f"{variant.converged:,}/{len(variant.outcomes):,}{diverged}{stalled}"


def _of_one(variant: Variant) -> list[str | Table]:
    figures = [*_EFFORT, *accuracy_figures([variant])]
    spreads = [(*FIGURE_WORDS[figure], variant.spread(figure)) for figure in figures]
    if right := variant.spread("unseen_accuracy"):
        name = FIGURE_WORDS[accuracy_figure([variant])][0].replace("accuracy", "error")
        wrong = Spread(1 - right.mean, right.std, 1 - right.median, 1 - right.high, 1 - right.low)
        spreads.append((name, "{:.4f}".format, wrong))
    rows = [[name, *map(text, vars(spread).values())] for name, text, spread in spreads if spread]
    header = [changes_words(variant.changes), "mean", "deviation", "median", "lowest", "highest"]
    return [Table(header, rows, 1), f"Converged: {_ends(variant)}"]


def _by_variant(
    variants: Sequence[Variant], titles: Sequence[str], cells: Callable[[Variant], list[str]]
) -> Table:
    """Give each variant a row, which starts with the values of the settings that vary."""
    varied = [name.replace("_", " ") for name in variants[0].changes]
    rows = [[*starmap(value_words, each.changes.items()), *cells(each)] for each in variants]
    return Table([*varied, *titles], rows, len(varied))


def _of_many(variants: Sequence[Variant]) -> list[str | Table]:
    """The accuracies have a table of their own, since one for all is wider than a terminal."""
    effort = _by_variant(
        variants, ["converged", *_titles(_EFFORT)], lambda v: [_ends(v), *_cells(v, _EFFORT)]
    )
    if not (figures := accuracy_figures(variants)):
        return [effort]
    return [effort, "", _by_variant(variants, _titles(figures), lambda v: _cells(v, figures))]


def _beside_cover(variants: Sequence[Variant]) -> Table:
    def shares(each: Variant) -> list[str]:
        return [f"{each.converged / len(each.outcomes):.1%}", f"{cover_share(each.problem):.1%}"]

    return _by_variant(variants, ["converged", "Cover's share"], shares)


def _titles(figures: Sequence[str]) -> list[str]:
    return [FIGURE_WORDS[name][0] for name in figures]


def _cells(variant: Variant, figures: Sequence[str]) -> list[str]:
    return [_cell(variant, figure) for figure in figures]


def _cell(variant: Variant, figure: str) -> str:
    spread, text = variant.spread(figure), FIGURE_WORDS[figure][1]
    if spread is None:
        return "-"
    has_deviation = spread.std > 0 and figure != "seconds"
    return text(spread.mean) + f" ± {text(spread.std)}" * has_deviation


def _bars(names: Sequence[str], shares: Sequence[float], figures: Sequence[str]) -> list[str]:
    width = max(map(len, names))
    return [
        f"{name:>{width}} │{'█' * math.ceil(share * _BAR_WIDTH)} {figure}"
        for name, share, figure in zip(names, shares, figures, strict=True)
    ]


def _histogram(values: Sequence[float], figure: str) -> list[str]:
    is_whole, text = figure == "updates", FIGURE_WORDS[figure][1]
    edges = bin_edges(values, is_whole, _BARS)
    counts = bin_counts(values, edges)
    ends = (edges[1:] - is_whole).clip(max=math.inf if is_whole else 1)
    names = [
        text(a) if a == b else f"{text(a)} to {text(b)}" for a, b in zip(edges, ends, strict=False)
    ]
    if max(values) >= edges[-1]:
        names[-1] = f"{text(edges[-2])} or more"
    return _bars(names, (counts / counts.max()).tolist(), [f"{count:,}" for count in counts])


def _learning_curve(variants: Sequence[Variant]) -> list[str]:
    figure = accuracy_figure(variants)
    means = [spread.mean if (spread := each.spread(figure)) else 0.0 for each in variants]
    floor = math.floor(min(means) * 10 - 0.5) / 10 if min(means) > 0.1 else 0
    names = [counted(each.outcomes[0].samples, "sample") for each in variants]
    bars = _bars(names, [(mean - floor) / (1 - floor) for mean in means], list(map(_share, means)))
    return [f"Mean {FIGURE_WORDS[figure][0]}; the bars start at {floor:.0%}", *bars]
