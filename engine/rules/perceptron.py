"""The perceptron's learning rule.

    for each sample x:
        output = 1 if weights · x + bias > 0 else 0
        weights += rate * (label - output) * x
        bias += rate * (label - output)

`label - output` is +1 for a missed positive, -1 for a missed negative, and otherwise 0. So the rule
adds the sample, subtracts it, or does nothing. The bias is kept as the last weight, on an input
that is always 1. The tests hold this equal to the plain loop in `tests/naive.py`.
"""

from itertools import count

import numpy as np

from ...data.dataset import Indices
from ..model.model import Model
from .learner import Learner, State, Updates
from .walk import two_class_walk


class Perceptron(Learner):
    """Two classes, one unit: the sign of the score is the answer."""

    def learn(self, state: State, samples: Indices, rate: float) -> Updates:
        rate_times_error = rate * self.settings.error_size  # with outputs of ±1, an error is ±2
        labels = self.labels[samples]
        too_low, too_high = self._limits(rate, self.settings.margin)  # both 0 in the textbook
        positions, scores_met = [], []

        with two_class_walk(self, state["weights"][0], samples, rate_times_error) as walk:
            weights = walk.weights
            for position, score, label in zip(count(), walk.scores(), labels.tolist()):
                if label == 1 and score <= too_low:
                    weights += walk.step(position)  # rate * error * x
                elif label == 0 and score >= too_high:
                    weights -= walk.step(position)
                else:
                    continue
                positions.append(position)
                scores_met.append(score)

        updated = np.array(positions, dtype=np.intp)
        is_positive, mistakes = labels[updated] == 1, len(updated)
        if self.settings.margin:  # then some updates were on right answers
            low, high = self._limits(rate, margin=0)
            met = np.array(scores_met)
            mistakes = int(np.where(is_positive, met <= low, met >= high).sum())
        changes = np.where(is_positive[:, None], rate_times_error, -rate_times_error)
        return Updates(updated, changes, mistakes)

    def _limits(self, rate: float, margin: float) -> tuple[float, float]:
        """A positive sample must score above the first, and a negative one below the second."""
        hair, tie = self.as_stored(self.rounding(rate)), self.settings.tie
        if margin:
            return self.as_stored(margin) + hair, -self.as_stored(margin) - hair
        return -hair if tie == "positive" else hair, hair if tie == "negative" else -hair

    def rounding(self, rate: float) -> float:
        """Scores this small are float error: far less than one update does to a score."""
        return rate * min(1e-12 * self.inputs.typical_effect, 1e-6)

    def as_stored(self, score: float) -> float:
        """The state is in the inputs' stored units, so that whole greys stay whole numbers."""
        return score / self.inputs.unit**2

    def start(self, random: np.random.Generator) -> State:
        settings, shape = self.settings, (self.units, self.inputs.width)
        is_random = settings.init == "normal" and settings.learner == "perceptron"
        weights = random.standard_normal(shape) if is_random else np.zeros(shape)
        bias = np.full(self.units, 0.0 if settings.bias == "none" else settings.start_bias)
        state: State = {}
        self.adopt(state, Model(weights, bias))
        return state

    def model(self, state: State, rate: float) -> Model:
        weights = state["weights"] * self.inputs.unit
        return Model(
            weights[:, :-1],
            weights[:, -1],
            tie_is_positive=self.settings.tie == "positive",
            rounding=self.rounding(rate),
        )

    def adopt(self, state: State, model: Model) -> None:
        state["weights"] = np.column_stack([model.weights, model.bias]) / self.inputs.unit

    def has_overflowed(self, state: State, updates: Updates) -> bool:
        reach = np.abs(state["weights"]).sum() * self.as_stored(max(self.inputs.largest, 1))
        return not reach < 1e300
