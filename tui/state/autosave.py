"""Keeps the drawing on disk as it is made, so that a closed terminal loses nothing."""

from collections.abc import Callable
from itertools import islice

from ...data.dataset import Picture
from ...data.errors import InputError
from ...data.pictures.ascii import picture_text
from ...data.user.collection import readable_drawings
from ...data.user.home import new_unsaved_drawing, store, unsaved_drawings, when_changed
from .writer import Writer

_MOST_LISTED = 100


class Autosave:
    """Each copy of the app writes to a file of its own."""

    def __init__(self, complain: Callable[[InputError], None]) -> None:
        self._path = new_unsaved_drawing()
        self._writer = Writer("The drawing", complain)

    def keep(self, picture: Picture) -> None:
        path = self._path
        self._writer.write(path, lambda: store(path, picture_text(picture)))

    def start_another(self) -> None:
        """The drawing so far stays among the earlier ones."""
        self._path = new_unsaved_drawing()

    def close(self) -> None:
        self._writer.close()

    @staticmethod
    def latest() -> Picture | None:
        return next((picture for _, picture in readable_drawings(unsaved_drawings())), None)

    def earlier(self) -> list[tuple[str, Picture]]:
        """When each was last changed, and the picture; the newest first."""
        return [
            (when_changed(path), picture)
            for path, picture in islice(readable_drawings(unsaved_drawings()), _MOST_LISTED)
            if path != self._path and picture.any()
        ]
