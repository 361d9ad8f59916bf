"""LIBSVM's sparse lines: `+1 1:0.5 3:-1`."""

import re
from array import array
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from itertools import islice

import numpy as np

from .. import limits
from ..bags import pairs_in
from ..dataset import Indices
from ..errors import InputError
from .cells import quoted
from .collector import Collector
from .lines import text_lines
from .request import Request
from .table import Field, Table

_PAIRS, _SEVERAL = re.compile(r"(?:\d+:[^ :]+(?: |$))*"), re.compile(r"[^,]+(,[^,]+)+")
_WIDE, _LINES_AT_ONCE = 1000, 2000
_LINE = re.compile(r"([^\s:;]+\s+)?(qid:\d+\s+)?\d+:[^\s:,;]+(\s+\d+:\S*)*")


def feature_name(index: int) -> str:
    return f"feature {index}"


def _content(line: str) -> str:
    return "" if line.startswith("```") else line.partition("#")[0].strip()


def is_libsvm(utf8: bytes) -> bool:
    lines = [_content(line) for line in islice(text_lines(utf8), 30)]
    telling = [line for line in lines if ":" in line or len(line.split()) > 1]
    return 2 * sum(bool(_LINE.fullmatch(line)) for line in telling) > len(telling)


@dataclass(eq=False)
class Pairs(Field):
    """All the features as one column, in which a cell is a row's `index:value` pairs."""

    indices: tuple[int, int] = (1, 1)  # the first and the last
    count: int = 0


def read_libsvm(request: Request) -> Table:
    """The label and the pairs. `spread_out` makes an ordinary table of them."""
    utf8, name, progress = request.content, request.name, request.progress
    labels: list[list[str]] = []
    lines, rows, first, last, count = array("q"), [], 1, 1, 0
    stream = enumerate(text := text_lines(utf8), 1)
    while batch := list(islice(stream, _LINES_AT_ONCE)):
        progress("Reading the table", text.buffer.tell(), len(utf8))
        start = len(rows)
        for line, written in batch:
            if entries := _content(written).split():
                is_label = ":" not in entries[0] and not _SEVERAL.fullmatch(entries[0])
                labels.append([entries.pop(0) if is_label else ""])
                lines.append(line)
                rows.append(" ".join(entries[bool(entries) and entries[0].startswith("qid:") :]))
        limits.check_limit(name, len(lines), limits.ROWS, "rows")
        if len(indices := _checked_indices(rows[start:], lines[start:], name)):
            first, last = min(first, int(indices.min())), max(last, int(indices.max()))
            count += len(indices)
    collector = Collector(1, plain=set())
    collector.add_rows(labels)
    pairs = Pairs("features", 1, np.arange(len(rows)), rows, indices=(first, last), count=count)
    note = "This is LIBSVM's format: the label comes first, and a feature that is not given is 0."
    fields = [collector.field(0, "label"), pairs]
    return Table(name, fields, np.asarray(lines, dtype=np.intp), False, [note], is_sparse=True)


def _checked_indices(rows: list[str], lines: Sequence[int], name: str) -> Indices:
    with suppress(ValueError):
        counts, indices, _ = pairs_in(rows)
        places = np.sort(np.repeat(np.arange(len(rows)), counts) * 2**32 + indices)
        is_sound = all(map(_PAIRS.fullmatch, rows)) and np.diff(places).all()
        if is_sound and indices.max(initial=0) <= limits.SPARSE_FEATURES:
            return indices
    raise next(
        (
            fault
            for row, line in zip(rows, lines, strict=True)
            if (fault := _fault(row, f"{name}, line {line}"))
        ),
        InputError(f"{name}, line {lines[0]} or after: an index is not a plain whole number."),
    )


def is_mostly_absent(pairs: Pairs) -> bool:
    """Whether it is better kept sparse, which means that it is not scaled."""
    width = pairs.indices[1] - pairs.indices[0] + 1
    is_thin = width > _WIDE and pairs.count < width * len(pairs.stored) / 10
    return is_thin or width > limits.FEATURES


def spread_out(table: Table) -> Table:
    """With a column for each feature, if it has pairs."""
    label, pairs = table.fields[0], table.fields[-1]
    if not isinstance(pairs, Pairs):
        return table
    (first, last), rows = pairs.indices, pairs.texts or []
    limits.check_size(table.name, len(table), last - first + 1)
    dense = np.zeros((last - first + 1, len(table)))
    for start in range(0, len(rows), _LINES_AT_ONCE):
        counts, indices, values = pairs_in(rows[start : start + _LINES_AT_ONCE])
        dense[indices - first, start + np.repeat(np.arange(len(counts)), counts)] = values
    features = [Field(feature_name(first + at), at + 1, column) for at, column in enumerate(dense)]
    return replace(table, fields=[label, *features])


def _fault(row: str, where: str) -> InputError | None:
    seen = set()
    for entry in row.split():
        index, _, value = entry.partition(":")
        if "," in index:
            return InputError(
                f"{where}: this row has several labels, and a sample here has one class. "
                "Make a file for each label, with 1 where a row has it and 0 where it has not."
            )
        try:
            position, _ = int(index), float(value)
        except ValueError:
            position = -1
        if position < 0 or position in seen:
            fault = "repeats an index" if position in seen else "is not index:number"
            return InputError(
                f"{where}: {quoted(entry)} {fault}. Is the line damaged or cut short?"
            )
        limits.check_limit(where, position, limits.SPARSE_FEATURES, "features")
        seen.add(position)
    return None
