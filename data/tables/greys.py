"""Rows of whole numbers from 0 to 255, read straight from their bytes.

Pixel tables are by far the largest that users bring, and `np.loadtxt` is slower on them than
pandas. Anything else in the rows makes this decline, and the general parser takes over.
"""

from collections.abc import Sequence

import numpy as np

from ..dataset import Values

_CELLS_AT_ONCE = 30_000  # so that the work stays in the cache, and in memory already at hand


def parse_greys(rows: Sequence[str], separator: str, width: int) -> Values | None:
    """`rows` have no line ends."""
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
