"""The Data pane: the samples, and what the weights make of the one under the cursor."""

from dataclasses import replace
from typing import TypeVar

from textual.app import ComposeResult
from textual.containers import Container
from textual.widget import Widget

from ...engine.training.snapshot import Snapshot
from ..figures.lines import Block, fitted, wrapped
from ..figures.palette import Palette
from ..figures.weights import contributions, picture_and_evidence, which_weights
from ..keys import bind
from ..text.hints import key_of
from ..text.wording import SHORT_PART_NAMES
from ..widgets.chips import Chip, Chips
from ..widgets.figure import Figure
from ..widgets.sample_list import Filter, SampleList
from .pane import Pane

T = TypeVar("T")


def _after(value: T | None, values: list[T]) -> T | None:
    """The next in a cycle that starts and ends with None."""
    cycle = [None, *values, None]
    return cycle[cycle.index(value) + 1] if value in cycle else None


class DataPane(Pane):
    BINDINGS = [
        bind("part", "part", "part", "Train, validation, test, or all."),
        bind("class", "class", "class", "One label at a time, or any."),
        bind(
            "wrong-only", "wrong", "wrong only", "Only the samples that it gets wrong.", show=True
        ),
        bind("by-margin", "sort", "by margin", "Sort by margin, the worst first.", show=True),
    ]

    def __init__(self, snapshot: Snapshot) -> None:
        super().__init__(snapshot)
        self.filter = Filter()
        self.samples = SampleList(snapshot)
        self._chips, self._detail = (
            Chips(self._filter_chips),
            Figure(self._paint_detail, id="detail"),
        )
        self._entitle()

    def compose(self) -> ComposeResult:
        yield self._chips
        yield Container(self.samples, self._detail, classes="body")

    @property
    def main_widget(self) -> Widget:
        return self.samples

    def show(self, snapshot: Snapshot) -> None:
        is_new = snapshot.dataset is not self.snapshot.dataset
        has_new_settings = snapshot.problem is not self.snapshot.problem
        self.snapshot = snapshot
        self.apply(Filter() if is_new else self.filter)
        if has_new_settings:
            self._size_detail()

    def on_resize(self) -> None:
        self._size_detail()

    def _size_detail(self) -> None:
        """Below the list, the detail takes the rows that it needs, up to half."""
        shape, height = self.snapshot.dataset.shape, self.size.height
        if shape:
            zoom = min(max((self.size.width - 1) // 2 // shape[1], 1), 4)
            needed = -(-shape[0] * zoom // 2) + 3
        else:
            needed = self.snapshot.classifier.model.weights.shape[1] + 3
        needed += bool(self.snapshot.kept_name)
        self._detail.styles.height = (
            "100%" if self.screen.has_class("-one-pane") else min(needed, height // 2)
        )

    def apply(self, filter: Filter) -> None:
        self.filter = filter
        self.samples.show(self.snapshot, filter)
        self._chips.redraw()
        self._detail.redraw()
        self._entitle()

    def _entitle(self) -> None:
        shown, total = self.samples.count, len(self.snapshot.dataset)
        self.set_title(
            f"1 Data: {total:,}" if shown == total else f"1 Data: {shown:,} of {total:,}"
        )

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
            Chip(
                ("by " if is_roomy else "") + "margin",
                self.action_sort,
                key_of("by-margin"),
                filter.by_margin,
            ),
        ]

    def _paint_detail(self, p: Palette, width: int, height: int) -> Block:
        snapshot, sample = self.snapshot, self.samples.sample
        if sample is None:
            return []
        dataset, classifier = snapshot.dataset, snapshot.classifier
        which = which_weights(snapshot, p, width)
        height -= len(which)
        if dataset.shape:
            answer = int(snapshot.answers[sample])
            return which + picture_and_evidence(
                classifier, dataset.picture(sample), answer, p, width, height
            )
        text = wrapped(dataset.values[sample, 0][:300], width, p.strong)[:4] if dataset.bag else []
        terms = contributions(classifier, dataset.values[sample], p, width, height - len(text))
        return text + which + terms

    def on_sample_list_highlighted(self) -> None:
        self._detail.redraw()

    def action_part(self) -> None:
        parts = [part for part, members in self.snapshot.problem.members.items() if len(members)]
        self.apply(replace(self.filter, part=_after(self.filter.part, parts)))

    def action_class(self) -> None:
        labels = [] if self.filter.answer is not None else range(len(self.snapshot.dataset.classes))
        self.apply(replace(self.filter, label=_after(self.filter.label, list(labels)), answer=None))

    def action_wrong(self) -> None:
        self.apply(replace(self.filter, wrong_only=not self.filter.wrong_only))

    def action_sort(self) -> None:
        self.apply(replace(self.filter, by_margin=not self.filter.by_margin))
