"""Two features as a plane: the points, each class's region, and the boundary between them."""

from dataclasses import dataclass
from functools import cache

import numpy as np
from rich.segment import Segment
from rich.style import Style

from ...data.dataset import Column, Floats, Values
from ...engine.model.model import Model
from ...engine.training.problem import Problem
from ...engine.training.snapshot import Snapshot
from ..text.wording import kept_name, number
from .lines import Block, braille, merged, shortened
from .palette import Palette

GLYPHS = "○●▲□◆△■◇"
_MIXED = "◐"  # a cell that holds points of more than one class
KEPT_LINE, LAST_LINE = "⠒", "×"  # unlike in shape, for terminals without colour
_MOST_POINTS = 3000
_WORK = 1_000_000  # multiplications to spend on one picture


@dataclass(frozen=True)
class Window:
    """The rectangle of two features that a grid of cells shows."""

    features: tuple[int, int]
    low: tuple[float, float]
    high: tuple[float, float]
    columns: int
    rows: int

    @staticmethod
    def around(problem: Problem, features: tuple[int, int], columns: int, rows: int) -> "Window":
        """Around the data as it was read, so that it holds still while points come and go."""
        values = problem.original.values
        points = np.nan_to_num(_filled(problem, values[:: len(values) // 20_000 + 1], features))
        low, high = (points.min(axis=0), points.max(axis=0)) if len(points) else np.zeros((2, 2))
        spread = np.where(high > low, high - low, np.maximum(abs(high), 1))
        border = spread * (0.4 if len(points) <= 8 or problem.dataset.kind == "bits" else 0.1)
        return Window(features, tuple(low - border), tuple(high + border), columns, rows)

    def point(self, column: float, row: float) -> tuple[float, float]:
        """The features at the middle of a cell."""
        return (
            self.low[0] + (column + 0.5) / self.columns * (self.high[0] - self.low[0]),
            self.high[1] - (row + 0.5) / self.rows * (self.high[1] - self.low[1]),
        )

    def cells(self, problem: Problem, values: Values) -> tuple[Values, Values]:
        """The column and the row of each sample."""
        share = (_filled(problem, values, self.features) - self.low) / np.subtract(
            self.high, self.low
        )
        columns = (share[:, 0] * self.columns).clip(0, self.columns - 1)
        rows = ((1 - share[:, 1]) * self.rows).clip(0, self.rows - 1)
        return columns.astype(int), rows.astype(int)

    def samples(self, problem: Problem, columns: int, rows: int) -> Floats:
        """A grid from edge to edge, top row first. Other features have their usual values."""
        x = np.linspace(self.low[0], self.high[0], columns)
        y = np.linspace(self.high[1], self.low[1], rows)
        values = problem.encoder.blank(rows * columns)
        values[:, self.features[0]], values[:, self.features[1]] = (
            np.tile(x, rows),
            y.repeat(columns),
        )
        return values


def _filled(problem: Problem, values: Values, features: tuple[int, int]) -> Floats:
    points = values[:, features]
    return np.where(np.isnan(points), problem.encoder.blank(1)[:, features], points)


def _stretch(nodes: int, size: int) -> Floats:
    """The matrix that interpolates values at evenly spaced nodes onto `size` dots."""
    places = (np.arange(size) + 0.5) / size * (nodes - 1)
    return np.maximum(1 - np.abs(places[:, None] - np.arange(nodes)), 0)


@np.errstate(all="ignore")
def _regions(problem: Problem, model: Model, window: Window) -> Values:
    """The answer at every braille dot, from scores on a coarser grid. For a line it is exact."""
    encoder = problem.encoder
    work = 8 * model.weights.size + sum(layer.weights.size // 8 for layer in model.hidden)
    work += sum(voters.rows.size for voters in model.voters)
    is_linear = not (model.hidden or model.voters or encoder.kernel or encoder.extra != "none")
    nodes = 2 if is_linear else int(np.clip(np.sqrt(4 * _WORK / work), 8, 48))
    scores = model.scores(encoder.encode(window.samples(problem, nodes, nodes)))
    by_unit = np.nan_to_num(scores).T.reshape(-1, nodes, nodes)
    fine = _stretch(nodes, 4 * window.rows) @ by_unit @ _stretch(nodes, 2 * window.columns).T
    return model.answers(np.moveaxis(fine, 0, -1))


def _boundary(answers: Values) -> Values:
    """Braille where the answer changes, and spaces elsewhere."""
    edge = np.zeros(answers.shape, bool)
    edge[1:] = answers[1:] != answers[:-1]
    edge[:, 1:] |= answers[:, 1:] != answers[:, :-1]
    return braille(edge)


@cache
def _style(p: Palette, colour: str | None, region: int, is_marked: bool = False) -> Style:
    """Without a colour, the style of the region's own dots."""
    if region < 0:
        return Style(color=p.colours[colour or "text"], bgcolor=p.colours["panel"])
    own = p.class_colour(region)
    ink, paper = p.colours[colour or own], p.region_colour(region)
    return Style(color=ink, bgcolor=paper, bold=is_marked, reverse=is_marked)


def plane(
    snapshot: Snapshot, window: Window, p: Palette, cursor: tuple[int, int] | None = None
) -> Block:
    problem, dataset = snapshot.problem, snapshot.dataset
    answers = _regions(problem, snapshot.classifier.model, window)
    texts, regions = _boundary(answers), answers[2::4, 1::2]
    is_last_line = np.zeros(texts.shape, bool)
    if not snapshot.kept_is_last:
        is_last_line = _boundary(_regions(problem, snapshot.last_model, window)) != " "
        is_last_line &= texts == " "
        texts[is_last_line] = LAST_LINE
    if not snapshot.classifier.model.weights.any():
        regions = np.full_like(regions, -1)
    # A terminal with few colours has no tints, so regions are dotted as well.
    y, x = np.indices(regions.shape)
    is_dot = (texts == " ") & (x % 4 == 2 * (y % 2)) & (regions >= 0)
    is_dot &= p.has_colour | (regions % 2 == 1)
    texts[is_dot] = "·"
    known = range(-1, len(dataset.classes))
    looks = [_style(p, colour, region) for region in known for colour in ("text", None, "accent")]
    chosen = 3 * (regions + 1) + is_dot + 2 * is_last_line
    styles = [[looks[at] for at in row] for row in chosen.tolist()]
    texts, regions = texts.tolist(), regions.tolist()

    shown = problem.train[:: len(problem.train) // _MOST_POINTS + 1]
    moved_it = [snapshot.step.sample] if snapshot.step and not snapshot.last_model.hidden else []
    shown = np.concatenate([shown, np.array(moved_it, np.intp)])
    columns, rows = window.cells(problem, dataset.values[shown])
    labels = dataset.labels[shown].tolist()
    for at, (x, y, label) in enumerate(zip(columns.tolist(), rows.tolist(), labels, strict=True)):
        glyph, colour = GLYPHS[label % len(GLYPHS)], p.class_colour(label)
        is_marked = at >= len(shown) - len(moved_it)
        if texts[y][x] in GLYPHS + _MIXED and texts[y][x] != glyph and not is_marked:
            glyph, colour = _MIXED, "text"
        texts[y][x], styles[y][x] = glyph, _style(p, colour, regions[y][x], is_marked)
    if cursor:
        x, y = cursor
        texts[y][x], styles[y][x] = texts[y][x] if texts[y][x] in GLYPHS else "+", p.chosen

    return list(map(merged, texts, styles))


def axes(window: Window, columns: tuple[Column, ...]) -> list[str]:
    return [
        f"{arrow} {columns[feature].name} {number(low, digits=2)} to {number(high, digits=2)}"
        for arrow, feature, low, high in zip(
            "→↑", window.features, window.low, window.high, strict=True
        )
    ]


def line_key(snapshot: Snapshot, p: Palette) -> Block:
    """Which weights each line stands for, if there can be two."""
    if not (name := kept_name(snapshot)):
        return []
    if snapshot.kept_is_last:
        return [[Segment(f"{KEPT_LINE} {name} and last weights", p.text)]]
    return [
        [Segment(f"{KEPT_LINE} {name}  ", p.text), Segment(f"{LAST_LINE} last weights", p.accent)]
    ]


def class_key(classes: tuple[str, ...], p: Palette, width: int) -> list[Segment]:
    shown = classes[: len(GLYPHS)]
    extra = (
        f"{_MIXED} mixed" if p.has_colour else f"{_MIXED} mixed · side of {shortened(shown[1], 6)}"
    )
    room = max((width - len(extra)) // len(shown) - 3, 2)
    return [
        *(
            Segment(f"{GLYPHS[label]} {shortened(name, room)} ", p.style(p.class_colour(label)))
            for label, name in enumerate(shown)
        ),
        Segment(extra, p.muted),
    ]
