"""Every sample that passes the filter, with its label, the model's answer and the score."""

from typing import NamedTuple

import numpy as np
from rich.cells import cell_len
from rich.segment import Segment
from textual.binding import Binding
from textual.message import Message

from ...data.dataset import Indices, Part
from ...engine.training.snapshot import Snapshot
from ..figures.palette import Palette
from ..text.hints import hint
from ..text.lines import Block, Line, fitted, short_names
from ..text.wording import SHORT_PART_NAMES, answer_name, sample_values, signed
from .rows import Rows

OWN_DRAWING = -1  # the cursor's place above the first picture
_SCORE_WIDTH = 8


class Filter(NamedTuple):
    part: Part | None = None
    label: int | None = None
    answer: int | None = None
    wrong_only: bool = False
    by_margin: bool = False

    def samples(self, snapshot: Snapshot) -> Indices:
        labels = snapshot.dataset.labels
        passes = snapshot.judged != labels if self.wrong_only else np.ones(len(labels), bool)
        wanted = (self.part, self.label, self.answer)
        for value, own in zip(
            wanted, (snapshot.problem.parts, labels, snapshot.judged), strict=True
        ):
            if value is not None:
                passes &= own == value
        samples = np.flatnonzero(passes)
        return samples[np.argsort(snapshot.margins[samples])] if self.by_margin else samples


def is_same_set(one: Snapshot, other: Snapshot) -> bool:
    """The same samples, but for any that the user has changed."""
    a, b = one.problem, other.problem
    return a.dataset is b.dataset or (
        a.document.original is b.document.original and a.settings == b.settings
    )


class SampleList(Rows):
    BINDINGS = [
        Binding("enter", "open", "edit", tooltip="Open this sample in the Draw pane."),
    ]

    class Highlighted(Message):
        pass

    class Opened(Message):
        pass

    def __init__(self, snapshot: Snapshot) -> None:
        super().__init__()
        self._snapshot, self._filter = snapshot, Filter()
        self._samples = self._filter.samples(snapshot)
        self.count = len(self._samples)
        self.cursor = self.first_row = OWN_DRAWING if snapshot.dataset.shape else 0

    @property
    def _names(self) -> list[str]:
        return short_names(self._snapshot.dataset.classes)

    @property
    def sample(self) -> int | None:
        return int(self._samples[self.cursor]) if 0 <= self.cursor < self.count else None

    def show(self, snapshot: Snapshot, filter: Filter) -> None:
        is_same, is_same_filter = is_same_set(snapshot, self._snapshot), filter == self._filter
        # The cursor goes to a sample that has just had its turn, or else stays with its own.
        had_its_turn = (
            snapshot.offset and snapshot.step and snapshot.step is not self._snapshot.step
        )
        follow = snapshot.step.sample if snapshot.step and had_its_turn else self.sample
        self._snapshot, self._filter = snapshot, filter
        self._samples = filter.samples(snapshot)
        self.count = len(self._samples)
        self.first_row = OWN_DRAWING if snapshot.dataset.shape else 0
        cursor = self.cursor if is_same_filter else 0
        cursor = max(min(cursor, self.count - 1), self.first_row) if is_same else self.first_row
        stays = cursor == OWN_DRAWING or (filter.by_margin and not had_its_turn)
        if is_same and is_same_filter and not stays:
            cursor = next(iter(np.flatnonzero(self._samples == follow).tolist()), cursor)
        (self.place_cursor if is_same_filter else self.choose)(cursor)

    def choose(self, index: int) -> None:
        self.place_cursor(index)
        self.post_message(self.Highlighted())

    def action_open(self) -> None:
        self.post_message(self.Opened())

    def activate(self) -> None:
        self.action_open()

    def empty_text(self) -> str:
        if not self._snapshot.has_data:
            return hint(
                "This model came without its data. Press [draw-pane] to try it, "
                "or [open] to open a dataset."
            )
        if self._filter.wrong_only:
            return hint(
                "None of these is wrong. Press [wrong-only] to see them all, "
                "or [part] for another part."
            )
        return hint("No sample passes the filter. Press [part] or [class] to change it.")

    def _widths(self, width: int) -> tuple[int, int, int, int, int]:
        """Of the number, the part, each class name, what the sample is, and the score."""
        dataset = self._snapshot.dataset
        number = len(str(len(dataset)))
        spare = width - number - 4  # two gaps, and the mark of a mistake
        name = min(max(6, *map(cell_len, self._names)), spare // 2)
        spare -= 2 * name
        has_values = not dataset.shape and spare >= 6
        score = _SCORE_WIDTH if spare >= _SCORE_WIDTH + 8 * has_values else 0
        spare -= score
        has_parts = self._snapshot.problem.split.unseen_part
        part = 7 if has_parts and spare >= 7 + 14 * has_values else 0
        has_more = has_values or (dataset.sample_names and spare - part >= 14)
        return number, part, name, spare - part if has_more else 0, score

    def _cells(self, width: int, *cells: str) -> tuple[str, str, str]:
        number, part, name, more, score = self._widths(width)
        label, answer = (fitted(each, name) for each in cells[3:5])
        start = f"{cells[0]:>{number}} {fitted(cells[1], part)}" + (
            fitted(cells[2], more - 1) + " "
        ) * bool(more)
        return start, f"{label} {answer}", f"{cells[5]:>{score}}" if score else ""

    def header(self, p: Palette, width: int) -> Block:
        what = "file" if self._snapshot.dataset.sample_names else "values"
        cells = self._cells(width, "#", "part", what, "label", "answer", "score")
        return [[Segment("".join(cells), p.strong)]]

    def row(self, index: int, p: Palette, width: int) -> Line:
        snapshot, sample = self._snapshot, int(self._samples[index])
        dataset, label, answer = (
            snapshot.dataset,
            snapshot.dataset.labels[sample],
            snapshot.judged[sample],
        )
        what = dataset.sample_names[sample] if dataset.sample_names else ""
        what = what if dataset.shape else sample_values(dataset, sample)
        score = snapshot.scores[sample].max()
        text = signed(score, 3)
        start, names, figure = self._cells(
            width,
            str(sample),
            SHORT_PART_NAMES[snapshot.problem.parts[sample]],
            what,
            self._names[label],
            answer_name(snapshot, sample, self._names),
            text if len(text) < 8 else f"{score:+.3f}" if abs(score) < 1 else f"{score:+.0e}",
        )
        style = p.text if label == answer else p.wrong
        mark = " ✗" if label != answer else ""
        number = self._widths(width)[0]
        if dataset.keys is not None and int(dataset.keys[sample]) in dataset.changed:
            marked = [Segment(f"{start[:number]}*", p.key), Segment(start[number + 1 :], p.muted)]
            return [*marked, Segment(names + figure + mark, style)]
        return [Segment(start, p.muted), Segment(names + figure + mark, style)]
