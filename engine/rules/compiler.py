"""Decides when a function is worth compiling, so that small jobs never import Numba."""

import sys
import time
from collections.abc import Callable
from contextlib import suppress
from typing import TYPE_CHECKING, Any

from ...data.progress import Progress, in_thread, wait_for

if TYPE_CHECKING:
    from concurrent.futures import Future

# Seconds of plain Python that repay importing Numba, and then loading one more function.
WORTH_IMPORTING, WORTH_LOADING = 0.25, 0.02


class Compilable:
    """This function runs as plain Python until its compiled form is ready."""

    def __init__(self, plain: Callable[..., Any]) -> None:
        self._plain, self._spent = plain, 0.0
        self._compiling: Future[None] | None = None
        self.compiled: Callable[..., Any] | None = None

    def __call__(self, *arguments: Any) -> Any:
        if self.compiled:
            return self.compiled(*arguments)
        started = time.perf_counter()
        result = self._plain(*arguments)
        self._spent += time.perf_counter() - started
        return result

    def expect(
        self, seconds: float, example: Callable[[], tuple[Any, ...]], progress: Progress
    ) -> None:
        """Compile first, if this much plain Python is to come or has been spent twice over."""
        worth = WORTH_LOADING if "numba" in sys.modules else WORTH_IMPORTING
        if not self.compiled and max(seconds, self._spent / 2) >= worth:
            wait_for(self.begin(example), "Compiling the learning loop", progress)

    def begin(self, example: Callable[[], tuple[Any, ...]]) -> "Future[None]":
        """Compile on another thread. `example` gives arguments on which it does nothing."""
        self._compiling = self._compiling or in_thread(self._compile, example())
        return self._compiling

    def _compile(self, example: tuple[Any, ...]) -> None:
        # Numba may be absent, broken or turned off, or a new rule may be more than it can compile.
        with suppress(Exception):
            from .compiled import compile_for

            self.compiled = compile_for(self._plain, *example)
