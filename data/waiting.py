"""Work on another thread, and waiting for it in a way that can be cancelled."""

from collections.abc import Callable
from typing import TYPE_CHECKING, Any, TypeVar

from .progress import Progress

if TYPE_CHECKING:  # it brings in logging, which a short command has no time for
    from concurrent.futures import Future

T = TypeVar("T")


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
