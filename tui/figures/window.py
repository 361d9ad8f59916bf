"""The rectangle of two features that a grid of cells shows, and its axes."""

import math
from typing import NamedTuple

import numpy as np
from rich.segment import Segment

from ...data.dataset import Floats, Values
from ...engine.training.extent import extent_around, plotted_points, round_step
from ...engine.training.problem import Problem
from ..text.lines import Block, fitted
from ..text.number_format import number
from .palette import Palette

GUTTER, ROWS_ABOVE, AXIS_ROWS = 6, 1, 3  # beside the cells, above them, and above and below


class Window(NamedTuple):
    features: tuple[int, int]
    low: tuple[float, float]
    high: tuple[float, float]
    columns: int
    rows: int
    held: tuple[float, ...] = ()  # a sample whose other features are used, in place of the usual

    @staticmethod
    def around(problem: Problem, features: tuple[int, int], columns: int, rows: int) -> "Window":
        """Around the data as it was read, so that it holds still while points come and go."""
        values = problem.document.original.values
        shape = np.array([columns, 2.0 * rows])  # a cell is twice as tall as it is wide
        some = values[:: len(values) // 2000 + 1]
        centre, span, _ = extent_around(problem, some, features, shape)
        return Window(features, tuple(centre - span / 2), tuple(centre + span / 2), columns, rows)

    @staticmethod
    def within(problem: Problem, features: tuple[int, int], width: int, height: int) -> "Window":
        """With room for its axes."""
        return Window.around(problem, features, max(width - GUTTER, 1), max(height - AXIS_ROWS, 1))

    def point(self, column: float, row: float) -> tuple[float, float]:
        """The features at the middle of a cell."""
        return (
            self.low[0] + (column + 0.5) / self.columns * (self.high[0] - self.low[0]),
            self.high[1] - (row + 0.5) / self.rows * (self.high[1] - self.low[1]),
        )

    def places(self, points: Floats) -> Floats:
        """Across and down, in cells."""
        share = (points - self.low) / np.subtract(self.high, self.low)
        return np.column_stack([share[:, 0] * self.columns, (1 - share[:, 1]) * self.rows])

    def cells(self, problem: Problem, values: Values) -> tuple[Values, Values]:
        """The column and the row of each sample."""
        across, down = self.places(plotted_points(problem, values, self.features)).T
        return across.clip(0, self.columns - 1).astype(int), down.clip(0, self.rows - 1).astype(int)

    def samples(self, problem: Problem, columns: int, rows: int) -> Floats:
        """A grid from edge to edge, top row first."""
        x = np.linspace(self.low[0], self.high[0], columns)
        y = np.linspace(self.high[1], self.low[1], rows)
        values = np.tile(self.held or problem.encoder.blank(1), (rows * columns, 1))
        values[:, self.features[0]] = np.tile(x, rows)
        values[:, self.features[1]] = y.repeat(columns)
        return values

    def ticks(self, axis: int, most: int) -> dict[int, str]:
        """Round values, by the column or the row that each falls in."""
        low, high = self.low[axis], self.high[axis]
        if not 0 < (wanted := (high - low) / max(most, 2)) < math.inf:
            return {}
        step = round_step(wanted)
        values = np.arange(math.ceil(low / step), math.floor(high / step) + 1) * step
        places = self.places(np.column_stack([values, values]).astype(float))[:, axis].astype(int)
        size = self.rows if axis else self.columns
        return {int(at): _tick(v) for at, v in zip(places, values, strict=True) if at < size}


def _tick(value: float) -> str:
    text = number(value)
    return text if len(text) < GUTTER else f"{value:.0e}".replace("e+0", "e").replace("e-0", "e-")


def with_axes(picture: Block, window: Window, names: tuple[str, str], p: Palette) -> Block:
    down, across = window.ticks(1, window.rows // 3), window.ticks(0, window.columns // 8)
    block = [
        [Segment(f"{down.get(y, ''):>{GUTTER - 1}}{'┤' if y in down else '│'}", p.muted), *line]
        for y, line in enumerate(picture)
    ]
    axis = "".join("┬" if x in across else "─" for x in range(window.columns))
    labels = ""
    for x, text in across.items():
        if (
            len(labels)
            < (start := GUTTER + x - len(text) // 2)
            <= GUTTER + window.columns - len(text)
        ):
            labels = labels.ljust(start) + text
    name = fitted(f" {names[0]} →", min(len(names[0]) + 3, window.columns // 2))
    corner = " " * (GUTTER - 1) + "└"
    return [
        [Segment(fitted(f"{'↑':>{GUTTER}} {names[1]}", GUTTER + window.columns).rstrip(), p.text)],
        *block,
        [Segment(corner + axis[: window.columns - len(name)], p.muted), Segment(name, p.text)],
        [Segment(labels, p.muted)],
    ]
