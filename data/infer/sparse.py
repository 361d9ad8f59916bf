"""Sparse rows: when they are written out in full, and how new ones are fitted to a model's."""

from dataclasses import replace

import numpy as np

from .. import limits
from ..bags import FEATURE, feature_name, sparse_rows
from ..cells import listed, number
from ..dataset import Matrix, Values
from ..errors import Choice, InputError, Unclear
from ..field import Field, side_by_side
from ..schema import Column, ReadOptions, Schema
from ..table import SparseRows, Table, is_mostly_absent
from .label import holds_classes, is_called_label, label_choices

_RAREST_CLASS = 0.1  # share of the rows, for a sparse column to be offered as the label
_COMMONEST_INDICES = 20  # that a model remembers, to tell where new rows count from
_CLEARLY_MORE = 1.5  # times as many of a model's commonest indices
_BEYOND_CHANCE = 5  # and so many more of them
_TELLING_ROWS = 10  # among so many, a model's commonest feature would be there


def sparse_or_spread_out(table: Table, options: ReadOptions) -> Table:
    """Keep rows sparse only if they are wide and mostly absent, and no option needs columns."""
    if table.sparse and not table.fields:
        table = _with_label_from_matrix(table, table.sparse, options.label)
    if table.sparse is None:
        return table
    is_wide = is_mostly_absent(len(table), len(table.sparse.positions), table.sparse.matrix.nnz)
    is_label_inside = options.label is not None and not table.get(options.label)
    return spread_out(table) if options.needs_columns or is_label_inside or not is_wide else table


def spread_out(table: Table) -> Table:
    """Write sparse rows out, with a column for each feature."""
    if (sparse := table.sparse) is None:
        return table
    limits.check_size(table.name, len(table), len(sparse.positions))
    features = [sparse.field(*each) for each in enumerate(sparse.matrix.T.tocsr().toarray())]
    fields = sorted([*table.fields, *features], key=lambda field: field.position)
    return replace(table, fields=fields, sparse=None)


def _with_label_from_matrix(table: Table, sparse: SparseRows, wanted: str | None) -> Table:
    """Where there is nothing beside the matrix, the label can only be one of its columns."""

    def column(at: int) -> Field:
        return sparse.field(at, sparse.matrix[:, [at]].toarray().ravel())

    width = len(sparse.positions)
    if wanted in sparse.names:
        found = [sparse.names.index(wanted)]
    elif wanted:
        found = np.flatnonzero(sparse.positions + 1 == (number(wanted) or 0)).tolist()
        if not found:
            return table
    else:
        found = [at for at in (width - 1, 0) if is_called_label(column(at))]
    if not found:
        ends = [end for end in map(column, (width - 1, 0)) if end.is_whole and holds_classes(end)]
        raise Unclear(
            f"{table.name}: it is a sparse matrix of {len(table):,} x {width:,}, with no labels.",
            label_choices([end for end in ends if np.mean(end.numbers != 0) > _RAREST_CLASS]),
            "Give --labels FILE, with a line for each row, or classify it.",
        )
    rest = np.delete(np.arange(width), found[0])
    names = sparse.names and tuple(sparse.names[at] for at in rest)
    smaller = SparseRows(sparse.matrix[:, rest], sparse.positions[rest], names, sparse.first_index)
    return replace(table, fields=[column(found[0])], sparse=smaller)


def column_of_pairs(sparse: SparseRows) -> Column:
    """Describe the matrix as the one column of a schema."""
    first, commonest = 1 if sparse.first_index is None else sparse.first_index, ()
    if sparse.first_index is not None:
        counts: Values = np.bincount(sparse.matrix.indices)
        frequent = np.argsort(-counts, kind="stable")[:_COMMONEST_INDICES]
        commonest = tuple((frequent[counts[frequent] > 2] + first).tolist())
    indices = first, first + len(sparse.positions) - 1
    return Column("features", bag="pairs", indices=indices, names=sparse.names, commonest=commonest)


def gathered(table: Table, fields: list[Field], width: int) -> SparseRows:
    """Make sparse rows of columns that were written out in full."""
    from scipy.sparse import csr_array

    if len(fields) != width:
        raise InputError(
            f"{table.name}: the model reads sparse rows of {width:,} features, such as "
            "LIBSVM's, and these are not."
        )
    matrix = csr_array(side_by_side([table.checked_numbers(field) for field in fields], np.float64))
    names = tuple(field.name for field in fields if field.is_named)
    return SparseRows(matrix, np.arange(width), names)


def with_models_indices(table: Table, options: ReadOptions, like: Schema) -> Table:
    """Keep just the model's features of LIBSVM rows, which may count from 0 or from 1."""
    sparse, (base, count, names) = table.sparse, _trained_indices(like)
    assert sparse is not None and sparse.first_index is not None
    first = options.first_index
    if first is None:
        first = _first_index(table, like, base, count)
    elif sparse.first_index < first:
        raise InputError(f"{table.name}: it has a feature 0, so it does not count from 1.")
    if first != base:
        table.note(
            f"Its features count from {first} and the model's from {base}, so feature {first} is "
            "the model's first",
            "--first-index overrides this",
        )
    matrix: Matrix = sparse.matrix
    places = matrix.indices + (sparse.first_index - first)
    if beyond := np.unique(matrix.indices[places >= count] + sparse.first_index).tolist():
        table.remarks.append(f"Not used by the model: {listed(list(map(feature_name, beyond)))}.")
    matrix = sparse_rows(np.diff(matrix.indptr), places, matrix.data, count)
    rows = SparseRows(matrix, np.arange(1, count + 1), names)
    return replace(table, sparse=rows, has_header=bool(names))


def _trained_indices(like: Schema) -> tuple[int, int, tuple[str, ...]]:
    """Return the model's first index, its number of features, and any names that they have."""
    if like.bag:
        first, last = like.columns[0].indices
        return first, last - first + 1, ()
    names = tuple(column.name for column in like.columns)
    if like.layout and _is_libsvm(like):
        names = tuple(name for name in like.layout.names if name != like.layout.label)
    return 0 if names[0] == feature_name(0) else 1, len(names), names


def _is_libsvm(like: Schema) -> bool:
    return bool(like.bag) or all(each.name.startswith(FEATURE) for each in like.columns)


def _first_index(table: Table, like: Schema, base: int, count: int) -> int:
    """Tell where the file counts from, or ask. The model has `count` features from `base`.

    The file shows it by its commonest indices, or by spanning exactly the model's features.
    """
    sparse, column = table.sparse, like.columns[0]
    assert sparse is not None and sparse.first_index is not None
    first, last = sparse.first_index, sparse.first_index + len(sparse.positions) - 1
    given = sparse.matrix.indices + first
    same, shifted = (
        np.isin(given + base - start, column.commonest).sum() for start in (base, 1 - base)
    )
    if same > _CLEARLY_MORE * shifted + _BEYOND_CHANCE and first >= base:
        return base
    if shifted > _CLEARLY_MORE * same + _BEYOND_CHANCE and first >= 1 - base:
        return 1 - base
    if last - first + 1 == count or (first == 0 and not _is_libsvm(like)):
        return first
    # Sparse rows may well lack feature 0, unless the training rows always or often had it.
    is_missed = column.name == feature_name(0) and column.reach[0] > 0
    is_missed |= 0 in column.commonest[:3] and len(table) >= _TELLING_ROWS
    if first == base or (base == 0 and last < count and not is_missed):
        return base
    raise Unclear(
        f"{table.name}: its features run from {first} to {last}, and the model's from {base} to "
        f"{base + count - 1}.",
        [Choice({"first_index": start}, f"if it counts from {start}") for start in (0, 1)],
    )
