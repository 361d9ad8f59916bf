"""Decides when a function is worth compiling or loading, so that small jobs do neither."""

import sys
import time
import zlib
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from types import FunctionType
from typing import TYPE_CHECKING, Any

from ...data.progress import Progress
from ...data.waiting import in_thread, wait_for

if TYPE_CHECKING:
    from concurrent.futures import Future

# Seconds of plain Python that repay importing Numba, and loading what was compiled before.
WORTH_IMPORTING, WORTH_LOADING = 0.25, 0.06
LOADS_WITHOUT_NUMBA = sys.platform == "linux"  # elsewhere, Numba's own cache does it
_ALSO_COMPILED = ("compiled.py", "entry.py", "machine_code.py")

Example = Callable[[], tuple[Any, ...]]  # gives arguments on which the function does nothing


class Compilable:
    """A function that runs as plain Python until its compiled form is ready."""

    def __init__(self, plain: Callable[..., Any]) -> None:
        self._plain, self._spent = plain, 0.0
        self._has_looked = False
        self._compiling: Future[None] | None = None
        self.compiled: Callable[..., Any] | None = None

    def __call__(self, *arguments: Any) -> Any:
        if self.compiled:
            try:
                return self.compiled(*arguments)
            except TypeError:  # it was compiled for other kinds of array
                pass
        started = time.perf_counter()
        result = self._plain(*arguments)
        self._spent += time.perf_counter() - started
        return result

    def expect(self, seconds: float, example: Example, progress: Progress) -> None:
        """Load or compile, if this much plain Python is to come or has been spent twice over."""
        seconds = max(seconds, self._spent / 2)
        if not (self.compiled or self._compiling) and seconds >= WORTH_LOADING:
            self._load(example())
        worth = WORTH_LOADING if "numba" in sys.modules else WORTH_IMPORTING
        if not self.compiled and seconds >= worth:
            wait_for(self.begin(example), "Compiling the learning loop", progress)

    def begin(self, example: Example) -> "Future[None]":
        """Load or compile on another thread."""
        self._compiling = self._compiling or in_thread(self._compile, example())
        return self._compiling

    def _load(self, example: tuple[Any, ...]) -> None:
        if self._has_looked or not LOADS_WITHOUT_NUMBA:
            return
        self._has_looked = True
        with suppress(ImportError, OSError):
            from . import machine_code

            if code := machine_code.stored(machine_code.file_name(_name(self._plain), example)):
                self.compiled = machine_code.loaded(code)

    def _compile(self, example: tuple[Any, ...]) -> None:
        self._load(example)
        if self.compiled:
            return
        with suppress(ImportError, OSError):  # Numba has no wheel for this machine or this NumPy
            from . import compiled, machine_code

            name, work = _name(self._plain), (self._plain, _called_by(self._plain, []), example)
            if LOADS_WITHOUT_NUMBA and (code := compiled.as_machine_code(*work)):
                machine_code.store(machine_code.file_name(name, example), code)
                self.compiled = machine_code.loaded(code)
            else:
                self.compiled = compiled.run_by_numba(*work, name)


def _called_by(function: Any, found: list[Any]) -> list[Any]:
    """The plain functions that it calls, and that those call."""
    named = [function.__globals__.get(name) for name in function.__code__.co_names]
    for each in [*named, *(cell.cell_contents for cell in function.__closure__ or ())]:
        if isinstance(each, FunctionType) and each not in found:
            found.append(each)
            _called_by(each, found)
    return found


def _name(function: Any) -> str:
    """It changes with any of the source that goes into the compiled function."""
    functions = _called_by(function, [function])
    files = {Path(each.__code__.co_filename) for each in functions}
    files |= {Path(__file__).with_name(name) for name in _ALSO_COMPILED}
    names = [f"{each.__name__}:{each.__code__.co_firstlineno}".encode() for each in functions]
    text = b" ".join([*names, *(file.read_bytes() for file in sorted(files))])
    return f"{function.__name__}_{zlib.crc32(text):08x}"
