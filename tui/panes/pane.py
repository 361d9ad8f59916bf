"""What the three panes have in common."""

from textual import events
from textual.content import Content
from textual.widget import Widget

from ...engine.training.snapshot import Snapshot


class Pane(Widget):
    """Shows a snapshot. It holds no training state, and asks for changes by message."""

    def __init__(self, snapshot: Snapshot) -> None:
        super().__init__()
        self.snapshot, self._title = snapshot, ""

    def show(self, snapshot: Snapshot) -> None:
        raise NotImplementedError

    @property
    def main_widget(self) -> Widget:
        """Where the focus goes."""
        raise NotImplementedError

    @property
    def heading(self) -> str:
        return type(self).__name__.replace("Pane", " pane")

    @property
    def with_keys(self) -> list[Widget]:
        """The widgets whose keys the help lists."""
        return [self, self.main_widget]

    def set_title(self, title: str) -> None:
        if title != self._title:  # setting it repaints the whole pane
            self._title, self.border_title = title, Content(title)

    def on_mouse_down(self, event: events.MouseDown) -> None:
        if not self.has_focus_within:
            self.screen.set_focus(self.main_widget)
