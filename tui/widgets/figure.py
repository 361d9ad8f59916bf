"""The base of the widgets that draw their own lines, which they do only when on screen."""

from collections.abc import Callable

from textual.app import App
from textual.geometry import Region
from textual.strip import Strip
from textual.widget import Widget

from ..figures.palette import Palette, palette
from ..text.lines import Block

Painter = Callable[[Palette, int, int], Block]


def palette_of(app: App[object]) -> Palette:
    return palette(
        app.current_theme.dark, not app.no_color, app.console.color_system == "truecolor"
    )


class Figure(Widget):
    """Give it a painter, or override `paint`."""

    ALLOW_SELECT = False

    def __init__(self, painter: Painter | None = None, id: str | None = None) -> None:
        super().__init__(id=id)
        self._painter = painter
        self._block: Block = []
        self._painted_for: object = None

    def paint(self, p: Palette, width: int, height: int) -> Block:
        return self._painter(p, width, height) if self._painter else []

    def redraw(self) -> None:
        """Repaint the lines that have changed, if the figure is showing."""
        before, was_current = self._block, self._painted_for == self._conditions()
        self._painted_for = None
        if not (was_current and self.is_on_screen):
            self.refresh()
            return
        after, width = self._lines(), self.size.width
        rows = range(max(len(before), len(after)))
        if changed := [
            Region(0, y, width, 1) for y in rows if before[y : y + 1] != after[y : y + 1]
        ]:
            self.refresh(*changed)

    def render_line(self, y: int) -> Strip:
        line = self._block[y] if y < len(self._block) else []
        return Strip(line).adjust_cell_length(self.size.width, palette_of(self.app).text)

    def render_lines(self, crop: Region) -> list[Strip]:
        self._lines()
        return super().render_lines(crop)

    def _conditions(self) -> tuple[Palette, int, int, bool]:
        return palette_of(self.app), self.size.width, self.size.height, self.has_focus

    def _lines(self) -> Block:
        conditions = self._conditions()
        if conditions != self._painted_for:
            p, width, height, _ = self._painted_for = conditions
            self._block = self.paint(p, width, height) if width and height else []
        return self._block
