"""The sheet being drawn or typed on, with its history. It knows nothing of the screen."""

from collections import deque
from collections.abc import Sequence

import numpy as np

from ....data.classic import CLASSIC_SHAPE
from ....data.pictures.grid import ink_box, place_on_grid
from ....data.user.sheet import Sheet, has_typing

Cell = tuple[int, int]  # row, column
_UNDO_STEPS = 200


class Drawing:
    """`sheet` is replaced, never changed in place, so earlier ones can simply be kept."""

    def __init__(self) -> None:
        self.sheet: Sheet = np.zeros(CLASSIC_SHAPE, np.uint32)
        self.grid = CLASSIC_SHAPE
        self.has_tall_cells = False  # it was drawn with a cell for each pixel, not a square of two
        self._past: deque[Sheet] = deque(maxlen=_UNDO_STEPS)
        self._future: list[Sheet] = []
        self._example: Sheet | None = None
        self._gesture_start: Sheet | None = None

    @classmethod
    def of(cls, sheet: Sheet, grid: tuple[int, int]) -> "Drawing":
        """Return a drawing that starts as `sheet`, with nothing to undo."""
        drawing = cls()
        drawing.grid = grid
        drawing.sheet = drawing._on_grid(sheet)
        return drawing

    @property
    def is_edited(self) -> bool:
        return bool(self._past)

    @property
    def is_example(self) -> bool:
        """Whether it is only there to invite, so that the first stroke takes its place."""
        return self.sheet is self._example

    def for_reading(self, needs_grid: bool) -> Sheet:
        """Return it in the proportions that it has on screen, for a model that takes any size."""
        is_squat = self.has_tall_cells and not (needs_grid or has_typing(self.sheet))
        return self.sheet.repeat(2, axis=0) if is_squat else self.sheet

    def show_example(self, sheet: Sheet) -> None:
        """Unless there is, or has been, a drawing."""
        if self.is_example or not (self.sheet.any() or self._past):
            self.sheet = self._example = self._on_grid(sheet)

    def begin(self) -> None:
        """What changes from here on is one step to undo."""
        self._gesture_start = self.sheet

    def change(self, sheet: Sheet) -> None:
        if np.array_equal(sheet, self.sheet) and not self.is_example:
            return
        if self._gesture_start is not None:
            self._past.append(self._gesture_start)
            self._gesture_start = None
        self._future.clear()
        self.sheet, self._example = sheet, None

    def load(self, sheet: Sheet) -> None:
        self.has_tall_cells &= not sheet.any()
        self.begin()
        self.change(self._on_grid(sheet))

    def clear(self) -> None:
        self.load(np.zeros((0, 0), np.uint8))

    def set_grid(self, shape: tuple[int, int]) -> None:
        if shape != self.grid:
            self.grid = shape
            was_example, self.sheet = self.is_example, self._on_grid(self.sheet)
            self._example = self.sheet if was_example else None
            self._past = deque(map(self._on_grid, self._past), _UNDO_STEPS)
            self._future = list(map(self._on_grid, self._future))

    def undo(self) -> None:
        if self._past:
            self._future.append(self.sheet)
            self.sheet = self._past.pop()
            self.begin()

    def redo(self) -> None:
        if self._future:
            self._past.append(self.sheet)
            self.sheet = self._future.pop()
            self.begin()

    def _on_grid(self, sheet: Sheet) -> Sheet:
        """The canvas grows where the ink needs it to: ink is never cut off, nor text moved."""
        rows, columns = ink_box(sheet > 0)
        if has_typing(sheet):
            return extended(sheet[: rows.stop, : columns.stop], self.grid)
        ink = sheet[rows, columns]
        height, width = np.maximum(ink.shape, self.grid).tolist()
        top, left = place_on_grid(rows, columns, (height, width), "")
        return extended(np.pad(ink, ((top, 0), (left, 0))), (height, width))


def extended(sheet: Sheet, shape: Sequence[int]) -> Sheet:
    """Add blank cells below and to the right, until it is at least of this shape."""
    below, right = np.subtract(shape, sheet.shape).clip(min=0).tolist()
    return np.pad(sheet.astype(np.uint32), ((0, below), (0, right)))


def stroked(sheet: Sheet, start: Cell, end: Cell, ink: int, size: int) -> Sheet:
    """With an unbroken line from `start` to `end`, made by a square brush."""
    result = sheet.copy()
    steps = max(abs(end[0] - start[0]), abs(end[1] - start[1])) + 1
    for row, column in (
        np.rint(np.linspace(start, end, steps)).astype(int) - (size - 1) // 2
    ).tolist():
        result[max(row, 0) : max(row + size, 0), max(column, 0) : max(column + size, 0)] = ink
    return result


def shifted(sheet: Sheet, down: int, right: int) -> Sheet:
    """Moved as far that way as the edges allow."""
    rows, columns = np.nonzero(sheet)
    if not len(rows):
        return sheet
    down = min(max(down, -rows.min()), sheet.shape[0] - 1 - rows.max())
    right = min(max(right, -columns.min()), sheet.shape[1] - 1 - columns.max())
    return np.roll(sheet, (down, right), axis=(0, 1))
