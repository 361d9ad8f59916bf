"""A model: weights and a bias, perhaps behind hidden layers. It scores; it does not learn."""

from collections.abc import Callable
from dataclasses import dataclass, replace

import numpy as np

from ...data.dataset import Floats, Indices, Values

ACTIVATIONS: dict[str, Callable[[Values], Values]] = {
    "relu": lambda z: np.maximum(z, 0),
    "tanh": np.tanh,
    "sigmoid": lambda z: 0.5 + 0.5 * np.tanh(z / 2),  # 1 / (1 + e^-z), but it cannot overflow
}


@dataclass(frozen=True, eq=False)
class Layer:
    weights: Floats  # units x inputs
    bias: Floats


@dataclass(frozen=True, eq=False)
class Model:
    """Two classes share one output unit, whose sign decides. More classes get one unit each."""

    weights: Floats  # units x inputs
    bias: Floats
    hidden: tuple[Layer, ...] = ()
    activation: str = "relu"
    tie_is_positive: bool = False
    # A score this close to 0 is a tie, as 0.1 + 0.2 - 0.3 is on paper.
    rounding: float = 0.0

    @property
    def units(self) -> int:
        return len(self.bias)

    def seen(self, inputs: Values, depth: int | None = None) -> Values:
        """What comes out of the first `depth` hidden layers: by default, what the output sees."""
        for layer in self.hidden[:depth]:
            inputs = ACTIVATIONS[self.activation](inputs @ layer.weights.T + layer.bias)
        return inputs

    def scores(self, inputs: Values) -> Floats:
        """w·x + b, as samples x units."""
        return self.onward(inputs @ (self.hidden[0] if self.hidden else self).weights.T)

    def onward(self, products: Floats) -> Floats:
        """The scores, given the first layer's w·x."""
        layers = [*self.hidden, self]
        scores = products + layers[0].bias
        for layer in layers[1:]:
            scores = ACTIVATIONS[self.activation](scores) @ layer.weights.T + layer.bias
        scores[np.abs(scores) <= self.rounding] = 0.0
        return scores

    def answers(self, scores: Floats) -> Indices:
        """The class that each row of scores stands for."""
        if self.units > 1:
            best = np.take_along_axis(scores, scores.argmax(axis=-1, keepdims=True), axis=-1)
            return (scores >= best - self.rounding).argmax(axis=-1)
        score = scores[..., 0]
        return (score >= 0 if self.tie_is_positive else score > 0).astype(np.intp)

    def answer(self, scores: Floats) -> int:
        return int(self.answers(scores))

    def moved(self, change: Floats, direction: Values, learns_bias: bool) -> "Model":
        """The model after one update, given each unit's rate times error."""
        weights = self.weights + np.outer(change, direction)
        return replace(self, weights=weights, bias=self.bias + change * learns_bias)


def margins(scores: Floats, labels: Indices) -> Floats:
    """How far the right class is ahead: negative for a wrong answer."""
    if scores.shape[1] == 1:
        return np.where(labels == 1, scores[:, 0], -scores[:, 0])
    samples = np.arange(len(labels))
    rivals = scores.copy()
    rivals[samples, labels] = -np.inf
    return scores[samples, labels] - rivals.max(axis=1)
