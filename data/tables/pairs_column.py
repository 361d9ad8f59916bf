"""A table of very many features that are mostly 0, with each row as its `index:value` pairs."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import pairwise

import numpy as np

from .. import limits
from ..bags import feature_name, pairs_in
from ..dataset import Floats, Indices
from ..errors import InputError
from .cells import number_text
from .table import Field, Table

_WIDE, _ROWS_AT_ONCE = 1000, 2000


@dataclass(eq=False)
class Pairs(Field):
    """All the features as one column. It follows the label, and there is no other."""

    indices: tuple[int, int] = (1, 1)  # the first and the last
    count: int = 0
    names: tuple[str, ...] = ()  # of the features, if the file gives them

    @property
    def width(self) -> int:
        return self.indices[1] - self.indices[0] + 1


def is_mostly_absent(rows: int, width: int, given: int) -> bool:
    """Whether it is better kept sparse, which means that it is not scaled."""
    return (width > _WIDE and given < width * rows / 10) or width > limits.FEATURES


def pairs_of(name: str, starts: Indices, columns: Indices, values: Floats, width: int) -> Pairs:
    """From compressed rows, as SciPy keeps them. The features count from 1."""
    limits.check_limit(name, len(starts) - 1, limits.ROWS, "rows")
    limits.check_limit(name, width, limits.SPARSE_FEATURES, "features")
    if len(faults := np.flatnonzero(~np.isfinite(values))):
        raise InputError(
            f"{name}: row {starts.searchsorted(faults[0], 'right'):,} has a missing or infinite "
            "value, which sparse rows cannot hold. Correct it, or give --dense."
        )
    rows = [
        " ".join(
            map("{}:{}".format, (columns[a:b] + 1).tolist(), map(number_text, values[a:b].tolist()))
        )
        for a, b in pairwise(starts.tolist())
    ]
    return Pairs("features", 1, np.arange(len(rows)), rows, indices=(1, width), count=len(values))


def sparse_table(name: str, label: Field, pairs: Pairs, lines: Sequence[int], note: str) -> Table:
    fields = [replace(label, position=0), pairs]
    return Table(name, fields, np.array(lines, np.intp), False, [note], is_sparse=True)


def spread_out(table: Table) -> Table:
    """With a column for each feature, if it has pairs."""
    label, pairs = table.fields[0], table.fields[-1]
    if not isinstance(pairs, Pairs):
        return table
    first, rows = pairs.indices[0], pairs.texts or []
    limits.check_size(table.name, len(table), pairs.width)
    dense = np.zeros((pairs.width, len(table)))
    for start in range(0, len(rows), _ROWS_AT_ONCE):
        counts, indices, values = pairs_in(rows[start : start + _ROWS_AT_ONCE])
        dense[indices - first, start + np.repeat(np.arange(len(counts)), counts)] = values
    features = [Field(feature_name(first + at), at + 1, column) for at, column in enumerate(dense)]
    return replace(table, fields=[label, *features])


def gathered(table: Table, features: list[Field]) -> Pairs:
    """The reverse of `spread_out`."""
    cells = np.array([table.checked_numbers(field) for field in features], np.float64).T
    rows, columns = np.nonzero(cells)
    starts = rows.searchsorted(np.arange(len(table) + 1))
    pairs = pairs_of(table.name, starts, columns, cells[rows, columns], len(features))
    return replace(pairs, names=tuple(field.name for field in features if field.is_named))
