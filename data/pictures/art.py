"""Reads ASCII art as it looks: drawn, with its gaps closed, and filled in if it is an outline."""

import re
from collections import defaultdict
from collections.abc import Callable, Sequence
from typing import NamedTuple

import numpy as np

from ..dataset import Indices, Picture
from .characters import (
    CELL_HEIGHT,
    CELL_WIDTH,
    JOINTS,
    Mask,
    as_shading,
    as_stroke,
    bridge,
    is_box_line,
    is_stroke,
)
from .grid import ink_box
from .outlines import ROOM, closed, solid_strokes
from .scaling import resized
from .side_by_side import digit_columns

_HEIGHT, _MARGIN = 20, 4  # of a digit in the picture, as in MNIST
_NEAR, _FAR = 5.5, 11  # in pixels: the gap that any two strokes bridge, and that a joint bridges
_LATER_NEIGHBOURS = ((0, 1), (1, -1), (1, 0), (1, 1))
_STROKE_SHARE = 0.6  # of the characters; with fewer strokes than this, art is shaded
_SHADING_GAP = 4
_TILES = (r"(_/*)+", r"(_\|*)+", r"(_\\*)+", r"[<=>]+")
_LEAST_TILED_LINES = 5


class Art(NamedTuple):
    """The picture, and the line and the column of the text that its rows and columns come from."""

    picture: Picture
    lines: Indices
    columns: Indices


def read_art(lines: Sequence[str]) -> Art:
    """Draw lines of text. The picture is 28 pixels high."""
    lines = _without_tiles(lines)
    if is_shaded := _is_shaded(lines):
        drawn = typed = _typeset(_without_shadow(lines), as_shading)
    else:
        typed = _typeset(lines, as_stroke)
        drawn = typed | _bridges(lines)
    if not drawn.any():
        side = _HEIGHT + 2 * _MARGIN
        return Art(np.zeros((side, side), np.uint8), *np.zeros((2, side), np.intp))
    rows, _ = ink_box(drawn)
    digits, sources = [], []
    for columns in digit_columns(drawn):
        ink, characters = (np.pad(each[rows, columns], ROOM) for each in (drawn, typed))
        ink = closed(ink, _SHADING_GAP) if is_shaded else solid_strokes(ink, characters)
        ink = ink[ink_box(ink)]
        width = max(round(ink.shape[1] * _HEIGHT / len(ink)), 1)
        spare = max(_HEIGHT - width, 0) + 2 * _MARGIN
        sides = spare // 2, spare - spare // 2
        digits.append(np.pad(resized(ink, (_HEIGHT, width)), ((_MARGIN, _MARGIN), sides)))
        sources.append(np.pad(_cells(columns, width, CELL_WIDTH), sides, "edge"))
    return Art(
        np.rint(255 * np.hstack(digits)).astype(np.uint8),
        np.pad(_cells(rows, _HEIGHT, CELL_HEIGHT), _MARGIN, "edge"),
        np.hstack(sources),
    )


def _cells(pixels: slice, count: int, cell_size: int) -> Indices:
    return np.linspace(pixels.start, pixels.stop - 1, count).astype(np.intp) // cell_size


def _without_tiles(lines: Sequence[str]) -> Sequence[str]:
    """Art may spell each of its pixels with the same few characters, as in `_/_/_/` or `>==>`."""
    pieces = " ".join(lines).split()
    is_tiled = len(lines) >= _LEAST_TILED_LINES and any(
        all(re.fullmatch(tiles, piece) for piece in pieces) for tiles in _TILES
    )
    return [re.sub(r"\S", "#", line) for line in lines] if is_tiled else lines


def _is_shaded(lines: Sequence[str]) -> bool:
    # Round letters, brackets and small marks serve both kinds of art, and so tell nothing.
    marks = re.sub(r"""[\soO0+\[\].,'`"]""", "", "".join(lines))
    return sum(map(is_stroke, marks)) <= _STROKE_SHARE * len(marks)


def _without_shadow(lines: Sequence[str]) -> Sequence[str]:
    """Beside shading, upright and slanted lines draw a shadow, and so do the bars between them."""
    marks = set("".join(lines))
    shadow = {mark for mark in marks if is_box_line(mark) or mark in "|/\\"}
    blanks = dict.fromkeys(map(ord, shadow | {"_"} if shadow else ()), " ")
    return [line.translate(blanks) for line in lines]


def _typeset(lines: Sequence[str], shape: Callable[[str], Mask]) -> Mask:
    width = max(1, *map(len, lines))
    cells = np.array([[shape(character) for character in line.ljust(width)] for line in lines])
    return cells.swapaxes(1, 2).reshape(len(lines) * CELL_HEIGHT, -1)


def _bridges(lines: Sequence[str]) -> Mask:
    """Join the characters that the eye joins. A line enters and leaves a joint, and no more."""
    marks = {
        (row, column): mark
        for row, line in enumerate(lines)
        for column, mark in enumerate(line)
        if as_stroke(mark).any()
    }
    pairs = [
        (*bridge(mark, marks[other], down, across), (row, column), other)
        for (row, column), mark in marks.items()
        for down, across in _LATER_NEIGHBOURS
        if (other := (row + down, column + across)) in marks
    ]
    ink = np.zeros((len(lines) * CELL_HEIGHT, max(map(len, lines)) * CELL_WIDTH), bool)
    joined: dict[tuple[int, int], set[tuple[int, int]]] = defaultdict(set)
    for gap, pixels, here, there in sorted(pairs, key=lambda pair: pair[0]):
        has_joint = marks[here] in JOINTS or marks[there] in JOINTS
        are_loose = max(len(joined[here]), len(joined[there])) < 2
        if gap <= _NEAR or (gap <= _FAR and has_joint and are_loose):
            joined[here].add(there)
            joined[there].add(here)
            rows, columns = (pixels + np.multiply(here, (CELL_HEIGHT, CELL_WIDTH))).T
            ink[rows, columns] = True
    return ink
