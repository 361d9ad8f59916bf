"""Labels that are kept apart from their inputs, joined to them as a last column called `label`."""

import re
from collections.abc import Callable
from dataclasses import replace
from pathlib import Path

import numpy as np

from ..dataset import ReadOptions
from ..errors import InputError
from ..text import counted, shell_word
from .cells import is_word, listed, quoted
from .columns import table_of_array, text_field
from .label import name_rank
from .one_hot import as_label, run_from
from .partners import is_named_as_inputs, labels_beside
from .table import Field, Table

_LABEL = "label"
_PHRASE = re.compile(rb"[A-Za-z][^,;\t\0]*")


def labels_options(content: bytes, options: ReadOptions) -> ReadOptions:
    """A heading is told later, from the number of rows. A space may be part of a class's name."""
    lines = [line for line in content[:20_000].splitlines() if line.strip()]
    is_phrases = len(set(lines)) < len(lines) and all(map(_PHRASE.fullmatch, lines))
    is_one_line = len(lines) == 1
    return ReadOptions(
        header=False if is_phrases or is_one_line else None,
        separator="\t" if is_phrases else None,
        encoding=options.encoding,
    )


def with_labels_file(table: Table, options: ReadOptions, read: Callable[[Path], Table]) -> Table:
    if options.labels:
        path = Path(options.labels)
        return _noted(joined(table, read(path)), f"The labels are in {path.name}.")
    has_own = any(field.is_named and name_rank(field.name) == 0 for field in table.fields)
    if has_own or table.is_sparse or options.label not in (None, _LABEL):
        return table
    if not (path := labels_beside(Path(table.name))):
        return table
    is_sure = is_named_as_inputs(Path(table.name))
    try:
        whole = joined(table, read(path))
    except InputError as error:
        if is_sure:
            raise InputError(
                f"{error} Name another file with --labels, or a column with --label."
            ) from error
        # labels.txt beside data.csv may only list the names of the classes.
        return _noted(table, f"{path.name} is not used: it does not hold one label for each row.")
    if not is_sure and (rival := _rival(whole)):
        raise InputError(
            f"{table.name}: its labels may be {quoted(rival.name)} or be in {path.name}. "
            f"Give --label {rival.position + 1} or --labels {shell_word(str(path))}."
        )
    return _noted(whole, f"The labels are in {path.name} (--labels names another file).")


def _rival(table: Table) -> Field | None:
    """A column that alone has the label's classes: output.txt may hold a program's answers."""
    *fields, label = table.fields
    alike = [
        field
        for field in fields
        if field.distinct_count == label.distinct_count and field.categories == label.categories
    ]
    return alike[0] if alike in ([fields[0]], [fields[-1]]) else None


def _noted(table: Table, note: str) -> Table:
    table.notes.append(note)
    return table


def joined(table: Table, labels: Table) -> Table:
    if table.is_sparse:
        raise InputError(
            f"{table.name}: these sparse rows hold their own labels. Leave out --labels."
        )
    if len(labels) != len(table) and (len(labels) == 1 or len(labels.fields) == len(table) > 3):
        labels = _turned(labels)
    labels = _without_heading(labels, table)
    may_turn = not table.has_header and labels.fields[-1].distinct_count < len(labels)
    if may_turn and len(table) != len(labels) == len(table.fields):
        table = _noted(_turned(table), "Each column is a sample, as there is a label for each.")
    if len(labels) != len(table):
        raise InputError(
            f"{table.name}: it has {counted(len(table), 'row')}, "
            f"but {labels.name} has {counted(len(labels), 'label')}."
        )
    label = _label_column(labels, table)
    for field in table.fields:
        if field.name.casefold() == _LABEL:
            field.name += " (input)"
    label = replace(label, name=_LABEL, position=len(table.fields), is_named=True)
    return replace(table, fields=[*table.fields, label])


def _turned(table: Table) -> Table:
    fields = [field for field in table.fields if not field.is_blank] or table.fields
    if any(len(field.word_rows) for field in fields):
        cells = np.array([[field.cell(row) for row in range(len(table))] for field in fields])
    else:
        cells = np.array([field.numbers for field in fields])
    return replace(table_of_array(table.name, cells), notes=table.notes)


def _without_heading(labels: Table, table: Table) -> Table:
    """Above a single column, a heading is hard to tell but by the count."""
    if labels.has_header or len(labels) != len(table) + 1:
        return labels
    field = labels.fields[-1]
    is_name = is_word(field.cell(0)) and np.count_nonzero(field.stored == field.stored[0]) == 1
    is_numbered_by_pandas = table.has_header and field.cell(0) == "0"
    if not (is_name or is_numbered_by_pandas):
        return labels
    fields = [text_field(_cells(each)[1:]) for each in labels.fields]
    for new, old in zip(fields, labels.fields, strict=True):
        new.name, new.position, new.is_named = old.cell(0), old.position, True
    return replace(labels, fields=fields, lines=labels.lines[1:], has_header=True)


def _cells(field: Field) -> list[str]:
    texts, codes = field.spelled
    return [texts[code] for code in codes.tolist()]


def _label_column(labels: Table, table: Table) -> Field:
    fields = [field for field in labels.fields if not field.is_blank] or labels.fields
    order = np.arange(len(labels))
    if len(fields) > 1 and fields[0].distinct_count == len(labels) > 2:
        order = _order_by_id(fields.pop(0), labels, table)
    named = [field for field in fields if name_rank(field.name) == 0]
    if len(fields) == 1:
        label = fields[0]
    elif len(run_from(fields)) == len(fields):
        label = replace(as_label(fields), parts=())  # they are no columns of the inputs
    elif len(named) == 1:
        label = named[0]
    else:
        raise InputError(
            f"{labels.name}: it has several columns ({listed([each.name for each in fields])}), "
            "and they are not one-hot. Each row needs one label."
        )
    return replace(label, stored=label.stored[order])


def _order_by_id(ids: Field, labels: Table, table: Table) -> np.ndarray:
    """Where the inputs carry the same ids, those say which label is whose."""
    rows = {cell: row for row, cell in enumerate(_cells(ids))}
    namesakes = [each for each in table.fields if each.is_named and each.name == ids.name]
    theirs = _cells((namesakes or table.fields)[0])
    if set(theirs) == rows.keys():
        return np.array([rows[cell] for cell in theirs])
    if namesakes:
        raise InputError(f"{labels.name}: its {quoted(ids.name)} values are not {table.name}'s.")
    return np.arange(len(labels))
