"""The 8-detector's own files: features.csv and weights.csv."""

import math
import re
from pathlib import Path

import numpy as np

from . import limits
from .dataset import Dataset, Floats
from .errors import InputError
from .files import atomic_writer, write_text
from .pictures.ascii import FULL_FROM
from .pictures.glyphs import split_lines
from .pictures.grid import fit_to_grid

CLASSIC_SHAPE = (20, 30)
CLASSIC_CLASSES = ("not 8", "8")
_PIXELS = math.prod(CLASSIC_SHAPE)
_FEATURE_NAMES = tuple(map(str, range(_PIXELS)))
_NUMBER = re.compile(r"[+-]?([0-9]+[.,]?[0-9]*|[.,][0-9]+)(e[+-]?[0-9]+)?", re.IGNORECASE)


def write_features(path: Path, dataset: Dataset) -> None:
    """Full ink is 1. The label is +1 for the class `8`, or else for the second of two classes."""
    if dataset.shape is None:
        raise InputError(f"{dataset.name}: features.csv holds pictures, and this is a table.")
    if "8" not in dataset.classes and len(dataset.classes) != 2:
        raise InputError(f"{dataset.name}: features.csv needs two classes, or one named 8.")
    positive = dataset.classes.index("8") if "8" in dataset.classes else 1
    with atomic_writer(path) as file:
        file.write(",".join((*_FEATURE_NAMES, "LABEL\n")))
        for sample, label in enumerate(dataset.labels):
            name = dataset.sample_names[sample] if dataset.sample_names else f"sample {sample}"
            grid = fit_to_grid(dataset.picture(sample), CLASSIC_SHAPE, f"{dataset.name}, {name}")
            bits = ((grid >= FULL_FROM) + np.uint8(ord("0"))).tobytes().decode()
            file.write(f"{','.join(bits)},{1 if label == positive else -1}\n")


def write_weights(path: Path, bias: float, weights: Floats) -> None:
    write_text(path, weights_text(bias, weights))


def weights_text(bias: float, weights: Floats) -> str:
    numbers = [float(bias), *map(float, np.ravel(weights))]
    return "0\n" + "".join(f"{number!r}\n" for number in numbers)


def parse_weights(text: str, name: str) -> tuple[float, Floats]:
    cells = _column_of_numbers(text)
    if len(cells) < 3 or not _has_weights_header(cells):
        raise InputError(
            f"{name}: this is not a weights.csv, which is one column: "
            "the header 0, the bias, then the weights."
        )
    numbers = []
    for line, cell in cells[1:]:
        if not _NUMBER.fullmatch(cell) or not math.isfinite(number := _number(cell)):
            raise InputError(f"{name}, line {line}: '{cell[:40]}' is not a finite number.")
        numbers.append(number)
    bias, *weights = numbers
    if len(weights) == _PIXELS + 1 and weights[-1] == 0:
        weights.pop()
    limits.check_limit(name, len(weights), limits.FEATURES, "weights")
    return bias, np.array(weights)


def looks_like_weights(text: str) -> bool:
    """Say whether this is a weights.csv, even a damaged one, whose reader then names the line."""
    if not _column_of_numbers(text[:10_000]):  # spares a large table a reading line by line
        return False
    cells = _column_of_numbers(text)
    if len(cells) < 3 or not _has_weights_header(cells):
        return False
    numbers = [cell for _, cell in cells if _NUMBER.fullmatch(cell)]
    # Nothing but digits is a list of labels, or a picture of zeros and ones.
    return 2 * len(numbers) > len(cells) and (
        len(cells) - _PIXELS in (2, 3) or not all(map(str.isdigit, numbers))
    )


def _column_of_numbers(text: str) -> list[tuple[int, str]]:
    """List each line and its cell from the first number on, without a spreadsheet's padding."""
    cells = [(n, line.strip(" \t,;|\"'")) for n, line in enumerate(split_lines(text), start=1)]
    start = next((n for n, cell in cells[:20] if _NUMBER.fullmatch(cell)), len(cells) + 1)
    return [(n, cell) for n, cell in cells[start - 1 :] if cell]


def _has_weights_header(cells: list[tuple[int, str]]) -> bool:
    # A spreadsheet may format the header like the numbers, but `0,0` also starts many a table.
    header = cells[0][1]
    return header == "0" or (_number(header) == 0 and len(cells) - _PIXELS in (2, 3))


def _number(cell: str) -> float:
    return float(cell.replace(",", "."))
