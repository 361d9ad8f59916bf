"""The epoch table. Its cursor is the run's position: moving it rewinds."""

from rich.segment import Segment
from textual.message import Message

from ...engine.training.snapshot import Snapshot
from ..figures.palette import Palette
from ..text.hints import hint
from ..text.lines import Block, Line, fitted
from ..text.tables import EpochColumn, epoch_columns
from .rows import Rows

_EPOCH_WIDTH = 6


class EpochList(Rows):
    header_height = 2

    class Chosen(Message):
        def __init__(self, epochs_done: int) -> None:
            super().__init__()
            self.epochs_done = epochs_done

    def __init__(self, snapshot: Snapshot) -> None:
        super().__init__()
        self._take(snapshot)
        self.cursor = snapshot.epoch - 1

    def show(self, snapshot: Snapshot) -> None:
        self._take(snapshot)
        self.place_cursor(snapshot.epoch - 1)

    def _take(self, snapshot: Snapshot) -> None:
        self._snapshot, self.count = snapshot, len(snapshot.history)
        self._columns = epoch_columns(snapshot)
        self._edited = {edit.epoch for edit in snapshot.edits}

    def choose(self, index: int) -> None:
        self.place_cursor(index)
        self.post_message(self.Chosen(index + 1))

    def empty_text(self) -> str:
        if not self._snapshot.has_data:
            return hint("This model has no history. Press [draw-pane] to try it.")
        return hint(
            "No epochs yet. Press [epoch] for one, [sample] for one sample, or [play] to play."
        )

    def _fitting(self, width: int) -> list[tuple[EpochColumn, int]]:
        sized = [(each, max(len(each.short) + 1, 6)) for each in self._columns]
        for extra in ("MSE", "v.MSE"):
            if _EPOCH_WIDTH + sum(size for _, size in sized) > width:
                sized = [(each, size) for each, size in sized if each.short != extra]
        spare = min((width - _EPOCH_WIDTH - sum(size for _, size in sized)) // len(sized), 4)
        return [(each, size + max(spare, 0)) for each, size in sized]

    def header(self, p: Palette, width: int) -> Block:
        sized, groups = self._fitting(width), " " * _EPOCH_WIDTH
        for is_after, title in ((False, "during"), (True, "after")):
            span = sum(size for each, size in sized if each.is_after == is_after)
            title += " the epoch" if span > 20 else ""
            groups += " " + (f" {title} " if span > 9 else title).center(span - 1, "─")
        titles = "epoch " + "".join(each.short.rjust(size) for each, size in sized)
        return [[Segment(fitted(groups, width), p.muted)], [Segment(titles, p.strong)]]

    def row(self, index: int, p: Palette, width: int) -> Line:
        row = self._snapshot.history[index]
        cells = "".join(each.text(row).rjust(size) for each, size in self._fitting(width))
        style = p.muted if index >= self._snapshot.epoch else p.text
        mark = Segment("*" if index in self._edited else " ", p.key)
        return [Segment(f"{row.epoch:>{_EPOCH_WIDTH - 1}}", style), mark, Segment(cells, style)]
