"""The epoch table. Its cursor is the run's position: moving it rewinds."""

import math

from rich.segment import Segment
from textual.message import Message

from ...engine.training.history import Epoch
from ...engine.training.snapshot import Snapshot
from ..figures.palette import Palette
from ..text.hints import hint
from ..text.lines import Block, Line
from ..text.tables import EpochColumn, epoch_columns
from .rows import Rows

_EPOCH_WIDTH, _LEAST_BAR = 6, 9
_EARLY_EPOCHS = 200  # which set the scale of the bars, however long the run


def _by_importance(snapshot: Snapshot) -> list[EpochColumn]:
    """Put first what the run is about, and then the accuracies."""
    experiment = snapshot.problem.source.experiment
    if snapshot.problem.rule.has_layers:
        leading = ["loss"]
    elif experiment and experiment.data == "bits":  # as these were published
        leading = ["MSE", "v.MSE"]
    else:
        leading = ["mistakes"]
    order = [*leading, "train", "valid.", "test"]
    return sorted(
        epoch_columns(snapshot),
        key=lambda each: order.index(each.short) if each.short in order else len(order),
    )


class EpochList(Rows):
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
        self._columns = _by_importance(snapshot)
        self._reach: float | None = None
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

    def _fitting(self, width: int) -> tuple[list[tuple[EpochColumn, int]], int]:
        """Return the columns that fit, each with its width, and the width left for the bar."""
        sized, room = [], width - _EPOCH_WIDTH
        for column in self._columns:
            size = max(len(column.short), 5) + 2
            if sized and room - size < _LEAST_BAR:
                break
            sized.append((column, size))
            room -= size
        return sized, max(room - 1, 0)

    def _share(self, row: Epoch) -> float:
        """Set the first column's value beside its largest, of the early epochs and this one."""
        value = self._columns[0].value
        own = value(row) or 0
        if self._reach is None:
            self._reach = max(value(each) or 0 for each in self._snapshot.history[:_EARLY_EPOCHS])
        return own / max(self._reach, own) if 0 < own < math.inf else float(own > 0)

    def header(self, p: Palette, width: int) -> Block:
        sized, bar = self._fitting(width)
        first, *others = (each.short.rjust(size) for each, size in sized)
        return [[Segment(f"epoch {first} {' ' * bar}{''.join(others)}", p.strong)]]

    def row(self, index: int, p: Palette, width: int) -> Line:
        row, (sized, room) = self._snapshot.history[index], self._fitting(width)
        first, *others = (each.text(row).rjust(size) for each, size in sized)
        is_ahead = index >= self._snapshot.epoch
        style = p.muted if is_ahead else p.text
        bar = "━" * math.ceil(room * self._share(row))
        return [
            Segment(f"{row.epoch:>{_EPOCH_WIDTH - 1}}", style),
            Segment("*" if index in self._edited else " ", p.key),
            Segment(f"{first} ", style),
            Segment(bar.ljust(room), p.muted if is_ahead else p.accent),
            Segment("".join(others), style),
        ]
