"""A folder is a table of files: each one's picture or text, and each piece of its path."""

import os
import re
from collections.abc import Collection, Sequence
from dataclasses import replace
from pathlib import Path

import numpy as np

from .. import limits
from ..classic import CLASSIC_CLASSES, CLASSIC_SHAPE
from ..errors import InputError
from ..field import text_field
from ..file_names import unescaped
from ..files import decode, os_errors_as_messages, read_bytes
from ..infer.columns import words_per_cell
from ..infer.paths import path_fields
from ..labels import natural_order
from ..pictures.ascii import FULL
from ..pictures.grid import fit_to_grid
from ..pictures.images import is_image_name
from ..progress import Progress
from ..table import Table, table_of_pictures
from ..text import counted, skipped_note
from . import File
from .picture_files import FILES_SURVEYED, read_pictures

_SYSTEM_CLUTTER = re.compile(
    r"\..*|~\$.*|.*~|.*\.(bak|swp)|__\w+|thumbs\.db|desktop\.ini|icon\r", re.IGNORECASE
)
_DOCUMENT = re.compile(r"(read_?me|licen[cs]e|copying)\b", re.IGNORECASE)
_TABLE_SUFFIXES = (".csv", ".tsv", ".xlsx", ".json", ".arff", ".npy", ".npz", ".mat")
_CLASSIC_LABELS = {"train8": CLASSIC_CLASSES[1], "trainothers": CLASSIC_CLASSES[0], "test": ""}
# With so few files of so many lines, each file is a class and each line a sample.
_MOST_FILES_OF_LINES, _FEWEST_LINES = 20, 5


def files_inside(folder: Path, progress: Progress) -> tuple[Path, ...]:
    """List the visible files at any depth, in natural order."""
    files: list[Path] = []
    waiting, visited = [folder], set()
    while waiting:
        progress("Listing the folder", len(files), len(files) + len(waiting))
        path = waiting.pop()
        with os_errors_as_messages(path), os.scandir(path) as scan:
            if (real := path.resolve()) in visited:  # a link may lead round in a circle
                continue
            visited.add(real)
            entries = [entry for entry in scan if not _SYSTEM_CLUTTER.fullmatch(entry.name)]
            entries.sort(key=lambda entry: natural_order(entry.name))
            # A broken link counts as a file, so that it is reported. A pipe would never answer.
            files += [
                path / entry.name
                for entry in entries
                if entry.is_file() or (entry.is_symlink() and not Path(entry).exists())
            ]
            waiting += [path / entry.name for entry in reversed(entries) if entry.is_dir()]
        limits.check_limit(str(folder), len(files), limits.ROWS, "files")
    return tuple(files)


def tables_near(folder: Path) -> list[Path]:
    """List the tables in a folder or beside it, which may name its files with their labels."""
    near = [*sorted(folder.glob("*")), *sorted(folder.parent.glob("*"))]
    return [path for path in near if path.suffix.lower() in _TABLE_SUFFIXES]


def is_folder(file: File) -> bool:
    return file.inside is not None


def parse_folder(file: File) -> Table:
    if not file.inside:
        raise InputError(f"{file.name}: the folder is empty.")
    paths = [path for path in file.inside if path != file.labels.path]
    wanted = [path for path in paths if not _DOCUMENT.match(path.name)]
    table, used = _texts(file, wanted) if _holds_texts(file, wanted) else _pictures(file, wanted)
    reason = "no text" if table.pictures is None else "no picture"
    table.remarks += skipped_note([path for path in paths if path not in used], reason)
    return table


def _table_of_files(
    file: File, paths: Sequence[Path], lines: Sequence[int] = (), are_texts: bool = False
) -> Table:
    """Make a row for each of the paths. A file whose lines are samples comes several times."""
    distinct = list(dict.fromkeys(paths))
    # Folders that all the files lie in only wrap them, as unzipping does. The last may be a class.
    shared = Path(os.path.commonpath({path.parent for path in distinct}))
    may_be_class = shared != file.path or bool(file.like and shared.name in file.like.classes)
    is_last = may_be_class and any(path.parent == shared for path in distinct)
    depth = len(shared.parts) - is_last
    pieces = [path.parts[depth:] for path in distinct]
    ids = [unescaped("/".join(each)) for each in pieces]
    names = text_field(ids, "path", is_literal=True, declared="id")
    place = {path: at for at, path in enumerate(distinct)}
    rows = np.array([place[path] for path in paths])
    fields = [
        replace(each, position=at, stored=each.stored[rows], is_named=True)
        for at, each in enumerate([*path_fields(pieces, are_texts), names])
    ]
    return Table(file.name, fields, np.array(lines or rows + 1), True, is_folder=True)


def _holds_texts(file: File, paths: list[Path]) -> bool:
    if file.like or file.options.text:
        return file.like.bag == "words" if file.like else True
    surveyed = paths[:: len(paths) // FILES_SURVEYED + 1]
    return 2 * sum(map(_is_prose, surveyed)) > len(surveyed)


def _is_prose(path: Path) -> bool:
    if is_image_name(path) or path.suffix.lower() in _TABLE_SUFFIXES:
        return False
    with os_errors_as_messages(path), path.open("rb") as file:
        start = file.read(4096).replace(b"\0", b"").decode(errors="ignore")
    has_many_letters = len(set(filter(str.isalpha, start))) > 4  # a picture may be made of one
    return has_many_letters and (words_per_cell([start]) > 1 or start.count(": ") > 2)


def _texts(file: File, paths: list[Path]) -> tuple[Table, Collection[Path]]:
    texts, size = {}, 0
    paths = [path for path in paths if not is_image_name(path)]
    for done, path in enumerate(paths):
        if done % 100 == 0:
            file.progress("Reading texts", done, len(paths))
        content = read_bytes(path)
        limits.check_limit(file.name, size := size + len(content), limits.FILE_BYTES, "bytes")
        try:
            texts[path] = decode(content, str(path), file.options.encoding)
        except InputError:
            if file.options.encoding:
                raise
    if not texts:
        raise InputError(f"{file.name}: the folder holds no texts.")
    unit = file.options.text or ("line" if _are_lists_of_lines(texts) else "file")
    if unit not in ("line", "file"):
        raise InputError(f"{file.name}: for a folder, --text is line or file.")
    rows = [
        (path, line, each)
        for path, text in texts.items()
        for line, each in enumerate(text.split("\n") if unit == "line" else [text], 1)
        if each.strip() or unit == "file"
    ]
    sources, lines, samples = zip(*rows, strict=True)
    table = _table_of_files(file, sources, lines if unit == "line" else (), are_texts=True)
    if unit == "line":
        table.fields.pop()  # a path names no single line
    table.fields.append(text_field(samples, unit, position=len(table.fields), is_named=True))
    other = "file" if unit == "line" else "line"
    table.note(f"Each {unit} is one text", f"--text {other} takes each {other}")
    return table, texts


def _are_lists_of_lines(texts: dict[Path, str]) -> bool:
    """Say whether each line is a sample. Files that are samples are many, or are numbered."""
    if len(texts) > _MOST_FILES_OF_LINES:
        return False
    kinds = {re.sub(r"\d+", "", str(path)) for path in texts}
    is_one_a_folder = len({path.parent for path in texts}) in (1, len(texts))
    are_long = np.median([text.strip().count("\n") + 1 for text in texts.values()]) >= _FEWEST_LINES
    return bool(are_long and ((len(kinds) == len(texts) and is_one_a_folder) or len(texts) <= 4))


def _pictures(file: File, paths: list[Path]) -> tuple[Table, Collection[Path]]:
    reader = file.picture_reader()
    pictures = read_pictures(paths, reader, file.progress)
    if not pictures:
        raise InputError(
            f"{file.name}: the folder holds no pictures or texts. They go in a folder for each "
            "class, or have labels in their names. For a table, name its file."
        )
    table = _table_of_files(file, list(pictures))
    table.pictures, table.ink = list(pictures.values()), reader.ink_met()
    table.remarks += [*reader.title_notes(), *reader.images.notes()]
    return table, pictures


def is_classic(file: File) -> bool:
    return _classic_folders(file) is not None


def _classic_folders(file: File) -> dict[str, Path] | None:
    """Find the 8-detector's train8/ and trainOthers/, and the folders beside them."""
    for folder in dict.fromkeys(path.parent for path in file.inside or ()):
        if folder != file.path and _plain(folder.name) in ("train8", "trainothers"):
            beside = {_plain(path.name): path for path in folder.parent.iterdir() if path.is_dir()}
            if {"train8", "trainothers"} <= beside.keys():
                return beside
    return None


def _plain(name: str) -> str:
    return re.sub("[ _-]", "", name.lower())


def parse_classic(file: File) -> Table:
    """Read the layout in which each picture's folder says: an 8, another digit, or a test."""
    folders, reader = _classic_folders(file) or {}, file.picture_reader()
    reader.only_hash_is_full, reader.images.grid = reader.ink is None, CLASSIC_SHAPE
    pictures, labels, remarks = {}, [], []
    for key, label in _CLASSIC_LABELS.items():
        paths = [path for path in file.inside or () if folders.get(key) in path.parents]
        wanted = [p for p in paths if p.parent == folders[key] and not _DOCUMENT.match(p.name)]
        found = read_pictures(wanted, reader, file.progress)
        if label and not found:
            raise InputError(f"{folders[key]}: the folder holds no pictures.")
        remarks += skipped_note([path for path in paths if path not in found], "no picture")
        faint = [path for path, greys in found.items() if 0 < greys.max() < FULL]
        if faint and (reader.ink is None or reader.ink.only_hash):
            remarks.append(
                f"Only # counts as ink in this layout, and {counted(len(faint), 'picture')} "
                f"in {folders[key].name}, such as {faint[0].name}, had none."
            )
        pictures |= {path: fit_to_grid(p, CLASSIC_SHAPE, str(path)) for path, p in found.items()}
        labels += [label] * len(found)
    names = [f"{path.parent.name}/{path.name}" for path in pictures]
    fields = [
        text_field(labels, "label", is_literal=True, declared="label"),
        text_field(names, "path", position=1, is_literal=True, declared="id"),
    ]
    table = table_of_pictures(file.name, list(pictures.values()), reader.ink_met())
    return replace(table, fields=fields, classic="folders", remarks=remarks)
