"""A window is the part of the plane that a figure shows, and scores a model across it."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from ...data.dataset import Floats, Indices
from ..model.model import Model
from ..training.extent import extent_around, plotted_points
from ..training.problem import Problem

SHAPE = np.array([1.45, 1.0])  # the width and height of the chart
_WORK = 3e7  # multiplications to spend on a model's scores
_CHUNK = 2048


@dataclass(frozen=True, eq=False)
class Window:
    problem: Problem
    features: list[int]
    centre: Floats
    span: Floats
    has_equal_scales: bool

    @staticmethod
    def around(problem: Problem) -> "Window":
        features = _best_columns(problem)
        values = problem.dataset.values[problem.train]
        return Window(problem, features, *extent_around(problem, values, features, SHAPE))

    @cached_property
    def limits(self) -> Floats:
        """Return the two ends of each axis."""
        return self.centre[:, None] + self.span[:, None] * [-0.5, 0.5]

    def points(self, samples: Indices) -> Floats:
        return plotted_points(self.problem, self.problem.dataset.values[samples], self.features)

    def scores_at(self, model: Model, points: Floats) -> Floats:
        """Score points of the plane, with every other feature at its usual value."""
        encoder, scores = self.problem.encoder, []
        for start in range(0, len(points), _CHUNK):
            values = encoder.blank(len(chunk := points[start : start + _CHUNK]))
            values[:, self.features] = chunk
            scores.append(model.scores(encoder.encode(values)))
        return np.nan_to_num(np.concatenate(scores)).clip(-1e300, 1e300)

    def scores(self, model: Model) -> tuple[Floats, Floats, Floats]:
        """Return a grid's x and y, and its scores as rows x columns x units."""
        work = 4 * model.weights.size + sum(layer.weights.size // 4 for layer in model.hidden)
        work += sum(voters.members.size for voters in model.voters)
        nodes = int(np.clip(np.sqrt(_WORK / work), 30, 240))
        x, y = (np.linspace(low, high, nodes) for low, high in self.limits)
        points = np.stack(np.meshgrid(x, y), axis=-1).reshape(-1, 2)
        return x, y, self.scores_at(model, points).reshape(nodes, nodes, -1)

    def normal(self, model: Model) -> tuple[Floats, Floats] | None:
        """Return the ends of an arrow at right angles to a straight boundary, as it is drawn."""
        unit = self.span / SHAPE  # of each feature, in one height of the chart
        middle, *beside = self.scores_at(model, self.centre + np.eye(3, 2, -1) * unit)[:, 0]
        slope = np.array(beside) - middle
        if not (steepness := np.hypot(*slope)):
            return None
        direction = slope / steepness
        foot = -direction * middle / steepness
        ends = np.array([foot, foot + 0.2 * direction])
        if not (abs(ends) < SHAPE / 2).all():
            return None
        return self.centre + ends[0] * unit, self.centre + ends[1] * unit


def _best_columns(problem: Problem) -> list[int]:
    """Pick the two columns of numbers whose classes' means lie furthest apart, for their spread."""
    numbers = problem.dataset.number_columns
    if len(numbers) == 2:
        return numbers
    samples = problem.train[:: len(problem.train) // 5000 + 1]
    values = plotted_points(problem, problem.dataset.values[samples], numbers)
    labels = problem.dataset.labels[samples]
    values = np.nan_to_num((values - values.mean(axis=0)) / values.std(axis=0))
    apart = np.sum(
        [values[labels == at].sum(axis=0) ** 2 / (labels == at).sum() for at in np.unique(labels)],
        axis=0,
    )
    return sorted(numbers[at] for at in np.argsort(-apart, kind="stable")[:2])
