"""EMNIST looks like MNIST, but has rows and columns swapped, and numbers for its letters."""

import re
from pathlib import Path

from ..dataset import Picture
from ..files import read_text

TURNED_UPRIGHT = "EMNIST stores its pictures transposed, so they are turned upright."
_SIDE = 28
_MAPPED = re.compile(r"^(\d+) +(\d{2,3})\b", re.MULTILINE)


def is_emnist(file_name: str) -> bool:
    return bool(re.search("(?<![a-z])emnist", file_name.lower()))


def upright_rows(rows: Picture, name: str, notes: list[str]) -> Picture:
    """A table's rows of pixels, since EMNIST is handed out as CSV too."""
    if rows.shape[1] != _SIDE**2 or not is_emnist(Path(name).name):
        return rows
    notes.append(TURNED_UPRIGHT)
    return rows.reshape(-1, _SIDE, _SIDE).transpose(0, 2, 1).reshape(rows.shape)


def mapping_file(pictures: Path) -> Path:
    return pictures.with_name(f"{re.split('-train|-test', pictures.name)[0]}-mapping.txt")


def as_characters(labels: list[str], pictures: Path) -> list[str]:
    """By the mapping file beside the pictures, if there is one."""
    if not (mapping := mapping_file(pictures)).is_file():
        return labels
    characters = {label: chr(int(code)) for label, code in _MAPPED.findall(read_text(mapping))}
    return [characters.get(label, label) for label in labels]
