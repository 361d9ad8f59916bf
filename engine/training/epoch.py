"""One epoch as it is gone through: the weights as they stand, and what is kept of them."""

import numpy as np

from ...data.dataset import Floats, Values
from ...data.progress import Progress
from ..model.model import Model
from ..rules.learner import Learner, State, Totals, Turns
from .history import Checkpoint, Edit, Kept, Step
from .keeping import KEEPERS
from .problem import Problem
from .start import starting_model
from .steps import shows_weights

# Between chances to stop come at most so many samples, samples times weights, and trail weights.
_MOST_SAMPLES, _MOST_WORK, _MOST_TRAIL = 8192, 400_000_000, 250_000
# A stop waits for this many calls of a user's rule, since to abandon one costs a replay.
_MOST_OWN_CALLS = 1024


def first_checkpoint(problem: Problem, learner: Learner) -> Checkpoint:
    state = learner.start()
    usual = learner.model(state, problem.rate)
    if (model := starting_model(problem, usual)) is not usual:
        learner.adopt(state, model)
    kept = KEEPERS[problem.settings.keep].first(problem, learner, model)
    return Checkpoint(0, state, kept, problem.rate, 0)


def _copy_of(state: State) -> State:
    return {name: array.copy() for name, array in state.items()}


class EpochUnderWay:
    def __init__(
        self, problem: Problem, learner: Learner, start: Checkpoint, shows_steps: bool
    ) -> None:
        self._problem, self._learner, self.start = problem, learner, start
        self.offset, self.rate, self.updates = 0, start.rate, start.updates
        self.is_over = self.found_none_wrong = False
        self._state = _copy_of(start.state)
        self._selector = KEEPERS[problem.settings.keep](problem, learner, start.kept)
        self._order: Values | None = None  # of the samples, or of the draws among them
        self._taken: list[Totals] = []
        self._kept: Kept | None = start.kept  # None once it is out of date
        self._step, self._is_one_step = start.step, False
        self._shows_steps = shows_steps

    def model(self) -> Model:
        return self._learner.model(self._state, self.rate)

    def kept(self) -> Kept:
        if self._kept is None:
            self._kept = self._selector.kept(self.model(), self.is_over)
        return self._kept

    def step(self) -> Step | None:
        return self._step

    def totals(self) -> Totals:
        return Totals.joined(self._taken)

    def checkpoint(self, kept: Kept, edits_made: int) -> Checkpoint:
        """For the next epoch, once this one is over."""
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
        self, end: int, progress: Progress, until_update: bool, wants_trail: bool
    ) -> Turns | None:
        """Some or all of the samples up to `end`. None if the weights overflow."""
        problem, learner = self._problem, self._learner
        wants_trail |= self._selector.needs_trail or (self._shows_steps and shows_weights(problem))
        limit = problem.settings.max_updates
        most_updates = 1 if until_update else limit - self.updates if limit else -1
        count = min(end - self.offset, self._most_samples(wants_trail))
        state = _copy_of(self._state) if self._selector.needs_trail else self._state
        turns, rates = self._next_turns(state, count, progress, most_updates, wants_trail)
        if learner.has_overflowed(state, turns):
            return None
        if len(turns.samples):
            self._selector.follow(turns)  # which may refuse, and then nothing has changed
            if self._shows_steps:
                self._step = self._last_step(turns, rates) or self._step
        self._taken.append(Totals(turns.samples, turns.scores, turns.mistakes, turns.updates))
        self._state, self._kept = state, None
        self.offset, self.updates = self.offset + len(turns.samples), self.updates + turns.updates
        self.found_none_wrong = len(turns.samples) < count and turns.updates != most_updates
        self.is_over = (
            self.offset == len(problem.train) or self.found_none_wrong or self.updates == limit
        )
        return turns

    def peek(self, progress: Progress) -> tuple[Turns, float]:
        """The next step and its rate, without taking it."""
        turns, rates = self._next_turns(
            _copy_of(self._state), self._learner.batch, progress, -1, True
        )
        return turns, float(rates[0])

    def _next_turns(
        self, state: State, count: int, progress: Progress, most_updates: int, wants_trail: bool
    ) -> tuple[Turns, Floats]:
        problem, epoch = self._problem, self.start.epoch
        is_drawn = problem.settings.draws_mistakes
        if self._order is None:
            self._order = problem.draws(epoch) if is_drawn else problem.order(epoch)
        ahead = self._order[self.offset : self.offset + count]
        rates = problem.rates(self.rate, epoch, self.offset, len(ahead))
        samples, draws = (problem.train, ahead) if is_drawn else (ahead, None)
        options = most_updates, wants_trail, draws
        return self._learner.learn(state, samples, self.rate, rates, progress, *options), rates

    def _most_samples(self, wants_trail: bool) -> int:
        batch, size = self._learner.batch, sum(array.size for array in self._state.values())
        inputs, is_drawn = self._problem.inputs, self._problem.settings.draws_mistakes
        work = size * inputs.values_in_a_row // inputs.width if self._learner.is_additive else size
        work = max(work, 1) * (len(self._problem.train) if is_drawn else 1)
        steps = min(_MOST_SAMPLES, _MOST_WORK // work) // batch
        if (wants_trail or not self._learner.is_additive) and not self._problem.rule.has_layers:
            steps = min(steps, _MOST_TRAIL // size)
        if self._problem.rule.is_users_own:
            steps = min(steps, _MOST_OWN_CALLS // self._learner.units)
        return max(steps, 1) * batch

    def _last_step(self, turns: Turns, rates: Floats) -> Step | None:
        """The last that moved the weights; or the only one."""
        learner, trail, last = self._learner, turns.trail, len(turns.samples) - 1
        if self._problem.rule.has_layers:
            loss = self._problem.rule.losses(turns.scores, learner.labels[turns.samples]).mean()
            sample, rate = int(turns.samples[last]), float(rates[last])
            if turns.last_met:
                return Step(sample, turns.changes[last], rate=rate, network=turns.last_met)
            return Step(sample, turns.changes[last], last + 1, turns.mistakes, float(loss), rate)
        if trail is None or learner.is_additive:
            moved = (turns.changes.ravel() != 0).nonzero()[0][-1:] // learner.units
        else:
            moved = np.flatnonzero(turns.moved_units().any(axis=1))
        if not (len(moved) or self._is_one_step):
            return None
        at = int(moved[-1]) if len(moved) else last // learner.batch
        span = slice(at * learner.batch, (at + 1) * learner.batch)
        changes, before = turns.changes[span], None
        if trail is not None and not learner.is_additive:
            before = trail[at].copy()
        change = changes[0].copy() if len(changes) == 1 else changes.mean(axis=0)
        sample, rate = int(turns.samples[span][-1]), float(rates[span.start])
        return Step(sample, change, len(changes), rate=rate, before=before)
