"""A model: weights and a bias, perhaps behind hidden layers. It scores; it does not learn."""

from collections.abc import Callable
from dataclasses import dataclass, replace

import numpy as np

from ...data.dataset import Floats, Indices, Values

_SCORES_AT_ONCE = 500_000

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
class Voters:
    """The weights of one epoch of a voted perceptron. An update seldom moves every unit."""

    rows: Floats  # a unit's weights, and then its bias
    members: Indices  # voters x units: the row that each voter has for each unit
    votes: Indices  # the steps that each voter lasted


@dataclass(frozen=True, eq=False, repr=False)
class Model:
    """Two classes share one output unit, whose sign decides. More classes get one unit each."""

    weights: Floats  # units x inputs
    bias: Floats
    hidden: tuple[Layer, ...] = ()
    activation: str = "relu"
    tie_is_positive: bool = False
    # A score this close to 0 is a tie, as 0.1 + 0.2 - 0.3 is on paper.
    tolerance: float = 0.0
    # If there are any, they decide, and a score is a share of the vote. `weights` are the latest.
    voters: tuple[Voters, ...] = ()
    has_targets: bool = False  # each unit answers for itself, and the class is their pattern

    def __repr__(self) -> str:
        sizes = [layer.weights.shape[1] for layer in (*self.hidden, self)]
        if self.hidden or self.weights.size > 12 or self.voters:
            voters = f", {sum(len(each.votes) for each in self.voters)} voters" * bool(self.voters)
            return f"<Model: {' x '.join(map(str, [*sizes, self.units]))}{voters}>"
        weights, bias = (array.round(10).tolist() for array in (self.weights, self.bias))
        return f"Model(weights={weights}, bias={bias})"

    @property
    def with_bias(self) -> Floats:
        """Each unit's weights, and then its bias."""
        return np.concatenate([self.weights, self.bias[:, None]], axis=1)

    def with_weights(self, with_bias: Floats) -> "Model":
        return replace(self, weights=with_bias[:, :-1], bias=with_bias[:, -1], voters=())

    @property
    def units(self) -> int:
        return len(self.bias)

    @property
    def answers_by_sign(self) -> bool:
        """Whether each unit says yes or no. Otherwise the highest score wins."""
        return self.units == 1 or self.has_targets

    @property
    def class_count(self) -> int:
        return 2**self.units if self.answers_by_sign else self.units

    def targets(self, labels: Indices) -> Floats:
        """Each unit's y, which is -1 or +1, for each of these labels."""
        if self.answers_by_sign:
            return signs_of(labels, self.units)
        return np.where(labels[..., None] == np.arange(self.units), 1.0, -1.0)

    def margins(self, scores: Floats, labels: Indices) -> Floats:
        """How far each answer is from being wrong. Of several targets, the worst counts."""
        if self.has_targets:
            return (self.targets(labels) * scores).min(axis=1)
        return margins(scores, labels)

    def hidden_activations(self, inputs: Values, depth: int | None = None) -> Values:
        """What comes out of the first `depth` hidden layers: by default, what the output sees."""
        for layer in self.hidden[:depth]:
            inputs = ACTIVATIONS[self.activation](inputs @ layer.weights.T + layer.bias)
        return inputs

    def scores(self, inputs: Values) -> Floats:
        """w·x + b, as samples x units."""
        if self.voters:
            return sum(self.tally(each, inputs) for each in self.voters) / self.vote_count
        return self.forward(inputs @ (self.hidden[0] if self.hidden else self).weights.T)

    @property
    def vote_count(self) -> Floats:
        return np.sum([each.votes.sum() for each in self.voters])

    def tally(self, voters: Voters, inputs: Values) -> Floats:
        """The votes for each class; with one unit, those for it less those against."""
        rows = inputs.reshape(-1, inputs.shape[-1])
        tally, size = (
            np.empty((rows.shape[0], self.units)),
            1 + _SCORES_AT_ONCE // voters.members.size,
        )
        everyone = self.with_weights(voters.rows)
        for start in range(0, len(tally), size):
            scores = everyone.scores(rows[start : start + size])
            if self.units == 1:
                tally[start : start + size, 0] = np.sign(scores) @ voters.votes
            elif self.has_targets:
                tally[start : start + size] = voters.votes @ np.sign(scores[:, voters.members])
            else:
                tally[start : start + size] = [
                    np.bincount(answers, voters.votes, self.units)
                    for answers in self.answers(scores[:, voters.members])
                ]
        return tally.reshape(*inputs.shape[:-1], self.units)

    def forward(self, products: Floats) -> Floats:
        """The scores, given the first layer's w·x, which is overwritten."""
        layers = [*self.hidden, self]
        scores = products.astype(np.float64, copy=False)
        scores += layers[0].bias
        for layer in layers[1:]:
            scores = ACTIVATIONS[self.activation](scores) @ layer.weights.T + layer.bias
        scores[(scores <= self.tolerance) & (scores >= -self.tolerance)] = 0.0
        return scores

    def answers(self, scores: Floats) -> Indices:
        """The class that each row of scores stands for."""
        if not self.answers_by_sign:
            best = np.take_along_axis(scores, scores.argmax(axis=-1, keepdims=True), axis=-1)
            return (scores >= best - self.tolerance).argmax(axis=-1)
        return pattern_of(scores >= 0 if self.tie_is_positive else scores > 0)

    def answer(self, scores: Floats) -> int:
        return int(self.answers(scores))


def pattern_of(says_yes: Values) -> Indices:
    """The class that the units' answers spell in binary, with the first unit's highest."""
    pattern = says_yes[..., 0].astype(np.intp)
    for unit in range(1, says_yes.shape[-1]):
        pattern = 2 * pattern + says_yes[..., unit]
    return pattern


def signs_of(patterns: Indices, units: int) -> Floats:
    """Each unit's y in each of these patterns."""
    return np.where(patterns[..., None] >> np.arange(units)[::-1] & 1, 1.0, -1.0)


def margins(scores: Floats, labels: Indices) -> Floats:
    """How far the right class is ahead: negative for a wrong answer."""
    if scores.shape[1] == 1:
        return np.where(labels == 1, scores[:, 0], -scores[:, 0])
    samples = np.arange(len(labels))
    rivals = np.array(scores.T, order="C")  # NumPy is slow to reduce short rows
    rivals[labels, samples] = -np.inf
    return scores[samples, labels] - rivals.max(axis=0)
