"""Sets kept as one file of pictures and one of labels: IDX, and the courses' stacked text."""

import math
import re
import struct
from collections.abc import Iterable
from pathlib import Path

import numpy as np

from .. import limits
from ..dataset import Picture, Values
from ..errors import InputError
from ..files import decode
from ..text import counted
from .ascii import PictureReader
from .batch import Batch
from .emnist import TURNED_UPRIGHT, as_characters, is_emnist
from .glyphs import split_lines, stacked_rows
from .images import is_image_name

_IDX_TYPES = {0x08: "u1", 0x09: "i1", 0x0B: ">i2", 0x0C: ">i4", 0x0D: ">f4", 0x0E: ">f8"}
_TABLE_SUFFIX = re.compile(r"\.(csv|tsv|xlsx?)(\.gz)?$", re.IGNORECASE)
_ROLE_WORDS = re.compile(r"images?|labels?|pictures?|data|idx\d|ubyte|\.gz$|\.txt|[\W_]")


def is_idx(content: bytes) -> bool:
    return len(content) > 3 and content[:2] == b"\0\0" and content[2] in _IDX_TYPES


def is_labels_name(path: Path) -> bool:
    return "label" in path.name.lower()


def find_pairs(files: Iterable[Path]) -> list[tuple[Path, Path]]:
    """(pictures, labels) for each two files whose names differ only in saying which is which."""
    files = [path for path in files if not (_TABLE_SUFFIX.search(path.name) or is_image_name(path))]
    labels = {_set_name(path): path for path in files if is_labels_name(path)}
    if not labels:
        return []
    others = [path for path in files if not is_labels_name(path)]
    return [(path, labels[key]) for path in others if (key := _set_name(path)) in labels]


def distinct_sets(pairs: list[tuple[Path, Path]]) -> list[tuple[Path, Path]]:
    """A file often lies beside its own .gz."""
    return list({labels: (pictures, labels) for pictures, labels in reversed(pairs)}.values())[::-1]


def _set_name(path: Path) -> str:
    return _ROLE_WORDS.sub("", path.name.lower())


def parse_pair(
    pictures: Path, content: bytes, labels: Path, labels_content: bytes, reader: PictureReader
) -> Batch:
    name = str(pictures)
    if is_idx(content):
        stack = _idx_pictures(content, name)
        names = parse_labels(labels_content, str(labels))
        if len(stack) != len(names):
            raise InputError(
                f"{name}: it holds {counted(len(stack), 'picture')}, "
                f"but {labels.name} holds {counted(len(names), 'label')}."
            )
        note = f"The labels of {pictures.name} are in {labels.name}."
        if is_emnist(pictures.name):
            stack, names = stack.transpose(0, 2, 1), as_characters(names, pictures)
            note += f" {TURNED_UPRIGHT}"
    else:
        lines = split_lines(decode(content, name))
        if not lines:
            raise InputError(f"{name}: it is empty.")
        lines = stacked_rows(lines)
        rows = reader.parse_stacked(lines, name)
        names = parse_labels(labels_content, str(labels))
        stack = _unstack(rows, len(lines), len(names), name, labels.name)
        note = (
            f"{pictures.name} is cut into pictures of {counted(stack.shape[1], 'line')}, "
            f"one for each label in {labels.name}."
        )
    return Batch(pictures.name, stack, names, notes=[note])


def parse_labels(content: bytes, name: str) -> list[str]:
    if is_idx(content):
        values = _idx_array(content, name)
        if values.ndim != 1:
            raise InputError(f"{name}: this IDX file holds pictures, not a list of labels.")
        labels = [f"{value:.10g}" for value in values.tolist()]
    else:
        lines = (line.strip(' \t,;"') for line in split_lines(decode(content, name)))
        labels = [line for line in lines if line]
        if len(labels) == 1:
            labels = re.split(r"[\s,;]+", labels[0])
        # A heading: the word itself, or any text above nothing but numbers.
        while len(labels) > 1 and _is_heading(labels[0], labels[-1], labels):
            del labels[0]
    if not labels:
        raise InputError(f"{name}: it holds no labels.")
    return labels


def _is_heading(first: str, last: str, labels: list[str]) -> bool:
    if first.lower() in ("label", "labels", "class"):
        return True
    return last[-1].isdigit() and " " in first and " " not in last and labels.count(first) == 1


def _idx_array(content: bytes, name: str) -> Values:
    item, start = np.dtype(_IDX_TYPES[content[2]]), 4 + 4 * content[3]
    if len(content) < start or not 1 <= content[3] <= 4:
        raise InputError(f"{name}: the IDX header is damaged or cut short.")
    shape = struct.unpack_from(f">{content[3]}I", content, 4)
    limits.check_size(name, shape[0], math.prod(shape[1:]))
    promised, found = math.prod(shape) * item.itemsize, len(content) - start
    if not promised:
        raise InputError(f"{name}: the IDX file holds nothing.")
    if found != promised:
        raise InputError(
            f"{name}: the IDX file is {'cut short' if found < promised else 'too long'}: "
            f"its header promises {counted(promised, 'byte')} of data, and it holds {found:,}."
        )
    return np.frombuffer(content, item, offset=start).reshape(shape)


def _idx_pictures(content: bytes, name: str) -> Picture:
    values = _idx_array(content, name)
    if values.ndim != 3 or values.dtype != np.uint8:
        raise InputError(f"{name}: this IDX file does not hold grey pictures of one byte a pixel.")
    limits.check_limit(name, max(values.shape[1:]), limits.PICTURE_SIDE, "pixels a side")
    return values


def _unstack(rows: Picture, lines: int, count: int, name: str, labels_name: str) -> Picture:
    """Cut `rows` into `count` pictures. Blank lines at the file's end may be lost or extra."""
    inked = np.flatnonzero(rows.any(axis=1))
    used = int(inked[-1]) + 1 if inked.size else lines
    lines = max(lines, len(rows))
    height = math.ceil(used / count)
    if lines % count == 0 and used > lines // count * (count - 1):
        height = lines // count
    reaches_last = used > height * (count - 1) or lines >= height * count
    is_exact = height * count in (lines, lines - 1, len(rows))
    if not reaches_last or height < 2 or _is_miscut(rows[:used], height, is_exact):
        raise InputError(
            f"{name}: its {counted(lines, 'line')} do not make one picture "
            f"for each of the {counted(count, 'label')} in {labels_name}."
        )
    limits.check_limit(name, height, limits.PICTURE_SIDE, "picture rows")
    # Editors add and trim trailing spaces, which must not turn 28 x 28 into 28 x 27.
    is_square = abs(rows.shape[1] - height) <= height // 8 and not rows[:, height:].any()
    width = height if is_square else rows.shape[1]
    stack = np.zeros((count * height, width), np.uint8)
    kept = rows[: count * height, :width]
    stack[: kept.shape[0], : kept.shape[1]] = kept
    return stack.reshape(count, height, width)


def _is_miscut(rows: Picture, height: int, is_exact: bool) -> bool:
    """The wrong number of labels can divide the lines too. Where the cuts fall gives it away."""
    crossed = np.minimum(rows[:-1], rows[1:]).max(axis=1)

    def cuts_ink(step: int, share: float) -> bool:
        cuts = crossed[step - 1 :: step]
        return int(np.count_nonzero(cuts)) > share * len(cuts)

    side = rows.shape[1]
    squares_fit = len(rows) > 3 * side and crossed.any() and not cuts_ink(side, 0.05)
    if squares_fit and height != side and (height % side == 0 or cuts_ink(height, 0.05)):
        return True
    return not is_exact and cuts_ink(height, 0.5)
