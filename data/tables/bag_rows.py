"""New sentences or LIBSVM rows for a model that was trained on a bag."""

import re
from dataclasses import replace

import numpy as np

from .. import limits
from ..bags import as_bags
from ..dataset import Column, ReadOptions, Values
from ..errors import InputError
from ..files import as_utf8
from .bag_columns import bag_values, label_beside_bag, mean_words
from .cells import name_words, quoted, spelling_key
from .formats import parse_table
from .lines import text_lines
from .one_hot import chosen_label
from .pairs_column import Pairs, gathered
from .table import Field, Table

_TITLES = {"text", "sentence", "review", "message", "tweet", "comment", "sms", "body", "content"}


def new_bags(
    content: bytes, name: str, column: Column, options: ReadOptions, classes: tuple[str, ...]
) -> tuple[Table, Values, Field | None]:
    """For a trained model: the samples, and their label if there is one."""
    if column.bag == "pairs":
        return _new_pairs(parse_table(content, name, options), column, options)
    try:
        table = parse_table(content, name, options, known_words=set(map(spelling_key, classes)))
        named = [field for field in table.fields if field.is_named and field.name == column.name]
        text = max(named or table.fields, key=mean_words)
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
    utf8, notes = as_utf8(content, name, options.encoding)
    lines = {at: line for at, line in enumerate(text_lines(utf8), 1) if line.strip()}
    notes = [*notes, "Each line is one text."]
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


def _new_pairs(
    table: Table, column: Column, options: ReadOptions
) -> tuple[Table, Values, Field | None]:
    label, pairs = table.fields[0], table.fields[-1]
    if not isinstance(pairs, Pairs):  # a few rows of ARFF or of an array may come written out
        width, names = column.indices[1] - column.indices[0] + 1, set(column.names)
        if not width <= len(table.fields) <= width + 1:
            raise InputError(
                f"{table.name}: the model reads sparse rows of {width:,} features, such as "
                "LIBSVM's, and these are not."
            )
        is_by_name = bool(names) and table.has_header
        extra = [field for field in table.fields if is_by_name and field.name not in names]
        last = table.fields[-1]
        if len(table.fields) > width and not (extra or options.label or last.is_named):
            raise InputError(f"{table.name}: say which column is the label, with --label.")
        label = chosen_label(table, options.label) or [*extra, last][0]
        label = label if len(table.fields) > width else None
        pairs = gathered(table, [field for field in table.fields if field is not label])
        options = replace(options, first_index=1)
    if pairs.names and column.names and pairs.names != column.names:
        raise InputError(
            f"{table.name}: its attributes are not the model's, in the same order. In Weka, "
            "filter both files as one batch."
        )
    return table, _counted_as(bag_values(table, pairs)[0], table, pairs, column, options), label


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
