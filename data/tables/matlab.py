"""MATLAB's .mat files, of versions 5 to 7."""

import io
import math
import warnings
from collections.abc import Iterator
from typing import Any

import numpy as np

from .. import limits
from ..dataset import Values
from ..errors import InputError
from .arrays import table_of_arrays
from .request import Request
from .table import Table


def is_matlab(content: bytes) -> bool:
    return content.startswith(b"MATLAB ") and b"MAT-file" in content[:20]


def read_matlab(request: Request) -> Table:
    from scipy.io import loadmat, whosmat

    content, name = request.content, request.name
    if content.startswith(b"MATLAB 7.3"):
        raise InputError(f"{name}: version 7.3 of .mat cannot be read. Save it with -v7.")
    try:
        with warnings.catch_warnings(action="ignore"):
            size = sum(math.prod(shape) for _, shape, _ in whosmat(io.BytesIO(content)))
            limits.check_limit(name, size, limits.VALUES, "values")
            arrays = dict(_arrays(loadmat(io.BytesIO(content), simplify_cells=True), name))
    except InputError:
        raise
    except Exception as error:  # SciPy lets through whatever damage happens to raise
        raise InputError(f"{name}: this .mat file is damaged or cut short.") from error
    return table_of_arrays(name, arrays, request.options.sheet)


def _arrays(variables: dict[str, Any], name: str, prefix: str = "") -> Iterator[tuple[str, Values]]:
    """Those inside a struct are called as in MATLAB: `train.X`."""
    for key, value in variables.items():
        if isinstance(value, dict):
            yield from _arrays(value, name, f"{prefix}{key}.")
        elif hasattr(value, "toarray"):
            limits.check_limit(name, math.prod(value.shape), limits.VALUES, "values")
            yield prefix + key, value.toarray()
        elif isinstance(value, np.ndarray) and (
            value.dtype != object or all(map(np.isscalar, value.flat))
        ):
            yield prefix + key, value
