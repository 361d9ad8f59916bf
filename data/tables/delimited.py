"""CSV, TSV and space-separated text."""

import csv
import io
import re
from collections.abc import Iterator, Set
from dataclasses import replace
from itertools import islice

import numpy as np

from .. import limits
from ..dataset import Indices, ReadOptions
from ..errors import InputError
from ..progress import Progress
from ..text import counted
from . import cells
from .collector import Collector
from .dialect import Dialect, Row, chosen_separator, guess_dialect, is_comment
from .header import Start, column_names, extent, filled, find_start, is_footer
from .notation import settle_decimal_mark, strip_units
from .table import Table

SAMPLE_LINES = 200  # on which the separator and the header are guessed
BLOCK_CHARACTERS = 1_500_000
_FOOTER_LINES = 12
_SEPARATOR_LINE = re.compile(r'"?sep=(.)"?[,;\t]*\n?', re.IGNORECASE)


def text_lines(utf8: bytes) -> "io.TextIOWrapper[io.BytesIO]":
    """Lines with any line end, without a second copy of the content."""
    return io.TextIOWrapper(io.BytesIO(utf8), encoding="utf-8-sig")


def read_delimited(
    utf8: bytes, name: str, options: ReadOptions, progress: Progress, known_words: Set[str]
) -> Table:
    try:
        return _Reader(utf8, name, options, known_words).read(progress)
    except csv.Error as error:
        raise InputError(
            f"{name}: a cell is too long for a table. Is a quotation mark left open?"
        ) from error


class _Reader:
    def __init__(self, utf8: bytes, name: str, options: ReadOptions, known_words: Set[str]) -> None:
        self.utf8, self.name, self.options = utf8, name, options
        self.skipped: dict[str, list[int]] = {}  # the lines left out, by kind
        head: list[str] = []
        for line in islice(text_lines(utf8), 50 * SAMPLE_LINES):
            head.append(line)
            if len(head) % SAMPLE_LINES == 0 and not is_comment(line):
                break
            if len(head) > 30 and len(line) > 1000:
                break
        self.is_big = sum(map(len, head)) < len(utf8) // 2
        stated = _SEPARATOR_LINE.fullmatch(head[0]) if head else None
        if stated:
            head[0] = "\n"
        separator = options.separator or (stated and stated[1])
        self.dialect = (
            Dialect(chosen_separator(separator, name)) if separator else guess_dialect(head)
        )
        sample = [(line, [cell.strip() for cell in row]) for line, row in self._split(head, 1)]
        if not sample:
            raise InputError(f"{name}: the file is empty: it has no rows of data.")
        self.start = self._with_commented_header(
            find_start(sample, options.header, known_words), head, sample
        )
        limits.check_limit(name, self.start.width - 1, limits.FEATURES, "features")
        data = sample[self.start.first_row :]
        if not data:
            raise InputError(
                f"{name}, line {self.start.header_line}: there is a header but no rows of data. "
                "If that line is data, give --no-header."
            )
        self.first_line = data[0][0]
        above = [line for line, _ in sample[: self.start.first_row]]
        self.skipped = {
            "comment": [line for line in self.skipped.get("comment", ()) if line < self.first_line],
            "title": above,
        }
        for lines in self.skipped.values():
            lines[:] = [line for line in lines if line != self.start.header_line]
        self.collector = Collector(self.start.width, self._plain_columns(data))

    def _with_commented_header(self, start: Start, head: list[str], sample: list[Row]) -> Start:
        """NumPy's savetxt writes the header as a comment."""
        if start.header or self.options.header is False:
            return start
        line = sample[start.first_row][0] - 1
        if line in self.skipped.get("comment", ()):
            for _, row in self.dialect.split([head[line - 1].lstrip("#% ")]):
                if len(row) == start.width > 1 and all(map(cells.is_word, row)):
                    return replace(start, header=row, header_line=line)
        return start

    def _plain_columns(self, data: list[Row]) -> set[int]:
        """The columns of a big file whose spelling is of no interest."""
        rows = [row for _, row in data if len(row) == self.start.width]
        if not self.is_big or self.options.decimal == ",":
            return set()
        distinct = [set(column) - cells.MISSING for column in zip(*rows, strict=True)]
        if any("," in cell and cells.readings(cell) for column in distinct for cell in column):
            return set()
        return {
            at
            for at in self.start.numeric
            if at < len(distinct)
            and (0 < at < self.start.width - 1 or len(distinct[at]) > 20)  # else maybe the label
        }

    def read(self, progress: Progress) -> Table:
        places: list[Indices] = []
        row_count = 0
        for first_line, lines, is_last in self._blocks(progress):
            places.append(self._add(first_line, lines, is_last))
            row_count += len(places[-1])
            limits.check_size(self.name, row_count, self.start.width - 1)
        if not row_count:
            raise InputError(f"{self.name}: the file has no rows of data.")
        header = self.start.header
        fields = [
            self.collector.field(at, name)
            for at, name in enumerate(column_names(header, self.start.width))
        ]
        for field, cell in zip(fields, header or (), strict=False):
            field.is_named = bool(cell)
        table = Table(self.name, fields, np.concatenate(places), bool(header), self._notes())
        strip_units(table)
        settle_decimal_mark(table, self.options.decimal, self.dialect.separator)
        return table

    def _blocks(self, progress: Progress) -> Iterator[tuple[int, list[str], bool]]:
        stream = text_lines(self.utf8)
        line = self.first_line
        for _ in range(line - 1):
            stream.readline()
        lines = stream.readlines(BLOCK_CHARACTERS)
        while more := stream.readlines(BLOCK_CHARACTERS if len(lines) > _FOOTER_LINES else 1):
            progress("Reading the table", stream.buffer.tell(), len(self.utf8))
            end = _safe_end(lines)
            yield line, lines[:end], False
            line, lines = line + end, lines[end:] + more
        end = _safe_end(lines) if self.is_big else 0
        yield line, lines[:end], False
        yield line + end, lines[end:], True

    def _add(self, first_line: int, lines: list[str], is_last: bool) -> Indices:
        """Collect a block, and return the lines on which its rows are."""
        full = [at for at, line in enumerate(lines) if not line.isspace()]
        if full and not is_last and not any(map(is_comment, lines)):
            prepared = self.dialect.prepare([lines[at] for at in full])
            if self.collector.add_lines(prepared, self.dialect.separator):
                return np.array(full, dtype=np.intp) + first_line
        rows = self._split(lines, first_line)
        if rows and rows[-1][1][-1].strip().count("\n") and "".join(lines).count('"') % 2:
            raise InputError(f"{self.name}, line {rows[-1][0]}: a quotation mark is left open.")
        while is_last and rows and is_footer(rows, self.start, self.collector.has_seen):
            self.skipped.setdefault("footer", []).insert(0, rows.pop()[0])
        header, width = self.start.header, self.start.width
        if repeats := [line for line, row in rows if row == header and self.start.numeric]:
            self.skipped.setdefault("repeated header", []).extend(repeats)
            rows = [(line, row) for line, row in rows if row != header]
        self.collector.add_rows(
            [row if len(row) == width else self._fitted(line, row) for line, row in rows]
        )
        return np.array([line for line, _ in rows], dtype=np.intp)

    def _split(self, lines: list[str], first_line: int) -> list[Row]:
        kept = list(lines)
        is_quoted = False
        for at, line in enumerate(lines):
            if not is_quoted and is_comment(line):
                self.skipped.setdefault("comment", []).append(first_line + at)
                kept[at] = "\n"
            elif '"' in line:
                is_quoted ^= line.count('"') % 2 == 1
        rows = list(self.dialect.split(kept, first_line))
        return [(line, row) for line, row in rows if not self._is_tight_comment(line, row)]

    def _is_tight_comment(self, line: int, row: list[str]) -> bool:
        is_one = len(row) == 1 and row[0][0] in "#%" and row[0].strip() not in cells.MISSING
        if is_one:
            self.skipped.setdefault("comment", []).append(line)
        return is_one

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

    def _notes(self) -> list[str]:
        notes = []
        if not self.options.separator:
            notes.append(f"Cells are separated by {self.dialect.describe()}.")
        for kind, lines in self.skipped.items():
            if lines:
                since = "" if len(lines) == 1 else "the first on "
                notes.append(
                    f"Skipped {counted(len(lines), f'{kind} line')} ({since}line {lines[0]})."
                )
        if self.options.header is None:
            notes.append(
                f"Line {self.start.header_line} names the columns (--no-header if it is data)."
                if self.start.header
                else f"There is no header: line {self.first_line} is data (--header if it is not)."
            )
        return notes


def _safe_end(lines: list[str]) -> int:
    """Where to cut a block: before what may be a footer, and not inside a quoted cell."""
    end = max(0, len(lines) - _FOOTER_LINES)
    marks = sum(line.count('"') for line in lines[:end] if '"' in line)
    for earlier in range(end, max(0, end - 1000), -1):
        if marks % 2 == 0:
            return earlier
        marks -= lines[earlier - 1].count('"')
    return end
