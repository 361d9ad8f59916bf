"""Signs that the label is the first column, where the last was taken only for its place."""

import numpy as np

from ..dataset import Values
from .cells import name_stem, name_words, quoted
from .label import holds_classes, name_rank
from .one_hot import run_from
from .pixels import sample_of
from .table import Field

_FEWEST_ROWS, _MOST_COLUMNS, _ROWS_COMPARED = 20, 100, 3000


def could_be_first(label: Field, fields: list[Field]) -> bool:
    """Whether the last column is the label by custom alone, as the first would do as well."""
    first = fields[0]
    if label is not fields[-1] or len(fields) < 3 or len(label.stored) < _FEWEST_ROWS:
        return False
    if name_rank(label.name) is not None or not holds_classes(first):
        return False
    is_plain_input = first.is_named and (
        name_stem(first.name) == name_stem(fields[1].name)
        or name_words(first.name) in (["sex"], ["gender"], ["x"])
    )
    return not is_plain_input and not run_from(fields[:-1])


def why_first(label: Field, fields: list[Field]) -> str | None:
    if not could_be_first(label, fields):
        return None
    signs = (_sorted_by_it, _alone_signed, _yes_or_no, _settled_by_rest, _better_explained)
    return next(filter(None, (sign(fields) for sign in signs)), None)


def _sorted_by_it(fields: list[Field]) -> str | None:
    """A table that lists every case in order is sorted by its second column too."""
    first, second, last = fields[0], fields[1], fields[-1]
    if first.is_named or _runs(first) > first.distinct_count or first.distinct_count > 10:
        return None
    if any(_runs(each) <= first.distinct_count * each.distinct_count for each in (second, last)):
        return None
    return f"the rows are sorted by {quoted(first.name)}, as they often are by class"


def _runs(field: Field) -> int:
    return 1 + int(np.count_nonzero(np.diff(field.groups[1])))


def _alone_signed(fields: list[Field]) -> str | None:
    signed = [field for field in fields if field.distinct_numbers.tolist() == [-1, 1]]
    if signed != fields[:1] or fields[-1].is_text:
        return None
    return f"{quoted(fields[0].name)} is the only column of -1 and +1"


def _yes_or_no(fields: list[Field]) -> str | None:
    """As in `admit,gre,gpa,rank`. Without names, that is too like a table of many classes."""
    first, last = fields[0], fields[-1]
    if not first.is_named or last.is_text or first.distinct_count > 2 or last.distinct_count < 4:
        return None
    return f"{quoted(first.name)} has two values, and {quoted(last.name)} may be a quantity"


def _settled_by_rest(fields: list[Field]) -> str | None:
    """Rows that are alike in all else have the same label, but may differ in any one input."""
    if not 5 <= len(fields) <= _MOST_COLUMNS or not all(map(holds_classes, fields)):
        return None
    cells = np.column_stack([field.groups[1][:_ROWS_COMPARED] for field in fields])
    whole, but_first, but_last = (
        len(set(map(tuple, part.tolist()))) for part in (cells, cells[:, 1:], cells[:, :-1])
    )
    if but_first < whole or whole - but_last < 6:
        return None
    return (
        f"rows that are otherwise the same often differ in {quoted(fields[-1].name)}, "
        f"but never in {quoted(fields[0].name)}"
    )


def _better_explained(fields: list[Field]) -> str | None:
    first, last = fields[0], fields[-1]
    if first.is_named or first.distinct_count > 2 or any(field.is_text for field in fields):
        return None
    if len(fields) > min(_MOST_COLUMNS, len(first.stored) / 3):
        return None
    grid = sample_of(fields)
    if not np.abs(grid).max() < 1e100:
        return None
    of_first, of_last = _explained(grid), _explained(grid[:, ::-1])
    by_chance = 5 * np.sqrt(2 * len(fields)) / len(grid)
    if of_first < max(of_last + max(0.2, by_chance), 1.5 * of_last):
        return None
    return f"the other columns tell far more about {quoted(first.name)} than {quoted(last.name)}"


def _explained(grid: Values) -> float:
    """The first column's R squared on the others, less what so many would give by chance."""
    centred = grid - grid.mean(axis=0)
    target, rest = centred[:, 0], centred[:, 1:]
    missed = target - rest @ np.linalg.lstsq(rest, target)[0]
    share = missed @ missed / (target @ target) if target.any() else 1
    return float(1 - share * (len(grid) - 1) / (len(grid) - grid.shape[1]))
