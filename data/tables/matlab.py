"""MATLAB's .mat files, of versions 5 to 7."""

import io
import math
import struct
import warnings
import zlib
from collections.abc import Iterator
from typing import Any

import numpy as np

from .. import limits
from ..errors import InputError
from .arrays import table_of_arrays
from .request import Request
from .table import Table

# The types of element, and then the classes of matrix, by their numbers in the format.
_DATA_TYPES = frozenset({1, 2, 3, 4, 5, 6, 7, 9, 12, 13, 16, 17, 18})
_MATRIX, _COMPRESSED = 14, 15
_TEXT, _SPARSE, _OPAQUE = 4, 5, 17
_CONTAINERS = (1, 2, 3, 16, _OPAQUE)


def is_matlab(content: bytes) -> bool:
    return content.startswith(b"MATLAB ") and b"MAT-file" in content[:20]


def read_matlab(request: Request) -> Table:
    from scipy.io import loadmat

    content, name = request.content, request.name
    if content.startswith(b"MATLAB 7.3"):
        raise InputError(f"{name}: version 7.3 of .mat cannot be read. Save it with -v7.")
    try:
        plain = _checked(content, name)
        with warnings.catch_warnings(action="ignore"):
            arrays = dict(_arrays(loadmat(io.BytesIO(plain), simplify_cells=True)))
    except InputError:
        raise
    except Exception as error:  # SciPy lets through whatever damage happens to raise
        raise InputError(f"{name}: this .mat file is damaged or cut short.") from error
    return table_of_arrays(name, arrays, request.options)


def _arrays(variables: dict[str, Any], prefix: str = "") -> Iterator[tuple[str, Any]]:
    """Those inside a struct are called as in MATLAB: `train.X`."""
    for key, value in variables.items():
        if isinstance(value, dict):
            yield from _arrays(value, f"{prefix}{key}.")
        elif hasattr(value, "toarray"):
            value.check_format(full_check=True)  # or its indices are followed out of bounds
            _require(bool((np.diff(value.indptr) >= 0).all()))
            yield prefix + key, value
        elif isinstance(value, np.ndarray) and (
            value.dtype != object or all(map(np.isscalar, value.flat))
        ):
            yield prefix + key, value


def _checked(content: bytes, name: str) -> bytes:
    """The file uncompressed. SciPy trusts each element's type, and a wrong one crashes it."""
    order, parts, size = "<" if content[126:128] == b"IM" else ">", [content[:128]], 0
    for kind, body in _elements(memoryview(content)[128:], order):
        if kind == _COMPRESSED:
            unpacked = zlib.decompressobj().decompress(body, limits.FILE_BYTES - size + 1)
            size += len(unpacked)
            limits.check_limit(name, size, limits.FILE_BYTES, "bytes after unzipping")
            ((kind, body),) = _elements(memoryview(unpacked), order)
        _require(kind == _MATRIX and len(body) > 0)
        _check_matrix(body, order)
        parts += [struct.pack(f"{order}II", kind, len(body)), body]
    return b"".join(parts)


def _elements(content: memoryview, order: str) -> Iterator[tuple[int, memoryview]]:
    """Each one's type and bytes. Up to four bytes are packed into the tag itself."""
    at = 0
    while at < len(content):
        kind, size = struct.unpack_from(f"{order}II", content, at)
        if kind >> 16:
            _require(kind >> 16 <= 4 and kind & 0xFFFF in _DATA_TYPES)
            yield kind & 0xFFFF, content[at + 4 : at + 4 + (kind >> 16)]
            at += 8
        else:
            _require(at + 8 + size <= len(content))
            yield kind, content[at + 8 : at + 8 + size]
            at += 8 + size + (0 if kind == _COMPRESSED else -size % 8)


def _check_matrix(body: memoryview, order: str) -> None:
    """Its flags, its size and its name, then its values or the matrices inside it."""
    kinds, parts = zip(*_elements(body, order), strict=True)
    flags, _ = struct.unpack(f"{order}II", parts[0])
    form, is_complex = flags & 0xFF, bool(flags & 0x800)
    if form not in _CONTAINERS:
        count = 3 + (3 if form == _SPARSE else 1) + (is_complex and form != _TEXT)
        _require(len(kinds) == count and _DATA_TYPES.issuperset(kinds))
    if form != _OPAQUE:
        sides = np.frombuffer(parts[1], f"{order}i4").tolist()
        _require(len(sides) > 1 and min(sides) >= 0)
        _require(form == _SPARSE or math.prod(sides) <= len(body))
    for kind, part in zip(kinds, parts, strict=True):
        if kind == _MATRIX and len(part):
            _check_matrix(part, order)


def _require(is_sound: bool) -> None:
    if not is_sound:
        raise ValueError("damaged")
