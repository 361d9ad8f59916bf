"""How well answers match labels."""

from dataclasses import dataclass

import numpy as np

from ...data.dataset import Indices, Part
from ..rules.learner import Updates
from .history import Epoch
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


def measure_epoch(
    problem: Problem, epoch: int, updates: Updates, answers: Indices, converged: bool
) -> Epoch:
    right = np.bincount(problem.parts[answers == problem.dataset.labels], minlength=len(Part))
    size = {part: len(members) for part, members in problem.members.items()}

    def mse(wrong: int, part: Part) -> float | None:
        squared_errors = wrong * problem.settings.error_size**2
        return _share(squared_errors, size[part]) if problem.units == 1 else None

    is_network = problem.settings.learner == "mlp"
    return Epoch(
        epoch=epoch,
        mistakes=updates.mistakes,
        updates=-(-size[Part.TRAIN] // problem.settings.batch)
        if is_network
        else len(updates.positions),
        train_mse=mse(updates.mistakes, Part.TRAIN),
        validation_mse=mse(size[Part.VALIDATION] - right[Part.VALIDATION], Part.VALIDATION),
        train_accuracy=int(right[Part.TRAIN]) / size[Part.TRAIN],
        validation_accuracy=_share(right[Part.VALIDATION], size[Part.VALIDATION]),
        test_accuracy=_share(right[Part.TEST], size[Part.TEST]),
        # Rounded, since the last digits of a sum depend on how the epoch was stepped through.
        loss=float(f"{updates.loss / size[Part.TRAIN]:.7g}") if is_network else None,
        converged=converged,
    )
