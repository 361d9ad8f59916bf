"""Tells ink from paper where the paper is of one shade, as in a scan or a paint program."""

from typing import cast

import numpy as np

from ..dataset import Shades, Values

LEAST_CONTRAST = 0.06  # below it, an image is blank
SMALL = 64  # an image up to this side is taken pixel for pixel, and a larger one is shrunk to it
_GLYPH_ROWS = 9  # in a taller glyph, strokes of one pixel are the lesser part anyway


def border(image: Values) -> Values:
    return np.concatenate([image[0], image[-1], image[1:-1, 0], image[1:-1, -1]])


def stretched(greys: Values) -> Shades:
    shades = greys.astype(np.float32) - np.float32(greys.min())
    return shades / (shades.max() or 1)


def without_frame(greys: Shades) -> Shades:
    """A thin line round the edge, as a plot or a box on a form has, is painted over."""
    if min(greys.shape) < 40:
        return greys
    is_light = stretched(greys) > 0.5
    frame = bool(is_light[0, 0])
    if (border(is_light) == frame).mean() < 0.95:
        return greys
    for width in range(1, min(greys.shape) // 25 + 1):
        if (border(is_light[width:-width, width:-width]) != frame).mean() > 0.9:
            inner = greys[width + 1 : -width - 1, width + 1 : -width - 1]
            return np.pad(inner, width + 1, constant_values=np.median(border(inner)))
    return greys


def is_even(greys: Shades) -> bool:
    """Say whether the edge is all plain paper or full ink, with no light fading along it."""
    shades = stretched(greys)
    edge = border(shades)
    if (abs(shades - 0.5) > 0.48).mean() > 0.9 and 0.1 < shades.mean() < 0.9:
        return True  # black and white, even if a close crop runs along the ink's soft outline
    if max(greys.shape) <= SMALL and max((edge < 0.1).mean(), (edge > 0.9).mean()) >= 0.5:
        return True  # at this size, much of the ink is grey
    return bool((abs(edge - 0.5) > 0.35).mean() > 0.92)


def _light_shares(greys: Values) -> tuple[float, float, float]:
    """Return the share that is light of the corners, of the edge and of the whole."""
    is_light = greys > greys.min() / 2 + greys.max() / 2
    corners = is_light[[0, 0, -1, -1], [0, -1, 0, -1]]
    return float(corners.mean()), float(border(is_light).mean()), float(is_light.mean())


def paper_is_light(greys: Values) -> tuple[bool, bool]:
    """Return the guess, and whether it is sure. A glyph with no margin may be mostly ink."""
    is_light, is_sure = _by_shares(greys)
    if greys.shape[1] >= len(greys):  # a glyph with no margin is taller than it is wide
        return is_light, is_sure
    # Where both shades could be the glyph, as a 0 and the 1 that is its hole, ink is dark.
    for shade, is_dark in ((greys.min(), True), (greys.max(), False)):
        if _is_pixel_glyph(greys == shade):
            return is_dark, is_sure and is_dark == is_light
    return is_light, is_sure


def _is_pixel_glyph(marks: Values) -> bool:
    """Say whether the marks are one tall figure, in strokes that are one pixel wide."""
    changes = [np.flatnonzero(np.diff(each, axis=0).any(axis=1)) + 1 for each in (marks, marks.T)]
    zoom = np.gcd.reduce(np.concatenate([marks.shape, *changes]))
    marks = marks[::zoom, ::zoom]
    if len(marks) > _GLYPH_ROWS or marks.any(axis=1).mean() < 0.6:
        return False
    if (marks[1:, 1:] & marks[1:, :-1] & marks[:-1, 1:] & marks[:-1, :-1]).any():
        return False
    from scipy import ndimage

    _, figures = cast("tuple[Values, int]", ndimage.label(marks, np.ones((3, 3))))
    return figures == 1


def _by_shares(greys: Values) -> tuple[bool, bool]:
    corners, edge, whole = _light_shares(greys)
    if min(greys.shape) < 8:
        return whole > 0.42, abs(whole - 0.5) > 0.15 and min(greys.shape) >= 5
    is_light = corners + edge + whole >= 1.5
    if not is_light:
        corners, edge, whole = 1 - corners, 1 - edge, 1 - whole
    return is_light, whole > 0.65 or (corners == 1 and edge > 0.6 and whole > 0.5)


def ink_on_even_paper(greys: Shades, is_light: bool) -> Shades:
    ink = 1 - greys if is_light else greys
    blank = ink[ink <= ink.min() + 0.2 * np.ptp(ink)]
    paper = np.median(blank)
    ink = (ink - paper).clip(0)
    if ink.max() < 0.95:  # or the greys of a set such as MNIST would shift
        ink = ink / (ink.max() or 1)
    is_noisy = (blank == paper).mean() < 0.8 or max(ink.shape) > SMALL
    return np.where(ink < 0.2, 0, ink) if is_noisy else ink


def light_on_dark(pictures: Values) -> Values:
    """Invert those pictures of a stack that are surely dark ink on light paper."""
    turned = pictures
    # Being mostly dark spares nearly all of a usual stack a closer look.
    flat = pictures.reshape(len(pictures), -1)
    for at in np.flatnonzero(flat.mean(axis=1) > flat.max(axis=1) / 2):
        if np.ptp(greys := stretched(pictures[at])) and all(paper_is_light(greys)):
            turned = pictures.astype(np.float32) if turned is pictures else turned
            full = 1 if pictures[at].max() <= 1 else 255
            turned[at] = np.rint(255 * ink_on_even_paper(greys, True)) / (255 / full)
    return turned
