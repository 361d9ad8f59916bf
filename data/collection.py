"""The drawings that the user has labelled: a folder per class, a file per drawing."""

from contextlib import suppress
from dataclasses import replace
from pathlib import Path
from urllib.parse import quote

from .dataset import Dataset, Picture
from .errors import InputError
from .files import os_errors_as_messages, read_text
from .home import fresh_name, home, new_unsaved_drawing, store
from .pictures.ascii import picture_text, read_picture


def collection_folder(name: str = "digits") -> Path:
    return home() / "drawings" / _folder_name(name)


def _folder_name(text: str) -> str:
    return quote(text, safe=" +").replace(".", "%2E")


def add_drawing(picture: Picture, label: str, collection: str = "digits") -> Path:
    path = collection_folder(collection) / _folder_name(label) / fresh_name()
    store(path, picture_text(picture))
    return path


def _digit_files() -> list[Path]:
    return sorted(collection_folder().glob("[0-9]/*.txt"), key=lambda path: path.name)


def take_back_last_digit() -> str | None:
    """The newest drawing leaves the collection for the unsaved ones. Gives its label."""
    for path in _digit_files()[-1:]:
        store(new_unsaved_drawing(), read_text(path))
        with os_errors_as_messages(path, "remove"):
            path.unlink(missing_ok=True)
        return path.parent.name
    return None


def labelled_digits() -> list[tuple[Picture, int]]:
    """In the order they were added. A file that is no longer a picture is passed over."""
    drawings = []
    for path in _digit_files():
        with suppress(InputError):
            drawings.append((read_picture(path), int(path.parent.name)))
    return drawings


def read_collection() -> Dataset:
    from .source import read_dataset

    if len({path.parent for path in collection_folder().glob("*/*.txt")}) < 2:
        raise InputError(
            "mine: your collection needs drawings of two different digits. "
            "In the app, draw one and press a to say which it is."
        )
    return replace(read_dataset(collection_folder()), name="mine")
