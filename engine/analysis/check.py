"""A user's own rule is run beside a textbook one, to find the first step at which they differ."""

from collections.abc import Container
from dataclasses import dataclass, replace
from itertools import pairwise
from typing import Literal, NamedTuple

import numpy as np

from ...data.dataset import Floats, Indices, Values
from ...data.progress import Progress, silent
from ..model.model import Model
from ..rules.classes import ONE_UNIT_EACH
from ..rules.learner import Learner, Plan, State, StepResults
from ..training.epoch import first_checkpoint
from ..training.plan import epoch_order, scheduled_rates
from ..training.problem import Problem

_STEPS_AT_ONCE = 200
_THRESHOLDS = (0, 1, -1)  # the scores at which a rule may change its mind
_PLAIN = {"outputs": "binary", "bias": "learn", "margin": 0, "decay": 0}
# Other ways in which textbooks write the same rule.
_CONVENTIONS = [
    {"tie": "mistake"},
    {"tie": "positive"},
    {"tie": "negative"},
    {"outputs": "bipolar"},
    {"outputs": "bipolar", "tie": "positive"},
    {"outputs": "bipolar", "tie": "negative"},
    {"outputs": "bipolar", "tie": "mistake"},
]

Omission = Literal["bias", "rate"]


@dataclass(frozen=True, eq=False)
class Difference:
    epoch: int
    sample: int
    rate: float
    before: Model  # on which both still agreed
    textbook: Model
    users: Model


@dataclass(frozen=True, eq=False)
class Check:
    textbook: Problem
    steps: int = 0  # that agreed
    difference: Difference | None = None
    convention: dict[str, str] | None = None  # under which they would agree
    left_out: tuple[Omission, ...] = ()
    rounded: tuple[int, ...] = ()  # the steps at which only floating point set them apart
    tied: frozenset[int] = frozenset()  # the labels, -1 or +1, that met a score of 0


class _Trial(NamedTuple):
    results: StepResults
    weights: Floats  # before each step, and after the last
    has_overflowed: bool


def check(
    users: Problem, against: str, given: Container[str], progress: Progress = silent
) -> Check:
    """Compare with the textbook's plain rule, changed only by the settings that were `given`."""
    plain = {name: value for name, value in _PLAIN.items() if name not in given}
    # A user's rule takes one sample at a time, so the textbook's does too.
    settings = users.settings.changed({**plain, "learner": against, "batch": 1})
    if settings.draws_mistakes:  # both must meet the same samples
        settings = settings.changed({"order": "shuffle", "epochs": min(settings.epochs, 1000)})
        users = users.with_settings(users.settings.changed({"order": "shuffle"}))
    if "rate" not in given and settings.rule.defaults.get("rate", 1) is None:
        settings = settings.changed({"rate": None})  # one at which it does not diverge

    def under(changes: dict[str, str]) -> Check:
        textbook = users.with_settings(settings.changed(changes))
        # With more classes, a user's rule trains each against the rest.
        textbook = replace(textbook, rule=replace(textbook.rule, multiclass=ONE_UNIT_EACH))
        return _side_by_side(textbook, users, progress)

    result = under({})
    if result.difference and "tie" not in given and settings.tie != "mistake":
        # With labels of ±1 the usual test is y·s ≤ 0, whatever this source does with a tie.
        result = max(result, under({"tie": "mistake"}), key=lambda r: (not r.difference, r.steps))
    if left_out := _left_out(result.textbook, users, progress):
        return replace(result, left_out=left_out)
    if result.difference:
        others = (each for each in _CONVENTIONS if all(map(settings.applies, each)))
        agreeing = (each for each in others if not under(each).difference)
        return replace(result, convention=next(agreeing, None))
    return result


class _Pair:
    """This gives the textbook's rule and the user's the same weights and samples."""

    def __init__(self, textbook: Problem, users: Problem, progress: Progress) -> None:
        self.textbook, self.users = textbook.learner(), users.learner()
        self._spare = users.learner()  # for trials, which must not change what `users` remembers
        self._rate, self._progress = textbook.rate, progress
        start = first_checkpoint(textbook, self.textbook)
        self.first = self.textbook.model(start.state, self._rate)

    def learn(self, learner: Learner, weights: Floats, samples: Indices, rates: Floats) -> _Trial:
        state: State = {}
        learner.adopt(state, self.first.with_weights(weights))
        plan = Plan(samples, self._rate, rates, wants_weight_history=True)
        results = learner.learn(state, plan, self._progress)
        assert results.weight_history is not None
        return _Trial(results, results.weight_history, learner.has_overflowed(state, results))

    def both(self, weights: Floats, samples: Indices, rates: Floats) -> list[Floats]:
        """Return the textbook's history of weights, and then the user's."""
        learners = self.textbook, self.users
        return [self.learn(each, weights, samples, rates).weights for each in learners]

    def size(self, history: Floats) -> Floats:
        return np.maximum(np.abs(history).max(axis=(-2, -1), keepdims=True), self._rate)

    def agree(self, expected: Floats, found: Floats) -> Values:
        """Say whether two weight histories agree, at each step."""
        return np.all(np.abs(found - expected) <= 1e-7 * self.size(expected), axis=(-2, -1))

    def only_rounding_differs(self, ours: _Trial, at: int, rates: Floats, theirs: Floats) -> bool:
        """Say whether this step's score is on a threshold, which the user's sum just missed.

        `theirs` has the user's weights before the step and after it.
        """
        before, scores = ours.weights[at], ours.results.scores[at]
        if not np.isin(scores, _THRESHOLDS).any():
            return False
        step = ours.results.samples[at : at + 1], rates[at : at + 1]
        if not self.agree(theirs, self.learn(self._spare, theirs[0], *step).weights).all():
            return False  # the step depends on what the rule remembers
        exact, nudge = np.zeros_like(before), np.zeros_like(before)
        exact[:, -1] = scores  # a score that is all bias has no rounding in it
        histories = [
            self.learn(each, exact, *step).weights for each in (self.textbook, self._spare)
        ]
        if not self.agree(*histories).all():
            return False
        # Toward the side on which the textbook's rule put each unit's score.
        signs = self.labels(step[0])[0] * np.where(ours.results.changes[at], -1, 1)
        nudge[:, -1] = 1e-9 * self.size(before).item() * signs
        found = self.learn(self._spare, before + nudge, *step).weights[1]
        return bool(self.agree(ours.weights[at + 1], found))

    def labels(self, samples: Indices) -> Values:
        """Return each unit's -1 or +1, for each sample."""
        units = self.textbook.units
        classes = np.arange(units) if units > 1 else 1
        return np.where(self.textbook.labels[samples, None] == classes, 1, -1)


@np.errstate(all="ignore")
def _left_out(textbook: Problem, users: Problem, progress: Progress) -> tuple[Omission, ...]:
    """Find omissions by trial, since at one rate they can pass for a convention, or go unseen."""
    pair = _Pair(textbook, users, progress)
    samples = np.resize(epoch_order(textbook, 0), _STEPS_AT_ONCE)
    start, rates = pair.first.with_bias, np.full(len(samples), textbook.rate)
    ours, theirs = pair.both(start, samples, rates)
    ours_slower, theirs_slower = _Pair(textbook, users, progress).both(start, samples, rates / 3)
    if (theirs == theirs[0]).all():  # it leaves out everything
        return ()

    def keeps_bias(history: Floats) -> bool:
        return bool(pair.agree(history[:1, :, -1:], history[:, :, -1:]).all())

    found: list[Omission] = []
    if keeps_bias(theirs) and not keeps_bias(ours):
        found.append("bias")
    if np.array_equal(theirs, theirs_slower) and not np.array_equal(ours, ours_slower):
        found.append("rate")
    return tuple(found)


@np.errstate(all="ignore")
def _side_by_side(textbook: Problem, users: Problem, progress: Progress) -> Check:
    pair, result = _Pair(textbook, users, progress), Check(textbook)
    weights = pair.first.with_bias
    for epoch in range(textbook.settings.epochs):
        order, has_moved = epoch_order(textbook, epoch), False
        for start in range(0, len(order), _STEPS_AT_ONCE):
            progress(f"Epoch {epoch}", start, len(order))
            samples = order[start : start + _STEPS_AT_ONCE]
            rates = scheduled_rates(textbook, textbook.rate, epoch, start, len(samples))
            ours = pair.learn(pair.textbook, weights, samples, rates)
            if ours.has_overflowed:
                return result
            result = _followed(result, pair, ours, rates, epoch)
            if result.difference:
                return result
            weights = ours.weights[-1]
            has_moved |= bool(ours.results.changes.any())
        if not has_moved and textbook.settings.stop == "converged":
            break
    return result


def _followed(result: Check, pair: _Pair, ours: _Trial, rates: Floats, epoch: int) -> Check:
    """Return the result once the user's rule has taken these steps too, each of them only once."""
    samples, scores = ours.results.samples, ours.results.scores
    # Rounding can part them at a threshold, so after one both go on from the textbook's weights.
    ends = np.flatnonzero(np.isin(scores[:-1], _THRESHOLDS).any(axis=1)) + 1
    for start, end in pairwise([0, *ends.tolist(), len(samples)]):
        theirs = pair.learn(pair.users, ours.weights[start], samples[start:end], rates[start:end])
        agrees = pair.agree(ours.weights[start : end + 1], theirs.weights)[1:]
        if not agrees.all():
            agreed = int(agrees.argmin())
            at, step = start + agreed, theirs.weights[agreed : agreed + 2]
            if not pair.only_rounding_differs(ours, at, rates, step):
                models = map(pair.first.with_weights, (*ours.weights[at : at + 2], step[1]))
                difference = Difference(epoch, int(samples[at]), float(rates[at]), *models)
                return replace(result, steps=result.steps + agreed, difference=difference)
            result = replace(result, rounded=(*result.rounded, result.steps + agreed))
        tied = pair.labels(samples[start:end])[scores[start:end] == 0].tolist()
        result = replace(result, steps=result.steps + end - start, tied=result.tied.union(tied))
    return result
