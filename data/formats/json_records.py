"""JSON and JSON Lines: a list of records, or an object of columns."""

import json
import math
import re
from collections import Counter
from collections.abc import Iterator
from typing import Any

import numpy as np

from .. import limits
from ..cells import listed, quoted
from ..errors import InputError
from ..field import Field, field_of, text_field
from ..join_labels import joined
from ..labels_file import labels_for, names_labels
from ..schema import Guess
from ..table import Table, table_of
from . import File
from .arrays import choice_of, chosen

# `[1, 2], 0` and `[cm],[kg]` open delimited text.
_OPENING = re.compile(
    rb'(\xef\xbb\xbf)?\s*(\{\s*(["}]|$)|\[\s*(\{\s*["}]|\[\s*[-\d"\[tfn])'
    rb'|\[[-\d\s.,"\w+]*,[-\d\s.,"\w+]*\]\s*(\[|$))'
)
_GAP = re.compile(r"[\s,]*")
_REMARK = re.compile(rb"^(\xef\xbb\xbf)?[ \t]*(//|#|```).*", re.MULTILINE)


def is_json(file: File) -> bool:
    return bool(_OPENING.match(_REMARK.sub(b"", file.utf8[:4096])))


def parse_json(file: File) -> Table:
    name = file.name
    try:
        values = list(_values(_REMARK.sub(b"", file.utf8).decode("utf-8-sig")))
        whole = values[0] if len(values) == 1 else values
        records, guesses = _records(whole, name, file.options.sheet)
        table = _table(records, name)
    except json.JSONDecodeError as error:
        raise InputError(
            f"{name}, line {error.lineno}: this JSON is damaged or cut short ({error.msg})."
        ) from error
    except (RecursionError, ValueError, OverflowError) as error:
        raise InputError(
            f"{name}: this JSON is nested too deeply, or a number is too long."
        ) from error
    table.note(f"This is JSON. Its records count as lines 1 to {len(table):,}")
    table.guesses += guesses
    return table


def _values(text: str) -> Iterator[Any]:
    """Yield the document, or each of several that follow one another."""
    decoder, at = json.JSONDecoder(), 0
    while (gap := _GAP.match(text, at)) and gap.end() < len(text):
        value, at = decoder.raw_decode(text, gap.end())
        yield value


def _records(whole: Any, name: str, wanted: str | None) -> tuple[list[Any], list[Guess]]:
    """Find the list of records, wherever in the document it is."""
    if isinstance(whole, list):
        return whole, []
    parts: dict[str, Any] = {key: v for key, v in whole.items() if v and type(v) in (list, dict)}
    if not parts:  # JSON Lines of one record
        return [whole], []
    if records := _as_pandas_writes(parts):
        return records, []
    nested = [key for key, part in parts.items() if _holds_rows(part)]
    if not nested:
        return _zipped(parts, list(parts), name), []
    keys = [key for key in nested if not names_labels(key)] or nested
    paired = [key for key in keys if labels_for(key, parts)]
    lists = [key for key in keys if isinstance(parts[key], list)]
    key = chosen(name, nested, paired or lists or keys, wanted)
    if isinstance(parts[key], dict):
        return _records(parts[key], name, None)[0], [choice_of(key, None, nested)]
    records = _with_column_names(parts[key], parts.get("columns") or parts.get("feature_names"))
    if labels := _labels_key(key, records, parts, nested):
        records = _zipped({key: records, labels: parts[labels]}, ["", "label"], name)
    return records, [choice_of(key, labels, nested)]


def _as_pandas_writes(parts: dict[str, Any]) -> list[Any] | None:
    """Make records of an object of columns with numbered rows, or of the other way round."""
    if not all(isinstance(part, dict) for part in parts.values()):
        return None
    if all(row.isdecimal() for part in parts.values() for row in part):
        rows = dict.fromkeys(row for part in parts.values() for row in part)
        return [{key: part.get(row) for key, part in parts.items()} for row in rows]
    return list(parts.values()) if all(map(str.isdecimal, parts)) else None


def _with_column_names(rows: list[Any], names: list[Any] | None) -> list[Any]:
    if names and all(isinstance(row, list) and len(row) == len(names) for row in rows):
        return [dict(zip(map(str, names), row, strict=True)) for row in rows]
    return rows


def _labels_key(
    key: str, records: list[Any], parts: dict[str, Any], nested: list[str]
) -> str | None:
    if isinstance(records[0], dict) and any(map(names_labels, records[0])):
        return None  # the records have their own, and another list would only name the classes
    if named := labels_for(key, parts):
        return named[0]
    fitting = [one for one in parts if one not in nested and len(parts[one]) == len(records)]
    return fitting[0] if len(fitting) == 1 and "columns" not in parts else None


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
    has_nested_inputs = any(isinstance(value, list | dict) for value in first.values())
    if not (len(keys) == 1 and len(first) == 2 and has_nested_inputs):
        return _flat_table(records, name)
    labels = _flat_table([record.pop(keys[0], None) for record in records], quoted(keys[0]))
    return joined(_flat_table(records, name), labels)


def _flat_table(records: list[Any], name: str) -> Table:
    """Make a column of each key. One that a tenth of the records or fewer have is a stray."""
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
