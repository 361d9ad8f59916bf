"""What a folder holds: its pictures, its subfolders, and the clutter around them."""

import os
import re
from dataclasses import dataclass
from pathlib import Path

from .. import limits
from ..dataset import Picture
from ..errors import InputError
from ..files import os_errors_as_messages, read_bytes
from ..labels import natural_order
from ..progress import Progress
from ..text import counted
from .ascii import LARGEST_FILE, PictureReader
from .binary import picture_file_text
from .glyphs import NotAPicture

_SYSTEM_CLUTTER = re.compile(
    r"\..*|~\$.*|.*~|.*\.(bak|swp)|__\w+|thumbs\.db|desktop\.ini|icon\r", re.IGNORECASE
)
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
    strays: dict[Path, InputError | None] = {}
    pixels = 0
    for done, path in enumerate(files):
        if done % 100 == 0:
            progress("Reading pictures", done, len(files))
        name = str(path)
        if _DOCUMENT.match(path.name):
            strays[path] = None
            continue
        try:
            with os_errors_as_messages(path):
                limits.check_limit(name, path.stat().st_size, LARGEST_FILE, "bytes of picture")
            text = picture_file_text(read_bytes(path), name)
        except InputError as error:
            strays[path] = error
            continue
        try:
            pictures[path] = reader.parse(text, name)
        except NotAPicture as error:
            strays[path] = error
            continue
        except InputError as error:
            if path.suffix.lower() in ("", ".txt"):
                raise
            strays[path] = error
            continue
        pixels += pictures[path].size
        limits.check_limit(str(path.parent), pixels, limits.VALUES, "pixels")

    usual = {_name_pattern(path) for path in pictures} if strays else set()
    for path, error in strays.items():
        if error and _name_pattern(path) in usual and "0" in _name_pattern(path)[0]:
            raise error
    return pictures, list(strays)


def _name_pattern(path: Path) -> tuple[str, str]:
    return re.sub(r"[^\W\d_]+", "a", re.sub(r"\d+", "0", path.stem)), path.suffix.lower()
