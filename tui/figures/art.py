"""A picture as its own characters, tinted by what each says for the answer."""

import numpy as np

from ...data.dataset import Floats, Values
from ...data.pictures.ascii import FULL_FROM, LIGHT_FROM
from ...data.pictures.grid import ink_box
from ..text.lines import braille
from .heat import levels
from .palette import Palette

_THUMBNAIL = 16, 64  # dots down and across


def tints(evidence: Floats) -> Values:
    return levels(evidence, float(np.abs(evidence).max(initial=0)) * 0.6)


def glyph(grey: int, tint: int, p: Palette) -> str:
    """Without colour, ink that speaks against the answer is a minus."""
    if grey < LIGHT_FROM:
        return " "
    return "-" if tint < 0 and not p.has_colour else "#" if grey >= FULL_FROM else "+"


def thumbnail(is_ink: Values) -> str:
    """Shrink a drawing to four lines of dots."""
    places = np.argwhere(is_ink[ink_box(is_ink)])
    shrink = max((places.max(axis=0, initial=0) + 1) / _THUMBNAIL)
    dots = np.zeros(_THUMBNAIL, bool)
    dots[*(places / max(shrink, 1)).astype(int).T] = True
    return "\n".join("".join(row).rstrip() for row in braille(dots).tolist())
