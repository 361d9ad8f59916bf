"""A sweep runs each seed or fold of each problem, on all the cores that it is safe to use."""

import os
import sys
import threading
import time
from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from ...data.dataset import Part
from ...data.progress import Progress
from ..training.divergence import ending, overshoots
from ..training.history import Stop
from ..training.plan import scores_in_an_epoch
from ..training.problem import Problem
from ..training.run import Run
from .workers import share_out

_WORTH_A_POOL = 0.15  # seconds of work
_WORTH_THREADS = 1_000_000  # input values; with fewer, the time is spent holding Python's lock
_MOST_WORKERS = 8

Repeat = Mapping[str, object]  # what sets one run apart: its seed, and perhaps its fold
Job = tuple[int, Repeat]


@dataclass(frozen=True, slots=True)
class Outcome:
    seed: int
    fold: str | None
    samples: int  # trained on
    stop: Stop | None
    converged: bool
    epochs: int
    updates: int
    seconds: float
    train_accuracy: float | None
    unseen_accuracy: float | None  # what `train` calls unseen: the test part's, if there is one
    validation_accuracy: float | None
    test_accuracy: float | None


def _outcome(problem: Problem, repeat: Repeat, progress: Progress) -> Outcome:
    problem = problem.with_settings(problem.settings.changed(repeat), progress)
    started = time.perf_counter()
    run = Run(problem, figures=False).finish(progress, last_row_only=True)
    seconds, stop = time.perf_counter() - started, run.stop
    last = run.history[-1] if run.history and stop != "diverged" else None
    if last and overshoots(problem, run.history):  # only now is every epoch's loss worth its cost
        stop = ending(Run(problem).finish(progress).snapshot())
    return Outcome(
        seed=problem.settings.seed,
        fold=problem.settings.fold,
        samples=len(problem.train),
        stop=stop,
        converged=bool(last and last.converged),
        epochs=run.epoch,
        updates=run.updates,
        seconds=seconds,
        train_accuracy=last and last.train_accuracy,
        unseen_accuracy=last and _unseen_accuracy(run),
        validation_accuracy=last and last.validation_accuracy,
        test_accuracy=last and last.test_accuracy,
    )


def _unseen_accuracy(run: Run) -> float | None:
    """Test samples that are training samples too do not count."""
    problem, last = run.problem, run.history[-1]
    if not len(problem.split.unseen_tests):
        return last.validation_accuracy
    if len(problem.split.unseen_tests) == len(problem.split.members[Part.TEST]):
        return last.test_accuracy
    return run.snapshot().unseen_tests.accuracy


def sweep(
    problems: Sequence[Problem], repeats: Sequence[Repeat], progress: Progress
) -> list[list[Outcome]]:
    """Return each problem's outcomes."""
    jobs = [(which, repeat) for repeat in repeats for which in range(len(problems))]
    outcomes: list[Outcome] = []

    def report(*_: object) -> None:
        progress("Comparing", len(outcomes), len(jobs))

    def work(job: Job, progress: Progress) -> Outcome:
        return _outcome(problems[job[0]], job[1], progress)

    for problem in problems:  # every run takes at least an epoch, and few take under four
        problem.learner().expect(
            len(jobs) * scores_in_an_epoch(problem) * min(problem.settings.epochs, 4), progress
        )
    # Some runs first, to see how long the rest will take; and to compile what they all will need.
    started = time.perf_counter()
    for job in jobs:
        spent = time.perf_counter() - started
        left = spent / max(len(outcomes), 1) * (len(jobs) - len(outcomes))
        if (
            spent > 0.005
            and left > _WORTH_A_POOL
            and len(jobs) - len(outcomes) > 1
            and _can_share(problems)
        ):
            share_out(work, jobs[len(outcomes) :], outcomes, report, _cores(), _can_fork())
            break
        outcomes.append(work(job, report))
    return [outcomes[which :: len(problems)] for which in range(len(problems))]


def _cores() -> int:
    cores = len(os.sched_getaffinity(0)) if sys.platform == "linux" else os.cpu_count()
    return min(cores or 1, _MOST_WORKERS)


def _can_fork() -> bool:
    """A copy of the process starts at once, with the loop compiled; beside threads it may hang."""
    return sys.platform == "linux" and threading.active_count() == 1


def _can_share(problems: Sequence[Problem]) -> bool:
    is_large = all(problem.inputs.stored.size >= _WORTH_THREADS for problem in problems)
    has_users_code = any(problem.rule.is_users_own for problem in problems)
    return _cores() > 1 and not has_users_code and (is_large or _can_fork())
