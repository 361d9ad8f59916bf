"""MATLAB's .mat files of versions 4 to 7, and the text that Octave saves by default."""

import io
import math
import re
import struct
import warnings
import zlib
from collections.abc import Iterator
from typing import Any

import numpy as np

from .. import limits
from ..errors import InputError
from ..table import Table
from . import File
from .arrays import checked_sparse, table_of_arrays

# The types of element, and then the classes of matrix, by their numbers in the format.
_DATA_TYPES = frozenset({1, 2, 3, 4, 5, 6, 7, 9, 12, 13, 16, 17, 18})
_MATRIX, _COMPRESSED = 14, 15
_TEXT, _SPARSE, _OPAQUE = 4, 5, 17
_CONTAINERS = (1, 2, 3, 16, _OPAQUE)
# Version 4 starts with a type, two sizes, a flag for complex values, and a name with its length.
_VERSION_4 = re.compile(rb"[\0-\x34]\0\0\0.{8}[\0\1]\0\0\0[\2-\x40]\0\0\0\w+\0", re.DOTALL)
_OCTAVE_NUMBERS = re.compile(r"(global )?(bool |float |u?int\d+ )?matrix")
_OCTAVE_NAME = re.compile(r"^# name: (\S+)\s*\n# type: (.*?)\s*$", re.MULTILINE)


def is_matlab(file: File) -> bool:
    is_version_5_or_later = file.content[:7] == b"MATLAB " and b"MAT-file" in file.content[:20]
    return is_version_5_or_later or bool(_VERSION_4.match(file.content))


def parse_matlab(file: File) -> Table:
    from scipy.io import loadmat

    content, name = file.content, file.name
    if content.startswith(b"MATLAB 7.3"):
        raise InputError(f"{name}: version 7.3 of .mat cannot be read. Save it with -v7.")
    try:
        plain = content if _VERSION_4.match(content) else _checked(content, name)
        with warnings.catch_warnings(action="ignore"):
            arrays = dict(_arrays(loadmat(io.BytesIO(plain), simplify_cells=True)))
    except InputError:
        raise
    except Exception as error:  # SciPy lets through whatever damage happens to raise
        raise InputError(f"{name}: this .mat file is damaged or cut short.") from error
    return table_of_arrays(file, arrays)


def is_octave_text(file: File) -> bool:
    return bool(_OCTAVE_NAME.search(file.utf8[:1000].decode(errors="ignore")))


def parse_octave_text(file: File) -> Table:
    """Each variable is a block of comments that describe it, and then its rows."""
    _, *blocks = _OCTAVE_NAME.split(file.text)
    arrays = {}
    for name, kind, rows in zip(blocks[::3], blocks[1::3], blocks[2::3], strict=True):
        if _OCTAVE_NUMBERS.fullmatch(kind):
            try:
                arrays[name] = _octave_matrix(rows)
            except ValueError as error:
                raise InputError(
                    f"{file.name}: its matrix {name} is damaged or cut short."
                ) from error
        elif kind.endswith(("matrix", "cell", "struct")):
            raise InputError(
                f"{file.name}: {name} is of a kind that is not read from Octave's text. "
                "Save the file with -v7."
            )
    return table_of_arrays(file, arrays)


def _octave_matrix(block: str) -> np.ndarray:
    """Read a matrix that is written row by row, or as its sizes and then column by column."""
    text = re.sub(r"(?m)^#.*", "", block).replace("NA", "nan")
    numbers = np.array(text.split(), float)
    if dimensions := re.search(r"# ndims: (\d+)", block):
        sizes, numbers = np.split(numbers, [int(dimensions[1])])
        return numbers.reshape(sizes.astype(int), order="F")
    rows, columns = map(int, re.findall(r"# (?:rows|columns): (\d+)", block))
    return numbers.reshape(rows, columns)


def _arrays(variables: dict[str, Any], prefix: str = "") -> Iterator[tuple[str, Any]]:
    """Yield each array with its name. One inside a struct is called as in MATLAB: `train.X`."""
    for key, value in variables.items():
        if isinstance(value, dict):
            yield from _arrays(value, f"{prefix}{key}.")
        elif hasattr(value, "toarray"):
            yield prefix + key, checked_sparse(value)
        elif isinstance(value, np.ndarray) and (
            value.dtype != object or all(map(np.isscalar, value.flat))
        ):
            yield prefix + key, value


def _checked(content: bytes, name: str) -> bytes:
    """Uncompress and check the file. SciPy trusts each element's type, and a wrong one crashes."""
    order, parts, size = "<" if content[126:128] == b"IM" else ">", [content[:128]], 0
    for kind, body in _elements(memoryview(content)[128:], order):
        if kind == _COMPRESSED:
            unpacked = zlib.decompressobj().decompress(body, limits.FILE_BYTES - size + 1)
            size += len(unpacked)
            limits.check_limit(name, size, limits.FILE_BYTES, "bytes after unzipping")
            # Octave overstates the size of some text, so the size is taken from the bytes.
            kind, body = struct.unpack_from(f"{order}I", unpacked)[0], memoryview(unpacked)[8:]
        _require(kind == _MATRIX and len(body) > 0)
        _check_matrix(body, order)
        parts += [struct.pack(f"{order}II", kind, len(body)), body]
    return b"".join(parts)


def _elements(content: memoryview, order: str) -> Iterator[tuple[int, memoryview]]:
    """Yield each element's type and bytes. Up to four bytes are packed into the tag itself."""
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
    """Check a matrix's flags, size and name, and then its values or the matrices inside it."""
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
