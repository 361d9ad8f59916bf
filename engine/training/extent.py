"""How much of the plane of two features to show, on the screen and in a figure alike."""

import math
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from ...data.dataset import Floats, Values
from .problem import Problem

_ALIKE = 3  # features whose ranges are within this factor get the same scale


class Extent(NamedTuple):
    centre: Floats
    span: Floats
    has_equal_scales: bool


def plotted_points(problem: Problem, values: Values, features: Sequence[int]) -> Floats:
    """Return these columns of the values, with any gaps filled as training fills them."""
    points = values[:, features]
    return np.where(np.isnan(points), problem.encoder.blank(1)[:, features], points)


def extent_around(
    problem: Problem, values: Values, features: Sequence[int], shape: Floats
) -> Extent:
    """`shape` is the width and height that it is drawn in."""
    points = np.nan_to_num(plotted_points(problem, values, features))
    low, high = np.array([[-4.0] * 2, [4.0] * 2])
    if len(points):
        low, high = points.min(axis=0), points.max(axis=0)
    spread = np.where(high > low, high - low, np.maximum(abs(high), 1))
    if (np.maximum(low, -high) <= spread / 2).all():  # the origin is near, so take it in
        low, high = np.minimum(low, 0), np.maximum(high, 0)
        spread = np.maximum(spread, high - low)
    is_sparse = 0 < len(points) <= 8 or problem.dataset.kind == "bits"
    span = spread * (1.8 if is_sparse else 1.14)
    across, up = (problem.dataset.columns[at].units or ("",) for at in features)
    is_equal = bool(across == up and span.max() <= _ALIKE * span.min())
    return Extent(low / 2 + high / 2, shape * (span / shape).max() if is_equal else span, is_equal)


def round_step(least: float) -> float:
    """For an axis: the smallest 1, 2 or 5 times a power of ten that is not less."""
    power = 10.0 ** math.floor(math.log10(least))
    return power * next(each for each in (1, 2, 5, 10) if each * power >= least)
