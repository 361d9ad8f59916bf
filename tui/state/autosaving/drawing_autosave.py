"""Keeps the drawing on disk as it is made, so that a closed terminal loses nothing."""

from collections.abc import Callable
from itertools import islice
from typing import NamedTuple

from ....data.errors import InputError
from ....data.user.collection import unsaved_sheets
from ....data.user.home import new_unsaved_drawing, store, when_changed
from ....data.user.sheet import Sheet, sheet_text
from .writer import Writer

_MOST_LISTED = 100


class EarlierDrawing(NamedTuple):
    when: str
    sheet: Sheet


class Autosave:
    """Each copy of the app writes to a file of its own."""

    def __init__(self, complain: Callable[[InputError], None]) -> None:
        self._path = new_unsaved_drawing()
        self._writer = Writer("The drawing", complain)

    def keep(self, sheet: Sheet) -> None:
        path = self._path
        self._writer.write(path, lambda: store(path, sheet_text(sheet)))

    def start_another(self) -> None:
        """The drawing so far stays among the earlier ones."""
        self._path = new_unsaved_drawing()

    def close(self) -> None:
        self._writer.close()

    @staticmethod
    def latest() -> Sheet | None:
        return next((sheet for _, sheet in unsaved_sheets()), None)

    def earlier(self) -> list[EarlierDrawing]:
        """List them with the newest first."""
        return [
            EarlierDrawing(when_changed(path), sheet)
            for path, sheet in islice(unsaved_sheets(), _MOST_LISTED)
            if path != self._path and sheet.any()
        ]
