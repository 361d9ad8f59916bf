"""A layer's loop is compiled once that would save time. Nothing here changes what is learned."""

from functools import cache
from typing import Any

import numpy as np

from ...data.dataset import Floats
from ...data.progress import Progress
from ..features.inputs import Inputs
from ..model.model import Model
from .classes import Change, MistakeCriterion, MulticlassStrategy
from .compiler import WORTH_IMPORTING, WORTH_LOADING, Compilable
from .loop import NO_LIMIT, NO_WEIGHT_HISTORY, LoopPlan, Move, Record, Samples, score_all
from .mistakes import Pool, loop_for
from .rule import Rule

# The plain loop takes about this many seconds for a sample, for each unit, and for each product.
_SAMPLE_SECONDS, _UNIT_SECONDS, _PRODUCT_SECONDS = 1.5e-6, 1.7e-6, 1e-9


# Each is compiled for one kind of inputs, which is why `kind` is part of the cache's key.
@cache
def _loop(
    strategy: MulticlassStrategy, change: Change, move: Move, kind: str, draws_mistakes: bool
) -> Compilable:
    return Compilable(loop_for(strategy, change, move, draws_mistakes))


@cache
def _scorer(kind: str) -> Compilable:
    return Compilable(score_all)


class FastLoop:
    """`run` is a rule's loop: plain Python at first, and compiled if `expect` finds it worth it."""

    def __init__(
        self, rule: Rule, units: int, inputs: Inputs, samples: Samples, draws_mistakes: bool
    ) -> None:
        self._units, self._inputs, self._samples = units, inputs, samples
        self._draws_mistakes = draws_mistakes
        strategy, kind = rule.strategy(units), f"{type(inputs).__name__} {inputs.stored.dtype}"
        self.run = _loop(strategy, strategy.change or rule.change, rule.move, kind, draws_mistakes)
        # NumPy widens bytes before it multiplies them, which for one unit is most of the work.
        self._scorer = _scorer(kind) if units == 1 and inputs.stored.dtype != np.float64 else None

    def expect(self, samples: int, progress: Progress, may_wait: bool) -> bool:
        """Compile, if this many samples repay it. Return whether nothing is left to compile."""
        unit_seconds = _UNIT_SECONDS + _PRODUCT_SECONDS * self._inputs.values_in_a_row
        seconds = samples * (_SAMPLE_SECONDS + self._units * unit_seconds)
        if may_wait or seconds >= WORTH_IMPORTING:
            self.run.expect(seconds, self._no_work, progress)
        elif seconds >= WORTH_LOADING:
            self.run.begin(self._no_work)
        is_ready = bool(self.run.compiled and may_wait)
        if is_ready and self._scorer:
            self._scorer.expect(1.0, lambda: (np.zeros(1), self._samples, np.zeros(0)), progress)
        return is_ready

    def scores(self, model: Model) -> Floats:
        """Return the scores of every sample, by compiled code where that is ready and faster."""
        if not (self._scorer and self._scorer.compiled) or model.voters:
            return self._inputs.scores(model)
        products = np.empty((len(self._inputs), 1))
        weights = np.append(model.weights[0] / self._inputs.input_scale, 0.0)
        self._scorer(weights, self._samples, products.ravel())
        return model.forward(products)

    def _no_work(self) -> tuple[Any, ...]:
        """Return arguments of the right types, on which the loop does nothing."""
        empty, no_samples = np.zeros((0, 0)), np.zeros(0, np.intp)
        plan = LoopPlan(no_samples, np.zeros(0), True, 0.0, NO_LIMIT)
        criterion, record = MistakeCriterion(0.0, 0.0, 0.0), Record(empty, empty, NO_WEIGHT_HISTORY)
        pool = [Pool(no_samples, np.zeros(0), no_samples)] if self._draws_mistakes else []
        return empty, empty, self._samples, plan, criterion, record, *pool
