"""The shape of each character, as ink in a cell that is twice as tall as it is wide."""

import unicodedata
from functools import cache
from itertools import pairwise

import numpy as np
from numpy.typing import NDArray

from ..dataset import Indices, Values

Mask = NDArray[np.bool_]

CELL_HEIGHT, CELL_WIDTH = 13, 7  # pixels; both are odd, so that a line can run through the middle

# A path is a list of points, each an x from 0 to 4 and a y from 0 to 8, counted from the top left.
# Strokes reach further than in a printed font, because the eye joins them to their neighbours.
_PATHS = {
    "|!¦lIi:;": "20 28",
    "_": "08 48",
    "-–—−": "04 44",
    "~": "02 42",
    "¯‾": "00 40",
    "=": "03 43 45 05 03",
    "/╱": "40 08",
    "\\╲": "00 48",
    "(": "30 13 15 38",
    ")": "10 33 35 18",
    "{": "30 14 38",
    "}": "10 34 18",
    "[": "40 20 28 48",
    "]": "00 20 28 08",
    "<": "41 04 47",
    ">": "01 44 07",
    "^": "04 21 44",
    "v": "04 27 44",
    "+*": "04 44 24 20 28",
    ".": "26 27",
    ",": "26 18",
    "·•oO0": "23 25",
    "'’‘": "20 23",
    "´": "30 13",
    "`": "10 33",
    '"': "10 13 33 30",
}
_PATH_OF = {character: path for characters, path in _PATHS.items() for character in characters}
JOINTS = "oO0.,·•'’‘´`"  # these stand for a corner or a curve, and so reach further
_ARMS = {"UP": "20", "DOWN": "28", "LEFT": "04", "RIGHT": "44"}
_LOW, _HIGH, _SHORT = ".,_", "'`\"^~¯‾´’‘", "acemnorsuvwxz"


def is_stroke(character: str) -> bool:
    """Say whether the character draws a line, as `/` does, or fills its cell, as `8` does."""
    return character in _PATH_OF or is_box_line(character)


def is_box_line(character: str) -> bool:
    return _name(character).startswith("BOX DRAWINGS")


@cache
def as_stroke(character: str) -> Mask:
    """Return the character as it looks among lines."""
    if not is_stroke(character):
        return as_shading(character)
    name = _name(character).replace("VERTICAL", "UP DOWN").replace("HORIZONTAL", "LEFT RIGHT")
    arms = " ".join(f"24 {end}" for word, end in _ARMS.items() if word in name.split())
    path = _PATH_OF.get(character) or arms or "24 24"
    scale = np.array([(CELL_WIDTH - 1) / 4, (CELL_HEIGHT - 1) / 8])
    cell = np.zeros((CELL_HEIGHT, CELL_WIDTH), bool)
    for start, end in pairwise(scale * (int(x), int(y)) for x, y in path.split()):
        x, y = _line(start, end).T
        cell[y, x] = True
    return cell


@cache
def bridge(first: str, second: str, down: int, across: int) -> tuple[float, Indices]:
    """Return the gap between two neighbours, and the pixels that would bridge it."""
    here = np.argwhere(as_stroke(first))
    there = np.argwhere(as_stroke(second)) + np.array([down * CELL_HEIGHT, across * CELL_WIDTH])
    gaps = np.linalg.norm(here[:, None] - there, axis=2)
    start, end = np.unravel_index(gaps.argmin(), gaps.shape)
    return float(gaps.min()), _line(here[start], there[end])


def _line(start: Values, end: Values) -> Indices:
    return np.rint(np.linspace(start, end, CELL_HEIGHT)).astype(np.intp)


@cache
def as_shading(character: str) -> Mask:
    """Return the part of its cell that the character darkens, in art that is shaded."""
    parts = _filled_parts(character)
    rows = np.arange(CELL_HEIGHT) * len(parts) // CELL_HEIGHT
    columns = np.arange(CELL_WIDTH) * len(parts[0]) // CELL_WIDTH
    return np.array(parts, bool)[rows][:, columns]


def _filled_parts(character: str) -> list[list[int]]:
    name = _name(character)
    if name.startswith("BRAILLE"):
        dots = ("14", "25", "36", "78")
        return [[dot in name for dot in row] for row in dots]
    if name.startswith("QUADRANT"):
        return [[f"{y} {x}" in name for x in ("LEFT", "RIGHT")] for y in ("UPPER", "LOWER")]
    if name.endswith("HALF BLOCK"):
        return [[y in name or x in name for x in ("LEFT", "RIGHT")] for y in ("UPPER", "LOWER")]
    if character in "[]":
        return [[character == "[", character == "]"]]
    if character.isspace():
        return [[0]]
    if character in _LOW:
        return [[0], [0], [1]]
    if character in _HIGH:
        return [[1], [0], [0]]
    return [[character not in _SHORT], [1], [1]]


def _name(character: str) -> str:
    return unicodedata.name(character, "")
