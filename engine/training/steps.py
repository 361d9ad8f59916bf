"""The table of steps: every sample visited, with its score and the weights that followed."""

import math
from bisect import bisect_right
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import accumulate
from typing import NamedTuple

import numpy as np

from ...data.dataset import Floats, Indices
from ..rules.classes import MistakeCriterion, best_rival
from ..rules.learner import StepResults
from .problem import Problem

_FEW_WEIGHTS = 16
# A run remembers at most this much. Its latest two epochs may go past the first two limits.
_MOST_SCORES, _MOST_RESULTS, _MOST_STEPS = 50_000, 2000, 50_000


def shows_weights(problem: Problem) -> bool:
    return problem.units * problem.inputs.width <= _FEW_WEIGHTS and problem.rule.is_linear


def steps_that_moved(problem: Problem, results: StepResults) -> Indices:
    if problem.rule.is_users_own and results.weight_history is not None:
        return np.flatnonzero(results.moved_units().any(axis=1))
    return np.flatnonzero(results.changes.any(axis=1) | problem.rule.has_layers)


def as_on_paper(values: Floats, scale: float = 0.0) -> Floats:
    """Round to twelve digits of the largest value or of `scale`, so that 0.1 + 0.2 is 0.3."""
    size = max(float(np.abs(values).max(initial=0)), scale)
    if not 1e-290 < size < math.inf:
        return values
    digits = 11 - math.floor(math.log10(size))
    return np.array([round(v, digits) + 0.0 for v in values.ravel().tolist()]).reshape(values.shape)


class StepRow(NamedTuple):
    epoch: int
    offset: int  # samples done in the epoch, this one included
    sample: int
    x: Floats  # as the learner sees it
    label: int
    scores: Floats
    answer: int | None  # None for a tie that counts as a mistake
    after: Floats | None  # each unit's weights and bias, if they were noted
    has_moved: bool

    @property
    def is_right(self) -> bool:
        return self.answer == self.label


@dataclass(frozen=True, eq=False)
class Steps:
    problem: Problem
    all_results: Sequence[StepResults]

    @cached_property
    def _starts(self) -> list[int]:
        return [0, *accumulate(len(results.samples) for results in self.all_results)]

    @cached_property
    def _criterion(self) -> MistakeCriterion:
        return self.problem.criterion()

    def __len__(self) -> int:
        return self._starts[-1]

    def __iter__(self) -> Iterator[StepRow]:
        return (self.row(index) for index in range(len(self)))

    def done_by(self, epoch: int, offset: int) -> int:
        """Return how many of the rows come before this position."""
        at = bisect_right(self.all_results, (epoch, offset), key=lambda results: results.end)
        is_inside = at < len(self.all_results) and self.all_results[at].epoch == epoch
        return self._starts[at] + (max(offset - self.all_results[at].offset, 0) if is_inside else 0)

    def row(self, index: int) -> StepRow:
        which = bisect_right(self._starts, index) - 1
        results, at = self.all_results[which], index - self._starts[which]
        sample, scores = int(results.samples[at]), results.scores[at]
        label = int(self.problem.dataset.labels[sample])
        after, has_moved = self._weights_after(results, at)
        return StepRow(
            epoch=results.epoch,
            offset=results.offset + at + 1,
            sample=sample,
            x=as_on_paper(self.problem.inputs.row(sample)),
            label=label,
            scores=as_on_paper(scores, 1e12 * self._criterion.tolerance),
            answer=self._answer(label, scores),
            after=after,
            has_moved=has_moved,
        )

    def are_wrong(self) -> list[bool]:
        """Say it of every step, far quicker than making each one's row."""
        labels = self.problem.dataset.labels
        return [
            self._answer(label, scores) != label
            for results in self.all_results
            for label, scores in zip(labels[results.samples].tolist(), results.scores, strict=True)
        ]

    def _answer(self, label: int, scores: Floats) -> int | None:
        if not self.problem.answers_by_sign:
            rival, _, is_wrong = best_rival(label, scores, self._criterion)
            return rival if is_wrong else label
        answer = 0
        for score in scores.tolist():
            if not (sign := score or self._criterion.tie):
                return None
            answer = 2 * answer + (sign > 0)
        return answer

    def _weights_after(self, results: StepResults, at: int) -> tuple[Floats | None, bool]:
        """Return the weights after this sample, if they were noted, and whether they moved."""
        history, batch = results.weight_history, self.problem.batch
        if history is None:
            return None, bool(results.changes[at].any())
        # Within a batch, the weights wait for its end.
        is_last = at == len(results.samples) - 1
        before, after = history[at // batch], history[-1 if is_last else (at + 1) // batch]
        return as_on_paper(after, self.problem.update_size), not np.array_equal(before, after)


class StepLog:
    """The log holds consecutive steps. Going back keeps the later ones, as the epoch table does."""

    def __init__(self) -> None:
        self._all_results: list[StepResults] = []
        self._scores, self._batch = 0, 1

    def steps(self, problem: Problem) -> Steps | None:
        return None if problem.rule.has_layers else Steps(problem, tuple(self._all_results))

    def add(self, problem: Problem, results: StepResults) -> None:
        """Add these steps, unless they are here already. After a gap, the log starts afresh."""
        if problem.rule.has_layers:
            return
        self._batch = problem.batch
        logged, is_joined = self._all_results, False
        if logged and logged[0].start <= results.start:
            if results.end <= logged[-1].end:
                return
            is_joined = results.start <= (logged[-1].epoch + 1, 0)
        self.drop_after(*(results.start if is_joined else (0, 0)))

        if not shows_weights(problem):  # then all that is shown of an update is that there was one
            has_moved = np.zeros((len(results.samples), 1), np.bool_)
            has_moved[steps_that_moved(problem, results)] = True
            results = replace(results, changes=has_moved, weight_history=None)
        logged.append(results)
        self._scores += results.scores.size
        while self._can_spare_first(problem.units):
            self._scores -= logged.pop(0).scores.size

    def _can_spare_first(self, units: int) -> bool:
        first, last = self._all_results[0], self._all_results[-1]
        if first.epoch < last.epoch - 1:
            return self._scores > _MOST_SCORES or len(self._all_results) > _MOST_RESULTS
        return self._scores - first.scores.size >= _MOST_STEPS * units

    def drop_after(self, epoch: int, offset: int) -> None:
        all_results = self._all_results
        while all_results and all_results[-1].end > (epoch, offset):
            self._scores -= (last := all_results.pop()).scores.size
            if last.start < (epoch, offset):
                all_results.append(last.first(offset - last.offset, self._batch))
                self._scores += all_results[-1].scores.size
