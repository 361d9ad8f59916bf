"""Picks the reader for whatever a user names, by what is in it."""

import re
from dataclasses import replace
from pathlib import Path
from typing import Literal

from .dataset import Dataset, Ink, ReadOptions
from .errors import InputError, NotADataset
from .files import (
    STANDARD_INPUT,
    WORKBOOK_MAGIC,
    display_name,
    os_errors_as_messages,
    read_bytes,
)
from .pictures.ascii import LARGEST_FILE, PictureReader
from .pictures.classic import as_classic_features, looks_like_weights
from .pictures.folders import read_folder
from .pictures.listing import short_name
from .pictures.telling import is_one_picture, pair_with, read_picture_set
from .progress import Progress, silent
from .text import printable

Kind = Literal["dataset", "picture", "weights", "run"]

_JSON_OBJECT = re.compile(rb'[\s\0\xef\xbb\xbf\xfe\xff]*\{[\s\0]*(["}]|$)')
_NOT_A_DATASET = {
    "picture": "this is one picture, not a set to learn from. Classify it, or name its folder.",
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
    reader = PictureReader(ink)
    if _is_folder(path):
        return replace(read_folder(path, reader, progress), ink=reader.ink_met())
    name = display_name(path)
    short = name if path == STANDARD_INPUT else short_name(path)
    progress(f"Reading {printable(short)}", 0, 0)
    content = read_bytes(path)
    if pictures := read_picture_set(path, content, options, reader):
        return replace(pictures, ink=reader.ink_met())
    kind = content_kind(content, name)
    # Naming a column settles that a grid of zeros and ones is a table.
    if kind != "dataset" and not (kind == "picture" and options.label):
        raise NotADataset(f"{name}: {_NOT_A_DATASET[kind]}", path, kind)

    from .tables.reader import read_table

    table = replace(read_table(content, name, options, progress), name=printable(short))
    return as_classic_features(table) or table


def kind_of(path: Path) -> Kind:
    if _is_folder(path):
        return "dataset"
    content = read_bytes(path)
    return "dataset" if pair_with(path, content) else content_kind(content, display_name(path))


def content_kind(content: bytes, name: str) -> Kind:
    """A damaged file still has its kind. An empty or binary one has none: an InputError."""
    if not content:
        raise InputError(f"{name}: it is empty.")
    if _JSON_OBJECT.match(content):
        return "run"
    if content.startswith(WORKBOOK_MAGIC):
        return "dataset"
    if looks_like_weights(content[:LARGEST_FILE].decode("utf-8-sig", "ignore").replace("\0", "")):
        return "weights"
    return "picture" if is_one_picture(content, name) else "dataset"


def _is_folder(path: Path) -> bool:
    with os_errors_as_messages(path):
        return path != STANDARD_INPUT and path.is_dir()
