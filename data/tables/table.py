"""A table's columns as they were parsed, before any is given a role."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from numpy.typing import DTypeLike, NDArray

from ..dataset import Indices, Values
from ..errors import InputError
from . import cells
from .cells import listed, quoted

HEAD_ROWS = 8  # shown in the preview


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
    is_stray: bool = False  # a key that only the odd JSON record has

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
        return len(self.stored) - int(np.count_nonzero(np.isnan(self.numbers)))

    @cached_property
    def is_text(self) -> bool:
        """False also for numbers with a few stray words, which are faults and not categories."""
        word_count = len(self.word_rows)
        if not self.number_count:
            return word_count > 0 or len(self.groups[0]) > 1
        if word_count == 0 or word_count > self.number_count:
            return word_count > 0
        repeats = np.unique(self.stored[self.word_rows], return_counts=True)[1]
        if len(self.spelled[0]) - len(repeats) <= 10 and repeats.min() >= 3:
            return True  # such as 0, 1, 2, 3+
        return len(repeats) > 3 and word_count > 0.1 * len(self.stored)

    @cached_property
    def groups(self) -> tuple[list[list[str]], Indices]:
        """The spellings of each distinct value, commonest first, and each row's group or -1."""
        texts, codes = self.spelled
        counts = np.bincount(codes, minlength=len(texts))
        by_key: dict[str, list[int]] = {}
        for code in np.argsort(-counts, kind="stable").tolist():
            if texts[code] not in cells.MISSING:
                key = cells.spelling_key(cells.tidy(texts[code], self.decimal))
                by_key.setdefault(key, []).append(code)
        members = [by_key[key] for key in sorted(by_key)]
        group_of = np.full(len(texts), -1, dtype=np.intp)
        for group, member_codes in enumerate(members):
            group_of[member_codes] = group
        return [[texts[code] for code in group] for group in members], group_of[codes]

    @property
    def categories(self) -> list[str]:
        return [cells.tidy(spellings[0], self.decimal) for spellings in self.groups[0]]

    @cached_property
    def present_count(self) -> int:
        return self.filled_count if self.is_text else self.number_count

    @cached_property
    def filled_count(self) -> int:
        """Of cells that are not missing, without trying each text as a number."""
        if self.texts is None:
            return self.number_count
        return int(np.array([text not in cells.MISSING for text in self.texts])[self.stored].sum())

    @cached_property
    def distinct_numbers(self) -> Values:
        return np.unique(self.numbers[~np.isnan(self.numbers)]).astype(np.float64)

    @cached_property
    def distinct_count(self) -> int:
        if not self.is_text:
            return len(self.distinct_numbers)
        texts = self.spelled[0]
        # Among so many, it is slow and makes no difference to merge spellings.
        return len(texts) if len(texts) > 2000 else len(self.groups[0])

    @property
    def is_whole(self) -> bool:
        distinct = self.distinct_numbers
        return not self.is_text and bool((distinct == np.round(distinct)).all())

    @property
    def is_blank(self) -> bool:
        return self.texts == [""] or (self.texts is None and not self.number_count)

    def cell(self, row: int) -> str:
        stored = self.stored[row]
        return cells.number_text(stored) if self.texts is None else self.texts[stored]


@dataclass(eq=False)
class Table:
    name: str
    fields: list[Field]
    lines: Indices  # where each row is in the file, from 1
    has_header: bool
    notes: list[str]
    is_sparse: bool = False  # as in LIBSVM: the label comes first, and what is not given is 0
    has_decimal_mark: bool = False  # whether it shows which one it has, or the user has said

    def __len__(self) -> int:
        return len(self.lines)

    def where(self, row: int) -> str:
        return f"{self.name}, line {self.lines[row]}"

    def find(self, wanted: str, flag: str) -> Field:
        """The column that the user means by a name, or by a number counted from 1."""
        words = cells.name_words(wanted)
        for found in (
            [field for field in self.fields if field.name == wanted],
            [field for field in self.fields if str(field.position + 1) == wanted.strip()],
            [field for field in self.fields if words and cells.name_words(field.name) == words],
        ):
            if found:
                return found[0]
        raise InputError(
            f"{self.name}: {flag} {quoted(wanted)} is no column's name or number. "
            f"The columns are {listed([field.name for field in self.fields])}."
        )

    def find_all(self, wanted: Sequence[str], flag: str) -> set[Field]:
        return {self.find(each, flag) for each in wanted}

    def checked_numbers(self, field: Field, advice: str = "") -> Values:
        """A column that has to hold numbers, and finite ones."""
        for rows, fault in (
            (field.word_rows, "is not a number"),
            (np.flatnonzero(np.isinf(field.numbers)), "is not a finite number"),
        ):
            if len(rows):
                if rows[0] == 0 and not self.has_header:
                    advice += " If this line names the columns, give --header."
                raise InputError(
                    f"{self.where(rows[0])}: {quoted(field.cell(rows[0]))} in {quoted(field.name)} "
                    f"{fault}. Correct it, or empty the cell to mark it as missing.{advice}"
                )
        return field.numbers


def side_by_side(columns: Sequence[Values], dtype: DTypeLike) -> NDArray:
    """Like np.column_stack, but in blocks that fit the cache: several times faster when wide."""
    matrix = np.empty((len(columns[0]), len(columns)), dtype=dtype)
    size = 1000  # not a power of two, whose rows would all fall on the same lines of the cache
    for start in range(0, len(matrix), size):
        block = slice(start, start + size)
        matrix[block] = np.array([column[block] for column in columns]).T
    return matrix
