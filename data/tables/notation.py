"""How a table writes its numbers: with a decimal point or comma, and perhaps with a unit."""

import re

import numpy as np

from ..dataset import Column, reach_of
from ..errors import InputError
from . import cells
from .cells import quoted
from .table import Field, Table

_MARKS = {".": "point", ",": "comma"}
_LONGEST_NUMBER = 32  # characters
_TWO_WAYS = re.compile(r"(?<![\d.,])[1-9]\d{0,2}[.,]\d{3}(?![\d.,eE])")
_NOT_PLAIN = re.compile(r"[^0-9.,+-]")
_WITH_UNIT = re.compile(r"([-+−]?[\d.,]*\d) ?([^\d\s.,+-][^\s]{0,7})")


def strip_units(table: Table) -> None:
    """`3.5 kg` is a number where the whole column is in kg. A few values may be categories."""
    for field in table.fields:
        texts = [text for text in field.texts or () if text not in cells.MISSING]
        if len(texts) > 5 and (first := _WITH_UNIT.fullmatch(texts[0])) and cells.is_word(first[0]):
            unit = first[2]
            if not any(cells.is_word(text.removesuffix(unit).strip()) for text in texts):
                field.with_unit = field.texts
                field.texts = [text.removesuffix(unit).strip() for text in field.texts or ()]
                table.notes.append(f"{quoted(field.name)} is read as numbers, in {quoted(unit)}.")


def settle_decimal_mark(table: Table, chosen: str | None, separator: str) -> None:
    """Go by the user's word, else the column's other numbers, else those of the other columns."""
    if chosen is not None:
        mark = {name: mark for mark, name in _MARKS.items()}.get(chosen, chosen)
        if mark not in _MARKS:
            raise InputError(f"{table.name}: --decimal takes '.' or ',', not {quoted(chosen)}.")
        for field in table.fields:
            field.decimal = mark
        table.has_decimal_mark = True
        return
    # A sentence is no number, and there may be very many.
    short = {
        field: [text for text in field.texts or () if len(text) < _LONGEST_NUMBER]
        for field in table.fields
    }
    with_comma = [text for texts in short.values() for text in texts if "," in text]
    table.has_decimal_mark = any(map(cells.readings, with_comma))
    table.has_decimal_mark |= any(map(_has_point, table.fields))
    if not with_comma and separator != ";":
        return
    shown = {field: marks_in(field) for field in table.fields}
    anywhere = set().union(*shown.values())
    if "," in anywhere:
        table.notes.append("Numbers have a decimal comma (--decimal overrides this).")
    for field in table.fields:
        marks = shown[field] or anywhere
        field.decimal = "," if marks == {","} else "."
        doubtful = next(filter(reads_two_ways, short[field]), None)
        if doubtful is None or (field.decimal in doubtful and len(marks) == 1):
            continue
        if len(marks) != 1 and "," in doubtful and not field.is_text:
            texts, codes = field.spelled
            row = int(np.argmax(codes == texts.index(doubtful)))
            raise InputError(
                f"{table.where(row)}: in {quoted(doubtful)}, the comma may mark decimals or "
                "thousands. Give --decimal , for decimals or --decimal . for thousands."
            )
        if not field.is_text:
            value = cells.number_text(cells.readings(doubtful)[field.decimal])
            table.notes.append(
                f"In {quoted(field.name)}, {quoted(doubtful)} is read as {value} "
                "(--decimal overrides this)."
            )


def reads_two_ways(text: str) -> bool:
    return (
        len(text) < 24
        and bool(_TWO_WAYS.search(text))
        and len(set(cells.readings(text).values())) == 2
    )


def marks_in(field: Field) -> set[str]:
    if field.texts is None:
        return {"."} if _has_point(field) else set()
    return cells.marks_shown(field.texts[:1000])


def _has_point(field: Field) -> bool:
    if field.texts is None:
        return field.stored.dtype != np.uint8 and bool(
            (field.stored > np.floor(field.stored)).any()
        )
    return any("." in text and cells.readings(text) for text in field.texts[:1000])


def column_of(table: Table, field: Field) -> Column:
    """The column with its notation, by which a model will read new cells."""
    mark = field.decimal if table.has_decimal_mark else ""
    if field.is_text:
        return Column(field.name, tuple(field.categories), mark)
    written = field.with_unit or field.texts or ()
    units = set()
    if _NOT_PLAIN.search("".join(written)):
        # A zero is often left bare among values that have a unit.
        pairs = (cells.split_unit(text) for text in written if not cells.stands_for_no_number(text))
        units = {unit for bare, unit in pairs if unit or cells.number(bare)}
    return Column(field.name, (), mark, tuple(sorted(units)) or ("",), reach_of(field.numbers))
