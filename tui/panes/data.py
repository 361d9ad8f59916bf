"""The Data pane: the list of samples, below a row for the user's own drawing."""

from typing import TypeVar

from rich.segment import Segment
from textual.app import ComposeResult
from textual.widget import Widget

from ...data.text import counted
from ...engine.training.snapshot import Snapshot
from ..figures.palette import Palette
from ..keys import bind
from ..state.editing.samples import changed, undone
from ..text.hints import key_of
from ..text.lines import Block, fitted
from ..text.wording import SHORT_PART_NAMES
from ..widgets.chips import Chip, Chips
from ..widgets.figure import Figure
from ..widgets.sample_list import OWN_DRAWING, Filter, SampleList, is_same_set
from .pane import Pane

T = TypeVar("T")


def _after(value: T | None, values: list[T]) -> T | None:
    """The next in a cycle that starts and ends with None."""
    cycle = [None, *values, None]
    return cycle[cycle.index(value) + 1] if value in cycle else None


class _OwnRow(Figure):
    """The user's own drawing, which stays in view however far the list scrolls."""

    def __init__(self, samples: SampleList) -> None:
        super().__init__()
        self._samples = samples

    def paint(self, p: Palette, width: int, height: int) -> Block:
        if self._samples.cursor != OWN_DRAWING:
            return [[Segment("  your drawing", p.text)]]
        return [[Segment(fitted("▶ your drawing", width), p.text + p.resting_cursor)]]

    def on_mouse_down(self) -> None:
        self._samples.choose(OWN_DRAWING)


class DataPane(Pane):
    BINDINGS = [
        bind("part", "part", "part", "Train, validation, test, or all."),
        bind("class", "class", "class", "One label at a time, or any."),
        bind(
            "wrong-only", "wrong", "wrong only", "Only the samples that it gets wrong.", show=True
        ),
        bind("by-margin", "sort", "by margin", "Sort by margin, the worst first."),
        bind("relabel", "relabel", "relabel", "Give this picture another label.", show=True),
        bind("remove", "remove", "erase", "Erase this picture from the data."),
        bind("undo", "undo", "undo", "Undo the last change to the pictures."),
    ]

    def __init__(self, snapshot: Snapshot) -> None:
        super().__init__(snapshot)
        self.filter = Filter()
        self.samples = SampleList(snapshot)
        self._chips, self._own = Chips(self._filter_chips), _OwnRow(self.samples)
        self._suit(snapshot)
        self._entitle()

    def _suit(self, snapshot: Snapshot) -> None:
        self._own.display = bool(snapshot.dataset.shape)
        self.set_class(snapshot.dataset.bag == "words", "-sentences")

    def compose(self) -> ComposeResult:
        yield self._own
        yield self.samples
        yield self._chips

    @property
    def main_widget(self) -> Widget:
        return self.samples

    def show(self, snapshot: Snapshot) -> None:
        is_new = not is_same_set(snapshot, self.snapshot)
        self._suit(snapshot)
        self.snapshot = snapshot
        self.apply(Filter() if is_new else self.filter)

    def apply(self, filter: Filter) -> None:
        self.filter = filter
        self.samples.show(self.snapshot, filter)
        self._chips.redraw()
        self._own.redraw()
        self._entitle()

    def _entitle(self) -> None:
        shown, total = self.samples.count, len(self.snapshot.dataset)
        title = f"1 Data: {total:,}" if shown == total else f"1 Data: {shown:,} of {total:,}"
        if changes := len(self.snapshot.problem.source.changes):
            title += f"; {counted(changes, 'change')}"
        self.set_title(title)

    def _filter_chips(self) -> list[Chip]:
        filter, classes = self.filter, self.snapshot.dataset.classes
        label = "any" if filter.label is None else fitted(classes[filter.label], 10).rstrip()
        if filter.answer is not None:
            label += "→" + fitted(classes[filter.answer], 10).rstrip()
        is_roomy = self.size.width >= 60
        return [
            Chip(
                ("part: " if is_roomy else "")
                + ("all" if filter.part is None else SHORT_PART_NAMES[filter.part]),
                self.action_part,
                key_of("part"),
                filter.part is not None,
            ),
            Chip(
                ("class: " if is_roomy else "") + label,
                self.action_class,
                key_of("class"),
                filter.label is not None,
            ),
            Chip(
                "wrong" + (" only" if is_roomy else ""),
                self.action_wrong,
                key_of("wrong-only"),
                filter.wrong_only,
            ),
            *[Chip("by margin", self.action_sort, is_on=True, priority=1)] * filter.by_margin,
        ]

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool:
        has_pictures = bool(self.snapshot.dataset.shape) and self.snapshot.has_data
        return has_pictures or action not in ("relabel", "remove", "undo")

    def action_relabel(self) -> None:
        from ..dialogs.labelling import ask_label

        if self.samples.sample is not None:
            ask_label(self, self.snapshot.problem, self.samples.sample, None)

    def action_remove(self) -> None:
        problem = self.snapshot.problem
        if (sample := self.samples.sample) is not None:
            self.post_message(changed(problem, int(problem.dataset.sample_keys[sample]), None))

    def action_undo(self) -> None:
        self.post_message(undone())

    def on_sample_list_highlighted(self) -> None:
        self._own.redraw()

    def action_part(self) -> None:
        parts = [
            part for part, members in self.snapshot.problem.split.members.items() if len(members)
        ]
        self.apply(self.filter._replace(part=_after(self.filter.part, parts)))

    def action_class(self) -> None:
        labels = [] if self.filter.answer is not None else self.snapshot.dataset.listed_classes
        self.apply(self.filter._replace(label=_after(self.filter.label, list(labels)), answer=None))

    def action_wrong(self) -> None:
        self.apply(self.filter._replace(wrong_only=not self.filter.wrong_only))

    def action_sort(self) -> None:
        self.apply(self.filter._replace(by_margin=not self.filter.by_margin))
