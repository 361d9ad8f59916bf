"""Signs that the columns have the wrong roles. A check that finds one stops and asks."""

import re
from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from ..cells import is_word, listed, name_stem, name_words, quoted
from ..dataset import Values
from ..errors import Choice, Unclear
from ..field import Field, names_of
from ..schema import ReadOptions
from ..table import Table
from ..text import counted
from .columns import is_called_id, may_number_rows
from .label import holds_classes, is_called_label, is_named_as_output, label_choices, name_rank
from .notation import case_matters
from .one_hot import hot_rows, run_from, span
from .picture_shape import picture_width, sample_of

NAME_THE_INPUTS = "Name the file of inputs, and give this one to --labels."
_SLIPS = 0.05  # the share of rows that may break a pattern
_FEWEST_ROWS, _MOST_COLUMNS, _ROWS_COMPARED = 20, 100, 3000
_SURELY_NUMBERED = 100  # rows; among fewer, a counter that foretells the label may be a measurement
_LONG_RUN = 5  # rows of one class: then a counter foretells the label without rising with it
_FORETELLS = 0.5  # its correlation with the label


class Roles(NamedTuple):
    """What the checks of a reading look at."""

    table: Table
    label: Field
    fields: list[Field]  # the label and the inputs, in file order
    counters: list[Field]  # that were left out as numbering the rows


Doubt = tuple[str, list[Choice]]  # the cause, and the ways on


def check_roles(roles: Roles, options: ReadOptions, is_guessed: bool) -> None:
    """A label that the user or the file has named is obeyed, but nothing is lost for that."""
    table, label = roles.table, roles.label
    checks: list[Callable[[Roles], Doubt | None]] = []
    if is_guessed and not label.parts:
        checks += _LABEL_CHECKS
    checks.append(_counter_left_out)
    if options.match_case is None:
        checks.append(_letter_case)
    if roles.fields[0] not in table.find_all(options.use, "--use"):
        if is_guessed or label.declared:
            checks.append(_counter_kept)
        elif doubt := _counter_kept(roles):
            table.remarks.append(f"{doubt[0]} If it only numbers them, give --drop.")
    for check in checks:
        if doubt := check(roles):
            raise Unclear(f"{table.name}: {doubt[0]}", doubt[1])
    if not is_guessed and (run := summing_run(label, roles.fields)):
        table.remarks.append(
            f"{_add_up(run)}, so the inputs give the label away (--label {span(run)})."
        )


def _labels_alone(roles: Roles) -> Doubt | None:
    fields = roles.fields
    if len(roles.table) <= 2 * len(fields) or not len(run_from(fields)) == len(fields) > 2:
        return None
    cause = f"each row marks just one column, so these look like one-hot labels. {NAME_THE_INPUTS}"
    return cause, [roles.label.choice("label", "if they are a table")]


def _sum_to_one(roles: Roles) -> Doubt | None:
    """A label that adds up to one with its neighbours would make any data separable."""
    if not (run := summing_run(roles.label, roles.fields)):
        return None
    choices = [Choice({"label": span(run)}, "if they are one"), *label_choices([roles.label])]
    return f"{_add_up(run)}, like a label with a column for each class.", choices


def summing_run(label: Field, fields: list[Field]) -> list[Field]:
    """Return the label and the inputs beside it, if they add up to one."""
    at = fields.index(label)
    run = run_from(fields[at::-1], _SLIPS) or run_from(fields[at:], _SLIPS)
    is_truth_table = (
        len(run) == 2 and is_called_label(label) and len(label.stored) < 20
    )  # y = not x2
    return [] if is_truth_table or len(run) == len(fields) else run


def _several_outputs(roles: Roles) -> Doubt | None:
    label, fields = roles.label, roles.fields
    if label.is_named:
        stem = is_named_as_output(label) and label.name[-1].isdigit() and name_stem(label.name)
        outputs = [field for field in fields if name_stem(field.name) == stem] if stem else []
    else:
        outputs = fields[-2:] if label is fields[-1] and _ends_in_code(fields) else []
    if not 1 < len(outputs) < len(fields) or not all(map(holds_classes, outputs)):
        return None
    are_adjacent = outputs[-1].position - outputs[0].position == len(outputs) - 1
    others = " ".join(field.flag_value for field in outputs if field is not label)
    return f"{names_of(outputs)} all look like outputs, and one would be learnt from the rest.", [
        *[Choice({"targets": span(outputs)}, "to train a unit for each")] * are_adjacent,
        Choice({"label": label.flag_value, "drop": others}, "to learn one of them"),
        label.choice("label", "if the rest are inputs"),
    ]


def _ends_in_code(fields: list[Field]) -> bool:
    """Say whether measurements end in two bits that are both signed, or never on together."""
    one, other = map(hot_rows, fields[-2:])
    if one is None or other is None or any(field.is_whole for field in fields[:-2]):
        return False
    is_signed = all((field.numbers < 0).any() for field in fields[-2:])
    return is_signed or (one.mean() * other.sum() >= 5 and not (one & other).any())


def _same_name(roles: Roles) -> Doubt | None:
    """Under a header of several rows, one quantity may have columns that only describe it."""
    label = roles.label
    stem = re.sub(r" \(\d+\)$", "", label.name)
    if stem == label.name or not is_word(stem) or name_rank(stem) is not None:
        return None
    cause = f"{quoted(label.name)} has the name of another column, so the table may have no label."
    return f"{cause} Add a column of classes.", [label.choice("label", "if it is one")]


def _before_empty_column(roles: Roles) -> Doubt | None:
    """Rows that are yet to be classified often keep the label's heading."""
    label, last = roles.label, roles.table.fields[-1]
    is_quantity = not label.is_text and label.distinct_count > 3 and not is_called_label(label)
    if not (is_quantity and last.is_named and last.is_blank):
        return None
    cause = f"{quoted(last.name)} is empty. If it is the label, fill it in."
    return cause, [label.choice("label", f"if the label is {quoted(label.name)}")]


def _like_neighbours(roles: Roles) -> Doubt | None:
    """The last of many columns of one kind, such as pixels, is unlikely to be the label."""
    label, fields = roles.label, roles.fields
    if label is not fields[-1] or len(fields) < 9 or any(field.is_text for field in fields[1:]):
        return None
    if label.is_named and name_stem(label.name) != name_stem(fields[-2].name):
        return None
    grid = sample_of(fields[-4100:])
    first, inner = fields[0], np.unique(grid[:, 1:-1])
    if not np.isin(grid[:, -1], inner).all():
        return None
    about = f"{quoted(label.name)} is just like the columns beside it"
    either = label_choices([first, label])
    is_odd_one_out = first.is_text or not np.isin(grid[:, 0], inner).all()
    if is_odd_one_out and holds_classes(first) and len(inner) <= label.distinct_count + 1:
        return f"{about}, while {quoted(first.name)} is not.", either
    if len(fields) < 15:
        return None
    if len(run := run_from(fields)) > 2 and not run_from(fields[len(run) :] or [label]):
        return f"{about}, while {_add_up(run)}.", [Choice({"label": span(run)}), either[1]]
    if 2 * np.ptp(grid[:, -1]) < np.ptp(inner) or not (width := picture_width(grid)):
        return None
    if len(fields) % width == 0:
        cause = f"{about}: these look like pictures {width} pixels wide, which need --labels FILE."
        return cause, [label.choice("label", "if that column is their label")]
    # Of the two ends, the pixel is the one that is more like those beside it and a row away.
    at_start, at_end = (
        np.abs(way[:, :1] - way[:, [1, width]]).mean() for way in (grid, grid[:, ::-1])
    )
    if at_end < at_start and holds_classes(first):
        return f"{about}, as in pictures {width} pixels wide.", either
    return None


def _lopsided(roles: Roles) -> Doubt | None:
    """A nearly constant column, such as the corner of a picture, is unlikely to be the label."""
    label, fields, codes = roles.label, roles.fields, roles.label.groups[1]
    counts = np.bincount(codes[codes >= 0], minlength=1)
    most, rest = int(counts.max()), int(counts.sum() - counts.max())
    if most < 25 or not 0 < rest <= (1 if is_called_label(label) else max(1, most / 100)):
        return None
    if len(codes) == 2 ** (len(fields) - 1) and all(each.distinct_count == 2 for each in fields):
        return None  # the truth table of AND
    others = [field for field in fields if field is not label and holds_classes(field)]
    cause = (
        f"{quoted(label.name)} is {quoted(label.categories[int(counts.argmax())])} in "
        f"{counted(most, 'row')} and something else in only {rest:,}, which is unlike a label."
    )
    return cause, label_choices([*others[:2], label])


def _first_instead(roles: Roles) -> Doubt | None:
    """Look for signs that the label is first, where the last was taken only for its place."""
    signs = (_sorted_by_it, _alone_signed, _yes_or_no, _settled_by_rest, _better_explained)
    for sign in signs if could_be_first(roles.label, roles.fields) else ():
        if cause := sign(roles.fields):
            choices = label_choices([roles.fields[0], roles.label])
            return f"the label may be first or last: {cause}.", choices
    return None


def could_be_first(label: Field, fields: list[Field]) -> bool:
    """Say whether the last column is the label by custom alone, as the first would do too."""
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
    """Spot tables like `admit,gre,gpa,rank`. Without names, one of many classes looks alike."""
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
    """Return the first column's R squared on the others, adjusted for their number."""
    centred = grid - grid.mean(axis=0)
    target, rest = centred[:, 0], centred[:, 1:]
    missed = target - rest @ np.linalg.lstsq(rest, target)[0]
    share = missed @ missed / (target @ target) if target.any() else 1
    return float(1 - share * (len(grid) - 1) / (len(grid) - grid.shape[1]))


def _class_among_inputs(roles: Roles) -> Doubt | None:
    """Among the inputs, `class` may be a cabin's, or a word that is counted."""
    label, fields, last = roles.label, roles.fields, roles.fields[-1]
    if name_words(label.name) != ["class"] or label not in fields[2:-1]:
        return None
    if not last.distinct_count == 2 < label.distinct_count or last.is_text != label.is_text:
        return None
    cause = (
        f"{quoted(label.name)} stands among the inputs, "
        f"and {quoted(last.name)} looks like a label too."
    )
    return cause, label_choices([last, label])


_LABEL_CHECKS = (
    _labels_alone,
    _sum_to_one,
    _several_outputs,
    _same_name,
    _before_empty_column,
    _like_neighbours,
    _lopsided,
    _first_instead,
    _class_among_inputs,
)


def _counter_kept(roles: Roles) -> Doubt | None:
    first = roles.fields[0]
    if len(roles.fields) < 3 or first is roles.label or not may_number_rows(roles.table, first):
        return None
    return _about_counter(first)


def _counter_left_out(roles: Roles) -> Doubt | None:
    """To leave out a column that foretells the label takes more evidence than that it counts up."""
    codes = roles.label.groups[1]
    for field in roles.counters if len(codes) < _SURELY_NUMBERED and np.ptp(codes) else ():
        numbers = np.nan_to_num(field.numbers.astype(float))
        rises_with_it = abs(np.corrcoef(numbers, codes)[0, 1]) > _FORETELLS
        is_in_runs = field.is_named and _LONG_RUN * _runs(roles.label) <= len(codes)
        if not is_called_id(field) and (rises_with_it or is_in_runs):
            return _about_counter(field)
    return None


def _about_counter(field: Field) -> Doubt:
    return f"{quoted(field.name)} counts up from row to row.", [
        field.choice("drop", "if it only numbers the rows"),
        field.choice("use", "if it is a measurement"),
    ]


def _letter_case(roles: Roles) -> Doubt | None:
    for field in roles.fields if roles.table.pictures is None else ():
        if field.matches_case and case_matters(field) is None:
            some = f"in {quoted(field.name)}, some of {listed(field.categories)}"
            return f"{some} differ only in letter case.", [
                Choice({"match_case": True}, "if they are different values"),
                Choice({"match_case": False}, "if they are the same"),
            ]
    return None


def _add_up(run: list[Field]) -> str:
    return f"{names_of(run)} add up to one in all or nearly all rows"
