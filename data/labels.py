"""Turns label text into class numbers."""

import math
import re
from collections.abc import Iterable, Sequence
from contextlib import suppress
from typing import Any

import numpy as np

from . import limits
from .dataset import Indices, LabelType
from .errors import InputError
from .text import printable

_DIGITS = re.compile(r"([0-9]{1,18})")


def natural_order(name: str) -> tuple[float, list[str | int], str]:
    """Return a key that sorts numbers first and by value, then text, with `a2` before `a10`."""
    try:
        value = float(name.replace("−", "-")) if "_" not in name else math.inf
    except ValueError:
        value = math.inf
    pieces = _DIGITS.split(name.casefold())
    chunks = [int(piece) if index % 2 else piece for index, piece in enumerate(pieces)]
    return value if math.isfinite(value) else math.inf, chunks, name


def encode_labels(names: Sequence[str], where: str) -> tuple[Indices, tuple[str, ...]]:
    """Return each sample's position in the classes, and the classes in natural order."""
    distinct = set(names)
    limits.check_limit(where, len(distinct), limits.CLASSES, "classes")
    classes = tuple(sorted({printable(name) for name in distinct}, key=natural_order))
    position = {name: classes.index(printable(name)) for name in distinct}
    return np.fromiter(map(position.__getitem__, names), np.intp, len(names)), classes


def label_names(labels: Iterable[object]) -> tuple[list[str], LabelType]:
    """Turn labels from Python into text, and name the type for `typed_label` to restore."""
    given = [
        each.item() if isinstance(each, np.generic | np.ndarray) and each.size == 1 else each
        for each in labels
    ]
    if any(isinstance(each, float) and math.isnan(each) for each in given):
        raise InputError("labels: one is nan. Leave out the rows that have no label.")
    if all(isinstance(each, bool) for each in given):
        return list(map(str, given)), "bool"
    numbers = [each for each in given if isinstance(each, int | float)]
    if len(numbers) < len(given):
        return list(map(str, given)), "str"
    if all(isinstance(each, int) for each in numbers):
        return [str(int(each)) for each in numbers], "int"
    return [repr(each + 0.0) for each in numbers], "float"


def typed_label(name: str, label_type: LabelType) -> Any:
    """Give a label back in its own type. A class such as `not 3` stays text."""
    if label_type == "bool":
        return name == "True"
    with suppress(ValueError):
        return {"str": str, "int": int, "float": float}[label_type](name)
    return name
