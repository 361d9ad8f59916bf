"""Turn many pen paths into pictures at once."""

import numpy as np
from numpy.random import Generator
from numpy.typing import NDArray

from ..dataset import Floats, Indices

Flags = NDArray[np.bool_]

BRUSHES = (
    ("#",),
    ("##",),
    ("##", "##"),
    ("###", "###"),
    (".#.", "###", ".#."),
    ("###", "###", "###"),
    (".##.", "####", "####", ".##."),
    (".###.", "#####", "#####", ".###."),
    (".####.", "######", "######", ".####."),
    (".#####.", "#######", ".#####."),
    (".#######.", "#########", ".#######."),
)
BRUSH_SIZES = np.array([(len(brush[0]), len(brush)) for brush in BRUSHES])  # width, height
_FINE_SIZES = (12, 24)  # of a finely drawn path's longer side, in pixels


def draw_finely(points: Floats, pen_down: Flags, side: int, rng: Generator) -> NDArray[np.uint8]:
    """Draw each path one pixel wide, centred and in its own proportions, at a random size."""
    points = points - points.min(axis=1, keepdims=True)
    points *= (rng.integers(*_FINE_SIZES, len(points)) / points.max(axis=(1, 2)))[:, None, None]
    points += (side - 1 - points.max(axis=1, keepdims=True)) // 2
    dabs = rng.integers(1, 4, len(points))
    return trace(points, pen_down, dabs, side).astype(np.uint8) * 255


def trace(points: Floats, pen_down: Flags, dabs_per_pixel: Indices, side: int) -> Flags:
    """Join (n, points, 2) columns and rows with lines one pixel wide, where the pen is down.

    One dab a pixel steps diagonally, as a line tool does. More fill the corners, as a hand does.
    """
    picture, segment = np.nonzero(pen_down)
    starts = points[picture, segment]
    moves = points[picture, segment + 1] - starts
    lengths = np.maximum(abs(moves[:, 0]), abs(moves[:, 1]))
    steps = np.maximum(np.ceil(lengths * dabs_per_pixel[picture]), 1).astype(np.intp)
    dabs = steps + 1
    along = (np.arange(dabs.sum()) - (dabs.cumsum() - dabs).repeat(dabs)) / steps.repeat(dabs)
    columns, rows = (
        (starts[:, axis].repeat(dabs) + along * moves[:, axis].repeat(dabs) + 0.5).astype(np.intp)
        for axis in (0, 1)
    )
    lines = np.zeros((len(points), side, side), bool)
    lines[picture.repeat(dabs), rows, columns] = True
    return lines


def thicken(lines: Flags, brushes: Indices) -> Flags:
    """Stamp each picture's brush, by its top left corner, on every pixel of its lines."""
    side = lines.shape[1]
    ink = np.zeros_like(lines)
    for number, brush in enumerate(BRUSHES):
        thin = lines[brushes == number]
        thick = np.zeros_like(thin)
        bristles = np.array([list(row) for row in brush]) == "#"
        for down, right in np.argwhere(bristles[:side, :side]):
            thick[:, down:, right:] |= thin[:, : side - down, : side - right]
        ink[brushes == number] = thick
    return ink


def enlarge(ink: Flags, zooms: Indices) -> Flags:
    """Make each pixel a block of (n, 2) columns and rows."""
    side = ink.shape[1]
    sources = np.arange(side) // zooms[:, :, None]
    pictures = np.arange(len(ink))[:, None]
    taller = ink[pictures, sources[:, 1]]
    return taller[pictures, :, sources[:, 0]].transpose(0, 2, 1)
