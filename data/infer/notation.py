"""How each column's cells are written: their unit, their decimal mark and their letter case."""

import re
from collections import defaultdict
from dataclasses import replace

import numpy as np

from .. import cells
from ..cells import quoted
from ..dataset import reach_of
from ..errors import Choice, InputError, Unclear
from ..field import Field
from ..schema import Column, ReadOptions
from ..table import Table

_MARKS = {".": "point", ",": "comma"}
_LONGEST_NUMBER = 32  # characters
_NOT_PLAIN = re.compile(r"[^0-9.,+-]")
_WITH_UNIT = re.compile(r"([-+−]?[\d.,]*\d) ?([^\d\s.,+-][^\s]{0,7})")
MOST_CATEGORIES = 1000
_SHORT_WORDS = {"y", "n", "no", "t", "f", "m", "ok"}  # whose letter case says nothing
_RARE_SPELLING = 0.1  # of a value's rows: so few in another letter case are slips


def without_units(table: Table) -> Table:
    """`3.5 kg` is a number where the whole column is in kg. A few values may be categories."""
    fields = []
    for field in table.fields:
        texts = field.texts or []
        filled = [text for text in texts if text not in cells.MISSING]
        is_varied = len(filled) > 5 and not field.is_literal
        first = _WITH_UNIT.fullmatch(filled[0]) if is_varied else None
        if first and cells.is_word(first[0]):
            bare = [text.removesuffix(first[2]).strip() for text in texts]
            if not any(map(cells.is_word, bare)):
                field = replace(field, texts=bare, with_unit=texts)
                table.note(f"{quoted(field.name)} is read as numbers, in {quoted(first[2])}")
        fields.append(field)
    return replace(table, fields=fields)


def chosen_mark(options: ReadOptions) -> str | None:
    if options.decimal is None:
        return None
    mark = {name: mark for mark, name in _MARKS.items()}.get(options.decimal, options.decimal)
    if mark not in _MARKS:
        raise InputError(f"--decimal takes '.' or ',', not {quoted(options.decimal)}.")
    return mark


def with_mark(field: Field, mark: str) -> Field:
    return field if mark == field.decimal else replace(field, decimal=mark)


def with_decimal_marks(table: Table, options: ReadOptions) -> Table:
    """Go by the user's word, else the column's other numbers, else those of the other columns.

    With nothing to go by, `1,234` is asked about and `1.234` is about one.
    """
    if mark := chosen_mark(options):
        return replace(table, fields=[with_mark(field, mark) for field in table.fields])
    has_comma = any("," in text for field in table.fields for text in _short_texts(field))
    if not table.separator or not (has_comma or table.separator == ";"):
        return table
    shown = {field: marks_in(field) for field in table.fields if field.declared != "label"}
    anywhere = set().union(*shown.values())
    if "," in anywhere:
        table.note("Numbers have a decimal comma", "--decimal overrides this")
    fields = [_settled(table, field, shown.get(field) or anywhere) for field in table.fields]
    return replace(table, fields=fields)


def _short_texts(field: Field) -> list[str]:
    """A sentence is no number, and there may be very many."""
    return [text for text in field.texts or () if len(text) < _LONGEST_NUMBER]


def _settled(table: Table, field: Field, marks: set[str]) -> Field:
    field = with_mark(field, "," if marks == {","} else ".")
    doubtful = next(filter(cells.reads_two_ways, _short_texts(field)), None)
    if doubtful is None or (field.decimal in doubtful and len(marks) == 1) or field.is_text:
        return field
    if len(marks) != 1 and "," in doubtful:
        row = int(np.argmax(field.all_cells == doubtful))
        raise Unclear(
            f"{table.where(row)}: in {quoted(doubtful)}, the comma may mark decimals or thousands.",
            [Choice({"decimal": ","}, "for decimals"), Choice({"decimal": "."}, "for thousands")],
            "Say which with --decimal , for decimals or --decimal . for thousands.",
        )
    value = cells.number_text(cells.readings(doubtful)[field.decimal])
    reason = f"In {quoted(field.name)}, {quoted(doubtful)} is read as {value}"
    table.note(reason, "--decimal overrides this")
    return field


def marks_in(field: Field) -> set[str]:
    if field.texts is None:
        return {"."} if _has_point(field) else set()
    return cells.marks_shown(field.texts[:1000])


def _has_point(field: Field) -> bool:
    if field.texts is None:
        numbers = field.stored
        return numbers.dtype != np.uint8 and bool((numbers > np.floor(numbers)).any())
    return any("." in text and cells.readings(text) for text in field.texts[:1000])


def shows_decimal_mark(table: Table) -> bool:
    """Say whether the table itself shows its decimal mark, so that new rows can go by that."""
    if not table.separator:
        return False
    with_comma = (text for field in table.fields for text in _short_texts(field) if "," in text)
    return any(map(_has_point, table.fields)) or any(map(cells.readings, with_comma))


def units_of(field: Field) -> tuple[str, ...]:
    written = field.with_unit or field.texts or ()
    if not _NOT_PLAIN.search("".join(written)):
        return ("",)
    # A zero is often left bare among values that have a unit.
    pairs = (cells.split_unit(text) for text in written if not cells.stands_for_no_number(text))
    return tuple(sorted({unit for bare, unit in pairs if unit or cells.number(bare)})) or ("",)


def column_of(field: Field, has_mark: bool) -> Column:
    """Describe the column with its notation, by which a model will read new cells."""
    mark = field.decimal if has_mark else ""
    if field.is_text:
        return Column(field.name, tuple(field.categories), mark)
    return Column(field.name, (), mark, units_of(field), reach_of(field.numbers))


def case_matters(field: Field) -> bool | None:
    """`Yes` and `yes` are one word, but `AA`, `Aa` and `aa` are three codes. None if unclear."""
    texts = field.texts or []
    if field.is_literal or len(texts) > MOST_CATEGORIES:
        return False
    if len(set(map(str.casefold, texts))) == len(texts):
        return False
    counts: dict[str, dict[str, int]] = defaultdict(dict)
    for text, count in zip(texts, np.bincount(field.stored, minlength=len(texts)), strict=True):
        if text not in cells.MISSING:
            counts[text.casefold()][text] = count
    mixed = [group.values() for group in counts.values() if len(group) > 1]
    if all(1 - max(each) / sum(each) <= _RARE_SPELLING for each in mixed):
        return False
    is_one_short_code = len(counts) == 1 and len(next(iter(counts))) < 3
    if is_one_short_code or any(map(_is_genotype, texts)):
        return True
    has_word = any(re.search(r"[^\W\d_]{3}", key) for key in counts)
    return False if has_word or counts.keys() <= _SHORT_WORDS else None


def _is_genotype(text: str) -> bool:
    """Say whether it is made of pairs of one letter, as `AaBb` is."""
    is_mixed = re.fullmatch("([A-Za-z]{2}){2,}", text) and re.search("[a-z][A-Z]", text)
    return bool(is_mixed) and text[::2].lower() == text[1::2].lower()


def with_letter_case(table: Table, options: ReadOptions) -> Table:
    """Where it is unclear the spellings stay apart, and `checks.py` asks if the column is used."""
    chosen, fields = options.match_case, []
    for field in table.fields:
        matters = case_matters(field) is not False if chosen is None else chosen
        fields.append(replace(field, matches_case=True) if matters else field)
    return replace(table, fields=fields)
