"""The user's own folder: preferences, unsaved work and the labelled collection.

Anything in it may be damaged, or not be a file at all. That never hides the rest.
"""

import json
import os
import time
from contextlib import suppress
from pathlib import Path

from ..errors import InputError
from ..files import os_errors_as_messages, read_bytes, write_text


def home() -> Path:
    if chosen := os.environ.get("PERCEPTRON_TUI_HOME"):
        return Path(chosen)
    from platformdirs import user_data_path

    return user_data_path("perceptron-tui", appauthor=False)


def fresh_name() -> str:
    """Make a name that sorts by time and is never given twice, even to two copies of the app."""
    return f"{time.time_ns()}-{os.urandom(3).hex()}.txt"


def _with_its_folder(path: Path) -> Path:
    with os_errors_as_messages(path.parent, "write"):
        path.parent.mkdir(parents=True, exist_ok=True)
    return path


def store(path: Path, text: str) -> None:
    write_text(_with_its_folder(path), text)


def files_in(folder: Path, *patterns: str) -> list[Path]:
    """List plain files, the newest first. A pipe is left out, as it would never answer."""
    dated = []
    with suppress(OSError):
        for path in (path for pattern in patterns for path in folder.glob(pattern)):
            with suppress(OSError):
                if path.is_file():
                    dated.append((path.stat().st_mtime_ns, path))
    return [path for _, path in sorted(dated, reverse=True)]


def when_changed(path: Path) -> str:
    with suppress(OSError, OverflowError, ValueError):
        return time.strftime("%Y-%m-%d %H:%M:%S", time.localtime(path.stat().st_mtime))
    return ""


def runs_folder() -> Path:
    return home() / "runs"


def new_kept_run() -> Path:
    return _with_its_folder((runs_folder() / fresh_name()).with_suffix(".json"))


def typed_tables() -> list[Path]:
    return files_in(home() / "tables", "*/*.csv")


def kept_work() -> list[Path]:
    return files_in(home(), "runs/*.json", "tables/*/*.csv")


def new_typed_table() -> Path:
    """Choose a path in a folder of its own, so that the name on screen can be a plain one."""
    return home() / "tables" / fresh_name().removesuffix(".txt") / "your table.csv"


def unsaved_drawings() -> list[Path]:
    return files_in(home() / "unsaved", "*.txt")


def new_unsaved_drawing() -> Path:
    return home() / "unsaved" / fresh_name()


def preferences() -> dict[str, object]:
    for path in files_in(home(), "preferences.json"):
        with suppress(InputError, ValueError, RecursionError):
            if isinstance(stored := json.loads(read_bytes(path)), dict):
                return {name: v for name, v in stored.items() if not isinstance(v, list | dict)}
    return {}


def remember(name: str, value: object) -> None:
    path = home() / "preferences.json"
    # A forgotten theme is not worth an error message.
    with suppress(InputError, OSError, RuntimeError):  # the last is for a link to itself
        if path.is_file() or not path.exists():
            store(path, json.dumps({**preferences(), name: value}))
