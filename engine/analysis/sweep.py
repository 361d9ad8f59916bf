"""Many runs, for each seed or fold of each problem, on all the cores that it is safe to use."""

import os
import signal
import sys
import threading
import time
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass

from ...data.progress import Cancelled, Progress, silent
from ..training.history import Stop
from ..training.problem import Problem
from ..training.run import Run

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
    unseen_accuracy: float | None


def _outcome(problem: Problem, repeat: Repeat, progress: Progress) -> Outcome:
    problem = problem.with_settings(problem.settings.changed(repeat), progress)
    started = time.perf_counter()
    run = Run(problem, figures=False).finish(progress)
    seconds, last = (
        time.perf_counter() - started,
        run.history[-1] if run.history and run.stop != "diverged" else None,
    )
    return Outcome(
        problem.settings.seed,
        problem.settings.fold,
        len(problem.train),
        run.stop,
        bool(last and last.converged),
        run.epoch,
        run.updates,
        seconds,
        last and last.train_accuracy,
        last and last.unseen_accuracy,
    )


def sweep(
    problems: Sequence[Problem], repeats: Sequence[Repeat], progress: Progress
) -> list[list[Outcome]]:
    """Each problem's outcomes."""
    jobs = [(which, repeat) for repeat in repeats for which in range(len(problems))]
    outcomes: list[Outcome] = []

    def report(*_: object) -> None:
        progress("Comparing", len(outcomes), len(jobs))

    def work(job: Job, progress: Progress) -> Outcome:
        return _outcome(problems[job[0]], job[1], progress)

    for problem in problems:  # every run takes at least an epoch, and few take under four
        problem.learner().expect(
            len(jobs) * problem.scores_in_an_epoch * min(problem.settings.epochs, 4), progress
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
            _share_out(work, jobs[len(outcomes) :], outcomes, report)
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


Work = Callable[[Job, Progress], Outcome]
_forked_work: Work  # set in each worker, which is how it gets there without being pickled


def _start_worker(work: Work) -> None:
    global _forked_work
    _forked_work = work
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # the parent answers Ctrl-C
    signal.signal(signal.SIGTERM, signal.SIG_DFL)


def _in_worker(jobs: Sequence[Job]) -> list[Outcome]:
    return [_forked_work(job, silent) for job in jobs]


def _share_out(
    work: Work, jobs: Sequence[Job], outcomes: list[Outcome], report: Callable[[], None]
) -> None:
    import multiprocessing
    from multiprocessing.pool import ThreadPool

    is_over = threading.Event()

    def unless_over(*_: object) -> None:
        if is_over.is_set():
            raise Cancelled

    if _can_fork():
        pool = multiprocessing.get_context("fork").Pool(_cores(), _start_worker, [work])
        each = _in_worker
    else:
        pool, each = ThreadPool(_cores()), lambda jobs: [work(job, unless_over) for job in jobs]
    size = len(jobs) // (12 * _cores()) + 1
    shares = [jobs[start : start + size] for start in range(0, len(jobs), size)]
    try:
        for result in [pool.apply_async(each, [share]) for share in shares]:
            while not result.ready():
                report()
                result.wait(0.05)
            outcomes += result.get()
    finally:
        is_over.set()
        pool.terminate()
