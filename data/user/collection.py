"""The drawings that the user has labelled: a folder per class, a file per drawing."""

from collections.abc import Iterable, Iterator
from contextlib import suppress
from dataclasses import replace
from pathlib import Path

import numpy as np

from .. import limits
from ..dataset import Dataset, Picture
from ..errors import InputError
from ..file_names import distinct_file_names, file_name, unescaped
from ..files import os_errors_as_messages, read_text
from ..labels import encode_labels, natural_order
from ..pictures.ascii import LARGEST_FILE, read_picture
from ..pictures.glyphs import split_lines
from ..pictures.grid import padded
from ..text import printable, skipped_note
from .home import files_in, fresh_name, home, new_unsaved_drawing, store, unsaved_drawings
from .sheet import Sheet, sheet_from, sheet_text


def collection_folder(name: str = "digits") -> Path:
    return home() / "drawings" / file_name(name)


def add_drawing(sheet: Sheet, label: str, collection: str = "digits") -> Path:
    folder = collection_folder(collection)
    known = {unescaped(path.parent.name): path.parent.name for path in files_in(folder, "*/*")}
    path = folder / (known.get(label) or distinct_file_names([*known, label])[label]) / fresh_name()
    store(path, sheet_text(sheet))
    return path


def readable_drawings(paths: Iterable[Path]) -> Iterator[tuple[Path, Picture]]:
    """A file that is no longer a picture is passed over."""
    for path in paths:
        with suppress(InputError, OSError):
            if path.stat().st_size <= LARGEST_FILE:
                yield path, read_picture(path)


def unsaved_sheets() -> Iterator[tuple[Path, Sheet]]:
    """Yield the newest first. Each is as it was typed, even if it is not yet a picture."""
    for path in unsaved_drawings():
        with suppress(InputError, OSError):
            if 0 < path.stat().st_size <= LARGEST_FILE:
                yield path, sheet_from(split_lines(read_text(path)), path.name)


def _digit_files() -> list[Path]:
    """List the drawings of digits in the order in which they were added."""
    return sorted(files_in(collection_folder(), "[0-9]/*.txt"), key=lambda path: path.name)


def take_back_last_digit() -> str | None:
    """Move the newest drawing from the collection to the unsaved ones, and return its label."""
    for path, _ in readable_drawings(reversed(_digit_files())):
        store(new_unsaved_drawing(), read_text(path))
        with os_errors_as_messages(path, "remove"):
            path.unlink(missing_ok=True)
        return path.parent.name
    return None


def labelled_digits() -> list[tuple[Picture, int]]:
    return [(picture, int(path.parent.name)) for path, picture in readable_drawings(_digit_files())]


def read_collection() -> Dataset:
    visible = files_in(collection_folder(), "[!.]*/[!.]*")
    files = sorted(
        (path for path in visible if not path.name.endswith(("~", ".bak"))),
        key=lambda path: (natural_order(path.parent.name), natural_order(path.name)),
    )
    readable = dict(readable_drawings(files))
    drawings = _fitting_together(readable)
    labels = [path.parent.name for path in drawings]
    if len(set(labels)) < 2:
        raise InputError(
            "mine: your collection needs drawings of two different digits. "
            "In the app, draw one and press Enter to say which it is."
        )
    remarks = (
        *skipped_note([path for path in files if path not in readable], "no picture"),
        *skipped_note([path for path in readable if path not in drawings], "too large"),
    )
    stack = padded(list(drawings.values()), "mine")
    return Dataset(
        "mine",
        stack.reshape(len(stack), -1),
        *encode_labels(labels, "mine"),
        kind="pictures",
        shape=stack.shape[1:],
        sample_names=tuple(printable(f"{path.parent.name}/{path.name}") for path in drawings),
        remarks=tuple(map(printable, remarks)),
    )


def _fitting_together(drawings: dict[Path, Picture]) -> dict[Path, Picture]:
    """All are padded to one size, so a single huge one would put the whole set over the limit."""
    height = width = 0
    for _, picture in sorted(drawings.items(), key=lambda each: max(each[1].shape)):
        taller, wider = max(height, picture.shape[0]), max(width, picture.shape[1])
        if taller * wider <= limits.FEATURES:
            height, width = taller, wider
    return {
        path: picture
        for path, picture in drawings.items()
        if picture.shape[0] <= height and picture.shape[1] <= width
    }


def earlier_collections(today: Dataset, shape: tuple[int, int], size: int) -> Iterator[Dataset]:
    """Yield the collection as it was with `size` drawings or, for 0, with each smaller number."""
    assert today.shape is not None
    if shape[0] > today.shape[0] or shape[1] > today.shape[1]:
        return
    pictures = today.values.reshape(-1, *today.shape)[:, : shape[0], : shape[1]]
    by_age = np.argsort([name.rpartition("/")[2] for name in today.sample_names])
    for count in [size] if size else range(len(today) - 1, 1, -1):
        kept = np.sort(by_age[:count])
        present, labels = np.unique(today.labels[kept], return_inverse=True)
        if len(present) < 2:
            return
        yield replace(
            today,
            values=pictures[kept].reshape(len(kept), -1),
            labels=labels,
            classes=tuple(today.classes[at] for at in present),
            shape=shape,
            sample_names=tuple(today.sample_names[at] for at in kept),
        )
