"""The table of steps. Its cursor is the run's position: moving it rewinds."""

from dataclasses import dataclass

from rich.cells import cell_len
from rich.segment import Segment
from textual.message import Message

from ...engine.training.snapshot import Snapshot
from ..figures.palette import Palette
from ..text.hints import hint
from ..text.lines import Block, Line, fitted, short_names
from ..text.step_table import step_cells, step_titles
from .rows import Rows

_DIGITS, _LONGEST = 4, 10
# What a narrow table gives up, from the least to the most.
_DISPENSABLE = (
    (),
    ("answer",),
    ("x",),
    ("answer", "x"),
    ("weights",),
    ("weights", "x"),
    ("weights", "x", "answer"),
    ("weights", "x", "score"),
)


class StepList(Rows):
    @dataclass
    class Chosen(Message):
        epoch: int
        offset: int

    def __init__(self, snapshot: Snapshot) -> None:
        super().__init__()
        self._sizes: dict[str, list[int]] = {}
        self._snapshot = snapshot
        self._take(snapshot)
        self.cursor = self._done - 1

    def show(self, snapshot: Snapshot) -> None:
        self._take(snapshot)
        self.place_cursor(self._done - 1)

    def _take(self, snapshot: Snapshot) -> None:
        if snapshot.problem is not self._snapshot.problem:
            self._sizes = {}
        self._snapshot, steps = snapshot, snapshot.steps
        self.count = len(steps) if steps else 0
        self._done = steps.done_by(snapshot.epoch, snapshot.offset) if steps else 0

    def choose(self, index: int) -> None:
        assert self._snapshot.steps is not None
        row = self._snapshot.steps.row(index)
        self.place_cursor(index)
        self.post_message(self.Chosen(row.epoch, row.offset))

    def empty_text(self) -> str:
        return hint("No steps yet. Press [sample] for one, or [practice] to work it out yourself.")

    def paint(self, p: Palette, width: int, height: int) -> Block:
        """Columns grow to hold what is in view, and never shrink, so that the table holds still."""
        while True:
            sizes = {group: list(each) for group, each in self._sizes.items()}
            block = super().paint(p, width, height)
            if sizes == self._sizes:
                return block

    def _line(self, groups: dict[str, list[str]], width: int) -> dict[str, str]:
        for group, cells in groups.items():
            old = self._sizes.get(group) or [0] * len(cells)
            self._sizes[group] = [
                max(a, min(cell_len(c), _LONGEST)) for a, c in zip(old, cells, strict=True)
            ]
        shown = dict(self._sizes)
        for left_out in _DISPENSABLE:
            shown = {group: sizes for group, sizes in self._sizes.items() if group not in left_out}
            if sum(size + 1 for sizes in shown.values() for size in sizes) <= width:
                break
        count = sum(map(len, shown.values()))
        gap = " " * min(max((width - sum(map(sum, shown.values()))) // count, 1), 3)
        return {
            group: "".join(
                gap + fitted(cell, size, right=True)
                for cell, size in zip(groups[group], sizes, strict=True)
            )
            for group, sizes in shown.items()
        }

    def header(self, p: Palette, width: int) -> Block:
        problem, names = self._snapshot.problem, short_names(self._snapshot.dataset.classes)
        titles = {"place": ["epoch", "#"], **step_titles(problem, names)}
        return [[Segment("".join(self._line(titles, width).values()), p.strong)]]

    def row(self, index: int, p: Palette, width: int) -> Line:
        assert self._snapshot.steps is not None
        row = self._snapshot.steps.row(index)
        cells = step_cells(
            self._snapshot.problem, row, _DIGITS, short_names(self._snapshot.dataset.classes)
        )
        parts = self._line({"place": [str(row.epoch), str(row.sample)], **cells}, width)
        looks = {
            "place": p.muted,
            "mark": p.muted if row.is_right else p.wrong,
            "answer": p.text if row.is_right else p.wrong,
            "weights": p.key if row.has_moved else p.muted,
        }
        return [
            Segment(text, looks.get(group, p.text) if index < self._done else p.muted)
            for group, text in parts.items()
        ]
