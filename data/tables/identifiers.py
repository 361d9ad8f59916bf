"""Columns that name a row and do not describe it. A model would only learn them by heart."""

import numpy as np

from .cells import name_stem, name_words
from .label import name_rank
from .table import Field

_ID_NAMES = {"id", "index", "idx", "#", "no", "nr", "row", "rownames", "rowid", "rownum", "uuid"}
_ID_NAMES |= {"row names", "row number", "s no", "sr no", "sl no", "serial no", "serial number"}
_ID_NAMES |= {"unnamed 0", "obs", "sample", "sample no", "sample number", "sample code number"}
_ID_NAMES |= {"name", "point", "example"}
_ID_NAMES |= {"uid", "guid", "pid", "nro", "número", "numero", "numéro", "nummer", "lp"}
_ID_NAMES |= {"stt", "sno", "sıra", "номер", "编号", "序号", "編號", "番号", "번호", "ردیف"}
_MOST_CATEGORIES = 1000
NUMBERS_ROWS = "it numbers the rows"


def why_left_out(field: Field, is_first: bool, fields: list[Field]) -> str | None:
    """The end of "Left out 'x': ...", or None for a column to keep."""
    if not field.present_count and not len(field.word_rows):
        return "it has no values"
    if field.is_stray:
        return f"it is in only {field.filled_count:,} of the {len(field.stored):,} records"
    if name_rank(field.name) == 0:
        return None
    words = name_words(field.name)
    is_called_id = " ".join(words) in _ID_NAMES or "id" in (words[:1] + words[-1:])
    if not (field.is_text or is_first or is_called_id):
        is_counter = len(field.stored) >= 20 and _counts_up(field) and field.numbers[0] in (0, 1)
        return NUMBERS_ROWS if is_counter and not _has_siblings(field, fields) else None
    distinct, rows = field.distinct_count, field.present_count
    if is_called_id and distinct > 0.6 * rows and (field.is_text or field.is_whole):
        return "it is an id"
    if field.is_text:
        if distinct == rows >= 4 or distinct > min(_MOST_CATEGORIES, max(20, 0.6 * rows)):
            return f"it is free text or an id, with {distinct:,} different values"
        return None
    if not (is_first and field.is_whole and rows):
        return None
    if _numbers_rows(field, fields):
        return NUMBERS_ROWS
    return "it looks like an id" if _is_long_id(field) else None


def _numbers_rows(field: Field, fields: list[Field]) -> bool:
    rows = field.present_count
    low, high = field.distinct_numbers[[0, -1]]
    spread = 3 if rows >= 50 else 1.1  # so many measurements in so small a range would repeat
    is_long = rows >= (20 if field.is_named else 10)
    if is_long and field.distinct_count == rows and high - low < spread * rows:
        return True
    if rows < 12 or not field.is_named or _has_siblings(field, fields):
        return False  # in a short table, 1, 2, 3 may well be measurements
    # It may skip a number, or start again with each class.
    return _counts_up(field, 0.9 if low in (0, 1) else 1)


def may_number_rows(field: Field, fields: list[Field]) -> bool:
    """In a table too short to tell a row number from hours of study."""
    is_long_enough = len(field.stored) >= (4 if field.is_named else 5)
    if not is_long_enough or not _counts_up(field) or field.numbers[0] not in (0, 1):
        return False
    return not _has_siblings(field, fields)


def _counts_up(field: Field, share: float = 1) -> bool:
    """Whether this share of the rows is one more than the row above."""
    rise = float(field.numbers[-1]) - float(field.numbers[0])
    if field.is_text or (share == 1 and not 0 < rise == len(field.stored) - 1):
        return False
    return all(
        np.mean(np.diff(numbers.astype(np.float64)) == 1) >= share
        for numbers in (field.numbers[:200], field.numbers)  # the few spare a look at them all
    )


def _has_siblings(field: Field, fields: list[Field]) -> bool:
    """`x1` beside `x2` is a feature, and so is `x` beside `y`."""
    stem = name_stem(field.name)
    stems = {stem, chr(ord(stem) + 1)} if len(stem) == 1 else {stem}
    others = (other for other in fields if other is not field)
    return field.is_named and any(name_stem(other.name) in stems for other in others)


def _is_long_id(field: Field) -> bool:
    numbers, rows = field.distinct_numbers, field.present_count
    if numbers[0] < 1000 or len(numbers) < max(10, 0.85 * rows):
        return False
    if not field.is_named:
        return bool(np.median(numbers) >= 100_000)
    # Sums of money are rounder, and populations differ more in size.
    is_even = numbers[0] >= 100_000 and numbers[-1] < 1.5 * numbers[0]
    is_called_so = field.name.casefold().endswith("id")
    return is_called_so or bool(
        is_even and len(numbers) == rows and np.mean(numbers % 10 == 0) < 0.5
    )


def is_unnamed_index(field: Field, has_header: bool) -> bool:
    """What pandas and R write first, under an empty name."""
    is_unnamed = has_header and not field.is_named
    return (
        is_unnamed
        and (field.is_text or field.is_whole)
        and (field.distinct_count > 0.3 * len(field.stored))
    )
