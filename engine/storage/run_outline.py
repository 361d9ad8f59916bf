"""An outline tells one run file from another. It is read from the first lines alone."""

import json
import re
from dataclasses import dataclass
from pathlib import Path

from ...data.errors import InputError
from ...data.files import os_errors_as_messages

# Every version writes one key to a line, and no weights come before those in the edits.
_KEYS = (b'"data"', b'"settings"', b'"position"', b'"history"', b'"edits"')
_LONGEST_LINE, _START_OF_EDITS = 16_000_000, 200_000  # bytes
_NOTE = re.compile(rb'"note": ?("(?:[^"\\]|\\.)*")')


@dataclass(frozen=True)
class Outline:
    source: str
    learner: str
    rate: float  # 0 if automatic
    seed: int
    epochs: int
    added: int
    removed: int
    changes: int
    edits: int
    notes: tuple[str, ...]  # of the first edits


def read_outline(path: Path) -> Outline:
    lines: dict[bytes, bytes] = {}
    with os_errors_as_messages(path), path.open("rb") as file:
        for _ in range(2 * len(_KEYS)):
            is_last = len(lines) == len(_KEYS) - 1
            line = file.readline(_START_OF_EDITS if is_last else _LONGEST_LINE)
            key, _, value = line.partition(b":")
            if key in _KEYS:
                lines[key] = value.rstrip(b",\r\n")
            if is_last:
                break
    try:
        data, settings, position, history, edits = (lines[key] for key in _KEYS)
        data, settings, position = map(json.loads, (data, settings, position))
        notes = tuple(json.loads(note) for note in _NOTE.findall(edits))
        return Outline(
            str(data["source"]["name"]),
            str(settings["learner"]),
            float(settings["rate"] or 0),
            int(settings["seed"]),
            history.count(b'"epoch"'),
            len(data["added"]),
            len(data["removed"]),
            len(data.get("changes", ())),
            max(len(notes), int(position["edits_made"])),
            notes,
        )
    except (LookupError, TypeError, ValueError, OverflowError, RecursionError) as error:
        raise InputError(f"{path}: this run file is damaged.") from error
