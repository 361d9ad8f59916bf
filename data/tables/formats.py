"""Tells the table formats apart, by content and not by file name."""

from collections.abc import Set
from dataclasses import replace

from ..dataset import ReadOptions
from ..errors import InputError
from ..files import WORKBOOK_MAGIC, decode
from ..progress import Progress, silent
from .delimited import read_delimited
from .libsvm import is_libsvm, read_libsvm
from .table import Table


def parse_table(
    content: bytes,
    name: str,
    options: ReadOptions,
    progress: Progress = silent,
    known_words: Set[str] = frozenset(),
) -> Table:
    if content.startswith(WORKBOOK_MAGIC):
        from .spreadsheet import sheet_as_csv

        content, notes = sheet_as_csv(content, name, options.sheet, progress)
        as_csv = replace(options, separator=",", decimal=options.decimal or ".")
        table = read_delimited(content, name, as_csv, progress, known_words)
        table.has_decimal_mark = options.decimal is not None  # a workbook's numbers have none
        table.notes[:0] = notes
        return table
    if options.sheet is not None:
        raise InputError(f"{name}: --sheet is for workbooks, and this is not one.")
    # ASCII is UTF-8 already, which spares a big file two copies of itself.
    if not content.isascii() or b"\0" in content:
        content = decode(content, name).encode()
    if options.separator is None and is_libsvm(content):
        return read_libsvm(content, name, progress)
    return read_delimited(content, name, options, progress, known_words)
