"""The bundled pen paths, drawn as pictures: 7,494 digits by 30 writers.

They are UCI's Pen-Based Recognition of Handwritten Digits, by E. Alpaydin and F. Alimoglu, under
CC BY 4.0. `convert_pendigits.py` makes the file.
"""

from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from ..dataset import Floats, Indices
from .bundled import SIDE
from .pen import Flags, draw_finely

PATHS_FILE = Path(__file__).with_name("pen_paths.npz")
PATH_COUNT = 7494
_SHEAR = 0.25  # the deviation of a copy's lean, in columns for each row
_STRETCH = 0.2  # the deviation of the logarithm of its width
_CHUNK = 2000  # bounds the memory that the padded paths take


def traced_digits(count: int, seed: int) -> tuple[NDArray[np.uint8], Indices]:
    """Return pictures (count, 28, 28) and labels: each path as written, then sheared copies."""
    rng = np.random.default_rng(seed)
    paths, pen_down, labels = _stored()
    which = np.arange(count) % len(labels)
    is_copy = np.arange(count) >= len(labels)
    pictures = np.zeros((count, SIDE, SIDE), np.uint8)
    for start in range(0, count, _CHUNK):
        chunk = slice(start, start + _CHUNK)
        points = paths[which[chunk]].astype(float)
        lean, stretch = rng.normal(size=(2, len(points), 1)) * is_copy[chunk, None]
        points[..., 0] *= np.exp(_STRETCH * stretch)
        points[..., 0] += _SHEAR * lean * points[..., 1]
        pictures[chunk] = draw_finely(points, pen_down[which[chunk]], SIDE, rng)
    return pictures, labels[which]


def _stored() -> tuple[Floats, Flags, Indices]:
    """Return the points, the pen's state between them, and the labels. Short paths are padded."""
    with np.load(PATHS_FILE) as stored:
        points, drawn = stored["moves"].cumsum(axis=0, dtype=np.float32), stored["drawn"]
        lengths, labels = (stored[name].astype(np.intp) for name in ("lengths", "labels"))
    steps, lasts = np.arange(lengths.max()), lengths[:, None] - 1
    at = (lengths.cumsum() - lengths)[:, None] + np.minimum(steps, lasts)
    return points[at], (drawn[at] & (steps <= lasts))[:, 1:], labels
