"""LIBSVM's sparse lines: `+1 1:0.5 3:-1`."""

import re
from array import array
from itertools import islice

import numpy as np

from .. import limits
from ..errors import InputError
from ..progress import Progress
from .cells import quoted
from .collector import Collector
from .delimited import text_lines
from .table import Field, Table

_LINE = re.compile(r"([^\s:,;]+\s+)?(qid:\d+\s+)?\d+:[^\s:,;]+(\s+\d+:\S*)*")


def feature_name(index: int) -> str:
    return f"feature {index}"


def _content(line: str) -> str:
    return "" if line.startswith("```") else line.partition("#")[0].strip()


def is_libsvm(utf8: bytes) -> bool:
    lines = [_content(line) for line in islice(text_lines(utf8), 30)]
    telling = [line for line in lines if ":" in line or len(line.split()) > 1]
    return 2 * sum(bool(_LINE.fullmatch(line)) for line in telling) > len(telling)


def read_libsvm(utf8: bytes, name: str, progress: Progress) -> Table:
    labels: list[list[str]] = []
    lines, counts, indices, values = array("q"), array("q"), array("i"), array("d")
    stream = text_lines(utf8)
    for line, text in enumerate(stream, 1):
        if line % 2000 == 0:
            progress("Reading the table", stream.buffer.tell(), len(utf8))
            limits.check_limit(name, len(lines), limits.ROWS, "rows")
        if not (entries := _content(text).split()):
            continue
        labels.append(["" if ":" in entries[0] else entries.pop(0)])
        row = _parsed(entries, f"{name}, line {line}")
        lines.append(line)
        counts.append(len(row))
        indices.extend(row)
        values.extend(row.values())
    first, last = min(1, min(indices, default=1)), max(indices, default=1)
    limits.check_size(name, len(lines), last - first + 1)
    dense = np.zeros((last - first + 1, len(lines)))
    dense[np.asarray(indices) - first, np.repeat(np.arange(len(lines)), counts)] = values
    collector = Collector(1, plain=set())
    collector.add_rows(labels)
    fields = [collector.field(0, "label")]
    fields += [Field(feature_name(first + at), at + 1, column) for at, column in enumerate(dense)]
    note = "This is LIBSVM's format: the label comes first, and a feature that is not given is 0."
    return Table(name, fields, np.asarray(lines, dtype=np.intp), False, [note], is_sparse=True)


def _parsed(entries: list[str], where: str) -> dict[int, float]:
    row: dict[int, float] = {}
    for entry in entries:
        index, _, value = entry.partition(":")
        if index == "qid":
            continue
        try:
            position, number = int(index), float(value)
        except ValueError:
            position, number = -1, 0.0
        if position < 0 or position in row:
            fault = "repeats an index" if position in row else "is not index:number"
            raise InputError(f"{where}: {quoted(entry)} {fault}. Is the line damaged or cut short?")
        if position > limits.FEATURES:
            limits.check_limit(where, position, limits.FEATURES, "features")
        row[position] = number
    return row
