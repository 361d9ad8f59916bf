"""A set to learn from in one file of several pictures, which needs labels from somewhere."""

from contextlib import suppress
from pathlib import Path

from .. import limits
from ..dataset import Dataset, ReadOptions, TableLayout
from ..errors import InputError, LabelNeeded
from ..files import display_name, read_bytes
from ..tables.partners import labels_beside
from ..text import counted
from .ascii import PictureReader
from .batch import Batch, assemble
from .glyphs import separated_cells, split_lines
from .pairs import parse_labels
from .several import Several, ShapeNeeded, find_several
from .shape_flag import parse_shape


def read_several(
    text: str, path: Path, options: ReadOptions, reader: PictureReader
) -> Dataset | None:
    """None if it is one picture, or a table."""
    name = display_name(path)
    shape = parse_shape(options.shape) if options.shape else None
    try:
        several = find_several(text, name, reader, shape)
    except ShapeNeeded as error:
        file = options.labels or labels_beside(path)
        if file and _has_one_a_line(file, text):
            return None
        advice = "" if file else " Their labels go in a file: --labels FILE."
        raise _or_a_table(f"{error}{advice}", text) from error
    if several is None:
        return None
    file = options.labels or (None if several.titles else labels_beside(path))
    if several.are_rows and file:
        return None  # the table reader joins rows to their labels
    count = counted(len(several.pictures), "picture")
    if file:
        labels = _labels_in(file)
        if len(labels) != len(several.pictures):
            raise InputError(
                f"{name}: it holds {count}, but {file} holds {counted(len(labels), 'label')}."
            )
        note = f"The labels are in {file}."
    elif several.titles:
        labels, note = _labels_in_titles(several, name), "Each picture's label is in its title."
    else:
        raise _or_a_table(
            f"{name}: it holds {count} and no labels. Classify it, or give --labels FILE, "
            "with a line for each picture.",
            text,
        )
    batch = Batch(name, several.pictures, labels, notes=[several.note, note])
    return assemble([batch], Path(name).name, name)


def _labels_in(file: str | Path) -> list[str]:
    return parse_labels(read_bytes(Path(file)), str(file))


def _has_one_a_line(labels: str | Path, text: str) -> bool:
    """Then it is a table. So it is with labels in a form that only the table reader knows."""
    with suppress(InputError):
        return len(_labels_in(labels)) >= text.strip().count("\n")
    return True


def _labels_in_titles(several: Several, name: str) -> list[str]:
    """Without the words that all the titles have, as in `Digit 7`."""
    titles = [title.replace(":", " ").split() for title in several.titles]
    shared = set(titles[0]).intersection(*titles)
    labels = [" ".join(w for w in words if w not in shared) or " ".join(words) for words in titles]
    limits.check_limit(name, len(set(labels)), limits.CLASSES, "different titles")
    return labels


def _or_a_table(message: str, text: str) -> InputError:
    """Separated bits may be a table after all, which naming its label settles."""
    rows = [row for row in separated_cells(split_lines(text)[:5]) or () if row.strip()]
    if not rows or len(set(map(len, rows))) > 1:
        return InputError(message)
    names = tuple(str(number) for number in range(1, len(rows[0]) + 1))
    layout = TableLayout(names, tuple(map(tuple, rows)), False, None, ())
    return LabelNeeded(f"{message} If it is a table, give --label {len(names)}.", layout)
