"""A terminal may quote the path of a file that is dropped on it, or escape its spaces."""

import os
import shlex
from contextlib import suppress
from pathlib import Path


def unquoted(typed: str) -> str:
    """Read the path as a shell would, unless there is a file of just that name."""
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
