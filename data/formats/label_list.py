"""A list of labels, one to a line or all on one. A space may be part of a class's name."""

import re

from ..cells import is_word
from ..errors import InputError
from ..field import text_field
from ..infer.label import name_rank
from ..pictures.ascii import LARGEST_FILE
from ..table import Table, table_of
from . import File, text_lines

_PHRASE = re.compile(r"[^\W\d_][^,;\t]*")
_ONE_CELL = re.compile(r"[^\s,;|]+")
_SMALL_NUMBER = re.compile(rb"[-+]?\d(\.0+)?")
_LINES_COMPARED = 2000


def _lines(file: File) -> list[str]:
    return [cell for line in text_lines(file.utf8) if (cell := line.strip(' \t\n,;"'))]


def is_label_list(file: File) -> bool:
    lines = _lines(file)
    below = lines[min(3, len(lines) // 2) : _LINES_COMPARED]  # any title
    are_phrases = len(set(below)) < len(below) and all(map(_PHRASE.fullmatch, below))
    return len(lines) < 2 or are_phrases or all(map(_ONE_CELL.fullmatch, below))


def parse_label_list(file: File) -> Table:
    labels = _lines(file)
    if not labels:
        raise InputError(f"{file.name}: it holds no labels.")
    if len(labels) == 1:
        labels = [cell.strip("\"'[]") for cell in re.split(r"[\s,;]+", labels[0])]
    while len(labels) > 1 and _is_heading(labels):
        del labels[0]
    return table_of(file.name, [text_field(labels)], None)


def _is_heading(labels: list[str]) -> bool:
    """Say whether the first line is called a label, or is words above nothing but numbers."""
    first = labels[0]
    if labels.count(first) > 1:
        return False
    below = labels[3:_LINES_COMPARED] or labels[1:]
    is_above_numbers = is_word(first) and not any(map(is_word, below))
    return name_rank(first) == 0 or is_above_numbers or first.startswith(("# ", "```"))


def is_labels_alone(file: File) -> bool:
    """Say whether it is one column or one long row of small numbers, below any heading."""
    if len(file.content) > LARGEST_FILE or file.options.names_label or file.like:
        return False
    lines = [line.rstrip() for line in file.utf8.splitlines() if line.strip()]
    is_row = len(lines) == 1
    cells = re.split(rb"[\s,;]+", lines[0].strip()) if is_row else lines[1:]
    is_enough = len(cells) > (6 if is_row else 2)
    return is_enough and all(map(_SMALL_NUMBER.fullmatch, cells)) and len(set(cells)) > 1
