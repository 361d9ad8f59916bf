"""A grid of cells to draw on, in layers: paper, then lines of dots, then glyphs."""

from functools import cache

import numpy as np
from rich.style import Style

from ...data.dataset import Values
from ..text.lines import Block, braille, merged
from .palette import Palette

Place = tuple[float, float]  # across and down, in cells
_HEADS = "→↘↓↙←↖↑↗"
PLAIN = -1  # paper with no region's colour


@cache
def _style(p: Palette, ink: str, paper: int, is_marked: bool) -> Style:
    has_region = paper != PLAIN and p.has_colour
    background = p.region_colour(paper) if has_region else p.colours["background"]
    return Style(color=p.colours[ink], bgcolor=background, bold=is_marked, reverse=is_marked)


def edges(answers: Values) -> Values:
    """True where an answer differs from the one above it or to its left."""
    edge = np.zeros(answers.shape, bool)
    edge[1:] = answers[1:] != answers[:-1]
    edge[:, 1:] |= answers[:, 1:] != answers[:, :-1]
    return edge


class Cells:
    def __init__(self, rows: int, columns: int) -> None:
        self.texts = np.full((rows, columns), " ")
        self.inks = np.full((rows, columns), "text", object)
        self.papers = np.full((rows, columns), PLAIN)
        self.marked = np.zeros((rows, columns), bool)

    def lay(self, texts: Values, ink: str) -> None:
        """Spaces let what is below show through."""
        is_inked = texts != " "
        self.texts[is_inked], self.inks[is_inked] = texts[is_inked], ink

    def dotted(self, dots: Values, ink: str) -> None:
        """Lay every third of the dots, which are 4 x 2 for each cell."""
        self.lay(braille(dots & (np.cumsum(dots).reshape(dots.shape) % 3 == 0)), ink)

    def dots_along(self, start: Place, end: Place, every: int = 1) -> Values:
        """4 x 2 for each cell."""
        rows, columns = self.texts.shape
        ends = np.array([start, end]) * (2, 4)
        count = int(min(np.abs(ends[1] - ends[0]).max(), 2000)) + 2
        x, y = np.floor(np.linspace(ends[0], ends[1], count)[::every]).astype(int).T
        is_inside = (x >= 0) & (x < 2 * columns) & (y >= 0) & (y < 4 * rows)
        dots = np.zeros((4 * rows, 2 * columns), bool)
        dots[y[is_inside], x[is_inside]] = True
        return dots

    def arrow(self, start: Place, end: Place, ink: str, name: str = "") -> None:
        self.lay(braille(self.dots_along(start, end)), ink)
        across, down = end[0] - start[0], 2 * (end[1] - start[1])
        if np.hypot(across, down) >= 1:
            x, y = int(np.floor(end[0])), int(np.floor(end[1]))
            self.put(x, y, _HEADS[round(np.arctan2(down, across) / (np.pi / 4)) % 8], ink)
            self.put(x + 1 if across >= 0 else x - len(name), y, name, ink)

    def put(self, x: int, y: int, text: str, ink: str, is_marked: bool = False) -> None:
        """One cell for each character; what falls outside is left out."""
        rows, columns = self.texts.shape
        for at, glyph in enumerate(text, x):
            if 0 <= y < rows and 0 <= at < columns:
                self.texts[y, at], self.inks[y, at], self.marked[y, at] = glyph, ink, is_marked

    def block(self, p: Palette) -> Block:
        looks = zip(self.inks.tolist(), self.papers.tolist(), self.marked.tolist(), strict=True)
        return [
            merged(texts, [_style(p, *cell) for cell in zip(*look, strict=True)])
            for texts, look in zip(self.texts.tolist(), looks, strict=True)
        ]
