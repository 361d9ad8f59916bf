"""How a table writes its numbers: with a decimal point or comma, and perhaps with a unit."""

import re

import numpy as np

from ..errors import InputError
from . import cells
from .cells import quoted
from .table import Field, Table

_MARKS = {".": "point", ",": "comma"}
_TWO_WAYS = re.compile(r"(?<![\d.,])[1-9]\d{0,2}[.,]\d{3}(?![\d.,eE])")
_WITH_UNIT = re.compile(r"([-+−]?[\d.,]*\d) ?([^\d\s.,+-][^\s]{0,7})")


def strip_units(table: Table) -> None:
    """`3.5 kg` is a number where the whole column is in kg. A few values may be categories."""
    for field in table.fields:
        texts = [text for text in field.texts or () if text not in cells.MISSING]
        if len(texts) > 5 and (first := _WITH_UNIT.fullmatch(texts[0])) and cells.is_word(first[0]):
            unit = first[2]
            if not any(cells.is_word(text.removesuffix(unit).strip()) for text in texts):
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
        return
    has_comma = any("," in "".join(field.texts or ()) for field in table.fields)
    if not has_comma and separator != ";":
        return
    shown = {field: _marks_shown(field) for field in table.fields}
    anywhere = set().union(*shown.values())
    if "," in anywhere:
        table.notes.append("Numbers have a decimal comma (--decimal overrides this).")
    for field in table.fields:
        marks = shown[field] or anywhere
        field.decimal = "," if marks == {","} else "."
        doubtful = next((text for text in field.texts or () if reads_two_ways(text)), None)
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
    return bool(_TWO_WAYS.search(text)) and len(set(cells.readings(text).values())) == 2


def _marks_shown(field: Field) -> set[str]:
    """The decimal marks of the numbers that can be read in one way only."""
    if field.texts is None:
        return set() if field.stored.dtype == np.uint8 or field.is_whole else {"."}
    marked = [text for text in field.texts[:1000] if "." in text or "," in text]
    found = [cells.readings(text) for text in marked]
    return {mark for reading in found if len(reading) == 1 for mark in reading}
