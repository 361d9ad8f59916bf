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
from ..rules.learner import Turns
from .problem import Problem

_FEW_WEIGHTS = 16
# That a run remembers. Its latest two epochs may go past the first two limits.
_MOST_SCORES, _MOST_PIECES, _MOST_STEPS = 50_000, 2000, 50_000


def shows_weights(problem: Problem) -> bool:
    return problem.units * problem.inputs.width <= _FEW_WEIGHTS and problem.rule.is_linear


def turns_that_moved(problem: Problem, turns: Turns) -> Indices:
    if problem.rule.is_users_own and turns.trail is not None:
        return np.flatnonzero(turns.moved_units().any(axis=1))
    return np.flatnonzero(turns.changes.any(axis=1) | problem.rule.has_layers)


def as_on_paper(values: Floats, scale: float = 0.0) -> Floats:
    """0.3, not 0.30000000000000004: twelve digits of the largest, or of `scale`."""
    size = max(float(np.abs(values).max(initial=0)), scale)
    if not 1e-290 < size < math.inf:
        return values
    digits = 11 - math.floor(math.log10(size))
    return np.array([round(v, digits) + 0.0 for v in values.ravel().tolist()]).reshape(values.shape)


class Piece(NamedTuple):
    """Turns that began after `offset` samples of an epoch."""

    epoch: int
    offset: int
    turns: Turns

    @property
    def end(self) -> tuple[int, int]:
        return self.epoch, self.offset + len(self.turns.samples)

    def cut(self, count: int, batch: int) -> "Piece":
        turns, trail = self.turns, self.turns.trail
        trail = None if trail is None else trail[: count // batch + 1]
        short = Turns(
            turns.samples[:count], turns.scores[:count], turns.changes[:count], 0, 0, trail
        )
        return self._replace(turns=short)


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
    pieces: Sequence[Piece]

    @cached_property
    def _starts(self) -> list[int]:
        return [0, *accumulate(len(piece.turns.samples) for piece in self.pieces)]

    @cached_property
    def _criterion(self) -> MistakeCriterion:
        return self.problem.criterion()

    def __len__(self) -> int:
        return self._starts[-1]

    def __iter__(self) -> Iterator[StepRow]:
        return (self.row(index) for index in range(len(self)))

    def done_by(self, epoch: int, offset: int) -> int:
        """How many of the rows come before this position."""
        at = bisect_right(self.pieces, (epoch, offset), key=lambda piece: piece.end)
        is_inside = at < len(self.pieces) and self.pieces[at].epoch == epoch
        return self._starts[at] + (max(offset - self.pieces[at].offset, 0) if is_inside else 0)

    def row(self, index: int) -> StepRow:
        problem, which = self.problem, bisect_right(self._starts, index) - 1
        (epoch, offset, turns), at = self.pieces[which], index - self._starts[which]
        sample, scores, after = int(turns.samples[at]), turns.scores[at], None
        label, has_moved = int(problem.dataset.labels[sample]), bool(turns.changes[at].any())
        if turns.trail is not None:  # within a batch, the weights wait for its end
            is_last = at == len(turns.samples) - 1
            before, after = turns.trail[
                [at // problem.batch, -1 if is_last else (at + 1) // problem.batch]
            ]
            has_moved = not np.array_equal(before, after)
            after = as_on_paper(after, problem.update_size)
        if len(scores) > 1:
            rival, _, is_wrong = best_rival(label, scores, self._criterion)
            answer = rival if is_wrong else label
        else:
            sign = scores[0] or self._criterion.tie
            answer = int(sign > 0) if sign else None
        x, scores = (
            as_on_paper(problem.inputs.row(sample)),
            as_on_paper(scores, 1e12 * self._criterion.tolerance),
        )
        return StepRow(epoch, offset + at + 1, sample, x, label, scores, answer, after, has_moved)


class StepLog:
    """An unbroken run of steps. Going back keeps the later ones, as the epoch table does."""

    def __init__(self) -> None:
        self._pieces: list[Piece] = []
        self._scores, self._batch = 0, 1

    def steps(self, problem: Problem) -> Steps | None:
        return None if problem.rule.has_layers else Steps(problem, tuple(self._pieces))

    def add(self, problem: Problem, piece: Piece) -> None:
        pieces, start, self._batch = self._pieces, (piece.epoch, piece.offset), problem.batch
        if problem.rule.has_layers or (
            pieces and pieces[0][:2] <= start and piece.end <= pieces[-1].end
        ):
            return
        is_joined = pieces and pieces[0][:2] <= start <= (pieces[-1].epoch + 1, 0)
        self.drop_after(*(start if is_joined else (0, 0)))
        if not shows_weights(problem):  # then all that is shown of an update is that there was one
            has_moved = np.zeros((len(piece.turns.samples), 1), np.bool_)
            has_moved[turns_that_moved(problem, piece.turns)] = True
            piece = piece._replace(turns=replace(piece.turns, changes=has_moved, trail=None))
        pieces.append(piece)
        self._scores += piece.turns.scores.size
        while self._can_spare_first(problem.units):
            self._scores -= pieces.pop(0).turns.scores.size

    def _can_spare_first(self, units: int) -> bool:
        first, last = self._pieces[0], self._pieces[-1]
        if first.epoch < last.epoch - 1:
            return self._scores > _MOST_SCORES or len(self._pieces) > _MOST_PIECES
        return self._scores - first.turns.scores.size >= _MOST_STEPS * units

    def drop_after(self, epoch: int, offset: int) -> None:
        pieces = self._pieces
        while pieces and pieces[-1].end > (epoch, offset):
            self._scores -= (last := pieces.pop()).turns.scores.size
            if last[:2] < (epoch, offset):
                pieces.append(last.cut(offset - last.offset, self._batch))
                self._scores += pieces[-1].turns.scores.size
