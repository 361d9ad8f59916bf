"""A line of labels that can be clicked: tabs, filters, tools, and the keys at the bottom."""

from collections.abc import Callable, Sequence
from typing import NamedTuple

from rich.cells import cell_len
from rich.segment import Segment
from textual import events
from textual.keys import key_to_character

from ..figures.palette import Palette
from ..text.lines import Block, Line
from .figure import Figure


class Chip(NamedTuple):
    text: str
    press: Callable[[], object] | str | None = None  # a text is one of the screen's actions
    key: str = ""
    is_on: bool = False
    is_strong: bool = False
    priority: int = 0  # where there is too little room, the lowest go first, from the right

    @property
    def width(self) -> int:
        return cell_len(f"{self.key} {self.text}".strip()) + 2

    def segments(self, p: Palette) -> Line:
        key = [Segment(f" {self.key}", p.chosen if self.is_on else p.key)] if self.key else []
        style = p.chosen if self.is_on else p.strong if self.is_strong else p.muted
        return [*key, Segment(f" {self.text} " if self.text else " ", style)]


class Chips(Figure):
    DEFAULT_CSS = "Chips { height: 1; }"

    def __init__(self, chips: Callable[[], Sequence[Chip]], id: str | None = None) -> None:
        super().__init__(id=id)
        self._chips = chips
        self._rows: list[list[Chip]] = []

    def rows(self, width: int) -> list[list[Chip]]:
        """One, without the chips that do not fit."""
        shown = list(self._chips())
        while len(shown) > 1 and sum(chip.width for chip in shown) > width + 1:
            shown.remove(min(reversed(shown), key=lambda chip: chip.priority))
        return [shown]

    def paint(self, p: Palette, width: int, height: int) -> Block:
        self._rows = self.rows(width)
        return [[part for chip in row for part in chip.segments(p)] for row in self._rows]

    async def on_click(self, event: events.Click) -> None:
        edge = self.gutter.left
        for chip in self._rows[event.y] if 0 <= event.y < len(self._rows) else ():
            edge += chip.width
            if event.x < edge:
                event.stop(bool(chip.press))
                if isinstance(chip.press, str):
                    await self.run_action(f"screen.{chip.press}")
                elif chip.press:
                    chip.press()
                return


class KeyBar(Chips):
    """The keys that apply where the focus is, from the bindings."""

    def __init__(self) -> None:
        super().__init__(self._keys)
        self._named: Sequence[str] = ()

    def insist_on(self, names: Sequence[str]) -> None:
        """Show these keys, whatever else has to go."""
        if names != self._named:
            self._named = names
            self.redraw()

    def on_mount(self) -> None:
        self.screen.bindings_updated_signal.subscribe(self, lambda _: self.redraw())

    def _keys(self) -> list[Chip]:
        chips: dict[str, Chip] = {}
        for node, binding, is_enabled, _ in self.screen.active_bindings.values():
            is_named = binding.id in self._named
            is_typed = node.check_consume_key(binding.key, key_to_character(binding.key))
            if (
                (binding.show or is_named)
                and is_enabled
                and not is_typed
                and binding.action not in chips
            ):
                is_vital = binding.id in ("help", "quit", "epoch", "open")
                chips[binding.action] = Chip(
                    binding.description,
                    lambda key=binding.key: self.app.simulate_key(key),
                    self.app.get_key_display(binding),
                    priority=3 if is_named else 2 if is_vital else int(node is not self.screen),
                )
        return list(chips.values())
