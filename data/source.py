"""Picks the reader for whatever a user names, by what is in it."""

import re
from dataclasses import replace
from pathlib import Path
from typing import Literal

import numpy as np

from . import limits
from .dataset import Dataset, Ink, Picture, ReadOptions
from .errors import InputError, NotADataset
from .files import (
    STANDARD_INPUT,
    WORKBOOK_MAGIC,
    decode,
    display_name,
    os_errors_as_messages,
    read_bytes,
)
from .pictures.ascii import LARGEST_FILE, PictureReader, parse_picture
from .pictures.batch import assemble
from .pictures.binary import refuse_image
from .pictures.classic import as_classic_features, looks_like_weights
from .pictures.folders import missing_partner, read_folder
from .pictures.glyphs import NotAPicture, separated_cells, split_lines
from .pictures.listing import short_name
from .pictures.pairs import find_pairs, is_idx, is_labels_name, parse_pair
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
    if pair := _pair_with(path, content):
        pictures, labels = (content if file == path else read_bytes(file) for file in pair)
        batch = parse_pair(pair[0], pictures, pair[1], labels, reader)
        return replace(assemble([batch], pair[0].name, name), ink=reader.ink_met())
    if is_idx(content) or _is_stacked(content):
        raise missing_partner(name)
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
    return "dataset" if _pair_with(path, content) else content_kind(content, display_name(path))


def content_kind(content: bytes, name: str) -> Kind:
    """A damaged file still has its kind. An empty or binary one has none: an InputError."""
    if not content:
        raise InputError(f"{name}: it is empty.")
    refuse_image(content, name)
    if _JSON_OBJECT.match(content):
        return "run"
    if len(content) > LARGEST_FILE or content.startswith(WORKBOOK_MAGIC) or is_idx(content):
        return "dataset"
    text = decode(content, name)
    if looks_like_weights(text):
        return "weights"
    return "picture" if _is_picture(text) and not _is_stacked(content) else "dataset"


def _is_folder(path: Path) -> bool:
    with os_errors_as_messages(path):
        return path != STANDARD_INPUT and path.is_dir()


def _is_picture(text: str) -> bool:
    lines = split_lines(text)
    longest = max(lines, key=len, default="")
    if len(lines) > 2 * limits.PICTURE_SIDE or max(map(longest.count, ",;")) > limits.PICTURE_SIDE:
        return False
    cells = separated_cells(lines)
    could_be_table = cells is not None and any(row.strip().isalnum() for row in cells)
    try:
        picture = parse_picture(text, "")
    except InputError as error:
        return not (could_be_table or isinstance(error, NotAPicture))
    return not could_be_table or _looks_drawn(picture)


def _looks_drawn(grid: Picture) -> bool:
    """Unlike a table's samples, a picture's rows resemble their neighbours, if it is not tiny."""
    rows, columns = grid.shape
    if rows < 5 or not 5 <= columns <= 2 * rows:
        return False
    return columns <= rows <= 10 or np.mean(grid[1:] == grid[:-1]) > 0.75


def _is_art(content: bytes) -> bool:
    """Whether the file starts like a picture, in whichever encoding."""
    head = _head(content)[: limits.PICTURE_SIDE]
    return any(map(str.strip, head)) and _is_picture("\n".join(head))


def _head(content: bytes) -> list[str]:
    return content[:8192].decode("utf-8", "ignore").replace("\0", "").splitlines()[:-1]


def _is_stacked(content: bytes) -> bool:
    return content.count(b"\n", 0, LARGEST_FILE) > 2 * limits.PICTURE_SIDE and _is_art(content)


def _pair_with(path: Path, content: bytes) -> tuple[Path, Path] | None:
    """(pictures, labels), if the file is one of such a pair."""
    if path == STANDARD_INPUT:
        return None
    is_labels = is_labels_name(path)
    if not (is_labels or is_idx(content) or _may_be_stacked(path, content)):
        return None
    try:
        names = sorted(file.name for file in path.parent.iterdir())
    except OSError:  # a folder that cannot be listed may still hand out its files
        return None
    others = [path.with_name(name) for name in names if ("label" in name.lower()) != is_labels]
    pairs = [pair for pair in find_pairs([path, *others]) if all(map(Path.is_file, pair))]
    # X.txt with X_labels.txt may as well be a table, and that is the table reader's business.
    return pairs[0] if pairs and (is_labels or is_idx(content) or _is_art(content)) else None


def _may_be_stacked(path: Path, content: bytes) -> bool:
    """Spares each of a thousand ordinary pictures a search of its folder."""
    head = _head(content)
    is_tall = len(head) > 1.5 * max(map(len, head), default=0) or len(content) > 8192
    return "images" in path.name.lower() or is_tall
