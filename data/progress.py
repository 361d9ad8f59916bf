"""How slow work reports on itself, how it is waited for, and how it is stopped."""

from collections.abc import Callable
from typing import TYPE_CHECKING, Any, TypeVar

if TYPE_CHECKING:  # it brings in logging, which a short command has no time for
    from concurrent.futures import Future

T = TypeVar("T")

# Called with (what is being done, steps done, steps in all or 0 if unknown).
# The listener stops the work by raising Cancelled.
Progress = Callable[[str, int, int], None]


class Cancelled(Exception):
    """The user no longer wants the result."""


def silent(task: str, done: int, total: int) -> None:
    """Ignore the report. This is the Progress of callers who do not listen."""


def in_thread(work: Callable[..., T], *arguments: Any) -> "Future[T]":
    from concurrent.futures import ThreadPoolExecutor

    pool = ThreadPoolExecutor(1)
    future = pool.submit(work, *arguments)
    pool.shutdown(wait=False)
    return future


def wait_for(future: "Future[T]", task: str, progress: Progress) -> T:
    from concurrent.futures import wait

    while not wait([future], timeout=0.1).done:
        progress(task, 0, 0)
    return future.result()
