"""The drawing surface and its tools."""

from functools import cache

import numpy as np
from rich.color import Color
from rich.style import Style
from textual import events
from textual.binding import Binding
from textual.message import Message

from ...data.dataset import Floats, Values
from ...data.pictures.ascii import BLANK, FULL, FULL_FROM, LIGHT, LIGHT_FROM
from ...data.user.sheet import Sheet
from ..figures.art import glyph, tints
from ..figures.palette import LEVELS, Palette
from ..keys import bind
from ..state.editing.drawing import Cell, Drawing, shifted, stroked
from ..text.lines import Block, merged, window_start
from ..widgets.figure import Figure

_ARROWS = {"up": (-1, 0), "down": (1, 0), "left": (0, -1), "right": (0, 1)}
_DIAGONALS = {"up-left": (-1, -1), "up-right": (-1, 1), "down-left": (1, -1), "down-right": (1, 1)}
_LARGEST_BRUSH, MARKED = 3, 2

Layers = list[list[tuple[int, int, int]]]  # each cell's ink, its tint, and how it is pointed out


@cache
def ink_style(colour: Color, background: Color) -> Style:
    return Style(color=colour, bgcolor=background, bold=True)


class Canvas(Figure, can_focus=True):
    BINDINGS = [
        *(
            Binding(key, f"step{way}", "move the cursor", show=False)
            for key, way in _ARROWS.items()
        ),
        *(bind(name, f"step{way}", "move diagonally") for name, way in _DIAGONALS.items()),
        *(
            Binding(f"shift+{key}", f"shift{way}", "move the drawing", show=False)
            for key, way in _ARROWS.items()
        ),
        bind("ink", "press", "ink", "Ink or blank a pixel; start or end a line."),
        bind("type-full", f"type({FULL})", "type #", "Ink the cell, and move right."),
        bind("type-light", f"type({LIGHT})", "type +", "The same, in light ink."),
        bind("pen-down", "pen_down", "pen down", "The arrows draw as they move."),
        bind(
            "eraser", "tool('erase')", "erase", "Erase ink. The right button does too.", show=True
        ),
        bind("line-tool", "tool('line')", "line", "Drag, or ink each end."),
        bind("move-tool", "tool('move')", "move", "Drag the drawing, or use the arrows."),
        bind("other-ink", "ink", "other ink", "Full ink, #, or light ink, +."),
        bind("larger-brush", "brush(1)", "larger brush"),
        bind("smaller-brush", "brush(-1)", "smaller brush"),
        bind("clear", "clear", "clear", show=True),
        bind("undo", "undo", "undo", show=True),
        bind("redo", "redo", "redo"),
    ]

    class Changed(Message):
        """The picture, or a tool."""

        def can_replace(self, message: Message) -> bool:
            return isinstance(message, Canvas.Changed)

    def __init__(self, drawing: Drawing) -> None:
        super().__init__()
        self.drawing = drawing
        self.tool, self.ink, self.brush, self.is_pen_down = "pen", FULL, 1, False
        self.evidence: Floats | None = None  # tints the ink
        self.marks: Values | None = None  # pixels to point out
        self.as_blocks = False
        self._cursor: Cell = (3, 14)
        self._corner: Cell = (0, 0)  # of the part in view, for a picture larger than the screen
        self._anchor: tuple[Cell, Sheet] | None = None  # where a gesture began, and on what
        self._is_erasing = False

    @property
    def cursor(self) -> Cell:
        rows, columns = self.drawing.sheet.shape
        return min(max(self._cursor[0], 0), rows - 1), min(max(self._cursor[1], 0), columns - 1)

    def _pixel_size(self) -> tuple[float, int]:
        """Cells down and across. A cell is about twice as tall as it is wide."""
        (rows, columns), (width, height) = self.drawing.sheet.shape, self.size
        if zoom := min(height // rows, width // (2 * columns)):
            return zoom, 2 * zoom
        return 1 if height >= rows and width >= columns else 0.5, 1

    def paint(self, p: Palette, width: int, height: int) -> Block:
        picture, (down, across) = self.drawing.sheet, self._pixel_size()
        room = int(height / down), width // across
        if self.app.mouse_captured is not self:
            top, left = map(window_start, self.cursor, picture.shape, room)
            self._corner = top, left
        tint = np.zeros(picture.shape, int)
        if self.evidence is not None and self.evidence.shape == picture.shape:
            tint = tints(self.evidence)
        under_brush = (
            stroked(np.zeros_like(picture), self.cursor, self.cursor, 1, self.brush)
            * self.has_focus
        )
        if self.marks is not None and self.marks.shape == picture.shape:
            under_brush = np.where(self.marks, MARKED, under_brush)
        view = tuple(
            slice(start, start + size) for start, size in zip(self._corner, room, strict=True)
        )
        layers = (layer[view].tolist() for layer in (picture, tint, under_brush))
        rows = [list(zip(*row, strict=True)) for row in zip(*layers, strict=True)]
        return self._painted(rows, view, p)

    def _painted(self, rows: Layers, view: tuple[slice, ...], p: Palette) -> Block:
        down, across = self._pixel_size()
        return self._half_blocks(rows, p) if down < 1 else self._cells(rows, p, int(down), across)

    def _cells(self, rows: Layers, p: Palette, zoom: int, across: int) -> Block:
        paper, block = p.colours["panel"], []
        for row in rows:
            texts, styles = [], []
            for grey, tint, pointed in row:
                is_blank, is_solid = grey < LIGHT_FROM, self.as_blocks and p.has_colour
                text, colour = glyph(grey, tint, p) * 2, p.tinted_ink[tint + LEVELS]
                style = ink_style(colour, colour if is_solid and grey >= FULL_FROM else paper)
                if pointed == MARKED:
                    text, style = "()" if is_blank else "><", p.wrong + p.cursor
                elif pointed:
                    text, style = "[]" if is_blank else "<>", p.chosen
                elif is_blank and not p.has_colour:
                    text = "· "
                elif is_solid and not is_blank:
                    text = "██" if grey >= FULL_FROM else "▒▒"
                texts.append((text * zoom)[:across])
                styles.append(style)
            block += [merged(texts, styles)] * zoom
        return block

    def _half_blocks(self, rows: Layers, p: Palette) -> Block:
        def colour(grey: int, tint: int, is_cursor: int) -> Color:
            if is_cursor or grey < LIGHT_FROM:
                return p.colours[("panel", "accent", "wrong")[is_cursor]]
            return p.tinted_ink[tint + LEVELS] if grey >= FULL_FROM or tint else p.colours["muted"]

        colours = [[colour(*pixel) for pixel in row] for row in rows]
        colours += [[p.colours["background"]] * len(rows[0])] * (len(rows) % 2)
        pairs = zip(colours[::2], colours[1::2], strict=True)
        return [merged("▀" * len(upper), map(ink_style, upper, lower)) for upper, lower in pairs]

    def changed(self) -> None:
        self.post_message(self.Changed())

    def _begin(self) -> None:
        self.drawing.begin()
        if self.drawing.is_example and self.tool in ("pen", "line") and not self._is_erasing:
            self.drawing.change(np.zeros_like(self.drawing.sheet))
        if not self.drawing.sheet.any():
            self.drawing.has_tall_cells = self._pixel_size() == (1, 1)
        self._anchor = self.cursor, self.drawing.sheet

    def _drag_to(self, cell: Cell) -> None:
        """Carry on the gesture that `_begin` started."""
        previous, self._cursor = self._cursor, cell
        if self._anchor:
            start, original = self._anchor
            is_erasing = self._is_erasing or self.tool == "erase"
            if self.tool == "move" and not is_erasing:
                picture = shifted(original, cell[0] - start[0], cell[1] - start[1])
            elif self.tool == "line" and not is_erasing:
                picture = stroked(original, start, cell, self.ink, self.brush)
            else:
                ink = BLANK if is_erasing else self.ink
                # In half blocks the mouse cannot tell a cell's two pixels apart.
                is_coarse = is_erasing and self._pixel_size()[0] < 1 and self.app.mouse_captured
                size = max(self.brush, 2) if is_coarse else self.brush
                picture = stroked(self.drawing.sheet, previous, cell, ink, size)
            self.drawing.change(picture)
        self.changed()

    def lift(self) -> None:
        """End any gesture."""
        self._anchor, self.is_pen_down, self._is_erasing = None, False, False
        self._cursor = self.cursor
        self.changed()

    def _cell_under(self, event: events.MouseEvent) -> Cell:
        (x, y), (down, across) = event.get_content_offset_capture(self), self._pixel_size()
        return self._corner[0] + int(y // down), self._corner[1] + x // across

    def on_mouse_down(self, event: events.MouseDown) -> None:
        self.lift()
        self._cursor, self._is_erasing = self._cell_under(event), event.button == 3
        self.capture_mouse()
        self._press_mouse()

    def _press_mouse(self) -> None:
        self._begin()
        self._drag_to(self._cursor)

    def on_mouse_move(self, event: events.MouseMove) -> None:
        if self.app.mouse_captured is self and self._cell_under(event) != self._cursor:
            if not self._anchor:
                self._begin()
            self._drag_to(self._cell_under(event))

    def on_mouse_up(self, event: events.MouseUp) -> None:
        if self.app.mouse_captured is self:
            self._drag_to(self._cell_under(event))
            self.release_mouse()
            self.lift()

    def action_step(self, down: int, right: int) -> None:
        if self.tool == "move":
            self.action_shift(down, right)
            return
        start = self.cursor
        self._cursor = start[0] + down, start[1] + right
        end, self._cursor = self.cursor, start
        self._drag_to(end)

    def action_shift(self, down: int, right: int) -> None:
        self.lift()
        self.drawing.begin()
        self.drawing.change(shifted(self.drawing.sheet, down, right))

    def action_press(self) -> None:
        if self._anchor or self.tool == "move":
            self.lift()
            return
        self._cursor = self.cursor
        is_inked = self.drawing.sheet[self.cursor] == self.ink and not self.drawing.is_example
        self._is_erasing = self.tool == "pen" and is_inked
        self._begin()
        self._drag_to(self.cursor)
        if self.tool != "line":
            self.lift()

    def action_type(self, ink: int) -> None:
        self.lift()
        self.tool, self.ink = "pen", ink
        self._begin()
        self._drag_to(self.cursor)
        self._cursor = self.cursor[0], self.cursor[1] + 1
        self.lift()

    def action_pen_down(self) -> None:
        was_down = self.is_pen_down
        self.lift()
        if not was_down:
            self.tool, self.is_pen_down = "erase" if self.tool == "erase" else "pen", True
            self._begin()
            self._drag_to(self.cursor)

    def action_tool(self, tool: str) -> None:
        self.tool = "pen" if tool == self.tool else tool
        self.lift()

    def action_ink(self) -> None:
        self.ink = LIGHT if self.ink == FULL else FULL
        self.changed()

    def action_brush(self, change: int) -> None:
        self.brush = (self.brush + change - 1) % _LARGEST_BRUSH + 1
        self.changed()

    def action_clear(self) -> None:
        self.drawing.clear()
        self.lift()

    def action_undo(self) -> None:
        self.drawing.undo()
        self.lift()

    def action_redo(self) -> None:
        self.drawing.redo()
        self.lift()
