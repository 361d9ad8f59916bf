"""Where the data starts and ends: titles, the header and its names, footers."""

import re
from collections import Counter
from collections.abc import Callable, Set
from dataclasses import dataclass

from ..text import printable
from . import cells
from .dialect import Row
from .label import name_rank

_SUMMARY = re.compile(r"(grand )?(totals?|sum|summe|mean|average|count|gesamt):?", re.IGNORECASE)


@dataclass(frozen=True)
class Start:
    header: list[str] | None
    header_line: int
    first_row: int  # among the sampled rows
    width: int
    least_width: int  # a row may lack only the cells that no column needs
    numeric: list[int]  # positions of the columns that hold mostly numbers


def filled(row: list[str]) -> int:
    return len(row) - row.count("")


def extent(row: list[str]) -> int:
    """A row's length without its empty end."""
    return next((end for end in range(len(row), 0, -1) if row[end - 1].strip()), 0)


def find_start(sample: list[Row], has_header: bool | None, known_words: Set[str]) -> Start:
    """`sample` is the file's first rows, stripped. `known_words` are values, and so not names."""
    rows = [row for _, row in sample]
    # A title or a footer can outnumber the rows of a tiny table, but not its cells.
    weights = Counter[int]()
    for row in rows:
        weights[len(row)] += min(filled(row), 3)
    width = max(reversed(weights), key=weights.__getitem__)
    usual = [row for row in rows if len(row) == width]
    body = usual[len(usual) // 2 :][:12]
    usual_filled = sorted(map(filled, body))[len(body) // 2]
    least_length = min(width, max(map(extent, body)))
    numeric = [at for at in range(width) if _mostly_numbers([row[at] for row in body])]

    def is_full(row: list[str]) -> bool:
        return len(row) >= least_length - 1 and 2 * filled(row) > usual_filled

    def tally(row: list[str]) -> tuple[int, int]:
        """Numbers and words, where numbers belong."""
        found = [row[at] for at in numeric if at < len(row)]
        return sum(cells.number(cell) is not None for cell in found), sum(map(cells.is_word, found))

    def is_data(row: list[str]) -> bool:
        numbers, words = tally(row)
        if not is_full(row):  # a row with gaps, or cut short, is still not a title
            if words or row is not rows[0]:
                return False
            if len(row) < width:
                return numbers >= 3
            return numbers > 0 or not _is_unlike_the_rest(row, rows[1:], set())
        if 0 < numbers <= words:  # a slip in the first row, or a header with a number in it
            return not _is_unlike_the_rest(row, [other for other in rows if other != row], set())
        return numbers > words and not _names_by_number(row, numeric, body[-1])

    def start(first_row: int, header_at: int | None = None) -> Start:
        header = None if header_at is None else rows[header_at]
        if header and len(header) == width - 1 and least_length == width:
            header = ["", *header]  # R does not name its row names
        named = extent(header or [])
        used = max((extent(row[:width]) for row in rows[first_row:]), default=0)
        full_width = max(width, named)
        header = header and (header + [""] * width)[:full_width]
        line = 0 if header_at is None else sample[header_at][0]
        return Start(header, line, first_row, full_width, max(named, used), numeric)

    def may_open_table(at: int) -> bool:
        """A row one cell short does so only as R's header, right above a whole row."""
        line, row = sample[at]
        below = [other for place, other in sample[at + 1 : at + 2] if place == line + 1]
        return is_full(row) and max(map(len, [row, *below])) >= least_length

    first_full = next(filter(may_open_table, range(len(rows))), 0)
    first = next((at for at, row in enumerate(rows) if is_data(row)), None)
    if first is None:
        first = first_full
        is_named = _is_unlike_the_rest(rows[first], rows[first + 1 :], known_words)
        above = [first] if is_named or any(tally(rows[first])) else []
    else:
        above = [at for at in range(first) if is_full(rows[at]) and any(tally(rows[at]))]
        # A sentence above space-separated data can have any number of words.
        above = [at for at in above if extent(rows[at]) <= width + (at == first - 1)]
        if not above and len(rows[first_full]) == width:
            first = min(first, first_full)
    if not above:
        return start(first + 1, first) if has_header else start(first)
    # Of group names, names and units, the names are the most varied.
    header_at = max(reversed(above), key=lambda at: len(set(rows[at]) - {""}))
    if has_header is False:
        return start(header_at)
    first = above[-1] + 1
    numbers, words = tally(rows[first]) if first + 1 < len(rows) else (0, 0)
    has_units = words > 0 == numbers or (
        len(numeric) > 1 and rows[first : first + 1] == [["-"] * width]
    )
    return start(first + has_units, header_at)


def is_footer(rows: list[Row], start: Start, has_seen: Callable[[int, str], bool]) -> bool:
    """Whether the last row is a total or a remark, as opposed to a row that was cut short."""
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


def _mostly_numbers(column: list[str]) -> bool:
    numbers = sum(cells.number(cell) is not None for cell in column)
    return numbers > 0 and (
        2 * numbers >= len(column) or numbers >= sum(map(cells.is_word, column))
    )


def _names_by_number(row: list[str], numeric: list[int], data_row: list[str]) -> bool:
    """Whether a row of mostly numbers is a header: `0,1,2,LABEL` or `2019,2020,class`."""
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


def column_names(header: list[str] | None, width: int) -> list[str]:
    names: dict[str, str] = {}
    repeats = Counter[str]()
    for position, cell in enumerate(header or [""] * width):
        name = stem = printable(" ".join(cell.split())) or f"column {position + 1}"
        while name.casefold() in names:
            repeats[stem] += 1
            name = f"{stem} ({repeats[stem] + 1})"
        names[name.casefold()] = name
    return list(names.values())
