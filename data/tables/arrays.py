"""Of a file's named arrays, the inputs and their labels."""

import math
from collections.abc import Mapping
from typing import Any

import numpy as np

from .. import limits
from ..dataset import ReadOptions, Values
from ..errors import InputError
from .cells import listed, quoted
from .columns import table_of_array
from .labels_file import joined
from .pairs_column import is_mostly_absent, pairs_of, sparse_table
from .partners import for_training, labels_for
from .table import Table


def table_of_arrays(name: str, arrays: Mapping[str, Any], options: ReadOptions) -> Table:
    """They are NumPy's, or SciPy's sparse matrices."""
    arrays = {key: array for key, array in arrays.items() if math.prod(array.shape) > 1}
    if not arrays:
        raise InputError(f"{name}: it holds no array of numbers.")
    paired = [key for key in arrays if labels_for(key, arrays)]
    matrices = [key for key, array in arrays.items() if not _may_be_labels(array)]
    likely = [key for key in paired if key in matrices] or matrices or paired or list(arrays)
    key = chosen(name, list(arrays), likely, options.sheet)
    inputs, labels = arrays[key], _labels_key(name, key, arrays)
    if labels is None:
        table = table_of_array(name, _dense(inputs, name))
    else:
        answers = _dense(arrays[labels], name)
        answers = answers.ravel() if _is_vector(answers) else answers
        first, last = inputs.shape[0], inputs.shape[-1]
        if last == answers.shape[-1] and (first != len(answers) or first < last):
            answers = answers.T  # MATLAB's samples are columns
            inputs = inputs.T if inputs.ndim == 2 else np.moveaxis(inputs, -1, 0)
        table = _with_labels(name, inputs, table_of_array(quoted(labels), answers), options)
    table.notes.insert(0, choice_note(key, labels, list(arrays)))
    return table


def _dense(array: Any, name: str) -> Values:
    if isinstance(array, np.ndarray):
        return array
    limits.check_limit(name, math.prod(array.shape), limits.VALUES, "values")
    return array.toarray()


def _with_labels(name: str, inputs: Any, labels: Table, options: ReadOptions) -> Table:
    is_thin = hasattr(inputs, "nnz") and is_mostly_absent(
        inputs.shape[0], inputs.shape[1], inputs.nnz
    )
    by_column = options.needs_columns or options.label not in (None, "label")
    if by_column or not is_thin or inputs.dtype.kind == "c":
        return joined(table_of_array(name, _dense(inputs, name)), labels)
    limits.check_limit(name, inputs.shape[0], limits.ROWS, "rows")
    rows = inputs.tocsr().astype(np.float64)
    rows.sum_duplicates()
    pairs = pairs_of(name, rows.indptr, rows.indices, rows.data, rows.shape[1])
    lines = range(1, rows.shape[0] + 1)
    label = joined(Table(name, [pairs], np.array(lines), True, []), labels).fields[-1]
    return sparse_table(name, label, pairs, lines, "The inputs are a sparse matrix.")


def chosen(name: str, keys: list[str], likely: list[str], wanted: str | None) -> str:
    """Which part of a file to read: the one that --sheet names, or the only likely one."""
    if wanted is not None and wanted not in keys:
        raise InputError(f"{name}: --sheet {quoted(wanted)} is not among its {listed(keys)}.")
    if (key := wanted or for_training(likely)) is None:
        raise InputError(
            f"{name}: it is not clear which of {listed(likely)} to read. Name one with --sheet."
        )
    return key


def choice_note(key: str, labels: str | None, keys: list[str]) -> str:
    others = [other for other in keys if other not in (key, labels)]
    with_labels = f", with the labels in {quoted(labels)}" if labels else ""
    choice = f" (--sheet picks another: {listed(others)})" if others else ""
    return f"Read {quoted(key)}{with_labels}{choice}."


def _is_vector(array: Any) -> bool:
    return math.prod(array.shape) == max(array.shape) and not array.dtype.names


def _may_be_labels(array: Any) -> bool:
    if _is_vector(array):
        return True
    if array.ndim != 2 or array.dtype.kind not in "biuf" or array.shape[0] > limits.ROWS:
        return False
    if not np.all((array == 1).sum(axis=1) == 1):
        return False
    if isinstance(array, np.ndarray):
        return np.unique(array).size == 2
    return array.nnz == array.shape[0]


def _labels_key(name: str, key: str, arrays: Mapping[str, Values]) -> str | None:
    if named := labels_for(key, arrays):
        return named[0]
    shape = arrays[key].shape
    vectors = [other for other, array in arrays.items() if other != key and _may_be_labels(array)]
    fitting = [other for other in vectors if max(arrays[other].shape) == shape[0]]
    if not fitting and shape[-1] > shape[0]:  # else it may be the names of the columns
        fitting = [other for other in vectors if max(arrays[other].shape) == shape[-1]]
    fitting = labels_for("", fitting) or fitting
    if len(fitting) > 1:
        raise InputError(
            f"{name}: any of {listed(fitting)} could be the labels of {quoted(key)}. "
            "Save the inputs as X and the labels as y."
        )
    return fitting[0] if fitting else None
