"""A separability proof drawn on the plane: hulls that cross, or a line and its margin."""

from dataclasses import dataclass
from itertools import combinations

import numpy as np

from ...data.dataset import Floats
from ...engine.separability.certificates import Separator, Witness
from ...engine.training.extent import plotted_points
from ...engine.training.problem import Problem
from ..text.lines import braille
from .cells import Cells, edges
from .palette import Palette
from .window import Window

CROSSING = "╳"


def can_draw_proof(problem: Problem) -> bool:
    """Whether the question is about one straight line, free to lie anywhere on the plane."""
    encoder = problem.encoder
    return (
        problem.dataset.is_plane
        and problem.units == 1
        and problem.settings.learns_bias
        and not encoder.kernel
        and encoder.extra == "none"
    )


@dataclass(frozen=True, eq=False)
class DrawnProof:
    problem: Problem
    certificate: Separator | Witness
    mistake_bound: float | None

    def draw(self, cells: Cells, window: Window, p: Palette) -> None:
        """This goes under the points."""
        if isinstance(found := self.certificate, Separator):
            grid = window.samples(self.problem, 2 * window.columns, 4 * window.rows)
            scores = self.problem.encoder.encode(grid) @ found.weights + found.bias
            scores = scores.reshape(4 * window.rows, -1)
            for label, side in enumerate((-found.margin, found.margin)):
                cells.dotted(edges(scores > side), p.class_colour(label))
            cells.lay(braille(edges(scores > 0)), "accent")
            return
        labels = self.problem.dataset.labels[found.samples]
        corners = window.places(self._points(found))
        for label in np.unique(labels).tolist():
            dots = np.zeros((4 * window.rows, 2 * window.columns), bool)
            for start, end in combinations(corners[labels == label].tolist(), 2):
                dots |= cells.dots_along(start, end)
            cells.lay(braille(dots), p.class_colour(label))

    def mark(self, cells: Cells, window: Window) -> None:
        """This goes over the points."""
        if isinstance(found := self.certificate, Witness):
            crossing = np.average(self._points(found), axis=0, weights=found.weights)
            ((x, y),) = window.places(crossing[None]).astype(int)
            cells.put(x, y, CROSSING, "wrong", is_marked=True)

    def _points(self, witness: Witness) -> Floats:
        return plotted_points(self.problem, self.problem.dataset.values[witness.samples], (0, 1))
