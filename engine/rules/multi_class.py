"""The perceptron's rule for more than two classes.

for each sample x:
    winner = the class with the highest score or, of equal ones, the first
    if winner is not label:
        weights[label] += rate * x
        weights[winner] -= rate * x
"""

from itertools import count

import numpy as np

from ...data.dataset import Floats, Indices
from .learner import State, Updates
from .perceptron import Perceptron
from .walk import Walk


class MultiClassPerceptron(Perceptron):
    def learn(self, state: State, samples: Indices, rate: float) -> Updates:
        weights, labels = list(state["weights"]), self.labels[samples]
        walk, contest = Walk(self, samples, rate), _Contest(self, state["weights"], labels, rate)
        positions, rivals, mistakes = [], [], 0

        for position, winner, label in zip(count(), walk.turns(contest.winners), labels.tolist()):
            if winner != label:
                step = walk.step(position)  # rate * x
                weights[label] += step
                weights[winner] -= step
                positions.append(position)
                rivals.append(winner)
                mistakes += not contest.margin or contest.is_wrong(position, label)

        updated, one_hot = np.array(positions, dtype=np.intp), np.eye(self.units)
        return Updates(updated, rate * (one_hot[labels[updated]] - one_hot[rivals]), mistakes)


class _Contest:
    """Which class wins, when the right one has to win by more than the margin."""

    def __init__(self, learner: Perceptron, weights: Floats, labels: Indices, rate: float) -> None:
        self.margin = learner.as_stored(learner.settings.margin)
        self._weights = weights.T
        rounding, units = learner.as_stored(learner.rounding(rate)), len(weights)
        # Later classes are held back by a hair, or rounding would decide their ties.
        self._hair = rounding * np.arange(units)
        own = np.eye(units) * (self.margin + units * rounding if self.margin else 0)
        is_exact = (
            rate == 1 and learner.inputs.stored.dtype == np.uint8
        )  # whole numbers all through
        self._handicaps = None if is_exact and not self.margin else (own + self._hair)[labels]

    def winners(self, x: Floats, first: int) -> Indices:
        scores = x.dot(self._weights)
        if self._handicaps is None:
            return scores.argmax(1)
        self._scores, self._first = scores, first
        return (scores - self._handicaps[first : first + len(x)]).argmax(1)

    def is_wrong(self, position: int, label: int) -> bool:
        """Whether the label would lose even without the margin."""
        return bool((self._scores[position - self._first] - self._hair).argmax() != label)
