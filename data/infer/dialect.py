"""How the lines of a text table are split into cells, and what has to come off them first."""

import csv
import re
from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from typing import NamedTuple

from .. import cells
from ..errors import InputError
from ..schema import ReadOptions

Row = tuple[int, list[str]]  # the line it starts on, and its cells
SPACES = " "
# On a tie the earlier wins: a comma may be a decimal mark, and a space a part of a name.
_NAMES = {"\t": "tab", ";": "semicolon", "|": "bar", SPACES: "space", ",": "comma"}
_ANY_SEPARATOR = re.compile(r"[\t;|,]")
_COMMENT = re.compile(
    r"\s*([#%](\s|$)|##|%%|//|```|[|+ :]*[-=]{3}[-=|+ :]*$|@(relation|attribute|data)(\s|$))",
    re.IGNORECASE,
)
_ONE_CELL = re.compile(r'"([^"]*(?:""[^"]*)*)"[,;\t]*\n?')
# With semicolons, (1,5) is an accountant's -1.5.
_IN_BRACKETS = re.compile(r"[\s(\[]*[(\[]\s*[-+.\deE]++[,\s]++[-+.\d][^;)\]]*+[)\]][^;]*")
_PUNCTUATION = str.maketrans("()[],'", "      ")
_NUMBER_THEN_COLON = re.compile(r"([-+]?\d*\.\d+(?:[eE][-+]?\d+)?):")  # unlike the hour of a time
_ROW_NUMBER = re.compile(r"^\s*(?:[A-Za-z]+ ?|\()?(\d{1,9})[:.)][ \t]+")
_REMARK_AFTER_NUMBERS = re.compile(r"^([-+\d.,;eE \t]*\d[,;]?)[ \t]+#[ \t].*")
_LINES_COMPARED = 30
_FEWEST_NUMBERED = 4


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
        """Yield the rows that hold anything. Their cells are not yet stripped."""
        reader = csv.reader(self.prepare(lines), delimiter=self.separator, skipinitialspace=True)
        line = first_line
        for row in reader:
            if any(map(str.strip, row)):
                yield line, row
            line = first_line + reader.line_num


def is_comment(line: str) -> bool:
    """A code fence, a ruled line and ARFF's preamble count too. `#1` and `#N/A` are cells."""
    return bool(_COMMENT.match(line)) and not line.startswith("#\t")


def chosen_separator(text: str, name: str) -> str:
    by_name = {word: separator for separator, word in _NAMES.items()} | {"\\t": "\t", "pipe": "|"}
    separator = by_name.get(text.lower().removesuffix("s"), text)
    if len(separator) != 1 or separator in '"\r\n':
        raise InputError(
            f"{name}: --separator takes one character, or tab or space, not {cells.quoted(text)}."
        )
    return separator


def separator_names(lines: list[str]) -> list[str]:
    """List each separator that all of these lines have, as --separator takes it."""
    sample = _sample(lines)
    marks = [mark for mark in (*_NAMES, ":") if all(mark in line.strip() for line in sample)]
    return [_NAMES.get(mark, mark) for mark in marks]


def guess_dialect(lines: Iterable[str]) -> Dialect:
    """Choose the separator that gives rows of one length, with no other left in the cells."""
    sample = [line for line in lines if line.strip() and not is_comment(line)][-_LINES_COMPARED:]
    text = "".join(sample)
    present = [mark for mark in _NAMES if mark in text or (mark == SPACES and "\t" in text)]
    splits = {mark: _usual_rows(Dialect(mark), sample) for mark in present}
    scores = {mark: _clean_rows(rows, mark) for mark, rows in splits.items() if rows}
    if not scores:
        return Dialect(",")
    separator = max(scores, key=scores.__getitem__)
    below_header = splits[separator][1:] or splits[separator]
    if separator != SPACES and all(any(map(_is_number_list, row)) for row in below_header):
        return Dialect(SPACES, also_spaces=separator + '":')
    return Dialect(separator)


def _usual_rows(dialect: Dialect, lines: list[str]) -> list[list[str]]:
    """Return the first cells of the rows that have the commonest length above one."""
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
    parts = _NUMBER_THEN_COLON.sub(r"\1 ", cell).split()
    return len(parts) > 1 and cells.number(cell) is None and not any(map(cells.is_word, parts))


class Wrapping(NamedTuple):
    """Something around each row that is no part of its cells."""

    is_there: Callable[[list[str], ReadOptions], bool]
    removed: Callable[[str], str]  # from one line, so that messages still name the right one
    reason: str
    separator: str | None = None  # of the cells that are left


def wrappings_of(head: list[str], options: ReadOptions) -> Iterator[Wrapping]:
    """Yield what is wrapped around the rows, from the outside in."""
    for wrapping in _WRAPPINGS:
        if (sample := _sample(head)) and wrapping.is_there(sample, options):
            head = list(map(wrapping.removed, head))
            yield wrapping


def _sample(head: list[str]) -> list[str]:
    filled = [line for line in head if line.strip('",;\t \n[]') and not is_comment(line)]
    return filled[-_LINES_COMPARED:]


def _is_in_one_cell(sample: list[str], options: ReadOptions) -> bool:
    """Say whether a spreadsheet saved each row whole in one cell, as in `"6,9,0"`."""
    inner = [_opened(line) for line in sample if _ONE_CELL.fullmatch(line)]
    # Where its own separator is another, a spreadsheet wraps only the rows that hold quotes.
    if not inner or (2 * len(inner) <= len(sample) and not all('"' in line for line in inner)):
        return False
    # "1,5" is one number, unless the user says that the comma is the separator.
    is_told = options.separator == "," and options.decimal is None
    if not is_told and all(cells.number(line.strip()) is not None for line in inner[1:] or inner):
        return False
    opened = list(map(_opened, sample))
    dialect = guess_dialect(opened)
    rows = [row for _, row in dialect.split(inner)]
    widths = Counter(len(row) for _, row in dialect.split(opened))
    width = max(widths, key=widths.__getitem__, default=0)
    regular = [row for row in rows if len(row) == width > 1]
    if len(regular) <= 0.7 * len(rows):
        return False
    # Sentences have spaces and commas too.
    numbers = sum(cells.number(cell) is not None for cell in regular[-1])
    return 2 * numbers >= width or (dialect.separator != SPACES and len(sample) > 3)


def _opened(line: str) -> str:
    cell = _ONE_CELL.fullmatch(line)
    return cell[1].replace('""', '"') + "\n" if cell else line


def _is_in_brackets(sample: list[str], options: ReadOptions) -> bool:
    """Say whether the rows below any header are like `(0.5, 2, 1)` or `[0.5, 2], 1`."""
    count = sum(bool(_IN_BRACKETS.fullmatch(row)) for row in sample[1:])
    return 2 * count > len(sample) - 1 and not (options.separator or options.decimal == ",")


def _is_numbered(sample: list[str], options: ReadOptions) -> bool:
    """Say whether the rows start with numbers that count up, such as `07:` or `D7:`."""
    matches = [_ROW_NUMBER.match(line) for line in sample[1:]]
    numbers = [int(match[1]) for match in matches if match]
    if options.separator or len(numbers) < max(len(matches), _FEWEST_NUMBERED):
        return False
    has_other_separator = all(map(_ANY_SEPARATOR.search, sample[1:]))
    return has_other_separator and numbers == list(range(numbers[0], numbers[0] + len(numbers)))


def _has_remarks(sample: list[str], options: ReadOptions) -> bool:
    return any(map(_REMARK_AFTER_NUMBERS.match, sample))


def _ends_in_semicolons(sample: list[str], options: ReadOptions) -> bool:
    """Say whether a semicolon ends each row, as in a MATLAB matrix."""
    rows = [line.rstrip() for line in sample[1:]]
    return len(rows) > 1 and all(row.endswith(";") and row.count(";") == 1 for row in rows)


_WRAPPINGS = (
    Wrapping(
        _is_in_one_cell,
        _opened,
        "Rows that were saved whole in one cell are split into their cells",
    ),
    Wrapping(
        _is_numbered,
        lambda line: _ROW_NUMBER.sub("", line),
        "The numbers before the rows are left out",
    ),
    Wrapping(
        _has_remarks,
        lambda line: _REMARK_AFTER_NUMBERS.sub(r"\1", line),
        "Remarks after a # are left out",
    ),
    Wrapping(
        _ends_in_semicolons,
        lambda line: line.rstrip().removesuffix(";") + "\n",
        "A semicolon ends each row",
    ),
    Wrapping(
        _is_in_brackets,
        lambda line: line.translate(_PUNCTUATION),
        "Cells are separated by brackets, commas and spaces",
        SPACES,
    ),
)
