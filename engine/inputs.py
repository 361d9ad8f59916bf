"""The numbers that a learner sees, stored small and handed out a block at a time."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from ..data.dataset import Floats, Indices, Values

_VALUES_IN_CACHE = 60_000


@dataclass(frozen=True, eq=False)
class Inputs:
    """Row i is `stored[i] * unit`: 60,000 pictures stay 47 MB of bytes, not 376 MB of floats."""

    stored: Values
    unit: float = 1.0
    # For a kernel: the samples, in rising order, that the columns measure likeness to.
    landmarks: Indices | None = None

    def __len__(self) -> int:
        return len(self.stored)

    @property
    def width(self) -> int:
        return self.stored.shape[1]

    def rows(self, samples: Indices) -> Floats:
        return self._widen(self.stored.take(samples, axis=0))

    def row(self, sample: int) -> Floats:
        return self.rows(np.array([sample]))[0]

    def directions(self, samples: Indices, rows: Floats | None = None) -> Floats:
        """Where an update on each sample moves the weights: along the sample itself.

        A kernel perceptron has one weight per training sample, and moves just that one.
        """
        if self.landmarks is None:
            return self.rows(samples) if rows is None else rows
        directions = np.zeros((len(samples), self.width))
        directions[np.arange(len(samples)), self.landmarks.searchsorted(samples)] = 1.0
        return directions

    def apply(self, function: Callable[[Floats], Floats]) -> Floats:
        """`function` of all rows, without widening them all at once."""
        size = max(32, _VALUES_IN_CACHE // max(self.width, 32))
        starts = range(0, max(len(self), 1), size)
        return np.concatenate([function(self._widen(self.stored[at : at + size])) for at in starts])

    @cached_property
    def largest(self) -> float:
        return (
            max(float(self.stored.max(initial=0)), -float(self.stored.min(initial=0))) * self.unit
        )

    @cached_property
    def typical_effect(self) -> float:
        """How far an update at rate 1 moves its own sample's score: x·x for the usual x."""
        samples = np.arange(len(self)) if self.landmarks is None else self.landmarks
        samples = samples[:: len(samples) // 32 + 1]
        effects = np.einsum("ij,ij->i", self.rows(samples), self.directions(samples))
        effects = np.sort(effects[effects > 0])
        return float(effects[len(effects) // 2]) if len(effects) else 1.0

    def _widen(self, stored: Values) -> Floats:
        rows = stored.astype(np.float64, copy=self.unit != 1)
        if self.unit != 1:
            rows *= self.unit
        return rows
