"""This one loop runs any rule. For a large job, `compiled.py` compiles this same code.

Each row of `weights` is one unit's, and ends in its bias: the weight on an input that is always 1.
"""

from collections.abc import Callable
from typing import Any, NamedTuple

import numpy as np

from ...data.dataset import Floats, Indices, Values
from .classes import Change, MistakeCriterion, MulticlassStrategy, without_rounding

NO_LIMIT = -1  # on the number of updates
NO_WEIGHT_HISTORY = np.zeros((0, 0, 0))


class Samples(NamedTuple):
    """Inputs and weights are both stored divided by `input_scale`, so that greys stay whole."""

    inputs: Any  # an array or, if sparse, where each row starts, their columns and their values
    input_scale: float
    labels: Any  # Any spares each of the loop's reads a cast
    squared_norms: Any  # x · x
    own_column: Indices  # for a kernel, the one weight that each sample moves; otherwise empty


class LoopPlan(NamedTuple):
    """This is the part of a plan that the loop reads, in types that Numba can compile."""

    order: Indices
    rates: Floats
    learns_bias: bool
    decay: float
    most_updates: int


class Record(NamedTuple):
    """The loop writes what happens at each step into these arrays."""

    scores: Floats
    changes: Floats
    weight_history: Floats  # the weights after it; empty if nobody needs them


Move = Callable[[Floats, Floats, float, float, Samples, int, LoopPlan], bool]
Loop = Callable[[Floats, Floats, Samples, LoopPlan, MistakeCriterion, Record], tuple[int, int, int]]


def make_loop(strategy: MulticlassStrategy, change: Change, move: Move) -> Loop:
    coefficients, units_if_fixed = strategy.coefficients, strategy.units

    def loop(
        weights: Floats,
        moved: Floats,
        samples: Samples,
        plan: LoopPlan,
        criterion: MistakeCriterion,
        record: Record,
    ) -> tuple[int, int, int]:
        """Learn from each sample of the plan. Return how many steps, mistakes and updates.

        `moved` is `weights` itself, unless the updates are being gathered for a batch.
        """
        units, mistakes, updates = range(units_if_fixed or len(weights)), 0, 0
        for step in range(len(plan.order)):
            sample, rate = plan.order[step], plan.rates[step]
            scores, c = record.scores[step], record.changes[step]
            fetch_ahead(samples.inputs, plan.order, step)

            for unit in units:
                s = score(weights[unit], samples, sample)
                scores[unit] = without_rounding(s, criterion.tolerance)

            # The rule's formula fills in each unit's c, which is 0 where there is no update.
            label, xx = samples.labels[sample], samples.squared_norms[sample]
            mistakes += coefficients(change, label, scores, rate, xx, criterion, c)

            is_update = False
            for unit in units:
                if plan.decay:
                    add(moved[unit], -min(rate * plan.decay, 1.0), weights[:, :-1], unit)
                if c[unit]:  # `move` is `along_the_sample`, unless the rule is the user's own
                    is_update |= move(
                        weights[unit], moved[unit], c[unit], rate, samples, sample, plan
                    )
                if len(record.weight_history):
                    copy(moved[unit], record.weight_history[step, unit])
            updates += is_update
            if updates == plan.most_updates:
                return step + 1, mistakes, updates
        return len(plan.order), mistakes, updates

    return loop


def along_the_sample(
    weights: Floats,
    moved: Floats,
    c: float,
    rate: float,
    samples: Samples,
    sample: int,
    plan: LoopPlan,
) -> bool:
    """Make the update: weights += c * x, and bias += c."""
    if len(samples.own_column):
        moved[samples.own_column[sample]] += c
    else:
        add(moved, c, samples.inputs, sample)
    if plan.learns_bias:
        moved[-1] += c * (1 / samples.input_scale)
    return True


def score(weights: Floats, samples: Samples, sample: int) -> float:
    """Return weights · x + bias."""
    scale, bias = samples.input_scale, float(weights[-1])
    return (dot(weights, samples.inputs, sample) * scale + bias) * scale


def score_all(weights: Floats, samples: Samples, scores: Floats) -> None:
    for sample in range(len(scores)):
        scores[sample] = score(weights, samples, sample)


# These four leave the bias alone, but for `copy`. Each has a compiled form.


def dot(weights: Floats, inputs: Any, sample: int) -> float:
    if type(inputs) is not tuple:
        return float(weights[:-1].dot(inputs[sample]))
    columns, values = sparse_row(inputs, sample)
    return float(weights[columns].dot(values))


def add(weights: Floats, c: float, inputs: Any, sample: int) -> None:
    if type(inputs) is not tuple:
        weights[:-1] += c * inputs[sample]
    else:
        columns, values = sparse_row(inputs, sample)
        weights[columns] += c * values


def copy(weights: Floats, to: Floats) -> None:
    to[:] = weights


def fetch_ahead(inputs: Values, order: Indices, step: int) -> None:
    """Compiled, this has the processor fetch a later sample while it works on the present one."""


def sparse_row(inputs: Any, sample: int) -> tuple[Indices, Floats]:
    starts, columns, values = inputs
    start, end = starts[sample], starts[sample + 1]
    return columns[start:end], values[start:end]
