"""How lines are split into cells."""

import csv
import re
from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import dataclass

from ..errors import InputError
from . import cells

Row = tuple[int, list[str]]  # the line it starts on, and its cells

SPACES = " "
# On a tie the earlier wins: a comma may be a decimal mark, and a space a part of a name.
_NAMES = {"\t": "tab", ";": "semicolon", "|": "bar", SPACES: "space", ",": "comma"}
_ANY_SEPARATOR = re.compile(r"[\t;|,]")
_COMMENT = re.compile(
    r"\s*([#%](\s|$)|##|%%|//|```|[|+ :]*[-=]{3}[-=|+ :]*$|@(relation|attribute|data)(\s|$))",
    re.IGNORECASE,
)


@dataclass(frozen=True)
class Dialect:
    separator: str
    also_spaces: str = ""  # what else parts the cells of a space-separated file

    def describe(self) -> str:
        name = _NAMES.get(self.separator)
        return f"{name}s" if name else cells.quoted(self.separator)

    def prepare(self, lines: list[str]) -> list[str]:
        if self.separator != SPACES:
            return lines
        spaces = dict.fromkeys(map(ord, "\t" + self.also_spaces), " ")
        return [line.translate(spaces).strip() + "\n" for line in lines]

    def split(self, lines: list[str], first_line: int = 1) -> Iterator[Row]:
        """The rows that hold anything, their cells not yet stripped."""
        reader = csv.reader(self.prepare(lines), delimiter=self.separator, skipinitialspace=True)
        line = first_line
        for row in reader:
            if any(map(str.strip, row)):
                yield line, row
            line = first_line + reader.line_num


def is_comment(line: str) -> bool:
    """Also a code fence, a ruled line or ARFF's preamble. `#1`, `#N/A` and `#,x,y` are cells."""
    return bool(_COMMENT.match(line)) and not line.startswith("#\t")


def chosen_separator(text: str, name: str) -> str:
    by_name = {word: separator for separator, word in _NAMES.items()} | {"\\t": "\t", "pipe": "|"}
    separator = by_name.get(text.lower().removesuffix("s"), text)
    if len(separator) != 1 or separator in '"\r\n':
        raise InputError(
            f"{name}: --separator takes one character, or tab or space, not {cells.quoted(text)}."
        )
    return separator


def guess_dialect(lines: Iterable[str]) -> Dialect:
    """The separator that gives rows of one length, with no other separator left in the cells."""
    sample = [line for line in lines if line.strip() and not is_comment(line)][-30:]
    text = "".join(sample)
    present = [mark for mark in _NAMES if mark in text or (mark == SPACES and "\t" in text)]
    splits = {mark: _usual_rows(Dialect(mark), sample) for mark in present}
    scores = {mark: _clean_rows(rows, mark) for mark, rows in splits.items() if rows}
    if not scores:
        return Dialect(",")
    separator = max(scores, key=scores.__getitem__)
    below_header = splits[separator][1:] or splits[separator]
    if separator != SPACES and all(any(map(_is_number_list, row)) for row in below_header):
        return Dialect(SPACES, also_spaces=separator + '"')
    return Dialect(separator)


def _usual_rows(dialect: Dialect, lines: list[str]) -> list[list[str]]:
    """The first cells of the rows that have the commonest length above one."""
    try:
        rows = [row for _, row in dialect.split(lines) if len(row) > 1]
    except csv.Error:  # a wide row, taken for one cell
        return []
    widths = Counter(map(len, reversed(rows))).most_common(1)
    return [row[:20] for row in rows if len(row) == widths[0][0]]


def _clean_rows(rows: list[list[str]], separator: str) -> float:
    def is_clean(cell: str) -> bool:
        has_another = _ANY_SEPARATOR.search(cell.replace(separator, ""))
        return not has_another or all(cells.number(part) is not None for part in cell.split())

    return sum(sum(map(is_clean, row)) / len(row) for row in rows)


def _is_number_list(cell: str) -> bool:
    parts = cell.split()
    return len(parts) > 1 and cells.number(cell) is None and not any(map(cells.is_word, parts))
