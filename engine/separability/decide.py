"""This decides whether a plane can separate two classes, by whichever search suits the data."""

import math
from collections.abc import Callable

import numpy as np
from numpy.typing import NDArray

from ...data.dataset import Floats, Values
from ...data.errors import InputError
from ...data.progress import Progress, silent
from .certificates import (
    EPSILON,
    TOO_CLOSE,
    Separator,
    Witness,
    checked_separator,
    checked_witness,
    witness_from_shares,
)
from .newton_search import Plane, nearest_mixtures, proposals
from .plane_search import TASK, Scaler, blocks, scores, solve_linear_program, widest_plane
from .sizes import UNINTERRUPTED_WORK, check_size, suits_newton

_ATTEMPTS = 4
_XOR_SAMPLES = 1000  # of each class: every pair of them is tried


Search = Callable[[Values, NDArray[np.bool_], Progress], Separator | Witness]


def check_separable(
    inputs: Values, positive: NDArray[np.bool_], progress: Progress = silent
) -> Separator | Witness:
    """Return the widest plane that can be found, or else a witness.

    `inputs` has a row of finite numbers for each sample, and both classes are present. Large data
    goes to Newton's search first. The linear program can take minutes on it, but decides what that
    search cannot: classes that nearly touch, units that differ by many powers of ten, or a witness
    with too many features.
    """
    signs = np.where(positive, 1.0, -1.0)
    with np.errstate(all="ignore"):  # a proposal that overflowed fails its check
        scaler = Scaler.of(inputs)
        hashes = _hashes(inputs, scaler, progress)
        if twins := _find_twins(inputs, signs, hashes):
            return twins
        found = _quick_answer(inputs, signs, progress) if suits_newton(*inputs.shape) else None
        if found:
            return _simplest(found, inputs, signs, hashes, progress)
        check_size(*inputs.shape)
        # Fewer samples than features can nearly always be separated, and make a slow program.
        if len(inputs) < inputs.shape[1] and (widest := _widest(inputs, signs, progress)):
            return widest
        for _ in range(_ATTEMPTS):
            weights, shares = solve_linear_program(inputs, signs, scaler, progress)
            if separator := checked_separator(inputs, signs, weights, progress):
                widest = _widest(inputs, signs, progress)
                return widest if widest and widest.margin > separator.margin else separator
            if witness := witness_from_shares(inputs, signs, shares, progress):
                return _simplest(witness, inputs, signs, hashes, progress)
            # The classes nearly touch: look again, closer to where they do.
            scaler = Scaler.around(inputs[shares > 0], inputs[shares.argmax()], scaler.scale)
    return widest_separator(inputs, positive, progress)


@np.errstate(all="ignore")
def widest_separator(inputs: Values, positive: NDArray[np.bool_], progress: Progress) -> Separator:
    """Separate samples that are expected to be separable, without looking for a witness."""
    if widest := _widest(inputs, np.where(positive, 1.0, -1.0), progress):
        return widest
    raise InputError(TOO_CLOSE)


@np.errstate(all="ignore")
def find_twins(inputs: Values, positive: NDArray[np.bool_], progress: Progress) -> Witness | None:
    """Find two samples with the same inputs and different classes, which no learner can fit."""
    hashes = _hashes(inputs, Scaler.of(inputs), progress)
    return _find_twins(inputs, np.where(positive, 1.0, -1.0), hashes)


def mistake_bound(
    inputs: Values,
    positive: NDArray[np.bool_],
    separator: Separator,
    start_weights: Floats,
    start_bias: float | None,
    step: float,
) -> float:
    """Return Novikoff's bound on the updates w += step * y * x, b += step * y, in any order.

    Append a 1 to each x and the bias to the weights, and count the weights in steps. An update
    takes them at least gamma further along the separator, and adds at most R^2 to their squared
    length. So after k updates, along + k * gamma <= sqrt(along^2 + across^2 + k * R^2).
    From zero, that is k <= (R / gamma)^2. If `start_bias` is None there is no bias, and nothing is
    appended.
    """
    with np.errstate(all="ignore"):
        unit = np.append(separator.weights, separator.bias)
        unit /= math.hypot(*unit)
        score = scores(inputs, unit[:-1], silent) + unit[-1]
        gamma = np.where(positive, score, -score).min()
        radius_squared = max((block**2).sum(axis=1).max() for block in blocks(inputs, silent))
        radius_squared += start_bias is not None
        start = np.append(start_weights, start_bias or 0.0) / step
        along = start @ unit
        across = math.hypot(*(start - along * unit))
        half = radius_squared / (2 * gamma) - along
        bound = float((half + np.hypot(half, across)) / gamma)
    # The bound can be met exactly, so rounding must not leave it just under a whole number.
    return bound * (1 + 1e-12) if gamma > 0 and bound >= 0 else math.inf


def _widest(inputs: Values, signs: Floats, progress: Progress) -> Separator | None:
    return checked_separator(inputs, signs, widest_plane(inputs, signs, progress), progress)


def _quick_answer(inputs: Values, signs: Floats, progress: Progress) -> Separator | Witness | None:
    for proposal in proposals(inputs, signs, progress):
        if isinstance(proposal, Plane):
            return checked_separator(inputs, signs, proposal.weights, progress)
        points, shares = inputs[proposal.samples], np.zeros(len(inputs))
        if points.size * min(points.shape) > UNINTERRUPTED_WORK:
            continue
        mixed = nearest_mixtures(Scaler.of(points)(points), signs[proposal.samples])
        shares[proposal.samples] = mixed
        if witness := witness_from_shares(inputs, signs, shares, progress):
            return witness
    return None


def _simplest(
    found: Separator | Witness, inputs: Values, signs: Floats, hashes: Floats, progress: Progress
) -> Separator | Witness:
    if isinstance(found, Separator) or len(found.samples) < 4:
        return found
    return _find_xor(inputs, signs, hashes, progress) or found


def _hashes(inputs: Values, scaler: Scaler, progress: Progress) -> Floats:
    """Hash the samples linearly, so that equal samples, and equal sums of them, hash alike."""
    mix = np.random.default_rng(0).uniform(-1, 1, inputs.shape[1])
    return np.concatenate([(scaler(block) * mix).sum(axis=1) for block in blocks(inputs, progress)])


def _find_twins(inputs: Values, signs: Floats, hashes: Floats) -> Witness | None:
    # Unequal samples may share a hash as well, so those that do are compared in full.
    first_with: dict[tuple[bytes, float], int] = {}
    for sample in np.flatnonzero(
        np.isin(hashes, np.intersect1d(hashes[signs > 0], hashes[signs < 0]))
    ):
        row = (inputs[sample] + 0).tobytes()  # adding 0 turns -0 into 0
        if (twin := first_with.get((row, -signs[sample]))) is not None:
            return Witness(np.array([twin, sample]), np.ones(2), is_xor=False)
        first_with.setdefault((row, signs[sample]), int(sample))
    return None


def _find_xor(inputs: Values, signs: Floats, hashes: Floats, progress: Progress) -> Witness | None:
    """Find two samples of each class with the same sum, differing in the fewest features."""
    # Neighbours are the likeliest to form one, so a large dataset is searched around one sample.
    changes = np.concatenate([(b != inputs[0]).sum(axis=1) for b in blocks(inputs, progress)])
    distinct = np.unique(hashes, return_index=True)[1]
    nearest = distinct[np.argsort(changes[distinct], kind="stable")]
    pairs, sums = [], []
    for sign in (1, -1):
        samples = nearest[signs[nearest] == sign][:_XOR_SAMPLES]
        first, second = (samples[ends] for ends in np.triu_indices(len(samples), 1))
        total = hashes[first] + hashes[second]
        order = np.argsort(total)
        pairs.append(np.column_stack([first[order], second[order]]))
        sums.append(total[order])
        progress(TASK, 0, 0)
    rounding = 8 * EPSILON * np.abs(hashes).max()
    partners = np.searchsorted(sums[1], sums[0] - rounding)
    matched = np.flatnonzero(np.append(sums[1], np.inf)[partners] <= sums[0] + rounding)
    corners = np.hstack([pairs[0][matched], pairs[1][partners[matched]]])
    differing = np.zeros(len(corners), np.intp)
    for column in inputs.T:
        progress(TASK, 0, 0)
        differing += column[corners[:, 0]] != column[corners[:, 1]]
    simplest_first = np.argsort(np.where(differing < 2, np.inf, differing), kind="stable")
    for samples in corners[simplest_first[:200]]:
        witness = checked_witness(inputs, signs, samples, np.ones(4))
        if witness and witness.is_xor:
            return witness
    return None
