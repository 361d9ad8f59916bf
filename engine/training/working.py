"""How one sample's update comes about: the very numbers that the rule was given."""

from typing import NamedTuple

import numpy as np

from ...data.dataset import Floats
from ..model.model import Model
from ..rules.classes import without_rounding
from ..rules.single_layer import SingleLayer
from .problem import Problem


class Term(NamedTuple):
    """A term is one use of the rule's formula."""

    y: float
    s: float  # the score; the label's margin over its best rival; or, in a softmax, a probability
    rate: float
    xx: float
    mistake: bool
    c: float


class Working(NamedTuple):
    x: Floats
    label: int
    scores: Floats
    is_wrong: bool
    formula: str
    terms: list[Term]  # one for each unit, or one for the label and its best rival
    changes: Floats


def work_out(problem: Problem, before: Model, sample: int, rate: float) -> Working:
    learner, strategy = problem.learner(), problem.rule.strategy(problem.units)
    assert isinstance(learner, SingleLayer)
    change, criterion, terms = strategy.change or problem.rule.change, learner.criterion(rate), []
    criterion = criterion._replace(tolerance=before.tolerance)

    def noted(y: float, s: float, rate: float, xx: float, mistake: bool) -> float:
        terms.append(Term(y, s, rate, xx, mistake, change(y, s, rate, xx, mistake)))
        return terms[-1].c

    x, label = problem.inputs.row(sample), int(problem.dataset.labels[sample])
    scores = np.array([without_rounding(s, criterion.tolerance) for s in before.scores(x[None])[0]])
    xx, changes = learner.samples.squared_norms[sample], np.zeros(problem.units)
    is_wrong = strategy.coefficients(
        noted, label, scores, rate * learner.error_size, xx, criterion, changes
    )
    formula = strategy.formula or problem.rule.formula
    return Working(x, label, scores, bool(is_wrong), formula, terms, changes)
