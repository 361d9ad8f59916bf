"""JSON and JSON Lines: a list of records, or an object of columns."""

import json
import math
import re
from collections import Counter
from collections.abc import Iterator
from typing import Any

import numpy as np

from .. import limits
from ..errors import InputError
from .arrays import choice_note, chosen
from .cells import listed, quoted
from .columns import field_of, table_of, text_field
from .labels_file import joined
from .partners import labels_for, names_labels
from .request import Request
from .table import Field, Table

# `[1, 2], 0` and `[cm],[kg]` open delimited text.
_OPENING = re.compile(
    rb'(\xef\xbb\xbf)?\s*(\{\s*(["}]|$)|\[\s*(\{\s*["}]|\[\s*[-\d"\[tfn])'
    rb'|\[[-\d\s.,"\w+]*,[-\d\s.,"\w+]*\]\s*(\[|$))'
)
_GAP = re.compile(r"[\s,]*")
_REMARK = re.compile(rb"^(\xef\xbb\xbf)?[ \t]*(//|#|```).*", re.MULTILINE)


def is_json(utf8: bytes) -> bool:
    return bool(_OPENING.match(_REMARK.sub(b"", utf8[:4096])))


def read_json(request: Request) -> Table:
    name = request.name
    try:
        values = list(_values(_REMARK.sub(b"", request.content).decode("utf-8-sig")))
        whole = values[0] if len(values) == 1 else values
        records, notes = _records(whole, name, request.options.sheet)
        table = _table(records, name)
    except json.JSONDecodeError as error:
        raise InputError(
            f"{name}, line {error.lineno}: this JSON is damaged or cut short ({error.msg})."
        ) from error
    except (RecursionError, ValueError, OverflowError) as error:
        raise InputError(
            f"{name}: this JSON is nested too deeply, or a number is too long."
        ) from error
    table.notes[:0] = [f"This is JSON. Its records count as lines 1 to {len(table):,}.", *notes]
    return table


def _values(text: str) -> Iterator[Any]:
    """One document, or one after another."""
    decoder, at = json.JSONDecoder(), 0
    while (gap := _GAP.match(text, at)) and gap.end() < len(text):
        value, at = decoder.raw_decode(text, gap.end())
        yield value


def _records(whole: Any, name: str, wanted: str | None) -> tuple[list[Any], list[str]]:
    if isinstance(whole, list):
        return whole, []
    parts: dict[str, Any] = {key: v for key, v in whole.items() if v and type(v) in (list, dict)}
    if not parts:  # JSON Lines of one record
        return [whole], []
    if all(isinstance(part, dict) for part in parts.values()):  # as pandas writes them
        if all(map(str.isdecimal, parts)) and not _are_numbered(parts):
            return list(parts.values()), []
        if _are_numbered(parts):
            rows = dict.fromkeys(row for part in parts.values() for row in part)
            return [{key: part.get(row) for key, part in parts.items()} for row in rows], []
    nested = [key for key, part in parts.items() if _holds_rows(part)]
    if not nested:
        return _zipped(parts, list(parts), name), []
    keys = [key for key in nested if not names_labels(key)] or nested
    paired = [key for key in keys if labels_for(key, parts)]
    lists = [key for key in keys if isinstance(parts[key], list)]
    key = chosen(name, nested, paired or lists or keys, wanted)
    part, labels = parts[key], next(iter(labels_for(key, parts)), None)
    if isinstance(part, dict):
        return _records(part, name, None)[0], [choice_note(key, None, nested)]
    if labels is None:
        fitting = [one for one in parts if one not in nested and len(parts[one]) == len(part)]
        labels = fitting[0] if len(fitting) == 1 and "columns" not in parts else None
    names = parts.get("columns") or parts.get("feature_names")
    if names and all(isinstance(row, list) and len(row) == len(names) for row in part):
        part = [dict(zip(map(str, names), row, strict=True)) for row in part]
    if labels and isinstance(part[0], dict) and any(map(names_labels, part[0])):
        labels = None  # the records have their own, and this lists the classes
    if labels:
        part = _zipped({key: part, labels: parts[labels]}, ["", "label"], name)
    return part, [choice_note(key, labels, nested)]


def _are_numbered(parts: dict[str, Any]) -> bool:
    return all(row.isdecimal() for part in parts.values() for row in part)


def _holds_rows(part: list[Any] | dict[str, Any]) -> bool:
    if isinstance(part, list):
        return isinstance(part[0], list | dict)
    return any(isinstance(each, list | dict) for each in part.values())


def _zipped(parts: dict[str, Any], names: list[str], name: str) -> list[Any]:
    columns = list(parts.values())
    if len(set(map(len, columns))) > 1 or not all(isinstance(each, list) for each in columns):
        raise InputError(f"{name}: {listed(list(parts))} are not lists of the same length.")
    return [dict(zip(names, row, strict=True)) for row in zip(*columns, strict=True)]


def _table(records: list[Any], name: str) -> Table:
    """A label beside a list or an object of inputs is plainly the label, and may be one-hot."""
    limits.check_limit(name, len(records), limits.ROWS, "rows")
    if all(isinstance(one, list) and len(one) == 2 and isinstance(one[0], list) for one in records):
        records = [{"": inputs, "label": label} for inputs, label in records]
    are_objects = records and all(isinstance(one, dict) for one in records)
    first = min(records, key=lambda one: len(one) != 2) if are_objects else {}
    keys = [key for key in first if names_labels(key)]
    if (
        len(keys) != 1
        or len(first) != 2
        or not any(isinstance(v, list | dict) for v in first.values())
    ):
        return _flat_table(records, name)
    labels = _flat_table([record.pop(keys[0], None) for record in records], quoted(keys[0]))
    return joined(_flat_table(records, name), labels)


def _flat_table(records: list[Any], name: str) -> Table:
    columns: dict[str, list[Any]] = {}
    lengths: dict[str, int] = {}
    orders = Counter[tuple[str, ...]]()
    for row, record in enumerate(records):
        cells = dict(_cells(record, "", lengths, f"{name}, record {row + 1}"))
        orders[tuple(cells)] += 1
        for key, cell in cells.items():
            if key not in columns:
                limits.check_size(name, len(records), len(columns))
                columns[key] = [None] * len(records)
            columns[key][row] = cell
    # The usual record says which column is last, and so likely to be the label.
    usual = max(orders, key=lambda order: (orders[order], len(order)), default=())
    for key in usual:
        columns[key] = columns.pop(key)
    fields = {key: _field(cells) for key, cells in columns.items()}
    if 2 * orders[usual] > len(records):
        met = Counter(key for order, count in orders.items() for key in order * count)
        for key in columns.keys() - set(usual):
            fields[key].is_stray = met[key] <= max(1, len(records) / 10)
    is_named = not all(key.isdecimal() or not key for key in columns) or "0" in columns
    return table_of(name, list(fields.values()), list(columns) if is_named else None)


def _cells(value: Any, key: str, lengths: dict[str, int], where: str) -> Iterator[tuple[str, Any]]:
    """`{"x": [5, 6]}` is the columns `x 1` and `x 2`."""
    if isinstance(value, list):
        if lengths.setdefault(key, len(value)) != len(value):
            raise InputError(
                f"{where}: a list has {len(value):,} values, where earlier ones have "
                f"{lengths[key]:,}. Write null for a missing value."
            )
        value = {"": value[0]} if len(value) == 1 else dict(enumerate(value, 1))
    if not isinstance(value, dict):
        yield key, value
        return
    for inner, each in value.items():
        yield from _cells(each, f"{key} {inner}".strip(), lengths, where)


def _field(cells: list[Any]) -> Field:
    if all(cell is None or type(cell) in (int, float) for cell in cells):
        return field_of(np.array([math.nan if cell is None else cell for cell in cells], float))
    return text_field(
        [c if isinstance(c, str) else "" if c is None else json.dumps(c) for c in cells]
    )
