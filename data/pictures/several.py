"""A file of several pictures: with blank lines or titles between them, stacked, or one a row."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import groupby

import numpy as np

from ..dataset import Ink, Picture
from ..errors import InputError
from ..text import counted
from .ascii import PictureReader
from .glyphs import is_filled, is_title, separated_cells, split_lines, stacked_rows
from .grid import crop_to_ink
from .shape_flag import Shape
from .shape_signs import row_shape, rows_run_on, stacked_height

_LEAST_HEIGHT = 5
_HEAD = 50_000  # characters


@dataclass(frozen=True)
class Several:
    pictures: list[Picture]
    note: str
    titles: Sequence[str] = ()  # one for each picture, or none
    are_rows: bool = False


class ShapeNeeded(InputError):
    """The file shows signs of several pictures, but not their size."""


def find_several(
    text: str, name: str, reader: PictureReader, shape: Shape | None, likely: Shape | None = None
) -> Several | None:
    """None for one picture, or for no picture. `shape` is the user's word, `likely` a model's."""
    if len(text) > _HEAD and not _starts_like_pictures(text, reader.ink, bool(shape or likely)):
        return None
    lines = split_lines(text)
    apart = _set_apart(lines, name, reader)
    if apart and (not shape or apart.titles or len(apart.pictures[0]) == shape[0]):
        return apart
    try:
        grid, is_separated = _grid(lines, name, reader)
    except InputError:
        return None
    if shape:
        return _cut(grid, shape, name, len(lines))
    rows, columns = grid.shape
    if likely and _suits(grid, likely):
        return _cut(grid, likely, name, len(lines))
    if is_separated and (found := row_shape(grid)):
        return _cut(grid, found, name, len(lines))
    if height := stacked_height(grid, could_be_table=is_separated):
        raise ShapeNeeded(
            f"{name}: its {counted(rows, 'line')} look like several pictures, one below another. "
            f"Give the size of each as rows x columns, such as --shape {height}x{columns}."
        )
    return None


def _starts_like_pictures(text: str, ink: Ink | None, has_size: bool) -> bool:
    """Spares a large table a second reading, cell by cell."""
    lines, reader = split_lines(text[:_HEAD])[:-1], PictureReader(ink)
    if len(lines) < 10:
        return False  # far wider than a picture
    if _titled_blocks(lines)[1]:
        return True
    try:
        grid, is_separated = _grid(lines, "", reader)
    except InputError:
        return False
    return has_size or not is_separated or bool(row_shape(grid)) or rows_run_on(grid > 0)


def _suits(grid: Picture, shape: Shape) -> bool:
    (rows, columns), (height, width) = grid.shape, shape
    is_stack = columns == width and rows % height == 0 and len(crop_to_ink(grid)) > 2 * height
    return is_stack or columns == height * width


def _grid(lines: list[str], name: str, reader: PictureReader) -> tuple[Picture, bool]:
    """All the lines as one picture, and whether they have separated cells."""
    rows, cells = stacked_rows(lines), separated_cells(lines[-50:])
    return reader.parse_stacked(rows, name), cells is not None


def _cut(grid: Picture, shape: Shape, name: str, lines: int) -> Several | None:
    (rows, columns), (height, width) = grid.shape, shape
    if columns == height * width and height > 1:
        pictures, way = grid.reshape(rows, height, width), "one a row"
    elif columns > height * width or (rows <= height and not grid[:, width:].any()):
        return None  # a table with a label in each row, or one picture
    else:
        count = -(-rows // height)
        # Blank lines at the end are often trimmed, but then there are others, above.
        is_whole = rows % height == 0 or lines >= count * height or not grid.any(axis=1).all()
        if grid[:, width:].any() or columns < 0.75 * width or not is_whole:
            raise InputError(
                f"{name}: its {counted(rows, 'line')} of {counted(columns, 'pixel')} do not make "
                f"pictures of {height} x {width}. --shape is rows x columns."
            )
        spare = (0, count * height - rows), (0, max(width - columns, 0))
        pictures = np.pad(grid[:, :width], spare).reshape(count, height, width)
        way = "one below another"
    note = f"It is cut into {counted(len(pictures), 'picture')} of {height} x {width}, {way}."
    return Several(list(pictures), note, are_rows=way == "one a row")


def _set_apart(lines: list[str], name: str, reader: PictureReader) -> Several | None:
    """Blocks of lines, with a title above each or blank lines between them."""
    blocks, titles = _titled_blocks(lines)
    if not titles:
        blocks = [list(block) for has_ink, block in groupby(lines, is_filled) if has_ink]
    if len(blocks) < 2 or not (titles or _are_whole_pictures(blocks, lines)):
        return None
    try:
        pictures = [reader.parse("\n".join(block), name) for block in blocks]
    except InputError:
        return None  # read as one, the message has the right line
    between = "titles" if titles else "blank lines"
    return Several(pictures, f"It is cut at its {between} into {len(pictures):,} pictures.", titles)


def _titled_blocks(lines: list[str]) -> tuple[list[list[str]], list[str]]:
    filled = [at for at, line in enumerate(lines) if is_filled(line)]
    starts = []
    for place, at in enumerate(filled):
        below = [lines[each] for each in filled[place + 1 : place + 1 + _LEAST_HEIGHT]]
        if len(below) == _LEAST_HEIGHT and is_title(lines[at], below):
            starts.append(at)
        elif not starts:
            break
    if len(starts) < 2:
        return [], []
    ends = [*starts[1:], len(lines)]
    blocks = [lines[start + 1 : end] for start, end in zip(starts, ends, strict=True)]
    return blocks, [lines[at].strip(" \t,;:#=-/[]\"'") for at in starts]


def _are_whole_pictures(blocks: list[list[str]], lines: list[str]) -> bool:
    """As opposed to the pieces of one, such as `=`, or a stroke with a gap in it."""
    heights = [len(block) for block in blocks]
    if min(heights) < (_LEAST_HEIGHT if len(set(heights)) > 1 else 3):
        return False
    if not any(
        " " in line.rstrip() for block in blocks for line in separated_cells(block) or block
    ):
        # Where blanks are written out, an empty line is no part of a picture.
        return any(len(set(line.strip())) > 1 for line in lines)
    if len(blocks) > 2:
        return min(heights) >= _LEAST_HEIGHT and (len(set(heights)) == 1 or sum(heights) > 32)
    # Two alike, each starting at the left edge as a font's glyphs do, or each too tall for a half.
    is_font = heights[0] == heights[1] and all(any(line[0] != " " for line in b) for b in blocks)
    return (is_font and heights[0] >= _LEAST_HEIGHT) or (min(heights) >= 10 and sum(heights) > 24)
