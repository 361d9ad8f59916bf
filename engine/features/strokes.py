"""The `strokes` features: edge directions seen in two frames, and once more for a broad pen.

The leaning frame and the box go wrong on different digits, so each checks the other. A broad pen
closes gaps that a fine one leaves open, so the same edges can mean another digit: the third block
repeats the first, but is 0 for a fine pen, which gives broad pens weights of their own.
"""

import numpy as np

from ...data.dataset import Floats, Picture
from .framing import Images
from .vision import BOXED, LEANING, direction_evidence, direction_picture, stroke_directions

# The length of each block. With a broad pen, all three together have a length of about 1.
_LEANING, _BOXED, _BROAD = 0.65, 0.5, 0.6
_FINE_PEN, _BROAD_PEN = 1.2, 1.8  # widths in pixels; the third block fades in between them
_BLOCK_STARTS = (LEANING.width, LEANING.width + BOXED.width)


def stroke_features(pictures: Picture) -> Images:
    """(n, rows, columns) greys to (n, 1584): the leaning, boxed and broad-pen blocks."""
    leaning, boxed = (stroke_directions(pictures, view) for view in (LEANING, BOXED))
    broad = _BROAD * _broadness(pictures)[:, None]
    return np.hstack([_LEANING * leaning, _BOXED * boxed, broad * leaning])


def stroke_evidence(picture: Picture, weights: Floats) -> Floats:
    """Each pixel's part of the score that `weights` give to the picture's features."""
    leaning, boxed = _by_view(weights, _broadness(picture[None])[0])
    return direction_evidence(picture, leaning) + direction_evidence(picture, boxed, BOXED)


def stroke_picture(weights: Floats) -> Floats:
    """For each row of weights, a picture in a broad pen that they like in the leaning frame."""
    return direction_picture(_by_view(weights, 1)[0])


def _by_view(weights: Floats, broadness: float) -> tuple[Floats, Floats]:
    """What the weights come to on each view's directions, for a pen this broad."""
    leaning, boxed, broad = np.split(weights, _BLOCK_STARTS, axis=-1)
    return _LEANING * leaning + _BROAD * broadness * broad, _BOXED * boxed


def _broadness(pictures: Picture) -> Images:
    """From 0 for a fine pen to 1 for a broad one. A stroke's width is its area over its length."""
    ink = np.pad(
        pictures > pictures.max(axis=(1, 2), keepdims=True, initial=0) // 3, ((0,), (1,), (1,))
    )
    outline = sum(np.diff(ink, axis=axis).sum(axis=(1, 2)) for axis in (1, 2))
    width = 2 * ink.sum(axis=(1, 2)) / np.maximum(outline, 1)
    return np.sqrt(np.interp(width, (_FINE_PEN, _BROAD_PEN), (0, 1))).astype(np.float32)
