"""Turns thin lines into a digit's strokes: by filling an outline in, or by widening a line."""

from typing import Any

import numpy as np
from scipy import ndimage as _ndimage

from ..dataset import Floats, Values
from .characters import CELL_HEIGHT, Mask

ndimage: Any = _ndimage  # its functions' types are inferred wrongly

# Lengths are in the pixels of `characters`.
ROOM = CELL_HEIGHT  # the blank margin that a digit needs here
_GAPS = (2.5, 3.6, 5, 6.5)  # half the widths of the leaks in an outline that are stopped, in turn
_LEAST_SHORE = 6  # the length along which a region must meet the outside to be part of the body
_RIM, _LEAST_COVER = 3, 0.85  # an outline has the body beside nearly all of its outer rim
_LEAST_SLENDERNESS = 9  # a region's area over its radius squared: 3 for a disc, 8 for a domino
_SLIT = 3  # half the width given to a line inside the body, which stands for a hole or a notch
_PEN = 0.06  # half the width of a plain line, as a share of the digit's height
_CRACK = 3


def solid_strokes(ink: Mask, characters: Mask) -> Mask:
    """`characters` is the part of the ink that was typed, as opposed to bridged."""
    clearance = distance_to(ink)
    for gap in _GAPS:
        if (body := _body(clearance, gap)) is not None:
            inner = characters & ndimage.binary_erosion(body, np.ones((3, 3)))
            solid = (body | closed(ink & ~inner, _CRACK)) & ~_widened(inner, _SLIT)
            return solid if solid.any() else body
    pen = max(_PEN * (len(ink) - 2 * ROOM), 1)
    return ~_widened(clearance > pen + _CRACK, _CRACK)


def closed(ink: Mask, radius: int) -> Mask:
    """Fill each gap that a disc of this radius does not fit into."""
    return ~_widened(~_widened(ink, radius), radius)


def _widened(area: Mask, radius: int) -> Mask:
    offsets = np.arange(-radius, radius + 1)
    return ndimage.binary_dilation(area, np.hypot(offsets[:, None], offsets) <= radius)


def _body(clearance: Floats, gap: float) -> Mask | None:
    """Return what the outline encloses, without its holes, or None if the ink is no outline."""
    areas, count = ndimage.label(clearance > gap, np.ones((3, 3)))
    if count < 2:
        return None
    regions = filled_from_nearest(areas, areas == 0)  # pixels near the ink join a clear area
    outside = regions == regions[0, 0]
    shore = ndimage.binary_dilation(outside) & ~outside
    is_body = np.bincount(regions[shore], minlength=count + 1) >= _LEAST_SHORE
    if not is_body.any():
        return None
    body = is_body[regions]
    rim = (clearance == 0) & _widened(outside, _RIM - 1)
    if _widened(body, _RIM)[rim].mean() < _LEAST_COVER:
        return None
    # The one or two plump loops of a plain 0 or 8 are holes, and stay empty.
    largest = regions == np.bincount(regions[body]).argmax()
    is_plump = largest.sum() < _LEAST_SLENDERNESS * clearance[largest].max() ** 2
    return None if is_plump and is_body.sum() <= 2 else body


def distance_to(area: Mask) -> Floats:
    return ndimage.distance_transform_edt(~area)


def filled_from_nearest(image: Values, gaps: Mask) -> Values:
    """Give each pixel in the gaps the value of the nearest one outside them."""
    nearest = ndimage.distance_transform_edt(gaps, return_distances=False, return_indices=True)
    return image[tuple(nearest)]
