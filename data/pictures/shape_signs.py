"""The signs that a grid of bits is several pictures, rather than one picture or a table."""

import numpy as np

from ..dataset import Picture, Values
from .shape_flag import Shape

_ROWS_COMPARED = 2000


def row_shape(grid: Picture) -> Shape | None:
    """If each row is a picture. Small glyphs show it in one way, large or noisy ones in another."""
    bits, size = grid[:_ROWS_COMPARED] > 0, grid.shape[1]
    if size < 15 or len(bits) < 3 or _ends_one_hot(bits):
        return None
    widths = [width for width in range(3, size // 3 + 1) if size / 4 <= width**2 <= 2 * size]
    width = _width_by_likeness(bits.T, widths) or _width_by_strokes(bits[:200], widths)
    return (size // width, width) if width and size % width == 0 else None


def _width_by_likeness(pixels: Values, widths: list[int]) -> int | None:
    """A pixel is like the next, and like the one below it, which is a whole width on."""

    def beside(width: int) -> float:
        return min(_unlikeness(pixels, width - 1), _unlikeness(pixels, width + 1))

    width = max(widths, key=lambda width: beside(width) - _unlikeness(pixels, width))
    by_chance = 2 * pixels.mean() * (1 - pixels.mean())
    is_like_next = _is_clearly_less(_unlikeness(pixels, 1), by_chance, pixels.size)
    is_like_below = _is_clearly_less(_unlikeness(pixels, width), beside(width), pixels.size)
    return width if is_like_next and is_like_below else None


def _width_by_strokes(bits: Values, widths: list[int]) -> int | None:
    """At the right width a glyph's ink is in one piece, as that of shuffled pixels is not."""
    shuffled = np.random.default_rng(0).permuted(np.tile(bits, (5, 1)), axis=1)
    for width in (width for width in widths if bits.shape[1] % width == 0):
        whole, by_chance = (
            _in_one_piece(each.reshape(len(each), -1, width)) for each in (bits, shuffled)
        )
        if whole >= 0.8 and _is_clearly_less(1 - whole, min(1 - by_chance, 0.9), len(bits)):
            return width
    return None


def _in_one_piece(pictures: Values) -> float:
    """The share of the pictures whose ink all hangs together."""
    from scipy import ndimage

    touching = np.pad(np.ones((1, 3, 3)), ((1, 1), (0, 0), (0, 0)))
    pieces = np.zeros(pictures.shape, np.int32)
    ndimage.label(pictures, touching, pieces)
    return float(np.mean([len(np.unique(each[each > 0])) == 1 for each in pieces]))


def _is_clearly_less(share: float, usual: float, count: int) -> bool:
    """By enough standard errors that a small table of noise does not pass."""
    return share < min(0.9 * usual, usual - 3.5 * (usual * (1 - usual) / count) ** 0.5)


def stacked_height(grid: Picture, could_be_table: bool) -> int | None:
    """The likeliest height of each, if the grid is too tall for one picture."""
    bits, (rows, columns) = grid[:_ROWS_COMPARED] > 0, grid.shape
    is_two_squares = rows == 2 * columns >= 32
    if columns < 3 or not (rows > max(2.6 * columns, 13) or is_two_squares):
        return None
    if not could_be_table and rows <= 40 and not is_two_squares and not _is_font(bits):
        return None  # a thin 1 is as tall
    if could_be_table and not rows_run_on(bits):
        return None
    heights = [height for height in range(3, min(rows // 2, 3 * columns) + 1) if rows % height == 0]
    if not heights:
        return None if could_be_table or rows <= 64 else columns
    if columns in heights and columns >= 12:
        return columns
    # At a cut, the rows on either side have nothing to do with each other, but a
    # row is like the same row of the next picture.
    changes = (bits[1:] != bits[:-1]).mean(axis=1)
    heights = [height for height in heights if height >= 0.6 * columns] or heights

    def promise(height: int) -> float:
        whole = _in_one_piece(grid[: height * min(rows // height, 50)].reshape(-1, height, columns))
        cuts = changes[height - 1 :: height].mean() - 2 * _unlikeness(bits, height)
        return whole + cuts - abs(np.log(height / columns / 1.4))

    return max(heights, key=promise)


def _unlikeness(bits: Values, distance: int) -> float:
    return float((bits[distance:] != bits[:-distance]).mean())


def rows_run_on(bits: Values) -> bool:
    """Strokes carry on into the next row. In a table, sorted or not, they do not."""
    runs = 1 + np.count_nonzero((bits[1:] != bits[:-1]).any(axis=1))
    rows = np.unique(bits, axis=0, return_inverse=True)[1].ravel()

    def runs_on(cells: Values) -> bool:
        further = float(np.mean([_unlikeness(cells, distance) for distance in (2, 3, 4, 5)]))
        return _is_clearly_less(_unlikeness(cells, 1), further, cells.size)

    steps = np.sign(np.diff(rows))
    is_sorted = abs(steps.sum()) > 0.8 * (runs - 1) or (
        bits.shape[1] < 12 and runs == rows.max() + 1
    )
    return not is_sorted and (runs_on(rows) or runs_on(bits))


def _is_font(bits: Values) -> bool:
    """Glyphs reach both sides of their box again and again."""
    return bits.shape[1] >= 5 and len(bits) > 4 * bits.shape[1] and bits[:, [0, -1]].mean() > 0.3


def _ends_one_hot(bits: Values) -> bool:
    return any((bits[:, -count:].sum(axis=1) == 1).all() for count in range(3, 27))
