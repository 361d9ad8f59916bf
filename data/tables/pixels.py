"""Tables in which each row is a square picture."""

import math
import re

import numpy as np

from ..dataset import Floats, Picture
from ..errors import InputError
from ..pictures.emnist import upright_rows
from .cells import quoted
from .label import holds_classes, name_rank
from .table import Field, Table, side_by_side

_PIXEL_NAME = re.compile(r"(pixel|pix|px)[\W_]*\d+([\W_]+\d+)?|\d+x\d+", re.IGNORECASE)
_MNIST_SIDE = 28


def picture_side(fields: list[Field]) -> int | None:
    """The side of the pictures, if that is what these columns are. A square count is not enough."""
    side = math.isqrt(len(fields))
    if side < 3 or side * side != len(fields):
        return None
    is_named_so = all(_PIXEL_NAME.fullmatch(field.name) for field in fields)
    if side < 8 and not is_named_so:
        return None
    if any(len(field.word_rows) for field in fields):
        return None
    sample = sample_of(fields)
    # Inputs of just -1 and +1 are meant to be learnt as they are.
    if _is_from_minus_one(sample) and (np.abs(sample) < 1).any():
        sample = (sample + 1) / 2
    is_whole = bool((sample == np.round(sample)).all())
    if sample.min() < 0 or sample.max() > (255 if is_whole or is_named_so else 1):
        return None
    if is_named_so or (side == _MNIST_SIDE and sample.max() > 250):
        return side
    # A pixel is more like its neighbours beside and below it than like one half a row away.
    beside, below, far = (_unlikeness(sample, at) for at in (1, side, side // 2))
    return side if max(beside, below) < 0.75 * far else None


def sample_of(fields: list[Field]) -> Floats:
    """Up to 300 rows from all over the table, which may be sorted by class."""
    rows = slice(None, None, len(fields[0].stored) // 300 + 1)
    return np.nan_to_num(side_by_side([field.numbers[rows] for field in fields], np.float64))


def _unlikeness(sample: Floats, distance: int) -> float:
    return float(np.abs(sample[:, distance:] - sample[:, :-distance]).mean())


def picture_width(sample: Floats) -> int | None:
    """The distance at which columns are alike again, as a pixel and the one below it are.

    Only widths that leave no column over, or one for a label, are tried.
    """
    count = sample.shape[1]
    by_depth: dict[float, int] = {}
    for width in range(3, min(count // 3, 2 * math.isqrt(count)) + 1):
        if count % width <= 1:
            far, before, below, after = (
                _unlikeness(sample, at) for at in ((width + 1) // 2, width - 1, width, width + 1)
            )
            chance = 3 / math.sqrt(sample.size)  # how far noise alone can move the ratio
            if below < min(before, after, far * (1 - max(0.13, chance))):
                by_depth[below] = width
    return by_depth[min(by_depth)] if by_depth else None


def _is_from_minus_one(sample: Floats) -> bool:
    return bool(np.mean(sample < -0.99) > 0.2 and np.abs(sample).max() <= 1)


def label_beside_pixels(fields: list[Field]) -> Field | None:
    """The label of a pixel table, which is at one end. None for any other table."""
    first, last = fields[0], fields[-1]
    if len(fields) < 10 or math.isqrt(len(fields) - 1) ** 2 != len(fields) - 1:
        return None

    def promise(field: Field) -> tuple[bool, bool, bool, bool, float]:
        # A corner pixel is nearly always blank, while classes take turns.
        commonest = np.bincount(field.spelled[1]).max()
        return (
            name_rank(field.name) is not None,
            not _PIXEL_NAME.fullmatch(field.name),
            field.is_text,
            holds_classes(field) or field.distinct_count <= 10,
            -commonest if field.distinct_count > 1 else -len(field.stored) + field.stored.any() / 2,
        )

    label = max(first, last, key=promise)
    return label if picture_side([field for field in fields if field is not label]) else None


def text_beside_pixels(fields: list[Field]) -> list[Field]:
    """Remarks and the like, in a table whose other columns are named as pixels."""
    others = [field for field in fields if not _PIXEL_NAME.fullmatch(field.name)]
    is_mostly_pixels = len(fields) - len(others) >= 64
    return others if is_mostly_pixels and all(field.is_text for field in others) else []


def _in_reading_order(table: Table, fields: list[Field]) -> list[Field]:
    """Pixels go by the numbers in their names, where a sort has put pixel10 before pixel2."""
    if not table.has_header or len({re.sub(r"[0-9]+", "#", field.name) for field in fields}) > 1:
        return fields
    places = {field: list(map(int, re.findall(r"[0-9]{1,9}", field.name))) for field in fields}
    ways = [sorted(fields, key=lambda field, way=way: places[field][::way]) for way in (1, -1)]
    if fields in ways:
        return fields
    table.notes.append("The pixels are put in the order of the numbers in their names.")
    return ways[0]


def greys(table: Table, fields: list[Field], trained: int = 0) -> tuple[Picture, int]:
    """One row of greys for each picture, and the value in the file that became 255.

    `trained` is that value in a model's training table.
    """
    fields = _in_reading_order(table, fields)
    columns = [field.numbers for field in fields]
    is_signed = columns[0].dtype != np.uint8 and _is_from_minus_one(sample_of(fields))
    low, high = (-1, 1) if is_signed else (0, 255)
    top = 0.0
    gaps = 0
    for at, (field, column) in enumerate(zip(fields, columns, strict=True)):
        if not low <= column.min() <= column.max() <= high:  # also where there is a nan
            table.checked_numbers(field)
            if len(wrong := np.flatnonzero((column < low) | (column > high))):
                raise InputError(
                    f"{table.where(wrong[0])}: {quoted(field.cell(wrong[0]))} in "
                    f"{quoted(field.name)} is not a grey from {low} to {high}."
                )
            gaps += len(column) - field.number_count
            columns[at] = np.nan_to_num(column, nan=low)
        top = max(top, float(columns[at].max()))
    full_ink = 1 if top <= 1 else 16 if top <= 16 else 255
    if 1 < top < trained and top != full_ink:  # faint pictures, not another scale
        full_ink = trained
    elif 1 < trained < top < 128:
        raise InputError(
            f"{table.name}: its greys run up to {top:g}, but the model's ran from 0 to {trained}."
        )
    if gaps:
        table.notes.append(f"Missing pixels are taken as blank ({gaps:,} in all).")
    if full_ink != 255:
        table.notes.append(f"Greys run from {low} to {full_ink}, which is taken as full ink.")
    for at, column in enumerate(columns):
        if full_ink != 255 or column.dtype != np.uint8:
            columns[at] = np.rint((column - low) * (255 / (full_ink - low))).astype(np.uint8)
    return upright_rows(side_by_side(columns, np.uint8), table.name, table.notes), full_ink
