"""How well answers match labels."""

import math
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from ...data.dataset import Floats, Indices, Part
from ...data.progress import Progress, silent
from ..model.model import Model, Voters
from ..rules.learner import Learner, StepResults
from .history import Epoch
from .judging import judged_answers
from .problem import Problem


@dataclass(frozen=True, eq=False)
class Confusion:
    classes: tuple[str, ...]
    counts: Indices  # a row for each label, a column for each answer

    @staticmethod
    def of(classes: tuple[str, ...], labels: Indices, answers: Indices) -> "Confusion":
        size = len(classes)
        counts = np.bincount(labels * size + answers, minlength=size * size)
        return Confusion(classes, counts.reshape(size, size))

    def without_absent(self, kept: Sequence[int] = ()) -> "Confusion":
        """Without the classes that are neither a label nor an answer, unless they are `kept`."""
        shown = sorted({*kept, *np.flatnonzero(self.counts.any(0) | self.counts.any(1)).tolist()})
        return Confusion(tuple(self.classes[at] for at in shown), self.counts[np.ix_(shown, shown)])

    @property
    def samples(self) -> int:
        return int(self.counts.sum())

    @property
    def accuracy(self) -> float | None:
        return _share(self.counts.trace(), self.samples)

    @property
    def baseline(self) -> float | None:
        """The accuracy of always answering with the commonest class."""
        return _share(self.counts.sum(axis=1).max(), self.samples)

    def precision(self, label: int) -> float | None:
        return _share(self.counts[label, label], self.counts[:, label].sum())

    def recall(self, label: int) -> float | None:
        return _share(self.counts[label, label], self.counts[label].sum())


def _share(part: int, whole: int) -> float | None:
    return int(part) / int(whole) if whole else None


class Scorer:
    """Every sample's scores. It remembers the last model's, and a vote's earlier epochs."""

    def __init__(self, problem: Problem, learner: Learner) -> None:
        self._inputs, self._learner = problem.inputs, learner
        self._last: tuple[Model, Floats] | None = None
        self._latest: tuple[Voters, Floats] | None = None
        self._counted: tuple[Voters, ...] = ()
        self._tally: Floats | float = 0.0

    def scores(self, model: Model, progress: Progress = silent) -> Floats:
        if self._last is None or self._last[0] is not model:
            scores = self._vote(model, progress) if model.voters else self._learner.scores(model)
            self._last = model, scores
        return self._last[1]

    def _vote(self, model: Model, progress: Progress) -> Floats:
        *earlier, latest = model.voters
        if self._counted != tuple(earlier[: len(self._counted)]):
            self._counted, self._tally = (), 0.0
        for voters in earlier[len(self._counted) :]:
            self._tally += self._tally_of(model, voters, progress)
            self._counted += (voters,)
        return (self._tally + self._tally_of(model, latest, progress)) / model.vote_count

    def _tally_of(self, model: Model, voters: Voters, progress: Progress) -> Floats:
        """Every voter scores every sample, so four times the samples take sixteen times as long."""
        if self._latest is None or self._latest[0] is not voters:
            tallies = []
            for block in self._inputs.blocks():
                progress("Counting the votes", sum(map(len, tallies)), len(self._inputs))
                tallies.append(model.tally(voters, block))
            self._latest = voters, np.concatenate(tallies)
        return self._latest[1]


def unmeasured(epoch: int, mistakes: int, updates: int, converged: bool = False) -> Epoch:
    """Return an epoch's row with only what is known for free."""
    return Epoch(epoch, mistakes, updates, None, None, math.nan, None, None, None, converged)


def measure_epoch(
    problem: Problem, row: Epoch, totals: StepResults, model: Model, scores: Floats
) -> Epoch | None:
    """Fill in the row's figures from every sample's scores. Return None if they overflow."""
    labels = problem.dataset.labels
    met = labels[totals.samples]
    loss = float(problem.rule.losses(totals.scores, met).sum()) / max(len(met), 1)
    is_right = judged_answers(problem, model, scores) == labels
    right = np.bincount(problem.parts[is_right], minlength=len(Part))
    accuracy = [
        _share(right[part], len(members)) for part, members in problem.split.members.items()
    ]
    held_out = problem.split.members[Part.VALIDATION]
    train_mse = _mse(problem, totals.scores, met, totals.mistakes)
    wrong = len(held_out) - int(right[Part.VALIDATION])
    validation_mse = _mse(problem, scores[held_out], labels[held_out], wrong)
    if not (
        np.isfinite(scores).all() and math.isfinite(loss + (train_mse or 0) + (validation_mse or 0))
    ):
        return None
    return Epoch(
        row.epoch,
        row.mistakes,
        row.updates,
        train_mse,
        validation_mse,
        accuracy[Part.TRAIN] or 0.0,
        accuracy[Part.VALIDATION],
        accuracy[Part.TEST],
        _rounded(loss),
        row.converged,
    )


def _mse(problem: Problem, scores: Floats, labels: Indices, wrong: int) -> float | None:
    """Of the rule's own output, if that is not the answer."""
    if problem.units > 1 or not len(labels):
        return None
    if error := problem.rule.error:
        return _rounded(float((error(2.0 * labels - 1, scores[:, 0]) ** 2).mean()))
    return wrong * problem.settings.error_size**2 / len(labels)


def _rounded(mean: float) -> float:
    """Its last digits depend on the order of a sum, and so on how the loop was run."""
    return float(f"{mean:.9g}") + 0.0
