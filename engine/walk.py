"""Going through samples one by one without calling NumPy for each, which would be slow.

A walk scores several samples at once, and sees to it that each score is the one that the weights
give when that sample's turn comes. Every sample ends in a constant, whose weight is the bias.
"""

import math
from collections.abc import Callable, Iterator
from itertools import chain
from typing import Any

import numpy as np

from ..data.dataset import Floats, Indices
from .inputs import Inputs

_BLOCK_VALUES = 100_000  # a block of samples stays in the processor's cache
_MOST_ROWS = 128


class Walk:
    """Scores a few samples ahead. An update throws those scores away."""

    def __init__(self, inputs: Inputs, samples: Indices, size: float, learns_bias: bool) -> None:
        self._inputs, self._samples = inputs, samples
        self._size, self._learns_bias = size, learns_bias
        self._moves_along_x = inputs.landmarks is None and learns_bias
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
        for start in range(0, len(self._samples), len(self._x)):
            self._start, block = start, self._samples[start : start + len(self._x)]
            x = self._x[: len(block)]
            x[:, :-1] = self._inputs.stored.take(block, axis=0)
            yield x

    def _steps(self, rows: slice) -> Floats:
        steps = self._size * self._x[rows]
        if self._inputs.landmarks is not None:
            samples = self._samples[self._start :][rows]
            steps[:, :-1] = self._size * self._inputs.directions(samples)
        if not self._learns_bias:
            steps[:, -1] = 0
        return steps


class GramWalk(Walk):
    """For one unit with few inputs, where NumPy's time goes into being called, not into work.

    A block's scores are appended to the weights, and each step's effect on those scores (a row of
    the block's Gram matrix) to the step. One addition then updates both.
    """

    def with_scores(self, weights: Floats) -> Floats:
        self._both = np.concatenate([weights, np.zeros(len(self._x))])
        return self._both

    def turns(self, look: Callable[[Floats, int], Floats | Indices]) -> Iterator[Any]:
        return chain.from_iterable(self._live_scores())

    def step(self, position: int) -> Floats:
        return self._effects[position - self._start]

    def _live_scores(self) -> Iterator[Any]:
        width = self._x.shape[1]
        weights, scores = self._both[:width], self._both[width:]
        effects = np.zeros((len(scores), len(self._both)))
        self._effects = list(effects)
        for x in self._blocks():
            rows = len(x)
            effects[:rows, :width] = steps = self._steps(slice(rows))
            effects[:rows, width : width + rows] = steps.dot(x.T)
            scores[:rows] = x.dot(weights)
            yield scores[:rows].data  # a view: it gives each score as it stands at that moment
