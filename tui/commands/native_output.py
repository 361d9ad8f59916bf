"""A compiled library prints straight to the process's standard output, past `sys.stdout`."""

import ctypes
import os
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

_STDOUT = 1


@contextmanager
def native_output_discarded() -> Iterator[None]:
    """Nothing that is printed to standard output meanwhile can get into a command's results."""
    sys.stdout.flush()
    with Path(os.devnull).open("wb") as nowhere:
        results = os.dup(_STDOUT)
        os.dup2(nowhere.fileno(), _STDOUT)
        try:
            yield
        finally:
            # What is still in a buffer would come out later.
            sys.stdout.flush()
            ctypes.CDLL("ucrtbase" if sys.platform == "win32" else None).fflush(None)
            os.dup2(results, _STDOUT)
            os.close(results)
