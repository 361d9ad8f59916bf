"""The picture being drawn, with its history. It knows nothing of the screen."""

from collections import deque

import numpy as np

from ...data.classic import CLASSIC_SHAPE
from ...data.dataset import Picture
from ...data.errors import InputError
from ...data.pictures.grid import crop_to_ink, fit_to_grid

Cell = tuple[int, int]  # row, column
_UNDO_STEPS = 200


class Drawing:
    """`picture` is replaced, never changed in place, so earlier ones can simply be kept."""

    def __init__(self) -> None:
        self.picture: Picture = np.zeros(CLASSIC_SHAPE, np.uint8)
        self.grid = CLASSIC_SHAPE
        self._past: deque[Picture] = deque(maxlen=_UNDO_STEPS)
        self._future: list[Picture] = []
        self._example: Picture | None = None
        self._gesture_start: Picture | None = None

    @property
    def is_example(self) -> bool:
        """Whether it is only there to invite, so that the first stroke takes its place."""
        return self.picture is self._example

    def show_example(self, picture: Picture) -> None:
        """Unless there is, or has been, a drawing."""
        if self.is_example or not (self.picture.any() or self._past):
            self.picture = self._example = self._on_grid(picture)

    def begin(self) -> None:
        """What changes from here on is one step to undo."""
        self._gesture_start = self.picture

    def change(self, picture: Picture) -> None:
        if np.array_equal(picture, self.picture) and not self.is_example:
            return
        if self._gesture_start is not None:
            self._past.append(self._gesture_start)
            self._gesture_start = None
        self._future.clear()
        self.picture = picture

    def load(self, picture: Picture) -> None:
        self.begin()
        self.change(self._on_grid(picture))

    def clear(self) -> None:
        self.load(np.zeros((0, 0), np.uint8))

    def set_grid(self, shape: tuple[int, int]) -> None:
        if shape != self.grid:
            self.grid = shape
            was_example, self.picture = self.is_example, self._on_grid(self.picture)
            self._example = self.picture if was_example else None

    def undo(self) -> None:
        if self._past:
            self._future.append(self.picture)
            self.picture = self._on_grid(self._past.pop())
            self.begin()

    def redo(self) -> None:
        if self._future:
            self._past.append(self.picture)
            self.picture = self._on_grid(self._future.pop())
            self.begin()

    def _on_grid(self, picture: Picture) -> Picture:
        """The canvas grows where the ink needs it to: ink is never cut off."""
        try:
            return fit_to_grid(picture, self.grid, "")
        except InputError:
            rows, columns = np.maximum(crop_to_ink(picture).shape, self.grid).tolist()
            return fit_to_grid(picture, (rows, columns), "")


def stroked(picture: Picture, start: Cell, end: Cell, ink: int, size: int) -> Picture:
    """With an unbroken line from `start` to `end`, made by a square brush."""
    result = picture.copy()
    steps = max(abs(end[0] - start[0]), abs(end[1] - start[1])) + 1
    for row, column in (
        np.rint(np.linspace(start, end, steps)).astype(int) - (size - 1) // 2
    ).tolist():
        result[max(row, 0) : max(row + size, 0), max(column, 0) : max(column + size, 0)] = ink
    return result


def shifted(picture: Picture, down: int, right: int) -> Picture:
    """Moved as far that way as the edges allow."""
    rows, columns = np.nonzero(picture)
    if not len(rows):
        return picture
    down = min(max(down, -rows.min()), picture.shape[0] - 1 - rows.max())
    right = min(max(right, -columns.min()), picture.shape[1] - 1 - columns.max())
    return np.roll(picture, (down, right), axis=(0, 1))
