"""Editing a sheet as a text editor does. The cursor may stand beyond the end of a line."""

import numpy as np

from ....data import limits
from ....data.user.sheet import Sheet, sheet_from, sheet_lines
from .drawing import Cell, extended

_GROWTH = 10  # cells at a time, so that the screen is not laid out again at every key


def edited(
    sheet: Sheet, cursor: Cell, typed: str = "", before: int = 0, after: int = 0
) -> tuple[Sheet, Cell]:
    """Put `typed` in place of so many characters before and after the cursor, which follows it."""
    lines, (row, column) = sheet_lines(sheet), cursor
    head = "\n".join([*lines[:row], lines[row][:column].ljust(column)])
    tail = "\n".join([lines[row][column:], *lines[row + 1 :]])
    head = head[: max(len(head) - before, 0)] + typed
    cursor = head.count("\n"), len(head.rpartition("\n")[2])
    result = sheet_from((head + tail[after:]).rstrip().split("\n"), "The drawing")
    needed = np.maximum(result.shape, np.add(cursor, 1))
    shape = np.where(needed > sheet.shape, needed + _GROWTH - 1, sheet.shape)
    return extended(result, shape.clip(max=limits.PICTURE_SIDE).tolist()), cursor


def line_end(sheet: Sheet, row: int) -> Cell:
    return row, len(sheet_lines(sheet)[row])
