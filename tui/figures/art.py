"""A picture as its own characters, tinted by what each says for the answer."""

import numpy as np
from rich.style import Style

from ...data.dataset import Floats, Picture, Values
from ...data.pictures.ascii import FULL_FROM, LIGHT_FROM
from ..text.lines import Block, merged
from .heat import levels
from .palette import LEVELS, Palette


def tints(evidence: Floats) -> Values:
    return levels(evidence, float(np.abs(evidence).max(initial=0)) * 0.6)


def glyph(grey: int, tint: int, p: Palette) -> str:
    """Without colour, ink that speaks against the answer is a minus."""
    if grey < LIGHT_FROM:
        return " "
    return "-" if tint < 0 and not p.has_colour else "#" if grey >= FULL_FROM else "+"


def art(picture: Picture, evidence: Floats, p: Palette) -> Block:
    styles = [Style(color=each, bgcolor=p.colours["panel"], bold=True) for each in p.tinted_ink]
    return [
        merged(
            [glyph(*pixel, p) for pixel in zip(greys, row, strict=True)],
            [styles[tint + LEVELS] for tint in row],
        )
        for greys, row in zip(picture.tolist(), tints(evidence).tolist(), strict=True)
    ]
