"""Tables from formats that say what each cell is, and so leave nothing to guess."""

import math
from collections.abc import Sequence

import numpy as np

from .. import limits
from ..dataset import Values
from ..errors import InputError
from .header import column_names
from .table import Field, Table


class Categories(Field):
    """A column that is declared to hold categories, even if they are spelled as numbers."""

    is_text = True  # pyright: ignore[reportAssignmentType]
    number_count = 0  # pyright: ignore[reportAssignmentType]


def field_of(values: Values) -> Field:
    """A column, to be named by `table_of`."""
    if values.dtype.kind in "biuf":
        return Field("", 0, np.ascontiguousarray(values, None if values.dtype == "u1" else float))
    return text_field(
        [(v.decode(errors="replace") if type(v) is bytes else str(v)) for v in values.tolist()]
    )


def text_field(cells: Sequence[str]) -> Field:
    codes: dict[str, int] = {}
    stored = [codes.setdefault(cell.strip(), len(codes)) for cell in cells]
    return Field("", 0, np.array(stored, np.int32), list(codes))


def table_of(
    name: str, fields: list[Field], header: list[str] | None, lines: Sequence[int] = ()
) -> Table:
    if not fields or not len(fields[0].stored):
        raise InputError(f"{name}: the file has no rows of data.")
    for at, title in enumerate(column_names(header, len(fields))):
        fields[at].name, fields[at].position, fields[at].is_named = title, at, bool(header)
    places = np.array(lines or range(1, len(fields[0].stored) + 1), np.intp)
    return Table(name, fields, places, bool(header), [])


def table_of_array(name: str, array: Values) -> Table:
    """One row for each step along the first axis. Square pictures become rows of pixels."""
    array = np.atleast_1d(array)
    width = math.prod(array.shape[1:])
    limits.check_size(name, len(array), width - 1)
    if (names := array.dtype.names) and all(array[each].ndim == 1 for each in names):
        return table_of(name, [field_of(array[each]) for each in names], list(names))
    if array.dtype.kind in "cV":
        raise InputError(f"{name}: it holds complex or compound values, not numbers or words.")
    sides = [side for side in array.shape[1:] if side > 1]
    is_square = len(sides) == 2 and sides[0] == sides[1]
    header = [f"pixel{at}" for at in range(width)] if is_square else None
    columns = array.reshape(len(array), width).T.copy()
    return table_of(name, [field_of(column) for column in columns], header)
