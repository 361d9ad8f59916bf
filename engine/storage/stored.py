"""Dataclasses are stored as JSON, and read by their annotations. Nothing read is ever executed."""

import base64
import math
from dataclasses import fields, is_dataclass
from typing import Any, TypeVar, get_args

import numpy as np

from ...data.dataset import Values
from ...data.text import printable

T = TypeVar("T")

PACKED_FROM = 200_000  # numbers in one array; as decimals they take four times the room
_PACKED_TYPES = ("<f4", "<f8", "<i8", "<u4", "<u8")


def plain(value: Any) -> Any:
    """This is the `default` for `json.dumps`."""
    if is_dataclass(value):
        return {each.name: getattr(value, each.name) for each in fields(value)}
    return _packed(value) if value.size >= PACKED_FROM else value.tolist()


def _packed(array: Values) -> Any:
    with np.errstate(over="ignore"):
        if array.dtype == np.float64 and np.array_equal(single := array.astype("<f4"), array):
            array = single
    if array.dtype.str not in _PACKED_TYPES:
        return array.tolist()
    text = base64.b64encode(array.tobytes()).decode()
    return {"dtype": array.dtype.str, "shape": array.shape, "base64": text}


def structured(document: Any, kind: type[T]) -> T:
    """Build the type from JSON values, or raise a ValueError that names the misfit."""
    import msgspec

    try:
        return msgspec.convert(document, kind, dec_hook=_array)
    except msgspec.ValidationError as error:
        raise ValueError(str(error)) from error


def _array(kind: Any, stored: Any) -> Values:
    if isinstance(stored, dict):
        if stored.get("dtype") not in _PACKED_TYPES:
            raise ValueError("Expected numbers")
        content = base64.b64decode(stored.get("base64", ""))
        stored = np.frombuffer(content, stored["dtype"]).reshape(stored.get("shape", 0))
    (dtype,) = get_args(get_args(kind)[1])
    try:
        array = np.array(stored, np.float64 if dtype is Any else dtype)
    except OverflowError as error:
        raise ValueError(str(error)) from error
    if not array.ndim or not np.isfinite(array).all():
        raise ValueError("Expected a list of finite numbers")
    return array


def sanitise(value: Any) -> Any:
    """Make every text in JSON values printable, and raise ValueError for a number out of range."""
    if isinstance(value, dict):
        return value if "base64" in value else {key: sanitise(v) for key, v in value.items()}
    if isinstance(value, list):
        is_array = bool(value) and isinstance(value[0], float)  # checked at once, by NumPy
        return value if is_array else list(map(sanitise, value))
    if isinstance(value, float) and not math.isfinite(value):
        raise ValueError(f"it holds the number {value}")
    if isinstance(value, int) and abs(value) >= 2**64:
        raise ValueError("it holds a number that is out of range")
    return printable(value) if isinstance(value, str) else value
