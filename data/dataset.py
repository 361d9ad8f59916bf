"""Labelled samples, whatever they were read from."""

from dataclasses import dataclass, replace
from enum import IntEnum
from typing import Any, Literal

import numpy as np
from numpy.typing import NDArray

from .schema import Column, Guess, Ink, Layout, Schema
from .text import printable

Floats = NDArray[np.float64]
Indices = NDArray[np.intp]
Values = NDArray[Any]
Matrix = Any  # a SciPy csr_array, whose module is slow to import
Picture = NDArray[np.uint8]  # rows x columns of grey: 0 is blank, 255 is full ink
Shades = NDArray[np.floating]  # rows x columns of an image, from 0 to 1
LabelType = Literal["str", "int", "float", "bool"]  # what the labels were, if given from Python


class Part(IntEnum):
    TRAIN = 0
    VALIDATION = 1
    TEST = 2


def reach_of(numbers: Values) -> tuple[float, float]:
    """Return the least and greatest magnitude, rounded so that no sample's value is given away."""
    sizes = np.abs(numbers[np.isfinite(numbers)]).clip(max=1e308, dtype=np.float64)
    return (float(f"{sizes.min():.0e}"), float(f"{sizes.max():.0e}")) if sizes.size else (0.0, 0.0)


@dataclass(frozen=True, eq=False)
class Dataset:
    """Samples as the source gave them. Filling, scaling and splitting are the engine's work.

    `values` has one row per sample: a picture's greys row by row (uint8), or a table's cells
    (float64, nan where missing), one sentence, or a row of a sparse `Matrix`. `labels` are
    positions in `classes`; of two classes, the second is the positive one. New data for a model has
    -1 where a sample has no label. Every name has been through `printable`.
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
    ids: Values | None = None  # numbers or texts, where the source names its samples
    guesses: tuple[Guess, ...] = ()
    remarks: tuple[str, ...] = ()  # on what a careful reader would point out
    layout: Layout | None = None
    classic: Literal["folders", "features"] | None = None  # the 8-detector's own formats
    unlabelled: tuple[tuple[str, Picture], ...] = ()  # the classic layout's test/ pictures
    ink: Ink | None = None  # where the pictures were read from ASCII art
    label_type: LabelType = "str"

    from_test_file: int = 0  # how many of the last samples, as they were read
    keys: Indices | None = None  # see `sample_keys`; None while every sample is in its own place
    changed: frozenset[int] = frozenset()  # the keys of the pictures that the user has changed

    @property
    def schema(self) -> Schema:
        return Schema(self.classes, self.columns, self.shape, self.layout, self.ink)

    @property
    def targets(self) -> tuple[str, ...]:
        """Name the columns that each have an output unit, if the classes are their patterns."""
        return self.layout.targets(self.classes) if self.layout else ()

    @property
    def listed_classes(self) -> list[int]:
        """List the classes to report. Patterns of targets that no sample has are left out."""
        return np.unique(self.labels).tolist() if self.targets else list(range(len(self.classes)))

    @property
    def notes(self) -> tuple[str, ...]:
        """Give a sentence for each guess and each remark."""
        return *(guess.note for guess in self.guesses), *self.remarks

    def id_of(self, sample: int) -> str | None:
        if self.ids is None:
            return None
        name = self.ids[sample]
        return printable(name) if isinstance(name, str) else f"{name:.15g}"

    def with_remark(self, remark: str) -> "Dataset":
        return replace(self, remarks=(*self.remarks, remark))

    @property
    def sample_keys(self) -> Indices:
        """Give each sample's place as it was read, or a negative number if it was added."""
        return np.arange(len(self)) if self.keys is None else self.keys

    def only(self, samples: Indices) -> "Dataset":
        if len(samples) == len(self):
            return self
        names = self.sample_names and tuple(self.sample_names[at] for at in samples)
        return replace(
            self,
            values=self.values[samples],
            labels=self.labels[samples],
            parts=None if self.parts is None else self.parts[samples],
            sample_names=names,
            ids=None if self.ids is None else self.ids[samples],
            keys=self.sample_keys[samples],
        )

    def __len__(self) -> int:
        return len(self.labels)

    @property
    def number_columns(self) -> list[int]:
        return [at for at, each in enumerate(self.columns) if not (each.categories or each.bag)]

    @property
    def is_plane(self) -> bool:
        """Say whether each sample is a point with two coordinates."""
        return len(self.columns) == 2 and not any(each.categories for each in self.columns)

    @property
    def bag(self) -> str:
        return self.columns[0].bag if self.columns else ""

    @property
    def input_kind(self) -> str:
        """Name the kind of inputs, which decides the settings that suit the data."""
        return "pictures" if self.shape else self.bag or "columns"

    def picture(self, sample: int) -> Picture:
        assert self.shape is not None
        return self.values[sample].reshape(self.shape)

    def class_counts(self) -> dict[str, int]:
        counts = np.bincount(self.labels, minlength=len(self.classes))
        return {self.classes[label]: int(counts[label]) for label in self.listed_classes}
