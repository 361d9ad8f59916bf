"""Right and wrong as training counts them. It differs from a model's answers only on a tie."""

import numpy as np

from ...data.dataset import Floats, Indices, Part
from ..model.model import Model, pattern_of
from .problem import Problem


def ties_are_mistakes(problem: Problem) -> bool:
    settings = problem.settings
    return settings.tie == "mistake" and "tie" in problem.rule.settings and problem.answers_by_sign


def training_outputs(problem: Problem, model: Model, scores: Floats, labels: Indices) -> Indices:
    """Return the outputs that training sees. A tie that is a mistake gives the other class."""
    answers = model.answers(scores)
    if not ties_are_mistakes(problem):
        return answers
    ties = pattern_of(scores == 0)
    return (answers & ~ties) | (~labels & ties)


def judged_answers(
    problem: Problem, model: Model, scores: Floats, samples: Indices | slice = slice(None)
) -> Indices:
    """Return these samples' answers as they are judged. One that is held out gets the model's."""
    if not ties_are_mistakes(problem):
        return model.answers(scores)
    outputs = training_outputs(problem, model, scores, problem.dataset.labels[samples])
    return np.where(problem.parts[samples] == Part.TRAIN, outputs, model.answers(scores))
