"""What the dialogs may ask of the main screen."""

from collections.abc import Callable, Iterable, Sequence
from typing import Any, Protocol

from textual.binding import BindingType

from ....data.dataset import Picture
from ....data.user.sheet import Sheet
from ....engine.training.snapshot import Snapshot
from ..autosaving.drawing_autosave import EarlierDrawing
from .session import Ticket
from .trainer import Trainer


class Bench(Protocol):
    snapshot: Snapshot
    ticket: Ticket  # of the run on the screen
    trainer: Trainer

    @property
    def app(self) -> Any: ...
    @property
    def is_active(self) -> bool: ...
    @property
    def drawing(self) -> tuple[Sheet, bool]:
        """The canvas, and whether the user is at it."""
        ...

    def still_shows(self, ticket: Ticket) -> bool: ...
    def open_picture(self, text: str | Picture, name: str) -> None: ...
    def earlier_drawings(self) -> list[EarlierDrawing]: ...
    def after_proof(self) -> Callable[[bool], None]: ...
    def pane_keys(self) -> Sequence[tuple[str, Iterable[BindingType]]]: ...
