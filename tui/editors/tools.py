"""The row of tools below the canvas."""

from functools import partial

from ...data.pictures.ascii import FULL
from ..text.hints import key_of
from ..widgets.chips import Chip
from .typing_canvas import TypingCanvas


def tool_chips(canvas: TypingCanvas, width: int) -> list[Chip]:
    if canvas.is_typing:
        return [Chip("typing", is_on=True), Chip("stop", canvas.action_stop_typing, "esc")]

    def tool(words: str, name: str, key: str = "") -> Chip:
        return Chip(words, partial(canvas.action_tool, name), key, canvas.tool == name)

    usual = [
        tool("pen down" if canvas.is_pen_down else "pen", "pen"),
        Chip("type", canvas.action_start_typing, key_of("type-text")),
        tool("erase", "erase", key_of("eraser")),
        Chip("undo", canvas.action_undo, key_of("undo")),
        Chip("clear", canvas.action_clear, key_of("clear")),
    ]
    if sum(chip.width for chip in usual) > width + 1:  # the footer has their keys
        usual = [chip._replace(key="") for chip in usual]
    ink, is_broad = "#" if canvas.ink == FULL else "+", canvas.brush > 1
    rare = [
        tool("move", "move", key_of("move-tool")),
        tool("line", "line"),
        Chip(f"ink {ink}", canvas.action_ink, key_of("other-ink"), ink == "+"),
        Chip(f"size {canvas.brush}", lambda: canvas.action_brush(1), "", is_broad),
    ]
    # The rare ones show where there is room, and while they are in use.
    return usual + [chip._replace(priority=1 if chip.is_on else -1) for chip in rare]
