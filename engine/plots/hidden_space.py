"""Hidden space is the plane of two hidden units' outputs, where the output unit draws its line."""

from typing import NamedTuple

import numpy as np

from ...data.dataset import Floats, Indices
from ..model.model import ACTIVATIONS, Model
from ..training.problem import Problem
from ..training.snapshot import Snapshot

UNIT_NAMES = ("h1", "h2")
_MOST_POINTS = 1000
_MOST_NAMED = 4  # samples, as in a truth table of two inputs
_NEAR = 0.08  # as a share of an axis: nearer samples share a caption
_BORDER = 0.12  # as a share of the activations' range


def has_hidden_space(problem: Problem) -> bool:
    return problem.rule.has_layers and problem.settings.hidden_layers[-1] == 2 == problem.units + 1


class HiddenSpace(NamedTuple):
    model: Model
    points: Floats  # samples x 2
    labels: Indices
    is_wrong: Indices
    limits: tuple[float, float]  # of both axes

    @staticmethod
    @np.errstate(all="ignore")
    def of(snapshot: Snapshot) -> "HiddenSpace":
        """The axes span all that the activation can give, so they hold still if it is bounded."""
        problem, model = snapshot.problem, snapshot.last_model
        shown = problem.train[:: len(problem.train) // _MOST_POINTS + 1]
        outputs = model.hidden_activations(problem.inputs.rows(shown))
        points, labels = np.nan_to_num(outputs, posinf=0), problem.dataset.labels[shown]
        low, high = ACTIVATIONS[model.activation](np.array([-np.inf, np.inf])).tolist()
        high = high if np.isfinite(high) else float(points.max(initial=1))
        border = _BORDER * (high - low)
        is_wrong = (points @ model.weights[0] + model.bias[0] > 0) != labels
        return HiddenSpace(model, points, labels, is_wrong, (low - border, high + border))

    @np.errstate(all="ignore")
    def scores(self, across: Floats, up: Floats) -> Floats:
        """Return the output unit's scores on a grid, with a row for each value of `up`."""
        first, second = self.model.weights[0]
        return np.nan_to_num(first * across + second * up[:, None] + self.model.bias[0])

    def captions(self, problem: Problem, near: float = _NEAR) -> list[tuple[Floats, str]]:
        """Name a few samples by their inputs, since two of them often land on one spot."""
        if len(self.points) > _MOST_NAMED or not problem.dataset.is_plane:
            return []
        reach = near * (self.limits[1] - self.limits[0])
        spots: dict[int, list[str]] = {}
        for point, (x1, x2) in zip(self.points, problem.dataset.values[problem.train], strict=True):
            first = int((np.abs(self.points - point).max(axis=1) < reach).argmax())
            spots.setdefault(first, []).append(f"({x1:.3g},{x2:.3g})")
        return [(self.points[at], " ".join(names)) for at, names in spots.items()]

    @property
    def verdict(self) -> str:
        wrong = int(self.is_wrong.sum())
        if wrong:
            return f"{wrong:,} of {len(self.points):,} on the wrong side"
        return "one line splits them"
