"""Which column holds the classes. The guesses are tried in the order of `_GUESSES`."""

import math
from collections.abc import Sequence
from contextlib import suppress
from typing import NamedTuple

import numpy as np

from .. import limits
from ..cells import listed, name_stem, name_words, quoted
from ..errors import Choice, Unclear
from ..field import Field, names_of
from ..schema import Guess
from ..table import Table
from ..text import counted
from .one_hot import as_label, is_yes_or_no, run_from
from .paths import label_in_paths
from .picture_shape import PIXEL_NAME, picture_side

# Names that mean the label, from the surest to the weakest.
_LABEL_NAMES = (
    {"label", "labels", "class", "classes", "target", "survived", "klasse", "classe", "clase"},
    {"y", "outcome", "output", "out", "species", "diagnosis", "variety", "cultivar", "churn"}
    | {"result", "response", "classification", "decision", "desired", "expected", "digit"},
    {"type", "category", "status", "group", "kind", "quality"},
)
_WEAK = len(_LABEL_NAMES) - 1
QUANTITIES = {"age", "year", "month", "day", "hour", "count", "price", "weight", "height", "salary"}
QUANTITIES |= {"years", "months", "days", "hours"}
_MOST_DECLARED_CLASSES = 30  # whole numbers that a file calls labels, although they do not recur
_MANY_BITS = 24


class Candidates(NamedTuple):
    """The columns that remain without ids and dropped ones."""

    table: Table
    fields: list[Field]
    are_inputs: bool  # they are not if the table has pictures, sparse rows or a column of texts
    known_classes: Sequence[str] = ()  # of a model that is to read these samples


def guess_label(candidates: Candidates) -> Guess:
    """Guess the column, or ask. The guess has no reason if the file itself names its label."""
    return next(filter(None, (guess(candidates) for guess in _GUESSES)))


def label_because(field: Field, reason: str) -> Guess:
    return Guess(field, f"The label is {quoted(field.name)}, {reason}", "--label picks another")


def label_choices(fields: Sequence[Field]) -> list[Choice]:
    return [f.choice("label", f"({quoted(f.name)})" * f.is_named) for f in fields]


def name_rank(name: str) -> int | None:
    """Rank a name as a hint: 0 for `label`, more for a weaker one like `wine type`, or None."""
    words = name_words(name)
    for rank, names in enumerate(_LABEL_NAMES):
        if words and names.issuperset(words):
            return rank
    if _LABEL_NAMES[0].intersection(words) or (words and words[-1] in _LABEL_NAMES[_WEAK]):
        return _WEAK
    return None


def is_called_label(field: Field) -> bool:
    """Say whether its name is one such as `class` or `y`, as opposed to a weak hint."""
    return name_rank(field.name) in (0, 1)


def is_named_as_output(field: Field) -> bool:
    """Say whether its name starts as an output's does, like `y2` or `class_cat`."""
    starts = {name_stem(field.name), *name_words(field.name)[:1]}
    return field.is_named and bool(starts & (_LABEL_NAMES[0] | _LABEL_NAMES[1] | {"t", "d", "o"}))


def holds_classes(field: Field) -> bool:
    """Say whether a column has few values, each of which comes up again and again."""
    distinct, rows = field.distinct_count, field.present_count
    if field.is_text:
        return 2 <= distinct <= min(limits.CLASSES, max(3, 0.6 * rows))
    if distinct == 2:
        return field.is_whole or rows > 4
    few = max(3, min(12, rows / 2), min(limits.CLASSES, rows / 5))
    if not (2 < distinct <= few and field.is_whole):
        return False
    low, high = field.distinct_numbers[[0, -1]]
    if distinct > 12:  # many classes are numbered in a row, from 0 or 1
        return low in (0, 1) and high - low + 1 == distinct
    return distinct < rows or high <= 3


def _is_numbered(field: Field, rank: int) -> bool:
    """A column called `label` is believed even with one class, or few rows to a class."""
    if rank > 0:
        return field.distinct_count == 1 and field.is_discrete
    if field.is_text or field.distinct_count == 1:
        return True
    return field.is_whole and field.distinct_numbers[-1] - field.distinct_numbers[0] < 50


def _is_candidate(field: Field) -> bool:
    if not holds_classes(field):
        return False
    if field.is_text or field.distinct_count == 2:
        return True
    return field.distinct_numbers[-1] < 1000 and not QUANTITIES & set(name_words(field.name))


def _declared(candidates: Candidates) -> Guess | None:
    declared = [field for field in candidates.fields if field.declared == "label"]
    if len(declared) > 1:
        named = [field for field in declared if name_rank(field.name) == 0]
        if len(named) != 1:
            raise undecided(candidates.table, declared)
        return label_because(named[0], "because of its name")
    for label in declared:
        is_few = label.is_whole and label.distinct_count <= _MOST_DECLARED_CLASSES
        if not label.present_count or is_few or holds_classes(label) or _is_numbered(label, 0):
            return Guess(label, "")
        raise Unclear(
            f"{candidates.table.name}: its labels look like a continuous quantity "
            f"({label.distinct_count:,} different values), and a perceptron needs classes.",
            [label.choice("label", "if they are classes")],
        )
    return None


def _in_paths(candidates: Candidates) -> Guess | None:
    table = candidates.table
    return label_in_paths(table, candidates.known_classes) if table.is_folder else None


def _beside_other_inputs(candidates: Candidates) -> Guess | None:
    table, fields, are_inputs, _ = candidates
    if are_inputs:
        return None
    named = [field for field in fields if is_called_label(field)]
    for found in (named, [field for field in fields if holds_classes(field)], fields):
        if len(found) == 1:
            return label_because(found[0], "as the column of classes beside the inputs")
    if fields:
        raise undecided(candidates.table, fields)
    noun = "sample" if table.pictures is None else "picture"
    width = table.pictures[0].size if table.pictures is not None else 0
    raise Unclear(
        f"{table.name}: it holds {counted(len(table), noun)} and no labels, and so needs a file of "
        "labels. Give --labels FILE, with a line for each, or classify it.",
        [Choice({"label": str(width)}, "if it is a table")] if width else [],
    )


def _named_but_empty(candidates: Candidates) -> Guess | None:
    """Take an empty column that is called the label, so that no feature is taken instead."""
    if any(map(is_called_label, candidates.fields)):
        return None
    named = (field for field in candidates.table.fields if is_called_label(field))
    return next((Guess(field, "") for field in named if not field.present_count), None)


def _one_hot(candidates: Candidates) -> Guess | None:
    """Take a column for each class at either end, where nothing else could be the label.

    A category among the features is often written in the same way.
    """
    fields = candidates.fields
    leading = run_from(fields)
    is_before_pixels = leading and picture_side(fields[len(leading) :])
    for run in [leading] if is_before_pixels else filter(None, (run_from(fields[::-1]), leading)):
        if is_before_pixels or _stands_out(run, candidates):
            label = as_label(run)
            return label_because(label, f"of which each row marks one: {listed(label.categories)}")
    return None


def _stands_out(run: list[Field], candidates: Candidates) -> bool:
    rest = [field for field in candidates.fields if field not in run]
    if not rest or any(name_rank(field.name) == 0 for field in rest):
        return False
    with suppress(Unclear):
        single = next(filter(None, (guess(candidates) for guess in _SINGLE_COLUMN_GUESSES)))
        if single.value not in run:
            return False
    if len(run) == 2 and len({name_rank(field.name) for field in run}) == 2:
        return False  # y may just be the opposite of x2
    if all(map(is_named_as_output, run)):
        return True
    if all(map(is_yes_or_no, rest)) and len(rest) < 9:  # a truth table can come out so by chance
        return len(run) > 2 and len(run[0].stored) >= 8
    rivals = list(filter(_is_candidate, rest))
    return not rivals or (len(rivals) >= 9 and not run_from(rest[::-1]))


def _beside_pixels(candidates: Candidates) -> Guess | None:
    if label := label_beside_pixels(candidates.fields):
        return label_because(label, "as the column beside the pixels")
    if picture_side(candidates.fields):
        raise Unclear(
            f"{candidates.table.name}: these are pictures with no label column.",
            otherwise="Add one, or give their labels with --labels FILE.",
        )
    return None


def label_beside_pixels(fields: list[Field]) -> Field | None:
    """Return the label at one end of a table of pixels, or None for any other table."""
    first, last = fields[0], fields[-1]
    if len(fields) < 10 or math.isqrt(len(fields) - 1) ** 2 != len(fields) - 1:
        return None

    def promise(field: Field) -> tuple[bool, bool, bool, bool, float]:
        # A corner pixel is nearly always blank, while classes take turns.
        commonest = np.bincount(field.spelled[1]).max()
        return (
            name_rank(field.name) is not None,
            not PIXEL_NAME.fullmatch(field.name),
            field.is_text,
            holds_classes(field) or field.distinct_count <= 10,
            -commonest if field.distinct_count > 1 else -len(field.stored) + field.stored.any() / 2,
        )

    label = max(first, last, key=promise)
    return label if picture_side([field for field in fields if field is not label]) else None


def _beside_a_point(candidates: Candidates) -> Guess | None:
    """Take the third column of `colour,x,y` in any order, even if x and y look like classes."""
    others = {field.name.lower(): field for field in candidates.fields}
    x, y = others.pop("x", None), others.pop("y", None)
    if x is None or y is None or y.is_text or y.distinct_count <= 3 or len(others) != 1:
        return None
    (third,) = others.values()
    if name_rank(third.name) == 0 or not _is_candidate(third):
        return None
    return label_because(third, "as the column of classes beside x and y")


def _by_name(candidates: Candidates) -> Guess | None:
    """Take a column named like `label`, or else like `y`, unless that `y` is a coordinate."""
    fields = candidates.fields
    ranks = {field: name_rank(field.name) for field in fields if field.is_named}
    if any(field.name.lower() == "x" for field in fields[:-2]):  # then y is a coordinate
        ranks = {field: rank for field, rank in ranks.items() if field.name.lower() != "y"}
    for rank in range(_WEAK):
        named = [field for field in ranks if ranks[field] == rank]
        fitting = [field for field in named if holds_classes(field) or _is_numbered(field, rank)]
        if len(fitting) == 1 or fields[-1] in fitting:
            return label_because(fitting[-1], "because of its name")
        if fitting:
            raise undecided(candidates.table, fitting)
        if named and rank == 0:
            raise _continuous(candidates, named[-1])
    return None


def _constant_last(candidates: Candidates) -> Guess | None:
    """A constant last column is the label of a single class, or else follows the label."""
    table, fields, last = candidates.table, candidates.fields, candidates.fields[-1]
    if last.distinct_count != 1:
        return None
    varied = _varied(fields)
    is_named = last.is_named and name_rank(last.name) is not None
    if is_named or not any(map(_is_candidate, (varied[0], varied[-1]))):
        return label_because(last, "as the last column")
    others = list(filter(_is_candidate, varied))
    if (varied[-1].is_text and not last.is_text) or (table.has_header and len(others) == 1):
        return None
    raise undecided(candidates.table, [*others[-5:], last])


def _varied(fields: list[Field]) -> list[Field]:
    return [field for field in fields if field.distinct_count > 1] or fields


def _beside_bits(candidates: Candidates) -> Guess | None:
    """Take the one end column that is no bit beside many bits, even with one row to a class."""
    fields = _varied(candidates.fields)
    if candidates.table.has_header or len(fields) <= _MANY_BITS:
        return None
    ends = [field for field in (fields[0], fields[-1]) if not is_yes_or_no(field)]
    if len(ends) != 1 or not all(map(is_yes_or_no, fields[1:-1])):
        return None
    is_numbered = ends[0] is fields[-1] and _is_numbered(ends[0], 0)
    if is_numbered or holds_classes(ends[0]):
        return label_because(ends[0], "as the column that differs from the rest")
    return None


def _first_or_last(candidates: Candidates) -> Guess | None:
    """Take the last column if it holds classes, unless only the first differs from the rest."""
    fields = _varied(candidates.fields)
    first, last, texts = fields[0], fields[-1], [field for field in fields if field.is_text]
    if not _is_candidate(last):
        return None
    if candidates.table.has_header or len(fields) < 3 or not _is_candidate(first):
        return label_because(last, "as the last column")
    if len(fields) > 4 and first.is_text and not _are_twins(first, fields[1]):
        is_like_the_rest = all(_are_twins(last, other) for other in fields[-4:-1])
        if is_like_the_rest and (last.is_text or last.distinct_count > 2):
            return label_because(first, "as the column that differs from the rest")
        if first.distinct_count == 2 < last.distinct_count and len(texts) == len(fields):
            raise undecided(candidates.table, [first, last])
    if texts == [first] and last.distinct_count > 10:
        raise undecided(candidates.table, [first, last])
    return label_because(last, "as the last column")


def _are_twins(one: Field, other: Field) -> bool:
    """Say whether all the values of one column are among the other's."""
    return any(
        holds_classes(larger) and set(smaller.categories) <= set(larger.categories)
        for smaller, larger in ((one, other), (other, one))
    )


def _only_one_of_classes(candidates: Candidates) -> Guess:
    """Take the first column, or the one column of text, if no other holds classes. Or ask."""
    fields = _varied(candidates.fields)
    first, last, texts = fields[0], fields[-1], [field for field in fields if field.is_text]
    possible = [field for field in fields if _is_candidate(field)]
    hinted = [field for field in possible if name_rank(field.name) is not None]
    if len(hinted) == 1:
        return label_because(hinted[0], "because of its name")
    if possible == [first] or (len(texts) == 1 and possible == texts):
        return label_because(possible[0], "as the only column that looks like classes")
    if texts == [first] and first in possible and not candidates.table.has_header:
        return label_because(first, "as the only column of text")
    if last.is_text or holds_classes(last):
        raise undecided(candidates.table, possible or [last])
    raise _continuous(candidates, last)


_SINGLE_COLUMN_GUESSES = (
    _beside_pixels,
    _beside_a_point,
    _by_name,
    _constant_last,
    _beside_bits,
    _first_or_last,
    _only_one_of_classes,
)
_GUESSES = (
    _declared,
    _in_paths,
    _beside_other_inputs,
    _named_but_empty,
    _one_hot,
    *_SINGLE_COLUMN_GUESSES,
)


def undecided(table: Table, possible: list[Field]) -> Unclear:
    return Unclear(
        f"{table.name}: it is not clear which column is the label.",
        label_choices(possible),
        f"None of {names_of(possible)} holds classes: add a column that does.",
    )


def _continuous(candidates: Candidates, suspect: Field) -> Unclear:
    return Unclear(
        f"{candidates.table.name}: {quoted(suspect.name)} looks like a continuous quantity "
        f"({suspect.distinct_count:,} different values), and a perceptron needs classes.",
        label_choices(list(filter(holds_classes, candidates.fields))),
        "No column holds any: add one, or give them with --labels FILE.",
    )
