"""CSV, TSV and space-separated text."""

import csv
import re
from collections.abc import Iterator
from dataclasses import dataclass, replace
from itertools import islice

import numpy as np

from .. import cells, limits
from ..dataset import Indices
from ..errors import Choice, InputError, Unclear
from ..field import Field
from ..infer.dialect import (
    Dialect,
    Row,
    chosen_separator,
    guess_dialect,
    is_comment,
    separator_names,
    wrappings_of,
)
from ..infer.header import (
    Splitter,
    Start,
    extent,
    filled,
    find_start,
    is_footer,
    states_sizes,
    with_commented_header,
)
from ..progress import Progress
from ..schema import ReadOptions
from ..table import Table, column_names
from ..text import counted
from . import File, text_lines
from .collector import Collector

Skipped = dict[str, list[int]]  # the numbers of the lines that are no rows, by their kind
SAMPLE_LINES = 200  # on which the separator and the header are guessed
BLOCK_CHARACTERS = 1_500_000
_FOOTER_LINES = 12
_SEPARATOR_LINE = re.compile(r'"?sep=(.)"?[,;\t]*\n?', re.IGNORECASE)
_FEW_VALUES = 20  # a column at either end with no more than these may be the label


def parse_delimited(file: File) -> Table:
    return parse_text(file, file.utf8, file.options)


def parse_text(file: File, utf8: bytes, options: ReadOptions) -> Table:
    """Parse delimited text. Other formats come here too, with the text that they stand for."""
    if file.like and any(column.decimal == "," for column in file.like.columns):
        options = replace(options, decimal=options.decimal or ",")
    try:
        wrappings = list(wrappings_of(_head_lines(utf8), options))
        for wrapping in wrappings:
            utf8 = "".join(map(wrapping.removed, text_lines(utf8))).encode()
            # A comma may only have been that of the sheet around the cells.
            chosen = None if options.separator == "," else options.separator
            options = replace(options, separator=wrapping.separator or chosen)
        table = _parse(file, utf8, options)
    except csv.Error as error:
        raise InputError(
            f"{file.name}: a cell is too long for a table. Is a quotation mark left open?"
        ) from error
    for wrapping in wrappings:
        table.note(wrapping.reason)
    return table


def _parse(file: File, utf8: bytes, options: ReadOptions) -> Table:
    head = _head_lines(utf8)
    splitter, start, data, skipped = _read_top(file, utf8, head, options)
    is_big = sum(map(len, head)) < len(utf8) // 2
    plain = _plain_columns(start, data) if is_big and options.decimal != "," else set()
    rows = _Rows(file.name, splitter, start, Collector(start.width, plain), skipped, head)
    places: list[Indices] = []
    for block in _blocks(utf8, data[0][0], is_big, file.progress):
        places.append(rows.add(*block))
        limits.check_size(file.name, sum(map(len, places)), start.width - 1)
    if not any(map(len, places)):
        raise InputError(f"{file.name}: the file has no rows of data.")
    table = Table(file.name, rows.fields(), np.concatenate(places), bool(start.header))
    table.separator = splitter.dialect.separator
    table.skipped_lines = len(skipped["title"]) + len(skipped["footer"])
    if not options.separator:
        separators = splitter.dialect.describe()
        table.note(f"Cells are separated by {separators}", "--separator names another")
    if options.header is None and start.header:
        table.note(f"Line {start.header_line} names the columns", "--no-header if it is data")
    elif options.header is None:
        table.note(f"There is no header: line {data[0][0]} is data", "--header if it is not")
    for kind, lines in skipped.items():
        if lines:
            first = f"line {lines[0]}" if len(lines) == 1 else f"the first on line {lines[0]}"
            table.remarks.append(f"Skipped {counted(len(lines), f'{kind} line')} ({first}).")
    return table


def _read_top(
    file: File, utf8: bytes, head: list[str], options: ReadOptions
) -> tuple[Splitter, Start, list[Row], Skipped]:
    """Settle the separator and the header. Also return the first rows, and the lines above."""
    if stated := _SEPARATOR_LINE.fullmatch(head[0]) if head else None:
        head = ["\n", *head[1:]]
    separator = options.separator or (stated and stated[1])
    dialect = Dialect(chosen_separator(separator, file.name)) if separator else guess_dialect(head)
    sample, comments = _stripped(Splitter(dialect), head)
    if not sample:
        raise InputError(f"{file.name}: the file is empty: it has no rows of data.")
    (first_line, first), (_, last) = sample[0], sample[-1]
    if extent(first) < extent(last) and first[0].isdecimal() and not options.header:
        below = sum(map(bool, map(str.strip, islice(text_lines(utf8), first_line, None))))
        if states_sizes(first[: extent(first)], below, extent(last)):
            sample[0] = first_line, ["the table's sizes"]  # which is skipped, as any title is
    start = find_start(sample, options.header, _known_words(file))
    limits.check_limit(file.name, start.width - 1, limits.FEATURES, "features")
    seen = {cell for _, row in sample[start.first_row :] for cell in enumerate(row[:20]) if cell[1]}
    splitter = Splitter(dialect, start, seen)
    if comments and len((again := _stripped(splitter, head))[1]) < len(comments):
        sample, comments = again
        start = find_start(sample, options.header, _known_words(file))
    if not (data := sample[start.first_row :]):
        raise Unclear(
            f"{file.name}, line {start.header_line}: there is a header but no rows of data.",
            [Choice({"header": False}, "if that line is data")],
        )
    above = data[0][0] - 1
    if above in comments and not start.header and options.header is not False:
        start = with_commented_header(start, dialect, head[above - 1], above)
    skipped = {
        kind: [line for line in lines if line <= above and line != start.header_line]
        for kind, lines in (("comment", comments), ("title", [line for line, _ in sample]))
    }
    return splitter, start, data, skipped | {"repeated header": [], "footer": []}


def _known_words(file: File) -> set[str]:
    """A model's categories are values, and so a row of them is no header."""
    if file.like is None:
        return set()
    columns = file.like.columns
    words = file.like.classes if file.like.bag else [w for each in columns for w in each.categories]
    return set(map(cells.spelling_key, words)) - {cells.spelling_key(c.name) for c in columns}


def _stripped(splitter: Splitter, head: list[str]) -> tuple[list[Row], list[int]]:
    rows, comments = splitter.split(head)
    return [(line, [cell.strip() for cell in row]) for line, row in rows], comments


def _plain_columns(start: Start, data: list[Row]) -> set[int]:
    """Choose the columns of a big file that are kept as numbers, and not as they are spelled."""
    width = start.width
    rows = [row for _, row in data if len(row) == width]
    distinct = [set(column) - cells.MISSING for column in zip(*rows, strict=True)]
    if any("," in cell and cells.readings(cell) for column in distinct for cell in column):
        return set()
    return {
        at
        for at in start.numeric
        if at < len(distinct) and (0 < at < width - 1 or len(distinct[at]) > _FEW_VALUES)
    }


@dataclass
class _Rows:
    """Collects the rows of data, and keeps count of the lines that are something else."""

    name: str
    splitter: Splitter
    start: Start
    collector: Collector
    skipped: Skipped
    head: list[str]  # the file's first lines

    def add(self, first_line: int, lines: list[str], is_last: bool) -> Indices:
        """Collect a block, and return the lines on which its rows are."""
        dialect = self.splitter.dialect
        if not is_last and self.collector.has_numbers and not any(map(is_comment, lines)):
            full = [at for at, line in enumerate(lines) if not line.isspace()]
            prepared = dialect.prepare([lines[at] for at in full])
            if full and self.collector.add_lines(prepared, dialect.separator):
                return np.array(full, dtype=np.intp) + first_line
        rows, comments = self.splitter.split(lines, first_line)
        self.skipped["comment"] += comments
        if rows and rows[-1][1][-1].strip().count("\n") and "".join(lines).count('"') % 2:
            raise InputError(f"{self.name}, line {rows[-1][0]}: a quotation mark is left open.")
        while is_last and rows and is_footer(rows, self.start, self.collector.has_seen):
            self.skipped["footer"].insert(0, rows.pop()[0])
        header, width = self.start.header, self.start.width
        if repeats := [line for line, row in rows if row == header and self.start.numeric]:
            self.skipped["repeated header"] += repeats
            rows = [(line, row) for line, row in rows if row != header]
        self.collector.add_rows(
            [row if len(row) == width else self._fitted(line, row) for line, row in rows]
        )
        return np.array([line for line, _ in rows], dtype=np.intp)

    def fields(self) -> list[Field]:
        names = column_names(self.start.header, self.start.width)
        fields = [self.collector.field(at, name) for at, name in enumerate(names)]
        for field, cell in zip(fields, self.start.header or (), strict=False):
            field.is_named = bool(cell)
        return fields

    def _fitted(self, line: int, row: list[str]) -> list[str]:
        width = self.start.width
        if self.splitter.dialect.separator == "\t" and len(row) > width == filled(row):
            return [cell for cell in row if cell]  # lined up with extra tabs
        if len(row) >= self.start.least_width and extent(row) <= width:
            return (row + [""] * width)[:width]
        if any("\n" in cell for cell in row):
            cause = "Is a quotation mark left open?"
        elif len(row) < width:
            cause = "Is the row or the file cut short?"
        else:
            cause = "A cell that holds the separator needs quotation marks."
        raise Unclear(
            f"{self.name}, line {line}: {counted(len(row), 'cell')} where the table has "
            f"{counted(self.start.least_width, 'column')}.",
            [Choice({"separator": name}) for name in separator_names(self.head)],
            f"{cause} If the line is no sample, delete it.",
        )


def _head_lines(utf8: bytes) -> list[str]:
    """Take enough lines to guess by: more where they are comments, fewer where they are long."""
    head: list[str] = []
    for line in islice(text_lines(utf8), 50 * SAMPLE_LINES):
        head.append(line)
        if len(head) % SAMPLE_LINES == 0 and not is_comment(line):
            break
        if len(head) > 30 and len(line) > 1000:
            break
    return head


def _blocks(
    utf8: bytes, line: int, is_big: bool, progress: Progress
) -> Iterator[tuple[int, list[str], bool]]:
    """Yield each block from `line` on, with its first line's number and whether it is last."""
    stream = text_lines(utf8)
    for _ in range(line - 1):
        stream.readline()
    lines = stream.readlines(BLOCK_CHARACTERS)
    while more := stream.readlines(BLOCK_CHARACTERS if len(lines) > _FOOTER_LINES else 1):
        progress("Reading the table", stream.buffer.tell(), len(utf8))
        end = _safe_end(lines)
        yield line, lines[:end], False
        line, lines = line + end, lines[end:] + more
    end = _safe_end(lines) if is_big else 0
    yield line, lines[:end], False
    yield line + end, lines[end:], True


def _safe_end(lines: list[str]) -> int:
    """Find where to cut a block: before what may be a footer, and not inside a quoted cell."""
    end = max(0, len(lines) - _FOOTER_LINES)
    marks = sum(line.count('"') for line in lines[:end] if '"' in line)
    for earlier in range(end, max(0, end - 1000), -1):
        if marks % 2 == 0:
            return earlier
        marks -= lines[earlier - 1].count('"')
    return end
