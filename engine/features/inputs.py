"""The numbers that a learner sees, stored small and handed out a block at a time."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np

from ...data.dataset import Floats, Indices, Values
from ...data.progress import in_thread
from ..model.model import Model

_VALUES_IN_CACHE = 100_000
_WORTH_A_THREAD = 2_000_000  # values


def in_halves(work: Callable[[slice], None], start: int, end: int) -> None:
    """Do the work on two threads, since NumPy does most things on one core."""
    middle = (start + end) // 2
    other_half = in_thread(work, slice(middle, end))
    work(slice(start, middle))
    other_half.result()


@dataclass(frozen=True, eq=False)
class Inputs:
    """Row i is `stored[i] * input_scale`, so 60,000 pictures take 47 MB, not 376 MB."""

    stored: Values
    input_scale: float = 1.0
    # For a kernel: the samples, in rising order, that the columns stand for.
    landmarks: Indices | None = None

    def __len__(self) -> int:
        return len(self.stored)

    @property
    def width(self) -> int:
        return self.stored.shape[1]

    @property
    def for_the_loop(self) -> Any:
        return self.stored

    @property
    def values_in_a_row(self) -> int:
        """Return how many values have to be multiplied to score one sample."""
        return self.width

    def as_stored(self, samples: Indices) -> Values:
        """Return these rows as they are stored, before `input_scale` is applied."""
        return self.stored[samples]

    def rows(self, samples: Indices) -> Floats:
        rows = self.stored.take(samples, axis=0).astype(np.float64, copy=False)
        if self.input_scale != 1:
            rows *= self.input_scale
        return rows

    def row(self, sample: int) -> Floats:
        return self.rows(np.array([sample]))[0]

    def directions(self, samples: Indices) -> Floats:
        """Return where an update on each sample moves the weights: along the sample itself.

        A kernel perceptron has one weight per training sample, and moves just that one.
        """
        if self.landmarks is None:
            return self.rows(samples)
        directions = np.zeros((len(samples), self.width))
        directions[np.arange(len(samples)), self.own_column[samples]] = 1.0
        return directions

    def moves(self, samples: Indices, changes: Floats) -> Floats:
        """Return the sum of these updates, as units x inputs."""
        return changes.T @ self.directions(samples)

    @property
    def moves_at_once(self) -> int:
        return 256

    def blocks(self) -> Iterator[Floats]:
        size = max(32, _VALUES_IN_CACHE // self.width)
        for start in range(0, len(self), size):
            yield self.rows(np.arange(start, min(start + size, len(self))))

    @cached_property
    def own_column(self) -> Indices:
        """Return the one weight that each sample moves. Without a kernel, this is empty."""
        if self.landmarks is None:
            return np.zeros(0, np.intp)
        return self.landmarks.searchsorted(np.arange(len(self)))

    def squared_norms(self, with_bias: bool) -> Floats:
        """Return x · x for each sample. It is never 0, since rules divide by it."""
        return self._squared_norms + (1.0 if with_bias else 1e-300)

    @cached_property
    @np.errstate(all="ignore")
    def _squared_norms(self) -> Floats:
        if self.landmarks is not None:
            return np.ones(len(self))
        # Greys are squared in whole numbers, which is several times faster than widening them.
        fits = self.stored.dtype == np.uint8 and self.width * 255**2 < 2**32
        kind = np.uint32 if fits else np.float64
        return np.einsum("ij,ij->i", self.stored, self.stored, dtype=kind) * self.input_scale**2

    def scores(self, model: Model) -> Floats:
        """Return the model's scores for all rows, which are widened only a block at a time."""
        if model.voters:
            return np.concatenate([model.scores(block) for block in self.blocks()])
        first = model.hidden[0] if model.hidden else model
        weights = (first.weights * self.input_scale).T
        scores = np.empty((len(self), model.units))
        size = max(32, _VALUES_IN_CACHE // max(weights.shape))

        starts = range(0, len(self), size)

        @np.errstate(all="ignore")
        def work(blocks: slice) -> None:
            widened = np.empty((size, self.width))
            for start in starts[blocks]:
                rows = self.stored[start : start + size]
                if rows.dtype != np.float64:
                    widened[: len(rows)] = rows
                    rows = widened[: len(rows)]
                if model.hidden:
                    scores[start : start + size] = model.forward(rows.dot(weights))
                else:
                    rows.dot(weights, out=scores[start : start + size])

        if model.hidden or self.stored.size < _WORTH_A_THREAD:
            work(slice(None))
        else:  # most of the time goes into widening
            in_halves(work, 0, len(starts))
        return scores if model.hidden else model.forward(scores)

    @cached_property
    def largest(self) -> float:
        return (
            max(float(self.stored.max(initial=0)), -float(self.stored.min(initial=0)))
            * self.input_scale
        )

    @cached_property
    def typical_effect(self) -> float:
        """Return how far an update at rate 1 moves its own sample's score: the usual x · x."""
        samples = np.arange(len(self)) if self.landmarks is None else self.landmarks
        samples = samples[:: len(samples) // 32 + 1]
        effects = self._effects(samples)
        effects = np.sort(effects[effects > 0])
        return float(effects[len(effects) // 2]) if len(effects) else 1.0

    def _effects(self, samples: Indices) -> Floats:
        return np.einsum("ij,ij->i", self.rows(samples), self.directions(samples))
