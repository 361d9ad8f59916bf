"""New LIBSVM rows for a trained model. Some programs count features from 0, and others from 1."""

import numpy as np

from ..bags import feature_name
from ..dataset import Column, TableLayout
from ..errors import InputError
from .cells import listed
from .table import Field, Table


def by_index(
    table: Table, columns: tuple[Column, ...], layout: TableLayout | None, first_index: int | None
) -> tuple[list[Field], Field]:
    """The features in the model's order, and the label."""
    label, *given = table.fields
    trained = [column.name for column in columns]
    is_libsvm = all(name.startswith(feature_name(0)[:-1]) for name in trained)
    if is_libsvm and layout:
        trained = list(layout.names[1:])  # with the features that were left out
    base = 0 if trained[0] == feature_name(0) else 1
    first = 0 if given[0].name == feature_name(0) else 1
    if first_index is None:
        last = first + len(given) - 1
        never_zero = columns[0].name == trained[0] and columns[0].reach[0] > 0
        first_index = _first_index(table, first, last, base, len(trained), never_zero, is_libsvm)
    elif first < first_index:
        raise InputError(f"{table.name}: it has a feature 0, so it does not count from 1.")
    if first_index != base:
        table.notes.append(
            f"Its features count from {first_index} and the model's from {base}, so feature "
            f"{first_index} is the model's first (--first-index overrides this)."
        )
    by_name = {field.name: field for field in given}
    zeros = np.zeros(len(table))
    matched = {
        name: by_name.pop(feature_name(index), None) or Field(name, 0, zeros)
        for index, name in enumerate(trained, first_index)
    }
    if extra := [name for name, field in by_name.items() if field.stored.any()]:
        table.notes.append(f"Not used by the model: {listed(extra)}.")
    return [matched.get(column.name) or Field(column.name, 0, zeros) for column in columns], label


def _first_index(
    table: Table, first: int, last: int, base: int, count: int, never_zero: bool, is_libsvm: bool
) -> int:
    """`first` and `last` are the file's indices; the model has `count` features from `base`."""
    if last - first + 1 == count or (first == 0 and not is_libsvm):
        return first
    # Sparse rows may well lack feature 0, unless every training row had it.
    if first == base or (base == 0 and last < count and not never_zero):
        return base
    raise InputError(
        f"{table.name}: its features run from {first} to {last}, and the model's from {base} to "
        f"{base + count - 1}. Say where the file counts from, with --first-index 0 or 1."
    )
