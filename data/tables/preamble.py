"""What the first lines of a text table settle: its separator, its header, its comments."""

import re
from collections.abc import Set
from dataclasses import dataclass, field, replace

from .. import limits
from ..dataset import ReadOptions
from ..errors import InputError
from . import cells
from .dialect import SPACES, Dialect, Row, chosen_separator, guess_dialect, is_comment
from .header import Start, find_start

_SEPARATOR_LINE = re.compile(r'"?sep=(.)"?[,;\t]*\n?', re.IGNORECASE)


@dataclass(frozen=True)
class Splitter:
    """Parts lines into rows and comments. Until it has a `start`, looks alone make a comment."""

    dialect: Dialect
    start: Start | None = None
    seen: Set[tuple[int, str]] = field(default_factory=set)  # cells, with their positions

    def split(self, lines: list[str], first_line: int = 1) -> tuple[list[Row], list[int]]:
        """The rows, and the numbers of the comment lines."""
        kept, comments = list(lines), []
        is_quoted = False
        for at, line in enumerate(lines):
            if not is_quoted and is_comment(line) and not self._is_row(line, first_line + at):
                comments.append(first_line + at)
                kept[at] = "\n"
            elif '"' in line:
                is_quoted ^= line.count('"') % 2 == 1
        rows = []
        for line, row in self.dialect.split(kept, first_line):
            if len(row) == 1 and row[0][0] in "#%" and row[0].strip() not in cells.MISSING:
                comments.append(line)
            else:
                rows.append((line, row))
        return rows, sorted(comments)

    def _is_row(self, text: str, line: int) -> bool:
        """`# 2` is a value, if its column holds words and the rest of its row is as usual."""
        start = self.start
        if not start or line <= start.header_line or 0 in start.numeric:
            return False
        row = next((row for _, row in self.dialect.split([text])), [])
        if len(row) != start.width or text.lstrip()[0] not in "#%/":
            return False
        if self.dialect.separator == SPACES and not row[0].strip("#%/"):
            return False
        row = [cell.strip() for cell in row]
        # One stray word is a fault to report, not a reason to skip the row.
        is_prose = 2 * sum(cells.is_word(row[at]) for at in start.numeric) > len(start.numeric)
        return not is_prose and any(
            cells.number(cell) is not None or (at, cell) in self.seen
            for at, cell in enumerate(row)
            if cell
        )


@dataclass(frozen=True)
class Preamble:
    splitter: Splitter
    start: Start
    data: list[Row]  # the first rows of it
    skipped: dict[str, list[int]]  # the lines above the data that are left out, by kind


def read_preamble(
    head: list[str], name: str, options: ReadOptions, known_words: Set[str]
) -> Preamble:
    stated = _SEPARATOR_LINE.fullmatch(head[0]) if head else None
    if stated:
        head = ["\n", *head[1:]]
    separator = options.separator or (stated and stated[1])
    dialect = Dialect(chosen_separator(separator, name)) if separator else guess_dialect(head)
    sample, comments = _sample(Splitter(dialect), head)
    if not sample:
        raise InputError(f"{name}: the file is empty: it has no rows of data.")
    start = find_start(sample, options.header, known_words)
    limits.check_limit(name, start.width - 1, limits.FEATURES, "features")
    seen = {cell for _, row in sample[start.first_row :] for cell in enumerate(row[:20]) if cell[1]}
    splitter = Splitter(dialect, start, seen)
    if comments and len((again := _sample(splitter, head))[1]) < len(comments):
        sample, comments = again
        start = find_start(sample, options.header, known_words)
    data = sample[start.first_row :]
    if not data:
        raise InputError(
            f"{name}, line {start.header_line}: there is a header but no rows of data. "
            "If that line is data, give --no-header."
        )
    above = data[0][0] - 1
    if above in comments and not start.header and options.header is not False:
        start = _with_commented_header(start, dialect, head[above - 1], above)
    skipped = {
        kind: [line for line in lines if line <= above and line != start.header_line]
        for kind, lines in (("comment", comments), ("title", [line for line, _ in sample]))
    }
    return Preamble(splitter, start, data, skipped)


def _sample(splitter: Splitter, head: list[str]) -> tuple[list[Row], list[int]]:
    rows, comments = splitter.split(head)
    return [(line, [cell.strip() for cell in row]) for line, row in rows], comments


def _with_commented_header(start: Start, dialect: Dialect, comment: str, line: int) -> Start:
    """NumPy's savetxt writes the header as a comment."""
    for _, row in dialect.split([comment.lstrip("#% ")]):
        if len(row) == start.width > 1 and all(map(cells.is_word, row)):
            return replace(start, header=row, header_line=line)
    return start
