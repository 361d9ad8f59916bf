"""A picture as its own characters, tinted by what each says for the answer."""

import numpy as np

from ...data.dataset import Floats, Values
from ...data.pictures.ascii import FULL_FROM, LIGHT_FROM
from .heat import levels
from .palette import Palette


def tints(evidence: Floats) -> Values:
    return levels(evidence, float(np.abs(evidence).max(initial=0)) * 0.6)


def glyph(grey: int, tint: int, p: Palette) -> str:
    """Without colour, ink that speaks against the answer is a minus."""
    if grey < LIGHT_FROM:
        return " "
    return "-" if tint < 0 and not p.has_colour else "#" if grey >= FULL_FROM else "+"
