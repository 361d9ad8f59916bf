"""How a file's contents become samples: what the user says, what is guessed, and the outcome."""

import re
from dataclasses import dataclass
from functools import cache
from itertools import product
from typing import Any, Literal, NamedTuple

from . import limits
from .errors import InputError

Shape = tuple[int, int]  # the rows and columns of a picture


@dataclass(frozen=True)
class ReadOptions:
    """The user's overrides of the guesses. A column goes by its name, or its number from 1."""

    label: str | None = None
    drop: tuple[str, ...] = ()
    use: tuple[str, ...] = ()  # columns to keep although they look like ids
    header: bool | None = None
    separator: str | None = None
    decimal: str | None = None
    sheet: str | None = None
    first_index: int | None = None  # of LIBSVM rows for a trained model: 0 or 1
    encoding: str | None = None
    text: str | None = None  # the column of sentences; in a folder, `line` or `file`
    dense: bool = False  # no column is read as words, and no row is kept sparse
    labels: str | None = None  # the file that holds them, if it is another
    shape: str | None = None  # of each picture, as rows x columns
    match_case: bool | None = None  # whether `A` and `a` are different values
    targets: str | None = None  # columns that are each the target of one output unit

    @property
    def needs_columns(self) -> bool:
        """Say whether sparse rows have to be written out in full."""
        return bool(self.dense or self.drop or self.use or self.shape or self.targets)

    @property
    def names_label(self) -> bool:
        """Say whether the user has named the columns that hold the answers."""
        return bool(self.label or self.targets)

    @property
    def picture_shape(self) -> Shape | None:
        if not self.shape:
            return None
        match = re.fullmatch(r"\s*([1-9]\d{0,5})\s*[xX×*, ]\s*([1-9]\d{0,5})\s*", self.shape)
        if not match:
            raise InputError(f"--shape is rows x columns, such as 7x5, not '{self.shape[:40]}'.")
        shape = int(match[1]), int(match[2])
        limits.check_limit("--shape", max(shape), limits.PICTURE_SIDE, "pixels a side")
        return shape


class Guess(NamedTuple):
    """Something that the file did not say, why it was taken to be so, and how to say otherwise."""

    value: Any
    reason: str  # a sentence, without its full stop
    override: str = ""  # such as "--label picks another"

    @property
    def note(self) -> str:
        return f"{self.reason} ({self.override})." if self.override else f"{self.reason}."


@dataclass(frozen=True)
class Column:
    """One input column, with its notation. A text column's values are positions in `categories`."""

    name: str
    categories: tuple[str, ...] = ()
    decimal: str = ""  # its decimal mark, if the table showed one
    units: tuple[str, ...] | None = None  # such as kg, $ or %; "" for none; None if unknown
    reach: tuple[float, float] = (0.0, 0.0)  # roughly, the least and the greatest magnitude
    # A bag is a dataset's only column, and gives many inputs: the words of a sentence, or a sparse
    # row's index:value pairs.
    bag: Literal["", "words", "pairs"] = ""
    indices: tuple[int, int] = (0, 0)  # the first and the last, of pairs
    names: tuple[str, ...] = ()  # of the features that pairs stand for, if the file gave them
    commonest: tuple[int, ...] = ()  # of those indices, which show where new rows count from


def numbered_columns(count: int) -> tuple[Column, ...]:
    return tuple(Column(f"x{number}") for number in range(1, count + 1))


@dataclass(frozen=True)
class Ink:
    """What the characters of a set of ASCII pictures stand for."""

    full: str = ""
    light: str = ""
    blank: str = ""
    only_hash: bool = False  # beside #, any other ink is light, as in the classic layout
    images: str = ""  # if they were image files: "dark" or "light" ink, or "greys" with no paper
    is_drawn: bool = False  # some were art that is read as it looks


@dataclass(frozen=True)
class Layout:
    """The role of each column of a table, or of each piece of the paths in a folder."""

    names: tuple[str, ...]  # every column that holds anything, in file order
    head: tuple[tuple[str, ...], ...]  # the first few rows, for the preview
    has_header: bool
    label: str | None  # None where it could not be guessed
    left_out: tuple[str, ...]
    full_ink: int = 0  # in a table of pixels, the value that stands for it
    one_hot: tuple[str, ...] = ()  # the columns that the label is made of, if it has several
    id: str | None = None  # the column, among those left out, that names each row
    encoding: str = "utf-8"
    is_folder: bool = False
    labels_by_id: bool = False  # if so, the same labels file may serve a test set
    target_values: tuple[str, ...] = ()  # no and yes, where each of `one_hot` is a unit's target

    def targets(self, classes: tuple[str, ...]) -> tuple[str, ...]:
        """Name the output units' columns, unless `classes` are no longer their patterns."""
        is_whole = self.target_values and classes == patterns(self.target_values, len(self.one_hot))
        return self.one_hot if is_whole else ()


@cache
def patterns(values: tuple[str, ...], targets: int) -> tuple[str, ...]:
    """List the classes that several targets make. A class's position in binary is its pattern."""
    return tuple(map(" ".join, product(values, repeat=targets)))


class Schema(NamedTuple):
    """All that a model has to know of its training data in order to read new data alike."""

    classes: tuple[str, ...]
    columns: tuple[Column, ...] = ()  # empty for pictures
    shape: Shape | None = None
    layout: Layout | None = None
    ink: Ink | None = None

    @property
    def bag(self) -> str:
        return self.columns[0].bag if self.columns else ""
