"""Cuts a file into its pictures: at titles or blank lines, from a stack, or one a row."""

import math
from collections.abc import Sequence
from contextlib import suppress
from itertools import groupby, islice
from typing import NamedTuple

import numpy as np

from .. import limits
from ..dataset import Picture
from ..errors import Choice, InputError, Unclear
from ..infer.picture_shape import row_shape, stacked_height
from ..pictures.ascii import PictureReader
from ..pictures.glyphs import (
    is_filled,
    is_title,
    separated_cells,
    split_lines,
    stacked_rows,
)
from ..pictures.grid import crop_to_ink
from ..schema import Shape
from ..table import Pictures
from ..text import counted
from . import File

_LEAST_HEIGHT = 5  # of each of several pictures, unless they are all of one height


class Several(NamedTuple):
    pictures: Pictures
    how: str
    titles: Sequence[str] = ()  # one for each picture, or none


def cut_into_pictures(file: File, reader: PictureReader) -> Several | None:
    """Try each way to cut the file into pictures, and return None if it is just one."""
    name, shape, lines = file.name, file.options.picture_shape, split_lines(file.text)
    longest = max(map(len, lines), default=0)
    # Looking for labels would make each of a thousand ordinary pictures search its folder.
    usual_height = file.like.shape[0] if file.like and file.like.shape else 0
    is_tall = len(lines) > 1.5 * max(longest, usual_height)
    may_be_stack = file.options.labels or is_tall or len(file.content) > 8192
    count = file.labels.count if may_be_stack or "images" in file.path.name.lower() else None
    apart = _set_apart(lines, name, reader, count, file.options.labels is not None)
    if apart and (not shape or apart.titles or len(apart.pictures[0]) == shape[0]):
        return apart
    rows = stacked_rows(lines)
    try:
        grid = reader.parse_stacked(rows, name)
    except InputError:
        if len(lines) > limits.PICTURE_SIDE:
            raise
        return None  # read as one, the message has the right line
    is_separated = separated_cells(lines[-50:]) is not None
    if not shape and count:
        stack = _unstack(grid, len(rows), count, name, file.labels.name)
        height = counted(stack.shape[1], "line")
        return Several(stack, f"into pictures of {height}, one for each label")
    likely = file.like and file.like.shape
    shape = shape or (likely if likely and _suits(grid, likely) else None)
    if shape := shape or (row_shape(grid) if is_separated else None):
        return _cut(grid, shape, name, len(lines))
    if height := stacked_height(grid, could_be_table=is_separated):
        size = f"{height}x{grid.shape[1]}"
        raise Unclear(
            f"{name}: its {counted(len(grid), 'line')} look like several pictures, "
            "one below another.",
            [Choice({"shape": size}, "if that is the size of each, in rows x columns")],
            f"Give the size of each, such as --shape {size}, and their labels with --labels FILE."
            + f" If it is a table, give --label {grid.shape[1]}." * is_separated,
        )
    return None


def _suits(grid: Picture, shape: Shape) -> bool:
    (rows, columns), (height, width) = grid.shape, shape
    is_stack = columns == width and rows % height == 0 and len(crop_to_ink(grid)) > 2 * height
    return is_stack or columns == height * width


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
    how = f"into {counted(len(pictures), 'picture')} of {height} x {width}, {way}"
    return Several(pictures, how)


def _set_apart(
    lines: list[str], name: str, reader: PictureReader, count: int | None, is_count_given: bool
) -> Several | None:
    """Cut the lines into blocks that have a title above each, or blank lines between them."""
    blocks, titles = titled_blocks(lines)
    if not titles:
        blocks = [list(block) for has_ink, block in groupby(lines, is_filled) if has_ink]
        # A stack's blank rows belong to its pictures.
        is_stack = count and (len(blocks) != count or not (is_count_given or len(lines) % count))
        if len(blocks) < 2 or is_stack or not _are_whole_pictures(blocks, lines):
            return None
    with suppress(InputError):
        pictures = [reader.parse("\n".join(block), name) for block in blocks]
        between = "titles" if titles else "blank lines"
        return Several(pictures, f"at its {between} into {len(pictures):,} pictures", titles)
    return None


def titled_blocks(lines: list[str]) -> tuple[list[list[str]], list[str]]:
    first, *below = list(islice(filter(is_filled, lines), 1 + _LEAST_HEIGHT)) or [""]
    if not is_title(first, below or [""]):
        return [], []
    filled = [at for at, line in enumerate(lines) if is_filled(line)]
    starts = []
    for place, at in enumerate(filled):
        below = [lines[each] for each in filled[place + 1 : place + 1 + _LEAST_HEIGHT]]
        if len(below) == _LEAST_HEIGHT and is_title(lines[at], below):
            starts.append(at)
    if len(starts) < 2:
        return [], []
    ends = [*starts[1:], len(lines)]
    blocks = [lines[start + 1 : end] for start, end in zip(starts, ends, strict=True)]
    return blocks, [lines[at].strip(" \t,;:#=-/[]\"'") for at in starts]


def _are_whole_pictures(blocks: list[list[str]], lines: list[str]) -> bool:
    """Tell whole pictures from the pieces of one, such as `=` or a stroke with a gap in it."""
    heights = [len(block) for block in blocks]
    if min(heights) < (_LEAST_HEIGHT if len(set(heights)) > 1 else 3):
        return False
    rows = (row for block in blocks for row in separated_cells(block) or block)
    if not any(" " in row.rstrip() for row in rows):
        # Where blanks are written out, an empty line is no part of a picture.
        return any(len(set(line.strip())) > 1 for line in lines)
    if len(blocks) > 2:
        return min(heights) >= _LEAST_HEIGHT and (len(set(heights)) == 1 or sum(heights) > 32)
    # Two alike, each starting at the left edge as a font's glyphs do, or each too tall for a half.
    is_font = heights[0] == heights[1] and all(any(line[0] != " " for line in b) for b in blocks)
    return (is_font and heights[0] >= _LEAST_HEIGHT) or (min(heights) >= 10 and sum(heights) > 24)


def _unstack(rows: Picture, lines: int, count: int, name: str, labels_name: str) -> Picture:
    """Cut `rows` into `count` pictures. Blank lines at the file's end may be lost or extra."""
    inked = np.flatnonzero(rows.any(axis=1))
    used = int(inked[-1]) + 1 if inked.size else lines
    lines = max(lines, len(rows))
    height = math.ceil(used / count)
    if lines % count == 0 and used > lines // count * (count - 1):
        height = lines // count
    reaches_last = used > height * (count - 1) or lines >= height * count
    is_exact = height * count in (lines, lines - 1, len(rows))
    if not reaches_last or height < 2 or _is_miscut(rows[:used], height, is_exact):
        raise InputError(
            f"{name}: its {counted(lines, 'line')} do not make one picture "
            f"for each of the {counted(count, 'label')} in {labels_name}."
        )
    limits.check_limit(name, height, limits.PICTURE_SIDE, "picture rows")
    # Editors add and trim trailing spaces, which must not turn 28 x 28 into 28 x 27.
    is_square = abs(rows.shape[1] - height) <= height // 8 and not rows[:, height:].any()
    width = height if is_square else rows.shape[1]
    stack = np.zeros((count * height, width), np.uint8)
    kept = rows[: count * height, :width]
    stack[: kept.shape[0], : kept.shape[1]] = kept
    return stack.reshape(count, height, width)


def _is_miscut(rows: Picture, height: int, is_exact: bool) -> bool:
    """The wrong number of labels can divide the lines too. Where the cuts fall gives it away."""
    crossed = np.minimum(rows[:-1], rows[1:]).max(axis=1)

    def cuts_ink(step: int, share: float) -> bool:
        cuts = crossed[step - 1 :: step]
        return int(np.count_nonzero(cuts)) > share * len(cuts)

    side = rows.shape[1]
    squares_fit = len(rows) > 3 * side and crossed.any() and not cuts_ink(side, 0.05)
    if squares_fit and height != side and (height % side == 0 or cuts_ink(height, 0.05)):
        return True
    return not is_exact and cuts_ink(height, 0.5)
