"""Lines of text with no quoting: sentences alone, or each with its label."""

import csv
from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import replace
from itertools import islice

from ..cells import positions_among, quoted
from ..errors import InputError
from ..field import text_field
from ..infer.columns import is_called_text, words_per_cell
from ..table import Table, table_of
from . import File, text_lines
from .delimited import parse_text

_LINES_COMPARED, _MOST_LABELS = 200, 30
_FEWEST_WORDS = 3  # in the usual sentence
_FEWEST_IDS = 4  # lines, before their first words can be told to be ids
RowMaker = Callable[[str], str]  # from a line to a row of tab-separated cells


def _head(file: File) -> list[str]:
    lines = islice(text_lines(file.utf8), _LINES_COMPARED)
    return [line.strip("\r\n")[:10_000] for line in lines if line.strip()]


def is_one_text(file: File) -> bool:
    """A model that learned from a text in each file takes a new file for one text too."""
    like, options = file.like, file.options
    if not like or like.bag != "words" or options.text not in (None, "file"):
        return False
    is_table = file.path.suffix.lower() in (".csv", ".tsv") or options.names_label or options.labels
    learned_files = like.layout and like.layout.is_folder and like.columns[0].name == "file"
    return options.text == "file" or bool(learned_files and not is_table)


def parse_one_text(file: File) -> Table:
    return table_of(file.name, [text_field([file.text])], None)


def has_bare_sentences(file: File) -> bool:
    """Say whether each line is a text, whose commas and first word belong to the sentence."""
    if file.like:
        return file.like.bag == "words" and _is_no_table_for(file, _head(file))
    lines = _head(file)
    if words_per_cell(lines) < _FEWEST_WORDS or len({len(line.split()) for line in lines}) < 2:
        return False
    lengths = [{len(row) for row in rows} for rows in _splits(lines)]
    is_delimited = any(len(each) == 1 and each != {1} for each in lengths)
    return not is_delimited and bool(file.options.labels or file.labels.count)


def _splits(lines: list[str]) -> list[list[list[str]]]:
    """Return the rows that each of the usual separators would give."""
    quoted_rows = [[next(csv.reader([line], delimiter=mark)) for line in lines] for mark in ",;|"]
    return [*quoted_rows, [line.split("\t") for line in lines]]


def _is_no_table_for(file: File, lines: list[str]) -> bool:
    """A table has the model's classes in a column, or a header that names its text."""
    like, options = file.like, file.options
    assert like is not None
    if options.text == "line" or not lines:
        return True
    if options.text or (options.label and not options.labels):
        return False
    splits = _splits(lines)
    for header, *_ in splits:
        if len(header) > 1 and any(is_called_text(cell, like) for cell in header):
            return False
    if _row_maker(lines):
        splits.append([line.split()[:3] for line in lines])
    for rows in splits:
        found = [positions_among(like.classes, row[:20]) for row in rows if len(row) > 1]
        hits = Counter(at for row in found for at, each in enumerate(row) if each is not None)
        if 2 * max(hits.values(), default=0) > len(lines):
            return False
    return True


def parse_bare_sentences(file: File) -> Table:
    rows = {line: text for line, text in enumerate(text_lines(file.utf8), 1) if text.strip()}
    if not rows:
        raise InputError(f"{file.name}: it is empty.")
    first, heading = rows[min(rows)].strip(), file.options.header
    if heading is None:
        heading = len(rows) > 1 and is_called_text(first, file.like)
    if heading:
        del rows[min(rows)]
    texts = list(rows.values())
    fields = [text_field(texts)]
    if _start_with_ids(texts, file):
        ids, sentences = zip(*([*text.split(None, 1), ""][:2] for text in texts), strict=True)
        fields = [text_field(ids, declared="id"), text_field(sentences)]
    table = table_of(file.name, fields, None, list(rows))
    table.note("Each line is one text" + ", after its id" * (len(fields) > 1))
    if heading and file.options.header is None:
        table.note(f"{quoted(first)} is a heading", "--no-header if it is not")
    return table


def _start_with_ids(texts: Sequence[str], file: File) -> bool:
    """Ids are all different, and have digits in them or, if only some do, are of one length."""
    firsts = [text.split(None, 1)[0] for text in texts]
    with_digits = sum(any(map(str.isdigit, word)) for word in firsts[:_LINES_COMPARED])
    is_one_length = len(set(map(len, firsts))) == 1
    are_codes = with_digits == len(firsts[:_LINES_COMPARED]) or (with_digits and is_one_length)
    is_expected = file.like and file.like.layout and file.like.layout.id
    is_enough = len(texts) >= _FEWEST_IDS or is_expected
    return bool(are_codes and is_enough and len(set(firsts)) == len(firsts))


def has_labels(file: File) -> bool:
    needs_columns = file.options.dense or (file.like and not file.like.bag)
    return not needs_columns and _row_maker(_head(file)) is not None


def parse_labelled(file: File) -> Table:
    """Make the lines into a properly quoted table, and parse that."""
    as_row = _row_maker(_head(file))
    assert as_row is not None
    content = "".join(map(as_row, text_lines(file.utf8))).encode()
    return parse_text(file, content, replace(file.options, separator="\t"))


def _row(cells: list[str]) -> str:
    return "\t".join(map(_quoted_if_needed, cells)) + "\n"


def _quoted_if_needed(cell: str) -> str:
    return '"' + cell.replace('"', '""') + '"' if '"' in cell or "\t" in cell else cell


def _row_maker(lines: list[str]) -> RowMaker | None:
    if len(lines) < 4 or not words_per_cell(lines[:20]):
        return None
    return _by_tabs(lines) if any("\t" in line for line in lines[:5]) else _by_spaces(lines)


def _by_tabs(lines: list[str]) -> RowMaker | None:
    tabs, count = Counter(line.count("\t") for line in lines).most_common(1)[0]
    regular = [line.split("\t") for line in lines if line.count("\t") == tabs]
    columns = list(zip(*regular, strict=True))
    text = max(range(tabs + 1), key=lambda at: words_per_cell(columns[at]))
    cells = [cell.strip() for cell in columns[text]]
    is_quoted = all(cell[0] == cell[-1] == '"' for cell in cells if '"' in cell)
    if not 1 <= tabs <= 3 or count < 0.9 * len(lines) or words_per_cell(cells) < _FEWEST_WORDS:
        return None
    if is_quoted and any('"' in cell for cell in cells):  # as a spreadsheet writes it
        return None

    def as_row(line: str) -> str:
        """A stray tab belongs to the sentence."""
        if '"' not in line and line.count("\t") <= tabs:
            return line
        *before, rest = line.rstrip("\n").split("\t", text)
        return _row([*before, *rest.rsplit("\t", tabs - text)])

    return as_row


def _by_spaces(lines: list[str]) -> RowMaker | None:
    """Recognise lines that have a label, or an id and one or two labels, before their words."""
    rows = [line.split() for line in lines]
    is_delimited = any(
        len({line.count(mark) for line in lines} - {0}) == 1 and all(mark in line for line in lines)
        for mark in ",;|"
    )
    if is_delimited or len(set(map(len, rows))) < 2 or min(map(len, rows)) < 2:
        return None

    def distinct(at: int) -> set[str]:
        return {row[at] if at < len(row) else "," for row in rows}

    def is_label(at: int) -> bool:
        labels = distinct(at)
        is_plain = not any(mark in label for label in labels for mark in ',;"')
        return is_plain and len(labels) <= min(len(rows) / 3, _MOST_LABELS)

    start = int(len(distinct(0)) == len(rows))
    if not is_label(start) or (len(distinct(start)) < 2 and len(rows) < _LINES_COMPARED):
        return None
    before = start + 1 + (start and len(rows) >= 20 and len(distinct(2)) <= 3 and is_label(2))
    if words_per_cell([" ".join(row[before:]) for row in rows]) < _FEWEST_WORDS:
        return None
    padding = [""] * (before + 1)
    return lambda line: _row((line.rstrip("\n").split(None, before) + padding)[: before + 1])
