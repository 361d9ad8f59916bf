"""Starting weights that are given, or fitted by least squares."""

from dataclasses import replace
from typing import Any

import numpy as np

from ...data import limits
from ...data.dataset import Floats
from ...data.text import counted
from ..model.model import Layer, Model
from ..spec import SettingError, applying, numbers_in
from .problem import Problem

_MOST_FITTED = 10_000  # of sparse inputs, since the fit holds their square
_CHUNK = 2048


@applying("init")
def starting_model(problem: Problem, usual: Model) -> Model:
    """`usual` has the learner's own start: zeros or random weights, and the starting bias."""
    init = problem.settings.used("init")
    if init in ("zeros", "normal"):
        return usual
    if usual.hidden:
        return _given_layers(problem, usual)
    weights = _least_squares(problem, usual) if init == "least-squares" else _given(problem, usual)
    if not np.isfinite(weights).all():
        raise SettingError("init: those starting weights overflow on these inputs.")
    return usual.with_weights(weights)


def _given_layers(problem: Problem, usual: Model) -> Model:
    given, layers = np.array(numbers_in(problem.settings.init)), []
    shapes = [np.add(layer.weights.shape, (0, 1)) for layer in (*usual.hidden, usual)]
    needed = sum(shape.prod() for shape in shapes)
    if len(given) == 1:
        given = given.repeat(needed)
    if len(given) != needed:
        raise SettingError(
            f"init has {counted(len(given), 'number')}, but this network needs {needed:,}: "
            "each unit's weights and then its bias, from the first hidden layer to the output."
        )
    for shape in shapes:
        rows, given = given[: shape.prod()].reshape(shape), given[shape.prod() :]
        layers.append(Layer(rows[:, :-1], rows[:, -1]))
    *hidden, output = layers
    return replace(usual, weights=output.weights, bias=output.bias, hidden=tuple(hidden))


@np.errstate(all="ignore")
def _given(problem: Problem, usual: Model) -> Floats:
    """They are in the file's own units."""
    given, encoder = np.array(numbers_in(problem.settings.init)), problem.encoder
    if given.size == 1:
        given = given.repeat(usual.weights.size)
    if given.size != usual.weights.size:
        names = encoder.term_names()
        each = f"one for each input ({', '.join(names[:6])}{', …' * (len(names) > 6)})"
        each += f" for each of the {problem.units} units in turn" * (problem.units > 1)
        raise SettingError(
            f"init has {counted(given.size, 'weight')}, but {problem.dataset.name} needs "
            f"{usual.weights.size:,}: {each}, or one number for all. "
            "The bias has its own setting, --start-bias."
        )
    weights, bias = given.reshape(usual.weights.shape), usual.bias
    if encoder.centre is not None and encoder.spread is not None:
        shift = weights @ encoder.centre * problem.settings.learns_bias
        weights, bias = weights * encoder.spread, bias + shift
    return np.column_stack([weights, bias])


@np.errstate(all="ignore")
def _least_squares(problem: Problem, usual: Model) -> Floats:
    """The fit to labels of -1 and +1. A bias that is not learned stays as it is."""
    learns_bias, units = problem.settings.learns_bias, problem.units
    width = problem.inputs.width + learns_bias
    if problem.encoder.is_sparse:
        limits.check_limit("A least-squares start", width, _MOST_FITTED, "inputs")
    reduced: Any = np.zeros((0, width + units))
    for start in range(0, len(problem.train), _CHUNK):
        samples = problem.train[start : start + _CHUNK]
        y = usual.targets(problem.dataset.labels[samples])
        ones = np.ones((len(samples), int(learns_bias)))
        rows = np.hstack([problem.inputs.rows(samples), ones, y - usual.bias * (not learns_bias)])
        # A rotation leaves the fit as it is, and keeps the rows few however many samples there are.
        reduced = np.linalg.qr(np.vstack([reduced, rows]), "r") if start else rows
    if not np.isfinite(reduced).all():
        return np.array([np.inf])
    fit: Any = np.linalg.lstsq(reduced[:, :width], reduced[:, width:])[0].T
    return fit if learns_bias else np.column_stack([fit, usual.bias])
