"""Generated digits, in the styles and pens that MNIST lacks.

Each takes a style from `stroke_styles`, bends it as a hand would, and draws it with some pen.
"""

from enum import IntEnum
from functools import cache
from itertools import pairwise

import numpy as np
from numpy.random import Generator
from numpy.typing import NDArray

from ..dataset import Floats, Indices
from .bundled import SIDE
from .pen import BRUSH_SIZES, Flags, enlarge, thicken, trace
from .stroke_styles import BLOCKY, WRITTEN

_STEPS = 3  # straight steps that stand for the curve from one point of a style to the next
_PATH_POINTS = 48  # every path is padded to this many, so that all are drawn together


class _Hand(IntEnum):
    SMOOTH = 0
    ANGULAR = 1  # straight from point to point
    HURRIED = 2  # a fast drag: the mouse reports a few places, and the button is never let go
    BLOCKY = 3
    PIXEL_FONT = 4  # a few pixels high, with no tremor


# One value for each hand.
_HAND_SHARES = (0.35, 0.05, 0.38, 0.08, 0.14)
_TREMOR = (0.035, 0.035, 0.045, 0.015, 0.01)  # of each point, as a share of the digit's size
_LOOSENESS = (1.2, 1, 0.7, 0.4, 0)  # of the shape as a whole

_BRUSH_SHARES = (0.25, 0.1, 0.2, 0.09, 0.1, 0.1, 0.08, 0.08, 0, 0)  # the slabs are only for 1s


def stroke_digits(count: int, seed: int) -> tuple[NDArray[np.uint8], Indices]:
    """Pictures (count, 28, 28) of greys 0 and 255, and their labels: 0 to 9, over and over."""
    rng = np.random.default_rng(seed)
    labels = np.arange(count, dtype=np.intp) % 10
    hands = rng.choice(len(_Hand), count, p=_HAND_SHARES)
    points, pen_down = _paths(labels, hands, rng)
    points = _bend(points, np.take(_LOOSENESS, hands), rng)
    hurried = hands == _Hand.HURRIED
    if hurried.any():
        points[hurried], pen_down[hurried] = _hurry(points[hurried], rng)
    return _draw(points, pen_down, hands, rng).astype(np.uint8) * 255, labels


def _paths(labels: Indices, hands: Indices, rng: Generator) -> tuple[Floats, Flags]:
    """A path in the unit square for each label, in one of that digit's styles."""
    count = len(labels)
    points = np.zeros((count, _PATH_POINTS, 2))
    pen_down = np.zeros((count, _PATH_POINTS - 1), bool)
    font = hands == _Hand.PIXEL_FONT
    blocky = (hands == _Hand.BLOCKY) | (font & (rng.random(count) < 0.6))
    straight = blocky | (hands == _Hand.ANGULAR)
    tremor = np.take(_TREMOR, hands)
    for digit in range(10):
        for styles, users in ((WRITTEN[digit], ~blocky), (BLOCKY[digit], blocky)):
            samples = np.flatnonzero(users & (labels == digit))
            choices = rng.integers(len(styles), size=len(samples))
            for choice, style in enumerate(styles.values()):
                chosen = samples[choices == choice]
                marks, curve, polyline, down = _parse(style)
                noise = rng.normal(size=(len(chosen), *marks.shape))
                shaken = marks + tremor[chosen, None, None] * noise
                points[chosen] = np.where(straight[chosen, None, None], polyline, curve) @ shaken
                pen_down[chosen] = down
    return points, pen_down


@cache
def _parse(style: str) -> tuple[Floats, Floats, Floats, Flags]:
    """A style's points, the matrices that make a curve or a polyline of them, and the pen's state.

    Both kinds of path are weighted sums of the points, so one matrix serves every shaken copy.
    """
    strokes = [stroke.split() for stroke in style.split("|")]
    words = [word for stroke in strokes for word in stroke]
    marks = np.array([(int(word[0]), int(word[1])) for word in words]) / 9
    lasts = np.cumsum([len(stroke) for stroke in strokes]) - 1
    sharp = {0, *lasts, *(lasts + 1), *(i for i, word in enumerate(words) if "!" in word)}
    unit = np.eye(len(words))
    t = np.arange(_STEPS)[:, None] / _STEPS
    curve, polyline, down = [], [], []
    for here, there in pairwise(range(len(words))):
        chord = unit[there] - unit[here]
        # Catmull-Rom: the pen passes each point parallel to the line between its neighbours.
        leaving = chord if here in sharp else (unit[there] - unit[here - 1]) / 2
        arriving = chord if there in sharp else (unit[there + 1] - unit[here]) / 2
        line = unit[here] + t * chord
        polyline.extend(line)
        curve.extend(line + t * (1 - t) * ((1 - t) * (leaving - chord) - t * (arriving - chord)))
        down.extend([here not in lasts] * _STEPS)
    rest = [unit[-1]] * (_PATH_POINTS - len(curve))
    down.extend([False] * (len(rest) - 1))
    return marks, np.array(curve + rest), np.array(polyline + rest), np.array(down)


def _bend(points: Floats, looseness: Floats, rng: Generator) -> Floats:
    """Lean, tilt, taper and bow each path as a whole, so that strokes which met still meet."""

    def amount(spread: float) -> Floats:
        return (looseness * rng.normal(0, spread, len(points)))[:, None]

    x, y = points[..., 0] - 0.5, points[..., 1] - 0.5
    bow_x, bow_y = 0.25 - x * x, 0.25 - y * y
    new_x = x + amount(0.18) * y + amount(0.3) * x * y + amount(0.25) * bow_x + amount(0.25) * bow_y
    new_y = y + amount(0.1) * x + amount(0.15) * x * y + amount(0.15) * bow_x + amount(0.25) * bow_y
    return np.stack([new_x, new_y], axis=2)


def _hurry(points: Floats, rng: Generator) -> tuple[Floats, Flags]:
    """Keep only a few places, evenly spaced along each path, and join them all."""
    count = len(points)
    segments = rng.integers(7, 11, size=(count, 1))
    shares = np.minimum(np.arange(_PATH_POINTS) / segments, 1)
    lengths = np.linalg.norm(np.diff(points, axis=1, prepend=points[:, :1]), axis=2)
    travelled = lengths.cumsum(axis=1)
    # Laid end to end with a gap between them, all the paths are one problem for `interp`.
    offsets = 2 * np.arange(count)[:, None]
    known = (travelled / travelled[:, -1:] + offsets).ravel()
    kept = [np.interp(shares + offsets, known, points[..., axis].ravel()) for axis in (0, 1)]
    return np.stack(kept, axis=2), shares[:, :-1] < 1


def _draw(points: Floats, pen_down: Flags, hands: Indices, rng: Generator) -> Flags:
    """Choose a size, a place and a pen for each path."""
    count = len(points)
    points = points - points.min(axis=1, keepdims=True)
    extents = points.max(axis=1)
    font = hands == _Hand.PIXEL_FONT
    heights = np.where(font, rng.integers(5, 11, count), rng.integers(10, 24, count))
    # Terminal cells are twice as tall as wide, so what looks right there is wide in pixels.
    wide = rng.random(count) < 0.25
    aspects = np.where(wide, rng.uniform(1, 1.8, count), rng.uniform(0.5, 1, count))

    # A narrow path, as of a 1, stays narrow.
    wanted = np.stack([np.rint(heights * aspects * extents[:, 0]), heights], axis=1)
    brushes = _choose_brushes(hands, heights, aspects, extents[:, 0] < 0.55, rng)
    brush_sizes = BRUSH_SIZES[brushes]
    sizes = np.minimum(wanted, SIDE - brush_sizes).astype(np.intp)
    points *= (sizes / np.maximum(extents, 1e-9))[:, None]

    zooms = np.where(font, rng.integers(1, 4, count), 1)[:, None]
    zooms = np.minimum(zooms, SIDE // (sizes + brush_sizes))
    points += rng.integers(SIDE // zooms - sizes - brush_sizes + 1)[:, None]
    snapped = font | (rng.random(count) < 0.5)
    points[snapped] = np.rint(points[snapped])
    dabs = np.where(font, 1, rng.integers(1, 4, count))
    return enlarge(thicken(trace(points, pen_down, dabs, SIDE), brushes), zooms)


def _choose_brushes(
    hands: Indices, heights: Indices, aspects: Floats, bars: Flags, rng: Generator
) -> Indices:
    """Positions in `pen.BRUSHES`, which runs from one pixel to the broadest."""
    count = len(hands)
    font = hands == _Hand.PIXEL_FONT
    brushes = rng.choice(len(BRUSH_SIZES), count, p=_BRUSH_SHARES)
    brushes[(hands == _Hand.HURRIED) & (rng.random(count) < 0.85)] = 0
    brushes[font] = rng.random(font.sum()) < 0.4  # a bold font doubles its uprights
    # A brush that is large for its digit would fill the loops.
    room = np.stack([heights * aspects / 2.8, heights / 4], axis=1)
    brushes[(BRUSH_SIZES[brushes] > room).any(axis=1)] = 0
    # A bar has no loops, and is drawn with anything up to a slab.
    bold = bars & (heights > 13) & (rng.random(count) < 0.4)
    brushes[bold] = rng.integers(len(BRUSH_SIZES) - 3, len(BRUSH_SIZES), bold.sum())
    return brushes
