"""A label spread over several columns, one for each class, or one for each output unit."""

import re
from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from .. import limits
from ..cells import MISSING, quoted
from ..errors import Choice, InputError, Unclear
from ..field import Field
from ..schema import Layout, ReadOptions, patterns
from ..table import Table

_RANGE = re.compile(r"(?:columns )?(\d{1,9}) ?- ?(\d{1,9})")
_MOST_SLIPS = 0.1  # the share of rows that may fail to mark one class in a one-hot label


def hot_rows(field: Field) -> NDArray[np.bool_] | None:
    """Mark the rows that say yes, in a column of 0 and 1, -1 and +1, or false and true."""
    if field.is_text:
        texts, codes = field.spelled
        if not all(text.lower() in ("true", "false") for text in texts):
            return None
        return np.array([text.lower() == "true" for text in texts])[codes]
    for off, on in ((0, 1), (-1, 1), (0.1, 0.9)):  # the last are targets that a sigmoid can reach
        hot = field.numbers == on
        if (hot | (field.numbers == off) | np.isnan(field.numbers)).all():
            return hot
    return None


def is_yes_or_no(field: Field) -> bool:
    return hot_rows(field) is not None


def run_from(fields: Sequence[Field], slips: float = 0.0) -> list[Field]:
    """Return the first few of these columns, in file order, if they are one-hot together.

    `slips` is the share of the rows that may mark no class, or several.
    """
    rows = len(fields[0].stored)
    count = np.zeros(rows, np.int16)
    best, fewest = 0, int(slips * rows) + 1
    for length, field in enumerate(fields[: limits.CLASSES], 1):
        if (hot := hot_rows(field)) is None or hot.mean() >= 1 - slips:  # or a bias column
            break
        count += hot
        if np.count_nonzero(count > 1) >= fewest:
            break
        if (faults := np.count_nonzero(count != 1)) < fewest:
            best, fewest = length, faults
    return sorted(fields[:best], key=lambda field: field.position)


def span(run: Sequence[Field]) -> str:
    """Write the range of these columns as --label takes it."""
    return f"{run[0].position + 1}-{run[-1].position + 1}"


def as_label(run: Sequence[Field], like: Layout | None = None) -> Field:
    """Make one column of classes of these, named as in the training table if that is given.

    Without a header the classes count from 0. A row that does not mark exactly one has no label.
    """
    parts = like.one_hot if like else tuple(field.name for field in run)
    is_named = like.has_header if like else all(field.is_named for field in run)
    hot = np.array([hot_rows(field) for field in run])
    chosen = np.where(hot.sum(axis=0) == 1, hot.argmax(axis=0), len(run))
    used, codes = np.unique(chosen, return_inverse=True)
    classes = [*(_class_names(parts) if is_named else map(str, range(len(run)))), ""]
    name = (like and like.label) or f"columns {span(run)}"
    return Field(name, run[0].position, codes, [classes[at] for at in used], parts=tuple(run))


def _class_names(names: Sequence[str]) -> list[str]:
    """`kind_cat` and `kind_dog` are `cat` and `dog`."""
    starts = [names[0][: gap.end()] for gap in re.finditer("[_= :]", names[0])]
    shared = [start for start in starts if all(name.startswith(start) for name in names)]
    short = [name.removeprefix(shared[-1] if shared else "") for name in names]
    return list(names) if MISSING.intersection(short) else short


def as_targets(run: Sequence[Field], like: Layout | None = None) -> Field:
    """Make a class of each pattern of these targets. A row that lacks one has no label."""
    is_bipolar = any(not field.is_text and (field.numbers == -1).any() for field in run)
    values = like.target_values if like else ("-1" if is_bipolar else "0", "1")
    classes = [*patterns(values, len(run)), ""]
    chosen = 2 ** np.arange(len(run))[::-1] @ np.array([hot_rows(field) for field in run])
    used, codes = np.unique(np.where(_is_filled(run), chosen, -1), return_inverse=True)
    name = (like and like.label) or f"columns {span(run)}"
    texts = [classes[at] for at in used]
    return Field(name, run[0].position, codes, texts, parts=tuple(run), target_values=values)


def _is_filled(run: Sequence[Field]) -> NDArray[np.bool_]:
    return np.min([field.groups[1] for field in run], axis=0) >= 0


def chosen_label(table: Table, options: ReadOptions, like: Layout | None = None) -> Field | None:
    """Return the column, or the range such as `3-5`, that --label or --targets names."""
    if options.label and options.targets:
        raise InputError(f"{table.name}: give either --label or --targets, not both.")
    flag, wanted = ("--targets", options.targets) if options.targets else ("--label", options.label)
    if wanted is None:
        return None
    ends = _RANGE.fullmatch(wanted.strip())
    if not ends or any(field.name == wanted for field in table.fields):
        return table.find(wanted, flag)
    first, last = (table.find(end, flag).position for end in ends.groups())
    run = [f for f in table.fields if first <= f.position <= last and not f.is_blank]
    if len(run) < 2 or not all(map(is_yes_or_no, run)):
        raise InputError(
            f"{table.name}: {flag} {quoted(wanted)} has to span two or more columns of 0 and 1, "
            f"or of -1 and +1, one for each {'output unit' if options.targets else 'class'}."
        )
    if like and len(like.one_hot) == len(run):
        return as_trained(run, like)
    if options.targets:
        limits.check_limit(f"{table.name}: --targets", len(run), limits.TARGETS, "columns")
        return as_targets(run)
    _check_one_hot(table, run)
    return as_label(run)


def as_trained(run: Sequence[Field], like: Layout) -> Field:
    """Join these columns into one label, as the training table's were joined."""
    return as_targets(run, like) if like.target_values else as_label(run, like)


def _check_one_hot(table: Table, run: Sequence[Field]) -> None:
    marks = np.array([hot_rows(field) for field in run]).sum(axis=0)
    faults = np.flatnonzero((marks != 1) & _is_filled(run))
    if len(faults) > _MOST_SLIPS * len(table):
        raise Unclear(
            f"{table.name}: columns {span(run)} are not one-hot, since {len(faults):,} of "
            f"{len(table):,} rows mark no class or several (first on line "
            f"{table.lines[faults[0]]}).",
            [Choice({"targets": span(run), "label": None}, "instead, to train a unit for each")],
        )


def with_label(fields: list[Field], label: Field | None) -> list[Field]:
    """Return the columns, with a one-hot label in the place of its parts."""
    if not label or not label.parts:
        return fields
    others = [field for field in fields if field not in label.parts]
    return sorted([*others, label], key=lambda field: field.position)
