"""Which column of a table, if any, is a bag: sentences, or LIBSVM's pairs."""

import re
from dataclasses import replace

import numpy as np

from .. import limits
from ..bags import as_bags, pairs_in
from ..dataset import Column, ReadOptions, Values
from ..errors import InputError
from ..files import decode
from ..text import printable
from .cells import MISSING, listed, name_words, quoted, spelling_key
from .formats import parse_table
from .label import Guess, holds_classes, name_rank
from .libsvm import Pairs, is_mostly_absent
from .sentence_lines import words_per_cell
from .table import Field, Table

_TITLES = {"text", "sentence", "review", "message", "tweet", "comment", "sms", "body", "content"}
_FEW_OTHERS = 3  # columns; with more, a text is a name or a remark in an ordinary table


def _length(field: Field) -> float:
    texts = field.texts or []
    return words_per_cell(texts[:: len(texts) // 50 + 1]) if texts else 0.0


def _filled(table: Table, options: ReadOptions) -> list[Field]:
    dropped = {table.find(wanted, "--drop") for wanted in options.drop}
    kept = [field for field in table.fields if field not in dropped]
    return [field for field in kept if 2 * _filled_count(field) >= len(table)]


def _filled_count(field: Field) -> int:
    """Without trying each sentence as a number."""
    if field.texts is None:
        return field.present_count
    return int(np.array([text not in MISSING for text in field.texts])[field.stored].sum())


def bag_field(table: Table, options: ReadOptions) -> Field | None:
    if isinstance(pairs := table.fields[-1], Pairs):
        is_by_column = (
            options.dense
            or options.drop
            or options.use
            or options.label not in (None, "1", "label")
        )
        return pairs if is_mostly_absent(pairs) and not is_by_column else None
    if options.text is not None:
        return table.find(options.text, "--text")
    text = max(table.fields, key=_length)
    if options.dense or _length(text) < 2 or 3 * len(text.texts or ()) < min(len(table), 3000):
        return None
    named = {table.find(each, "--use") for each in options.use}
    named |= {table.find(options.label, "--label")} if options.label else set()
    filled = _filled(table, options)
    others = [field for field in filled if field is not text and not _is_id(field, table)]
    if text in named or text not in filled or not others:
        return None
    if len(others) == 1 or (_length(text) >= 5 and len(others) <= _FEW_OTHERS):
        return text
    if _length(text) >= 5:
        table.notes.append(f"To learn from the words of {quoted(text.name)}, give --text.")
    return None


def _is_id(field: Field, table: Table) -> bool:
    return field.distinct_count == len(table) > 2 and (field.is_text or field.is_whole)


def label_beside_bag(table: Table, bag: Field, options: ReadOptions) -> Guess:
    if options.label is not None:
        if (chosen := table.find(options.label, "--label")) is bag:
            raise InputError(f"{table.name}: --label and --text name the same column.")
        return Guess(chosen, "")
    if table.is_sparse:
        return Guess(table.fields[0], "")
    others = [f for f in _filled(table, options) if f is not bag and not _is_id(f, table)]
    named = [field for field in others if name_rank(field.name) in (0, 1)]
    for found in (named, [field for field in others if holds_classes(field)], others):
        if len(found) == 1:
            return Guess(found[0], "as the column of classes beside the text")
    choices = f" It may be {listed([field.name for field in others])}." * bool(others)
    return Guess(None, f"which column labels the text is not clear. Give --label.{choices}")


def without_margins(table: Table, label: Field, texts: Values) -> Field:
    """A row of units or a total has no sentence, and a label that no other row has."""
    spellings, codes = label.spelled
    for row in (0, len(table) - 1) if len(table) >= 8 else ():
        if len(texts[row, 0].split()) < 2 and np.count_nonzero(codes == codes[row]) == 1:
            table.notes.append(f"Line {table.lines[row]} is no sample, but a total or the like.")
            spellings = ["" if at == codes[row] else each for at, each in enumerate(spellings)]
    is_same = spellings is label.spelled[0]
    return label if is_same else replace(label, stored=codes, texts=spellings)


def bag_values(table: Table, bag: Field) -> tuple[Values, Column]:
    if isinstance(bag, Pairs):
        rows = bag.texts or []
        for at, row in enumerate(rows):
            if ("n" in row or "N" in row or "e" in row.lower()) and not np.isfinite(
                pairs_in([row])[2]
            ).all():
                raise InputError(f"{table.where(at)}: a value is not a finite number.")
        return as_bags(rows), Column(bag.name, bag="pairs", indices=bag.indices)
    texts, codes = bag.spelled
    tidy = [
        text.strip() if text.isprintable() else printable(" ".join(text.split())) for text in texts
    ]
    return as_bags(tidy)[codes], Column(bag.name, bag="words")


def new_bags(
    content: bytes, name: str, column: Column, options: ReadOptions, classes: tuple[str, ...]
) -> tuple[Table, Values, Field | None]:
    """For a trained model: the samples, and their label if there is one."""
    if column.bag == "pairs":
        table = parse_table(content, name, options)
        if not isinstance(pairs := table.fields[-1], Pairs):
            raise InputError(f"{name}: the model reads LIBSVM rows, and these are not.")
        values = _counted_as(bag_values(table, pairs)[0], table, pairs, column, options)
        return table, values, table.fields[0]
    try:
        table = parse_table(content, name, options, known_words=set(map(spelling_key, classes)))
        named = [field for field in table.fields if field.is_named and field.name == column.name]
        text = max(named or table.fields, key=_length)
        text = table.find(options.text, "--text") if options.text else text
        label = None if options.label else _with_classes(table, classes)
        is_headed = table.has_header and len(table.fields) > 1 and _is_title(text.name)
        if label or named or is_headed or options.text or options.label:
            label = label or label_beside_bag(table, text, options).field
            return table, bag_values(table, text)[0], label
    except InputError:
        if options.text or options.label:
            raise
    # Not a table, so its commas and its first words belong to the sentences.
    lines = {
        at: line for at, line in enumerate(decode(content, name).split("\n"), 1) if line.strip()
    }
    notes = ["Each line is one text."]
    if len(lines) > 1 and options.header is not False and _is_title(lines[min(lines)]):
        notes.append(f"{quoted(lines.pop(min(lines)).strip())} is a heading (--no-header if not).")
    if not lines:
        raise InputError(f"{name}: it is empty.")
    text = Field(column.name, 0, np.arange(len(lines)), list(lines.values()))
    table = Table(name, [text], np.array(list(lines)), False, notes)
    return table, bag_values(table, text)[0], None


def _is_title(cell: str) -> bool:
    words = name_words(cell)
    return len(words) <= 2 and bool(words) and _TITLES.issuperset(words)


def _with_classes(table: Table, classes: tuple[str, ...]) -> Field | None:
    """The column, beside others, most of whose cells are these classes."""
    keys = set(map(spelling_key, classes))
    for field in table.fields if len(table.fields) > 1 else []:
        if field.distinct_count <= limits.CLASSES:
            is_class = np.array([*(spelling_key(each) in keys for each in field.categories), False])
            if is_class[field.groups[1]].mean() > 0.5:
                return field
    return None


def _counted_as(
    values: Values, table: Table, pairs: Pairs, column: Column, options: ReadOptions
) -> Values:
    base = column.indices[0]
    if options.first_index is None and pairs.indices[0] < base:
        raise InputError(
            f"{table.name}: it has a feature 0, and the model's count from 1. "
            "If it counts from 0, give --first-index 0."
        )
    if options.first_index is None or not (shift := base - options.first_index):
        return values
    if pairs.indices[0] < options.first_index:
        raise InputError(f"{table.name}: it has a feature 0, so it does not count from 1.")
    return as_bags(
        [re.sub(r"\d+(?=:)", lambda at: str(int(at[0]) + shift), row) for row in values[:, 0]]
    )
