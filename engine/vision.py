"""What a perceptron is shown of a picture, and how its weights map back on to the ink.

One weight per raw pixel ties a digit to one place, size and pen. `normalise` takes away place,
size and slant. `stroke_directions` then keeps only which way the edges of the ink face in each
region, which thin and thick pens have in common. Nothing here is learned.
"""

from collections.abc import Iterator

import numpy as np

from ..data.dataset import Floats, Picture
from .framing import SIDE, Images, find_frames, resample, trace_back

DIRECTIONS = 8
GRID = 6
DIRECTION_FEATURES = DIRECTIONS * GRID * GRID

_CHUNK_PIXELS = 40_000  # few enough that the work in progress stays in the processor's cache
_TINY = 1e-30


def _bells(count: int, width: float) -> Images:
    """(count, SIDE): weighted averages round `count` evenly spaced places along one side."""
    centres = (np.arange(count) + 0.5) * SIDE / count
    distances = (np.arange(SIDE) + 0.5 - centres[:, None]) / width
    bells = np.where(abs(distances) <= 3, np.exp(-(distances**2) / 2), 0)
    return (bells / bells.sum(axis=1).max()).astype(np.float32)


# Each is applied down the rows and along the columns: `matrix @ image @ matrix.T`.
_BLUR = _bells(SIDE, width=0.8)
_POOL = _bells(GRID, width=1.9)
_REACH = _bells(SIDE, width=1.5)  # from an edge to the ink that made it
_SLOPE = np.eye(SIDE, k=1, dtype=np.float32) - np.eye(SIDE, k=-1, dtype=np.float32)


def normalise(pictures: Picture) -> Images:
    """(n, rows, columns) greys to (n, 24, 24): centred, scaled, upright, blurred, from 0 to 1."""
    images = np.empty((len(pictures), SIDE, SIDE), np.float32)
    for chunk in _chunks(pictures):
        blurred = _blurred(pictures[chunk])
        images[chunk] = blurred / np.maximum(blurred.max(axis=(1, 2), keepdims=True), _TINY)
    return images


def stroke_directions(pictures: Picture) -> Images:
    """(n, rows, columns) greys to (n, DIRECTION_FEATURES), by direction, grid row, grid column."""
    features = np.empty((len(pictures), DIRECTION_FEATURES), np.float32)
    for chunk in _chunks(pictures):
        features[chunk] = _unit_roots(_pooled(_edges(normalise(pictures[chunk]))))
    return features


def normalised_evidence(picture: Picture, weights: Floats) -> Floats:
    """Each pixel's part of the score that `weights` give to the normalised picture."""
    peak = max(float(_blurred(picture[None]).max()), _TINY)
    return trace_back(picture, _BLUR.T @ weights.reshape(SIDE, SIDE) @ _BLUR) / peak


def direction_evidence(picture: Picture, weights: Floats) -> Floats:
    """Each pixel's part of the score that `weights` give to the picture's stroke directions.

    A feature's weight times value is shared among the edges that were pooled into it, and each
    edge's share among the ink near it.
    """
    edges = _edges(normalise(picture[None]))
    pooled = _pooled(edges)
    worth = _ratio(weights * _unit_roots(pooled), pooled).reshape(DIRECTIONS, GRID, GRID)
    by_edge = (edges[0] * (_POOL.T @ worth @ _POOL)).sum(axis=0)
    cells = resample(picture[None], find_frames(picture[None]))[0]
    ink_near = _REACH @ cells @ _REACH.T
    return trace_back(picture, _REACH.T @ _ratio(by_edge, ink_near) @ _REACH)


def direction_picture(weights: Floats) -> Floats:
    """(24, 24): positive where the weights want a stroke, negative where one counts against."""
    return (_POOL.T @ weights.reshape(DIRECTIONS, GRID, GRID) @ _POOL).sum(axis=0)


def _chunks(pictures: Picture) -> Iterator[slice]:
    count, rows, columns = pictures.shape
    step = max(1, _CHUNK_PIXELS // (max(rows, SIDE) * max(columns, SIDE)))
    return (slice(start, start + step) for start in range(0, count, step))


def _blurred(pictures: Picture) -> Images:
    return _BLUR @ resample(pictures, find_frames(pictures)) @ _BLUR.T


def _edges(images: Images) -> Images:
    """(n, DIRECTIONS, SIDE, SIDE): how fast the ink grows towards east, south-east, south...

    Each slope is split between the two compass directions on either side of it.
    """
    east, south = images @ _SLOPE.T, _SLOPE @ images
    west, north = -east, -south
    level, upright = abs(east), abs(south)
    root_2 = np.float32(np.sqrt(2))
    parts = [
        east - upright,
        root_2 * np.minimum(south, east),
        south - level,
        root_2 * np.minimum(south, west),
        west - upright,
        root_2 * np.minimum(north, west),
        north - level,
        root_2 * np.minimum(north, east),
    ]
    edges = np.stack(parts, axis=1)
    return np.maximum(edges, 0, out=edges)


def _pooled(edges: Images) -> Images:
    return (_POOL @ edges @ _POOL.T).reshape(len(edges), DIRECTION_FEATURES)


def _unit_roots(pooled: Images) -> Images:
    """Square roots keep one long stroke from drowning a short one. Each row gets length 1."""
    return np.sqrt(pooled / np.maximum(pooled.sum(axis=1, keepdims=True), _TINY))


def _ratio(amount: Floats, whole: Images) -> Floats:
    return np.divide(amount, whole, out=np.zeros(amount.shape), where=whole > 0)
