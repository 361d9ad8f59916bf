"""Telling a loss that grows without bound, long before it overflows, from one that is noisy."""

from collections.abc import Sequence

import numpy as np

from .history import Epoch, Stop
from .problem import Problem
from .snapshot import Snapshot

_OVERSHOOT = 2  # times the usual loss
_FEWEST_RISES = 5  # in a row, that show a trend
_SLOWING = 0.9  # a bounded loss rises by less and less
_EXPLOSION = 1e5  # times the usual loss, which needs no trend


def ending(snapshot: Snapshot) -> Stop | None:
    """Return why the run stopped, where a limit that was met while diverging counts as diverged.

    Such a run is not cut short, since its rising curve is what the textbooks ask for.
    """
    if snapshot.stop not in ("epoch-limit", "update-limit"):
        return snapshot.stop
    return "diverged" if _diverges(snapshot) else snapshot.stop


def overshoots(problem: Problem, history: Sequence[Epoch]) -> bool:
    """Say whether the last loss is far worse than no training, in a rule that can diverge."""
    if not (history and history[-1].loss and len(problem.train) and _can_diverge(problem)):
        return False
    return history[-1].loss > _OVERSHOOT * _usual_loss(problem)


def _diverges(snapshot: Snapshot) -> bool:
    problem, edits = snapshot.problem, snapshot.edits[: snapshot.edits_made]
    history = snapshot.done[edits[-1].epoch if edits else 0 :]
    if not overshoots(problem, history):
        return False
    losses = [row.loss for row in history if row.loss is not None]
    # Random starting weights give a squared error of about x · x.
    if losses[-1] > _EXPLOSION * max(_usual_loss(problem), problem.inputs.typical_effect):
        return losses[-1] >= losses[0]
    rises = np.diff(losses)[-max(len(losses) // 4, _FEWEST_RISES) :]
    if len(rises) < _FEWEST_RISES or rises.min() <= 0:
        return False
    earlier, later = np.array_split(rises, 2)
    return bool(later.mean() > _SLOWING * earlier.mean())


def _can_diverge(problem: Problem) -> bool:
    """A rule whose step has a cap, as the perceptron's has, keeps its loss bounded at any rate."""
    rule = problem.rule
    if rule.has_layers or rule.is_users_own:
        return True
    wrong, far_more_wrong = (rule.change(1.0, score, 1.0, 1.0, True) for score in (-1e3, -1e6))
    return far_more_wrong > wrong


def _usual_loss(problem: Problem) -> float:
    """Return the loss of scores of 0 or, if that is more, what one update does to a score."""
    untrained = problem.rule.losses(np.zeros((1, problem.units)), np.zeros(1, np.intp))
    return max(float(untrained[0]), problem.rate * problem.inputs.typical_effect / problem.batch)
