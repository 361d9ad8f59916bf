"""A separator proves that two classes can be split, and a witness proves that they cannot.

The searches only propose one. It is believed once it has passed the checks here.
"""

import math
from dataclasses import dataclass

import numpy as np

from ...data.dataset import Floats, Indices, Values
from ...data.progress import Progress
from .plane_search import TASK, Scaler, scores, term_sizes

TOO_CLOSE = "The data is too close to call: rounding hides whether the classes touch."
EPSILON = float(np.finfo(np.float64).eps)


@dataclass(frozen=True, eq=False)
class Separator:
    """weights.x + bias is above 0 for every positive sample, and below 0 for every other."""

    weights: Floats
    bias: float
    margin: float  # the distance from the plane to the nearest sample


@dataclass(frozen=True, eq=False)
class Witness:
    """A witness is some samples whose weighted mean is the same point for both classes.

    A plane with each class on its own side would have that point on both sides. It takes at most
    two more samples than there are inputs.
    """

    samples: Indices
    weights: Floats  # each class's sum to 1
    is_xor: bool  # the corners of a parallelogram, with a class on each diagonal


def checked_separator(
    inputs: Values, signs: Floats, weights: Floats, progress: Progress
) -> Separator | None:
    """Return the plane with these weights that is midway between the classes, if it splits them."""
    weights = weights / math.hypot(*weights) + 0.0  # adding 0 turns -0 into 0
    score = scores(inputs, weights, progress)
    bias = 0.0 - float(score[signs > 0].min() / 2 + score[signs < 0].max() / 2)
    distances = signs * (score + bias)
    # Clearing the worst rounding error makes the answer hold in exact arithmetic too.
    sizes = term_sizes(inputs, weights, progress)
    rounding = (np.count_nonzero(weights) + 1) * EPSILON * (sizes + abs(bias))
    return Separator(weights, bias, float(distances.min())) if all(distances > rounding) else None


def checked_witness(
    inputs: Values, signs: Floats, samples: Indices, weights: Floats
) -> Witness | None:
    """Return the witness with these weights, if the two means agree in every column."""
    samples, weights = np.sort(samples), weights[np.argsort(samples)]
    positive, points = signs[samples] > 0, inputs[samples].astype(np.float64)
    is_exact = np.array_equal(points.astype(inputs.dtype), inputs[samples])  # not so past 2^53
    if not is_exact or positive.all() or not positive.any() or not all(weights > 0):
        return None
    weights = weights / np.where(positive, weights[positive].sum(), weights[~positive].sum())
    # Measured against the witness's own spread, so no offset or outlier can hide a real gap.
    offsets = points - points[weights.argmax()]
    spread = weights @ np.abs(offsets)
    # A value such as 2020.1 was rounded when it was read.
    rounding = np.minimum(EPSILON * (weights @ np.abs(points)), 1e-9 * spread)
    gap = np.abs((signs[samples] * weights) @ offsets)
    if not all(np.isfinite(gap) & (gap <= 1e-14 * spread + rounding)):
        return None
    is_xor = (
        len(samples) == 4
        and np.allclose(weights, 0.5, rtol=1e-9, atol=0)
        and np.linalg.matrix_rank(offsets / np.where(spread > 0, spread, 1), tol=1e-8) == 2
    )
    return Witness(samples, weights, bool(is_xor))


def witness_from_shares(
    inputs: Values, signs: Floats, shares: Floats, progress: Progress
) -> Witness | None:
    """Drop the samples with next to no share, and correct the others' to full precision."""
    for least in (1e-9, 1e-13, 0):
        samples = np.flatnonzero(shares > least * shares.max())
        if len(samples) == 0:
            return None
        weights, points = 2 * shares[samples] / shares[samples].sum(), inputs[samples]
        offsets = Scaler.around(points, points[weights.argmax()])(points)
        sign = signs[samples]
        equations = np.vstack([offsets.T * sign, sign > 0, sign < 0]) * weights
        if not np.isfinite(equations).all():
            return None
        totals = np.append(np.zeros(inputs.shape[1]), [1, 1])
        sizes = np.abs(equations).sum(axis=1) + np.finfo(np.float64).tiny
        errors = (totals - equations.sum(axis=1)) / sizes
        progress(TASK, 0, 0)
        weights *= 1 + np.linalg.lstsq(equations / sizes[:, None], errors)[0]
        if witness := checked_witness(inputs, signs, samples, weights):
            return witness
    return None
