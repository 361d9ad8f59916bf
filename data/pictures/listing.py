"""What a folder holds: its pictures, its subfolders, and the clutter around them."""

import os
import re
from collections.abc import Collection
from dataclasses import dataclass
from pathlib import Path

from .. import limits
from ..dataset import Picture
from ..errors import InputError
from ..files import decode, os_errors_as_messages, read_bytes
from ..labels import natural_order
from ..progress import Progress
from ..text import counted
from .ascii import LARGEST_FILE, PictureReader
from .glyphs import NotAPicture
from .images import is_image, is_image_name

_SYSTEM_CLUTTER = re.compile(
    r"\..*|~\$.*|.*~|.*\.(bak|swp)|__\w+|thumbs\.db|desktop\.ini|icon\r", re.IGNORECASE
)
_IMAGES_SURVEYED = 24
_DOCUMENT = re.compile(r"(read_?me|licen[cs]e|copying)\b", re.IGNORECASE)


@dataclass(frozen=True)
class Listing:
    """A folder's visible entries, in natural order."""

    path: Path
    files: list[Path]
    folders: list[Path]


def list_folder(path: Path) -> Listing:
    with os_errors_as_messages(path), os.scandir(path) as scan:
        entries = [entry for entry in scan if not _SYSTEM_CLUTTER.fullmatch(entry.name)]
        limits.check_limit(str(path), len(entries), limits.ROWS, "files")
        entries.sort(key=lambda entry: natural_order(entry.name))
        # A broken link counts as a file, so that it is reported. A pipe would never answer.
        files = [e for e in entries if e.is_file() or (e.is_symlink() and not Path(e).exists())]
        folders = [entry for entry in entries if entry.is_dir()]
    return Listing(path, [path / e.name for e in files], [path / e.name for e in folders])


def short_name(path: Path) -> str:
    return Path(os.path.abspath(path)).name or str(path)  # noqa: PTH100 - links keep their name


def skipped_note(paths: list[Path], reason: str = "no picture") -> list[str]:
    if not paths:
        return []
    names = ", ".join(path.name for path in paths[:3])
    more = f" and {counted(len(paths) - 3, 'other')}" if len(paths) > 3 else ""
    return [f"Skipped {names}{more}: {reason}."]


def read_pictures(
    files: list[Path], reader: PictureReader, progress: Progress
) -> tuple[dict[Path, Picture], list[Path]]:
    """The pictures, and the stray files. One that is named like the pictures must be a picture."""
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

    wanted = [path for path in files if not _DOCUMENT.match(path.name)]
    read([path for path in wanted if not is_image_name(path)])
    images = [path for path in wanted if is_image_name(path)]
    if len(images) <= len(pictures):
        images = _belonging(images, pictures)
    else:
        pictures = {path: pictures[path] for path in _belonging(pictures, images)}
    if images and not reader.images.styles_met:
        progress("Reading pictures", 0, len(files))
        step = -(-len(images) // _IMAGES_SURVEYED)
        reader.images.survey((read_bytes(path), str(path)) for path in images[::step])
    read(images)

    usual = {_name_pattern(path) for path in pictures} if faults else set()
    for path, error in faults.items():
        if _name_pattern(path) in usual and "0" in _name_pattern(path)[0]:
            raise error
    strays = [path for path in files if path not in pictures]
    return {path: pictures[path] for path in files if path in pictures}, strays


def _picture_or_fault(path: Path, reader: PictureReader) -> Picture | InputError:
    """The fault is raised where the file can only be a damaged picture."""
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
    """Of images among ASCII art, or the reverse: those named like the rest, and no copy of one."""
    if not few:
        return []
    patterns, stems = {_name_pattern(path)[0] for path in many}, {p.with_suffix("") for p in many}
    return [p for p in few if _name_pattern(p)[0] in patterns and p.with_suffix("") not in stems]


def _name_pattern(path: Path) -> tuple[str, str]:
    return re.sub(r"[^\W\d_]+", "a", re.sub(r"\d+", "0", path.stem)), path.suffix.lower()
