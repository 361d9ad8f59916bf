"""Turns thin lines into a digit's strokes: by filling an outline in, or by widening a line."""

from typing import Any

import numpy as np
from scipy import ndimage as _ndimage

from ..dataset import Floats, Indices
from .characters import CELL_HEIGHT, Mask

ndimage: Any = _ndimage  # its functions' types are inferred wrongly

# Lengths are in the pixels of `characters`.
ROOM = CELL_HEIGHT  # the blank margin that a digit needs here
_GAPS = (3.6, 5, 6.5)  # half the widths of the leaks in an outline that are stopped, in turn
_LEAST_SHORE = 6  # the length along which a region must meet the outside to be part of the body
_RIM, _LEAST_COVER = 3, 0.85  # an outline has the body beside nearly all of its outer rim
_LEAST_SLENDERNESS = 9  # a region's area over its radius squared: 3 for a disc, 8 for a domino
_SLIT = 3  # half the width given to a line inside the body, which stands for a hole or a notch
_PEN = 0.06  # half the width of a plain line, as a share of the digit's height
_CRACK = 3


def solid_strokes(ink: Mask, characters: Mask) -> Mask:
    """`characters` is the part of the ink that was typed, as opposed to bridged."""
    for gap in _GAPS:
        if (body := _body(ink, gap)) is not None:
            inner = characters & (distance_to(~body) > 1.5)
            solid = (body | closed(ink & ~inner, _CRACK)) & (distance_to(inner) > _SLIT)
            return solid if solid.any() else body
    return closed(ink, _CRACK, pen=max(_PEN * (len(ink) - 2 * ROOM), 1))


def closed(ink: Mask, radius: float, pen: float = 0) -> Mask:
    """Fill each gap that a disc of this radius does not fit into, and widen the ink by `pen`."""
    return distance_to(distance_to(ink) > radius + pen) > radius


def _body(ink: Mask, gap: float) -> Mask | None:
    """Return what the outline encloses, without its holes, or None if the ink is no outline."""
    clearance = distance_to(ink)
    regions = _regions(clearance > gap)
    outside = regions == regions[0, 0]
    shore = ndimage.binary_dilation(outside) & ~outside
    is_body = np.bincount(regions[shore], minlength=regions.max() + 1) >= _LEAST_SHORE
    if not is_body.any():
        return None
    body = is_body[regions]
    rim = ink & (distance_to(outside) < _RIM)
    if (distance_to(body)[rim] <= _RIM).mean() < _LEAST_COVER:
        return None
    # The one or two plump loops of a plain 0 or 8 are holes, and stay empty.
    largest = regions == np.bincount(regions[body]).argmax()
    is_plump = largest.sum() < _LEAST_SLENDERNESS * clearance[largest].max() ** 2
    return None if is_plump and is_body.sum() <= 2 else body


def _regions(is_clear: Mask) -> Indices:
    """Number the clear areas, and give every other pixel to the nearest of them."""
    areas, _ = ndimage.label(is_clear, np.ones((3, 3)))
    nearest = ndimage.distance_transform_edt(~is_clear, return_distances=False, return_indices=True)
    return areas[tuple(nearest)]


def distance_to(area: Mask) -> Floats:
    if not area.any():
        return np.full(area.shape, np.inf)
    return ndimage.distance_transform_edt(~area)
