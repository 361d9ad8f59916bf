"""Datasets: the files users bring, the bundled digits and generated problems."""

from os import PathLike
from pathlib import Path

from .dataset import Dataset, Part, Picture
from .errors import InputError
from .schema import Column, ReadOptions

__all__ = ["Column", "Dataset", "InputError", "Part", "ReadOptions", "read_dataset", "read_picture"]


def read_dataset(path: str | PathLike[str], options: ReadOptions | None = None) -> Dataset:
    """Read a table, or a set of pictures, in any of the formats that the program knows."""
    from .read import read  # the readers are not imported until they are needed

    return read(Path(path), options or ReadOptions())


def read_picture(path: str | PathLike[str]) -> Picture:
    """Read one piece of ASCII art or one image, as greys from 0 (blank) to 255 (full ink)."""
    from .pictures import ascii

    return ascii.read_picture(Path(path))
