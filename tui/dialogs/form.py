"""A form that stays open, saying what is wrong, until its values are valid."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from typing import TypeVar

from textual import events
from textual.binding import Binding
from textual.containers import Horizontal, VerticalScroll
from textual.content import Content
from textual.geometry import Size
from textual.message import Message
from textual.widget import Widget
from textual.widgets import Input, Label

from ...data.errors import InputError
from ..widgets.chips import Chip, Chips
from .dialog import Dialog, Remark

Result = TypeVar("Result")


@dataclass(frozen=True)
class Field:
    name: str
    value: str
    help: str = ""
    choices: Sequence[str] = ()
    label: str = ""  # if not the name


class Cycle(Chips, can_focus=True):
    """A few choices side by side."""

    BINDINGS = [
        Binding("right,space", "turn(1)", "change", key_display="←→"),
        Binding("left", "turn(-1)", "change back", show=False),
    ]

    class Changed(Message):
        def __init__(self, cycle: "Cycle") -> None:
            super().__init__()
            self.cycle = cycle

    def __init__(self, choices: Sequence[str], value: str) -> None:
        super().__init__(self._choice_chips)
        self._choices, self.value = choices, value

    def _choice_chips(self) -> list[Chip]:
        return [
            Chip(each, lambda each=each: self._pick(each), is_on=each == self.value)
            for each in self._choices
        ]

    def rows(self, width: int) -> list[list[Chip]]:
        """As many as it takes: a choice that is not shown would never be found."""
        rows: list[list[Chip]] = [[]]
        for chip in self._choice_chips():
            if rows[-1] and sum(each.width for each in (*rows[-1], chip)) > width + 1:
                rows.append([])
            rows[-1].append(chip)
        return rows

    def get_content_height(self, container: Size, viewport: Size, width: int) -> int:
        return len(self.rows(width))

    def _pick(self, value: str) -> None:
        self.value = value
        self.redraw()
        self.post_message(self.Changed(self))

    def action_turn(self, step: int) -> None:
        self._pick(self._choices[(self._choices.index(self.value) + step) % len(self._choices)])


class Form(Dialog[Result]):
    """`parse` turns the typed values into the result, or raises InputError."""

    AUTO_FOCUS = "Input, Cycle"
    BINDINGS = [
        Binding("enter", "apply", "apply", priority=True),
        Binding("down", "move(1)", "field", priority=True, key_display="↑↓"),
        Binding("up", "move(-1)", "previous field", priority=True, show=False),
    ]

    def __init__(
        self, title: str, fields: Sequence[Field], parse: Callable[[dict[str, str]], Result]
    ) -> None:
        super().__init__(title)
        self._fields, self._parse = fields, parse
        self.controls = {
            field.name: Cycle(field.choices, field.value)
            if field.choices
            else Input(field.value, compact=True)
            for field in fields
        }
        self.rows = {
            field.name: Horizontal(
                Label(Content(field.label or field.name)),
                self.controls[field.name],
                classes="field",
            )
            for field in fields
        }
        self._remark = Remark()

    def body(self) -> Iterable[Widget]:
        return VerticalScroll(*self.rows.values(), can_focus=False), self._remark

    def values(self) -> dict[str, str]:
        return {name: each.value for name, each in self.controls.items() if self.rows[name].display}

    def on_descendant_focus(self, event: events.DescendantFocus) -> None:
        for field in self._fields:
            is_focused = self.controls[field.name] is event.widget
            self.rows[field.name].set_class(is_focused, "-focused")
            if is_focused:
                self._remark.say(field.help)

    def say(self, text: str) -> None:
        self._remark.say(text)

    def action_move(self, step: int) -> None:
        (self.focus_next if step > 0 else self.focus_previous)()

    def action_apply(self) -> None:
        self.after_typing(self._apply)

    def _apply(self) -> None:
        try:
            if self.is_active:
                self.answer(self._parse(self.values()))
        except InputError as error:
            self._remark.say(str(error), is_error=True)
