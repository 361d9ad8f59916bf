"""Finds the digits of a number that is written in one picture."""

from itertools import pairwise

import numpy as np

from ..dataset import Values

# Both are shares of the tallest piece's height.
LEAST_HEIGHT = 0.5  # of a digit. Anything lower is a loose stroke
_FULL_HEIGHT = 0.75  # anything lower may be part of a digit, like the arm of an open 4


def digit_columns(picture: Values) -> list[slice]:
    """Return the columns of each digit that stands apart, from left to right."""
    inked = np.zeros(picture.shape[1] + 2, bool)
    picture.any(axis=0, out=inked[1:-1])
    edges = (inked[1:] != inked[:-1]).nonzero()[0].tolist()
    pieces = list(map(slice, edges[::2], edges[1::2]))
    return _joined(picture, pieces) if len(pieces) > 1 else pieces


def tallest(picture: Values, pieces: list[slice]) -> int:
    """Return the greatest height of ink in any of these ranges of columns."""
    return max(int(np.ptp(_inked_rows(picture, piece))) + 1 for piece in pieces)


def _inked_rows(picture: Values, columns: slice) -> Values:
    return np.flatnonzero(picture[:, columns].any(axis=1))


def _joined(picture: Values, pieces: list[slice]) -> list[slice]:
    """Close the gaps within digits, narrowest first, so that a loose stroke joins the nearer."""
    height = tallest(picture, pieces)

    def lower_share(*sides: slice) -> float:
        # Counting the rows keeps a column of specks from passing for a 1.
        return min(len(_inked_rows(picture, side)) for side in sides) / height

    digits = list(pieces)
    for left, right in sorted(pairwise(pieces), key=lambda pair: pair[1].start - pair[0].stop):
        at = [digit.stop for digit in digits].index(left.stop)
        both = slice(digits[at].start, digits[at + 1].stop)
        is_loose = lower_share(*digits[at : at + 2]) < LEAST_HEIGHT
        is_narrow = both.stop - both.start <= height
        if is_loose or (is_narrow and lower_share(left, right) < _FULL_HEIGHT):
            digits[at : at + 2] = [both]
    return digits
