"""Lines that hold a label and a sentence, with no quoting: parted by a tab, or only by spaces."""

import csv
import io
from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import replace
from itertools import islice

from .delimited import read_delimited
from .lines import text_lines
from .request import Request
from .table import Table

_TELLING_LINES, _MOST_LABELS = 200, 30
Splitter = Callable[[str], list[str]]


def words_per_cell(cells: Sequence[str]) -> float:
    """0 unless they are mostly words, rather than numbers or codes."""
    words = [word for cell in cells for word in cell.split()[:50]]
    spelled = sum(word.strip(".,!?;:()\"'").isalpha() for word in words)
    return len(words) / len(cells) if words and spelled >= len(words) / 2 else 0.0


def has_sentence_lines(utf8: bytes) -> bool:
    return _splitter(utf8) is not None


def read_sentence_lines(request: Request) -> Table:
    """By way of a properly quoted table."""
    if request.options.dense:
        return read_delimited(request)
    split, out = _splitter(request.content), io.StringIO()
    assert split is not None
    lines = text_lines(request.content)
    csv.writer(out).writerows(split(line.strip("\r\n")) if line.strip() else [] for line in lines)
    options = replace(request.options, separator=",")
    return read_delimited(request._replace(content=out.getvalue().encode(), options=options))


def _splitter(utf8: bytes) -> Splitter | None:
    lines = [
        line.strip("\r\n") for line in islice(text_lines(utf8), _TELLING_LINES) if line.strip()
    ]
    if len(lines) < 4 or not words_per_cell(lines[:20]):
        return None
    return _by_tabs(lines) if any("\t" in line for line in lines[:5]) else _by_spaces(lines)


def _by_tabs(lines: list[str]) -> Splitter | None:
    tabs, count = Counter(line.count("\t") for line in lines).most_common(1)[0]
    columns = list(
        zip(*(line.split("\t") for line in lines if line.count("\t") == tabs), strict=True)
    )
    text = max(range(tabs + 1), key=lambda at: words_per_cell(columns[at]))
    cells = [cell.strip() for cell in columns[text]]
    is_quoted = all(cell[0] == cell[-1] == '"' for cell in cells if '"' in cell)
    if not 1 <= tabs <= 3 or count < 0.9 * len(lines) or words_per_cell(cells) < 3:
        return None
    if is_quoted and any('"' in cell for cell in cells):  # as a spreadsheet writes it
        return None

    def split(line: str) -> list[str]:
        """A stray tab belongs to the sentence."""
        *before, rest = line.split("\t", text)
        return [*before, *rest.rsplit("\t", tabs - text)]

    return split


def _by_spaces(lines: list[str]) -> Splitter | None:
    """A label, or an id and one or two labels, and then the words."""
    rows = [line.split() for line in lines]
    is_delimited = any(
        len({line.count(mark) for line in lines} - {0}) == 1 and all(mark in line for line in lines)
        for mark in ",;|"
    )
    if is_delimited or len(set(map(len, rows))) < 2 or min(map(len, rows)) < 2:
        return None

    def distinct(at: int) -> set[str]:
        return {row[at] if at < len(row) else "," for row in rows}

    def is_label(at: int) -> bool:
        labels = distinct(at)
        is_plain = not any(mark in label for label in labels for mark in ',;"')
        return is_plain and len(labels) <= min(len(rows) / 3, _MOST_LABELS)

    start = int(len(distinct(0)) == len(rows))
    if not is_label(start) or (len(distinct(start)) < 2 and len(rows) < _TELLING_LINES):
        return None
    before = start + 1 + (start and len(rows) >= 20 and len(distinct(2)) <= 3 and is_label(2))
    if words_per_cell([" ".join(row[before:]) for row in rows]) < 3:
        return None
    return lambda line: [*line.split(None, before), *[""] * before][: before + 1]
