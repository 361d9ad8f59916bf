"""A single layer learns by running the loop, under any rule."""

from dataclasses import replace
from functools import cache, cached_property
from math import ceil
from typing import Any

import numpy as np

from ...data.dataset import Floats
from ...data.progress import Progress
from ..model.model import Model
from .classes import OWN_TARGETS, MistakeCriterion
from .fast_loop import FastLoop
from .learner import Learner, Plan, State, StepResults
from .loop import NO_LIMIT, NO_WEIGHT_HISTORY, LoopPlan, Record, Samples
from .mistakes import Pool
from .own_loop import OwnRuleLoop

TIES = {"positive": 1.0, "negative": -1.0, "mistake": 0.0}


class SingleLayer(Learner):
    """A single layer has a row of weights for each unit, which `loop.py` updates."""

    def __init__(self, *arguments: Any) -> None:
        super().__init__(*arguments)
        rule, settings, inputs = self.rule, self.settings, self.inputs
        self.samples = Samples(
            inputs.for_the_loop,
            inputs.input_scale,
            self.labels,
            inputs.squared_norms(settings.learns_bias),
            inputs.own_column,
        )
        self._loop = FastLoop(rule, self.units, inputs, self.samples, settings.draws_mistakes)
        if rule.is_users_own:
            self.own_loop = OwnRuleLoop(rule, self.units, settings)
        self._decay, self._learns_bias = settings.used("decay"), settings.learns_bias
        self.error_size = settings.error_size if self.units == 1 else 1
        self.is_additive = self.batch == 1 and not self._decay and not rule.is_users_own
        self.criterion = cache(self._criterion)

    def learn(self, state: State, plan: Plan, progress: Progress) -> StepResults:
        weights, criterion = state["weights"], self.criterion(plan.rate)
        order, pool = plan.samples, []
        if plan.draws is not None:  # the loop fills in the order as it draws
            order = np.empty(len(plan.draws), np.intp)
            pool = [Pool(plan.samples, plan.draws, np.empty_like(plan.samples))]

        # With outputs of ±1, label - output is ±2. The formulas use ±1, so the rate carries the 2.
        rates = plan.rates if self.error_size == 1 else plan.rates * self.error_size
        steps = LoopPlan(order, rates, self._learns_bias, self._decay, plan.most_updates)

        history = None
        if plan.wants_weight_history or not self.is_additive:
            history = np.empty((1 + ceil(len(order) / self.batch), *weights.shape))
            history[0] = weights
        scores, changes = np.empty((len(order), self.units)), np.zeros((len(order), self.units))
        record = Record(scores, changes, NO_WEIGHT_HISTORY if history is None else history[1:])

        arguments = self.samples, steps, criterion, record, *pool
        if self.own_loop:
            taken, mistakes, updates = self.own_loop.run(progress, weights, *arguments)
        elif self.batch > 1:
            taken, mistakes, updates = self._in_batches(weights, steps, criterion, record)
        else:
            taken, mistakes, updates = self._loop.run(weights, weights, *arguments)

        if history is not None:
            history = history[: 1 + ceil(taken / self.batch)]
            history *= self.inputs.input_scale
        arrays = order[:taken], scores[:taken], changes[:taken]
        return StepResults(plan.epoch, plan.offset, *arrays, int(mistakes), updates, history)

    def _in_batches(
        self, weights: Floats, plan: LoopPlan, criterion: MistakeCriterion, record: Record
    ) -> tuple[int, int, int]:
        """Each batch moves the weights by the mean of what its samples ask for."""
        taken = mistakes = updates = 0
        for after in record.weight_history:
            batch, gathered = slice(taken, taken + self.batch), np.zeros_like(weights)
            count, wrong, asked = self._loop.run(
                weights,
                gathered,
                self.samples,
                LoopPlan(
                    plan.order[batch], plan.rates[batch], plan.learns_bias, plan.decay, NO_LIMIT
                ),
                criterion,
                Record(record.scores[batch], record.changes[batch], NO_WEIGHT_HISTORY),
            )
            weights += gathered / count
            after[:] = weights
            taken, mistakes, updates = taken + count, mistakes + wrong, updates + bool(asked)
            if updates == plan.most_updates:
                break
        return taken, mistakes, updates

    def _criterion(self, rate: float) -> MistakeCriterion:
        """Say what counts as a mistake. Its tolerance is far less than one update's effect."""
        effect = self.inputs.typical_effect
        step = abs(self.rule.change(1.0, 0.0, rate, effect, True))
        tolerance = step * min(1e-12 * effect, 1e-6)
        margin = float(self.settings.used("margin"))
        return MistakeCriterion(TIES[self.settings.tie], margin, float(tolerance))

    def start(self) -> State:
        settings, shape = self.settings, (self.units, self.inputs.width)
        is_random = settings.used("init") == "normal"
        weights = self._random().standard_normal(shape) if is_random else np.zeros(shape)
        bias = np.array(settings.start_biases(self.units))
        state: State = {}
        self.adopt(state, Model(weights, bias))
        return state

    def model(self, state: State, rate: float) -> Model:
        weights, criterion = state["weights"] * self.inputs.input_scale, self.criterion(rate)
        return Model(
            weights[:, :-1],
            weights[:, -1],
            tie_is_positive=criterion.tie > 0,
            tolerance=criterion.tolerance,
        )

    def adopt(self, state: State, model: Model) -> None:
        state["weights"] = np.ascontiguousarray(model.with_bias / self.inputs.input_scale)

    def has_overflowed(self, state: State, results: StepResults) -> bool:
        return not np.abs(state["weights"]).sum() * self._largest < 1e300

    @cached_property
    def _largest(self) -> float:
        return max(self.inputs.largest, 1) / self.inputs.input_scale**2

    def scores(self, model: Model) -> Floats:
        return self._loop.scores(model)

    def expect(self, samples: int, progress: Progress, may_wait: bool = True) -> None:
        if not self.own_loop:
            self.is_ready = self._loop.expect(samples, progress, may_wait)


class IndependentUnits(SingleLayer):
    """Each unit has an error of its own: against its target, or for its class against the rest."""

    def __init__(self, *arguments: Any) -> None:
        super().__init__(*arguments)
        self.error_size = self.settings.error_size

    def model(self, state: State, rate: float) -> Model:
        return replace(super().model(state, rate), has_targets=self.rule.multiclass is OWN_TARGETS)
