"""The canvas as a text editor: typing on it, and showing its characters one to a cell."""

from rich.cells import cell_len
from rich.style import Style
from textual import events
from textual.binding import Binding

from ...data.errors import InputError
from ...data.pictures.glyphs import split_lines
from ...data.user.sheet import characters, has_typing
from ..figures.palette import LEVELS, Palette
from ..keys import bind
from ..state.editing.drawing import Drawing
from ..state.editing.typewriter import edited, line_end
from ..text.lines import Block, merged
from .canvas import MARKED, Canvas, Layers, ink_style

_STAND_IN = "▯"  # for a wide or a combining character, which would shift the rest of its line
_AGAINST = Style(underline=True)  # where there is no colour to say so
_EDITING = [
    Binding("escape", "stop_typing", "stop typing", tooltip="Free the other keys."),
    Binding("enter", "new_line", "new line", show=False),
    Binding("backspace", "delete(1, 0)", "delete to the left", show=False),
    Binding("delete", "delete(0, 1)", "delete", show=False),
    Binding("left", "back", "move the cursor", show=False),
    Binding("home", "line_start", "start of the line", show=False),
    Binding("end", "line_end", "end of the line", show=False),
]
_EDITING_ACTIONS = {binding.action.partition("(")[0] for binding in _EDITING}


class TypingCanvas(Canvas):
    # A key's first binding that applies is the one that acts.
    BINDINGS = [
        bind("type-text", "start_typing", "type", "Type any characters, as text.", show=True),
        *_EDITING,
        *Canvas.BINDINGS,
    ]

    def __init__(self, drawing: Drawing) -> None:
        super().__init__(drawing)
        self.is_typing = False

    @property
    def shows_text(self) -> bool:
        return self.is_typing or has_typing(self.drawing.sheet)

    def _pixel_size(self) -> tuple[float, int]:
        return (1, 1) if self.shows_text else super()._pixel_size()

    def _painted(self, rows: Layers, view: tuple[slice, ...], p: Palette) -> Block:
        if not self.shows_text:
            return super()._painted(rows, view, p)
        block, plain = [], [_ink(tint, p) for tint in range(-LEVELS, LEVELS + 1)]
        pointed_out = {1: p.chosen, MARKED: p.wrong + p.cursor}
        for row, line in zip(rows, characters(self.drawing.sheet[view]), strict=True):
            texts = [each if each.isascii() or cell_len(each) == 1 else _STAND_IN for each in line]
            styles = [pointed_out[how] if how else plain[tint + LEVELS] for _, tint, how in row]
            block.append(merged(texts, styles))
        return block

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool:
        if action == "start_typing":
            return not self.is_typing
        return self.is_typing or action not in _EDITING_ACTIONS

    def check_consume_key(self, key: str, character: str | None) -> bool:
        """Textual leaves the keys that are typed out of the footer."""
        return self.is_typing and character is not None and character.isprintable()

    def type_text(self, text: str) -> None:
        # The space keeps a line end at the end of the text from being dropped.
        self._edit("\n".join(line.expandtabs() for line in split_lines(f"{text} \n"))[:-1])

    def _edit(self, typed: str = "", before: int = 0, after: int = 0) -> None:
        try:
            sheet, self._cursor = edited(self.drawing.sheet, self.cursor, typed, before, after)
        except InputError as error:
            self.notify(str(error), severity="error", markup=False)
            return
        self.drawing.begin()
        self.drawing.change(sheet)
        self.lift()

    def _press_mouse(self) -> None:
        """While typing, a click only places the cursor. A drag still draws."""
        if self.is_typing and not self._is_erasing:
            self.changed()
        else:
            super()._press_mouse()

    def on_paste(self, event: events.Paste) -> None:
        if self.is_typing:
            event.stop()
            self.type_text(event.text)

    def action_start_typing(self) -> None:
        if self.drawing.is_example:
            self.drawing.clear()
        if not self.drawing.sheet.any():
            self._cursor = 0, 0
        self.is_typing, self.tool, self.brush = True, "pen", 1
        self.lift()
        self.focus()
        self.refresh_bindings()

    def action_stop_typing(self) -> None:
        self.is_typing = False
        self.lift()
        self.refresh_bindings()

    def action_new_line(self) -> None:
        self._edit("\n")

    def action_delete(self, before: int, after: int) -> None:
        self._edit("", before, after)

    def action_back(self) -> None:
        row, column = self.cursor
        is_line_start = row and not column
        self._cursor = line_end(self.drawing.sheet, row - 1) if is_line_start else (row, column - 1)
        self.lift()

    def action_line_start(self) -> None:
        self._cursor = self.cursor[0], 0
        self.lift()

    def action_line_end(self) -> None:
        self._cursor = line_end(self.drawing.sheet, self.cursor[0])
        self.lift()


def _ink(tint: int, p: Palette) -> Style:
    style = ink_style(p.tinted_ink[tint + LEVELS], p.colours["panel"])
    return style + _AGAINST if tint < 0 and not p.has_colour else style
