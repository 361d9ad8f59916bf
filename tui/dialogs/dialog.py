"""The frame around every dialog: a title, a body, and its keys."""

from collections.abc import Callable, Iterable
from pathlib import Path
from typing import Any, TypeVar, cast

from rich.text import Text
from textual import events
from textual.app import App, ComposeResult
from textual.binding import Binding
from textual.containers import Vertical
from textual.content import Content
from textual.screen import ModalScreen
from textual.widget import Widget
from textual.widgets import Static

from ...data.text import printable
from ..state.training.bench import Bench
from ..text.tables import Table
from ..widgets.chips import KeyBar

Result = TypeVar("Result")


class Dialog(ModalScreen[Result | None]):
    CSS_PATH = Path(__file__).with_name("dialogs.tcss")  # not parsed until the first one opens
    BINDINGS = [
        Binding("escape", "close", "close"),
        Binding("ctrl+c", "close", "close", show=False),
    ]

    def __init__(self, title: str) -> None:
        super().__init__()
        self._title = printable(title)

    def ask(
        self,
        app: App[Any],
        then: Callable[[Result], object] | None = None,
        suits_any_data: bool = False,
    ) -> None:
        """Show it, and hand its answer, if it gets one, to `then`.

        Keys that were typed before it opened may yet replace the data that it asks about.
        """
        bench = cast(Bench, app.screen_stack[0])
        ticket = bench.ticket

        def closed(result: Result | None) -> None:
            if then and result is not None and (suits_any_data or bench.still_shows(ticket)):
                then(result)

        app.push_screen(self, closed)

    def body(self) -> Iterable[Widget]:
        raise NotImplementedError

    def compose(self) -> ComposeResult:
        frame = Vertical(*self.body(), KeyBar(), classes="frame")
        frame.border_title = Content(self._title)
        yield frame

    def on_resize(self) -> None:
        # The part that scrolls gets what the frame, the keys and a message leave over.
        spare = self.size.height - (6 if self.query(".message") else 3)
        for part in self.query("VerticalScroll, OptionList"):
            part.styles.max_height = max(spare, 3)

    def answer(self, result: Result | None) -> None:
        if self.is_active:  # a second press may arrive before the first has closed it
            self.dismiss(result)

    def after_typing(self, act: Callable[[], object]) -> None:
        """Keys typed in a burst may still be on their way to the focused box."""
        (self.focused or self).call_later(self.call_later, act)

    def action_close(self) -> None:
        self.answer(None)

    def on_click(self, event: events.Click) -> None:
        if event.widget is self:
            self.action_close()


class Remark(Static):
    """A dialog's line of help, or its complaint."""

    def __init__(self) -> None:
        super().__init__(classes="message")

    def say(self, text: str, is_error: bool = False) -> None:
        self.update(Content("\n".join(map(printable, text.split("\n")))))
        self.set_class(is_error, "-error")


def shown(part: str | Table, classes: str = "") -> Static:
    """Users' text, or a table of it, as a widget that reads no markup in it."""
    if isinstance(part, Table):
        return Static(part.for_rich(), classes=f"table {classes}")
    return Static(Text(printable(part)), classes=classes)
