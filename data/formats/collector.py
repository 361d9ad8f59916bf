"""Gathers delimited text block by block into compact columns, so no big file is held as cells."""

from collections import defaultdict
from collections.abc import Sequence
from contextlib import suppress
from itertools import count

import numpy as np

from .. import cells
from ..dataset import Values
from ..field import Field, text_field
from ..infer.dialect import SPACES

# Integers parse twice as fast as floats, but an older NumPy would take "nan" for one.
_INTEGERS_ARE_STRICT = np.lib.NumpyVersion(np.__version__) >= "2.4.0"


class _Store:
    """A growing column: a byte to a row until a value needs more."""

    def __init__(self) -> None:
        self._bytes = bytearray()
        self._dtype = np.dtype(np.uint8)

    def extend(self, values: Values) -> None:
        if values.itemsize > self._dtype.itemsize:
            self._bytes = bytearray(self.values().astype(values.dtype).tobytes())
            self._dtype = values.dtype
        self._bytes += values.astype(self._dtype, copy=False).data

    def values(self) -> Values:
        return np.frombuffer(self._bytes, self._dtype)


class Collector:
    """Columns in `plain` are kept as numbers while they hold nothing else; the rest as text."""

    def __init__(self, width: int, plain: set[int]) -> None:
        self._stores = [_Store() for _ in range(width)]
        self._codes = {at: _new_codes() for at in range(width) if at not in plain}

    @property
    def has_numbers(self) -> bool:
        return len(self._codes) < len(self._stores)

    def has_seen(self, position: int, cell: str) -> bool:
        return cell in self._codes.get(position, ())

    def add_lines(self, lines: list[str], separator: str) -> bool:
        """Add lines the fast way, or return False if they are not all regular rows."""
        text = "".join(lines)
        # One character is found many times faster than two.
        if separator != SPACES and '"' in text and ' "' in text:
            return False
        tries_integers = _INTEGERS_ARE_STRICT and "." not in text
        for dtype in (np.uint8, np.int32, np.float64) if tries_integers else (np.float64,):
            with suppress(ValueError):
                block = np.loadtxt(
                    lines,
                    dtype=dtype,
                    delimiter=None if separator == SPACES else separator,
                    converters={at: codes.__getitem__ for at, codes in self._codes.items()},
                    comments=None,
                    quotechar='"',
                    ndmin=2,
                )
                if block.shape == (len(lines), len(self._stores)):
                    break
        else:
            return False
        columns = block.T.copy()
        with np.errstate(invalid="ignore"):
            as_bytes = columns.astype(np.uint8, copy=False)
        for at, fits in enumerate((as_bytes == columns).all(axis=1).tolist()):
            self._stores[at].extend(as_bytes[at] if fits else np.asarray(columns[at], np.float64))
        return True

    def add_rows(self, rows: list[list[str]]) -> None:
        for at, column in enumerate(zip(*rows, strict=True)):
            numbers = None if at in self._codes else _plain_numbers(column)
            if numbers is None:
                self._add_texts(at, column)
            else:
                self._stores[at].extend(numbers)

    def _add_texts(self, position: int, column: Sequence[str]) -> None:
        if position not in self._codes:
            so_far = map(cells.number_text, self._stores[position].values().tolist())
            column = [*so_far, *column]
            self._codes[position], self._stores[position] = _new_codes(), _Store()
        codes = map(self._codes[position].__getitem__, column)
        self._stores[position].extend(np.fromiter(codes, np.int32, len(column)))

    def field(self, position: int, name: str) -> Field:
        stored = self._stores[position].values()
        if position not in self._codes:
            return Field(name, position, stored)
        # A block that failed the fast way may have left texts that no row holds.
        stored = stored.astype(np.int32)
        raw = list(self._codes.pop(position))
        used = np.flatnonzero(np.bincount(stored))
        texts = [raw[code].strip() for code in used.tolist()]
        if texts == raw:
            return Field(name, position, stored, raw)
        stripped = text_field(texts)
        return Field(name, position, stripped.stored[used.searchsorted(stored)], stripped.texts)


def _new_codes() -> defaultdict[str, int]:
    return defaultdict(count().__next__)


def _plain_numbers(column: Sequence[str]) -> Values | None:
    try:
        values = {
            cell: np.nan if cell.strip() in cells.MISSING else float(cell.replace("_", "x"))
            for cell in set(column)
        }
    except ValueError:
        return None
    fits = all(0 <= value <= 255 and value.is_integer() for value in values.values())
    return np.fromiter(map(values.__getitem__, column), np.uint8 if fits else np.float64)
