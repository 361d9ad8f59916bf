"""Which column of a table, if any, is a bag: sentences, or sparse rows' pairs."""

import re
from dataclasses import replace

import numpy as np

from ..bags import as_bags, pairs_in
from ..dataset import Column, ReadOptions, Values
from ..errors import InputError
from ..text import printable
from .cells import listed, quoted
from .label import Guess, holds_classes, name_rank
from .pairs_column import Pairs, is_mostly_absent
from .sentence_lines import words_per_cell
from .table import Field, Table

_FEW_OTHERS = 3  # columns; with more, a text is a name or a remark in an ordinary table
_HUGE = re.compile(r"[eE]\+?\d{3}")


def mean_words(field: Field) -> float:
    texts = field.texts or []
    return words_per_cell(texts[:: len(texts) // 50 + 1]) if texts and not field.is_stray else 0.0


def _filled(table: Table, options: ReadOptions) -> list[Field]:
    dropped = table.find_all(options.drop, "--drop")
    kept = [field for field in table.fields if field not in dropped]
    return [field for field in kept if 2 * field.filled_count >= len(table)]


def bag_field(table: Table, options: ReadOptions) -> Field | None:
    if isinstance(pairs := table.fields[-1], Pairs):
        is_own_label = options.label in (None, "1", table.fields[0].name) or bool(pairs.names)
        is_thin = is_mostly_absent(len(table), pairs.width, pairs.count)
        return pairs if is_thin and is_own_label and not options.needs_columns else None
    if options.text is not None:
        return table.find(options.text, "--text")
    text = max(table.fields, key=mean_words)
    if options.dense or mean_words(text) < 2 or 3 * len(text.texts or ()) < min(len(table), 3000):
        return None
    named = table.find_all(options.use, "--use")
    named |= {table.find(options.label, "--label")} if options.label else set()
    filled = _filled(table, options)
    others = [field for field in filled if field is not text and not _is_id(field, table)]
    if text in named or text not in filled or not others:
        return None
    if len(others) == 1 or (mean_words(text) >= 5 and len(others) <= _FEW_OTHERS):
        return text
    if mean_words(text) >= 5:
        table.notes.append(f"To learn from the words of {quoted(text.name)}, give --text.")
    return None


def _is_id(field: Field, table: Table) -> bool:
    return field.distinct_count == len(table) > 2 and (field.is_text or field.is_whole)


def label_beside_bag(table: Table, bag: Field, options: ReadOptions) -> Guess:
    if table.is_sparse:
        return Guess(table.fields[0], "")
    if options.label is not None:
        if (chosen := table.find(options.label, "--label")) is bag:
            raise InputError(f"{table.name}: --label and --text name the same column.")
        return Guess(chosen, "")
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
            may_be_infinite = "n" in row or "N" in row or ("e" in row.lower() and _HUGE.search(row))
            if may_be_infinite and not np.isfinite(pairs_in([row])[2]).all():
                raise InputError(f"{table.where(at)}: a value is not a finite number.")
        return as_bags(rows), Column(bag.name, bag="pairs", indices=bag.indices, names=bag.names)
    texts, codes = bag.spelled
    tidy = [
        text.strip() if text.isprintable() else printable(" ".join(text.split())) for text in texts
    ]
    return as_bags(tidy)[codes], Column(bag.name, bag="words")
