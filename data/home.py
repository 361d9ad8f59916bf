"""The user's own folder: preferences, unsaved work and the labelled collection."""

import json
import os
import time
from contextlib import suppress
from pathlib import Path

from .errors import InputError
from .files import os_errors_as_messages, read_bytes, write_text


def home() -> Path:
    if chosen := os.environ.get("PERCEPTRON_TUI_HOME"):
        return Path(chosen)
    from platformdirs import user_data_path

    return user_data_path("perceptron-tui", appauthor=False)


def fresh_name() -> str:
    """Sorts by time, and is never given twice, even to two copies of the app."""
    return f"{time.time_ns()}-{os.urandom(3).hex()}.txt"


def _with_its_folder(path: Path) -> Path:
    with os_errors_as_messages(path, "write"):
        path.parent.mkdir(parents=True, exist_ok=True)
    return path


def store(path: Path, text: str) -> None:
    write_text(_with_its_folder(path), text)


def new_kept_run() -> Path:
    return _with_its_folder((home() / "runs" / fresh_name()).with_suffix(".json"))


def unsaved_drawings() -> list[Path]:
    """Newest first."""
    with suppress(OSError):
        files = (home() / "unsaved").glob("*.txt")
        return sorted(files, key=lambda file: (file.stat().st_mtime_ns, file.name), reverse=True)
    return []


def new_unsaved_drawing() -> Path:
    return home() / "unsaved" / fresh_name()


def preferences() -> dict[str, object]:
    with suppress(InputError, ValueError, TypeError):
        return dict(json.loads(read_bytes(home() / "preferences.json")))
    return {}


def remember(name: str, value: object) -> None:
    # A forgotten theme is not worth an error message.
    with suppress(InputError):
        store(home() / "preferences.json", json.dumps({**preferences(), name: value}))
