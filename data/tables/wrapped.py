"""Rows in a wrapping: a spreadsheet's quotation marks, or the brackets that a program prints."""

import re
from collections import Counter

from ..dataset import ReadOptions
from . import cells
from .dialect import SPACES, guess_dialect, is_comment
from .lines import text_lines

_ONE_CELL = re.compile(r'"([^"]*(?:""[^"]*)*)"[,;\t]*\n?')
# With semicolons, (1,5) is an accountant's -1.5.
_IN_BRACKETS = re.compile(r"[\s(\[]*[(\[]\s*[-+.\deE]++[,\s]++[-+.\d][^;)\]]*+[)\]][^;]*")
_PUNCTUATION = bytes.maketrans(b"()[],'", b"      ")


def _sample(head: list[str]) -> list[str]:
    return [line for line in head if line.strip('",;\t \n[]') and not is_comment(line)][-30:]


def is_in_brackets(head: list[str]) -> bool:
    """Such as `(0.5, 2, 1)` or `[0.5, 2], 1`, below any header."""
    rows = _sample(head)[1:]
    return 2 * sum(bool(_IN_BRACKETS.fullmatch(row)) for row in rows) > len(rows)


def without_brackets(utf8: bytes) -> bytes:
    return utf8.translate(_PUNCTUATION)


def is_wrapped(head: list[str], options: ReadOptions) -> bool:
    sample = _sample(head)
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


def unwrapped(utf8: bytes) -> bytes:
    """Line for line, so that messages still name the right one."""
    return "".join(map(_opened, text_lines(utf8))).encode()


def _opened(line: str) -> str:
    cell = _ONE_CELL.fullmatch(line)
    return cell[1].replace('""', '"') + "\n" if cell else line
