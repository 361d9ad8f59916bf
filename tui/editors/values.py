"""Editors for one sample of a table, and for a row of bits."""

import math

import numpy as np
from rich.cells import cell_len
from rich.segment import Segment
from textual import events
from textual.app import ComposeResult
from textual.binding import Binding
from textual.widget import Widget

from ...data.cells import is_word, split_unit
from ...data.dataset import Floats
from ...data.errors import InputError
from ...data.notation import cell_as_written, read_cells
from ...engine.training.judging import ties_are_mistakes
from ...engine.training.snapshot import Snapshot
from ..figures.neuron import Flow, has_neuron, neuron
from ..figures.palette import Palette
from ..figures.plane import plane_through
from ..figures.verdict import verdict
from ..figures.weights import contributions, which_weights
from ..keys import bind
from ..text.lines import Block, Line, beside, fitted, wrapped
from ..text.wording import cell_text
from ..widgets.figure import Figure
from ..widgets.rows import Rows


def _first_row(snapshot: Snapshot) -> Floats:
    return np.concatenate([snapshot.dataset.values[:1], snapshot.problem.encoder.blank(1)])[0]


class _ValueEditor(Widget):
    """One sample's values, something to change them with, and the verdict on them."""

    purpose: str
    shows_neuron = False  # rather than bars
    main_widget: Figure

    def __init__(self, snapshot: Snapshot) -> None:
        super().__init__()
        self.snapshot, self.values = snapshot, _first_row(snapshot)
        self._readout = Figure(self._paint_readout, id="readout")

    def compose(self) -> ComposeResult:
        yield self.main_widget
        yield self._readout

    def show(self, snapshot: Snapshot) -> None:
        if snapshot.dataset.columns != self.snapshot.dataset.columns:
            self.values = _first_row(snapshot)
        self.snapshot = snapshot
        self.changed()

    def open_sample(self, sample: int) -> None:
        self.values = self.snapshot.dataset.values[sample].copy()
        self.changed()

    def changed(self) -> None:
        self.main_widget.redraw()
        self._readout.redraw()

    def remark(self, answer: int, p: Palette, width: int) -> Block:
        return []

    def illustration(self, p: Palette, width: int, height: int) -> Block:
        """For the room that the verdict leaves."""
        return []

    def _paint_readout(self, p: Palette, width: int, height: int) -> Block:
        classifier = self.snapshot.classifier
        try:
            scores = classifier.scores(self.values[None])[0]
        except InputError as error:
            return wrapped(str(error), width, p.wrong)
        is_wide = width >= 76
        width = (width - 3) // 2 if is_wide else width
        block = verdict(classifier, scores, self.snapshot.score_reach, p, width, min(height, 12))
        block += self.remark(classifier.model.answer(scores), p, width)
        terms = which_weights(self.snapshot, p, width)
        room = height - len(terms) - (0 if is_wide else len(block) + 1)
        problem, model = self.snapshot.problem, classifier.model
        if self.shows_neuron and has_neuron(problem) and not model.voters:
            flow = Flow(classifier.encoder.encode(self.values[None])[0], None, model, model)
            terms += neuron(problem, flow, p, width, room)
        else:
            terms += contributions(classifier, self.values[None], p, width, room)
        both = [*block, [], *terms]
        if is_wide:
            picture = self.illustration(p, width, height)
            left = both if picture and len(both) <= height else block
            return beside([[*left, [Segment(" " * width, p.text)]], picture or terms], 2, p.text)
        for above in (both, block):  # the terms give way to the picture
            if picture := self.illustration(p, width, height - len(above) - 1):
                return [*above, [], *picture]
        return both


class Bits(Figure, can_focus=True):
    BINDINGS = [
        Binding("left", "move(-1)", "previous bit", show=False),
        Binding("right", "move(1)", "next bit", show=False),
        bind("flip", "flip", "flip", "Flip the bit. A click does too.", show=True),
    ]

    def __init__(self, editor: "BitsEditor") -> None:
        super().__init__()
        self._editor, self._cursor = editor, 0

    @property
    def _bit_width(self) -> int:
        return max(min(self.size.width // len(self._editor.values), 6), 3)

    def paint(self, p: Palette, width: int, height: int) -> Block:
        size, lines = self._bit_width, [[], [], []]
        for at, bit in enumerate(self._editor.values):
            is_cursor = at == self._cursor % len(self._editor.values) and self.has_focus
            lines[0].append(Segment(f"x{at + 1}".center(size - 1).ljust(size), p.muted))
            lines[1] += [
                Segment(f"{bit:+.0f}".center(size - 1), p.by_sign(bit) + p.cursor),
                Segment(" ", p.text),
            ]
            lines[2].append(Segment((("▔" if is_cursor else " ") * (size - 1)) + " ", p.key))
        return lines

    def action_move(self, step: int) -> None:
        self._cursor += step
        self.redraw()

    def action_flip(self) -> None:
        self._editor.values[self._cursor % len(self._editor.values)] *= -1
        self._editor.changed()

    def on_click(self, event: events.Click) -> None:
        if (bit := event.get_content_offset_capture(self).x // self._bit_width) < len(
            self._editor.values
        ):
            self._cursor = bit
            self.action_flip()


class BitsEditor(_ValueEditor):
    purpose, shows_neuron = "flip the bits", True

    def __init__(self, snapshot: Snapshot) -> None:
        super().__init__(snapshot)
        self.main_widget = Bits(self)

    def remark(self, answer: int, p: Palette, width: int) -> Block:
        problem = self.snapshot.problem
        rule = problem.source.experiment and problem.source.experiment.bit_rule
        assert rule is not None
        truth, figure = int(rule.is_true(self.values[None])[0]), rule.of(self.values[None])[0]
        is_tie = not self.snapshot.classifier.scores(self.values[None])[0, 0]
        is_right = problem.dataset.classes[answer] == str(truth)
        is_right = is_right and not (is_tie and ties_are_mistakes(problem))
        mark = "✓ Right" if is_right else "✗ Wrong"
        text = f"{mark}: the {rule.name} is {figure:.0f}, so the label is {truth}."
        return wrapped(text, width, p.text if is_right else p.wrong)


class Values(Rows):
    BINDINGS = [
        Binding(
            "left,minus", "nudge(-1)", "less", tooltip="Lower the value, or the category before."
        ),
        Binding("right,plus", "nudge(1)", "more", tooltip="Raise the value, or the next category."),
        Binding("enter", "type", "type a value"),
    ]

    def __init__(self, editor: "RowEditor") -> None:
        super().__init__()
        self._editor = editor

    def _name_width(self, width: int) -> int:
        return (
            min(
                max(7, *(cell_len(c.name) for c in self._editor.snapshot.dataset.columns[:200])),
                width // 2,
            )
            + 2
        )

    def header(self, p: Palette, width: int) -> Block:
        return [[Segment(fitted("feature", self._name_width(width)) + "value", p.strong)]]

    def row(self, index: int, p: Palette, width: int) -> Line:
        dataset = self._editor.snapshot.dataset
        name = fitted(dataset.columns[index].name, self._name_width(width) - 2) + "  "
        return [
            Segment(name, p.muted),
            Segment(cell_text(dataset, index, self._editor.values[index]), p.text),
        ]

    def action_nudge(self, direction: int) -> None:
        snapshot, values, at = self._editor.snapshot, self._editor.values, self.cursor
        if np.isnan(values[at]):
            values[at] = snapshot.classifier.encoder.blank(1)[0, at]
        elif categories := snapshot.dataset.columns[at].categories:
            values[at] = (values[at] + direction) % len(categories)
        else:  # a round step, of which about ten to a hundred span the data
            known = np.nan_to_num(snapshot.dataset.values[:, at], nan=values[at])
            span = float(np.ptp(known)) if len(known) else abs(values[at])
            step = 10.0 ** math.floor(math.log10(span / 10)) if 0 < span < math.inf else 1.0
            values[at] = round(values[at] + direction * step, 12)
        self._editor.changed()

    def choose(self, index: int) -> None:
        super().choose(index)
        self._editor.changed()

    def activate(self) -> None:
        self.action_type()

    def action_type(self) -> None:
        from ..dialogs.form import Field, Form

        dataset, at = self._editor.snapshot.dataset, self.cursor
        column = dataset.columns[at]
        accepts = "one of " + ", ".join(column.categories[:12]) if column.categories else "a number"
        if units := " or ".join(filter(None, column.units or ())):
            accepts += f" in {units}"
        notes: list[str] = []

        def parse(typed: dict[str, str]) -> float:
            notes.clear()
            text = typed["value"].strip()
            if column.categories or not is_word(split_unit(text)[0]):
                (value,) = read_cells([text], column, notes)
                if not (column.categories and notes):
                    return value
            raise InputError(f"{column.name} must be {accepts}, not {text}.")

        def take(value: float) -> None:
            if self._editor.snapshot.dataset.columns == dataset.columns:
                self._editor.values[at] = value
                self._editor.changed()
                for note in notes:
                    self.notify(note, markup=False)

        now = cell_as_written(self._editor.values[at], column)
        field = Field("value", now, f"It takes {accepts}, or ? for missing.")
        Form(column.name, [field], parse).ask(self.app, take)


class RowEditor(_ValueEditor):
    purpose = "edit a sample"

    def __init__(self, snapshot: Snapshot) -> None:
        super().__init__(snapshot)
        self.main_widget = self._rows = Values(self)

    def illustration(self, p: Palette, width: int, height: int) -> Block:
        return plane_through(self.snapshot, self.values, self._rows.cursor, p, width, height)

    def changed(self) -> None:
        if self._rows.count != len(self.values):
            self._rows.count, self._rows.cursor = len(self.values), 0
            self._rows.styles.height = len(self.values) + 1
        super().changed()
