"""LIBSVM's sparse lines: `+1 1:0.5 3:-1`."""

import re
from array import array
from collections.abc import Sequence
from itertools import islice

import numpy as np

from .. import limits
from ..dataset import Indices
from ..errors import InputError
from .cells import quoted
from .columns import text_field
from .lines import text_lines
from .pairs_column import Pairs, sparse_table
from .request import Request
from .table import Table

_NUMBER = r"[-+]?+(?:(?:\d++\.?+\d*+|\.\d++)(?:[eE][-+]?+\d++)?+|(?i:nan|inf(?:inity)?))"
_PAIRS = re.compile(rf"(?:\d{{1,9}}+:{_NUMBER}(?: |$))*+", re.ASCII)
_SEVERAL = re.compile(r"[^,]+(,[^,]+)+")
_LINE = re.compile(r"([^\s:;]+\s+)?(qid:\d+\s+)?\d+:[^\s:,;]+(\s+\d+:\S*)*")
_LINES_AT_ONCE = 2000


def _content(line: str) -> str:
    return "" if line.startswith("```") else line.partition("#")[0].strip()


def is_libsvm(utf8: bytes) -> bool:
    lines = [_content(line) for line in islice(text_lines(utf8), 30)]
    telling = [line for line in lines if ":" in line or len(line.split()) > 1]
    return 2 * sum(bool(_LINE.fullmatch(line)) for line in telling) > len(telling)


def read_libsvm(request: Request) -> Table:
    """The label and the pairs. Their values are only checked here, and parsed where needed."""
    utf8, name = request.content, request.name
    labels, lines, rows, first, last, count = [], array("q"), [], 1, 1, 0
    stream = enumerate(text := text_lines(utf8), 1)
    while batch := list(islice(stream, _LINES_AT_ONCE)):
        request.progress("Reading the table", text.buffer.tell(), len(utf8))
        start = len(rows)
        for line, written in batch:
            if entries := _content(written).split():
                is_label = ":" not in entries[0] and not _SEVERAL.fullmatch(entries[0])
                labels.append(entries.pop(0) if is_label else "")
                lines.append(line)
                rows.append(" ".join(entries[bool(entries) and entries[0].startswith("qid:") :]))
        limits.check_limit(name, len(lines), limits.ROWS, "rows")
        if len(indices := _checked_indices(rows[start:], lines[start:], name)):
            first, last = min(first, int(indices.min())), max(last, int(indices.max()))
            count += len(indices)
    label = text_field(labels)
    label.name = "label"
    pairs = Pairs("features", 1, np.arange(len(rows)), rows, indices=(first, last), count=count)
    note = "This is LIBSVM's format: the label comes first, and a feature that is not given is 0."
    return sparse_table(name, label, pairs, lines, note)


def _checked_indices(rows: list[str], lines: Sequence[int], name: str) -> Indices:
    if all(map(_PAIRS.fullmatch, rows)):
        indices = _indices(rows)
        owners = np.arange(len(rows)).repeat([row.count(":") for row in rows])
        is_repeated = not np.diff(np.sort(owners * 2**32 + indices, kind="stable")).all()
        if not is_repeated and indices.max(initial=0) <= limits.SPARSE_FEATURES:
            return indices
    for row, line in zip(rows, lines, strict=True):
        _check_row(row, f"{name}, line {line}")
    raise AssertionError("the two checks disagree")


def _indices(rows: list[str]) -> Indices:
    """The digits before each colon, read backwards from it."""
    characters = np.frombuffer(" ".join(["", *rows]).encode(), np.uint8)
    at = np.flatnonzero(characters == ord(":")) - 1
    indices, unit = np.zeros(len(at), np.intp), np.intp(1)
    while (goes_on := (found := characters[at]) != ord(" ")).any():
        indices += (found - ord("0")) * goes_on * unit
        at, unit = at - goes_on, unit * 10
    return indices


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
