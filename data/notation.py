"""New cells, read the way a column of the training table was read, or refused.

Files, typed values and the Python export all come through here. The export copies this code, so
it keeps to the standard library.
"""

import math
from collections.abc import Sequence, Set

from .cells import (
    CURRENCIES,
    MISSING,
    listed,
    marks_shown,
    number_text,
    positions_among,
    quoted,
    readings,
    split_unit,
    stands_for_no_number,
    tidy,
)
from .errors import InputError
from .schema import Column

LOST_UNITS = ()  # the `units` of a column whose notation was not saved, and cannot be found again


class CellError(InputError):
    """A cell that the model cannot read."""

    def __init__(self, cell: str, column: Column, fault: str, needs_mark: bool = False) -> None:
        super().__init__(f"{quoted(cell)} in {quoted(column.name)} {fault}")
        self.cell, self.needs_mark = cell, needs_mark


def read_cells(
    texts: Sequence[str],
    column: Column,
    notes: list[str],
    chosen_mark: str | None = None,
    marks_nearby: Set[str] = frozenset(),
) -> list[float]:
    """Return each cell's number or position among the categories, or nan.

    What is assumed is added to `notes`. `marks_nearby` are the decimal marks that the rest of the
    cells' table shows.
    """
    if column.categories:
        return _category_codes(texts, column, notes, chosen_mark or column.decimal or ".")
    written = {text: split_unit(text) for text in texts if not stands_for_no_number(text)}
    own = {chosen_mark} if chosen_mark else marks_shown(bare for bare, _ in written.values())
    if column.units == LOST_UNITS:
        _refuse_notation(written, column, own, is_chosen=bool(chosen_mark))
    marks = own if len(own) == 1 else ({*own, *marks_nearby, column.decimal} - {""})
    by_unit: dict[str, dict[str, float]] = {}
    for text, (bare, unit) in written.items():
        by_unit.setdefault(unit, {})[text] = _number(text, bare, column, marks)
    values: dict[str, float] = {}
    for unit, numbers in by_unit.items():
        shift = _decimal_shift(numbers, unit, column, notes)
        values |= {text: _shifted(value, shift) for text, value in numbers.items()}
    return [values.get(text, math.nan) for text in texts]


def cell_as_written(value: float, column: Column) -> str:
    """Return the text that `read_cells` reads as this value."""
    if math.isnan(value):
        return "?"
    if column.categories:
        return column.categories[int(value)]
    sign = "%" if "%" in (column.units or ()) else ""
    text = number_text(value).replace(".", column.decimal or ".")
    if column.units == LOST_UNITS and len(set(readings(text).values())) > 1:
        return text + "0"  # a fourth decimal cannot be taken for thousands
    return text + sign


def _refuse_notation(
    written: dict[str, tuple[str, str]], column: Column, marks: Set[str], is_chosen: bool
) -> None:
    """Only a plain number means the same however the training table was written."""
    lost = "0.1.0 did not save how its table was written"
    for text, (bare, unit) in written.items():
        found = readings(bare)
        if unit and found:
            fault = f"is in {quoted(unit)}, and {lost}. Give a plain number, on the training scale."
            raise CellError(text, column, fault)
        is_doubtful = len(set(found.values())) > 1 and marks != {"."}
        if not is_chosen and (is_doubtful or ("," in bare and "," in found)):
            plain = (cell_as_written(value, column) for value in sorted(set(found.values())))
            fault = f"depends on the decimal mark, and {lost}. Write {' or '.join(plain)}."
            raise CellError(text, column, fault, needs_mark=True)


def _category_codes(
    texts: Sequence[str], column: Column, notes: list[str], mark: str
) -> list[float]:
    names = [tidy(text, mark) for text in texts]
    codes = {
        text: position
        for text, position in zip(texts, positions_among(column.categories, names), strict=True)
        if position is not None or text not in MISSING
    }
    if unseen := [text for text, code in codes.items() if code is None]:
        notes.append(
            f"Not seen in training, and so taken as missing in {quoted(column.name)}: "
            f"{listed(unseen)}."
        )
    return [math.nan if (code := codes.get(text)) is None else float(code) for text in texts]


def _number(text: str, bare: str, column: Column, marks: Set[str]) -> float:
    found = readings(bare)
    values = set(found.values())
    if not values or not all(map(math.isfinite, values)):
        kind = "a finite number" if values else "a number"
        raise CellError(text, column, f"is not {kind}. Correct it, or give ? for a missing value.")
    if len(values) == 1:
        return values.pop()
    if len(marks) == 1 or (not marks and "." in bare):
        return found[next(iter(marks), ".")]
    smaller, larger = map(number_text, sorted(values, key=abs))
    raise CellError(text, column, f"may be {smaller} or {larger}.", needs_mark=True)


def _decimal_shift(numbers: dict[str, float], unit: str, column: Column, notes: list[str]) -> int:
    """Return the power of ten that brings these numbers to the training column's unit.

    The same unit or none is accepted, and so is a currency sign on plain numbers. Percentages go by
    their size. Any other unit is refused.
    """
    known, name = column.units, quoted(column.name)
    if not known:  # a model that has no record of its units
        if not unit.strip(CURRENCIES + "%"):
            return 0
    elif unit in known or not (unit or any(numbers.values())):
        return 0
    elif (unit == "%" and known == ("",)) or (not unit and "%" in known):
        return _percent_shift(numbers, -2 if unit else 2, column, notes)
    elif not unit or (known == ("",) and unit in CURRENCIES):  # as a spreadsheet hides the sign
        taken_for = f"in {listed(list(known))}" if not unit else f"without their {quoted(unit)}"
        notes.append(f"The numbers in {name} are taken {taken_for}, as in training.")
        return 0
    trained = listed([each for each in known or () if each]) or "plain numbers"
    fault = f"is in {quoted(unit)}, but the model was trained on {trained}. Convert it."
    raise CellError(next(iter(numbers)), column, fault)


def _percent_shift(numbers: dict[str, float], shift: int, column: Column, notes: list[str]) -> int:
    """Without its sign, 5% is written 5 or 0.05. Only one of them may suit the training values."""
    least, most = column.reach
    text, value = max(numbers.items(), key=lambda item: abs(item[1]))
    if not value:
        return 0
    floor = max(least / 10, most / 20 if len(numbers) >= 10 else 0)  # of many, some are large
    fitting = [each for each in (0, shift) if floor <= abs(_shifted(value, each)) <= 3 * most]
    meanings = {each: cell_as_written(_shifted(value, each), column) for each in (0, shift)}
    if len(fitting) != 1:
        raise CellError(
            text,
            column,
            f"may stand for {' or '.join(meanings.values())}. Write the column "
            f"{'with' if shift > 0 else 'without'} percent signs, as it was in training.",
        )
    notes.append(
        f"In {quoted(column.name)}, {quoted(text)} is read as {meanings[fitting[0]]}, "
        "which is the size and the form of the training values."
    )
    return fitting[0]


def _shifted(value: float, places: int) -> float:
    """Move the decimal point exactly, which dividing does not: 5.1 / 100 is not 0.051."""
    return float(f"{value * 10.0**places:.15g}") if places else value
