"""The Data pane: the samples, and what the weights make of the one under the cursor."""

from typing import TypeVar

from textual.app import ComposeResult
from textual.containers import Container
from textual.widget import Widget

from ...data.bags import text_of
from ...data.pictures.grid import ink_box
from ...data.text import counted
from ...engine.classifying.explain import evidence
from ...engine.training.snapshot import Snapshot
from ..figures.art import art
from ..figures.heat import key_to_signs
from ..figures.palette import Palette
from ..figures.weights import contributions, picture_and_evidence, which_weights
from ..keys import bind
from ..state.samples import changed, undone
from ..text.hints import key_of
from ..text.lines import Block, fitted, wrapped
from ..text.wording import SHORT_PART_NAMES
from ..widgets.chips import Chip, Chips
from ..widgets.figure import Figure
from ..widgets.sample_list import Filter, SampleList, is_same_set
from .pane import Pane

T = TypeVar("T")
_INKED_ROWS = 20  # of the usual digit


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
        bind("relabel", "relabel", "relabel", "Give this picture another label.", show=True),
        bind("remove", "remove", "remove", "Take this picture out of the data."),
        bind("undo", "undo", "undo", "Undo the last change to the pictures."),
    ]

    def __init__(self, snapshot: Snapshot) -> None:
        super().__init__(snapshot)
        self.filter, self.as_blocks = Filter(), False
        self.samples = SampleList(snapshot)
        self._chips, self._detail = (
            Chips(self._filter_chips),
            Figure(self._paint_detail, id="detail"),
        )
        self._entitle()

    def compose(self) -> ComposeResult:
        self._mark_art()
        yield self._chips
        yield Container(self.samples, self._detail, classes="body")

    @property
    def main_widget(self) -> Widget:
        return self.samples

    def show(self, snapshot: Snapshot) -> None:
        is_new = not is_same_set(snapshot, self.snapshot)
        has_new_settings = snapshot.problem is not self.snapshot.problem
        self.snapshot = snapshot
        self.apply(Filter() if is_new else self.filter)
        if has_new_settings:
            self._size_detail()

    def on_resize(self) -> None:
        self._size_detail()

    def _mark_art(self) -> bool:
        """Before the pane shows, since a layout that changes on a resize can be lost."""
        as_art = bool(self.snapshot.dataset.shape) and not self.as_blocks
        self.set_class(as_art, "-art")
        return as_art

    def _size_detail(self) -> None:
        """Below the list, the detail takes the rows that it needs, up to half."""
        shape, height = self.snapshot.dataset.shape, self.size.height
        as_art = self._mark_art()
        if shape:
            zoom = min(max((self.size.width - 1) // 2 // shape[1], 1), 4)
            needed = min(shape[0], _INKED_ROWS) + 1 if as_art else -(-shape[0] * zoom // 2) + 3
        else:
            needed = self.snapshot.classifier.model.weights.shape[1] + 3
        needed += bool(self.snapshot.kept_name)
        is_beside = self.screen.has_class("-one-pane") or (
            as_art and self.screen.has_class("-two-panes")
        )
        self._detail.styles.height = "100%" if is_beside else min(needed, height // 2 + 4 * as_art)

    def show_blocks(self, as_blocks: bool) -> None:
        self.as_blocks = as_blocks
        self._size_detail()
        self._detail.redraw()

    def apply(self, filter: Filter) -> None:
        self.filter = filter
        self.samples.show(self.snapshot, filter)
        self._chips.redraw()
        self._detail.redraw()
        self._entitle()

    def _entitle(self) -> None:
        shown, total = self.samples.count, len(self.snapshot.dataset)
        title = f"1 Data: {total:,}" if shown == total else f"1 Data: {shown:,} of {total:,}"
        if changes := len(self.snapshot.problem.source.changes):
            title += f"; {counted(changes, 'change')} ({key_of('undo')} undoes)"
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
            picture, answer = dataset.picture(sample), int(snapshot.answers[sample])
            rows, columns = ink_box(picture)
            spare = height + len(which) - (rows.stop - rows.start)
            if self.as_blocks or spare < 0 or columns.stop - columns.start > width:
                return which + picture_and_evidence(classifier, picture, answer, p, width, height)
            start = max(
                min(
                    columns.start,
                    (columns.start + columns.stop - width) // 2,
                    picture.shape[1] - width,
                ),
                0,
            )
            view = rows, slice(start, start + width)
            toward = dataset.classes[answer if classifier.model.units > 1 else 1]
            below = [key_to_signs(p, f"for {toward}", "against"), *which]
            return (
                art(picture[view], evidence(classifier, picture, answer)[view], p) + below[:spare]
            )
        text = wrapped(text_of(dataset, sample)[:300], width, p.strong)[:4] if dataset.bag else []
        terms = contributions(classifier, dataset.values[[sample]], p, width, height - len(text))
        return text + which + terms

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool:
        has_pictures = bool(self.snapshot.dataset.shape) and self.snapshot.has_data
        return has_pictures or action not in ("relabel", "remove", "undo")

    def action_relabel(self) -> None:
        from ..dialogs.samples import ask_label

        if self.samples.sample is not None:
            ask_label(self, self.snapshot.problem, self.samples.sample, None)

    def action_remove(self) -> None:
        problem = self.snapshot.problem
        if (sample := self.samples.sample) is not None:
            self.post_message(changed(problem, int(problem.dataset.sample_keys[sample]), None))

    def action_undo(self) -> None:
        self.post_message(undone())

    def on_sample_list_highlighted(self) -> None:
        self._detail.redraw()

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
