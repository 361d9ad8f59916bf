"""Keeps the drawing on disk as it is made, so that a closed terminal loses nothing."""

import time
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from pathlib import Path

from ..data.dataset import Picture
from ..data.errors import InputError
from ..data.home import new_unsaved_drawing, store, unsaved_drawings
from ..data.pictures.ascii import picture_text, read_picture

_MOST_LISTED = 100


class Autosave:
    """Each copy of the app writes to a file of its own, off the screen's thread."""

    def __init__(self, complain: Callable[[InputError], None]) -> None:
        self._path = new_unsaved_drawing()
        self._complain, self._has_complained = complain, False
        self._waiting: dict[Path, Picture] = {}
        self._writer = ThreadPoolExecutor(1)

    def keep(self, picture: Picture) -> None:
        self._waiting[self._path] = picture
        self._writer.submit(self._write, self._path)

    def start_another(self) -> None:
        """The drawing so far stays among the earlier ones."""
        self._path = new_unsaved_drawing()

    def close(self) -> None:
        self._writer.shutdown()

    def _write(self, path: Path) -> None:
        if (picture := self._waiting.pop(path, None)) is None:
            return  # an earlier call has already written the newest
        try:
            store(path, picture_text(picture))
        except InputError as error:
            if not self._has_complained:
                self._has_complained = True
                self._complain(InputError(f"The drawing is not being kept safe. {error}"))

    @staticmethod
    def latest() -> Picture | None:
        for path in unsaved_drawings()[:1]:
            with suppress(InputError):
                return read_picture(path)
        return None

    def earlier(self) -> list[tuple[str, Picture]]:
        """When each was last changed, and the picture; the newest first."""
        found = []
        for path in unsaved_drawings()[:_MOST_LISTED]:
            with suppress(InputError, OSError):
                if path != self._path and (picture := read_picture(path)).any():
                    when = time.strftime("%Y-%m-%d %H:%M:%S", time.localtime(path.stat().st_mtime))
                    found.append((when, picture))
        return found
