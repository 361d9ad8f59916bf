"""What every format is parsed into: columns, sparse rows or pictures, none with a role yet."""

import math
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from itertools import chain
from typing import Literal, NamedTuple

import numpy as np
from numpy.typing import DTypeLike, NDArray

from . import cells, limits
from .bags import feature_name
from .cells import listed, quoted
from .dataset import Indices, Matrix, Picture, Values
from .errors import Choice, InputError, Unclear
from .schema import Guess, Ink, Schema
from .text import printable

Pictures = Sequence[Picture] | Picture  # of any sizes, or all in one array
_MOST_SPELLINGS_MERGED = 2000  # among more, merging them is slow and makes no difference
_WIDE, _MOSTLY_ABSENT = 1000, 0.1  # features, and the share of them that sparse rows give


@dataclass(eq=False)
class Field:
    """One column of the file: plain numbers, or positions in `texts`, its distinct cells."""

    name: str
    position: int  # in the file, from 0
    stored: Values
    texts: list[str] | None = None
    decimal: str = "."
    is_named: bool = False  # by the file's header
    with_unit: list[str] | None = None  # `texts` as written, where a unit was taken off them
    parts: "tuple[Field, ...]" = ()  # of a one-hot label: the columns that it is made of
    target_values: tuple[str, ...] = ()  # no and yes, where each of the parts is a unit's target
    is_stray: bool = False  # a key that only the odd JSON record has
    is_literal: bool = False  # each text is a category as it stands, and only "" is missing
    matches_case: bool = False
    # What the format says it is. Of several columns of labels, one has still to be chosen.
    declared: Literal["", "label", "id", "folder", "name"] = ""

    @cached_property
    def spelled(self) -> tuple[list[str], Indices]:
        """The distinct cells, and which of them each row holds."""
        if self.texts is not None:
            return self.texts, self.stored
        distinct, codes = np.unique(self.stored, return_inverse=True)
        return [cells.number_text(value) for value in distinct.tolist()], codes

    @cached_property
    def _parsed(self) -> list[float | None]:
        return [cells.number(text, self.decimal) for text in self.texts or ()]

    @cached_property
    def numbers(self) -> Values:
        """Each row's number; nan for a word or a missing value."""
        if self.texts is None:
            return self.stored
        return np.array(self._parsed, dtype=np.float64)[self.stored]

    @cached_property
    def word_rows(self) -> Indices:
        is_word = [
            value is None and not cells.stands_for_no_number(text)
            for text, value in zip(self.texts or (), self._parsed, strict=True)
        ]
        return np.flatnonzero(np.array(is_word)[self.stored] if any(is_word) else [])

    @cached_property
    def number_count(self) -> int:
        if self.is_literal:
            return 0
        return len(self.stored) - int(np.count_nonzero(np.isnan(self.numbers)))

    @cached_property
    def is_text(self) -> bool:
        """False also for numbers with a few stray words, which are faults and not categories."""
        if self.is_literal:
            return True
        word_count = len(self.word_rows)
        if not self.number_count:
            return word_count > 0 or len(self.groups[0]) > 1
        if word_count == 0 or word_count > self.number_count:
            return word_count > 0
        repeats = np.unique(self.stored[self.word_rows], return_counts=True)[1]
        if len(self.spelled[0]) - len(repeats) <= 10 and repeats.min() >= 3:
            return True  # such as 0, 1, 2, 3+
        return len(repeats) > 3 and word_count > 0.1 * len(self.stored)

    @property
    def _missing(self) -> frozenset[str]:
        return frozenset({""}) if self.is_literal else cells.MISSING

    @cached_property
    def groups(self) -> tuple[list[list[str]], Indices]:
        """The spellings of each distinct value, commonest first, and each row's group or -1."""
        texts, codes = self.spelled
        counts = np.bincount(codes, minlength=len(texts))
        by_key: dict[tuple[str, str], list[int]] = {}
        for code in np.argsort(-counts, kind="stable").tolist():
            if counts[code] and texts[code] not in self._missing:
                by_key.setdefault(self._key(texts[code]), []).append(code)
        members = [by_key[key] for key in sorted(by_key)]
        group_of = np.full(len(texts), -1, dtype=np.intp)
        for group, member_codes in enumerate(members):
            group_of[member_codes] = group
        return [[texts[code] for code in group] for group in members], group_of[codes]

    def _key(self, text: str) -> tuple[str, str]:
        """The spellings of one value have the same key, and the keys put the values in order."""
        tidy = cells.tidy(text, self.decimal)
        if self.is_literal:
            return cells.spelling_key(tidy), text
        return cells.spelling_key(tidy), cells.spelling_key(tidy, True) if self.matches_case else ""

    @property
    def categories(self) -> list[str]:
        if self.is_literal:
            return [printable(text) for (text,) in self.groups[0]]
        return [cells.tidy(spellings[0], self.decimal) for spellings in self.groups[0]]

    @cached_property
    def present_count(self) -> int:
        return self.filled_count if self.is_text else self.number_count

    @cached_property
    def filled_count(self) -> int:
        """Of cells that are not missing, without trying each text as a number."""
        if self.texts is None:
            return self.number_count
        missing = self._missing
        return int(np.array([text not in missing for text in self.texts])[self.stored].sum())

    @property
    def is_mostly_filled(self) -> bool:
        return 2 * self.filled_count >= len(self.stored)

    @cached_property
    def distinct_numbers(self) -> Values:
        return np.unique(self.numbers[~np.isnan(self.numbers)]).astype(np.float64)

    @cached_property
    def distinct_count(self) -> int:
        if not self.is_text:
            return len(self.distinct_numbers)
        texts = self.spelled[0]
        return len(texts) if len(texts) > _MOST_SPELLINGS_MERGED else len(self.groups[0])

    @property
    def is_whole(self) -> bool:
        return not self.is_text and not np.modf(self.distinct_numbers)[0].any()

    @property
    def is_discrete(self) -> bool:
        """Say whether it holds words or whole numbers, as ids and classes do."""
        return self.is_text or self.is_whole

    @property
    def is_blank(self) -> bool:
        return self.texts == [""] or (self.texts is None and not self.number_count)

    @property
    def all_cells(self) -> Values:
        """Each row's text."""
        texts, codes = self.spelled
        return np.array(texts, object)[codes]

    def cell(self, row: int) -> str:
        stored = self.stored[row]
        return cells.number_text(stored) if self.texts is None else self.texts[stored]

    @property
    def flag_value(self) -> str:
        """Its number, which needs no quoting in a shell. A name that is a number wins over that."""
        if self.declared in ("folder", "name") or self.name.isdecimal():
            return self.name
        last = f"-{self.parts[-1].position + 1}" if self.parts else ""
        return f"{self.position + 1}{last}"

    def choice(self, option: str, meaning: str = "") -> Choice:
        """Offer to name this column in an option, such as `label` or `drop`."""
        return Choice({option: self.flag_value}, meaning)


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
    """Whether such rows are better kept sparse, which means that they are not scaled."""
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
        """A column that has to hold numbers, and finite ones."""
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


def names_of(fields: Sequence[Field]) -> str:
    return listed([each.name for each in fields])


def field_of(values: Values) -> Field:
    """A column, which is yet to be given its name and position."""
    if values.dtype.kind in "biuf":
        return Field("", 0, np.ascontiguousarray(values, None if values.dtype == "u1" else float))
    return text_field(
        [(v.decode(errors="replace") if type(v) is bytes else str(v)) for v in values.tolist()]
    )


def text_field(texts: Sequence[str], name: str = "", **traits: object) -> Field:
    codes: dict[str, int] = {}
    stored = [codes.setdefault(text.strip(), len(codes)) for text in texts]
    return replace(Field(name, 0, np.array(stored, np.int32), list(codes)), **traits)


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
    """One row for each step along the first axis. Square pictures become rows of pixels."""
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


def side_by_side(columns: Sequence[Values], dtype: DTypeLike) -> NDArray:
    """Like np.column_stack, but in blocks that fit the cache: several times faster when wide."""
    matrix = np.empty((len(columns[0]), len(columns)), dtype=dtype)
    size = 1000  # not a power of two, whose rows would all fall on the same lines of the cache
    for start in range(0, len(matrix), size):
        block = slice(start, start + size)
        matrix[block] = np.array([column[block] for column in columns]).T
    return matrix
