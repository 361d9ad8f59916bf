"""Finds the digits of a number that is written in one picture."""

from itertools import pairwise

import numpy as np

from ..dataset import Values
from .grid import crop_to_ink

_LEAST_HEIGHT = 0.6  # of a digit, as a share of the tallest. Anything lower is a loose stroke


def digit_columns(picture: Values) -> list[slice]:
    """Return the columns of each digit that stands apart, from left to right."""
    edges = np.flatnonzero(np.diff(picture.any(axis=0), prepend=False, append=False))
    pieces = [slice(start, stop) for start, stop in edges.reshape(-1, 2).tolist()]
    heights = [len(crop_to_ink(picture[:, piece])) for piece in pieces]
    least = _LEAST_HEIGHT * len(crop_to_ink(picture))
    tall = [at for at, height in enumerate(heights) if height >= least]
    # A loose stroke goes with the nearer digit, so each cut is at the widest gap between two.
    cuts = [
        max(range(left + 1, right + 1), key=lambda at: pieces[at].start - pieces[at - 1].stop)
        for left, right in pairwise(tall)
    ]
    bounds = pairwise([0, *cuts, len(pieces)]) if pieces else ()
    return [slice(pieces[first].start, pieces[end - 1].stop) for first, end in bounds]
