"""Pick one from a list."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from textual import events
from textual.binding import Binding
from textual.content import Content
from textual.widget import Widget
from textual.widgets import OptionList

from ..text.lines import fitted
from .dialog import Dialog


@dataclass(frozen=True)
class Choice:
    name: str
    detail: str = ""
    key: str = ""  # picks it at once


def named_choices(names: Sequence[str]) -> list[Choice]:
    """A name of one character is its own key."""
    return [Choice(name, key=name.lower() if len(name) == 1 else "") for name in names]


class Choose(Dialog[int]):
    BINDINGS = [Binding("enter", "choose", "choose", priority=True)]

    def __init__(self, title: str, choices: Sequence[Choice], start: int = 0) -> None:
        super().__init__(title)
        self._choices = choices
        width = max(len(choice.name) for choice in choices)
        self._list = OptionList(
            *(
                Content.assemble(
                    ((f"{each.key}  " if each.key not in ("", each.name) else ""), "bold"),
                    (fitted(each.name, width + 2), "bold"),
                    each.detail,
                )
                for each in choices
            ),
            compact=True,
        )
        self._list.highlighted = start

    def body(self) -> Iterable[Widget]:
        return [self._list]

    def on_option_list_option_selected(self, event: OptionList.OptionSelected) -> None:
        self.answer(event.option_index)

    def action_choose(self) -> None:
        self.answer(self._list.highlighted)

    def on_key(self, event: events.Key) -> None:
        """A choice's key picks it; another letter moves to the next name that starts with it."""
        typed, here = (event.character or "").lower(), self._list.highlighted or 0
        if not typed.isalnum():
            return
        event.stop()
        order = [*range(here + 1, len(self._choices)), *range(here + 1)]
        keyed = [at for at in order if self._choices[at].key == typed]
        named = [at for at in order if self._choices[at].name.lower().startswith(typed)]
        if len(keyed) == 1:
            self.answer(keyed[0])
        elif named:
            self._list.highlighted = named[0]
