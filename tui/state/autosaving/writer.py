"""Writes the user's work on a thread of its own, so that neither screen nor training waits."""

import threading
import time
from collections.abc import Callable, Hashable
from concurrent.futures import ThreadPoolExecutor

from ....data.errors import InputError

_REST = 20  # times as long as the last writing took, before any that can wait


class Writer:
    """Of the writes that wait for one file, only the newest is made. Trouble is told once."""

    def __init__(self, what: str, complain: Callable[[InputError], None]) -> None:
        self._what, self._complain, self._has_complained = what, complain, False
        self.failed: dict[Hashable, tuple[Callable[[], None], str]] = {}  # each with its cause
        self._waiting: dict[Hashable, Callable[[], None]] = {}
        self._thread, self._lock = ThreadPoolExecutor(1), threading.Lock()
        self._hurry, self._rested_at, self._is_closed = threading.Event(), 0.0, False

    def write(self, file: Hashable, action: Callable[[], None], can_wait: bool = False) -> None:
        with self._lock:
            if self._is_closed:
                return
            if not self._waiting:
                self._thread.submit(self._write_waiting)
            self._waiting[file] = action
            if not can_wait:
                self._hurry.set()

    def close(self) -> None:
        """See every write through, with a last try for those that failed."""
        with self._lock:
            self._is_closed = True
            self._hurry.set()
        self._thread.shutdown()
        for file, (action, _) in list(self.failed.items()):
            self._attempt(file, action)

    def _write_waiting(self) -> None:
        self._hurry.wait(self._rested_at - time.monotonic())
        with self._lock:
            waiting, self._waiting = self._waiting, {}
            self._hurry.clear()
        started = time.monotonic()
        for file, action in waiting.items():
            self._attempt(file, action)
        self._rested_at = time.monotonic() + _REST * (time.monotonic() - started)

    def _attempt(self, file: Hashable, action: Callable[[], None]) -> None:
        try:
            action()
            self.failed.pop(file, None)
        except Exception as error:  # whatever the cause, the user must hear of it
            cause = str(error) if isinstance(error, InputError) else repr(error)
            self.failed[file] = action, cause
            if not self._has_complained:
                self._has_complained = True
                self._complain(InputError(f"{self._what} is not being kept safe. {cause}"))
