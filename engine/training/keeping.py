"""Which weights give the answers: the last, the best so far, their average, or their vote."""

from dataclasses import replace

import numpy as np

from ...data.dataset import Floats, Indices, Values
from ...data.errors import InputError
from ..model.model import Model, Voters
from ..rules.learner import Learner, StepResults
from .history import Kept
from .judging import training_outputs
from .problem import Problem

# Up to these sizes the pocket tries the weights after every update; past them, after every epoch.
_POCKET_SCORES, _POCKET_PRODUCTS = 2000, 250_000
MAX_VOTING_WEIGHTS = 25_000_000


class WeightSelector:
    """A selector follows a run from an epoch's start or an edit. This keeps the last weights."""

    needs_weight_history = False

    def __init__(self, problem: Problem, learner: Learner, kept: Kept) -> None:
        self._problem, self._learner, self._kept = problem, learner, kept

    @staticmethod
    def first(problem: Problem, learner: Learner, model: Model) -> Kept:
        return Kept(model)

    def follow(self, results: StepResults) -> None:
        pass

    def kept(self, now: Model, ends_epoch: bool) -> Kept:
        return Kept(now)


class Pocket(WeightSelector):
    """The pocket keeps the weights with the most training samples right; `count` is how many."""

    def __init__(self, problem: Problem, learner: Learner, kept: Kept) -> None:
        super().__init__(problem, learner, kept)
        scores = len(problem.train) * problem.units
        is_small = scores <= _POCKET_SCORES and scores * problem.inputs.width <= _POCKET_PRODUCTS
        self.needs_weight_history = is_small and not problem.rule.has_layers
        self._has_moved, self._right_now = False, None

    @staticmethod
    def first(problem: Problem, learner: Learner, model: Model) -> Kept:
        """Weights that are drawn or typed in may be good already; weights of 0 say nothing."""
        return Kept(model, _right(problem, learner, model) if model.weights.any() else 0)

    def follow(self, results: StepResults) -> None:
        self._has_moved = True
        if not self.needs_weight_history or not len(tried := _after_each_update(results)):
            return
        problem, like = self._problem, self._kept.model
        all_at_once = like.with_weights(tried.reshape(-1, tried.shape[-1]))
        scores = all_at_once.scores(problem.training_rows).reshape(-1, *tried.shape[:2])
        labels = problem.dataset.labels[problem.train, None]
        right = np.count_nonzero(training_outputs(problem, like, scores, labels) == labels, axis=0)
        best, self._right_now = int(right.argmax()), int(right[-1])
        if right[best] > self._kept.count:
            self._kept = Kept(like.with_weights(tried[best].copy()), int(right[best]))

    def kept(self, now: Model, ends_epoch: bool) -> Kept:
        kept = self._kept
        if not self._has_moved:
            return kept
        if not (self.needs_weight_history or ends_epoch):
            return kept if kept.count else Kept(now)
        right = self._right_now or _right(self._problem, self._learner, now)
        # Weights that are all right replace their equal, so a run that converges keeps its last.
        return Kept(now, right) if right > kept.count or right == len(self._problem.train) else kept


def _right(problem: Problem, learner: Learner, model: Model) -> int:
    labels, scores = problem.dataset.labels[problem.train], learner.scores(model)[problem.train]
    return int(np.count_nonzero(training_outputs(problem, model, scores, labels) == labels))


def _after_each_update(results: StepResults) -> Floats:
    assert results.weight_history is not None
    is_by_sample = len(results.weight_history) == len(results.samples) + 1
    return results.weight_history[1:][
        (results.changes if is_by_sample else results.moved_units()).any(axis=1)
    ]


class Average(WeightSelector):
    """This keeps the mean of the weights after every step; `count` is how many it covers."""

    def __init__(self, problem: Problem, learner: Learner, kept: Kept) -> None:
        super().__init__(problem, learner, kept)
        self._total, self._steps = kept.count * kept.model.with_bias, 0
        self._updates: list[tuple[Indices, Floats]] = []  # the samples, and each c times its step

    def follow(self, results: StepResults) -> None:
        if self._learner.is_additive:
            at = np.flatnonzero(results.changes.any(axis=1))
            self._updates.append(
                (results.samples[at], results.changes[at] * (self._steps + at)[:, None])
            )
            self._steps += len(results.samples)
        elif results.weight_history is not None:
            self._total = np.concatenate([self._total[None], results.weight_history[1:]]).sum(
                axis=0
            )
            self._steps += len(results.weight_history) - 1

    def kept(self, now: Model, ends_epoch: bool) -> Kept:
        if not self._steps:
            return self._kept
        total, count = self._total, self._kept.count + self._steps
        if self._updates:
            total = total + self._steps * now.with_bias - self._absent()
        return Kept(now.with_weights(total / count), count)

    def _absent(self) -> Floats:
        """An update at step t was not yet in the weights after the t samples before it."""
        problem, absent = self._problem, np.zeros_like(self._total)
        samples, missed = map(np.concatenate, zip(*self._updates, strict=True))
        for start in range(0, len(samples), size := problem.inputs.moves_at_once):
            chunk = slice(start, start + size)
            absent[:, :-1] += problem.inputs.moves(samples[chunk], missed[chunk])
            absent[:, -1] += missed[chunk].sum(axis=0) * problem.settings.learns_bias
        return absent


class Vote(WeightSelector):
    """As in Freund and Schapire, all past weights vote, once for each step that they lasted."""

    needs_weight_history = True

    def __init__(self, problem: Problem, learner: Learner, kept: Kept) -> None:
        super().__init__(problem, learner, kept)
        self._rows: list[Floats] = []
        self._moves: list[Values] = []
        self._size = sum(voters.rows.size for voters in kept.model.voters)

    def follow(self, results: StepResults) -> None:
        assert results.weight_history is not None
        moves = results.moved_units()
        moves[0] |= not self._moves  # the first voter has a row for every unit
        self._moves.append(moves)
        self._rows.append(results.weight_history[1:][moves])
        self._size += self._rows[-1].size
        if self._size > MAX_VOTING_WEIGHTS:
            raise InputError(
                f"The vote would keep over {MAX_VOTING_WEIGHTS:,} weights, which is the limit. "
                "Train for fewer epochs, or keep the average, which answers much alike."
            )

    def kept(self, now: Model, ends_epoch: bool) -> Kept:
        if not self._moves:
            return self._kept
        moves = np.concatenate(self._moves)
        births = np.flatnonzero(moves.any(axis=1))
        numbers = np.cumsum(moves[births]).reshape(len(births), -1) - 1
        members = np.maximum.accumulate(np.where(moves[births], numbers, 0))
        voters = Voters(np.concatenate(self._rows), members, np.diff(births, append=len(moves)))
        return Kept(replace(now, voters=(*self._kept.model.voters, voters)))


WEIGHT_SELECTORS: dict[str, type[WeightSelector]] = {
    "last": WeightSelector,
    "best": Pocket,
    "average": Average,
    "vote": Vote,
}
