"""One layer of weights, learned by the loop under any rule."""

from collections.abc import Callable
from functools import cache, cached_property
from typing import Any

import numpy as np

from ...data.dataset import Floats, Indices
from ...data.progress import Progress
from ..model.model import Model
from .classes import Change, MistakeCriterion, MulticlassStrategy
from .compiler import WORTH_IMPORTING, WORTH_LOADING, Compilable
from .learner import Learner, State, Turns
from .loop import Move, Plan, Record, Samples, make_loop, score_all
from .mistakes import Pool, make_mistake_loop

TIES = {"positive": 1.0, "negative": -1.0, "mistake": 0.0}
_NO_TRAIL, _NO_SAMPLES = np.zeros((0, 0, 0)), np.zeros(0, np.intp)


def _plain_loop(
    strategy: MulticlassStrategy, change: Change, move: Move, draws_mistakes: bool
) -> Callable[..., Any]:
    loop = make_loop(strategy, change, move)
    return make_mistake_loop(loop) if draws_mistakes else loop


@cache
def _loop(
    strategy: MulticlassStrategy, change: Change, move: Move, kind: str, draws_mistakes: bool
) -> Compilable:
    return Compilable(_plain_loop(strategy, change, move, draws_mistakes))


@cache
def _scorer(kind: str) -> Compilable:
    return Compilable(score_all)


class SingleLayer(Learner):
    def __init__(self, *arguments: Any) -> None:
        super().__init__(*arguments)
        rule, settings, inputs = self.rule, self.settings, self.inputs
        strategy, self._kind = (
            rule.strategy(self.units),
            f"{type(inputs).__name__} {inputs.stored.dtype}",
        )
        self._loop = _loop(
            strategy, strategy.change or rule.change, rule.move, self._kind, settings.draws_mistakes
        )
        self.samples = Samples(
            inputs.for_the_loop,
            inputs.unit,
            self.labels,
            inputs.squared_norms(settings.learns_bias),
            inputs.own_column,
        )
        self._decay, self._learns_bias = settings.used("decay"), settings.learns_bias
        self.error_size = settings.error_size if self.units == 1 else 1
        self.is_additive = self.batch == 1 and not self._decay and not rule.is_users_own
        self.criterion = cache(self._criterion)

    def learn(
        self,
        state: State,
        samples: Indices,
        rate: float,
        rates: Floats,
        progress: Progress,
        most_updates: int = -1,
        wants_trail: bool = False,
        draws: Floats | None = None,
    ) -> Turns:
        pool = None if draws is None else Pool(samples, draws, np.empty_like(samples))
        if pool:
            samples = np.empty(len(pool.draws), np.intp)
        weights, shape = state["weights"], (len(samples), self.units)
        trail = None
        if wants_trail or not self.is_additive:
            trail = np.empty((1 - len(samples) // -self.batch, *weights.shape))
            trail[0] = weights
        record = Record(np.empty(shape), np.zeros(shape), _NO_TRAIL if trail is None else trail[1:])
        if self.error_size != 1:  # with outputs of ±1, an error is ±2
            rates = rates * self.error_size
        plan = Plan(samples, rates, self._learns_bias, self._decay, most_updates)
        if self.rule.is_users_own:  # on a copy, so that an abandoned call cannot spoil the weights
            work = self._work(weights := weights.copy(), plan, self.criterion(rate), record, pool)
            taken, mistakes, updates = self._by_own_rule(work, progress)
            state["weights"] = weights
        elif self.batch > 1:
            taken, mistakes, updates = self._in_batches(weights, plan, self.criterion(rate), record)
        else:
            taken, mistakes, updates = self._loop(
                *self._work(weights, plan, self.criterion(rate), record, pool)
            )
        if trail is not None:
            trail = trail[: 1 - taken // -self.batch]
            trail *= self.inputs.unit
        return Turns(
            samples[:taken],
            record.scores[:taken],
            record.changes[:taken],
            int(mistakes),
            updates,
            trail,
        )

    def _work(
        self,
        weights: Floats,
        plan: Plan,
        criterion: MistakeCriterion,
        record: Record,
        pool: Pool | None,
    ) -> tuple[Any, ...]:
        if pool:
            return weights, self.samples, plan, criterion, record, pool
        return weights, weights, self.samples, plan, criterion, record

    def _by_own_rule(self, work: tuple[Any, ...], progress: Progress) -> tuple[int, int, int]:
        rule, settings = self.rule, self.settings
        assert rule.fresh_copy
        copy = self.rule_copy = self.rule_copy or rule.fresh_copy(settings.seed, progress)
        loop = _plain_loop(
            rule.strategy(self.units), rule.change, copy.move, settings.draws_mistakes
        )
        return copy.run(progress, loop, *work)

    def _in_batches(
        self, weights: Floats, plan: Plan, criterion: MistakeCriterion, record: Record
    ) -> tuple[int, int, int]:
        """Each batch moves the weights by the mean of what its samples ask for."""
        taken = mistakes = updates = 0
        for after in record.trail:
            batch, gathered = slice(taken, taken + self.batch), np.zeros_like(weights)
            count, wrong, asked = self._loop(
                weights,
                gathered,
                self.samples,
                Plan(plan.order[batch], plan.rates[batch], plan.learns_bias, plan.decay, -1),
                criterion,
                Record(record.scores[batch], record.changes[batch], _NO_TRAIL),
            )
            weights += gathered / count
            after[:] = weights
            taken, mistakes, updates = taken + count, mistakes + wrong, updates + bool(asked)
            if updates == plan.most_updates:
                break
        return taken, mistakes, updates

    def _criterion(self, rate: float) -> MistakeCriterion:
        """Its tolerance is for float error: far less than one update does to a score."""
        effect = self.inputs.typical_effect
        step = abs(self.rule.change(1.0, 0.0, rate, effect, True))
        tolerance = step * min(1e-12 * effect, 1e-6)
        return MistakeCriterion(TIES[self.settings.tie], self.settings.used("margin"), tolerance)

    def start(self) -> State:
        settings, shape = self.settings, (self.units, self.inputs.width)
        is_random = settings.used("init") == "normal"
        weights = self._random().standard_normal(shape) if is_random else np.zeros(shape)
        bias = 0.0 if settings.used("bias") == "none" else settings.start_bias
        state: State = {}
        self.adopt(state, Model(weights, np.full(self.units, bias)))
        return state

    def model(self, state: State, rate: float) -> Model:
        weights, criterion = state["weights"] * self.inputs.unit, self.criterion(rate)
        return Model(
            weights[:, :-1],
            weights[:, -1],
            tie_is_positive=criterion.tie > 0,
            tolerance=criterion.tolerance,
        )

    def adopt(self, state: State, model: Model) -> None:
        state["weights"] = np.ascontiguousarray(model.with_bias / self.inputs.unit)

    def has_overflowed(self, state: State, turns: Turns) -> bool:
        return not np.abs(state["weights"]).sum() * self._largest < 1e300

    @cached_property
    def _largest(self) -> float:
        return max(self.inputs.largest, 1) / self.inputs.unit**2

    def scores(self, model: Model) -> Floats:
        scorer = _scorer(self._kind)
        if not (self._scores_compiled and scorer.compiled) or model.voters:
            return super().scores(model)
        products = np.empty((len(self.inputs), 1))
        weights = np.append(model.weights[0] / self.inputs.unit, 0.0)
        scorer(weights, self.samples, products.ravel())
        return model.forward(products)

    @property
    def _scores_compiled(self) -> bool:
        """NumPy widens bytes before it multiplies them, which for one unit is most of the work."""
        return self.units == 1 and self.inputs.stored.dtype != np.float64

    def expect(self, samples: int, progress: Progress, may_wait: bool = True) -> None:
        if self.rule.is_users_own:
            return
        seconds = samples * (1.5e-6 + self.units * (1.7e-6 + 1e-9 * self.inputs.values_in_a_row))
        if may_wait or seconds >= WORTH_IMPORTING:
            self._loop.expect(seconds, self._no_work, progress)
        elif seconds >= WORTH_LOADING:
            self._loop.begin(self._no_work)
        if self._loop.compiled and self._scores_compiled and may_wait:
            _scorer(self._kind).expect(
                1.0, lambda: (np.zeros(1), self.samples, np.zeros(0)), progress
            )

        self.is_ready = bool(self._loop.compiled and may_wait)

    def _no_work(self) -> tuple[Any, ...]:
        none, plan = np.zeros((0, 0)), Plan(_NO_SAMPLES, np.zeros(0), True, 0.0, -1)
        pool = Pool(_NO_SAMPLES, np.zeros(0), _NO_SAMPLES) if self.settings.draws_mistakes else None
        return self._work(none, plan, self.criterion(1.0), Record(none, none, _NO_TRAIL), pool)
