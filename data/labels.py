"""Turns label text into class numbers."""

import math
import re
from collections.abc import Sequence

import numpy as np

from . import limits
from .dataset import Indices
from .text import printable

_DIGITS = re.compile(r"([0-9]{1,18})")


def natural_order(name: str) -> tuple[float, list[str | int], str]:
    """A sort key: numbers first and by value, then text, with `a2` before `a10`."""
    try:
        value = float(name.replace("−", "-")) if "_" not in name else math.inf
    except ValueError:
        value = math.inf
    pieces = _DIGITS.split(name.casefold())
    chunks = [int(piece) if index % 2 else piece for index, piece in enumerate(pieces)]
    return value if math.isfinite(value) else math.inf, chunks, name


def encode_labels(names: Sequence[str], where: str) -> tuple[Indices, tuple[str, ...]]:
    """Each sample's position in the classes, and the classes in natural order."""
    distinct = set(names)
    limits.check_limit(where, len(distinct), limits.CLASSES, "classes")
    classes = tuple(sorted({printable(name) for name in distinct}, key=natural_order))
    position = {name: classes.index(printable(name)) for name in distinct}
    return np.fromiter(map(position.__getitem__, names), np.intp, len(names)), classes
