"""Signs that a file is not one table with a row for each sample. A check that finds one stops."""

import re

import numpy as np

from ..cells import is_word, name_stem, number, quoted
from ..errors import Choice, InputError, Unclear
from ..field import Field
from ..schema import ReadOptions
from ..table import Table
from .header import states_sizes

_OPENED = re.compile(r"[(\[]+\s*[-+]?[\d.,]+")
_ROUNDED = 0.01  # a total may be shown with fewer decimals than its terms
_FEWEST_ABOVE_WORKINGS, _WORKINGS_SHARE = 6, 0.35  # rows, and the most of them that are workings


def check_table(table: Table, options: ReadOptions) -> None:
    """Run these checks before any column is given a role."""
    _sizes_first(table, options)
    _second_table(table)
    _workings_below(table)
    _samples_in_columns(table, options)
    _cut_at_brackets(table, options)


def _sizes_first(table: Table, options: ReadOptions) -> None:
    if options.header is not None or table.has_header or not table.separator or len(table) < 5:
        return
    fields = [field for field in table.fields if not (field.is_blank or field.declared)]
    if states_sizes([field.cell(0) for field in fields], len(table) - 1, len(fields)):
        raise Unclear(
            f"{table.where(0)}: this seems to count the rows and columns below it.",
            [Choice({"header": True}, "if so"), Choice({"header": False}, "if it is a sample")],
            "If so, delete it.",
        )


def _second_table(table: Table) -> None:
    """After an empty row, words where the numbers were are another table's header."""
    for row in (np.flatnonzero(np.diff(table.lines) > 1) + 1).tolist()[:100]:
        above = [f for f in table.fields if row > 1 and _has_two_numbers_above(f, row)]
        if len(above) > 1 and all(is_word(field.cell(row)) for field in above):
            raise InputError(
                f"{table.where(row)}: another table starts here, below an empty row. "
                "Delete it, or move it to a sheet or a file of its own."
            )


def _has_two_numbers_above(field: Field, row: int) -> bool:
    return all(cell and not is_word(cell) for cell in (field.cell(row - 1), field.cell(row - 2)))


def _workings_below(table: Table) -> None:
    """Refuse a last row of sums, or a few rows that stand apart and are unlike those above."""
    fields = [f for f in table.fields if not (f.is_blank or f.is_text or f.declared)]
    if len(table) < _FEWEST_ABOVE_WORKINGS or len(fields) < 2:
        return
    gaps = np.flatnonzero(np.diff(table.lines) > 1) + 1
    is_apart = len(gaps) == 1 and gaps[0] >= (1 - _WORKINGS_SHARE) * len(table)
    if is_apart and any(_changes_kind(field, gaps[0]) for field in fields):
        row = int(gaps[0])
    elif all(map(_ends_in_sum, fields)):
        row = len(table) - 1
    else:
        return
    raise InputError(
        f"{table.where(row)}: from here on, the rows look like totals or workings and not "
        "samples. Delete them, or move them to a sheet or a file of their own."
    )


def _changes_kind(field: Field, row: int) -> bool:
    """Say whether words follow numbers from this row on, or fractions follow two classes."""
    if len(field.word_rows):
        return bool(field.word_rows[0] >= row)
    above, below = np.split(field.numbers, [row])
    return len(np.unique(above)) == 2 and not (above % 1).any() and bool((below % 1 > 0).any())


def _ends_in_sum(field: Field) -> bool:
    above, last = field.numbers[:-1], field.numbers[-1]
    with np.errstate(all="ignore"):
        total = above.sum(dtype=float)
        return bool(np.count_nonzero(above) > 1 and np.isclose(total, last, rtol=_ROUNDED, atol=0))


def _samples_in_columns(table: Table, options: ReadOptions) -> None:
    fields = table.filled_fields
    is_wide = 2 < len(table) < len(fields) - 1
    if options.names_label or table.has_header or table.declared("label") or not is_wide:
        return
    names = fields.pop(0).all_cells if fields[0].is_text else ()
    if _name_inputs_and_output(list(names)):
        end = "last"
    elif any(each.is_discrete for each in (fields[1], fields[-1])):
        return
    else:
        ends = {"last": len(table) - 1, "first": 0}
        end = next((end for end, row in ends.items() if _is_row_of_classes(fields, row)), None)
    if end:
        raise InputError(
            f"{table.name}: its {end} row looks like labels, so each column seems to be a sample. "
            "Save it with a row for each sample, and the label in the last column."
        )


def _name_inputs_and_output(names: list[str]) -> bool:
    """Say whether only the last name is of another family, as in `x1`, `x2`, `t`."""
    stems = list(map(name_stem, names))
    return len(set(names)) == len(names) > 2 and len(set(stems[:-1])) == 1 and stems[-1] != stems[0]


def _is_row_of_classes(fields: list[Field], row: int) -> bool:
    values = {field.cell(row) for field in fields}
    has_fraction = any((number(value) or 0) % 1 for value in values)
    return not has_fraction and 1 < len(values) <= len(fields) // 3


def _cut_at_brackets(table: Table, options: ReadOptions) -> None:
    """Numbers that were split from within brackets would be taken for categories."""
    dropped = table.find_all(options.drop, "--drop")
    for field in table.fields:
        if field.texts and field not in dropped and all(map(_OPENED.fullmatch, field.texts)):
            raise InputError(
                f"{table.name}: {quoted(field.name)} holds numbers that open a bracket, such as "
                f"{quoted(field.texts[0])}. Take the brackets out of the file."
            )
