"""The bundled handwriting: 5,000 MNIST digits in three ink levels.

MNIST is by Yann LeCun, Corinna Cortes and Christopher J. C. Burges, under CC BY-SA 3.0.
`convert_mnist.py` makes the file.
"""

from functools import cache
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from .dataset import Indices

DIGITS_FILE = Path(__file__).with_name("digits.npz")
SIDE = 28


@cache
def bundled_digits() -> tuple[NDArray[np.uint8], Indices]:
    """Pictures (5000, 28, 28) of greys 0, 128 and 255, and their labels: 500 of each, in order.

    Every caller shares the same arrays, so they are read-only.
    """
    with np.load(DIGITS_FILE) as stored:
        inked, full = np.unpackbits(stored["inked"]), np.unpackbits(stored["full"])
        labels = stored["labels"].astype(np.intp)
    inked *= 128
    full *= 127
    inked += full
    pictures = inked.reshape(-1, SIDE, SIDE)
    pictures.flags.writeable = labels.flags.writeable = False
    return pictures, labels
