"""Gathers a table block by block into compact columns, so that no big file is held as cells."""

from collections import defaultdict
from collections.abc import Sequence
from itertools import count

import numpy as np

from ..dataset import Values
from . import cells
from .dialect import SPACES
from .table import Field

_DIGITS_AND_SEPARATORS = b"0123456789,;|\t \n"


class Collector:
    """Columns in `plain` are kept as numbers while they hold nothing else; the rest as text."""

    def __init__(self, width: int, plain: set[int]) -> None:
        self._pieces: list[list[Values]] = [[] for _ in range(width)]
        self._codes = {at: _new_codes() for at in range(width) if at not in plain}

    def has_seen(self, position: int, cell: str) -> bool:
        return cell in self._codes.get(position, ())

    def add_lines(self, lines: list[str], separator: str) -> bool:
        """The fast way, for lines that are all regular rows. False if it did not work."""
        text = "".join(lines)
        if len(self._codes) == len(self._pieces) or (separator != SPACES and ' "' in text):
            return False
        # NumPy reads integers twice as fast, but its older versions would round 0.5 to one.
        is_whole = not text.encode().translate(None, _DIGITS_AND_SEPARATORS)
        try:
            block = np.loadtxt(
                lines,
                dtype=np.int64 if is_whole else np.float64,
                delimiter=None if separator == SPACES else separator,
                converters={at: codes.__getitem__ for at, codes in self._codes.items()},
                comments=None,
                quotechar='"',
                ndmin=2,
            )
        except ValueError:
            return False
        if block.shape != (len(lines), len(self._pieces)):
            return False
        with np.errstate(invalid="ignore"):
            as_bytes = block.astype(np.uint8)
        fits = (as_bytes == block).all(axis=0).tolist()
        for at, column in enumerate(as_bytes.T.copy()):
            self._pieces[at].append(column if fits[at] else block[:, at].astype(np.float64))
        return True

    def add_rows(self, rows: list[list[str]]) -> None:
        for at, column in enumerate(zip(*rows, strict=True)):
            numbers = None if at in self._codes else _plain_numbers(column)
            if numbers is None:
                numbers = self._coded(at, column)
            self._pieces[at].append(numbers)

    def _coded(self, position: int, column: Sequence[str]) -> Values:
        if position not in self._codes:
            self._codes[position] = _new_codes()
            self._pieces[position] = [
                self._coded(position, [cells.number_text(value) for value in piece.tolist()])
                for piece in self._pieces[position]
            ]
        return np.fromiter(map(self._codes[position].__getitem__, column), np.int32, len(column))

    def field(self, position: int, name: str) -> Field:
        stored = np.concatenate(self._pieces[position])
        self._pieces[position] = []
        if position not in self._codes:
            return Field(name, position, stored)
        # A block that failed the fast way may have left texts that no row holds.
        stored = stored.astype(np.int32)
        raw = list(self._codes.pop(position))
        used = np.flatnonzero(np.bincount(stored))
        stripped = _new_codes()
        recode = np.zeros(len(raw), dtype=np.int32)
        recode[used] = [stripped[raw[code].strip()] for code in used.tolist()]
        return Field(name, position, recode[stored], list(stripped))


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
