"""LIBSVM's sparse lines: `+1 1:0.5 3:-1`."""

import re
from array import array
from collections.abc import Sequence
from itertools import islice

import numpy as np

from .. import limits
from ..bags import pairs_in, sparse_rows
from ..cells import quoted
from ..dataset import Floats, Indices
from ..errors import InputError
from ..field import text_field
from ..table import SparseRows, Table
from . import File, text_lines

_NUMBER = r"[-+]?+(?:(?:\d++\.?+\d*+|\.\d++)(?:[eE][-+]?+\d++)?+|(?i:nan|inf(?:inity)?))"
_PAIRS = re.compile(rf"(?:\d{{1,9}}+:{_NUMBER}(?: |$))*+", re.ASCII)
_SEVERAL = re.compile(r"[^,]+(,[^,]+)+")
_LINE = re.compile(r"([^\s:;]+\s+)?(qid:\d+\s+)?\d+:[^\s:,;]+(\s+\d+:\S*)*")
_LINES_AT_ONCE = 2000


def _content(line: str) -> str:
    return "" if line.startswith("```") else line.partition("#")[0].strip()


def split_line(line: str) -> tuple[str, str] | None:
    """Return the line's label, which may be empty, and its pairs, or None if it is no row."""
    if not (entries := _content(line).split()):
        return None
    is_label = ":" not in entries[0] and not _SEVERAL.fullmatch(entries[0])
    label = entries.pop(0) if is_label else ""
    return label, " ".join(entries[bool(entries) and entries[0].startswith("qid:") :])


def is_libsvm(file: File) -> bool:
    lines = [_content(line) for line in islice(text_lines(file.utf8), 30)]
    telling = [line for line in lines if ":" in line or len(line.split()) > 1]
    return 2 * sum(bool(_LINE.fullmatch(line)) for line in telling) > len(telling)


def parse_libsvm(file: File) -> Table:
    labels, lines, batches = [], array("q"), []
    stream = enumerate(text := text_lines(file.utf8), 1)
    while batch := list(islice(stream, _LINES_AT_ONCE)):
        file.progress("Reading the table", text.buffer.tell(), len(file.utf8))
        start, rows = len(lines), []
        for line, written in batch:
            if row := split_line(written):
                labels.append(row[0])
                rows.append(row[1])
                lines.append(line)
        limits.check_limit(file.name, len(lines), limits.ROWS, "rows")
        batches.append(_checked_pairs(rows, lines[start:], file.name))
    counts, indices, values = map(np.concatenate, zip(*batches, strict=True))
    first = int(indices.min(initial=1))
    width = int(indices.max(initial=1)) - first + 1
    matrix = sparse_rows(counts, indices - first, values, width)
    fields = [text_field(labels, "label", declared="label")] if any(labels) else []
    table = Table(file.name, fields, np.array(lines, np.intp))
    table.sparse = SparseRows(matrix, np.arange(1, width + 1), first_index=first)
    table.note(
        "This is LIBSVM's format: the label comes first, and a feature that is not given is 0"
    )
    return table


def _checked_pairs(
    rows: list[str], lines: Sequence[int], name: str
) -> tuple[Indices, Indices, Floats]:
    """All the rows are checked at once, and one by one only to find a fault's line."""
    if all(map(_PAIRS.fullmatch, rows)):
        counts, indices, values = pairs_in(rows)
        places = np.sort(np.arange(len(rows)).repeat(counts) * 2**32 + indices, kind="stable")
        if np.diff(places).all() and indices.max(initial=0) <= limits.SPARSE_FEATURES:
            return counts, indices, values
    for row, line in zip(rows, lines, strict=True):
        _check_row(row, f"{name}, line {line}")
    raise AssertionError("the two checks disagree")


def _check_row(row: str, where: str) -> None:
    seen = set()
    for entry in row.split():
        index = entry.partition(":")[0]
        if "," in index:
            raise InputError(
                f"{where}: this row has several labels, and a sample here has one class. "
                "Make a file for each label, with 1 where a row has it and 0 where it has not."
            )
        position = int(index) if index.isdecimal() and len(index) < 100 else -1
        limits.check_limit(where, position, limits.SPARSE_FEATURES, "features")
        if position in seen or not _PAIRS.fullmatch(entry):
            fault = "repeats an index" if position in seen else "is not index:number"
            raise InputError(f"{where}: {quoted(entry)} {fault}. Is the line damaged or cut short?")
        seen.add(position)
