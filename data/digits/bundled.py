"""The bundled handwriting: 5,000 MNIST digits in three ink levels.

MNIST is by Yann LeCun, Corinna Cortes and Christopher J. C. Burges, under CC BY-SA 3.0.
`convert_mnist.py` makes the file.
"""

from functools import cache
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from ..dataset import Indices

DIGITS_FILE = Path(__file__).with_name("digits.npz")
SIDE = 28


@cache
def _stored() -> tuple[NDArray[np.uint8], NDArray[np.uint8], Indices]:
    """Return a bit per pixel for any ink, a bit per pixel for full ink, and the labels."""
    with np.load(DIGITS_FILE) as stored:
        labels = stored["labels"].astype(np.intp)
        inked, full = (stored[name].reshape(len(labels), -1) for name in ("inked", "full"))
    return inked, full, labels


def bundled_labels() -> Indices:
    """Return the labels, which are 500 of each digit in order."""
    return _stored()[2].copy()


def bundled_digits(which: Indices | slice = slice(None)) -> tuple[NDArray[np.uint8], Indices]:
    """Return pictures (n, 28, 28) of greys 0, 128 and 255, and their labels."""
    inked, full, labels = _stored()
    pictures, more = np.unpackbits(inked[which]), np.unpackbits(full[which])
    pictures *= 128
    more *= 127
    pictures += more
    return pictures.reshape(-1, SIDE, SIDE), labels[which].copy()
