"""Going through samples one by one without calling NumPy for each, which would be slow.

A walk scores several samples at once, and sees to it that each score is the one that the weights
give when that sample's turn comes. Every sample ends in a constant, whose weight is the bias.
"""

import math
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from itertools import chain
from typing import Any

import numpy as np

from ...data.dataset import Floats, Indices
from .learner import Learner

_BLOCK_VALUES = 100_000  # a block of samples stays in the processor's cache
_MOST_ROWS = 128
_FEW_INPUTS = 64


class Walk:
    """Scores a few samples ahead. An update throws those scores away."""

    def __init__(self, learner: Learner, samples: Indices, size: float) -> None:
        self._inputs = inputs = learner.inputs
        self._samples, self._size, self._learns_bias = samples, size, learner.settings.learns_bias
        self._moves_along_x = inputs.landmarks is None and self._learns_bias
        rows = min(max(_BLOCK_VALUES // inputs.width, 8), _MOST_ROWS)
        self._x = np.empty((rows, inputs.width + 1))
        self._x[:, -1] = 1 / inputs.unit
        self._ahead: list[Any] = []
        self._start = self._next = self._updates = 0

    def turns(self, look: Callable[[Floats, int], Floats | Indices]) -> Iterator[Any]:
        """For each sample, what `look(rows, position of the first)` says of its row."""
        return chain.from_iterable(self._windows(look))

    def step(self, position: int) -> Floats:
        """`size * x` for the sample whose turn it is, which is about to change the weights."""
        self._ahead.clear()
        self._next = position + 1
        self._updates += 1
        row = position - self._start
        if self._moves_along_x:
            return self._x[row] if self._size == 1 else self._size * self._x[row]
        return self._steps(slice(row, row + 1))[0]

    def _windows(self, look: Callable[[Floats, int], Floats | Indices]) -> Iterator[list[Any]]:
        for x in self._blocks():
            start, end = self._start, self._start + len(x)
            # Too short a look means many calls; too long, many scores thrown away.
            reach = int(3 * math.sqrt((start + 16) / (self._updates + 1)))
            while (first := self._next) < end:
                self._ahead = ahead = look(x[first - start : first - start + reach], first).tolist()
                self._next = first + len(ahead)
                yield ahead

    def _blocks(self) -> Iterator[Floats]:
        stored = self._inputs.stored
        gathered = np.empty((len(self._x), stored.shape[1]), stored.dtype)
        for start in range(0, len(self._samples), len(self._x)):
            self._start, block = start, self._samples[start : start + len(self._x)]
            x = self._x[: len(block)]
            x[:, :-1] = stored.take(block, axis=0, out=gathered[: len(block)], mode="clip")
            yield x

    def _steps(self, rows: slice) -> Floats:
        steps = self._size * self._x[rows]
        if self._inputs.landmarks is not None:
            samples = self._samples[self._start :][rows]
            steps[:, :-1] = self._size * self._inputs.directions(samples)
        if not self._learns_bias:
            steps[:, -1] = 0
        return steps


class ScoreWalk(Walk):
    """For one unit. Its steps are to be added to, or taken from, its own `weights`."""

    def __init__(self, learner: Learner, samples: Indices, size: float, weights: Floats) -> None:
        super().__init__(learner, samples, size)
        self.weights = weights

    def scores(self) -> Iterator[float]:
        weights = self.weights
        return self.turns(lambda x, _: x.dot(weights))


class GramWalk(ScoreWalk):
    """For few inputs, where NumPy's time goes into being called rather than into work.

    A block's scores are appended to the weights, and each step's effect on those scores (a row of
    the block's Gram matrix) to the step. One addition then updates both.
    """

    def __init__(self, learner: Learner, samples: Indices, size: float, weights: Floats) -> None:
        super().__init__(learner, samples, size, weights)
        rows = min(len(self._x), len(samples))
        self.weights = np.concatenate([weights, np.zeros(rows)])
        self._effects = np.zeros((rows, len(self.weights)))
        self._effect_rows = list(self._effects)

    def scores(self) -> Iterator[float]:
        return chain.from_iterable(self._live_scores())

    def step(self, position: int) -> Floats:
        return self._effect_rows[position - self._start]

    def _live_scores(self) -> Iterator[Any]:
        width = self._x.shape[1]
        weights, scores = self.weights[:width], self.weights[width:]
        for x in self._blocks():
            rows = len(x)
            self._effects[:rows, :width] = steps = self._steps(slice(rows))
            self._effects[:rows, width : width + rows] = steps.dot(x.T)
            scores[:rows] = x.dot(weights)
            yield scores[:rows].data  # a view: it gives each score as it stands at that moment


@contextmanager
def two_class_walk(
    learner: Learner, weights: Floats, samples: Indices, size: float
) -> Iterator[ScoreWalk]:
    """The quicker walk for these inputs. Afterwards, `weights` are as it left them."""
    kind = ScoreWalk if learner.inputs.width > _FEW_INPUTS else GramWalk
    walk = kind(learner, samples, size, weights)
    yield walk
    weights[:] = walk.weights[: len(weights)]
