"""A proof says whether a model can split its training samples, and what that means for a run."""

from contextlib import suppress
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from ...data.dataset import Floats, Values
from ...data.errors import InputError
from ...data.progress import Progress, silent
from ..settings import Settings
from ..training.problem import Problem
from ..training.run import Run
from .certificates import Separator, Witness
from .decide import check_separable, find_twins, mistake_bound, widest_separator
from .fixed_bias import check_with_bias
from .kernel_space import KernelSpace
from .sizes import is_too_large


@dataclass(frozen=True, eq=False)
class Proof:
    """A separator is in the units of the learner's inputs; a witness numbers dataset samples.

    With a kernel, a separator's weights are the α's and its margin is in the kernel's space.
    There is no certificate if that space splits the classes, but no α's could be worked out.
    """

    positive: int  # the class that is told from the rest
    certificate: Separator | Witness | None
    bound: float | None = None  # Novikoff's, on this problem's updates, where it applies
    blames_bias: bool = False  # the witness rules out only planes with the run's bias

    @property
    def is_separable(self) -> bool:
        return not isinstance(self.certificate, Witness)


def held_bias(settings: Settings) -> float | None:
    """Return the bias that the model is held to, or None if it learns one."""
    if settings.learns_bias:
        return None
    if settings.bias == "none":
        return 0.0
    if isinstance(settings.start_bias, str):
        raise InputError("A proof with a fixed bias takes one start_bias for all the units.")
    return settings.start_bias


def why_no_bound(problem: Problem) -> str | None:
    settings = problem.settings
    is_steady = (
        settings.schedule == "constant" and problem.batch == 1 and not settings.used("decay")
    )
    conditions = {
        "it is about a single layer": not problem.rule.has_layers,
        "it is about the perceptron's rule": problem.rule.counts_mistakes,
        "it needs a constant rate, one sample at a time and no decay": is_steady,
        "it is about two classes": problem.units == 1,
        "it needs a bias that is learned, or none": not held_bias(settings),
        "it counts mistakes, not updates for a margin": not settings.margin,
    }
    return next((reason for reason, is_met in conditions.items() if not is_met), None)


def prove(problem: Problem, progress: Progress = silent) -> list[Proof]:
    """Give one proof for two classes and, for more, one for each class against the rest.

    For a network it is about a single plane, and so only about whether it needs its hidden layers.
    """
    train, labels = problem.train, problem.dataset.labels[problem.train]
    if not len(labels) or labels.min() == labels.max():
        raise InputError("There is nothing to split: it takes training samples of two classes.")
    if targets := problem.dataset.targets:
        raise InputError(
            f"Each target is a problem of its own. Ask about one at a time, with --label "
            f"{targets[0]} --drop {','.join(targets[1:])}."
        )
    prover = _KernelProver(problem, progress) if problem.encoder.kernel else _PlaneProver(problem)
    proofs = []
    positives = [1] if problem.units == 1 else np.flatnonzero(np.bincount(labels)).tolist()
    for done, label in enumerate(positives):

        def report(task: str, *_: int, done: int = done) -> None:
            progress(task, done, len(positives) if problem.units > 1 else 0)

        proof = prover.prove(label, labels == label, report)
        if isinstance(witness := proof.certificate, Witness):
            proof = replace(proof, certificate=replace(witness, samples=train[witness.samples]))
        proofs.append(proof)
    return proofs


class _PlaneProver:
    def __init__(self, problem: Problem) -> None:
        self._problem, self._stored = problem, problem.inputs.as_stored(problem.train)

    def prove(self, label: int, positive: NDArray[np.bool_], progress: Progress) -> Proof:
        problem, bias = self._problem, held_bias(self._problem.settings)
        if bias is None:
            found = check_separable(self._stored, positive, progress)
        else:
            found = check_with_bias(self._stored, positive, bias, _tie(problem), progress)
        if isinstance(found, Witness):
            # A witness against every plane says more, if there is one.
            free = found if bias is None else check_separable(self._stored, positive, progress)
            if isinstance(free, Witness):
                return Proof(label, free)
            return Proof(label, found, blames_bias=True)
        unit = problem.inputs.input_scale
        plane = Separator(found.weights / unit, found.bias, found.margin * unit)
        if why_no_bound(problem) or not plane.margin:
            return Proof(label, plane)
        start = Run(problem).snapshot().last_model.weights[0]
        rows = problem.inputs.rows(problem.train)
        return Proof(label, plane, _bound(problem, rows, positive, plane, start))


class _KernelProver:
    """Only a linear kernel cannot stand in for a bias, so only there may holding it matter."""

    def __init__(self, problem: Problem, progress: Progress) -> None:
        assert problem.encoder.kernel is not None
        self._problem, self._kernel, self._progress = problem, problem.encoder.kernel, progress

    @cached_property
    def _space(self) -> KernelSpace:
        matrix = self._problem.inputs.rows(self._problem.train)
        return KernelSpace.of(self._kernel, matrix, self._progress)

    def prove(self, label: int, positive: NDArray[np.bool_], progress: Progress) -> Proof:
        if twins := find_twins(self._kernel.landmarks, positive, progress):
            return Proof(label, twins)
        plane, bias = None, held_bias(self._problem.settings)
        if self._kernel.name != "rbf":
            plane = self._polynomial_plane(positive, progress)
            if isinstance(plane, Witness):
                return Proof(label, plane)
            if self._kernel.name == "linear" and bias is not None:
                tie = _tie(self._problem)
                plane = check_with_bias(self._space.points, positive, bias, tie, progress)
                if isinstance(plane, Witness):
                    return Proof(label, plane, blames_bias=True)
                bias = None  # this plane has it already
        elif is_too_large(len(positive), len(positive)):
            return Proof(label, None)
        # The answer is now yes, as an rbf kernel's matrix on distinct points has an inverse.
        with suppress(InputError):
            if plane is None or bias is not None:
                plane = _widest_plane(self._space.points, positive, bias, progress)
            if (alphas := self._space.alphas(plane, positive)) is not None:
                return Proof(label, replace(plane, weights=alphas), self._bound(plane, positive))
        return Proof(label, None)

    def _polynomial_plane(
        self, positive: NDArray[np.bool_], progress: Progress
    ) -> Separator | Witness:
        space = self._space
        if space.pivots is not None:  # so many axes nearly always do, and make a slow program
            with suppress(InputError):
                return space.checked(widest_separator(space.points, positive, progress), positive)
        return space.checked(check_separable(space.points, positive, progress), positive)

    def _bound(self, plane: Separator, positive: NDArray[np.bool_]) -> float | None:
        if why_no_bound(self._problem):
            return None
        start = np.zeros_like(plane.weights)
        return _bound(self._problem, self._space.points, positive, plane, start)


def _tie(problem: Problem) -> str:
    return problem.settings.tie if problem.units == 1 else "mistake"


def _widest_plane(
    points: Floats, positive: NDArray[np.bool_], bias: float | None, progress: Progress
) -> Separator:
    if bias is None:
        return widest_separator(points, positive, progress)
    found = check_with_bias(points, positive, bias, progress=progress, search=widest_separator)
    assert isinstance(found, Separator)
    return found


def _bound(
    problem: Problem, points: Values, positive: NDArray[np.bool_], plane: Separator, start: Floats
) -> float:
    settings = problem.settings
    start_bias = settings.start_biases(problem.units)[0] if settings.learns_bias else None
    step = problem.rate * settings.error_size
    return mistake_bound(points, positive, plane, start, start_bias, step)
