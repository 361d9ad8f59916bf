"""Tables of the same columns that stand side by side, one for each class or to save paper."""

import re
from dataclasses import replace

import numpy as np

from .cells import listed, stands_for_no_number
from .collector import Collector
from .label import name_rank
from .table import Field, Table

_REPEAT = re.compile(r" \(\d+\)$")  # what `column_names` adds
_CLASS = "table"


def stacked(table: Table, label: str | None) -> Table:
    """One below the other, unless there is only one or `label` asks for them as they stand."""
    blocks = _blocks(table)
    if not blocks or label not in (None, _CLASS, *(field.name for field in blocks[0])):
        return table
    rows = [[[each.cell(row) for each in block] for row in range(len(table))] for block in blocks]
    titles = [_title(table, block) for block in blocks]
    has_titles = all(titles) and len(set(titles)) == len(titles)
    last = blocks[0][-1]
    has_label = any(name_rank(field.name) == 0 for field in blocks[0]) or (
        last.is_text or all(block[-1].distinct_count <= 2 for block in blocks)
    )
    names = titles if has_titles else [str(number + 1) for number in range(len(blocks))]
    collector = Collector(len(blocks[0]) + 1, plain=set())
    for name, block in zip(names, rows, strict=True):
        collector.add_rows([[*row, name] for row in block if _is_row(row)])
    lines = [table.lines[list(map(_is_row, block))] for block in rows]
    fields = [collector.field(at, field.name) for at, field in enumerate(blocks[0])]
    for field, original in zip(fields, blocks[0], strict=True):
        field.decimal, field.is_named = original.decimal, True
    note = f"{len(blocks)} tables of the same columns stand side by side, and are read as one."
    if has_titles or not has_label:
        fields.append(replace(collector.field(len(fields), _CLASS), is_named=True))
        note += f" The column '{_CLASS}' says which a row is from: {listed(names)}."
    return replace(table, fields=fields, lines=np.concatenate(lines), notes=[*table.notes, note])


def _is_row(cells: list[str]) -> bool:
    """One table may be shorter than the next."""
    return not all(map(stands_for_no_number, cells))


def _blocks(table: Table) -> list[list[Field]]:
    """The columns of each table, if the header says the same names over again."""
    if not table.has_header:
        return []
    fields = [field for field in table.fields if not field.is_blank]
    names = [_REPEAT.sub("", field.name) for field in fields]
    width = len(set(names))
    if not 1 < width < len(names) or names != names[:width] * (len(names) // width):
        return []
    return [fields[start : start + width] for start in range(0, len(fields), width)]


def _title(table: Table, block: list[Field]) -> str:
    """A name in the header before the table's own, with nothing below it."""
    before = table.fields[block[0].position - 1]
    return before.name if block[0].position and before.is_blank and before.is_named else ""
