"""Generated ASCII art: our own stroke styles, typed as lines, outlines or shading."""

import numpy as np
from numpy.random import Generator
from numpy.typing import NDArray
from PIL import Image, ImageDraw

from ..dataset import Floats, Indices, Values
from ..pictures.art import read_art
from ..pictures.characters import CELL_HEIGHT, CELL_WIDTH, Mask, as_shading, as_stroke
from ..pictures.outlines import distance_to
from ..pictures.scaling import scale_to_grid
from .bundled import SIDE
from .strokes import printed_paths

_STROKES = ("|_/\\", "|_/\\-.'", "|-.'/\\")  # an artist keeps to one of these sets
_SHADES = (" 8", ' 8o".', " █▀▄", " █▀▄▌▐▖▗▘▝▙▛▜▟")
_LEANING_SHARE, _LEAN = 0.2, CELL_WIDTH / CELL_HEIGHT


def art_digits(count: int, seed: int) -> tuple[NDArray[np.uint8], Indices]:
    """Return pictures (count, 28, 28) as the reader of art sees them, and their labels."""
    rng = np.random.default_rng(seed)
    labels = np.arange(count, dtype=np.intp) % 10
    pictures = [
        scale_to_grid(read_art(_typed(points, pen_down, rng)).picture, (SIDE, SIDE))
        for points, pen_down in zip(*printed_paths(labels, rng), strict=True)
    ]
    return np.array(pictures, np.uint8).reshape(count, SIDE, SIDE), labels


def _typed(points: Floats, pen_down: Mask, rng: Generator) -> list[str]:
    styles = (_lines, _outline, _outline, _shading)  # outlines are the hardest to read
    return styles[rng.integers(len(styles))](points, pen_down, rng)


def _lines(points: Floats, pen_down: Mask, rng: Generator) -> list[str]:
    rows = int(rng.integers(2, 7))
    ink = _drawn(points, pen_down, rows * CELL_HEIGHT, 1, rng)
    return _in_strokes(ink, rng)


def _outline(points: Floats, pen_down: Mask, rng: Generator) -> list[str]:
    rows = int(rng.integers(3, 8))
    ink = _drawn(points, pen_down, rows * CELL_HEIGHT, int(rng.integers(11, 12 + rows * 2)), rng)
    return _in_strokes(ink & (distance_to(~ink) <= 1), rng)


def _shading(points: Floats, pen_down: Mask, rng: Generator) -> list[str]:
    rows = int(rng.integers(3, 9))
    ink = _drawn(points, pen_down, rows * CELL_HEIGHT, int(rng.integers(7, 8 + rows * 2)), rng)
    characters = _SHADES[rng.integers(len(_SHADES))]
    shapes = np.array([as_shading(each).ravel() for each in characters])
    return _text(characters, (_cells(ink)[:, :, None] != shapes).sum(axis=3).argmin(axis=2))


def _drawn(points: Floats, pen_down: Mask, height: int, pen: int, rng: Generator) -> Mask:
    """Draw a path on whole cells, with its top and bottom strokes where text can show them."""
    points = (points - points.min(axis=0)) / np.maximum(np.ptp(points, axis=0), (0.75, 0.1))
    x, y = (points * (height * rng.uniform(0.5, 1), height)).T
    x += (height - y) * _LEAN * (rng.random() < _LEANING_SHARE)
    x += pen // 2 + 1 + rng.integers(CELL_WIDTH)
    # A line runs where `-` or `_` does. A broad stroke has its edge there.
    y += CELL_HEIGHT + (
        rng.choice([CELL_HEIGHT // 2, CELL_HEIGHT - 1]) if pen == 1 else pen // 2 - 1
    )
    columns, rows = int(x.max() + pen) // CELL_WIDTH + 1, int(y.max() + pen) // CELL_HEIGHT + 1
    image = Image.new("1", (columns * CELL_WIDTH, rows * CELL_HEIGHT))
    draw = ImageDraw.Draw(image)
    for at in np.flatnonzero(pen_down):
        draw.line((x[at], y[at], x[at + 1], y[at + 1]), 1, pen)
        for end in (at, at + 1):
            draw.circle((x[end], y[end]), (pen - 1) / 2, 1)
    return np.array(image)


def _in_strokes(ink: Mask, rng: Generator) -> list[str]:
    """Type in each cell the character that lies nearest to its ink."""
    characters = _STROKES[rng.integers(len(_STROKES))]
    shapes = np.array([as_stroke(each).ravel() for each in characters], float)
    reach = np.array([distance_to(as_stroke(each)).ravel() for each in characters])
    cells, amounts = _cells(ink), _cells(ink).sum(axis=2, keepdims=True)
    astray = _cells(distance_to(ink)) @ shapes.T / shapes.sum(axis=1)
    missed = cells @ reach.T / np.maximum(amounts, 1)
    best = (astray + missed).argmin(axis=2) + 1
    return _text(" " + characters, best * (amounts[..., 0] > 3))


def _cells(pixels: Values) -> Values:
    rows, columns = pixels.shape[0] // CELL_HEIGHT, pixels.shape[1] // CELL_WIDTH
    cells = pixels.reshape(rows, CELL_HEIGHT, columns, CELL_WIDTH).swapaxes(1, 2)
    return cells.reshape(rows, columns, -1)


def _text(characters: str, chosen: Indices) -> list[str]:
    return ["".join(characters[at] for at in row) for row in chosen.tolist()]
