"""NumPy's files, and which of any file's named arrays are the inputs and their labels."""

import io
import math
import zipfile
import zlib
from collections.abc import Mapping
from tokenize import TokenError
from typing import Any

import numpy as np

from .. import limits
from ..cells import listed, quoted
from ..dataset import Matrix, Values
from ..errors import Choice, InputError, Unclear
from ..files import check_unzipped_size
from ..join_labels import joined
from ..labels_file import for_training, labels_for
from ..schema import Guess
from ..table import SparseRows, Table, table_of_array
from . import File

# A damaged header may fail to parse in several ways, or promise more than there is memory for.
_DAMAGE = (ValueError, TypeError, SyntaxError, TokenError, MemoryError, OverflowError, EOFError)
_SPARSE_KEYS = {"format", "data", "shape"}  # which scipy.sparse.save_npz writes


def is_numpy(file: File) -> bool:
    content = file.content
    first_member = content[30 : 30 + int.from_bytes(content[26:28], "little")]
    is_archive = content.startswith(b"PK\x03\x04") and first_member.endswith(b".npy")
    return is_archive or content.startswith(b"\x93NUMPY")


def parse_numpy(file: File) -> Table:
    """Nothing is ever unpickled, as that would run the file's code."""
    name = file.name
    try:
        loaded = np.load(io.BytesIO(file.content), allow_pickle=False)
        if isinstance(loaded, np.ndarray):
            return table_of_array(name, loaded)
        check_unzipped_size(loaded.zip, name)
        if loaded.keys() >= _SPARSE_KEYS:
            from scipy.sparse import load_npz

            return _table_of(name, checked_sparse(load_npz(io.BytesIO(file.content))))
        arrays = {key: one for key, one in loaded.items() if isinstance(one, np.ndarray)}
    except (*_DAMAGE, KeyError, zipfile.BadZipFile, zlib.error, RuntimeError) as error:
        if "allow_pickle" in str(error):
            raise InputError(
                f"{name}: it holds pickled Python objects, which could run code and are never "
                "loaded. Save arrays of numbers or strings, as from astype(float) or astype(str)."
            ) from error
        raise InputError(f"{name}: this NumPy file is damaged or cut short.") from error
    return table_of_arrays(file, arrays)


def checked_sparse(matrix: Matrix) -> Matrix:
    """Raise ValueError for a damaged matrix, whose indices SciPy would follow out of bounds."""
    if hasattr(matrix, "check_format"):
        matrix.check_format(full_check=True)
        if (np.diff(matrix.indptr) < 0).any():
            raise ValueError("damaged")
    return matrix


def table_of_arrays(file: File, arrays: Mapping[str, Any]) -> Table:
    """Find the inputs and labels among dense or sparse arrays, by name or else by shape."""
    name = file.name
    arrays = {key: array for key, array in arrays.items() if math.prod(array.shape) > 1}
    if not arrays:
        raise InputError(f"{name}: it holds no array of numbers.")
    paired = [key for key in arrays if labels_for(key, arrays)]
    matrices = [key for key, array in arrays.items() if not _may_be_labels(array)]
    likely = [key for key in paired if key in matrices] or matrices or paired or list(arrays)
    key = chosen(name, list(arrays), likely, file.options.sheet)
    inputs, labels = arrays[key], _labels_key(name, key, arrays)
    if labels is None:
        table = _table_of(name, inputs)
    else:
        answers = arrays[labels]
        if not isinstance(answers, np.ndarray):
            limits.check_limit(name, math.prod(answers.shape), limits.VALUES, "values")
            answers = answers.toarray()
        answers = answers.ravel() if _is_vector(answers) else answers
        first, last = inputs.shape[0], inputs.shape[-1]
        if last == answers.shape[-1] and (first != len(answers) or first < last):
            answers = answers.T  # MATLAB's samples are columns
            inputs = inputs.T if inputs.ndim == 2 else np.moveaxis(inputs, -1, 0)
        table = joined(_table_of(name, inputs), table_of_array(quoted(labels), answers))
    table.guesses.insert(0, choice_of(key, labels, list(arrays)))
    return table


def _table_of(name: str, array: Any) -> Table:
    if isinstance(array, np.ndarray):
        return table_of_array(name, array)
    from scipy.sparse import csr_array

    if array.dtype.kind == "c":
        raise InputError(f"{name}: it holds complex values, not numbers or words.")
    rows, width = array.shape
    limits.check_limit(name, rows, limits.ROWS, "rows")
    limits.check_limit(name, width, limits.SPARSE_FEATURES, "features")
    matrix = csr_array(array, dtype=np.float64)
    matrix.sum_duplicates()
    return Table(name, [], np.arange(1, rows + 1), sparse=SparseRows(matrix, np.arange(width)))


def chosen(name: str, keys: list[str], likely: list[str], wanted: str | None) -> str:
    """Choose the part of a file to read: the one that --sheet names, or the only likely one."""
    if wanted is not None and wanted not in keys:
        raise InputError(f"{name}: --sheet {quoted(wanted)} is not among its {listed(keys)}.")
    if (key := wanted or for_training(likely)) is None:
        raise Unclear(
            f"{name}: it is not clear which of {listed(likely)} to read.",
            [Choice({"sheet": key}) for key in likely],
            "Save the inputs as X and the labels as y.",
        )
    return key


def choice_of(key: str, labels: str | None, keys: list[str]) -> Guess:
    others = [other for other in keys if other not in (key, labels)]
    with_labels = f", with the labels in {quoted(labels)}" if labels else ""
    override = f"--sheet picks another: {listed(others)}" if others else ""
    return Guess(None, f"Read {quoted(key)}{with_labels}", override)


def _is_vector(array: Any) -> bool:
    return math.prod(array.shape) == max(array.shape) and not array.dtype.names


def _may_be_labels(array: Any) -> bool:
    if _is_vector(array):
        return True
    if array.ndim != 2 or array.dtype.kind not in "biuf" or array.shape[0] > limits.ROWS:
        return False
    is_dense = isinstance(array, np.ndarray)
    if not is_dense and array.nnz != array.shape[0]:
        return False
    has_one_mark = bool(np.all((array == 1).sum(axis=1) == 1))
    return has_one_mark and (not is_dense or np.unique(array).size == 2)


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
