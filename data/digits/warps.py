"""Bent copies of the bundled handwriting, as its writers might have made it on another day."""

import numpy as np
from numpy.typing import NDArray

from ..dataset import Floats, Indices
from .bundled import SIDE, bundled_digits
from .strokes import bend

_DIGIT_SIZE = 20  # MNIST fits each digit in a box of this many pixels
_LOOSENESS = 1.0
_CHUNK = 100  # few enough that the work in progress stays in the processor's cache


def warped_digits(count: int, seed: int) -> tuple[NDArray[np.uint8], Indices]:
    """Return pictures (count, 28, 28) and labels: each bundled digit in turn, bent anew."""
    rng = np.random.default_rng(seed)
    originals, labels = bundled_digits()
    # They are stored digit by digit; take one of each, so that any count is balanced.
    which = np.resize(np.arange(len(labels)).reshape(10, -1).T, count)
    middle = (SIDE - 1) / 2
    pixels = np.indices((SIDE, SIDE))[::-1].reshape(2, -1).T
    grid = (pixels - middle) / _DIGIT_SIZE + 0.5
    pictures = originals[which]
    for start in range(0, count, _CHUNK):
        chunk = pictures[start : start + _CHUNK]
        places = bend(np.tile(grid, (len(chunk), 1, 1)), np.full(len(chunk), _LOOSENESS), rng)
        greys = _greys_at(chunk, places * _DIGIT_SIZE + middle).reshape(chunk.shape)
        chunk[:] = np.where(greys >= 192, 255, 128 * (greys >= 64))
    return pictures, labels[which]


def _greys_at(pictures: NDArray[np.uint8], places: Floats) -> Floats:
    """Interpolate each picture's grey at its (n, places, 2) columns and rows."""
    side = SIDE + 3
    padded = np.pad(pictures, ((0, 0), (1, 2), (1, 2))).ravel()
    shares, whole = np.modf(places.clip(-1, SIDE) + 1)
    at = (whole @ (1, side)).astype(np.intp) + side * side * np.arange(len(pictures))[:, None]
    right, down = np.moveaxis(shares, 2, 0)
    upper, lower = (padded[row] * (1 - right) + padded[row + 1] * right for row in (at, at + side))
    return upper * (1 - down) + lower * down
