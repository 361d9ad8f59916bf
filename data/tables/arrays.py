"""Of a file's named arrays, the inputs and their labels."""

from collections.abc import Mapping

import numpy as np

from ..dataset import Values
from ..errors import InputError
from .cells import listed, quoted
from .columns import table_of_array
from .labels_file import joined
from .partners import for_training, labels_for
from .table import Table


def table_of_arrays(name: str, arrays: Mapping[str, Values], wanted: str | None) -> Table:
    arrays = {key: array for key, array in arrays.items() if array.size > 1}
    if not arrays:
        raise InputError(f"{name}: it holds no array of numbers.")
    paired = [key for key in arrays if labels_for(key, arrays)]
    matrices = [key for key, array in arrays.items() if not _may_be_labels(array)]
    likely = [key for key in paired if key in matrices] or matrices or paired or list(arrays)
    key = chosen(name, list(arrays), likely, wanted)
    inputs, labels = arrays[key], _labels_key(name, key, arrays)
    if labels is None:
        table = table_of_array(name, inputs)
    else:
        answers = arrays[labels].ravel() if _is_vector(arrays[labels]) else arrays[labels]
        is_turned = (
            len(inputs) != len(answers) or len(inputs) < inputs.shape[-1] == answers.shape[-1]
        )
        if is_turned and inputs.shape[-1] == answers.shape[-1]:  # MATLAB's samples are columns
            inputs, answers = np.moveaxis(inputs, -1, 0), answers.T
        table = joined(table_of_array(name, inputs), table_of_array(quoted(labels), answers))
    table.notes.insert(0, choice_note(key, labels, list(arrays)))
    return table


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


def _is_vector(array: Values) -> bool:
    return array.size == max(array.shape) and not array.dtype.names


def _may_be_labels(array: Values) -> bool:
    is_numbers = array.ndim == 2 and array.dtype.kind in "biuf"
    return _is_vector(array) or (
        is_numbers and bool((np.sum(array == 1, axis=1) == 1).all()) and np.unique(array).size == 2
    )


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
