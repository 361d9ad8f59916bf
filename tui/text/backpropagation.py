"""One sample goes forward and backward through a small network, with its real numbers."""

from collections.abc import Iterable

import numpy as np

from ...engine.model.model import ACTIVATIONS, Model
from ...engine.rules.network import SLOPES, WORKED_WEIGHTS
from ...engine.training.problem import Problem
from .number_format import number
from .wording import sample_name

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


def _n(value: float) -> str:
    return f"({number(value, digits=3)})" if value < 0 else number(value, digits=3)


def _sum(weights: Iterable[float], inputs: Iterable[float], bias: float) -> str:
    products = (f"{_n(w)}×{_n(x)}" for w, x in zip(weights, inputs, strict=True))
    return f"{' + '.join(products)} + {_n(bias)}"


def _moved(rate: float, delta: float, along: str, after: Iterable[float]) -> str:
    values = ", ".join(number(value, digits=3) for value in after)
    return f"-= {number(rate)}×{_n(delta)}×({along}, 1) → ({values})"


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
        lines.append(f"h{unit + 1} = {name}({total}) = {number(value, digits=3)}")
    lines.append(f"y = σ({_sum(before.weights[0], h, before.bias[0])}) = {number(y, digits=3)}")
    lines.append(f"Backward: δ = y - {label} = {number(delta, digits=3)}")
    for unit, value in enumerate(h.tolist()):
        slope = _SLOPE_WORDS[name].format(h=_n(value), on=int(value > 0))
        product = f"{_n(delta)}×{_n(before.weights[0, unit])}×{slope}"
        lines.append(f"δ{unit + 1} = {product} = {number(deltas[unit], digits=3)}")
    lines.append(f"y's w, b {_moved(rate, delta, 'h', after.with_bias[0])}")
    for unit, row in enumerate(np.column_stack([after.hidden[0].weights, after.hidden[0].bias])):
        lines.append(f"h{unit + 1}'s {_moved(rate, deltas[unit], 'x', row)}")
    decay = problem.settings.decay
    return lines + [f"Each w also shrank by {number(rate * decay)} of itself."] * bool(decay)
