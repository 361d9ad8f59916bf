"""Which column holds the classes."""

from dataclasses import dataclass

from .. import limits
from .cells import listed, name_stem, name_words, quoted
from .one_hot import as_label, is_yes_or_no, run_from
from .table import Field

# Names that mean the label, from the surest to the weakest.
_LABEL_NAMES = (
    {"label", "labels", "class", "classes", "target", "survived", "klasse", "classe", "clase"},
    {"y", "outcome", "output", "out", "species", "diagnosis", "variety", "cultivar", "churn"}
    | {"result", "response", "classification", "decision", "desired", "expected", "digit"},
    {"type", "category", "status", "group", "kind", "quality"},
)
_WEAK = len(_LABEL_NAMES) - 1
_QUANTITIES = {"age", "year", "month", "day", "count", "price", "weight", "height", "salary"}
_QUANTITIES |= {"years", "months", "days"}


@dataclass(frozen=True)
class Guess:
    field: Field | None
    reason: str  # why this column, or why none

    @property
    def note(self) -> str:
        assert self.field is not None
        return f"The label is {quoted(self.field.name)}, {self.reason} (--label picks another)."


def name_rank(name: str) -> int | None:
    """0 for `label`, higher for a weaker hint such as `wine type`, None for no hint."""
    words = name_words(name)
    for rank, names in enumerate(_LABEL_NAMES):
        if words and names.issuperset(words):
            return rank
    if _LABEL_NAMES[0].intersection(words) or (words and words[-1] in _LABEL_NAMES[_WEAK]):
        return _WEAK
    return None


def holds_classes(field: Field) -> bool:
    """Whether a column has few values, each of which comes up again and again."""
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


def guess_label(fields: list[Field], has_header: bool) -> Guess:
    """`fields` are the columns that remain without ids and dropped ones."""
    ranks = {field: name_rank(field.name) for field in fields if field.is_named}
    if (beside := _beside_a_point(fields)) and ranks.get(beside) != 0:
        return Guess(beside, "as the column of classes beside x and y")
    if beside or any(field.name.lower() == "x" for field in fields[:-2]):  # y is a coordinate
        ranks = {field: rank for field, rank in ranks.items() if field.name.lower() != "y"}
    for rank in range(_WEAK):
        named = [field for field in ranks if ranks[field] == rank]
        fitting = [field for field in named if holds_classes(field) or _is_numbered(field, rank)]
        if len(fitting) == 1 or fields[-1] in fitting:
            return Guess(fitting[-1], "because of its name")
        if fitting:
            return _undecided(fitting)
        if named and rank == 0:
            return _continuous(named[-1], fields)
    varied = [field for field in fields if field.distinct_count > 1] or fields
    last = fields[-1]
    if last.distinct_count == 1:  # a table of one class, or a constant after the label
        if ranks.get(last) is not None or not any(map(_is_candidate, (varied[0], varied[-1]))):
            return Guess(last, "as the last column")
        candidates = list(filter(_is_candidate, varied))
        stands_out = varied[-1].is_text and not last.is_text
        if not (stands_out or (has_header and len(candidates) == 1)):
            return _undecided([*candidates[-5:], last])
    return _by_place(varied, has_header)


def _beside_a_point(fields: list[Field]) -> Field | None:
    """The third column of `colour,x,y` in any order, even if x and y are a few whole numbers."""
    others = {field.name.lower(): field for field in fields}
    x, y = others.pop("x", None), others.pop("y", None)
    if x is None or y is None or y.is_text or y.distinct_count <= 3 or len(fields) != 3:
        return None
    return next(filter(_is_candidate, others.values()), None)


def one_hot_label(fields: list[Field], guess: Guess) -> Field | None:
    """A column for each class at either end, where nothing else could well be the label.

    A category among the features is often written in the same way.
    """
    for run in (run_from(fields[::-1]), run_from(fields)):
        rest = [field for field in fields if field not in run]
        if not run or not rest or guess.field not in (None, *run):
            continue
        if any(name_rank(field.name) == 0 for field in rest):
            continue
        if len(run) == 2 and len({name_rank(field.name) for field in run}) == 2:
            continue  # y may just be the opposite of x2
        rivals = list(filter(_is_candidate, rest))
        is_all_bits = all(map(is_yes_or_no, rest))
        if is_all_bits and len(rest) < 9:  # a truth table can come out so by chance
            is_clear = len(run) > 2 and len(run[0].stored) >= 8
        else:
            is_clear = not rivals or (len(rivals) >= 9 and not run_from(rest[::-1]))
        if is_clear or all(map(is_named_as_output, run)):
            return as_label(run)
    return None


def is_named_as_output(field: Field) -> bool:
    """Such as `y2` or `class_cat`."""
    starts = {name_stem(field.name), *name_words(field.name)[:1]}
    return field.is_named and bool(starts & (_LABEL_NAMES[0] | _LABEL_NAMES[1] | {"t", "d", "o"}))


def _is_numbered(field: Field, rank: int) -> bool:
    """A column called `label` is believed even with one class, or few rows to a class."""
    if rank > 0:
        return field.distinct_count == 1 and (field.is_text or field.is_whole)
    if field.is_text or field.distinct_count == 1:
        return True
    return field.is_whole and field.distinct_numbers[-1] - field.distinct_numbers[0] < 50


def _is_candidate(field: Field) -> bool:
    if not holds_classes(field):
        return False
    if field.is_text or field.distinct_count == 2:
        return True
    return field.distinct_numbers[-1] < 1000 and not _QUANTITIES & set(name_words(field.name))


def _by_place(fields: list[Field], has_header: bool) -> Guess:
    first, last = fields[0], fields[-1]
    if not has_header and (label := _beside_bits(fields)):
        return Guess(label, "as the column that differs from the rest")
    texts = [field for field in fields if field.is_text]
    if _is_candidate(last):
        if has_header or len(fields) < 3 or not _is_candidate(first):
            return Guess(last, "as the last column")
        return _first_or_last(fields, texts)
    candidates = [field for field in fields if _is_candidate(field)]
    hinted = [field for field in candidates if name_rank(field.name) is not None]
    if len(hinted) == 1:
        return Guess(hinted[0], "because of its name")
    if candidates == [first] or (len(texts) == 1 and candidates == texts):
        return Guess(candidates[0], "as the only column that looks like classes")
    if texts == [first] and first in candidates and not has_header:
        return Guess(first, "as the only column of text")
    if last.is_text or holds_classes(last):
        return _undecided(candidates or [last])
    return _continuous(last, fields)


def _beside_bits(fields: list[Field]) -> Field | None:
    """The one column at an end of many bits that is not one, even with one row to a class."""
    if len(fields) < 25:
        return None
    ends = [field for field in (fields[0], fields[-1]) if not is_yes_or_no(field)]
    if len(ends) != 1 or not all(map(is_yes_or_no, fields[1:-1])):
        return None
    is_numbered = ends[0] is fields[-1] and _is_numbered(ends[0], 0)
    return ends[0] if is_numbered or holds_classes(ends[0]) else None


def _first_or_last(fields: list[Field], texts: list[Field]) -> Guess:
    """Both ends of a table without a header could be the label. Custom says the last."""
    first, last = fields[0], fields[-1]

    def alike(one: Field, other: Field) -> bool:
        return holds_classes(other) and set(one.categories) <= set(other.categories)

    def twins(one: Field, other: Field) -> bool:
        return alike(one, other) or alike(other, one)

    if len(fields) > 4 and first.is_text and not twins(first, fields[1]):
        if all(twins(last, other) for other in fields[-4:-1]) and (
            last.is_text or last.distinct_count > 2
        ):
            return Guess(first, "as the column that differs from the rest")
        if first.distinct_count == 2 < last.distinct_count and len(texts) == len(fields):
            return _undecided([first, last])
    if texts == [first] and last.distinct_count > 10:
        return _undecided([first, last])
    return Guess(last, "as the last column")


def _undecided(candidates: list[Field]) -> Guess:
    names = listed([field.name for field in candidates])
    return Guess(None, f"it is not clear which column is the label. Give --label, such as {names}.")


def _continuous(suspect: Field, fields: list[Field]) -> Guess:
    names = [field.name for field in fields if holds_classes(field)]
    others = f"; these look like classes: {listed(names)}" if names else ""
    return Guess(
        None,
        f"{quoted(suspect.name)} looks like a continuous quantity ({suspect.distinct_count:,} "
        f"different values), and a perceptron needs classes. Name the label with --label{others}.",
    )
