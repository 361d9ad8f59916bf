"""Arrays as pictures, in half blocks so that pixels come out square."""

import math
from collections.abc import Sequence

import numpy as np
from rich.segment import Segment

from ...data.dataset import Values
from ..text.lines import Block, beside, fitted, merged
from .palette import LEVELS, Palette

_SIGNED_GLYPHS, _GREY_GLYPHS = "==--. .++##", "###++ ++###"


def levels(values: Values, reach: float | None = None) -> Values:
    """Whole numbers from -LEVELS to LEVELS."""
    reach = reach or float(np.abs(values).max(initial=0)) or 1.0
    return np.rint(np.clip(np.nan_to_num(values / reach), -1, 1) * LEVELS).astype(int)


def _zoom(shape: tuple[int, ...], width: int, height: int) -> float:
    """A whole number, or the share to shrink to."""
    room = min(2 * height / shape[0], width / shape[1])
    return min(math.floor(room), 4) if room >= 1 else room


def resized(values: Values, width: int, height: int) -> Values:
    """As large as fits in this many cells."""
    zoom = _zoom(values.shape, width, height)
    if zoom >= 1:
        return values.repeat(int(zoom), axis=0).repeat(int(zoom), axis=1)
    values = values.astype(float)
    for axis, size in enumerate(values.shape):
        edges = np.linspace(0, size, max(int(size * zoom + 1e-9), 1) + 1).astype(int)
        sums = np.add.reduceat(values, edges[:-1], axis=axis)
        values = sums / np.expand_dims(np.diff(edges), 1 - axis)
    return values


def heat_map(
    values: Values,
    p: Palette,
    width: int,
    height: int,
    reach: float | None = None,
    grey: bool = False,
) -> Block:
    if width < 1 or height < 1 or not values.size:
        return []
    shades = levels(resized(values, width, height), reach)
    if len(shades) % 2:
        shades = np.vstack([shades, np.zeros_like(shades[:1])])
    upper, lower = shades[::2], shades[1::2]
    if not p.has_colour:
        glyphs = _GREY_GLYPHS if grey else _SIGNED_GLYPHS
        stronger = np.where(abs(upper) > abs(lower), upper, lower) + LEVELS
        return [[Segment("".join(glyphs[n] for n in row), p.text)] for row in stronger.tolist()]
    styles = p.greys if grey else p.heat
    codes = (upper + LEVELS) * (2 * LEVELS + 1) + lower + LEVELS
    # A space, where it will do, leaves none of the seams that fonts put around a block.
    glyphs = np.where(upper == lower, " ", "▀").tolist()
    return [
        merged(texts, [styles[code] for code in row])
        for texts, row in zip(glyphs, codes.tolist(), strict=True)
    ]


def gallery_size(count: int, shape: tuple[int, ...], width: int, height: int) -> tuple[int, int]:
    """The rows and columns of tiles that show most pictures at a size that can be read."""
    grids = [(math.ceil(count / columns), columns) for columns in range(1, count + 1)]
    most_rows, most_columns = max(height // 5, 1), max((width + 1) // 8, 1)
    whole = [grid for grid in grids if grid[0] <= most_rows and grid[1] <= most_columns]
    rows, columns = max(
        whole or grids,
        key=lambda grid: _zoom(shape, (width + 1) // grid[1] - 1, height // grid[0] - 1),
    )
    return min(rows, most_rows), min(columns, most_columns)


def gallery(
    tiles: Sequence[tuple[str, Values]],
    p: Palette,
    width: int,
    height: int,
    grid: tuple[int, int],
) -> Block:
    """Captioned heat maps, in rows."""
    (rows, columns), block = grid, []
    tile_width, tile_height = (width + 1) // columns - 1, height // rows - 1
    for start in range(0, len(tiles), columns):
        row = []
        for caption, values in tiles[start : start + columns]:
            picture = heat_map(values, p, tile_width, tile_height)
            room = Segment.get_line_length(picture[0]) if picture else tile_width
            row.append([[Segment(fitted(caption, room), p.muted)], *picture])
        block += beside(row, 1, p.text)
    return block


def key_to_signs(p: Palette, positive: str, negative: str) -> list[Segment]:
    marks = ("■", "■") if p.has_colour else ("#", "-")
    return [
        Segment(marks[0], p.positive),
        Segment(f" {positive}  ", p.muted),
        Segment(marks[1], p.negative),
        Segment(f" {negative}", p.muted),
    ]
