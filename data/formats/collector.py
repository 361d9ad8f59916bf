"""Gathers delimited text block by block into compact columns, so no big file is held as cells."""

from collections import defaultdict
from collections.abc import Sequence
from contextlib import suppress
from itertools import count

import numpy as np

from .. import cells
from ..dataset import Values
from ..infer.dialect import SPACES
from ..table import Field, text_field

# Integers parse twice as fast as floats, but an older NumPy would take "nan" for one.
_INTEGERS_ARE_STRICT = np.lib.NumpyVersion(np.__version__) >= "2.4.0"
_FEWEST_PIXELS = 64
_CELLS_AT_ONCE = 30_000  # so that the work stays in the cache, and in memory already at hand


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
        """The fast way, for lines that are all regular rows. False if it did not work."""
        if self._add_greys(lines, separator):
            return True
        text = "".join(lines)
        if separator != SPACES and ' "' in text:
            return False
        tries_integers = _INTEGERS_ARE_STRICT and "." not in text
        for dtype in (np.int32, np.float64) if tries_integers else (np.float64,):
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
            as_bytes = columns.astype(np.uint8)
        for at, fits in enumerate((as_bytes == columns).all(axis=1).tolist()):
            self._stores[at].extend(as_bytes[at] if fits else np.asarray(columns[at], np.float64))
        return True

    def _add_greys(self, lines: list[str], separator: str) -> bool:
        """The fastest way, for pixels with at most a label at either end."""
        last = len(self._stores) - 1
        if last < _FEWEST_PIXELS or not self._codes.keys() <= {0, last}:
            return False
        rows, labels = [line.rstrip("\n") for line in lines], {}
        if 0 in self._codes:
            labels[0], _, rows = zip(*(row.partition(separator) for row in rows), strict=True)
        if last in self._codes:
            rows, _, labels[last] = zip(*(row.rpartition(separator) for row in rows), strict=True)
        greys = parse_greys(rows, separator, last + 1 - len(labels))
        if greys is None or any('"' in "".join(column) for column in labels.values()):
            return False
        for at, column in labels.items():
            self._add_texts(at, column)
        for at, column in enumerate(greys.T.copy(), start=0 in labels):
            self._stores[at].extend(column)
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


def parse_greys(rows: Sequence[str], separator: str, width: int) -> Values | None:
    """Rows of whole numbers from 0 to 255, read straight from their bytes, or else None.

    Pixel tables are by far the largest that users bring, and `np.loadtxt` is slower on them than
    pandas. `rows` have no line ends.
    """
    greys = np.empty((len(rows), width), np.uint8)
    size = _CELLS_AT_ONCE // width + 1
    for start in range(0, len(rows), size):
        if (few := _parse_few(rows[start : start + size], separator, width)) is None:
            return None
        greys[start : start + size] = few
    return greys


def _parse_few(rows: Sequence[str], separator: str, width: int) -> Values | None:
    text = f"\n\n\n{chr(10).join(rows)}\n"  # the first cell needs three characters before it
    if len(separator) != 1 or not text.isascii():
        return None
    characters = np.frombuffer(text.encode(), np.uint8)
    digits = characters - np.uint8(ord("0"))
    is_digit = digits < 10
    digits *= is_digit
    # Each character beside the three before it: a cell's value stands where the cell ends.
    is_end, has_one, has_two, has_three = (
        ~is_digit[3:],
        is_digit[2:-1],
        is_digit[1:-2],
        is_digit[:-3],
    )
    ends = np.flatnonzero(is_end)
    is_regular = (
        len(ends) == len(rows) * width
        and np.count_nonzero(characters == ord(separator)) == len(rows) * (width - 1)
        and (characters[3:][ends[width - 1 :: width]] == ord("\n")).all()
        and not (is_end & ~has_one).any()
        and not (is_digit[3:] & has_one & has_two & has_three).any()
    )
    if not is_regular:
        return None
    values = (digits[:-3] * has_two) * np.uint16(100) + (digits[1:-2] * np.uint8(10) + digits[2:-1])
    values = values.take(ends)
    return values.reshape(len(rows), width) if values.max() < 256 else None
