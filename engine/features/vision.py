"""What a perceptron is shown of a picture, and how its weights map back on to the ink.

One weight per raw pixel ties a digit to one place, size and pen. `normalise` takes away place,
size and slant. `stroke_directions` then keeps only which way the edges of the ink face in each
region, and how they bend, which thin and thick pens have in common. Nothing here is learned.
"""

from collections.abc import Callable, Iterator
from typing import NamedTuple

import numpy as np

from ...data.dataset import Floats, Picture
from .edges import BENDS, DIRECTIONS, SLOPE, by_bend, by_direction, find_edges, slopes
from .framing import SIDE, Frames, Images, find_boxes, find_frames, resample, trace_back

GRID = 5

_CHUNK_PIXELS = 40_000  # few enough that the work in progress stays in the processor's cache
_TINY = 1e-30


def _bells(count: int, width: float) -> Images:
    """(count, SIDE): weighted averages round `count` evenly spaced places along one side."""
    centres = (np.arange(count) + 0.5) * SIDE / count
    distances = (np.arange(SIDE) + 0.5 - centres[:, None]) / width
    bells = np.where(abs(distances) <= 3, np.exp(-(distances**2) / 2), 0)
    return (bells / bells.sum(axis=1).max()).astype(np.float32)


# Each is applied down the rows and along the columns: `matrix @ image @ matrix.T`.
_BLUR = _bells(SIDE, width=0.7)
_POOL = _bells(GRID, width=2.0)
_REACH = _bells(SIDE, width=1.5)  # from an edge to the ink that made it
_SOFTEN = _bells(SIDE, width=0.5)


class View(NamedTuple):
    """One way to look at the ink: a frame round it, and the regions that edges are pooled in."""

    frame: Callable[[Picture], Frames]
    pool: Images

    @property
    def width(self) -> int:
        return BENDS * DIRECTIONS * len(self.pool) ** 2


LEANING = View(find_frames, _POOL)
BOXED = View(find_boxes, _bells(4, width=2.5))


def normalise(pictures: Picture, view: View = LEANING) -> Images:
    """(n, rows, columns) greys to (n, 24, 24): centred, scaled, upright, blurred, from 0 to 1."""
    images = np.zeros((len(pictures), SIDE, SIDE), np.float32)
    for chunk in _chunks(pictures):
        blurred = _blurred(pictures[chunk], view)
        images[chunk] = blurred / np.maximum(blurred.max(axis=(1, 2), keepdims=True), _TINY)
    return images


def stroke_directions(pictures: Picture, view: View = LEANING) -> Images:
    """(n, rows, columns) greys to (n, view.width), by bend, direction and place."""
    features = np.zeros((len(pictures), view.width), np.float32)
    for chunk in _chunks(pictures):
        features[chunk] = _unit_roots(_pooled(find_edges(normalise(pictures[chunk], view)), view))
    return features


def normalised_evidence(picture: Picture, weights: Floats) -> Floats:
    """Each pixel's part of the score that `weights` give to the normalised picture."""
    if not picture.any():
        return np.zeros(picture.shape)
    peak = _blurred(picture[None], LEANING).max()
    worth = _BLUR.T @ weights.reshape(SIDE, SIDE) @ _BLUR
    return trace_back(picture, find_frames(picture[None]), worth) / peak


def direction_evidence(picture: Picture, weights: Floats, view: View = LEANING) -> Floats:
    """Each pixel's part of the score that `weights` give to the picture's stroke directions.

    A feature's weight times value is shared among the edges that were pooled into it, and each
    edge's share among the ink near it.
    """
    if not picture.any():
        return np.zeros(picture.shape)
    edges = find_edges(normalise(picture[None], view))
    pooled, pool, frames = _pooled(edges, view), view.pool, view.frame(picture[None])
    worth = _ratio(weights * _unit_roots(pooled), pooled).reshape(-1, len(pool), len(pool))
    by_edge = (edges.reshape(-1, SIDE, SIDE) * (pool.T @ worth @ pool)).sum(axis=0)
    cells = resample(picture[None], frames)[0]
    ink_near = _REACH @ cells @ _REACH.T
    return trace_back(picture, frames, _REACH.T @ _ratio(by_edge, ink_near) @ _REACH)


def direction_picture(weights: Floats) -> Floats:
    """For each row of weights, a 24 x 24 picture that they like: positive wants ink.

    Each place has 24 weights, and their sum shows nothing that one could recognise. So start from
    a smudge and keep adding or rubbing out ink wherever that brings edges with higher weights.
    """
    by_place = weights.reshape(-1, BENDS, DIRECTIONS, GRID, GRID)
    by_place = by_place / np.maximum(abs(weights).max(), _TINY)  # so that they fit in float32
    worth = _POOL.T @ by_place.astype(np.float32) @ _POOL
    offsets = np.arange(SIDE, dtype=np.float32) - (SIDE - 1) / 2
    from_centre = np.hypot(offsets[:, None], offsets)
    middle = np.exp(-((from_centre / 9) ** 4) / 2)  # normalised ink is seldom in the corners
    smudge = np.exp(-((from_centre / 6) ** 2) / 2) / 2
    images = smudge * worth.any(axis=(1, 2, 3, 4))[:, None, None]
    for _ in range(12):
        gain = middle * (_BLUR @ _gain_from_ink(images, worth) @ _BLUR.T)
        step = 0.4 * gain / np.maximum(abs(gain).max(axis=(1, 2), keepdims=True), _TINY)
        images = np.clip(_SOFTEN @ images @ _SOFTEN.T + step, -0.4, 1)
    return images.reshape(*weights.shape[:-1], SIDE, SIDE).astype(np.float64)


def _gain_from_ink(images: Images, worth: Images) -> Images:
    """How the worth of the images' edges rises with more ink in each cell, their bends held."""
    east, south = slopes(images)
    by_facing = np.einsum("nbdrc,nbrc->ndrc", worth, by_bend(east, south))

    def worth_with(more_east: float, more_south: float) -> Images:
        facing = by_direction(east + more_east, south + more_south)
        return np.einsum("ndrc,ndrc->nrc", facing, by_facing)

    eastward = worth_with(0.05, 0) - worth_with(-0.05, 0)
    southward = worth_with(0, 0.05) - worth_with(0, -0.05)
    return eastward @ SLOPE + SLOPE.T @ southward


def _chunks(pictures: Picture) -> Iterator[slice]:
    count, rows, columns = pictures.shape
    step = max(1, _CHUNK_PIXELS // (max(rows, SIDE) * max(columns, SIDE)))
    return (slice(start, start + step) for start in range(0, count if pictures.size else 0, step))


def _blurred(pictures: Picture, view: View) -> Images:
    return _BLUR @ resample(pictures, view.frame(pictures)) @ _BLUR.T


def _pooled(edges: Images, view: View) -> Images:
    along_rows = edges.reshape(len(edges), -1, SIDE) @ view.pool.T
    return (view.pool @ along_rows.reshape(-1, SIDE, len(view.pool))).reshape(len(edges), -1)


def _unit_roots(pooled: Images) -> Images:
    """Square roots keep one long stroke from drowning a short one. Each row gets length 1."""
    return np.sqrt(pooled / np.maximum(pooled.sum(axis=1, keepdims=True), _TINY))


def _ratio(amount: Floats, whole: Images) -> Floats:
    return np.divide(amount, whole, out=np.zeros(amount.shape), where=whole > 0)
