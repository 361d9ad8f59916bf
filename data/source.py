"""Picks the reader for whatever a user names, by what is in it."""

import re
from dataclasses import replace
from pathlib import Path
from typing import Literal

from .dataset import Dataset, Ink, ReadOptions
from .errors import InputError, NotADataset
from .files import (
    STANDARD_INPUT,
    as_utf8,
    display_name,
    os_errors_as_messages,
    read_bytes,
)
from .pictures.ascii import LARGEST_FILE, PictureReader
from .pictures.classic import as_classic_features, looks_like_weights
from .pictures.folders import read_folder
from .pictures.listing import list_folder, short_name, skipped_note
from .pictures.telling import is_one_picture, pair_with, read_picture_set
from .progress import Progress, silent
from .tables.partners import NAME_THE_INPUTS, inputs_among, labels_beside
from .text import printable

Kind = Literal["dataset", "picture", "weights", "run"]

_RUN_KEYS = (b'"settings"', b'"position"', b'"history"', b'"edits"')
_SMALL_NUMBER = re.compile(rb"[-+]?\d(\.0+)?")
_NOT_A_DATASET = {
    "picture": "this is one picture, not a set to learn from. Classify it, or name its folder. "
    "If it is a table, give --label with the number of the label's column.",
    "weights": "this is a weights.csv: a model, not a set to learn from. Give it to --model.",
    "run": "this is a run file, not a set to learn from. Open it, or give it to --model.",
}


def read_dataset(
    path: Path,
    options: ReadOptions = ReadOptions(),  # noqa: B008 - frozen
    progress: Progress = silent,
    ink: Ink | None = None,
) -> Dataset:
    """`ink` is a model's, for pictures that are to be read as its own were."""
    from .tables.formats import is_binary_table

    reader = PictureReader(ink)
    if _is_folder(path):
        if inputs := table_in(path):
            table = read_dataset(inputs, options, progress, ink)
            rest = [f for f in list_folder(path).files if f not in (inputs, labels_beside(inputs))]
            notes = skipped_note(rest, "not part of this table (--test names one to test on)")
            return replace(table, notes=(*table.notes, *map(printable, notes)))
        if options.labels:
            raise InputError(f"{path}: --labels goes with a file of inputs, not with a folder.")
        return replace(read_folder(path, reader, progress), ink=reader.ink_met())
    name = display_name(path)
    short = name if path == STANDARD_INPUT else short_name(path)
    progress(f"Reading {printable(short)}", 0, 0)
    told = content = read_bytes(path)
    if not is_binary_table(content):
        if options.encoding:
            told, _ = as_utf8(content, name, options.encoding)
        if pictures := read_picture_set(path, told, options, reader):
            return replace(pictures, ink=reader.ink_met())
    kind = content_kind(told, name)
    # Labels, named or beside it, settle that a grid of zeros and ones is a table.
    if kind == "picture" and (options.label or options.labels or _has_row_labels(path, content)):
        kind = "dataset"
    if kind in ("picture", "dataset") and not options.label and _is_list_of_labels(told):
        raise InputError(f"{name}: these look like labels, with no inputs. {NAME_THE_INPUTS}")
    if kind != "dataset":
        raise NotADataset(f"{name}: {_NOT_A_DATASET[kind]}", path, kind)

    from .tables.reader import read_table

    table = replace(read_table(content, name, options, progress), name=printable(short))
    return as_classic_features(table) or table


def table_in(folder: Path) -> Path | None:
    """The file of inputs, in a folder that holds a table as inputs and labels."""
    listing = list_folder(folder)
    inputs = None if listing.folders else inputs_among(listing.files)
    if inputs is None:
        return None
    from .tables.formats import is_binary_table

    # x1.txt and y1.txt may be pictures of two letters.
    content = read_bytes(inputs)
    if is_binary_table(content) or _has_row_labels(inputs, content):
        return inputs
    return None if pair_with(inputs, content) or is_one_picture(content, str(inputs)) else inputs


def _has_row_labels(path: Path, content: bytes) -> bool:
    """Whether the labels file beside it has a short line for each of its own."""
    if len(content) > LARGEST_FILE or not (beside := labels_beside(path)):
        return False
    rows, labels = content.strip().splitlines(), read_bytes(beside).strip().splitlines()
    return len(rows) == len(labels) > 1 and 2 * max(map(len, labels)) < min(map(len, rows))


def _is_list_of_labels(content: bytes) -> bool:
    """One column, or one long row, of small numbers. Any first line may be their heading."""
    if len(content) > LARGEST_FILE:
        return False
    lines = [line.rstrip() for line in content.splitlines() if line.strip()]
    is_row = len(lines) == 1
    cells = re.split(rb"[\s,;]+", lines[0].strip()) if is_row else lines[1:]
    is_enough = len(cells) > (6 if is_row else 2)
    return is_enough and all(map(_SMALL_NUMBER.fullmatch, cells)) and len(set(cells)) > 1


def kind_of(path: Path) -> Kind:
    if _is_folder(path):
        return "dataset"
    content = read_bytes(path)
    return "dataset" if pair_with(path, content) else content_kind(content, display_name(path))


def content_kind(content: bytes, name: str) -> Kind:
    """A damaged file still has its kind. An empty or binary one has none: an InputError."""
    from .tables.formats import is_binary_table
    from .tables.records import is_json

    if not content:
        raise InputError(f"{name}: it is empty.")
    if is_binary_table(content):
        return "dataset"
    head = content[:4096].translate(None, b"\0\xef\xbb\xbf\xfe\xff")  # in any encoding
    if is_json(head):
        return "run" if _is_run(head, content) else "dataset"
    if looks_like_weights(content[:LARGEST_FILE].decode("utf-8-sig", "ignore").replace("\0", "")):
        return "weights"
    return "picture" if is_one_picture(content, name) else "dataset"


def _is_run(head: bytes, content: bytes) -> bool:
    """Whether JSON is a run, even one cut short before it could say so."""
    is_stub = len(content) < 100 and b"[" not in head and head.count(b"}") < 2
    return head.lstrip().startswith(b"{") and (
        is_stub or b'"perceptron-tui run"' in head or all(key in content for key in _RUN_KEYS)
    )


def _is_folder(path: Path) -> bool:
    with os_errors_as_messages(path):
        return path != STANDARD_INPUT and path.is_dir()
