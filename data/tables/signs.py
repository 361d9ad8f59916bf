"""Signs that a guess is wrong, whatever the format. Each gives the cause and the flag to give."""

import re

import numpy as np

from ..text import counted
from .cells import listed, name_stem, name_words, quoted
from .first_column import why_first
from .identifiers import may_number_rows
from .label import holds_classes, is_named_as_output, name_rank
from .one_hot import hot_rows, run_from, span
from .partners import NAME_THE_INPUTS
from .pixels import picture_width, sample_of
from .table import Field

_SLIPS = 0.05  # the share of rows that may break a pattern
_OPENED = re.compile(r"[(\[]+\s*[-+]?[\d.,]+")


def why_doubted(label: Field, fields: list[Field], wanted: set[Field]) -> str | None:
    """For a guessed label. `fields` are it and the features, of which the user `wanted` some."""
    signs = () if label.parts else _SIGNS
    causes = (sign(label, fields) for sign in signs)
    return next(filter(None, causes), None) or _counter(label, fields, wanted)


def warnings(label: Field, fields: list[Field], wanted: set[Field]) -> list[str]:
    """For a label that the user chose, which is obeyed."""
    notes = [_counter(label, fields, wanted)]
    if run := summing_run(label, fields):
        notes.append(f"{_add_up(run)}, so the inputs give the label away (--label {span(run)}).")
    return [note for note in notes if note]


def why_cut_at_brackets(fields: list[Field]) -> str | None:
    """Numbers that were split from within brackets would be taken for categories."""
    for field in fields:
        if field.is_text and all(map(_OPENED.fullmatch, field.categories or [""])):
            return (
                f"{quoted(field.name)} holds numbers that open a bracket, such as "
                f"{quoted(field.categories[0])}. Take the brackets out of the file, or give "
                f"{_flag(field, '--drop')}."
            )
    return None


def summing_run(label: Field, fields: list[Field]) -> list[Field]:
    """The label and the inputs beside it, if they add up to one."""
    at = fields.index(label)
    run = run_from(fields[at::-1], _SLIPS) or run_from(fields[at:], _SLIPS)
    is_truth_table = len(run) == 2 and _is_by_name(label) and len(label.stored) < 20  # y = not x2
    return [] if is_truth_table or len(run) == len(fields) else run


def _sum_to_one(label: Field, fields: list[Field]) -> str | None:
    """Then any data comes out as separable."""
    if not (run := summing_run(label, fields)):
        return None
    return (
        f"{_add_up(run)}, like a label with a column for each class. If they are one, give "
        f"--label {span(run)}. If not, name the label, as in {_flag(label)}."
    )


def _several_outputs(label: Field, fields: list[Field]) -> str | None:
    if label.is_named:
        stem = is_named_as_output(label) and label.name[-1].isdigit() and name_stem(label.name)
        outputs = [field for field in fields if name_stem(field.name) == stem] if stem else []
    else:
        outputs = fields[-2:] if label is fields[-1] and _ends_in_code(fields) else []
    if not 1 < len(outputs) < len(fields) or not all(map(holds_classes, outputs)):
        return None
    drops = " ".join(_flag(field, "--drop") for field in outputs if field is not label)
    return (
        f"{_names(outputs)} all look like outputs, and one would be learnt from the rest. "
        f"Pick one, as in {_flag(label)} {drops}. Without --drop the rest are inputs."
    )


def _ends_in_code(fields: list[Field]) -> bool:
    """Two bits after measurements: both of -1 and +1, or never on together."""
    one, other = map(hot_rows, fields[-2:])
    if one is None or other is None or any(field.is_whole for field in fields[:-2]):
        return False
    is_signed = all((field.numbers < 0).any() for field in fields[-2:])
    return is_signed or (one.mean() * other.sum() >= 5 and not (one & other).any())


def _like_neighbours(label: Field, fields: list[Field]) -> str | None:
    """The last of many columns of one kind, such as pixels."""
    if label is not fields[-1] or len(fields) < 9 or any(field.is_text for field in fields[1:]):
        return None
    if label.is_named and name_stem(label.name) != name_stem(fields[-2].name):
        return None
    grid = sample_of(fields[-4100:])
    first, inner = fields[0], np.unique(grid[:, 1:-1])
    if not np.isin(grid[:, -1], inner).all():
        return None
    about = f"{quoted(label.name)} is just like the columns beside it"
    either = f"Give {_flag(first)} or {_flag(label)}."
    is_odd_one_out = first.is_text or not np.isin(grid[:, 0], inner).all()
    if is_odd_one_out and holds_classes(first) and len(inner) <= label.distinct_count + 1:
        return f"{about}, while {quoted(first.name)} is not. {either}"
    if len(fields) < 15:
        return None
    if len(run := run_from(fields)) > 2 and not run_from(fields[len(run) :] or [label]):
        return f"{about}, while {_add_up(run)}. Give --label {span(run)} or {_flag(label)}."
    if 2 * np.ptp(grid[:, -1]) < np.ptp(inner) or not (width := picture_width(grid)):
        return None
    if len(fields) % width == 0:
        return (
            f"{about}: these look like pictures {width} pixels wide. Name the label, as in "
            f"{_flag(label)}, if there is one."
        )
    # Of the two ends, the pixel is the one that is more like those beside it and a row away.
    at_start, at_end = (
        np.abs(way[:, :1] - way[:, [1, width]]).mean() for way in (grid, grid[:, ::-1])
    )
    if at_end < at_start and holds_classes(first):
        return f"{about}, as in pictures {width} pixels wide. {either}"
    return None


def _lopsided(label: Field, fields: list[Field]) -> str | None:
    """Nearly constant, as the corner of a picture is."""
    codes = label.groups[1]
    counts = np.bincount(codes[codes >= 0], minlength=1)
    most, rest = int(counts.max()), int(counts.sum() - counts.max())
    if most < 25 or not 0 < rest <= (1 if _is_by_name(label) else max(1, most / 100)):
        return None
    if len(codes) == 2 ** (len(fields) - 1) and all(each.distinct_count == 2 for each in fields):
        return None  # the truth table of AND
    others = [field for field in fields if field is not label and holds_classes(field)]
    another = f", as in {_flag(others[0])}" if others else " with --label"
    return (
        f"{quoted(label.name)} is {quoted(label.categories[int(counts.argmax())])} in "
        f"{counted(most, 'row')} and something else in only {rest:,}, which is unlike a label. "
        f"Name the label{another}, or give {_flag(label)} if it is this one."
    )


def _first_instead(label: Field, fields: list[Field]) -> str | None:
    if not (cause := why_first(label, fields)):
        return None
    return f"the label may be first or last: {cause}. Give {_flag(fields[0])} or {_flag(label)}."


def _class_of_ticket(label: Field, fields: list[Field]) -> str | None:
    """Among the inputs, `class` may be a cabin's, or a word that is counted."""
    last = fields[-1]
    if name_words(label.name) != ["class"] or label not in fields[2:-1]:
        return None
    if not last.distinct_count == 2 < label.distinct_count or last.is_text != label.is_text:
        return None
    return (
        f"{quoted(label.name)} stands among the inputs, and {quoted(last.name)} looks like a label "
        f"too. Give {_flag(last)} or {_flag(label)}."
    )


def _counts_first(label: Field, fields: list[Field]) -> str | None:
    """Many a course's C program reads the table's size from its first line."""
    codes, rows = label.groups[1], len(label.stored) - 1
    if label.is_named or rows < 4 or np.count_nonzero(codes == codes[0]) > 1:
        return None
    top = np.array([field.numbers[0] for field in fields], float)
    if rows not in top or not {len(fields), len(fields) - 1} & set(top):
        return None
    return (
        "its first row seems to count the rows and columns below it. If so, give --header. "
        f"If it is a sample, give {_flag(label)}."
    )


def _labels_alone(label: Field, fields: list[Field]) -> str | None:
    if len(label.stored) <= 2 * len(fields) or not len(run_from(fields)) == len(fields) > 2:
        return None
    return (
        f"each row marks just one column, so these look like one-hot labels. {NAME_THE_INPUTS} "
        f"If they are a table, give {_flag(label)}."
    )


_SIGNS = (
    _labels_alone,
    _counts_first,
    _sum_to_one,
    _several_outputs,
    _like_neighbours,
    _lopsided,
    _first_instead,
    _class_of_ticket,
)


def _counter(label: Field, fields: list[Field], wanted: set[Field]) -> str | None:
    first = fields[0]
    if len(fields) < 3 or first is label or first in wanted or not may_number_rows(first, fields):
        return None
    return (
        f"{quoted(first.name)} counts up from row to row. If it only numbers the rows, give "
        f"{_flag(first, '--drop')}; if it is a measurement, {_flag(first, '--use')}."
    )


def _is_by_name(label: Field) -> bool:
    return label.is_named and name_rank(label.name) in (0, 1)


def _add_up(run: list[Field]) -> str:
    return f"{_names(run)} add up to one in all or nearly all rows"


def _names(fields: list[Field]) -> str:
    return listed([field.name for field in fields])


def _flag(field: Field, flag: str = "--label") -> str:
    """By number, which needs no quoting in a shell. A name that is a number would win over it."""
    return f"{flag} {field.name if field.name.isdecimal() else field.position + 1}"
