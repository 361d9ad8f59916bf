"""Lines that hold a label and a sentence, with no quoting: parted by a tab, or only by spaces."""

from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import replace
from itertools import islice

from .delimited import read_delimited
from .lines import text_lines
from .request import Request
from .table import Table

_TELLING_LINES, _MOST_LABELS = 200, 30
RowMaker = Callable[[str], str]  # from a line to a row of tab-separated cells


def words_per_cell(cells: Sequence[str]) -> float:
    """0 unless they are mostly words, rather than numbers or codes."""
    words = [word for cell in cells for word in cell.split()[:50]]
    spelled = sum(word.strip(".,!?;:()\"'").isalpha() for word in words)
    return len(words) / len(cells) if words and spelled >= len(words) / 2 else 0.0


def has_sentence_lines(utf8: bytes) -> bool:
    return _row_maker(utf8) is not None


def read_sentence_lines(request: Request) -> Table:
    """By way of a properly quoted table."""
    if request.options.dense:
        return read_delimited(request)
    as_row = _row_maker(request.content)
    assert as_row is not None
    content = "".join(map(as_row, text_lines(request.content))).encode()
    options = replace(request.options, separator="\t")
    return read_delimited(request._replace(content=content, options=options))


def _row(cells: list[str]) -> str:
    return "\t".join(map(_quoted_if_needed, cells)) + "\n"


def _quoted_if_needed(cell: str) -> str:
    return '"' + cell.replace('"', '""') + '"' if '"' in cell or "\t" in cell else cell


def _row_maker(utf8: bytes) -> RowMaker | None:
    lines = [
        line.strip("\r\n") for line in islice(text_lines(utf8), _TELLING_LINES) if line.strip()
    ]
    if len(lines) < 4 or not words_per_cell(lines[:20]):
        return None
    return _by_tabs(lines) if any("\t" in line for line in lines[:5]) else _by_spaces(lines)


def _by_tabs(lines: list[str]) -> RowMaker | None:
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

    def as_row(line: str) -> str:
        """A stray tab belongs to the sentence."""
        if '"' not in line and line.count("\t") <= tabs:
            return line
        *before, rest = line.rstrip("\n").split("\t", text)
        return _row([*before, *rest.rsplit("\t", tabs - text)])

    return as_row


def _by_spaces(lines: list[str]) -> RowMaker | None:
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
    padding = [""] * (before + 1)
    return lambda line: _row((line.rstrip("\n").split(None, before) + padding)[: before + 1])
