"""The perceptron's learning rule.

    for each sample x:
        if the output for x is wrong:
            weights += rate * (label - output) * x

The bias is the last weight, on an input that is always 1. So that whole greys stay whole numbers,
the state holds the weights in the units that the inputs are stored in.
"""

from functools import cached_property
from itertools import count

import numpy as np

from ..data.dataset import Floats, Indices
from .learner import Learner, State, Updates
from .model import Model
from .walk import GramWalk, Walk

_ROUNDING = 1e-12  # of one update's effect: far above float error, far below any real score
_FEW_INPUTS = 64


class Perceptron(Learner):
    """Two classes, one unit: the sign of the score is the answer."""

    def learn(self, state: State, samples: Indices, rate: float) -> Updates:
        size = rate * self.settings.error_size  # of rate * (label - output), on a mistake
        walk, weights = self._walk(samples, size, state["weights"][0])
        labels = self.labels[samples]
        wrong_at, update_at = self._thresholds
        positions, mistakes = [], 0

        scores = walk.turns(lambda x, _: x.dot(weights))
        for position, score, is_positive in zip(count(), scores, labels.tolist()):
            lead = score if is_positive else -score
            if lead <= update_at[is_positive]:
                if is_positive:
                    weights += walk.step(position)  # rate * x
                else:
                    weights -= walk.step(position)
                positions.append(position)
                mistakes += lead <= wrong_at[is_positive]

        state["weights"][0] = weights[: self.inputs.width + 1]
        updated = np.array(positions, dtype=np.intp)
        return Updates(updated, np.where(labels[updated, None], size, -size), mistakes)

    def _walk(self, samples: Indices, size: float, weights: Floats) -> tuple[Walk, Floats]:
        arguments = self.inputs, samples, size, self.settings.bias == "learn"
        if self.inputs.width > _FEW_INPUTS:
            return Walk(*arguments), weights
        walk = GramWalk(*arguments)
        return walk, walk.with_scores(weights)

    @cached_property
    def _thresholds(self) -> tuple[list[float], list[float]]:
        """For each class, the lead at or below which it is a mistake, and it is updated on."""
        tie, margin = self.settings.tie, self.as_stored(self.settings.margin)
        rounding = self.as_stored(self.rounding)
        wrong_at = [-rounding if tie == side else rounding for side in ("negative", "positive")]
        return wrong_at, [margin + rounding] * 2 if margin else wrong_at

    def as_stored(self, score: float) -> float:
        """A score, in the units of stored weights times stored inputs."""
        return score / self.inputs.unit**2

    @cached_property
    def rounding(self) -> float:
        return _ROUNDING * self.settings.rate * self.inputs.typical_effect

    def start(self, random: np.random.Generator) -> State:
        settings, shape = self.settings, (self.units, self.inputs.width)
        is_random = settings.init == "normal" and settings.learner == "perceptron"
        weights = random.standard_normal(shape) if is_random else np.zeros(shape)
        bias = np.full(self.units, 0.0 if settings.bias == "none" else settings.start_bias)
        state: State = {}
        self.adopt(state, Model(weights, bias))
        return state

    def model(self, state: State) -> Model:
        weights = state["weights"] * self.inputs.unit
        return Model(
            weights[:, :-1],
            weights[:, -1],
            tie_is_positive=self.settings.tie == "positive",
            rounding=self.rounding,
        )

    def adopt(self, state: State, model: Model) -> None:
        state["weights"] = np.column_stack([model.weights, model.bias]) / self.inputs.unit

    def has_overflowed(self, state: State, updates: Updates) -> bool:
        reach = np.abs(state["weights"]).sum() * self.as_stored(max(self.inputs.largest, 1))
        return not reach + self.rounding < 1e300


class MultiClassPerceptron(Perceptron):
    """One unit for each class. The highest score wins or, of equal ones, the first."""

    def learn(self, state: State, samples: Indices, rate: float) -> Updates:
        weights, labels = list(state["weights"]), self.labels[samples]
        walk = Walk(self.inputs, samples, rate, self.settings.bias == "learn")
        contest = _Contest(self, state["weights"], labels, rate)
        positions, rivals, mistakes = [], [], 0

        winners = walk.turns(contest.winners)
        for position, winner, label in zip(count(), winners, labels.tolist()):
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
        rounding, units = learner.as_stored(learner.rounding), len(weights)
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
