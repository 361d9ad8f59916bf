"""An epoch under way holds the weights as they stand, and what is kept of them."""

from dataclasses import replace

import numpy as np

from ...data.dataset import Floats, Values
from ...data.progress import Progress, silent
from ..model.model import Model
from ..rules.learner import Learner, Plan, State, StepResults
from ..rules.loop import NO_LIMIT
from .history import Checkpoint, Edit, Kept, Step
from .keeping import WEIGHT_SELECTORS
from .plan import epoch_draws, epoch_order, scheduled_rates
from .problem import Problem
from .start import starting_model
from .steps import shows_weights


def first_checkpoint(problem: Problem, learner: Learner) -> Checkpoint:
    state = learner.start()
    usual = learner.model(state, problem.rate)
    if (model := starting_model(problem, usual)) is not usual:
        learner.adopt(state, model)
    kept = WEIGHT_SELECTORS[problem.settings.keep].first(problem, learner, model)
    return Checkpoint(0, state, kept, problem.rate, 0)


def several_epochs(
    problem: Problem, learner: Learner, start: Checkpoint, most: int | None = None
) -> tuple[Checkpoint, list[int]]:
    """Take several epochs in one call of the loop. Return where that ends, and each one's updates.

    Every one of them makes an update, so none ends the run. There may be none at all.
    """
    settings, size = problem.settings, len(problem.train)
    is_plain = settings.keep == "last" and not (settings.max_updates or settings.draws_mistakes)
    room = min(learner.samples_at_once[False] // size, settings.epochs - 1 - start.epoch)
    count = min(room, start.epoch) if most is None else most  # few, while it may soon converge
    if count < 2 or not (is_plain and learner.is_additive):
        return start, []
    epochs, state = range(start.epoch, start.epoch + count), _copy_of(start.state)
    order = np.concatenate([epoch_order(problem, epoch) for epoch in epochs])
    rates = np.concatenate([scheduled_rates(problem, start.rate, at, 0, size) for at in epochs])
    results = learner.learn(state, Plan(order, start.rate, rates), silent)
    if learner.has_overflowed(state, results):
        return start, []
    updates = results.changes.any(axis=1).reshape(count, size).sum(axis=1).tolist()
    if 0 in updates:
        return several_epochs(problem, learner, start, most=updates.index(0))
    kept, total = Kept(learner.model(state, start.rate)), start.updates + results.updates
    return replace(start, epoch=epochs.stop, state=state, kept=kept, updates=total), updates


def _copy_of(state: State) -> State:
    return {name: array.copy() for name, array in state.items()}


class EpochUnderWay:
    """This plans an epoch's steps, hands them to the learner, and keeps count of the results."""

    def __init__(
        self, problem: Problem, learner: Learner, start: Checkpoint, shows_steps: bool
    ) -> None:
        self._problem, self._learner, self.start = problem, learner, start
        self.offset, self.rate, self.updates = 0, start.rate, start.updates
        self.is_over = self.found_none_wrong = False
        self._state = _copy_of(start.state)
        self._selector = WEIGHT_SELECTORS[problem.settings.keep](problem, learner, start.kept)
        self._order: Values | None = None  # of the samples, or of the draws among them
        self._taken: list[StepResults] = []
        self._kept: Kept | None = start.kept  # None once it is out of date
        self._step, self._is_one_step = start.step, False
        self._shows_steps = shows_steps
        self._needs_weight_history = self._selector.needs_weight_history or (
            shows_steps and shows_weights(problem)
        )

    def model(self) -> Model:
        return self._learner.model(self._state, self.rate)

    def kept(self) -> Kept:
        if self._kept is None:
            self._kept = self._selector.kept(self.model(), self.is_over)
        return self._kept

    def step(self) -> Step | None:
        return self._step

    def totals(self) -> StepResults:
        return StepResults.joined(self._taken)

    def checkpoint(self, kept: Kept, edits_made: int) -> Checkpoint:
        """Return the start of the next epoch, once this one is over."""
        epoch = self.start.epoch + 1
        return Checkpoint(epoch, self._state, kept, self.rate, edits_made, self._step, self.updates)

    def apply(self, edit: Edit) -> None:
        self.rate, self._step = edit.rate or self.rate, None
        if edit.model:  # the pocket, the average and the vote start afresh from the new weights
            self._learner.adopt(self._state, edit.model)
            selector = type(self._selector)
            self._kept = selector.first(self._problem, self._learner, self.model())
            self._selector = selector(self._problem, self._learner, self._kept)

    def begin_move(self, end: int) -> None:
        """The step to show will be from the samples up to `end`."""
        if end > self.offset:
            self._step, self._is_one_step = None, end - self.offset <= self._learner.batch

    def learn(
        self, end: int, progress: Progress, until_update: bool, wants_weight_history: bool
    ) -> StepResults | None:
        """Learn from some or all of the samples up to `end`. Return None on an overflow."""
        limit = self._problem.settings.max_updates
        updates_left = limit - self.updates if limit else NO_LIMIT
        wants_weight_history |= self._needs_weight_history
        count = min(end - self.offset, self._learner.samples_at_once[wants_weight_history])
        plan = self._plan(count, 1 if until_update else updates_left, wants_weight_history)

        # A selector may refuse the results, and then nothing must have changed.
        state = _copy_of(self._state) if self._selector.needs_weight_history else self._state
        results = self._learner.learn(state, plan, progress)
        if self._learner.has_overflowed(state, results):
            return None
        if taken := len(results.samples):
            self._selector.follow(results)
            if self._shows_steps:
                self._step = self._last_step(results, plan.rates) or self._step

        # A whole epoch's weight history could fill the memory.
        has_history = results.weight_history is not None
        self._taken.append(replace(results, weight_history=None) if has_history else results)
        self._state, self._kept = state, None
        self.offset += taken
        self.updates += results.updates
        self.found_none_wrong = taken < count and results.updates != plan.most_updates
        is_at_end = self.offset == len(self._problem.train)
        self.is_over = is_at_end or self.found_none_wrong or self.updates == limit
        return results

    def peek(self, progress: Progress) -> tuple[StepResults, float]:
        """Return the next step and its rate, without taking it."""
        plan = self._plan(self._learner.batch, NO_LIMIT, wants_weight_history=True)
        return self._learner.learn(_copy_of(self._state), plan, progress), float(plan.rates[0])

    def _plan(self, count: int, most_updates: int, wants_weight_history: bool) -> Plan:
        """Return the plan for the next `count` samples."""
        problem, epoch, offset = self._problem, self.start.epoch, self.offset
        is_drawn = problem.settings.draws_mistakes
        if self._order is None:
            self._order = epoch_draws(problem, epoch) if is_drawn else epoch_order(problem, epoch)
        ahead = self._order[offset : offset + count]
        samples, draws = (problem.train, ahead) if is_drawn else (ahead, None)
        rates = scheduled_rates(problem, self.rate, epoch, offset, len(ahead))
        return Plan(
            samples, self.rate, rates, most_updates, wants_weight_history, draws, epoch, offset
        )

    def _last_step(self, results: StepResults, rates: Floats) -> Step | None:
        """Return the last step that moved the weights, or the only step that was asked for."""
        if self._problem.rule.has_layers:
            return self._last_step_of_network(results, rates)
        learner = self._learner
        history = None if learner.is_additive else results.weight_history
        if history is None:
            moved = (results.changes.ravel() != 0).nonzero()[0][-1:] // learner.units
        else:
            moved = np.flatnonzero(results.moved_units().any(axis=1))
        if not (len(moved) or self._is_one_step):
            return None

        at = int(moved[-1]) if len(moved) else (len(results.samples) - 1) // learner.batch
        batch = slice(at * learner.batch, (at + 1) * learner.batch)
        changes = results.changes[batch]
        return Step(
            sample=int(results.samples[batch][-1]),
            change=changes[0].copy() if len(changes) == 1 else changes.mean(axis=0),
            samples=len(changes),
            rate=float(rates[batch.start]),
            before=None if history is None else history[at].copy(),
        )

    def _last_step_of_network(self, results: StepResults, rates: Floats) -> Step:
        count = len(results.samples)
        sample, change = int(results.samples[-1]), results.changes[-1]
        rate = float(rates[count - 1])
        if results.network_before:
            return Step(sample, change, rate=rate, network=results.network_before)
        losses = self._problem.rule.losses(results.scores, self._learner.labels[results.samples])
        return Step(sample, change, count, results.mistakes, float(losses.mean()), rate)
