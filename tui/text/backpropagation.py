"""One sample goes forward and backward through a small network, with its real numbers."""

from collections.abc import Iterable
from functools import partial

import numpy as np

from ...engine.model.model import ACTIVATIONS, Model
from ...engine.rules.network import SLOPES, WORKED_WEIGHTS
from ...engine.training.problem import Problem
from .number_format import factor, number, vector
from .wording import sample_name

_DIGITS = 3
_number, _factor = partial(number, digits=_DIGITS), partial(factor, digits=_DIGITS)
_SLOPE_WORDS = {"relu": "{on}", "tanh": "(1 - {h}²)", "sigmoid": "{h}×(1 - {h})"}


def is_worked_by_hand(problem: Problem) -> bool:
    settings = problem.settings
    if not (problem.rule.has_layers and settings.optimiser == "plain" and problem.batch == 1):
        return False
    hidden = settings.hidden_layers
    return (
        problem.units == len(hidden) == 1
        and (problem.inputs.width + 1) * hidden[0] <= WORKED_WEIGHTS
    )


def _sum(weights: Iterable[float], inputs: Iterable[float], bias: float) -> str:
    products = (f"{_factor(w)}×{_factor(x)}" for w, x in zip(weights, inputs, strict=True))
    return f"{' + '.join(products)} + {_factor(bias)}"


def _moved(rate: float, delta: float, along: str, after: Iterable[float]) -> str:
    return f"-= {number(rate)}×{_factor(delta)}×({along}, 1) → {vector(after, _DIGITS)}"


def worked_step(
    problem: Problem, sample: int, rate: float, before: Model, after: Model
) -> list[str]:
    """δ is the slope of the cross-entropy with respect to a unit's sum."""
    x, label = problem.inputs.row(sample), int(problem.dataset.labels[sample])
    (hidden,), name = before.hidden, before.activation
    h = before.hidden_activations(x)
    y = float(ACTIVATIONS["sigmoid"](before.scores(x[None]))[0, 0])
    delta = y - label
    deltas = delta * before.weights[0] * SLOPES[name](h)
    lines = [f"Last step, {sample_name(problem.dataset, sample)}: target {label}. Forward:"]
    for unit, value in enumerate(h.tolist()):
        total = _sum(hidden.weights[unit], x, hidden.bias[unit])
        lines.append(f"h{unit + 1} = {name}({total}) = {_number(value)}")
    lines.append(f"y = σ({_sum(before.weights[0], h, before.bias[0])}) = {_number(y)}")
    lines.append(f"Backward: δ = y - {label} = {_number(delta)}")
    for unit, value in enumerate(h.tolist()):
        slope = _SLOPE_WORDS[name].format(h=_factor(value), on=int(value > 0))
        product = f"{_factor(delta)}×{_factor(before.weights[0, unit])}×{slope}"
        lines.append(f"δ{unit + 1} = {product} = {_number(deltas[unit])}")
    lines.append(f"y's w, b {_moved(rate, delta, 'h', after.with_bias[0])}")
    for unit, row in enumerate(np.column_stack([after.hidden[0].weights, after.hidden[0].bias])):
        lines.append(f"h{unit + 1}'s {_moved(rate, deltas[unit], 'x', row)}")
    decay = problem.settings.decay
    return lines + [f"Each w also shrank by {number(rate * decay)} of itself."] * bool(decay)
