"""A list that draws only the rows in view, so that 70,000 cost no more than 20."""

from rich.segment import Segment
from textual import events
from textual.binding import Binding

from ..figures.palette import Palette
from ..keys import bind
from ..text.lines import Block, Line, wrapped
from .figure import Figure


class Rows(Figure, can_focus=True):
    """A fixed header, a cursor, and a scroll bar in the last column."""

    BINDINGS = [
        Binding("up", "move(-1)", "row above", show=False),
        Binding("down", "move(1)", "row below", show=False),
        bind("page-up", "page(-1)", "page up"),
        bind("page-down", "page(1)", "page down"),
        bind("first-row", "end(0)", "first row"),
        bind("last-row", "end(1)", "last row"),
    ]
    header_height = 1
    first_row = 0  # the least that the cursor can be

    def __init__(self) -> None:
        super().__init__()
        self.count = self.cursor = self._top = 0
        self._follows_cursor = True

    def header(self, p: Palette, width: int) -> Block:
        raise NotImplementedError

    def row(self, index: int, p: Palette, width: int) -> Line:
        raise NotImplementedError

    def rows(self, indices: range, p: Palette, width: int) -> Block:
        return [self.row(index, p, width) for index in indices]

    def empty_text(self) -> str:
        return ""

    def choose(self, index: int) -> None:
        """The user has moved the cursor."""
        self.place_cursor(index)

    def activate(self) -> None:
        """The user has double-clicked the row under the cursor."""

    def place_cursor(self, index: int) -> None:
        self._follows_cursor |= index != self.cursor
        self.cursor = index
        self.redraw()

    @property
    def _room(self) -> int:
        return max(self.size.height - self.header_height, 1)

    def paint(self, p: Palette, width: int, height: int) -> Block:
        room, block = self._room, self.header(p, width - 1)
        if not self.count:
            return [*block, [], *wrapped(self.empty_text(), width, p.text)]
        if self._follows_cursor:
            self._top = min(max(self._top, self.cursor - room + 1), self.cursor)
        top = self._top = max(min(self._top, self.count - room), 0)
        length = max(room * room // self.count, 1)
        start = round(top / max(self.count - room, 1) * (room - length))
        in_view = range(top, min(top + room, self.count))
        for y, row in enumerate(self.rows(in_view, p, width - 1)):
            index, line = top + y, Segment.adjust_line_length(row, width - 1, p.text)
            if index == self.cursor and self.has_focus:
                line = [Segment(part.text, p.chosen) for part in line]
            elif index == self.cursor:
                line = list(Segment.apply_style(line, post_style=p.resting_cursor))
            if self.count > room:
                line.append(
                    Segment("▐", p.muted) if start <= y < start + length else Segment("▕", p.faint)
                )
            block.append(line)
        return block

    def action_move(self, rows: int) -> None:
        if self.count:
            self._follows_cursor = True
            self.choose(min(max(self.cursor + rows, self.first_row), self.count - 1))

    def action_page(self, pages: int) -> None:
        self.action_move(pages * self._room)

    def action_end(self, is_last: int) -> None:
        self.action_move(self.count if is_last else -self.count)

    def _show_from(self, top: int) -> None:
        self._top, self._follows_cursor = top, False
        self.redraw()

    def on_mouse_scroll_down(self) -> None:
        self._show_from(self._top + 3)

    def on_mouse_scroll_up(self) -> None:
        self._show_from(self._top - 3)

    def on_mouse_down(self, event: events.MouseDown) -> None:
        x, y = event.get_content_offset_capture(self)
        index = self._top + y - self.header_height
        if x == self.size.width - 1 and self.count > self._room:
            self.capture_mouse()
            self._drag_bar(y)
        elif y >= self.header_height and index < self.count:
            self.choose(index)

    def on_click(self, event: events.Click) -> None:
        if event.chain == 2 and self.count:
            self.activate()

    def on_mouse_move(self, event: events.MouseMove) -> None:
        if self.app.mouse_captured is self:
            self._drag_bar(event.get_content_offset_capture(self).y)

    def on_mouse_up(self) -> None:
        self.release_mouse()

    def _drag_bar(self, y: int) -> None:
        share = (y - self.header_height) / max(self._room - 1, 1)
        self._show_from(round(share * (self.count - self._room)))
