"""Which weights give the answers: the last, the best so far (the pocket), or their average."""

from collections.abc import Callable
from dataclasses import dataclass, replace

import numpy as np

from ..data.dataset import Indices
from .learner import Updates
from .model import Model
from .problem import Problem

# Up to these sizes the pocket tries the weights after every update; past them, after every epoch.
_POCKET_SCORES, _POCKET_PRODUCTS = 2000, 250_000
_CHUNK = 256


@dataclass(frozen=True, eq=False)
class Kept:
    model: Model
    tally: int = 0  # the pocket: training samples right. The average: steps that it covers


def _last(problem: Problem, kept: Kept, now: Model, samples: Indices, updates: Updates) -> Kept:
    return Kept(now)


def _average(problem: Problem, kept: Kept, now: Model, samples: Indices, updates: Updates) -> Kept:
    """The mean of the weights after every sample, worked out from the updates alone."""
    weights = kept.tally * kept.model.weights + len(samples) * now.weights
    bias = kept.tally * kept.model.bias + len(samples) * now.bias
    # An update at position p was not yet in the weights after the p samples before it.
    absent = updates.changes * updates.positions[:, None]
    for start in range(0, len(absent), _CHUNK):
        chunk = slice(start, start + _CHUNK)
        weights -= absent[chunk].T @ problem.inputs.directions(samples[updates.positions[chunk]])
    if problem.settings.bias == "learn":
        bias -= absent.sum(axis=0)
    steps = kept.tally + len(samples)
    return Kept(replace(now, weights=weights / steps, bias=bias / steps), steps)


def _best(problem: Problem, kept: Kept, now: Model, samples: Indices, updates: Updates) -> Kept:
    train, inputs = problem.train, problem.inputs
    labels = problem.dataset.labels[train]
    scores_each = len(train) * problem.units
    is_small = scores_each <= _POCKET_SCORES and scores_each * inputs.width <= _POCKET_PRODUCTS
    if is_small and len(updates.positions) > 1 and not now.hidden:
        # Undo the updates from the last one back, to get the weights after each earlier one.
        changes = updates.changes[:0:-1]
        directions = inputs.directions(samples[updates.positions[:0:-1]])
        weights = now.weights - np.cumsum(changes[:, :, None] * directions[:, None], axis=0)[::-1]
        bias = now.bias - np.cumsum(changes, axis=0)[::-1] * (problem.settings.bias == "learn")
        all_at_once = replace(now, weights=weights.reshape(-1, inputs.width), bias=bias.ravel())
        scores = all_at_once.scores(inputs.rows(train)).reshape(len(train), -1, problem.units)
        right = np.count_nonzero(now.answers(scores) == labels[:, None], axis=0)
        best = int(right.argmax())
        if right[best] > kept.tally:
            model = replace(now, weights=weights[best].copy(), bias=bias[best].copy())
            kept = Kept(model, int(right[best]))
    right_now = int(np.count_nonzero(now.answers(inputs.scores(now)[train]) == labels))
    # Weights that are all right replace their equal, so a run that converges keeps its last.
    return Kept(now, right_now) if right_now > kept.tally or right_now == len(train) else kept


# Each takes what was kept so far and a stretch of samples just learned from.
KEEPERS: dict[str, Callable[[Problem, Kept, Model, Indices, Updates], Kept]] = {
    "last": _last,
    "best": _best,
    "average": _average,
}
