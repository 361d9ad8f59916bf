"""Columns that name a row and do not describe it. A model would only learn them by heart."""

import numpy as np

from .cells import name_words
from .label import name_rank
from .table import Field

_ID_NAMES = {"id", "index", "idx", "#", "no", "nr", "row", "rownames", "rowid", "rownum", "uuid"}
_ID_NAMES |= {"row names", "row number", "s no", "sr no", "sl no", "serial no", "serial number"}
_ID_NAMES |= {"unnamed 0", "obs", "sample", "sample no", "sample number", "sample code number"}
_ID_NAMES |= {"name", "point", "example"}
_MOST_CATEGORIES = 1000


def why_left_out(field: Field, is_first: bool) -> str | None:
    """The end of "Left out 'x': ...", or None for a column to keep."""
    if not field.present_count and not len(field.word_rows):
        return "it has no values"
    if name_rank(field.name) == 0:
        return None
    words = name_words(field.name)
    is_called_id = " ".join(words) in _ID_NAMES or "id" in (words[:1] + words[-1:])
    if not (field.is_text or is_first or is_called_id):
        return None
    distinct, rows = field.distinct_count, field.present_count
    if is_called_id and distinct > 0.6 * rows and (field.is_text or field.is_whole):
        return "it is an id"
    if field.is_text:
        if distinct == rows >= 4 or distinct > min(_MOST_CATEGORIES, max(20, 0.6 * rows)):
            return f"it is free text or an id, with {distinct:,} different values"
        return None
    if not (is_first and field.is_whole and rows):
        return None
    low, high = field.distinct_numbers[[0, -1]]
    # In a short table 1, 2, 3 may well be measurements.
    spread = 3 if rows >= 50 else 1.1  # so many measurements in so small a range would repeat
    if distinct == rows >= (20 if field.is_named else 10) and high - low < spread * rows:
        return "it numbers the rows"
    is_long = low >= 1000 and np.median(field.distinct_numbers) >= 100_000
    if is_long and not field.is_named and distinct >= max(10, 0.85 * rows):
        return "it looks like an id"
    return None


def is_unnamed_index(field: Field, has_header: bool) -> bool:
    """What pandas and R write first, under an empty name."""
    is_unnamed = has_header and not field.is_named
    return (
        is_unnamed
        and (field.is_text or field.is_whole)
        and (field.distinct_count > 0.3 * len(field.stored))
    )
