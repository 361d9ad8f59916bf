"""MNIST's own files. EMNIST has them too, with rows and columns swapped and numbers for letters."""

import math
import re
import struct
from pathlib import Path

import numpy as np

from .. import limits
from ..dataset import Values
from ..errors import InputError
from ..field import text_field
from ..files import read_text
from ..infer.picture_shape import TURNED_UPRIGHT, is_emnist
from ..table import Table, table_of, table_of_pictures
from ..text import counted
from . import File

_IDX_TYPES = {0x08: "u1", 0x09: "i1", 0x0B: ">i2", 0x0C: ">i4", 0x0D: ">f4", 0x0E: ">f8"}
_MAPPED = re.compile(r"^(\d+) +(\d{2,3})\b", re.MULTILINE)


def is_idx(file: File) -> bool:
    content = file.content
    return len(content) > 3 and content[:2] == b"\0\0" and content[2] in _IDX_TYPES


def parse_idx(file: File) -> Table:
    """A file holds either pictures or their labels."""
    values = _idx_array(file.content, file.name)
    if values.ndim == 1:
        labels = _as_characters([f"{value:.10g}" for value in values.tolist()], file.path)
        return table_of(file.name, [text_field(labels, is_literal=True)], None)
    if values.ndim != 3 or values.dtype != np.uint8:
        raise InputError(
            f"{file.name}: this IDX file does not hold grey pictures of one byte a pixel."
        )
    limits.check_limit(file.name, max(values.shape[1:]), limits.PICTURE_SIDE, "pixels a side")
    table = table_of_pictures(file.name, values)
    if is_emnist(file.path.name):
        table.pictures = values.transpose(0, 2, 1)
        table.note(TURNED_UPRIGHT)
    return table


def _as_characters(labels: list[str], path: Path) -> list[str]:
    """Turn labels into characters by EMNIST's mapping file, if there is one beside them."""
    mapping = path.parent / f"{re.split('-train|-test', path.name)[0]}-mapping.txt"
    if not (is_emnist(path.name) and mapping.is_file()):
        return labels
    characters = {label: chr(int(code)) for label, code in _MAPPED.findall(read_text(mapping))}
    return [characters.get(label, label) for label in labels]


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
