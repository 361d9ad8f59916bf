"""Where the rows of a text table start and end: titles, comments, the header, footers."""

import re
from collections import Counter
from collections.abc import Callable, Set
from dataclasses import dataclass, field, replace
from itertools import takewhile

from .. import cells
from .dialect import SPACES, Dialect, Row, is_comment
from .label import name_rank

_SUMMARY = re.compile(
    r"(grand )?(totals?|sum|summe|gesamt|count|mean|average|avg|median|min|max|sd|std|stdev):?",
    re.IGNORECASE,
)
_ROWS_COMPARED = 12


def filled(row: list[str]) -> int:
    return len(row) - row.count("")


def extent(row: list[str]) -> int:
    """Return a row's length without the empty cells at its end."""
    return next((end for end in range(len(row), 0, -1) if row[end - 1].strip()), 0)


@dataclass(frozen=True)
class Body:
    """What an ordinary row looks like, by which the other lines are told from it."""

    width: int
    length: int  # the width without an empty end
    usual_filled: int
    numeric: list[int]  # positions of the columns that hold mostly numbers
    example: list[str]

    @staticmethod
    def of(rows: list[list[str]]) -> "Body":
        # A title or a footer can outnumber the rows of a tiny table, but not its cells.
        weights = Counter[int]()
        for row in rows:
            weights[len(row)] += min(filled(row), 3)
        width = max(reversed(weights), key=weights.__getitem__)
        usual = [row for row in rows if len(row) == width]
        middle = usual[len(usual) // 2 :][:_ROWS_COMPARED]
        return Body(
            width,
            length=max(map(extent, middle)),
            usual_filled=sorted(map(filled, middle))[len(middle) // 2],
            numeric=[at for at in range(width) if _mostly_numbers([row[at] for row in middle])],
            example=middle[-1],
        )

    def is_full(self, row: list[str]) -> bool:
        return len(row) >= self.length - 1 and 2 * filled(row) > self.usual_filled

    def numbers_and_words(self, row: list[str]) -> tuple[int, int]:
        """Count the row's numbers and words in the columns where numbers belong."""
        found = [row[at] for at in self.numeric if at < len(row)]
        return sum(cells.number(cell) is not None for cell in found), sum(map(cells.is_word, found))


def _mostly_numbers(column: list[str]) -> bool:
    numbers = sum(cells.number(cell) is not None for cell in column)
    return numbers > 0 and (
        2 * numbers >= len(column) or numbers >= sum(map(cells.is_word, column))
    )


@dataclass(frozen=True)
class Start:
    header: list[str] | None
    header_line: int
    first_row: int  # among the sampled rows
    width: int
    least_width: int  # a row may lack only the cells that no column needs
    numeric: list[int]  # positions of the columns that hold mostly numbers


def find_start(sample: list[Row], has_header: bool | None, known_words: Set[str]) -> Start:
    """Find the header, which has words where the rows below have numbers, and the first row.

    `sample` is the file's first rows, stripped. `known_words` are values, and so not names.
    """
    rows = [row for _, row in sample]
    body = Body.of(rows)
    first, headings = _first_row_and_headings(sample, body, known_words)
    if not headings:
        header_at, first = (first, first + 1) if has_header else (None, first)
    else:
        # Of group names, names and units, the names are the most varied.
        header_at = max(reversed(headings), key=lambda at: _count_names(rows[at]))
        first = headings[-1] + 1
        if has_header is False:
            header_at, first = None, header_at
        elif first + 2 < len(rows) and _marks_roles(rows[first + 1]):
            first += 2
        elif first + 1 < len(rows) and _is_units(rows[first], body):
            first += 1
    line, header = (0, []) if header_at is None else sample[header_at]
    if header and len(header) == body.width - 1 and body.length == body.width:
        header = ["", *header]  # R does not name its row names
    if header and header[0].startswith("(") and header[-1].endswith(")") and "(" not in header[-1]:
        header = [header[0][1:], *header[1:-1], header[-1][:-1]]
    named = extent(header)
    used = max((extent(row[: body.width]) for row in rows[first:]), default=0)
    width = max(body.width, named)
    names = (header + [""] * width)[:width] if header else None
    return Start(names, line, first, width, max(named, used), body.numeric)


def _first_row_and_headings(
    sample: list[Row], body: Body, known_words: Set[str]
) -> tuple[int, list[int]]:
    """Return where the data starts if it has no header, and the rows that may be one."""
    rows = [row for _, row in sample]
    top = next((at for at in range(len(rows)) if _may_open_table(sample[at : at + 2], body)), 0)
    first = next((at for at, row in enumerate(rows) if _is_data(row, rows, body)), None)
    if first is None:  # a table of words
        is_named = _is_unlike_the_rest(rows[top], rows[top + 1 :], known_words)
        return top, [top] if is_named or any(body.numbers_and_words(rows[top])) else []
    headings = [
        at
        for at, row in enumerate(rows[:first])
        if body.is_full(row) and any(body.numbers_and_words(row))
        # A sentence above space-separated data can have any number of words.
        if extent(row) <= body.width + (at == first - 1)
    ]
    return min(first, top) if len(rows[top]) == body.width else first, headings


def _may_open_table(pair: list[Row], body: Body) -> bool:
    """A row one cell short does so only as R's header, right above a whole row."""
    line, row = pair[0]
    lengths = [len(other) for place, other in pair if place <= line + 1]
    return body.is_full(row) and max(lengths) >= body.length


def _is_data(row: list[str], rows: list[list[str]], body: Body) -> bool:
    numbers, words = body.numbers_and_words(row)
    if not body.is_full(row):  # a row with gaps, or cut short, is still not a title
        if words or row is not rows[0]:
            return False
        if len(row) < body.width:
            is_whole = all(map(str.isdecimal, filter(None, row)))  # such as the table's sizes
            return numbers >= (3 if is_whole else 2)
        return numbers > 0 or not _is_unlike_the_rest(row, rows[1:], set())
    if 0 < numbers <= words:  # a slip in the first row, or a header with a number in it
        return not _is_unlike_the_rest(row, [other for other in rows if other != row], set())
    return numbers > words and not _names_by_number(row, body.numeric, body.example)


def _is_units(row: list[str], body: Body) -> bool:
    numbers, words = body.numbers_and_words(row)
    is_dashes = len(body.numeric) > 1 and row == ["-"] * body.width
    return words > 0 == numbers or is_dashes or _marks_roles(row)


def _marks_roles(row: list[str]) -> bool:
    """Orange has a row of types below the names, and then one that marks the label."""
    return row.count("class") == 1 and set(row) <= {"", "class", "meta", "ignore"}


def _count_names(row: list[str]) -> int:
    """Count the row's distinct names. What stands in brackets is a unit, and no name."""
    return len({cell for cell in row if cell and cell[0] + cell[-1] not in ("()", "[]")})


def is_footer(rows: list[Row], start: Start, has_seen: Callable[[int, str], bool]) -> bool:
    """Say whether the last row is a total or a remark, as opposed to one that was cut short."""
    row = [cell.strip() for cell in rows[-1][1]]
    at, text = next((at, cell) for at, cell in enumerate(row) if cell)
    if len(rows) < 2 or not cells.is_word(text) or has_seen(at, text):
        return False
    if any(text in other[at : at + 1] for _, other in rows[:-1]):
        return False
    is_short = filled(row) < start.least_width
    is_remark = 2 * filled(row) <= start.least_width or all(map(cells.is_word, filter(None, row)))
    if _SUMMARY.fullmatch(text):
        return is_short or at in start.numeric
    is_apart = rows[-1][0] > rows[-2][0] + 1
    if not is_short and not (is_apart and start.numeric):
        return False
    is_prose = text.count(" ") > 1 or ":" in text
    return is_remark and (at in start.numeric or is_apart or is_prose)


def _names_by_number(row: list[str], numeric: list[int], data_row: list[str]) -> bool:
    """Say whether a row of mostly numbers is a header: `0,1,2,LABEL` or `2019,2020,class`."""
    if row is data_row:
        return False
    words = [(at, cell) for at, cell in enumerate(row) if cells.is_word(cell)]
    if any(name_rank(word) == 0 and len(cells.name_words(word)) == 1 for _, word in words):
        return True
    numbered = [at for at, cell in enumerate(row[: len(data_row)]) if cell.isdecimal()]
    if len(numbered) < 2 or len(numbered) + len(words) < filled(row):
        return False
    start = row[numbered[0]]
    if start not in ("0", "1") or any(
        row[at] != str(int(start) + step) for step, at in enumerate(numbered)
    ):
        return False
    over_fractions = sum(not data_row[at].lstrip("-").isdecimal() for at in numbered)
    return (
        len(numbered) >= 8
        or any(at in numeric for at, _ in words)
        or (start == "0" and (over_fractions >= 3 or row[0] == ""))
    )


def _is_unlike_the_rest(row: list[str], rest: list[list[str]], known_words: Set[str]) -> bool:
    """In a table of words, a header's cells do not come again in their columns."""
    names = [(at, cell) for at, cell in enumerate(row) if cell]
    seen_again = sum(
        cells.spelling_key(cell) in known_words or any(cell in other[at : at + 1] for other in rest)
        for at, cell in names
    )
    return 4 * seen_again < len(names) and any(cells.is_word(cell) for _, cell in names)


def states_sizes(row: list[str], rows_below: int, width: int) -> bool:
    """Many a course's program reads the numbers of rows and of columns from the first line."""
    counts = list(takewhile(str.isdecimal, row))
    if not all(map(cells.is_word, row[len(counts) :])):  # scikit-learn names the classes after them
        return False
    sizes = set(map(int, counts))
    return rows_below in sizes and bool(sizes & {width, width - 1})


def with_commented_header(start: Start, dialect: Dialect, comment: str, line: int) -> Start:
    """NumPy's savetxt writes the header as a comment."""
    for _, row in dialect.split([comment.lstrip("#% ")]):
        if len(row) == start.width > 1 and all(map(cells.is_word, row)):
            return replace(start, header=row, header_line=line)
    return start


@dataclass(frozen=True)
class Splitter:
    """Parts lines into rows and comments. Until it has a `start`, looks alone make a comment."""

    dialect: Dialect
    start: Start | None = None
    seen: Set[tuple[int, str]] = field(default_factory=set)  # cells, with their positions

    def split(self, lines: list[str], first_line: int = 1) -> tuple[list[Row], list[int]]:
        """Return the rows, and the numbers of the comment lines."""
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
