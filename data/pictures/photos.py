"""Tells ink from paper in a photo: under uneven light, on a desk, and among specks."""

import numpy as np

from ..dataset import Shades, Values
from .outlines import filled_from_nearest, ndimage
from .paper import LEAST_CONTRAST, SMALL, border
from .scaling import resized, shrunk
from .side_by_side import LEAST_HEIGHT

_CROSSING = 0.9  # of the image's side: no ruled line is shorter
_FAINT = 0.7  # of full ink: no ruled line is darker
_RULING_SLOPE = 30  # a ruled line may stray by this part of the shorter side


def sheet_alone(greys: Shades) -> Shades:
    """Put paper in place of what is round the sheet: a desk, or the margin of a dark plot."""
    if (light := _light_sheet_alone(greys)) is not None:
        return light
    dark = _light_sheet_alone(1 - greys)
    return greys if dark is None else 1 - dark


def _light_sheet_alone(greys: Shades) -> Shades | None:
    small = shrunk(greys, 400)
    desk, bright = np.median(border(small)), np.percentile(small, 95)
    is_light = small > (desk + bright) / 2
    if bright - desk < 0.2 or border(is_light).mean() > 0.45:
        return None
    pieces, _ = ndimage.label(is_light)
    paper = pieces == 1 + np.bincount(pieces.ravel())[1:].argmax()
    sheet = ndimage.binary_fill_holes(paper)
    inside = ndimage.binary_erosion(sheet, iterations=4)
    marks = inside & (small < 0.7 * np.median(small[paper]))
    if marks.sum() < 12 or (solidity := _solidity(sheet)) < 0.88:
        return None
    # The hole in a fat 0 is about as wide as its stroke. A pen's line has room around it.
    stroke, room = (ndimage.distance_transform_edt(each).max() for each in (marks, paper))
    is_oblong = sheet.sum() > 0.97 * sheet.any(axis=0).sum() * sheet.any(axis=1).sum()
    is_hole = _solidity(marks) > 0.88 and not is_oblong
    if room < stroke * (6 if is_hole else 1.8 if solidity > 0.97 else 3):
        return None
    beyond = resized(filled_from_nearest(small, ~inside), greys.shape)
    return np.where(resized(inside, greys.shape) > 0.5, greys, beyond)


def _solidity(area: Values) -> float:
    """Return the share of its convex hull that the area fills."""
    from scipy.spatial import ConvexHull

    outline = np.argwhere(area & ~ndimage.binary_erosion(area))
    corners = np.concatenate([outline + step for step in ((0, 0), (0, 1), (1, 0), (1, 1))])
    return area.sum() / ConvexHull(corners).volume


def photo_is_light(greys: Shades) -> bool:
    """Ink is what stands out from its surroundings. A median follows the edge of a shadow."""
    small = shrunk(greys, 40)
    around = ndimage.median_filter(small, max(small.shape) // 2 | 1, mode="nearest")
    coarse = float(((small - around) ** 3).mean())
    # A fine pen is lost at that size.
    large = shrunk(greys, 320)
    fine = float(((large - ndimage.median_filter(large, 7, mode="nearest")) ** 3).mean())
    return coarse + 4 * fine * (max(greys.shape) > 2 * SMALL) <= 0


def ink_in_photo(greys: Shades, is_light: bool) -> Shades:
    """Return the ink from 0 to 1, by how far each pixel is from the paper near it."""
    if max(greys.shape) > 4 * SMALL:
        greys = ndimage.gaussian_filter(greys, 0.8)  # a sensor's grain
    shades = greys if is_light else 1 - greys
    # Closing fills in whatever is narrower than the window, and leaves slopes and shadows.
    reach = max(min(shades.shape) * 3 // 10, 1)
    closed = ndimage.grey_closing(np.pad(shades, reach, "edge"), 2 * reach + 1, mode="nearest")
    paper = closed[reach:-reach, reach:-reach]
    ink = paper - shades
    if is_light:  # in shadow, ink and paper dim together
        ink /= np.maximum(paper, 0.4 * paper.max())
    ink = (ink - np.percentile(ink, 30)).clip(0)
    if ink.max() < 1.5 * LEAST_CONTRAST:
        return np.zeros_like(ink)
    return (ink / np.percentile(ink[ink > ink.max() / 2], 75)).clip(max=1).astype(np.float32)


def is_shaded(ink: Shades) -> bool:
    """Say whether much of it is neither ink nor paper, as in a portrait."""
    between = ((ink > 0.1) & (ink < 0.6)).mean()
    return bool(between > max(0.2, (ink >= 0.6).mean()))


def without_ruling(ink: Shades) -> Shades:
    """Erase lines that cross the whole image and are fainter than the pen, as on squared paper."""
    reach = max(ink.any(axis=0).mean(), ink.any(axis=1).mean())
    if max(ink.shape) <= SMALL or reach < _CROSSING:
        return ink
    ruling = np.zeros_like(ink)
    for along in (0, 1):
        widened = ndimage.maximum_filter1d(ink, min(ink.shape) // _RULING_SLOPE | 1, 1 - along)
        level = np.quantile(widened, 1 - _CROSSING, axis=along, keepdims=True)
        is_line = level > 3 * ndimage.grey_opening(level, level.size // 6 | 1)  # and no broad shade
        ruling = np.maximum(ruling, np.where(is_line & (level < _FAINT), level, 0))
    return np.where(ink < np.minimum(2 * ruling, _FAINT), 0, ink)


def without_specks(ink: Shades) -> Shades:
    """Erase dust and whatever reaches in from the edge, but keep each digit of a row."""
    pieces, count = ndimage.label(ink > 0, np.ones((3, 3)))
    if count < 2:
        return ink
    mass = np.bincount(pieces.ravel(), (ink * (ink > 0.5)).ravel())[1:]
    at_edge = np.isin(np.arange(1, count + 1), border(pieces))
    main = np.argmax(np.where(at_edge, mass / 5, mass))
    boxes = np.array([(r.start, c.start, r.stop, c.stop) for r, c in ndimage.find_objects(pieces)])
    starts, stops = boxes[:, :2], boxes[:, 2:]
    heights = (stops - starts)[:, 0] / (stops - starts)[main, 0]
    is_level = (starts[:, 0] < stops[main, 0]) & (stops[:, 0] > starts[main, 0])
    # At the edge, a digit is told from the side of a page by being no taller than the others.
    is_digit = is_level & (heights >= LEAST_HEIGHT) & (heights < np.where(at_edge, 1.25, 2))
    is_digit &= mass > mass[main] / 12
    kept = ~at_edge & (mass > mass[main] / 4)
    for digit in np.flatnonzero(is_digit):
        gaps = np.maximum(starts - stops[digit], starts[digit] - stops).max(axis=1)
        reach = (stops - starts)[digit].max() / np.where(at_edge, 8, 2)
        kept |= (gaps < reach) & (mass > mass[main] / 100)
    return ink * np.append(False, kept)[pieces]
