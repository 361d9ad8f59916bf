"""Labelled samples, whatever they were read from."""

from dataclasses import dataclass
from enum import IntEnum
from typing import Any, Literal

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.float64]
Indices = NDArray[np.intp]
Values = NDArray[Any]
Picture = NDArray[np.uint8]  # rows x columns of grey: 0 is blank, 255 is full ink


class Part(IntEnum):
    TRAIN = 0
    VALIDATION = 1
    TEST = 2


@dataclass(frozen=True)
class Column:
    """One column of a table. A text column's values are positions in `categories`."""

    name: str
    categories: tuple[str, ...] = ()


def numbered_columns(count: int) -> tuple[Column, ...]:
    return tuple(Column(f"x{number}") for number in range(1, count + 1))


@dataclass(frozen=True)
class ReadOptions:
    """The user's overrides of a table reader's guesses. Columns go by name or number from 1."""

    label: str | None = None
    drop: tuple[str, ...] = ()
    use: tuple[str, ...] = ()  # columns to keep although they look like ids
    header: bool | None = None
    separator: str | None = None
    decimal: str | None = None
    sheet: str | None = None


@dataclass(frozen=True)
class TableLayout:
    """How a table file was understood, for the preview in which the user can change it."""

    names: tuple[str, ...]  # every column that holds anything, in file order
    head: tuple[tuple[str, ...], ...]  # the first few data rows, as text
    has_header: bool
    label: str | None  # None where it could not be guessed
    left_out: tuple[str, ...]


@dataclass(frozen=True, eq=False)
class Dataset:
    """Samples as the source gave them. Filling, scaling and splitting are the engine's work.

    `values` has one row per sample: a picture's greys row by row (uint8), or a table's cells
    (float64, nan where missing). `labels` are positions in `classes`; of two classes, the second
    is the positive one. Every name has been through `printable`.
    """

    name: str
    values: Values
    labels: Indices
    classes: tuple[str, ...]
    kind: Literal["table", "pictures", "bits"] = "table"
    columns: tuple[Column, ...] = ()  # empty for pictures
    shape: tuple[int, int] | None = None  # rows and columns of a picture
    parts: NDArray[np.int8] | None = None  # a Part per sample, where the source has its own split
    sample_names: tuple[str, ...] = ()  # file names, where each sample is a file
    notes: tuple[str, ...] = ()  # each guess that the reader made, as a sentence
    layout: TableLayout | None = None
    classic: Literal["folders", "features"] | None = None  # the 8-detector's own formats
    unlabelled: tuple[tuple[str, Picture], ...] = ()  # the classic layout's test/ pictures

    def __len__(self) -> int:
        return len(self.labels)

    @property
    def is_plane(self) -> bool:
        """Whether each sample is a point: two numbers."""
        return len(self.columns) == 2 and not any(each.categories for each in self.columns)

    def picture(self, sample: int) -> Picture:
        assert self.shape is not None
        return self.values[sample].reshape(self.shape)

    def class_counts(self) -> dict[str, int]:
        counts = np.bincount(self.labels, minlength=len(self.classes))
        return dict(zip(self.classes, counts.tolist(), strict=True))
