"""One sentence to a line and nothing else, as where the labels are in another file."""

import csv
from itertools import islice

from .columns import table_of, text_field
from .lines import text_lines
from .request import Request
from .sentence_lines import words_per_cell
from .table import Table


def has_bare_sentences(utf8: bytes) -> bool:
    """Words that no separator cuts into rows of one length."""
    lines = [line[:10_000] for line in islice(text_lines(utf8), 200) if line.strip()]
    if words_per_cell(lines) < 3 or len({len(line.split()) for line in lines}) < 2:
        return False
    for mark in ",;|\t":
        lengths = {len(next(csv.reader([line], delimiter=mark))) for line in lines}
        if len(lengths) == 1 and lengths != {1}:
            return False
    return True


def read_bare_sentences(request: Request) -> Table:
    rows = {line: text for line, text in enumerate(text_lines(request.content), 1) if text.strip()}
    if request.options.header:
        del rows[min(rows)]
    return table_of(request.name, [text_field(list(rows.values()))], None, list(rows))
