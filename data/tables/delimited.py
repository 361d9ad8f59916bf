"""CSV, TSV and space-separated text."""

import csv
from dataclasses import replace

import numpy as np

from .. import limits
from ..dataset import Indices, ReadOptions
from ..errors import InputError
from ..text import counted
from . import cells
from .body import extent, filled
from .collector import Collector
from .dialect import SPACES, is_comment
from .header import column_names, is_footer
from .lines import blocks, head_lines
from .notation import settle_decimal_mark, strip_units
from .preamble import Preamble, read_preamble
from .request import Request
from .table import Field, Table
from .wrapped import is_in_brackets, is_wrapped, unwrapped, without_brackets


def read_delimited(request: Request) -> Table:
    utf8, options, notes = request.content, request.options, []
    head = head_lines(utf8)
    try:
        if is_wrapped(head, options):
            # A comma may only be that of the sheet around the cells.
            options = replace(options, separator=None) if options.separator == "," else options
            utf8 = unwrapped(utf8)
            notes = ["Rows that were saved whole in one cell are split into their cells."]
        elif not (options.separator or options.decimal == ",") and is_in_brackets(head):
            utf8, options = without_brackets(utf8), replace(options, separator=SPACES)
            notes = ["Cells are separated by brackets, commas and spaces."]
        table = _read(request._replace(content=utf8, options=options))
    except csv.Error as error:
        raise InputError(
            f"{request.name}: a cell is too long for a table. Is a quotation mark left open?"
        ) from error
    table.notes[:0] = notes
    return table


def _read(request: Request) -> Table:
    utf8, name, options, progress, known_words = request
    head = head_lines(utf8)
    preamble = read_preamble(head, name, options, known_words)
    is_big = sum(map(len, head)) < len(utf8) // 2
    plain = _plain_columns(preamble) if is_big and options.decimal != "," else set()
    rows = _Rows(name, preamble, plain)
    places: list[Indices] = []
    for block in blocks(utf8, preamble.data[0][0], is_big, progress):
        places.append(rows.add(*block))
        limits.check_size(name, sum(map(len, places)), preamble.start.width - 1)
    if not any(map(len, places)):
        raise InputError(f"{name}: the file has no rows of data.")
    notes = _notes(preamble, rows.skipped, options)
    table = Table(name, rows.fields(), np.concatenate(places), bool(preamble.start.header), notes)
    strip_units(table)
    settle_decimal_mark(table, options.decimal, rows.dialect.separator)
    return table


def _plain_columns(preamble: Preamble) -> set[int]:
    """The columns of a big file whose spelling is of no interest."""
    width = preamble.start.width
    rows = [row for _, row in preamble.data if len(row) == width]
    distinct = [set(column) - cells.MISSING for column in zip(*rows, strict=True)]
    if any("," in cell and cells.readings(cell) for column in distinct for cell in column):
        return set()
    return {
        at
        for at in preamble.start.numeric
        if at < len(distinct)
        and (0 < at < width - 1 or len(distinct[at]) > 20)  # else maybe the label
    }


class _Rows:
    """Collects the rows of data, and keeps count of the lines that are something else."""

    def __init__(self, name: str, preamble: Preamble, plain: set[int]) -> None:
        self.name, self.start, self.splitter = name, preamble.start, preamble.splitter
        self.dialect = self.splitter.dialect
        self.skipped = {**preamble.skipped, "repeated header": [], "footer": []}
        self.collector = Collector(self.start.width, plain)

    def add(self, first_line: int, lines: list[str], is_last: bool) -> Indices:
        """Collect a block, and return the lines on which its rows are."""
        full = [at for at, line in enumerate(lines) if not line.isspace()]
        if full and not is_last and self.collector.has_numbers and not any(map(is_comment, lines)):
            prepared = self.dialect.prepare([lines[at] for at in full])
            if self.collector.add_lines(prepared, self.dialect.separator):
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
        if self.dialect.separator == "\t" and len(row) > width == filled(row):
            return [cell for cell in row if cell]  # lined up with extra tabs
        if len(row) >= self.start.least_width and extent(row) <= width:
            return (row + [""] * width)[:width]
        if any("\n" in cell for cell in row):
            cause = "Is a quotation mark left open?"
        elif len(row) < width:
            cause = "Is the row or the file cut short?"
        else:
            cause = "A cell that holds the separator needs quotation marks."
        raise InputError(
            f"{self.name}, line {line}: {counted(len(row), 'cell')} where the table has "
            f"{counted(self.start.least_width, 'column')}. {cause} If cells are not separated by "
            f"{self.dialect.describe()}, give --separator."
        )


def _notes(preamble: Preamble, skipped: dict[str, list[int]], options: ReadOptions) -> list[str]:
    notes = []
    if not options.separator:
        notes.append(f"Cells are separated by {preamble.splitter.dialect.describe()}.")
    for kind, lines in skipped.items():
        if lines:
            since = "" if len(lines) == 1 else "the first on "
            notes.append(f"Skipped {counted(len(lines), f'{kind} line')} ({since}line {lines[0]}).")
    if options.header is None:
        notes.append(
            f"Line {preamble.start.header_line} names the columns (--no-header if it is data)."
            if preamble.start.header
            else f"There is no header: line {preamble.data[0][0]} is data (--header if it is not)."
        )
    return notes
