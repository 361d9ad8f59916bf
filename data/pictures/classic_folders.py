"""The 8-detector's three folders: train8/, trainOthers/ and test/."""

import math
import re
from pathlib import Path

import numpy as np

from .. import limits
from ..dataset import Dataset, Picture
from ..errors import InputError
from ..progress import Progress
from ..text import counted, printable
from .ascii import FULL, PictureReader
from .classic import CLASSIC_CLASSES, CLASSIC_SHAPE
from .grid import fit_to_grid
from .listing import Listing, list_folder, read_pictures, skipped_note


def find_classic_folders(listing: Listing) -> dict[str, Path] | None:
    """The subfolders by lower-case name, where train8/ and trainOthers/ are among them."""
    folders = {re.sub("[ _-]", "", path.name.lower()): path for path in listing.folders}
    if "train8" in folders and "trainothers" in folders:
        return folders
    if "data" in folders and not folders["data"].is_symlink():
        return find_classic_folders(list_folder(folders["data"]))
    return None


def read_classic_folders(
    folders: dict[str, Path], name: str, reader: PictureReader, progress: Progress
) -> Dataset:
    notes: list[str] = []
    reader.only_hash_is_full = reader.ink is None
    reader.images.grid = CLASSIC_SHAPE

    def read(key: str) -> list[tuple[str, Picture]]:
        listing = list_folder(folders[key])
        pictures, strays = read_pictures(listing.files, reader, progress)
        notes.extend(skipped_note(strays + listing.folders))
        faint = [path for path, grey in pictures.items() if 0 < grey.max() < FULL]
        if faint and (reader.ink is None or reader.ink.only_hash):
            notes.append(
                f"Only # counts as ink in this layout, and {counted(len(faint), 'picture')} "
                f"in {listing.path.name}, such as {faint[0].name}, had none."
            )
        if not pictures and key != "test":
            raise InputError(f"{listing.path}: the folder holds no pictures.")
        return [
            (printable(f"{path.parent.name}/{path.name}"), fit_to_grid(p, CLASSIC_SHAPE, str(path)))
            for path, p in pictures.items()
        ]

    eights, others = read("train8"), read("trainothers")
    unlabelled = read("test") if "test" in folders else []
    names, pictures = zip(*eights, *others, strict=True)
    limits.check_size(name, len(pictures), math.prod(CLASSIC_SHAPE))
    return Dataset(
        name=printable(name),
        values=np.stack(pictures).reshape(len(pictures), -1),
        labels=np.repeat(np.array([1, 0], np.intp), [len(eights), len(others)]),
        classes=CLASSIC_CLASSES,
        kind="pictures",
        shape=CLASSIC_SHAPE,
        sample_names=names,
        notes=tuple(map(printable, notes)),
        classic="folders",
        unlabelled=tuple(unlabelled),
    )
