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
from .stroke_styles import BLOCKY, RARE, WRITTEN

_STEPS = 3  # straight steps that stand for the curve from one point of a style to the next
_PATH_POINTS = 48  # every path is padded to this many, so that all are drawn together


class _Hand(IntEnum):
    SMOOTH = 0
    ANGULAR = 1  # straight from point to point
    HURRIED = 2  # a fast drag: the mouse reports a few places, and the button is never let go
    BLOCKY = 3
    PIXEL_FONT = 4  # a few pixels high, with no tremor
    MARKER = 5  # large, with a pen so broad that it nearly fills the loops


# One value for each hand.
_HAND_SHARES = (0.35, 0.03, 0.26, 0.03, 0.07, 0.26)
_TREMOR = (0.045, 0.035, 0.04, 0.015, 0.01, 0.055)  # of each point, as a share of the digit's size
_LOOSENESS = (1.2, 1, 0.7, 0.4, 0, 1)  # of the shape as a whole
_RARE_SHARE = 0.33
_HURRIED_SEGMENTS = (7, 7, 7, 9)

_HEIGHTS = (10, 24)
_ROOM = (2.8, 4)  # a digit is at least this many brushes wide and high
_MARKER_BRUSHES = (5, 9)
_BRUSH_SHARES = (0.65, 0.07, 0.13, 0.04, 0.04, 0.03, 0.02, 0.02, 0, 0, 0)  # the rest: markers, 1s


def stroke_digits(count: int, seed: int) -> tuple[NDArray[np.uint8], Indices]:
    """Return pictures (count, 28, 28) of greys 0 and 255, and labels that cycle from 0 to 9."""
    rng = np.random.default_rng(seed)
    labels = np.arange(count, dtype=np.intp) % 10
    ink = np.zeros((count, SIDE, SIDE), bool)
    wanted = np.arange(count)
    while len(wanted):
        ink[wanted] = _write(labels[wanted], rng)
        wanted = wanted[_lacks_a_loop(ink[wanted], labels[wanted])]
    return ink.astype(np.uint8) * 255, labels


def printed_paths(labels: Indices, rng: Generator) -> tuple[Floats, Flags]:
    """Return a path for each label, and where its pen is down, as steady as a typeface."""
    return _paths(labels, np.full(len(labels), _Hand.PIXEL_FONT), rng)


def _write(labels: Indices, rng: Generator) -> Flags:
    hands = rng.choice(len(_Hand), len(labels), p=_HAND_SHARES)
    points, pen_down = _paths(labels, hands, rng)
    points = bend(points, np.take(_LOOSENESS, hands), rng)
    hurried = hands == _Hand.HURRIED
    if hurried.any():
        points[hurried], pen_down[hurried] = _hurry(points[hurried], rng)
    return _draw(points, pen_down, hands, rng)


def _lacks_a_loop(ink: Flags, labels: Indices) -> Flags:
    """A broad pen, a small size or haste can fill a loop in, and a 9 without one is a 3 or a 7."""
    looped = np.flatnonzero(np.isin(labels, (0, 6, 8, 9)))
    ink, digits = ink[looped], labels[looped]
    inside = ~ink
    for axis in (1, 2):
        inside &= np.logical_or.accumulate(ink, axis)
        inside &= np.flip(np.logical_or.accumulate(np.flip(ink, axis), axis), axis)
    inked_rows = ink.any(axis=2).cumsum(axis=1)
    is_upper = 2 * inked_rows <= inked_rows[:, -1:]
    above, below = ((inside.any(axis=2) & half).any(axis=1) for half in (is_upper, ~is_upper))
    lacks = np.zeros(len(labels), bool)
    lacks[looped] = ~np.select(
        [digits == 6, digits == 8, digits == 9], [below, above & below, above], above | below
    )
    return lacks


def _paths(labels: Indices, hands: Indices, rng: Generator) -> tuple[Floats, Flags]:
    """Return a path in the unit square for each label, in one of that digit's styles."""
    count = len(labels)
    points = np.zeros((count, _PATH_POINTS, 2))
    pen_down = np.zeros((count, _PATH_POINTS - 1), bool)
    font = hands == _Hand.PIXEL_FONT
    blocky = (hands == _Hand.BLOCKY) | (font & (rng.random(count) < 0.6))
    straight = blocky | (hands == _Hand.ANGULAR)
    # Only a careful hand keeps what tells a rare style from its neighbour.
    rare = (hands == _Hand.SMOOTH) & (rng.random(count) < _RARE_SHARE)
    tremor = np.take(_TREMOR, hands)
    for digit in range(10):
        for styles, users in ((WRITTEN, ~blocky & ~rare), (RARE, rare), (BLOCKY, blocky)):
            samples = np.flatnonzero(users & (labels == digit))
            choices = rng.integers(len(styles[digit]), size=len(samples))
            for choice, style in enumerate(styles[digit].values()):
                chosen = samples[choices == choice]
                marks, curve, polyline, down = _parse(style)
                noise = rng.normal(size=(len(chosen), *marks.shape))
                shaken = marks + tremor[chosen, None, None] * noise
                points[chosen] = np.where(straight[chosen, None, None], polyline, curve) @ shaken
                pen_down[chosen] = down
    return points, pen_down


@cache
def _parse(style: str) -> tuple[Floats, Floats, Floats, Flags]:
    """Return a style's points, the matrices for its curve and polyline, and the pen's state.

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


def bend(points: Floats, looseness: Floats, rng: Generator) -> Floats:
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
    segments = rng.choice(_HURRIED_SEGMENTS, size=(count, 1))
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
    heights = np.where(font, rng.integers(5, 11, count), rng.integers(*_HEIGHTS, count))
    # Terminal cells are twice as tall as wide, so what looks right there is wide in pixels.
    wide = rng.random(count) < 0.25
    aspects = np.where(wide, rng.uniform(1, 1.8, count), rng.uniform(0.5, 1, count))
    marker = hands == _Hand.MARKER
    heights[marker] = rng.integers(18, 25, marker.sum())
    aspects[marker] = rng.uniform(0.5, 0.85, marker.sum())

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
    """Return positions in `pen.BRUSHES`, which runs from one pixel to the broadest."""
    count = len(hands)
    font = hands == _Hand.PIXEL_FONT
    brushes = rng.choice(len(BRUSH_SIZES), count, p=_BRUSH_SHARES)
    brushes[(hands == _Hand.HURRIED) & (rng.random(count) < 0.85)] = 0
    brushes[font] = rng.random(font.sum()) < 0.4  # a bold font doubles its uprights
    # A brush that is large for its digit would fill the loops.
    room = np.stack([heights * aspects, heights], axis=1) / _ROOM
    brushes[(BRUSH_SIZES[brushes] > room).any(axis=1)] = 0
    marker = hands == _Hand.MARKER
    brushes[marker] = rng.integers(*_MARKER_BRUSHES, marker.sum())
    # A bar has no loops, and is drawn with anything up to a slab.
    bold = bars & (heights > 13) & (rng.random(count) < 0.4)
    brushes[bold] = rng.integers(len(BRUSH_SIZES) - 4, len(BRUSH_SIZES), bold.sum())
    return brushes
