"""Tells a file's format from its content. No other module does so."""

import re
from contextlib import suppress
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import NamedTuple, NoReturn

from .classic import looks_like_weights
from .dataset import Part
from .errors import InputError
from .files import STANDARD_INPUT, display_name, os_errors_as_messages, read_bytes
from .formats import (
    File,
    Format,
    arff,
    arrays,
    ascii_art,
    folder,
    idx,
    json_records,
    label_list,
    libsvm,
    matlab,
    sentences,
    workbook,
)
from .formats.delimited import parse_delimited
from .infer.checks import NAME_THE_INPUTS
from .infer.paths import part_named
from .join_labels import LabelsFile
from .labels_file import files_beside, for_training, labels_among, named_as_labels
from .pictures.ascii import LARGEST_FILE
from .progress import Progress, silent
from .schema import ReadOptions, Schema
from .table import Table
from .text import printable, skipped_note

_RUN_START = re.compile(rb'\{\s*"format": "perceptron-tui run"')
_RUN_KEYS = (b'"settings"', b'"position"', b'"history"', b'"edits"')
_MOST_DATA_FILES = 40  # in a folder whose files each hold many samples
_MOST_OTHER_FILES = 3  # outside the folders that hold those


def _is_run(file: File) -> bool:
    """Say whether it is a run file, even one that was cut short before it could say so."""
    head = file.utf8[:4096].lstrip(b"\xef\xbb\xbf \t\r\n")
    is_stub = len(file.utf8) < 100 and b"[" not in head and head.count(b"}") < 2 and not file.like
    return head.startswith(b"{") and (
        is_stub or b'"perceptron-tui run"' in head or all(key in file.utf8 for key in _RUN_KEYS)
    )


def _is_weights(file: File) -> bool:
    start = file.utf8[:LARGEST_FILE].decode("utf-8-sig", "ignore")
    return not file.like and looks_like_weights(start)


def _refuse_labels(file: File) -> NoReturn:
    raise InputError(f"{file.name}: these look like labels, with no inputs. {NAME_THE_INPUTS}")


_NUMPY = Format("NumPy", arrays.is_numpy, arrays.parse_numpy, is_text=False, has_sheets=True)
_MATLAB = Format("MATLAB", matlab.is_matlab, matlab.parse_matlab, is_text=False, has_sheets=True)
_WORKBOOK = Format(
    "workbook", workbook.is_workbook, workbook.parse_workbook, is_text=False, has_sheets=True
)
_IDX = Format("IDX", idx.is_idx, idx.parse_idx, "pictures", is_text=False)
_JSON = Format("JSON", json_records.is_json, json_records.parse_json, has_sheets=True)
_DELIMITED = Format("delimited text", lambda _: True, parse_delimited)

# The first that matches is used.
FORMATS = (
    Format("classic folders", folder.is_classic, folder.parse_classic, is_text=False),
    Format("folder", folder.is_folder, folder.parse_folder, is_text=False),
    _NUMPY,
    _MATLAB,
    _WORKBOOK,
    _IDX,
    Format("image", ascii_art.is_image_file, ascii_art.parse_image, "pictures", is_text=False),
    Format("run file", _is_run, None, "run"),
    _JSON,
    Format("Octave's text", matlab.is_octave_text, matlab.parse_octave_text, has_sheets=True),
    Format("ARFF", arff.is_arff, arff.parse_arff),
    Format("weights.csv", _is_weights, None, "weights"),
    Format("labels alone", label_list.is_labels_alone, _refuse_labels),
    Format("one text", sentences.is_one_text, sentences.parse_one_text),
    Format("sentences", sentences.has_bare_sentences, sentences.parse_bare_sentences),
    Format("LIBSVM", libsvm.is_libsvm, libsvm.parse_libsvm),
    Format("ASCII art", ascii_art.is_ascii_art, ascii_art.parse_ascii_art, "pictures"),
    Format("labelled sentences", sentences.has_labels, sentences.parse_labelled),
    _DELIMITED,
)
_LABEL_LIST = Format("list of labels", label_list.is_label_list, label_list.parse_label_list)
_LABELS_FORMATS = (_NUMPY, _MATLAB, _WORKBOOK, _IDX, _JSON, _LABEL_LIST, _DELIMITED)


class Detected(NamedTuple):
    file: File
    format: Format
    part: Part | None = None  # where a folder has a file for each part
    remarks: tuple[str, ...] = ()  # on that folder

    def parse(self) -> Table:
        file, format = self.file, self.format
        assert format.parse is not None
        if file.options.sheet is not None and not format.has_sheets:
            raise InputError(f"{file.name}: --sheet is for workbooks, and this is not one.")
        table = format.parse(file)
        table.remarks += self.remarks
        if format.is_text:
            table.encoding = file.encoding
            table.guesses[:0] = file.encoding_guesses
        return table

    def with_options(self, options: ReadOptions) -> "Detected":
        """Detect the same bytes again, as they may be of another format under these options."""
        file = self.file
        labels = file.labels
        if options.labels != labels.named:
            labels = labels_file(file.path, options)
        file = replace(file, options=options, labels=labels)
        return self._replace(file=file, format=_format_of(file, FORMATS))


def detect(
    path: Path,
    options: ReadOptions = ReadOptions(),  # noqa: B008 - frozen
    like: Schema | None = None,
    progress: Progress = silent,
    content: bytes | None = None,
) -> list[Detected]:
    """Return the file with its format, or the files that a folder of whole sets stands for.

    `content` is read in place of the file's own.
    """
    labels = labels_file(path if content is None else None, options)
    file = File(path, display_name(path), content or b"", options, labels, like, progress)
    if content is None and _is_folder(path):
        file = replace(file, inside=folder.files_inside(path, progress))
        return _data_files(file) or [Detected(file, _format_of(file, FORMATS))]
    if content is None:
        if pictures := _pictures_labelled_by(file):
            return [pictures]
        progress(f"Reading {printable(path.name)}", 0, 0)
        file = replace(file, content=_content(path))
    if not file.content:
        raise InputError(f"{file.name}: it is empty.")
    return [Detected(file, _format_of(file, FORMATS))]


def _is_folder(path: Path) -> bool:
    with os_errors_as_messages(path):
        return path != STANDARD_INPUT and path.is_dir()


def _content(path: Path) -> bytes:
    """A run file is told from its start, since it may be larger than data is allowed to be."""
    with os_errors_as_messages(path):
        if path != STANDARD_INPUT and path.is_file():
            with path.open("rb") as opened:
                if _RUN_START.match(start := opened.read(64)):
                    return start
    return read_bytes(path)


def _format_of(file: File, formats: tuple[Format, ...]) -> Format:
    """Naming a separator says that a text is delimited."""
    possible = (f for f in formats if not (f.is_text and f.parse and file.options.separator))
    return next((each for each in possible if each.matches(file)), _DELIMITED)


def labels_file(inputs: Path | None, options: ReadOptions) -> LabelsFile:
    parse = partial(_parse_labels, ReadOptions(encoding=options.encoding))
    return LabelsFile(inputs, options.labels, parse)


def _parse_labels(options: ReadOptions, path: Path) -> Table:
    file = File(path, display_name(path), read_bytes(path), options, labels_file(None, options))
    table = Detected(file, _format_of(file, _LABELS_FORMATS)).parse()
    if not table.fields:
        raise InputError(f"{file.name}: it holds inputs, not a list of labels.")
    return table


def _pictures_labelled_by(file: File) -> Detected | None:
    """Naming the labels of a file of pictures is as good as naming the pictures."""
    path = file.path
    for other in files_beside(path) if named_as_labels([path]) and not file.options.labels else ():
        if other.is_file() and labels_among(other, [path]) and not named_as_labels([other]):
            with suppress(InputError):
                (found,) = detect(other, file.options, file.like, file.progress)
                return found if found.format.holds == "pictures" else None
    return None


def _data_files(file: File) -> list[Detected]:
    """In a folder of inputs and labels, find the table to train on or each part's pictures."""
    paths = file.inside or ()
    if len(paths) > _MOST_DATA_FILES:
        return []
    pairs: dict[Path, Path] = {}  # by their labels, since a file often lies beside its own .gz
    for path in paths:
        beside = [other for other in paths if other.parent == path.parent]
        if labels := labels_among(path, beside):
            pairs.setdefault(labels.with_name(labels.name.removesuffix(".gz")), path)
    found = [detect(path, file.options, file.like, file.progress)[0] for path in pairs.values()]
    found = [each for each in found if _holds_many_samples(each)]
    if not found:
        for path in paths:
            if "ubyte" in path.name:  # without its partner
                return detect(path, file.options, file.like, file.progress)
        return []
    names = ["/".join(each.file.path.relative_to(file.path).parts) for each in found]
    parts = [part_named(Path(name).name) or part_named(name) or Part.TRAIN for name in names]
    are_pictures = all(each.format.holds == "pictures" for each in found)
    folders = {each.file.path.parent for each in found}
    if sum(path.parent not in folders for path in paths) > _MOST_OTHER_FILES:
        raise InputError(f"{file.name}: it holds whole sets. Name one, such as {min(folders)}.")
    if are_pictures and len(set(parts)) == len(parts):
        found = [each._replace(part=part) for each, part in zip(found, parts, strict=True)]
        found.sort(key=lambda each: each.part or 0)
    elif not are_pictures and (name := for_training(names)):
        found = [found[names.index(name)]]
    else:
        raise InputError(
            f"{file.name}: it holds several sets ({', '.join(names[:4])}). Name one of the files."
        )
    sources = [path for each in found for path in (each.file.path, each.file.labels.path) if path]
    used = {path.name.removesuffix(".gz") for path in sources}
    others = [path for path in paths if path.name.removesuffix(".gz") not in used]
    remarks = skipped_note(others, "not part of this set (--test names one to test on)")
    return [*found[:-1], found[-1]._replace(remarks=tuple(remarks))]


def _holds_many_samples(found: Detected) -> bool:
    """x1.txt and y1.txt may instead be pictures of two letters, or two short texts."""
    labels = found.file.labels
    if not found.format.parse or not labels.path or ascii_art.is_image_file(found.file):
        return False
    if found.format.holds == "pictures" and found.format.is_text:
        return bool(named_as_labels([labels.path]))
    return labels.count is not None or not found.format.is_text
