"""The path of a file that was dropped on the terminal, which may quote it or escape its spaces."""

import os
import shlex
from contextlib import suppress
from pathlib import Path


def unquoted(typed: str) -> str:
    """As a shell would read it, unless there is a file of just that name."""
    text = typed.strip()
    with suppress(ValueError, OSError, RuntimeError):
        if not Path(text).expanduser().exists():
            words = shlex.split(text, posix=os.name != "nt")
            return words[0].strip('"') if len(words) == 1 else text
    return text


def dropped_file(pasted: str) -> Path | None:
    with suppress(ValueError, OSError):
        if (path := Path(unquoted(pasted))).is_absolute() and len(path.parts) > 1 and path.exists():
            return path
    return None
