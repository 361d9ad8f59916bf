"""Puts a picture on a grid of another size without losing ink."""

from collections.abc import Sequence

import numpy as np

from .. import limits
from ..dataset import Picture, Values
from ..errors import InputError


def crop_to_ink(picture: Values) -> Values:
    """Return the smallest rectangle that holds all the ink, which is 0 x 0 for a blank."""
    return picture[ink_box(picture)]


def fit_to_grid(picture: Picture, shape: tuple[int, int], name: str) -> Picture:
    """Ink that fits stays where it is. Ink that sticks out moves up to the top, or to the left."""
    rows, columns = ink_box(picture)
    ink = picture[rows, columns]
    height, width = ink.shape
    top, left = place_on_grid(rows, columns, shape, name)
    grid = np.zeros(shape, np.uint8)
    grid[top : top + height, left : left + width] = ink
    return grid


def place_on_grid(
    rows: slice, columns: slice, shape: tuple[int, int], name: str
) -> tuple[int, int]:
    """Return the top left corner for ink in these rows and columns. The export copies this."""
    height, width = rows.stop - rows.start, columns.stop - columns.start
    if height > shape[0] or width > shape[1]:
        raise InputError(
            f"{name}: its ink covers {height} x {width} (rows x columns), "
            f"which is larger than the grid of {shape[0]} x {shape[1]}."
        )
    # The classic pictures have no blank rows above them, but they do keep a margin on the left.
    return rows.start if rows.stop <= shape[0] else 0, min(columns.start, shape[1] - width)


def ink_box(picture: Values) -> tuple[slice, slice]:
    rows, columns = np.flatnonzero(picture.any(axis=1)), np.flatnonzero(picture.any(axis=0))
    if not rows.size:
        return slice(0, 0), slice(0, 0)
    return slice(rows[0], rows[-1] + 1), slice(columns[0], columns[-1] + 1)


def padded(pictures: Sequence[Picture] | Picture, where: str) -> Picture:
    """Put the pictures in one array, with blanks below and to the right of the smaller ones."""
    if isinstance(pictures, np.ndarray):
        return pictures
    height, width = map(max, zip(*{picture.shape for picture in pictures}, strict=True))
    if len(pictures) > 1:
        limits.check_size(where, len(pictures), height * width)
    stack = np.zeros((len(pictures), height, width), np.uint8)
    for place, picture in zip(stack, pictures, strict=True):
        place[: picture.shape[0], : picture.shape[1]] = picture
    return stack
