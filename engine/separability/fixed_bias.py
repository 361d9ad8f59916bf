"""A question about a bias that is not learned is turned into one about a free bias.

The bias is the score of the origin. So a bias that keeps its sign makes the origin one more sample,
and a bias of 0 asks for a plane between the origin and every sign * x.
"""

import math

import numpy as np
from numpy.typing import NDArray

from ...data.dataset import Floats, Values
from ...data.errors import InputError
from ...data.progress import Progress, silent
from .certificates import TOO_CLOSE, Separator, Witness
from .decide import Search, check_separable
from .plane_search import Scaler, scores, solve_linear_program, term_sizes

_TIE = 1e-12  # of a score's terms: this close to 0 it is a tie, as it is in training


def check_with_bias(
    inputs: Values,
    positive: NDArray[np.bool_],
    bias: float,
    tie: str = "mistake",
    progress: Progress = silent,
    search: Search = check_separable,
) -> Separator | Witness:
    """Find a plane with just this bias, or samples whose weighted sums agree for both classes.

    With a bias other than 0, each class's weights sum to 1 once the origin has what is left.
    """
    if bias:  # a plane can then be nudged off any sample, so ties make no difference
        return _beside_origin(inputs, positive, bias, progress, search)
    signed = inputs * np.where(positive, 1, -1).astype(np.int8)[:, None]
    found = _clear_of_origin(signed, progress, search)
    may_tie = positive == (tie == "positive")
    if isinstance(found, Witness) and tie != "mistake" and may_tie[found.samples].all():
        return _with_ties(signed, may_tie, progress)  # on the plane, they would all be right
    return found


def _with_origin(inputs: Values) -> Values:
    return np.vstack([inputs, np.zeros_like(inputs[:1])])


def _beside_origin(
    inputs: Values, positive: NDArray[np.bool_], bias: float, progress: Progress, search: Search
) -> Separator | Witness:
    found = search(_with_origin(inputs), np.append(positive, bias > 0), progress)
    if isinstance(found, Witness):
        is_sample = found.samples < len(inputs)
        return Witness(found.samples[is_sample], found.weights[is_sample], is_xor=False)
    with np.errstate(all="ignore"):
        weights = found.weights * (bias / found.bias)
        leads = np.where(positive, 1, -1) * (scores(inputs, weights, progress) + bias)
    if not (np.isfinite(leads).all() and leads.min() > 0):
        raise InputError(TOO_CLOSE)
    return Separator(weights, bias, float(leads.min()) / math.hypot(*weights))


def _clear_of_origin(signed: Values, progress: Progress, search: Search) -> Separator | Witness:
    found = search(_with_origin(signed), np.arange(len(signed) + 1) < len(signed), progress)
    if isinstance(found, Separator):
        return Separator(found.weights, 0.0, float(scores(signed, found.weights, progress).min()))
    weights = found.weights[:-1]
    return Witness(found.samples[:-1], weights / weights.max(), is_xor=False)


@np.errstate(all="ignore")
def _with_ties(
    signed: Values, may_tie: NDArray[np.bool_], progress: Progress
) -> Separator | Witness:
    """No plane through the origin clears every sample, but one class may lie on it."""
    scaler = Scaler.around(signed, np.zeros(signed.shape[1]))
    weights, shares = solve_linear_program(signed, np.ones(len(signed)), scaler, progress, may_tie)
    effects = np.abs(weights) * scaler.scale
    weights = np.where(effects > _TIE * effects.max(), weights, 0.0)
    if _separates_with_ties(signed, may_tie, weights, progress):
        return Separator(weights / np.abs(weights).max(), 0.0, 0.0)
    for least in (1e-9, 0):
        samples = np.flatnonzero(shares > least * shares.max())
        found = len(samples) and _clear_of_origin(signed[samples], progress, check_separable)
        if isinstance(found, Witness) and not may_tie[samples[found.samples]].all():
            return Witness(samples[found.samples], found.weights, is_xor=False)
    raise InputError(TOO_CLOSE)


def _separates_with_ties(
    signed: Values, may_tie: NDArray[np.bool_], weights: Floats, progress: Progress
) -> bool:
    leads = scores(signed, weights, progress)
    sizes = term_sizes(signed, weights, progress)
    return bool(np.where(may_tie, leads >= -_TIE * sizes, leads > 1000 * _TIE * sizes).all())
