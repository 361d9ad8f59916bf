"""The table formats, told apart by content and not by file name."""

from collections.abc import Callable, Set
from pathlib import Path
from typing import NamedTuple

from ..dataset import ReadOptions
from ..errors import InputError
from ..files import as_utf8, display_name, read_bytes
from ..progress import Progress, silent
from .arff import is_arff, read_arff
from .bare_sentences import has_bare_sentences, read_bare_sentences
from .delimited import read_delimited
from .labels_file import labels_options, with_labels_file
from .libsvm import is_libsvm, read_libsvm
from .matlab import is_matlab, read_matlab
from .numpy_files import is_numpy, read_numpy
from .records import is_json, read_json
from .request import Request
from .sentence_lines import has_sentence_lines, read_sentence_lines
from .spreadsheet import is_workbook, read_workbook
from .table import Table


class Format(NamedTuple):
    matches: Callable[[bytes], bool]
    read: Callable[[Request], Table]
    is_binary: bool = False
    has_sheets: bool = False  # several tables or arrays, of which --sheet picks one


# The first that matches is used. Any other text is delimited.
FORMATS = (
    Format(is_numpy, read_numpy, is_binary=True, has_sheets=True),
    Format(is_matlab, read_matlab, is_binary=True, has_sheets=True),
    Format(is_workbook, read_workbook, is_binary=True, has_sheets=True),
    Format(is_json, read_json, has_sheets=True),
    Format(is_arff, read_arff),
    Format(is_libsvm, read_libsvm),
    Format(has_sentence_lines, read_sentence_lines),
)
# With the labels in another file, no word of a sentence is its label.
_BESIDE_LABELS = (*FORMATS[:-1], Format(has_bare_sentences, read_bare_sentences), FORMATS[-1])
_DELIMITED = Format(lambda _: True, read_delimited)


def is_binary_table(content: bytes) -> bool:
    return any(each.is_binary and each.matches(content) for each in FORMATS)


def parse_table(
    content: bytes,
    name: str,
    options: ReadOptions,
    progress: Progress = silent,
    known_words: Set[str] = frozenset(),
) -> Table:
    """The table, with the labels of --labels, or of a file beside the one called `name`."""

    def read_labels(path: Path) -> Table:
        labels = read_bytes(path)
        chosen = labels_options(labels, options)
        return _parse(Request(labels, display_name(path), chosen, silent, frozenset()))

    request = Request(content, name, options, progress, known_words)
    table = _parse(request, _BESIDE_LABELS if options.labels else FORMATS)
    return with_labels_file(table, options, read_labels)


def _parse(request: Request, formats: tuple[Format, ...] = FORMATS) -> Table:
    content, name, options = request.content, request.name, request.options
    notes, is_binary = [], is_binary_table(content)
    if not is_binary:
        content, notes = as_utf8(content, name, options.encoding)
    candidates = formats if is_binary or options.separator is None else ()
    form = next((each for each in candidates if each.matches(content)), _DELIMITED)
    if options.sheet is not None and not form.has_sheets:
        raise InputError(f"{name}: --sheet is for workbooks, and this is not one.")
    table = form.read(request._replace(content=content))
    table.notes[:0] = notes
    return table
