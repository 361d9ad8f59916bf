"""Which panes show at this size of terminal, and which of them has the keys."""

from textual import events
from textual.app import ComposeResult
from textual.binding import BindingType
from textual.containers import Horizontal
from textual.screen import Screen
from textual.widgets import Static

from ..data.user.home import preferences, remember
from ..engine.training.snapshot import Snapshot
from .panes.data import DataPane
from .panes.draw import DrawPane
from .panes.pane import Pane
from .panes.train import TrainPane
from .tour.bar import TourBar
from .widgets.chips import KeyBar
from .widgets.status_bar import Status, StatusBar

SMALLEST, TWO_PANES, THREE_PANES = (80, 24), 100, 120
_ROOM_TO_SPARE = 156  # columns, from which the canvas has two for each pixel


class Layout(Screen[None]):
    AUTO_FOCUS = ""

    def __init__(self, snapshot: Snapshot) -> None:
        super().__init__()
        self.snapshot = snapshot
        self.data, self.train = DataPane(self.snapshot), TrainPane(self.snapshot)
        self.draw = DrawPane(self.snapshot)
        self.panes: list[Pane] = [self.data, self.train, self.draw]
        self.current: Pane = self.train
        self._beside_draw: Pane = self.train
        self.is_zoomed = False
        self.status, self.tour = StatusBar(Status(self.snapshot)), TourBar()
        self._keys = KeyBar()
        self._too_small = Static(id="too-small")
        self.draw.pictures.canvas.as_blocks = preferences().get("blocks") is True

    def compose(self) -> ComposeResult:
        self._arrange()
        yield self.status
        yield Horizontal(*self.panes, self._too_small, id="panes")
        yield self.tour
        yield self._keys

    def on_resize(self) -> None:
        self._arrange()

    @property
    def shown_panes(self) -> list[Pane]:
        """With room for two, the Draw pane stays, beside whichever other was used last.

        A list of pictures always has it, since the pictures show nowhere else.
        """
        width = self.app.size.width
        is_browsing = self.current is self.data and bool(self.snapshot.dataset.shape)
        if self.is_zoomed or (width < TWO_PANES and not is_browsing):
            return [self.current]
        return self.panes if width >= THREE_PANES else [self._beside_draw, self.draw]

    def _arrange(self) -> None:
        width, height = self.app.size
        self._too_small.display = is_tiny = width < SMALLEST[0] or height < SMALLEST[1]
        if is_tiny:
            needed = "{} x {}".format(*SMALLEST)
            self._too_small.update(
                f"This terminal is {width} x {height}.\nPlease make it at least {needed}."
            )
        if self.current is not self.draw:
            self._beside_draw = self.current
        shown = self.shown_panes
        self.set_class(len(shown) == 1, "-one-pane")
        self.set_class(len(shown) == 2, "-two-panes")
        self.set_class(width >= _ROOM_TO_SPARE, "-room-to-spare")
        for pane in self.panes:
            pane.display = not is_tiny and pane in shown
        if not is_tiny and self.is_mounted and not self.current.has_focus_within:
            self.set_focus(self.current.main_widget)
        self._show_status()

    def show_pane(self, pane: Pane) -> None:
        self.current = pane
        self._arrange()

    def on_descendant_focus(self, event: events.DescendantFocus) -> None:
        self.current = next((pane for pane in self.panes if pane.has_focus_within), self.current)

    def pane_keys(self) -> list[tuple[str, list[BindingType]]]:
        """The present pane's first."""
        panes = sorted(self.panes, key=lambda pane: pane is not self.current)
        return [
            (pane.heading, [key for each in pane.with_keys for key in each.BINDINGS])
            for pane in panes
        ]

    def action_pane(self, number: int) -> None:
        self.show_pane(self.panes[number - 1])

    def action_next_pane(self, step: int) -> None:
        """Tab goes through the panes, hidden or not, and through the Train pane's two parts."""
        stops = [(pane, pane.main_widget) for pane in self.panes]
        stops.insert(2, (self.train, self.train.model))
        here = next((at for at, (_, widget) in enumerate(stops) if widget is self.focused), 0)
        pane, widget = stops[(here + step) % len(stops)]
        self.show_pane(pane)
        self.set_focus(widget)

    def action_zoom(self) -> None:
        self.is_zoomed = not self.is_zoomed
        self._arrange()

    def action_blocks(self) -> None:
        canvas = self.draw.pictures.canvas
        canvas.as_blocks = not canvas.as_blocks
        remember("blocks", canvas.as_blocks)
        canvas.redraw()

    def _show_status(self) -> None:
        """The top line names the panes that show."""
        raise NotImplementedError
