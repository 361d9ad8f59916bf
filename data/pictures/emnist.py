"""EMNIST looks like MNIST, but has rows and columns swapped, and numbers for its letters."""

import re
from pathlib import Path

from ..files import read_text

TURNED_UPRIGHT = "EMNIST stores its pictures transposed, so they are turned upright."
_MAPPED = re.compile(r"^(\d+) +(\d{2,3})\b", re.MULTILINE)


def is_emnist(file_name: str) -> bool:
    return bool(re.search("(?<![a-z])emnist", file_name.lower()))


def mapping_file(pictures: Path) -> Path:
    return pictures.with_name(f"{re.split('-train|-test', pictures.name)[0]}-mapping.txt")


def as_characters(labels: list[str], pictures: Path) -> list[str]:
    """By the mapping file beside the pictures, if there is one."""
    if not (mapping := mapping_file(pictures)).is_file():
        return labels
    characters = {label: chr(int(code)) for label, code in _MAPPED.findall(read_text(mapping))}
    return [characters.get(label, label) for label in labels]
