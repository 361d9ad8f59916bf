"""Guesses which piece of a file's name is its label: `7_12`, `a1`, `seven-3`, `img_003_7`."""

import re
from collections import Counter
from collections.abc import Collection, Sequence

import numpy as np

from .. import limits
from ..dataset import Picture
from .batch import padded

_PIECE = re.compile(r"(?:(?<![^_])[+-])?[0-9]+|[^\W\d_]+")
_COPY_MARK = re.compile(r"( - copy| copy( \d+)?| ?\(\d+\))+$", re.IGNORECASE)
_DIGIT_WORD = re.compile("zero|one|two|three|four|five|six|seven|eight|nine")
_PICTURES_COMPARED = 2000


def labels_in_names(
    stems: Sequence[str], pictures: list[Picture], where: str, known: Collection[str] = ()
) -> list[str] | None:
    """One label per name, or None. `known` are the classes of a training set read before."""
    guesses = _guesses([_COPY_MARK.sub("", stem) for stem in stems])
    if known:
        best = max(guesses, key=lambda guess: sum(label in known for label in guess), default=[])
        return best if 2 * sum(label in known for label in best) > len(stems) else None

    shared = [g for g in guesses if 1 < len(set(g)) <= min(limits.CLASSES, 0.8 * len(g))]
    if not shared:
        # One picture of each class, or one class alone.
        return next((guess for guess in guesses if _needs_no_repeats(set(guess))), None)
    # A counter is a number, and often runs past 9.
    shared.sort(key=lambda guess: (all(map(_is_number, guess)), max(map(len, guess)) > 1))
    if len(shared) == 1:
        return shared[0]
    # In `2_7`, either could be the counter. The label is the one that groups like with like.
    chosen = np.random.default_rng(0).permutation(len(stems))[:_PICTURES_COMPARED]
    pixels = padded([[pictures[index] for index in chosen]], where).reshape(len(chosen), -1)
    ratios = [_variance_ratio(pixels, [guess[index] for index in chosen]) for guess in shared]
    return shared[int(np.argmax(ratios)) if max(ratios) > 1.5 * max(ratios[0], 1) else 0]


def odd_names(stems: Sequence[str]) -> set[str]:
    """The few names that lack the pieces which nearly all have: `sketch` among `7_12`."""
    forms = [re.sub("a+", "a", "".join(map(_form, _PIECE.findall(stem)))) for stem in stems]
    ((usual, count),) = Counter(forms).most_common(1)
    if count < 0.8 * len(stems) or len(usual) < 2:
        return set()
    return {stem for stem, form in zip(stems, forms, strict=True) if form[:1] != usual[:1]}


def _guesses(stems: Sequence[str]) -> list[list[str]]:
    """Each piece that every name has, counted from the left and then from the right."""
    pieces = [[_tidy(piece) for piece in _PIECE.findall(stem)] for stem in stems]
    lengths = set(map(len, pieces))
    places = [*range(min(lengths)), *range(-1, -min(lengths) - 1, -1)]
    guesses = [tuple(name[place] for name in pieces) for place in places]
    if len(lengths) > 1 and min(lengths) > 1 and not any(_is_number(name[0]) for name in pieces):
        guesses.insert(0, tuple(" ".join(name[:-1]) for name in pieces))  # eight_1, not_eight_1
    return [list(guess) for guess in dict.fromkeys(guesses)]


def _tidy(piece: str) -> str:
    """`A` and `a` are different letters, but `Seven` and `seven` are one word."""
    return piece if len(piece) == 1 else piece.lower()


def _is_number(piece: str) -> bool:
    return piece.lstrip("+-").isdigit()


def _form(piece: str) -> str:
    return "0" if _is_number(piece) else "a"


def _needs_no_repeats(labels: set[str]) -> bool:
    if all(len(label) == 1 or _DIGIT_WORD.fullmatch(label) for label in labels):
        return True
    return len(labels) > 1 and not any(map(_is_number, labels))


def _variance_ratio(pixels: Picture, labels: list[str]) -> float:
    """Variance between the groups over variance within them: about 1 for a random grouping."""
    classes, groups = np.unique(labels, return_inverse=True)
    centred = pixels - pixels.mean(axis=0, dtype=np.float32)
    members = (centred[groups == group] for group in range(len(classes)))
    between = sum(len(rows) * float(np.square(rows.mean(axis=0)).sum()) for rows in members)
    within = max(float(np.square(centred).sum()) - between, 1.0)
    return between / max(len(classes) - 1, 1) / (within / max(len(labels) - len(classes), 1))
