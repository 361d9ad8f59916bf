"""Which weights give the answers: the last, the best so far (the pocket), or their average."""

from dataclasses import dataclass, replace

import numpy as np

from ...data.dataset import Indices
from ..model.model import Model
from ..rules.learner import Updates
from .judging import training_outputs
from .problem import Problem

# Up to these sizes the pocket tries the weights after every update; past them, after every epoch.
_POCKET_SCORES, _POCKET_PRODUCTS = 2000, 250_000
_CHUNK = 256


@dataclass(frozen=True, eq=False)
class Kept:
    model: Model
    tally: int = 0  # the pocket: training samples right. The average: steps that it covers


def first_kept(problem: Problem, model: Model) -> Kept:
    """Weights that are drawn or typed in may be good already; weights of 0 say nothing."""
    is_candidate = problem.settings.keep == "best" and model.weights.any()
    return Kept(model, _right(problem, model) if is_candidate else 0)


def kept_after(
    problem: Problem, kept: Kept, now: Model, samples: Indices, updates: Updates, ends_epoch: bool
) -> Kept:
    """What is kept once the `updates` on `samples` have led to the weights `now`."""
    if problem.settings.keep == "last":
        return Kept(now)
    if problem.settings.keep == "average":
        return _average(problem, kept, now, samples, updates)
    scores = len(problem.train) * problem.units
    is_small = scores <= _POCKET_SCORES and scores * problem.inputs.width <= _POCKET_PRODUCTS
    if is_small and not now.hidden:
        kept = _best_on_the_way(problem, kept, now, samples, updates)
    elif not ends_epoch:
        return kept if kept.tally else Kept(now)
    right = _right(problem, now)
    # Weights that are all right replace their equal, so a run that converges keeps its last.
    return Kept(now, right) if right > kept.tally or right == len(problem.train) else kept


@np.errstate(all="ignore")
def _right(problem: Problem, model: Model) -> int:
    scores, labels = problem.inputs.scores(model), problem.dataset.labels
    return int(
        np.count_nonzero(
            (training_outputs(problem, model, scores, labels) == labels)[problem.train]
        )
    )


def _average(problem: Problem, kept: Kept, now: Model, samples: Indices, updates: Updates) -> Kept:
    """The mean of the weights after every sample, worked out from the updates alone."""
    weights = kept.tally * kept.model.weights + len(samples) * now.weights
    bias = kept.tally * kept.model.bias + len(samples) * now.bias
    # An update at position p was not yet in the weights after the p samples before it.
    absent = updates.changes * updates.positions[:, None]
    for start in range(0, len(absent), _CHUNK):
        chunk = slice(start, start + _CHUNK)
        weights -= absent[chunk].T @ problem.inputs.directions(samples[updates.positions[chunk]])
    if problem.settings.learns_bias:
        bias -= absent.sum(axis=0)
    steps = kept.tally + len(samples)
    return Kept(replace(now, weights=weights / steps, bias=bias / steps), steps)


def _best_on_the_way(
    problem: Problem, kept: Kept, now: Model, samples: Indices, updates: Updates
) -> Kept:
    """The pocket after trying the weights that followed each update but the last."""
    if len(updates.positions) < 2:
        return kept
    train, inputs = problem.train, problem.inputs
    # Undo the updates from the last one back.
    changes = updates.changes[:0:-1]
    directions = inputs.directions(samples[updates.positions[:0:-1]])
    weights = now.weights - np.cumsum(changes[:, :, None] * directions[:, None], axis=0)[::-1]
    bias = now.bias - np.cumsum(changes, axis=0)[::-1] * problem.settings.learns_bias
    all_at_once = replace(now, weights=weights.reshape(-1, inputs.width), bias=bias.ravel())
    scores = all_at_once.scores(inputs.rows(train)).reshape(len(train), -1, problem.units)
    labels = problem.dataset.labels[train, None]
    right = np.count_nonzero(training_outputs(problem, now, scores, labels) == labels, axis=0)
    best = int(right.argmax())
    if right[best] <= kept.tally:
        return kept
    return Kept(
        replace(now, weights=weights[best].copy(), bias=bias[best].copy()), int(right[best])
    )
