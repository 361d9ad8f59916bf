"""The confusion matrix: a row for each label, a column for each answer."""

from typing import NamedTuple

from rich.cells import cell_len
from rich.segment import Segment

from ...engine.training.metrics import Confusion
from ..text.lines import Block, fitted, short_names, window_start
from .palette import Palette

_RECALL_WIDTH = 4


class Grid(NamedTuple):
    """Which part of the matrix fits, and how wide its cells are."""

    name_width: int
    cell_width: int
    labels: range
    answers: range

    @staticmethod
    def fitting(
        classes: tuple[str, ...], cursor: tuple[int, int], width: int, height: int
    ) -> "Grid":
        count, longest = len(classes), max(map(cell_len, short_names(classes)))
        name_width = max(min(max(longest, 9), width - _RECALL_WIDTH - 4 * count, width // 3), 2)
        room = width - name_width - _RECALL_WIDTH
        cell_width = max(min((room - 3) // count, max(longest + 1, 7)), 4)
        rows, columns = min(max(height - 2, 1), count), min(max(room // cell_width, 1), count)
        top, left = window_start(cursor[0], count, rows), window_start(cursor[1], count, columns)
        return Grid(name_width, cell_width, range(top, top + rows), range(left, left + columns))

    def cell_at(self, x: int, y: int) -> tuple[int, int] | None:
        row, column = y - 1, (x - self.name_width) // self.cell_width
        is_inside = 0 <= row < len(self.labels) and 0 <= column < len(self.answers)
        return (self.labels[row], self.answers[column]) if is_inside else None


def _share(value: float | None) -> str:
    return "-" if value is None else "100" if value == 1 else f"{min(value, 0.99):.0%}"


def _count(value: int, width: int) -> str:
    return "·" if not value else str(value) if len(str(value)) < width else f"{value / 1000:.0f}k"


def confusion_matrix(
    confusion: Confusion, grid: Grid, cursor: tuple[int, int] | None, p: Palette, width: int
) -> Block:
    size, spare = grid.cell_width, width - grid.name_width - grid.cell_width * len(grid.answers)
    recall_width = 7 if spare >= 7 else _RECALL_WIDTH
    across = down = short_names(confusion.classes)

    def edge(title: str, cells: list[str], end: str) -> list[Segment]:
        middle = "".join(" " + fitted(cell, size - 1, right=True) for cell in cells)
        return [Segment(fitted(title, grid.name_width) + middle + end.rjust(recall_width), p.muted)]

    is_roomy = grid.name_width >= 9
    recall = "recall" if recall_width == 7 else "rec"
    block = [edge("answer →" if is_roomy else "→", [across[at] for at in grid.answers], recall)]
    for label in grid.labels:
        line = [Segment(fitted(down[label], grid.name_width), p.muted)]
        for answer in grid.answers:
            count = int(confusion.counts[label, answer])
            style = p.faint if not count else p.strong if label == answer else p.wrong
            style = p.chosen if (label, answer) == cursor else style
            line.append(Segment(_count(count, size).rjust(size), style))
        block.append([*line, Segment(_share(confusion.recall(label)).rjust(recall_width), p.muted)])
    precisions = [_share(confusion.precision(at)) for at in grid.answers]
    return [*block, edge("precision" if is_roomy else "pr", precisions, "")]
