"""How a rule for y = -1 or +1 serves two classes, or many.

Each function turns one sample's scores into each unit's c, and says if the answer was wrong.
"""

from collections.abc import Callable
from math import exp
from typing import NamedTuple

import numpy as np

from ...data.dataset import Floats, Indices, Values
from ..model.model import margins, signs_of

Change = Callable[[float, float, float, float, bool], float]  # (y, s, rate, xx, mistake) to c
Loss = Callable[[Values, Values], Values]  # of each y and s


class MistakeCriterion(NamedTuple):
    """What counts as a mistake."""

    tie: float  # the y that a score of 0 answers; 0 if it is always wrong
    margin: float
    tolerance: float  # scores this close are equal, as 0.1 + 0.2 and 0.3 are on paper


def two_classes(
    change: Change,
    label: int,
    scores: Floats,
    rate: float,
    xx: float,
    criterion: MistakeCriterion,
    c: Floats,
) -> bool:
    y, s = 1.0 if label else -1.0, float(scores[0])
    wrong = is_wrong(y, s, criterion)
    c[0] = change(y, s, rate, xx, wrong or is_inside_margin(y * s, criterion))
    return wrong


def one_unit_each(
    change: Change,
    label: int,
    scores: Floats,
    rate: float,
    xx: float,
    criterion: MistakeCriterion,
    c: Floats,
) -> bool:
    """Each class's unit learns that class against the rest."""
    for unit in range(len(scores)):
        y = 1.0 if unit == label else -1.0
        c[unit] = change(y, scores[unit], rate, xx, falls_short(y, scores[unit], criterion))
    return best_rival(label, scores, criterion)[2]


def own_targets(
    change: Change,
    label: int,
    scores: Floats,
    rate: float,
    xx: float,
    criterion: MistakeCriterion,
    c: Floats,
) -> bool:
    """Each unit learns its own bit of the label. The answer is wrong if any unit's is."""
    wrong = False
    for unit in range(len(scores)):
        y = target_of(label, unit, len(scores))
        c[unit] = change(y, scores[unit], rate, xx, falls_short(y, scores[unit], criterion))
        wrong = wrong or is_wrong(y, scores[unit], criterion)
    return wrong


def against_best_rival(
    change: Change,
    label: int,
    scores: Floats,
    rate: float,
    xx: float,
    criterion: MistakeCriterion,
    c: Floats,
) -> bool:
    """The score is the label's lead. Two units move, so an update has twice the effect on it."""
    rival, lead, wrong = best_rival(label, scores, criterion)
    c[label] = change(1.0, lead, rate, 2 * xx, wrong or is_inside_margin(lead, criterion))
    c[rival] -= c[label]
    return wrong


def by_softmax(
    change: Change,
    label: int,
    scores: Floats,
    rate: float,
    xx: float,
    criterion: MistakeCriterion,
    c: Floats,
) -> bool:
    """y is 1 for the label and else 0, and in place of s comes the class's probability."""
    rival, _, wrong = best_rival(label, scores, criterion)
    highest, total = max(scores[label], scores[rival]), 0.0
    for unit in range(len(scores)):
        c[unit] = exp(min(scores[unit] - highest, 700.0))
        total += c[unit]
    for unit in range(len(scores)):
        c[unit] = change(1.0 if unit == label else 0.0, c[unit] / total, rate, xx, wrong)
    return wrong


def toward_label(y: float, probability: float, rate: float, xx: float, mistake: bool) -> float:
    return rate * (y - probability)


def is_wrong(y: float, s: float, criterion: MistakeCriterion) -> bool:
    return y * s < 0 if s else y != criterion.tie


def is_inside_margin(lead: float, criterion: MistakeCriterion) -> bool:
    return criterion.margin > 0 and lead <= criterion.margin + criterion.tolerance


def target_of(label: int, unit: int, units: int) -> float:
    return 1.0 if label >> (units - 1 - unit) & 1 else -1.0


def falls_short(y: float, s: float, criterion: MistakeCriterion) -> bool:
    return is_wrong(y, s, criterion) or is_inside_margin(y * s, criterion)


def best_rival(label: int, scores: Floats, criterion: MistakeCriterion) -> tuple[int, float, bool]:
    """The best other class, the label's lead over it, and whether it wins. Ties go to the first."""
    rival = 0 if label else 1
    for unit in range(len(scores)):
        if unit != label and scores[unit] > scores[rival] + criterion.tolerance:
            rival = unit
    lead = without_rounding(scores[label] - scores[rival], criterion.tolerance)
    return rival, lead, lead < 0 or (lead == 0 and rival < label)


def without_rounding(score: float, tolerance: float) -> float:
    """The rules ask whether a score has reached 0 or ±1, which float error must not decide."""
    if abs(score) <= tolerance:
        return 0.0
    if abs(abs(score) - 1) <= tolerance:
        return 1.0 if score > 0 else -1.0
    return score


def cross_entropy(scores: Floats, labels: Indices) -> Floats:
    shifted = scores - scores.max(axis=1, keepdims=True)
    return np.log(np.exp(shifted).sum(axis=1)) - shifted[np.arange(len(labels)), labels]


def _loss_of_each_unit(loss: Loss, scores: Floats, labels: Indices) -> Floats:
    return loss(np.where(labels[:, None] == np.arange(scores.shape[1]), 1.0, -1.0), scores).sum(1)


class MulticlassStrategy(NamedTuple):
    coefficients: Callable[[Change, int, Floats, float, float, MistakeCriterion, Floats], bool]
    losses: Callable[[Loss, Floats, Indices], Floats]  # each sample's, given the rule's loss
    change: Change | None = None  # in place of the rule's own
    formula: str = ""
    is_against_rival: bool = False
    units: int = 0  # where it is always the same, which compiles to a faster loop


TWO_CLASSES = MulticlassStrategy(
    two_classes, lambda loss, scores, labels: loss(2.0 * labels - 1, scores[:, 0]), units=1
)
ONE_UNIT_EACH = MulticlassStrategy(one_unit_each, _loss_of_each_unit)
OWN_TARGETS = MulticlassStrategy(
    own_targets, lambda loss, scores, labels: loss(signs_of(labels, scores.shape[1]), scores).sum(1)
)
BEST_RIVAL = MulticlassStrategy(
    against_best_rival,
    lambda loss, scores, labels: loss(np.ones(1), margins(scores, labels)),
    is_against_rival=True,
)
SOFTMAX = MulticlassStrategy(
    by_softmax,
    lambda _, scores, labels: cross_entropy(scores, labels),
    toward_label,
    "{rate} × ({y} - {p})",
)
