"""Joins labels that are kept in another file to their inputs, by id or in order."""

import re
from collections.abc import Callable
from dataclasses import replace
from functools import cached_property
from pathlib import Path, PurePosixPath

import numpy as np

from .cells import is_word, quoted
from .dataset import Indices
from .errors import Choice, InputError, Unclear
from .field import Field, text_field
from .infer.columns import is_called_id, is_unique
from .infer.label import name_rank
from .infer.one_hot import as_label, run_from
from .labels_file import is_named_as_inputs, labels_beside
from .schema import ReadOptions
from .table import Table, table_of_array
from .text import counted

_ID_ENDING = re.compile(r"\.(0|[A-Za-z]\w{0,3})$")
_LABEL = "label"  # what the joined column is called


class LabelsFile:
    """The labels that go with a file. They are looked for, and parsed, only when asked for."""

    def __init__(
        self, inputs: Path | None, named: str | None, parse: Callable[[Path], Table]
    ) -> None:
        self.inputs, self.named, self._parse = inputs, named, parse

    @cached_property
    def path(self) -> Path | None:
        return Path(self.named) if self.named else self.inputs and labels_beside(self.inputs)

    @property
    def name(self) -> str:
        return self.path.name if self.path else ""

    @cached_property
    def table(self) -> Table:
        assert self.path is not None
        return self._parse(self.path)

    @cached_property
    def count(self) -> int | None:
        """Count the labels, or give None unless there is such a file and it holds labels."""
        try:
            return len(self.table) if self.path and _holds_labels(self.table) else None
        except InputError:
            if self.named:
                raise
            return None


def _holds_labels(labels: Table) -> bool:
    """Tell labels from a grid of bits, which the picture y.txt beside x.txt may be."""
    fields = _filled(labels)
    return len(fields) == 1 or _id_field(labels) is not None or len(run_from(fields)) == len(fields)


def with_labels(table: Table, labels: LabelsFile, options: ReadOptions) -> Table:
    """Join the labels that the user names, or those beside a table that has none of its own."""
    if labels.named:
        whole = joined(table, labels.table)
        whole.note(f"The labels are in {labels.name}")
        return whole
    is_one_picture = isinstance(table.pictures, list) and len(table) == 1
    if is_one_picture or _has_own_label(table, options) or not (labels.path and labels.inputs):
        return table
    # labels.txt beside data.csv may only list the names of the classes. X.csv has no label.
    is_needed = table.pictures is not None or len(table.fields) < 2
    is_needed |= is_named_as_inputs(labels.inputs)
    try:
        whole = joined(table, labels.table)
    except InputError as error:
        if is_needed and not table.is_folder:
            choices = [f.choice("label", "if that column is the label") for f in table.fields[-1:]]
            cause = f"{error} Mend that, or name another file with --labels."
            raise Unclear(cause, choices) from error
        table.remarks.append(f"{labels.name} is not used: it does not hold one label for each row.")
        return table
    if not is_needed and (rival := _rival(whole)):
        raise Unclear(
            f"{table.name}: its labels may be {quoted(rival.name)} or be in {labels.name}.",
            [rival.choice("label"), Choice({"labels": str(labels.path)})],
        )
    whole.note(f"The labels are in {labels.name}", "--labels names another file")
    return whole


def _has_own_label(table: Table, options: ReadOptions) -> bool:
    if table.declared("label") or any(f.is_named and name_rank(f.name) == 0 for f in table.fields):
        return True
    return options.label is not None and (bool(table.get(options.label)) or "-" in options.label)


def _rival(table: Table) -> Field | None:
    """Find an end column with the label's classes, as output.txt may hold a program's answers."""
    *fields, label = table.fields
    alike = [field for field in fields if field.distinct_count == label.distinct_count]
    alike = [field for field in alike if field.categories == label.categories]
    return alike[0] if alike in ([fields[0]], [fields[-1]]) and not table.is_folder else None


def joined(table: Table, labels: Table) -> Table:
    """The labels become the last columns. They go by id if both have one, and else in order."""
    table = replace(table.copy(), fields=[f for f in table.fields if f.declared != "label"])
    labels = _without_heading(labels, table)
    if (ids := _id_field(labels)) and (match := _match_by_id(table, ids, labels.name)):
        own_ids, order = match
        table.fields = [replace(f, declared="id") if f is own_ids else f for f in table.fields]
        table.labels_by_id = True
    elif table.is_folder:
        raise InputError(
            f"{labels.name}: it has no column with the names of the files in {table.name}."
        )
    else:
        table, labels = _of_equal_length(table, labels)
        ids = _id_field(labels)
        # Ids that only one side has can still number the rows.
        order = np.argsort(ids.numbers) if ids and _numbers_rows(ids) else np.arange(len(labels))
    fields = [field for field in _filled(labels) if field is not ids]
    if len(fields) > 1 and len(run_from(fields)) == len(fields):
        fields = [replace(as_label(fields), parts=())]  # they are no columns of the inputs
    taken = {field.name.casefold() for field in table.fields}
    inputs = [
        replace(f, name=f"{f.name} (input)") if f.name.casefold() == _LABEL else f
        for f in table.fields
    ]
    start = max([-1, *(each.position for each in inputs)]) + 1
    if table.sparse:
        start = max(start, int(table.sparse.positions[-1]) + 1)
    for at, field in enumerate(fields):
        has_own_name = field.is_named and field.name.casefold() not in taken
        name = _LABEL if len(fields) == 1 else field.name if has_own_name else f"{_LABEL} {at + 1}"
        column = replace(_in_order(field, order), name=name, position=start + at)
        inputs.append(replace(column, is_named=True, declared="label"))
    return replace(table, fields=inputs)


def _filled(table: Table) -> list[Field]:
    return table.filled_fields or table.fields


def _id_field(labels: Table) -> Field | None:
    fields = _filled(labels)
    if len(fields) < 2 or len(labels) < 3:
        return None
    ends = [each for each in (fields[0], fields[-1]) if each.distinct_count == len(labels)]
    return next((each for each in ends if not each.is_named or name_rank(each.name) != 0), None)


def _numbers_rows(ids: Field) -> bool:
    numbers = ids.distinct_numbers
    return ids.is_whole and numbers[0] in (0, 1) and (np.diff(numbers) == 1).all()


def _match_by_id(table: Table, ids: Field, name: str) -> tuple[Field, Indices] | None:
    """Return the table's own ids, and for each row the place of its label or -1."""
    namesakes = [f for f in table.fields if f.is_named and f.name.casefold() == ids.name.casefold()]
    sure = table.declared("id") or namesakes
    for field in sure or table.fields[:1]:
        for spell in (str, _file_name, _bare_id):  # the strictest comes first
            places = {spell(cell): row for row, cell in enumerate(ids.all_cells)}
            if len(places) < len(ids.stored):
                continue
            keys = list(map(spell, field.all_cells))
            order = np.array([places.get(key, -1) for key in keys])
            is_own_id = (order >= 0).all() and len(set(keys)) == len(keys)
            if is_own_id or (sure and 2 * np.count_nonzero(order >= 0) > len(order)):
                return field, order
    # Labels that have ids may be in any order, so their order is no way to pair them.
    has_ids = any(is_called_id(field) and is_unique(field) for field in table.fields)
    if (sure or (has_ids and not _numbers_rows(ids))) and not table.is_folder:
        raise InputError(
            f"{name}: its {quoted(ids.name)} values are not {table.name}'s. Give both files the "
            "same ids, or delete that column to pair the rows in order."
        )
    return None


def _file_name(cell: str) -> str:
    return PurePosixPath(cell).name


def _bare_id(cell: str) -> str:
    """`007.png`, `7.0` and `7` are one id."""
    return _ID_ENDING.sub("", _file_name(cell)).lstrip("0").casefold()


def _in_order(field: Field, order: Indices) -> Field:
    if (order >= 0).all():
        return replace(field, stored=field.stored[order])
    return text_field(np.append(field.all_cells, "")[order].tolist(), is_literal=field.is_literal)


def _of_equal_length(table: Table, labels: Table) -> tuple[Table, Table]:
    """Labels may stand in a row, and the inputs may have a column for each of them."""
    if len(labels) != len(table) and (len(labels) == 1 or len(labels.fields) == len(table) > 3):
        labels = _without_heading(_turned(labels), table)
    may_turn = not table.has_header and labels.fields[-1].distinct_count < len(labels)
    if may_turn and len(table) != len(labels) == len(table.fields):
        table = _turned(table)
        table.note("Each column is a sample, as there is a label for each")
    if len(labels) != len(table):
        count = counted(len(table), "row" if table.pictures is None else "picture")
        raise InputError(
            f"{table.name}: it holds {count}, but {Path(labels.name).name} holds "
            f"{counted(len(labels), 'label')}."
        )
    return table, labels


def _turned(table: Table) -> Table:
    fields = _filled(table)
    if any(len(field.word_rows) for field in fields):
        cells = np.array([field.all_cells for field in fields], str)
    else:
        cells = np.array([field.numbers for field in fields])
    turned = table_of_array(table.name, cells)
    return replace(table, fields=turned.fields, lines=turned.lines, has_header=False)


def _without_heading(labels: Table, table: Table) -> Table:
    """Take off a heading above one column, which shows only in there being a row too many."""
    if labels.has_header or len(labels) != len(table) + 1:
        return labels
    field = labels.fields[-1]
    is_name = is_word(field.cell(0)) and np.count_nonzero(field.stored == field.stored[0]) == 1
    is_numbered_by_pandas = table.has_header and field.cell(0) == "0"
    if not (is_name or is_numbered_by_pandas):
        return labels
    fields = [
        text_field(each.all_cells[1:].tolist(), each.cell(0), position=each.position, is_named=True)
        for each in labels.fields
    ]
    return replace(labels, fields=fields, lines=labels.lines[1:], has_header=True)
