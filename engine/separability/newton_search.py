"""This search is quick for hundreds of inputs. What it returns is a proposal, to be checked.

The searches in `plane_search` take in one sample a step. Here a step is a least-squares fit that
takes in and lets go of hundreds (Keerthi and DeCoste, 2005). It minimises

    ridge * |w|^2 + the sum of shortfall^2,  where shortfall = max(0, 1 - sign * (w.x + b)).

As the ridge shrinks, w tends to the widest plane. If there is none, the samples that still fall
short hold a witness. It squares the inputs, so it misses gaps that the slower searches can see.
"""

from collections.abc import Iterator
from contextlib import suppress
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from ...data.dataset import Floats, Indices, Values
from ...data.progress import Progress
from .plane_search import SLACK, TASK, lowest, scores

_ROUNDS = 40
_STEPS = 60  # in a round
_STUCK = 0.05  # the search seems stuck once the ridge term is under this share of the loss
_LEAST_RIDGE = 1e-13  # of the samples' mean squared length


class _WorkingSet:
    """This holds some of the samples, and the plane that is fitted to them."""

    def __init__(self, inputs: Values, signs: Floats, samples: Indices) -> None:
        self._inputs, self._signs = inputs, signs
        self._centre = inputs[samples].mean(axis=0, dtype=np.float64)
        self.weights, self._bias = np.zeros(inputs.shape[1]), 0.0
        self.hold(samples)

    def hold(self, samples: Indices) -> None:
        self.samples, self.signs = samples, self._signs[samples]
        self.points = self._inputs[samples] - self._centre
        self._products = self.points @ self.points.T if len(samples) <= len(self.weights) else None
        self._summed, self._scatter = np.zeros(len(samples), bool), np.zeros(())

    def shortfalls(self) -> Floats:
        """A shortfall is below 0 for a sample with room to spare."""
        return 1 - self.signs * (self.points @ self.weights + self._bias)

    def all_leads(self, progress: Progress) -> Floats:
        bias = self._bias - self._centre @ self.weights
        return self._signs * (scores(self._inputs, self.weights, progress) + bias)

    def fit(self, ridge: float, progress: Progress) -> None:
        short = self.shortfalls()
        for _ in range(_STEPS):
            progress(TASK, 0, 0)
            if not (active := short > 0).any():
                return
            weights, bias = self._least_squares(active, ridge)
            move, after = weights - self.weights, 1 - self.signs * (self.points @ weights + bias)
            if np.array_equal(after > 0, active):
                self.weights, self._bias = weights, bias
                return
            change = after - short
            slope, curve = float(self.weights @ move), float(move @ move)
            step = _best_step(short, change, ridge * slope, ridge * curve)
            self.weights = self.weights + step * move
            self._bias += step * (bias - self._bias)
            short += step * change

    def _least_squares(self, active: NDArray[np.bool_], ridge: float) -> tuple[Floats, float]:
        """Fit these samples by ridge regression, solving for the fewer of samples and inputs."""
        count, signs = np.count_nonzero(active), self.signs[active]
        mean, targets = active @ self.points / count, np.zeros(len(active))
        targets[active] = signs - signs.mean()
        if count > len(mean):
            matrix = self._scatter_of(active) - np.outer(count * mean, mean)
            weights = _solve(matrix, ridge, targets @ self.points)
        else:
            matrix = self._products_of(active)
            middle = matrix.mean(axis=0)
            matrix -= middle
            matrix -= (middle - 2 * middle.mean())[:, None]  # twice: no eigenvalue is left at 0
            targets[active] = _solve(matrix, ridge, targets[active])
            weights = targets @ self.points - targets.sum() * mean
        return weights, float(signs.mean() - mean @ weights)

    def _products_of(self, active: NDArray[np.bool_]) -> Floats:
        if self._products is not None:
            return self._products[active][:, active]
        points = self.points[active]
        return points @ points.T

    def _scatter_of(self, active: NDArray[np.bool_]) -> Floats:
        """Few samples change from one step to the next, so the last sum is corrected."""
        came, went = self.points[active & ~self._summed], self.points[self._summed & ~active]
        self._summed, self._scatter = active, self._scatter + came.T @ came - went.T @ went
        return self._scatter


def _solve(matrix: Floats, ridge: float, targets: Floats) -> Floats:
    from scipy.linalg import cho_factor, cho_solve

    matrix[np.diag_indices_from(matrix)] += ridge
    factor = cho_factor(matrix.T, lower=True, overwrite_a=True, check_finite=False)
    return cho_solve(factor, targets, check_finite=False)


def _best_step(short: Floats, change: Floats, slope: float, curve: float) -> float:
    """Find by bisection how far to move. `slope` and `curve` are the ridge term's."""
    low, high = 0.0, 2.0
    for _ in range(30):
        step = (low + high) / 2
        is_past = slope + step * curve + np.maximum(short + step * change, 0) @ change > 0
        low, high = (low, step) if is_past else (step, high)
    return high


def _margin_ceiling(working: _WorkingSet, shortfalls: Floats) -> float:
    """No plane has a margin above half the distance between a mixture of each class."""
    shares, positive = np.maximum(shortfalls, 0), working.signs > 0
    shares /= np.where(positive, shares[positive].sum(), -shares[~positive].sum())
    return float(np.linalg.norm(shares @ working.points)) / 2


class Plane(NamedTuple):
    weights: Floats


class Suspects(NamedTuple):
    """These samples seem to stand in the way of any plane."""

    samples: Indices


def proposals(inputs: Values, signs: Floats, progress: Progress) -> Iterator[Plane | Suspects]:
    """Yield suspects whenever the search seems stuck, and last the widest plane if it is found."""
    batch = max(300, inputs.shape[1] // 2)
    order = np.random.default_rng(0).permutation(len(inputs))
    first = np.append(order[signs[order] > 0][:batch], order[signs[order] < 0][:batch])
    working = _WorkingSet(inputs, signs, order if len(inputs) <= inputs.shape[1] else first)
    ridge = spread = float(np.mean(working.points**2)) * inputs.shape[1]
    stuck_below = _STUCK
    for _ in range(_ROUNDS):
        if not ridge > _LEAST_RIDGE * spread:
            return
        try:
            working.fit(ridge, progress)
        except np.linalg.LinAlgError:  # the ridge is lost in rounding
            return
        short, leads = working.shortfalls(), working.all_leads(progress)
        length = np.linalg.norm(working.weights)
        margin = (leads[signs > 0].min() + leads[signs < 0].min()) / (2 * length)
        if margin > (1 - SLACK) * _margin_ceiling(working, short):
            yield Plane(working.weights)
            return
        # Without a plane the loss stays above 1, while the ridge ceases to matter.
        loss = np.sum(np.maximum(short, 0) ** 2)
        if loss > 1 and ridge * length**2 < stuck_below * loss:
            yield Suspects(working.samples[short > 0])
            stuck_below *= _STUCK
        leads[working.samples] = np.inf
        if len(new := lowest(leads, 1.0, batch)):
            working.hold(np.append(working.samples[short > -1], new))
        ridge /= 10 if len(new) < batch else 3


def nearest_mixtures(points: Floats, signs: Floats) -> Floats:
    """Find the shares that bring the classes' weighted sums closest. Few are above 0."""
    from scipy.optimize import nnls

    equations = np.vstack([points.T * signs, signs > 0, signs < 0])
    with suppress(RuntimeError, ValueError):  # out of steps, or not finite
        return nnls(equations, np.append(np.zeros(points.shape[1]), [1.0, 1.0]))[0]
    return np.zeros(len(points))
