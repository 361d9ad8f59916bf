"""Reads the files of a folder that are pictures, and passes over the strays among them."""

import math
import os
import re
from collections.abc import Collection
from pathlib import Path

from .. import limits
from ..dataset import Part, Picture
from ..errors import InputError
from ..files import decode, os_errors_as_messages, read_bytes
from ..infer.paths import part_named
from ..pictures.ascii import LARGEST_FILE, PictureReader
from ..pictures.glyphs import NotAPicture
from ..pictures.images import is_image, is_image_name
from ..progress import Progress

FILES_SURVEYED = 24  # to settle what kind of files a folder holds


def read_pictures(
    files: list[Path], reader: PictureReader, progress: Progress
) -> dict[Path, Picture]:
    """Stray files are passed over, but one that is named like the pictures must be a picture."""
    pictures: dict[Path, Picture] = {}
    faults: dict[Path, InputError] = {}
    pixels = 0

    def read(paths: list[Path]) -> None:
        nonlocal pixels
        for path in paths:
            if (done := len(pictures) + len(faults)) % (10 if is_image_name(path) else 100) == 0:
                progress("Reading pictures", done, len(files))
            picture = _picture_or_fault(path, reader)
            if isinstance(picture, InputError):
                faults[path] = picture
                continue
            pictures[path] = picture
            pixels += picture.size
            limits.check_limit(str(path.parent), pixels, limits.VALUES, "pixels")

    read([path for path in files if not is_image_name(path)])
    images = [path for path in files if is_image_name(path)]
    if len(images) <= len(pictures):
        images = _belonging(images, pictures)
    else:
        pictures = {path: pictures[path] for path in _belonging(pictures, images)}
    if images and not reader.images.styles_met:
        progress("Reading pictures", 0, len(files))
        reader.images.survey((read_bytes(path), str(path)) for path in _to_survey(images))
    read(images)
    usual = {_name_pattern(path) for path in pictures} if faults else set()
    for path, error in faults.items():
        if _name_pattern(path) in usual and "0" in _name_pattern(path)[0]:
            raise error
    return {path: pictures[path] for path in files if path in pictures}


def _to_survey(images: list[Path]) -> list[Path]:
    """Choose a spread of the training images, to settle the size and the style of all."""
    depth = len(Path(os.path.commonpath(images)).parts)
    training = [p for p in images if p.parts[depth:] and part_named(p.parts[depth]) is Part.TRAIN]
    chosen = training or images
    return chosen[:: math.ceil(len(chosen) / FILES_SURVEYED)]


def _picture_or_fault(path: Path, reader: PictureReader) -> Picture | InputError:
    """Return the picture or its fault. Raise the fault if it can only be a damaged picture."""
    name = str(path)
    if is_image_name(path):
        return reader.read(read_bytes(path), name)
    try:
        with os_errors_as_messages(path):
            limits.check_limit(name, path.stat().st_size, LARGEST_FILE, "bytes of picture")
        if is_image(content := read_bytes(path)):
            return reader.read(content, name)
        text = decode(content, name)
    except InputError as error:
        return error
    try:
        return reader.parse(text, name)
    except InputError as error:
        if path.suffix.lower() in ("", ".txt") and not isinstance(error, NotAPicture):
            raise
        return error


def _belonging(few: Collection[Path], many: Collection[Path]) -> list[Path]:
    """Keep the images among ASCII art, or the reverse, that are named alike and are no copies."""
    if not few:
        return []
    patterns, stems = {_name_pattern(path)[0] for path in many}, {p.with_suffix("") for p in many}
    return [p for p in few if _name_pattern(p)[0] in patterns and p.with_suffix("") not in stems]


def _name_pattern(path: Path) -> tuple[str, str]:
    return re.sub(r"[^\W\d_]+", "a", re.sub(r"\d+", "0", path.stem)), path.suffix.lower()
