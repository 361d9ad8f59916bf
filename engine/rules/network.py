"""The multi-layer perceptron: backpropagation of cross-entropy, in mini-batches, with Adam."""

import math
from collections.abc import Callable
from itertools import pairwise
from typing import Any

import numpy as np

from ...data.dataset import Values
from ...data.limits import check_limit
from ...data.progress import Progress
from ..model.model import ACTIVATIONS, Layer, Model
from .learner import Learner, Plan, State, StepResults

MAX_PARAMETERS = 20_000_000
WORKED_WEIGHTS = 16  # up to this many, a step notes the weights that it met
CONVERGED_LOSS = 0.01
_MEAN_MEMORY, _SQUARE_MEMORY, _EPSILON = 0.9, 0.999, 1e-8  # Adam's usual constants

# Each activation's slope, in terms of its output.
SLOPES: dict[str, Callable[[Values], Values]] = {
    "relu": lambda a: a > 0,
    "tanh": lambda a: 1 - a * a,
    "sigmoid": lambda a: a * (1 - a),
}

Layers = list[tuple[Values, Values]]  # each layer's weights (inputs x units) and bias


def backpropagate(
    layers: Layers, activation: str, x: Values, targets: Values, gradients: Layers
) -> Values:
    """Fill `gradients` with the gradient of the batch's summed loss, and return its scores."""
    outputs = [x]
    for weights, bias in layers[:-1]:
        outputs.append(ACTIVATIONS[activation](outputs[-1].dot(weights) + bias))
    scores = outputs[-1].dot(layers[-1][0]) + layers[-1][1]

    error = _probabilities(scores) - targets
    for depth in reversed(range(len(layers))):
        outputs[depth].T.dot(error, out=gradients[depth][0])
        np.add.reduce(error, axis=0, out=gradients[depth][1])
        if depth:
            error = error.dot(layers[depth][0].T)
            error *= SLOPES[activation](outputs[depth])
    return scores


def _probabilities(scores: Values) -> Values:
    if scores.shape[1] == 1:
        return ACTIVATIONS["sigmoid"](scores)
    powers = np.exp(scores - scores.max(axis=1, keepdims=True))
    return powers / powers.sum(axis=1, keepdims=True)


class Network(Learner):
    """All parameters lie in one float32 vector, weights first, so Adam is a few array steps."""

    def __init__(self, *arguments: Any) -> None:
        super().__init__(*arguments)
        inputs, units, settings = self.inputs, self.units, self.settings
        self.shapes = list(pairwise([inputs.width, *settings.hidden_layers, units]))
        self.weight_count = sum(rows * columns for rows, columns in self.shapes)
        check_limit("the network", self.weight_count, MAX_PARAMETERS, "weights")
        self.is_small = self.batch == 1 and self.weight_count <= WORKED_WEIGHTS
        self.targets = np.eye(max(units, 2), dtype=np.float32)[:, -units:]

    def learn(self, state: State, plan: Plan, progress: Progress) -> StepResults:
        samples = plan.samples
        gradient = np.empty_like(state["parameters"])
        layers, gradients = self.layers(state["parameters"]), self.layers(gradient)
        labels = self.labels[samples]
        targets, batches, before = self.targets[labels], [], None
        step = self._plain_step if self.settings.optimiser == "plain" else self._adam_step
        for start in range(0, len(samples), self.batch):
            batch = slice(start, start + self.batch)
            x = self.inputs.rows(samples[batch]).astype(np.float32)
            batches.append(
                backpropagate(layers, self.settings.activation, x, targets[batch], gradients)
            )
            if self.is_small:
                before = state["parameters"].copy()
            step(state, gradient, len(x), float(plan.rates[start]))
            if len(batches) == plan.most_updates:
                break
        scores = np.concatenate(batches).astype(np.float64)
        answers = scores.argmax(axis=1) if self.units > 1 else scores[:, 0] > 0
        mistakes = int(np.count_nonzero(answers != labels[: len(scores)]))
        arrays = samples[: len(scores)], scores, np.zeros_like(scores)
        results = StepResults(plan.epoch, plan.offset, *arrays, mistakes, len(batches))
        results.network_before = (
            None if before is None else self.model({"parameters": before}, plan.rate)
        )
        return results

    def _plain_step(self, state: State, gradient: Values, batch: int, rate: float) -> None:
        if self.settings.decay:
            state["parameters"][: self.weight_count] *= 1 - rate * self.settings.decay
        state["parameters"] -= rate / batch * gradient

    def _adam_step(self, state: State, gradient: Values, batch: int, rate: float) -> None:
        """Take a step of Adam with decoupled decay. `gradient` is used up as scratch space.

        `mean` and `square` are kept as plain decaying sums; their usual factors join the step size.
        """
        parameters, mean, square = state["parameters"], state["mean"], state["square"]
        steps = int(state["steps"][0]) + 1
        state["steps"][0] = steps
        if batch != self.batch:
            gradient *= self.batch / batch
        mean *= _MEAN_MEMORY
        mean += gradient
        gradient *= gradient
        square *= _SQUARE_MEMORY
        square += gradient
        if steps % 128 == 0:  # an idle weight's mean would sink to where floats are very slow
            mean[np.abs(mean) < 1e-25] = 0

        mean_factor = (1 - _MEAN_MEMORY) / (1 - _MEAN_MEMORY**steps)
        root_factor = math.sqrt((1 - _SQUARE_MEMORY) / (1 - _SQUARE_MEMORY**steps))
        step = np.sqrt(square, out=gradient)
        step += _EPSILON * self.batch / root_factor
        np.divide(mean, step, out=step)
        step *= rate * mean_factor / root_factor
        if self.settings.decay:
            parameters[: self.weight_count] *= 1 - rate * self.settings.decay
        parameters -= step

    def layers(self, vector: Values) -> Layers:
        """Return each layer's part of a parameter vector, as views."""
        layers, weights_at, bias_at = [], 0, self.weight_count
        for rows, columns in self.shapes:
            weights = vector[weights_at : weights_at + rows * columns].reshape(rows, columns)
            layers.append((weights, vector[bias_at : bias_at + columns]))
            weights_at, bias_at = weights_at + rows * columns, bias_at + columns
        return layers

    def start(self) -> State:
        random = self._random()
        parameters = np.zeros(
            self.weight_count + sum(units for _, units in self.shapes), np.float32
        )
        for weights, bias in self.layers(parameters):
            reach = 1 / math.sqrt(len(weights))
            weights[:] = random.uniform(-reach, reach, weights.shape)
            bias[:] = random.uniform(-reach, reach, bias.shape)
        return {
            "parameters": parameters,
            "mean": np.zeros_like(parameters),
            "square": np.zeros_like(parameters),
            "steps": np.zeros(1, np.int64),
        }

    def model(self, state: State, rate: float) -> Model:
        layers = self.layers(state["parameters"].astype(np.float64))
        *hidden, output = (Layer(weights.T, bias) for weights, bias in layers)
        return Model(output.weights, output.bias, tuple(hidden), self.settings.activation)

    def adopt(self, state: State, model: Model) -> None:
        given = [*model.hidden, Layer(model.weights, model.bias)]
        for (weights, bias), layer in zip(self.layers(state["parameters"]), given, strict=True):
            weights[:], bias[:] = layer.weights.T, layer.bias

    def has_overflowed(self, state: State, results: StepResults) -> bool:
        sums = results.scores.sum(), state["parameters"].sum(), state["square"].max()
        return not np.isfinite(sums).all()

    def has_converged(self, epoch: StepResults) -> bool:
        # The first epoch without mistakes still has samples barely on their side.
        labels = self.labels[epoch.samples]
        return not epoch.mistakes and bool(
            self.rule.losses(epoch.scores, labels).mean() < CONVERGED_LOSS
        )
