"""What every format is parsed into: columns, sparse rows or pictures, none with a role yet."""

import math
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from itertools import chain
from typing import Literal, NamedTuple

import numpy as np

from . import cells, limits
from .bags import feature_name
from .cells import quoted
from .dataset import Indices, Matrix, Picture, Values
from .errors import Choice, InputError, Unclear
from .field import Field, field_of, names_of
from .schema import Guess, Ink, Schema
from .text import printable

Pictures = Sequence[Picture] | Picture  # of any sizes, or all in one array
_WIDE, _MOSTLY_ABSENT = 1000, 0.1  # sparse rows have more features, and give a smaller share


class SparseRows(NamedTuple):
    """Very many columns of numbers, nearly all of them 0."""

    matrix: Matrix
    positions: Indices  # of its columns in the file, from 0
    names: tuple[str, ...] = ()  # of its columns, if the file gives them
    first_index: int | None = None  # of LIBSVM, which writes each value with its index

    def field(self, at: int, values: Values) -> Field:
        """Make an ordinary column of the matrix's column `at`, which holds these values."""
        position = int(self.positions[at])
        if self.first_index is not None:
            return Field(feature_name(self.first_index + at), position, values)
        name = self.names[at] if self.names else f"column {position + 1}"
        return Field(name, position, values, is_named=bool(self.names))


def is_mostly_absent(rows: int, width: int, given: int) -> bool:
    """Say whether such rows are better kept sparse, which means that they are not scaled."""
    return (width > _WIDE and given < _MOSTLY_ABSENT * width * rows) or width > limits.FEATURES


@dataclass(eq=False)
class Table:
    """A row for each sample. Beside sparse rows or pictures, the fields are what goes with them."""

    name: str
    fields: list[Field]
    lines: Indices  # where each row is in the file, from 1
    has_header: bool = False
    sparse: SparseRows | None = None
    pictures: Pictures | None = None
    ink: Ink | None = None
    separator: str = ""  # only delimited text has one, and so a notation that has to be guessed
    encoding: str = "utf-8"
    skipped_lines: int = 0  # titles and footers
    is_folder: bool = False
    labels_by_id: bool = False  # whether a labels file was matched to the rows by their ids
    classic: Literal["folders", "features"] | None = None
    guesses: list[Guess] = field(default_factory=list)
    remarks: list[str] = field(default_factory=list)

    def __len__(self) -> int:
        return len(self.lines)

    @property
    def is_libsvm(self) -> bool:
        return self.sparse is not None and self.sparse.first_index is not None

    @property
    def filled_fields(self) -> list[Field]:
        return [each for each in self.fields if not each.is_blank]

    def copy(self) -> "Table":
        """What is then noted about the copy does not reach the original."""
        return replace(self, guesses=[*self.guesses], remarks=[*self.remarks])

    def note(self, reason: str, override: str = "") -> None:
        self.guesses.append(Guess(None, reason, override))

    def noted(self, guess: Guess) -> Field:
        """Return the column that was guessed, and note why, unless the file itself said so."""
        if guess.reason:
            self.note(guess.reason, guess.override)
        return guess.value

    def where(self, row: int) -> str:
        return f"{self.name}, line {self.lines[row]}"

    def declared(self, *roles: str) -> list[Field]:
        return [each for each in self.fields if each.declared in roles]

    def get(self, wanted: str) -> Field | None:
        """Return the column that the user means by a name, or by a number counted from 1."""
        words = cells.name_words(wanted)
        found = chain(
            (each for each in self.fields if each.name == wanted),
            (each for each in self.fields if str(each.position + 1) == wanted.strip()),
            (each for each in self.fields if words and cells.name_words(each.name) == words),
        )
        return next(found, None)

    def find(self, wanted: str, flag: str) -> Field:
        if found := self.get(wanted):
            return found
        raise InputError(
            f"{self.name}: {flag} {quoted(wanted)} is no column's name or number. "
            f"The columns are {names_of(self.fields)}."
        )

    def find_all(self, wanted: Sequence[str], flag: str) -> set[Field]:
        return {self.find(each, flag) for each in wanted}

    def checked_numbers(self, column: Field) -> Values:
        """Return a column's numbers. A word or an infinity is refused, with its line."""
        for rows, fault in (
            (column.word_rows, "is not a number"),
            (np.flatnonzero(np.isinf(column.numbers)), "is not a finite number"),
        ):
            if len(rows):
                choices = [column.choice("drop", "to leave the column out")]
                raise Unclear(
                    f"{self.where(rows[0])}: {quoted(column.cell(rows[0]))} in "
                    f"{quoted(column.name)} {fault}. Correct it, or empty the cell to mark it as "
                    "missing.",
                    [*self.header_choices(rows[0]), *choices],
                )
        return column.numbers

    def header_choices(self, faulty_row: int) -> list[Choice]:
        if faulty_row or self.has_header:
            return []
        return [Choice({"header": True}, "if this line names the columns")]


class Reading(NamedTuple):
    """A table whose columns have their roles, which is all that converting it takes."""

    table: Table
    schema: Schema
    inputs: Sequence[Field] = ()  # one for each of the schema's columns, or for each pixel
    label: Field | None = None
    ids: Field | None = None
    parts: Values | None = None  # a Part for each row, or -1 for one that is in none


def table_of(
    name: str, fields: list[Field], header: list[str] | None, lines: Sequence[int] = ()
) -> Table:
    if not fields or not len(fields[0].stored):
        raise InputError(f"{name}: the file has no rows of data.")
    for at, title in enumerate(column_names(header, len(fields))):
        fields[at].name, fields[at].position, fields[at].is_named = title, at, bool(header)
    places = np.array(lines or range(1, len(fields[0].stored) + 1), np.intp)
    return Table(name, fields, places, bool(header))


def table_of_pictures(name: str, pictures: Pictures, ink: Ink | None = None) -> Table:
    return Table(name, [], np.arange(1, len(pictures) + 1), pictures=pictures, ink=ink)


def table_of_array(name: str, array: Values) -> Table:
    """Make a row of each step along the first axis. Square pictures become rows of pixels."""
    array = np.atleast_1d(array)
    width = math.prod(array.shape[1:])
    limits.check_size(name, len(array), width - 1)
    if (names := array.dtype.names) and all(array[each].ndim == 1 for each in names):
        return table_of(name, [field_of(array[each]) for each in names], list(names))
    if array.dtype.kind in "cV":
        raise InputError(f"{name}: it holds complex or compound values, not numbers or words.")
    sides = [side for side in array.shape[1:] if side > 1]
    is_square = len(sides) == 2 and sides[0] == sides[1]
    header = [f"pixel{at}" for at in range(width)] if is_square else None
    columns = array.reshape(len(array), width).T.copy()
    return table_of(name, [field_of(column) for column in columns], header)


def column_names(header: list[str] | None, width: int) -> list[str]:
    names: dict[str, str] = {}
    repeats = Counter[str]()
    for position, cell in enumerate(header or [""] * width):
        name = stem = printable(" ".join(cell.split())) or f"column {position + 1}"
        while name.casefold() in names:
            repeats[stem] += 1
            name = f"{stem} ({repeats[stem] + 1})"
        names[name.casefold()] = name
    return list(names.values())
