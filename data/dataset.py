"""Labelled samples, whatever they were read from."""

from dataclasses import dataclass, replace
from enum import IntEnum
from typing import Any, Literal

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.float64]
Indices = NDArray[np.intp]
Values = NDArray[Any]
Picture = NDArray[np.uint8]  # rows x columns of grey: 0 is blank, 255 is full ink
Shades = NDArray[np.floating]  # rows x columns of an image, from 0 to 1
LabelType = Literal["str", "int", "float", "bool"]  # what the labels were, if given from Python


class Part(IntEnum):
    TRAIN = 0
    VALIDATION = 1
    TEST = 2


@dataclass(frozen=True)
class Column:
    """One column of a table. A text column's values are positions in `categories`."""

    name: str
    categories: tuple[str, ...] = ()
    decimal: str = ""  # its decimal mark, if the table showed one
    units: tuple[str, ...] | None = None  # such as kg, $ or %; "" for none; None if unknown
    reach: tuple[float, float] = (0.0, 0.0)  # roughly, the least and the greatest magnitude
    # A bag is a dataset's only column, and each of its cells is a text that gives many inputs:
    # a sentence, or LIBSVM's index:value pairs.
    bag: Literal["", "words", "pairs"] = ""
    indices: tuple[int, int] = (0, 0)  # the first and the last, of pairs
    names: tuple[str, ...] = ()  # of the features that pairs stand for, if the file gave them


def reach_of(numbers: Values) -> tuple[float, float]:
    """To one digit, so that a model does not give away a sample's value."""
    sizes = np.abs(numbers[np.isfinite(numbers)]).clip(max=1e308, dtype=np.float64)
    return (float(f"{sizes.min():.0e}"), float(f"{sizes.max():.0e}")) if sizes.size else (0.0, 0.0)


@dataclass(frozen=True)
class Ink:
    """What the characters of a set of ASCII pictures stand for."""

    full: str = ""
    light: str = ""
    blank: str = ""
    only_hash: bool = False  # beside #, any other ink is light, as in the classic layout
    images: str = ""  # if they were image files: "dark" or "light" ink, or "greys" with no paper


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
    first_index: int | None = None  # of LIBSVM rows for a trained model: 0 or 1
    encoding: str | None = None
    text: str | None = None  # the column of sentences
    dense: bool = False  # no column is a bag
    labels: str | None = None  # the file that holds them, if it is another
    shape: str | None = None  # of each picture, as rows x columns

    @property
    def needs_columns(self) -> bool:
        """Whether sparse rows have to be written out in full."""
        return bool(self.dense or self.drop or self.use or self.shape)


@dataclass(frozen=True)
class TableLayout:
    """How a table file was understood, for the preview in which the user can change it."""

    names: tuple[str, ...]  # every column that holds anything, in file order
    head: tuple[tuple[str, ...], ...]  # the first few data rows, as text
    has_header: bool
    label: str | None  # None where it could not be guessed
    left_out: tuple[str, ...]
    full_ink: int = 0  # in a table of pixels, the value that stands for it
    one_hot: tuple[str, ...] = ()  # the columns that the label is made of, if it has several


@dataclass(frozen=True, eq=False)
class Dataset:
    """Samples as the source gave them. Filling, scaling and splitting are the engine's work.

    `values` has one row per sample: a picture's greys row by row (uint8), or a table's cells
    (float64, nan where missing), or a bag's one text. `labels` are positions in `classes`; of two
    classes, the second is the positive one. Every name has been through `printable`.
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
    ink: Ink | None = None  # where the pictures were read from ASCII art
    label_type: LabelType = "str"

    from_test_file: int = 0  # how many of the last samples, as they were read
    keys: Indices | None = None  # see `sample_keys`; None while every sample is in its own place
    changed: frozenset[int] = frozenset()  # the keys of the pictures that the user has changed

    @property
    def sample_keys(self) -> Indices:
        """Each sample's place as it was read, or a negative number if the user added it."""
        return np.arange(len(self)) if self.keys is None else self.keys

    def only(self, samples: Indices) -> "Dataset":
        if len(samples) == len(self):
            return self
        return replace(
            self,
            values=self.values[samples],
            labels=self.labels[samples],
            parts=None if self.parts is None else self.parts[samples],
            sample_names=tuple(self.sample_names[at] for at in samples)
            if self.sample_names
            else (),
            keys=self.sample_keys[samples],
        )

    def __len__(self) -> int:
        return len(self.labels)

    @property
    def number_columns(self) -> list[int]:
        return [at for at, each in enumerate(self.columns) if not (each.categories or each.bag)]

    @property
    def is_plane(self) -> bool:
        """Whether each sample is a point: two numbers."""
        return len(self.columns) == 2 and not any(each.categories for each in self.columns)

    @property
    def bag(self) -> str:
        return self.columns[0].bag if self.columns else ""

    @property
    def input_kind(self) -> str:
        """Data of another kind needs other settings."""
        return "pictures" if self.shape else self.bag or "columns"

    def picture(self, sample: int) -> Picture:
        assert self.shape is not None
        return self.values[sample].reshape(self.shape)

    def class_counts(self) -> dict[str, int]:
        counts = np.bincount(self.labels, minlength=len(self.classes))
        return dict(zip(self.classes, counts.tolist(), strict=True))
