"""Whether rows of numbers are pictures, or a grid of bits is several of them, and of what size."""

import math
import re

import numpy as np

from ..classic import CLASSIC_CLASSES, CLASSIC_SHAPE
from ..dataset import Floats, Picture, Values
from ..errors import InputError
from ..field import Field, side_by_side, text_field
from ..schema import ReadOptions, Shape
from ..table import Table
from ..text import counted

PIXEL_NAME = re.compile(r"(pixel|pix|px)[\W_]*\d+([\W_]+\d+)?|\d+x\d+", re.IGNORECASE)
_MNIST_SIDE = 28
_ROWS_COMPARED = 2000
TURNED_UPRIGHT = "EMNIST stores its pictures transposed, so they are turned upright"
_FEWEST_RUNS = 2.5  # of ink, on average, in a row that holds a whole glyph
_SPOILT = 0.01  # the share of a features.csv's names, or of its cells, that may be damaged


def shape_of_rows(table: Table, fields: list[Field], options: ReadOptions) -> Shape | None:
    """Return the size of the picture in each row, if these columns are pixels."""
    if shape := options.picture_shape:
        if math.prod(shape) != len(fields):
            raise InputError(
                f"{table.name}: --shape {options.shape} is {counted(math.prod(shape), 'pixel')}, "
                f"but each row has {counted(len(fields), 'value')} beside its label."
            )
        return shape
    side = picture_side(fields)
    return (side, side) if side else None


def classic_label(table: Table, fields: list[Field], label: Field) -> Field | None:
    """Name the 8-detector's classes, if this is its features.csv of 600 bits and -1 or +1."""
    is_signed = not label.is_text and set(label.distinct_numbers) <= {-1, 1}
    if len(fields) != math.prod(CLASSIC_SHAPE) or not is_signed:
        return None
    is_misnamed = [field.name.removesuffix(".0") != str(at) for at, field in enumerate(fields)]
    if table.has_header and np.mean(is_misnamed) > _SPOILT:
        return None
    faults = ~np.isin(side_by_side([field.numbers for field in fields], np.float64), (0, 1))
    if faults.any():
        if not table.has_header or faults.mean() > _SPOILT:
            return None
        row, column = np.argwhere(faults)[0]
        raise InputError(
            f"{table.where(row)}: in a features.csv each pixel is 0 or 1, "
            f"but column {column} holds something else."
        )
    names = {-1: CLASSIC_CLASSES[0], 1: CLASSIC_CLASSES[1]}
    labels = [names.get(sign, "") for sign in label.numbers.tolist()]
    return text_field(labels, label.name, is_literal=True)


def is_emnist(file_name: str) -> bool:
    return bool(re.search("(?<![a-z])emnist", file_name.lower()))


def picture_side(fields: list[Field]) -> int | None:
    """Return the side of the pictures, if these columns are a square of pixels.

    They are if they are named so, if there are 784 that reach full ink, or if there are 64 or more
    and each is like its neighbours in the square.
    """
    side = math.isqrt(len(fields))
    if side < 3 or side * side != len(fields):
        return None
    is_named_so = all(PIXEL_NAME.fullmatch(field.name) for field in fields)
    if side < 8 and not is_named_so:
        return None
    if any(len(field.word_rows) for field in fields):
        return None
    sample = sample_of(fields)
    # Inputs of just -1 and +1 are meant to be learnt as they are.
    if is_from_minus_one(sample) and (np.abs(sample) < 1).any():
        sample = (sample + 1) / 2
    is_whole = bool((sample == np.round(sample)).all())
    if sample.min() < 0 or sample.max() > (255 if is_whole or is_named_so else 1):
        return None
    if is_named_so or (side == _MNIST_SIDE and sample.max() > 250):
        return side
    # A pixel is more like its neighbours beside and below it than like one half a row away.
    beside, below, far = (_unlikeness(sample.T, at) for at in (1, side, side // 2))
    return side if max(beside, below) < 0.75 * far else None


def sample_of(fields: list[Field]) -> Floats:
    """Take up to 300 rows from all over the table, which may be sorted by class."""
    rows = slice(None, None, len(fields[0].stored) // 300 + 1)
    return np.nan_to_num(side_by_side([field.numbers[rows] for field in fields], np.float64))


def picture_width(sample: Floats) -> int | None:
    """Find the distance at which columns are alike again, as a pixel and the one below are.

    Only widths that leave no column over, or one for a label, are tried.
    """
    count = sample.shape[1]
    by_depth: dict[float, int] = {}
    for width in range(3, min(count // 3, 2 * math.isqrt(count)) + 1):
        if count % width <= 1:
            far, before, below, after = (
                _unlikeness(sample.T, at) for at in ((width + 1) // 2, width - 1, width, width + 1)
            )
            chance = 3 / math.sqrt(sample.size)  # how far noise alone can move the ratio
            if below < min(before, after, far * (1 - max(0.13, chance))):
                by_depth[below] = width
    return by_depth[min(by_depth)] if by_depth else None


def is_from_minus_one(sample: Floats) -> bool:
    return bool(np.mean(sample < -0.99) > 0.2 and np.abs(sample).max() <= 1)


def text_beside_pixels(fields: list[Field]) -> list[Field]:
    """Return the columns of remarks, in a table whose other columns are named as pixels."""
    others = [field for field in fields if not PIXEL_NAME.fullmatch(field.name)]
    is_mostly_pixels = len(fields) - len(others) >= 64
    return others if is_mostly_pixels and all(field.is_text for field in others) else []


def looks_drawn(grid: Picture) -> bool:
    """Tell a picture from a table of bits: its rows mostly agree, or it is small and upright."""
    rows, columns = grid.shape
    if rows < 5 or not 5 <= columns <= 2 * rows:
        return False
    return columns <= rows <= 10 or np.mean(grid[1:] == grid[:-1]) > 0.75


def row_shape(grid: Picture) -> Shape | None:
    """Return the size, if each row is a picture. Small and large glyphs show it differently."""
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
    runs = np.count_nonzero(np.diff(bits, axis=1, prepend=False) & bits, axis=1)
    if runs.mean() < _FEWEST_RUNS:  # a run or two, as in a picture's line, join up at any width
        return None
    shuffled = np.random.default_rng(0).permuted(np.tile(bits, (5, 1)), axis=1)
    for width in (width for width in widths if bits.shape[1] % width == 0):
        whole, by_chance = (
            _in_one_piece(each.reshape(len(each), -1, width)) for each in (bits, shuffled)
        )
        if whole >= 0.8 and _is_clearly_less(1 - whole, min(1 - by_chance, 0.9), len(bits)):
            return width
    return None


def _in_one_piece(pictures: Values) -> float:
    """Return the share of the pictures whose ink is all connected."""
    from scipy import ndimage

    touching = np.pad(np.ones((1, 3, 3)), ((1, 1), (0, 0), (0, 0)))
    pieces = np.zeros(pictures.shape, np.int32)
    ndimage.label(pictures, touching, pieces)
    return float(np.mean([len(np.unique(each[each > 0])) == 1 for each in pieces]))


def _is_clearly_less(share: float, usual: float, count: int) -> bool:
    """Say whether it is less by so many standard errors that a table of noise does not pass."""
    return share < min(0.9 * usual, usual - 3.5 * (usual * (1 - usual) / count) ** 0.5)


def stacked_height(grid: Picture, could_be_table: bool) -> int | None:
    """Return the likeliest height of each picture, if the grid is too tall for just one."""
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


def _unlikeness(rows: Values, distance: int) -> float:
    """Return how much rows differ, on average, from those that are `distance` below."""
    return float(np.abs(np.subtract(rows[distance:], rows[:-distance], dtype=np.float32)).mean())


def rows_run_on(bits: Values) -> bool:
    """Strokes carry on into the next row. In a table, sorted or not, they do not."""
    runs = 1 + np.count_nonzero((bits[1:] != bits[:-1]).any(axis=1))
    rows = np.unique(bits, axis=0, return_inverse=True)[1].ravel()

    def runs_on(cells: Values) -> bool:
        next_row, *further = ((cells[step:] != cells[:-step]).mean() for step in range(1, 6))
        return _is_clearly_less(next_row, float(np.mean(further)), cells.size)

    steps = np.sign(np.diff(rows))
    is_sorted = abs(steps.sum()) > 0.8 * (runs - 1)
    is_grouped = bits.shape[1] < 12 and runs == rows.max() + 1  # equal rows all stand together
    return not (is_sorted or is_grouped) and (runs_on(rows) or runs_on(bits))


def _is_font(bits: Values) -> bool:
    """Glyphs reach both sides of their box again and again."""
    return bits.shape[1] >= 5 and len(bits) > 4 * bits.shape[1] and bits[:, [0, -1]].mean() > 0.3


def _ends_one_hot(bits: Values) -> bool:
    return any((bits[:, -count:].sum(axis=1) == 1).all() for count in range(3, 27))
