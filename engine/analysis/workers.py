"""Jobs are shared out among the cores, to workers that never outlive the command."""

import os
import signal
import threading
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import BrokenExecutor, Future, ThreadPoolExecutor, wait
from contextlib import contextmanager
from functools import partial
from typing import Any, TypeVar

from ...data.errors import InputError
from ...data.progress import Cancelled, Progress, silent

Job = TypeVar("Job")
Result = TypeVar("Result")
Work = Callable[[Any, Progress], Any]
Submit = Callable[[Sequence[Any]], Future[list[Any]]]

# A share's results then fit in one write to a pipe, so a dying worker leaves no half of them.
_LARGEST_SHARE = 100
_WORKER_DIED = (
    "A worker process ended before its runs were done. It was killed, or ran out of memory: "
    "try again, with fewer samples or a smaller model if memory is short."
)


def share_out(
    work: Callable[[Job, Progress], Result],
    jobs: Sequence[Job],
    results: list[Result],
    while_waiting: Callable[[], None],
    workers: int,
    may_fork: bool,
) -> None:
    """Add each job's result to `results`, in order and as they come."""
    size = min(len(jobs) // (12 * workers) + 1, _LARGEST_SHARE)
    shares = [jobs[start : start + size] for start in range(0, len(jobs), size)]
    try:
        with (_processes if may_fork else _threads)(work, workers) as submit:
            for future in [submit(share) for share in shares]:
                while not future.done():
                    while_waiting()
                    wait([future], 0.05)
                results += future.result()
    except BrokenExecutor as error:
        raise InputError(_WORKER_DIED) from error


@contextmanager
def _threads(work: Work, workers: int) -> Iterator[Submit]:
    is_over = threading.Event()

    def unless_over(*_: object) -> None:
        if is_over.is_set():
            raise Cancelled

    pool = ThreadPoolExecutor(workers)
    try:
        yield partial(pool.submit, lambda jobs: [work(job, unless_over) for job in jobs])
    finally:
        is_over.set()
        pool.shutdown(wait=False, cancel_futures=True)


@contextmanager
def _processes(work: Work, workers: int) -> Iterator[Submit]:
    """Each worker lives only while this process holds a pipe open, which even SIGKILL closes."""
    from concurrent.futures import ProcessPoolExecutor
    from multiprocessing import get_context

    watched, held = os.pipe()
    pool = ProcessPoolExecutor(workers, get_context("fork"), _start_worker, (work, watched, held))
    try:
        yield partial(pool.submit, _in_worker)
    finally:
        os.close(held)
        os.close(watched)
        pool.shutdown()


_forked_work: Work  # set in each worker, which is how it gets there without being pickled


def _start_worker(work: Work, watched: int, held: int) -> None:
    global _forked_work
    _forked_work = work
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # the parent answers Ctrl-C
    signal.signal(signal.SIGTERM, signal.SIG_DFL)
    os.close(held)
    threading.Thread(target=_exit_when_closed, args=[watched], daemon=True).start()


def _exit_when_closed(pipe: int) -> None:
    os.read(pipe, 1)
    os._exit(0)


def _in_worker(jobs: Sequence[Any]) -> list[Any]:
    return [_forked_work(job, silent) for job in jobs]
