"""A comparison is named and summed up alike in the terminal and in a figure."""

import math
from collections.abc import Mapping, Sequence

import numpy as np

from ...data.dataset import Floats, Indices
from ..analysis.compare import PART_ACCURACIES, Variant
from ..training.extent import round_step

MOST_SERIES = 8  # in one figure


def value_words(name: str, value: object) -> str:
    if isinstance(value, float):
        is_percentage = name == "train_size" and value <= 1 and value == round(value, 2)
        return f"{value:.0%}" if is_percentage else f"{value:g}"
    return "auto" if value is None else str(value)


def changes_words(changes: Mapping[str, object]) -> str:
    return ", ".join(f"{name} {value_words(name, value)}" for name, value in changes.items())


def accuracy_figure(variants: Sequence[Variant]) -> str:
    """Return the accuracy to judge by: the unseen one, under its part's name if it is a part's."""
    runs = [run for each in variants for run in each.outcomes]
    if all(run.unseen_accuracy is None for run in runs):
        return "train_accuracy"
    for name in ("test_accuracy", "validation_accuracy"):
        if all(getattr(run, name) == run.unseen_accuracy for run in runs):
            return name
    return "unseen_accuracy"


def accuracy_figures(variants: Sequence[Variant]) -> list[str]:
    """Return each part's accuracy that was measured, and the unseen one if it is none of them."""
    names = dict.fromkeys([*PART_ACCURACIES, accuracy_figure(variants)])
    return [name for name in names if any(each.values(name) for each in variants)]


def histogram_figure(variants: Sequence[Variant]) -> str:
    """Choose the updates, unless a limit has made them all alike."""
    if any(len(set(each.values("updates"))) > 1 for each in variants):
        return "updates"
    return accuracy_figure(variants)


def bin_edges(values: Sequence[float], is_whole: bool, bins: int) -> Floats:
    """Return round edges that cover all but a long thin tail, which the last bin takes too."""
    low, top = min(values), float(np.quantile(values, 0.99, method="higher"))
    size = round_step(max((top - low) / bins, 1 if is_whole else 1e-4))
    first, last = (math.floor(end / size + 1e-9) for end in (low, top))
    return np.arange(first, last + 2, dtype=np.float64) * size


def bin_counts(values: Sequence[float], edges: Floats) -> Indices:
    return np.bincount(edges[1:-1].searchsorted(np.add(values, 1e-9)), minlength=len(edges) - 1)
