"""What `--shape` says."""

import re

from .. import limits
from ..errors import InputError
from ..text import counted

Shape = tuple[int, int]


def parse_shape(text: str) -> Shape:
    if not (match := re.fullmatch(r"\s*([1-9]\d{0,5})\s*[xX×*, ]\s*([1-9]\d{0,5})\s*", text)):
        raise InputError(f"--shape is rows x columns, such as 7x5, not '{text[:40]}'.")
    shape = int(match[1]), int(match[2])
    limits.check_limit("--shape", max(shape), limits.PICTURE_SIDE, "pixels a side")
    return shape


def shape_of_rows(text: str | None, pixels: int, name: str) -> Shape | None:
    """For a table with a picture in each row."""
    shape = parse_shape(text) if text else None
    if shape and shape[0] * shape[1] != pixels:
        raise InputError(
            f"{name}: --shape {text} is {counted(shape[0] * shape[1], 'pixel')}, but each row has "
            f"{counted(pixels, 'value')} beside its label. --drop leaves a column out."
        )
    return shape
