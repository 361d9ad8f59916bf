"""The drawings that the user has labelled: a folder per class, a file per drawing."""

from contextlib import suppress
from dataclasses import replace
from pathlib import Path
from urllib.parse import quote

from .dataset import Dataset, Picture
from .errors import InputError
from .home import fresh_name, home, store
from .pictures.ascii import picture_text, read_picture


def collection_folder(name: str = "digits") -> Path:
    return home() / "drawings" / _folder_name(name)


def _folder_name(text: str) -> str:
    return quote(text, safe=" +").replace(".", "%2E")


def add_drawing(picture: Picture, label: str, collection: str = "digits") -> Path:
    path = collection_folder(collection) / _folder_name(label) / fresh_name()
    store(path, picture_text(picture))
    return path


def labelled_digits() -> list[tuple[Picture, int]]:
    """In the order they were added. A file that is no longer a picture is passed over."""
    drawings = []
    for path in sorted(collection_folder().glob("[0-9]/*.txt"), key=lambda path: path.name):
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
