"""One column of a file, and what its cells show: numbers, words, categories or nothing."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Literal

import numpy as np
from numpy.typing import DTypeLike, NDArray

from . import cells
from .dataset import Indices, Values
from .errors import Choice
from .text import printable

_MOST_SPELLINGS_MERGED = 2000  # among more, merging them is slow and makes no difference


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
        """Give the distinct cells, and which of them each row holds."""
        if self.texts is not None:
            return self.texts, self.stored
        distinct, codes = np.unique(self.stored, return_inverse=True)
        return [cells.number_text(value) for value in distinct.tolist()], codes

    @cached_property
    def _parsed(self) -> list[float | None]:
        return [cells.number(text, self.decimal) for text in self.texts or ()]

    @cached_property
    def numbers(self) -> Values:
        """Give each row's number, or nan for a word or a missing value."""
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
        """Say whether it holds categories. A few stray words among numbers are faults instead."""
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
        """Give the spellings of each value, commonest first, and each row's value or -1."""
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
        """Count the cells that are not missing, without trying each text as a number."""
        if self.texts is None:
            return self.number_count
        missing = self._missing
        return int(np.array([text not in missing for text in self.texts])[self.stored].sum())

    @property
    def is_mostly_filled(self) -> bool:
        return 2 * self.filled_count >= len(self.stored)

    @cached_property
    def distinct_numbers(self) -> Values:
        # Plain `unique` would import numpy.ma, which takes longer than reading a small table.
        return np.unique_counts(self.numbers[~np.isnan(self.numbers)]).values.astype(np.float64)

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
        """Give each row's text."""
        texts, codes = self.spelled
        return np.array(texts, object)[codes]

    def cell(self, row: int) -> str:
        stored = self.stored[row]
        return cells.number_text(stored) if self.texts is None else self.texts[stored]

    @property
    def flag_value(self) -> str:
        """Give the column's number, which needs no quoting, or its name where that would clash."""
        if self.declared in ("folder", "name") or self.name.isdecimal():
            return self.name
        last = f"-{self.parts[-1].position + 1}" if self.parts else ""
        return f"{self.position + 1}{last}"

    def choice(self, option: str, meaning: str = "") -> Choice:
        """Offer to name this column in an option, such as `label` or `drop`."""
        return Choice({option: self.flag_value}, meaning)


def names_of(fields: Sequence[Field]) -> str:
    return cells.listed([each.name for each in fields])


def field_of(values: Values) -> Field:
    """Make a column of an array. It is given its name and position later."""
    if values.dtype.kind in "biuf":
        return Field("", 0, np.ascontiguousarray(values, None if values.dtype == "u1" else float))
    return text_field(
        [(v.decode(errors="replace") if type(v) is bytes else str(v)) for v in values.tolist()]
    )


def text_field(texts: Sequence[str], name: str = "", **traits: object) -> Field:
    codes: dict[str, int] = {}
    stored = [codes.setdefault(text.strip(), len(codes)) for text in texts]
    return replace(Field(name, 0, np.array(stored, np.int32), list(codes)), **traits)


def side_by_side(columns: Sequence[Values], dtype: DTypeLike) -> NDArray:
    """Stack columns as np.column_stack does, but in blocks, which is far faster when wide."""
    matrix = np.empty((len(columns[0]), len(columns)), dtype=dtype)
    size = 1000  # not a power of two, whose rows would all fall on the same lines of the cache
    for start in range(0, len(matrix), size):
        block = slice(start, start + size)
        matrix[block] = np.array([column[block] for column in columns]).T
    return matrix
