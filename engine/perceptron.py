"""The perceptron's learning rule.

    for each sample x:
        if the output for x is wrong:
            weights += rate * (label - output) * x
            bias    += rate * (label - output)

Samples are scored a block at a time, since most are already right and NumPy is slow to call.
After each update the rest of the block is scored again, so every sample meets exactly the weights
that it would meet in the loop above.
"""

import numpy as np

from ..data.dataset import Indices
from .learner import Learner, State, Updates
from .model import Model

_ROUNDING = 1e-12  # of one update's effect: far above float error, far below any real score
_FEW_INPUTS = 64


class Perceptron(Learner):
    """Two classes, one unit: the sign of the score is the answer."""

    def learn(self, state: State, samples: Indices, rate: float) -> Updates:
        weights, bias = state["weights"][0], float(state["bias"][0])
        learns_bias = self.settings.bias == "learn"
        labels = self.labels[samples]
        signs = 2.0 * labels - 1
        changes = rate * self.settings.error_size * signs  # rate * (label - output), when wrong
        wrong_at, update_at = self._thresholds()
        ahead = zip(signs.tolist(), update_at[labels].tolist(), changes.tolist(), strict=True)
        positions, leads = [], []

        few_inputs = self.inputs.width <= _FEW_INPUTS
        size = 96 if few_inputs else 48
        for start in range(0, len(samples), size):
            block = samples[start : start + size]
            x = self.inputs.rows(block)
            along = self.inputs.directions(block, x)  # x itself, unless there is a kernel
            scores = x.dot(weights)
            if few_inputs:
                # With few inputs it is cheaper to work out beforehand what each possible update
                # does to the weights and to every score. An update is then a single addition.
                steps = changes[start : start + size, None] * along
                effects = np.concatenate([steps, steps.dot(x.T)], axis=1)
                both = np.concatenate([weights, scores])
                weights, scores = both[: len(weights)], both[len(weights) :]

            # `scores.data` is live: it yields each score as it stands when its turn comes.
            for i, (score, (sign, needed, change)) in enumerate(zip(scores.data, ahead)):  # noqa: B905
                lead = sign * (score + bias)
                if lead <= needed:
                    if few_inputs:
                        both += effects[i]  # pyright: ignore[reportPossiblyUnbound]
                    else:
                        weights += change * along[i]
                        x[i:].dot(weights, out=scores[i:])
                    if learns_bias:
                        bias += change
                    positions.append(start + i)
                    leads.append(lead)

        state["weights"][0], state["bias"][0] = weights, bias
        updated = np.array(positions, dtype=np.intp)
        mistakes = np.count_nonzero(np.array(leads) <= wrong_at[labels[updated]])
        return Updates(updated, changes[updated, None], int(mistakes))

    def _thresholds(self) -> tuple[np.ndarray, np.ndarray]:
        """For each class, the lead at or below which it is a mistake, and it is updated on."""
        tie, margin = self.settings.tie, self.settings.margin
        wrong_at = self.rounding * np.array(
            [-1.0 if tie == "negative" else 1.0, -1.0 if tie == "positive" else 1.0]
        )
        return wrong_at, np.full(2, margin + self.rounding) if margin else wrong_at

    @property
    def rounding(self) -> float:
        return _ROUNDING * self.settings.rate * self.inputs.typical_effect

    def start(self, random: np.random.Generator) -> State:
        settings, shape = self.settings, (self.units, self.inputs.width)
        is_random = settings.init == "normal" and settings.learner == "perceptron"
        return {
            "weights": random.standard_normal(shape) if is_random else np.zeros(shape),
            "bias": np.full(self.units, 0.0 if settings.bias == "none" else settings.start_bias),
        }

    def model(self, state: State) -> Model:
        return Model(
            state["weights"].copy(),
            state["bias"].copy(),
            tie_is_positive=self.settings.tie == "positive",
            rounding=self.rounding,
        )

    def adopt(self, state: State, model: Model) -> None:
        state["weights"][:], state["bias"][:] = model.weights, model.bias

    def has_overflowed(self, state: State, updates: Updates) -> bool:
        reach = np.abs(state["weights"]).sum() * self.inputs.largest + np.abs(state["bias"]).sum()
        return not reach + self.rounding < 1e300


class MultiClassPerceptron(Perceptron):
    """One unit per class; the highest score wins.

    On a mistake, the right class's weights gain `rate * x` and the winner's lose it.
    """

    def learn(self, state: State, samples: Indices, rate: float) -> Updates:
        weights, bias = state["weights"], state["bias"]
        learns_bias, margin = self.settings.bias == "learn", self.settings.margin
        # The right class must win by more than the margin; of equal rivals the first is taken.
        handicaps = np.eye(self.units) * (margin + self.units * self.rounding)
        handicaps += np.arange(self.units) * self.rounding
        positions, rivals, mistakes = [], [], 0

        size, look_ahead = 64, 8
        for start in range(0, len(samples), size):
            block = samples[start : start + size]
            x, labels = self.inputs.rows(block), self.labels[block].tolist()
            along = self.inputs.directions(block, x)
            handicap = handicaps[labels]
            updates_before, i = len(positions), 0
            while i < len(block):
                scores = x[i : i + look_ahead].dot(weights.T) + bias - handicap[i : i + look_ahead]
                for row, winner in enumerate(scores.argmax(axis=1).tolist()):
                    label = labels[i]
                    i += 1
                    if winner != label:
                        step = rate * along[i - 1]
                        weights[label] += step
                        weights[winner] -= step
                        if learns_bias:
                            bias[label] += rate
                            bias[winner] -= rate
                        mistakes += not margin or scores[row, winner] - scores[row, label] >= margin
                        positions.append(start + i - 1)
                        rivals.append(winner)
                        break
            # Scores past the next update are wasted, so look about as far as it is likely to be.
            look_ahead = 4 + size // (len(positions) - updates_before + 1)

        updated = np.array(positions, dtype=np.intp)
        one_hot = np.eye(self.units)
        changes = rate * (one_hot[self.labels[samples[updated]]] - one_hot[rivals])
        return Updates(updated, changes, int(mistakes))
