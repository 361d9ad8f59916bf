"""Whether a problem's training samples are linearly separable, and what that means for a run."""

from dataclasses import dataclass, replace

import numpy as np

from ..data.progress import Progress, silent
from .problem import Problem
from .run import Run
from .separability import Separator, Witness, check_separable, mistake_bound


@dataclass(frozen=True, eq=False)
class Proof:
    """A separator is in the units of the learner's inputs; a witness numbers dataset samples."""

    positive: int  # the class that is told from the rest
    certificate: Separator | Witness
    bound: float | None = None  # Novikoff's, on this problem's updates, where it applies


def is_slow_to_prove(problem: Problem) -> bool:
    inputs = problem.encoder.term_count()
    return len(problem.train) * min(inputs, len(problem.train)) * inputs * problem.units > 3e9


def why_no_bound(problem: Problem) -> str | None:
    settings = problem.settings
    conditions = {
        "it is about a single layer without a kernel": settings.learner == "perceptron",
        "it is about two classes": problem.units == 1,
        "it needs a bias that is learned": settings.learns_bias,
        "it counts mistakes, not updates for a margin": not settings.margin,
    }
    return next((reason for reason, is_met in conditions.items() if not is_met), None)


def prove(problem: Problem, progress: Progress = silent) -> list[Proof]:
    """One proof for two classes; for more, one for each class against the rest."""
    train, labels = problem.train, problem.dataset.labels[problem.train]
    if problem.encoder.kernel:
        stored, unit = problem.encoder.kernel.landmarks, 1.0
    else:
        stored, unit = problem.inputs.stored[train], problem.inputs.unit
    proofs = []
    positives = [1] if problem.units == 1 else np.flatnonzero(np.bincount(labels)).tolist()
    for done, label in enumerate(positives):

        def report(task: str, *_: int, done: int = done) -> None:
            progress(task, done, len(positives) if problem.units > 1 else 0)

        certificate, bound = check_separable(stored, labels == label, report), None
        if isinstance(certificate, Witness):
            certificate = replace(certificate, samples=train[certificate.samples])
        else:
            weights, margin = certificate.weights / unit, certificate.margin * unit
            certificate = Separator(weights, certificate.bias, margin)
            bound = None if why_no_bound(problem) else _bound(problem, certificate)
        proofs.append(Proof(label, certificate, bound))
    return proofs


def _bound(problem: Problem, separator: Separator) -> float:
    start, train = Run(problem).snapshot().last_model, problem.train
    return mistake_bound(
        problem.inputs.rows(train),
        problem.dataset.labels[train] == 1,
        separator,
        start.weights[0],
        float(start.bias[0]),
        problem.settings.rate * problem.settings.error_size,
    )
