"""The run file: one JSON document that classifies by itself, and carries on given its data."""

import hashlib
import json
import os
from contextlib import suppress
from dataclasses import asdict, dataclass, replace
from itertools import product
from pathlib import Path
from typing import Any

import numpy as np

from ..data.dataset import Dataset
from ..data.errors import InputError
from ..data.files import atomic_writer, read_text
from ..data.progress import Progress, silent
from ..data.split import Point
from ..data.text import printable
from . import stored
from .classifier import Classifier
from .experiments import EXPERIMENTS
from .history import Checkpoint, Edit, Epoch
from .problem import Problem, load
from .run import Run
from .settings import Settings
from .snapshot import Snapshot, without_data
from .sources import Source

FORMAT, VERSION = "perceptron-tui run", 1


class DataUnavailable(InputError):
    """The run's data has moved or changed. Its model still classifies."""


@dataclass(frozen=True, eq=False)
class SavedRun:
    path: Path
    sources: tuple[Source, ...]  # where its data may be: beside the file, or where it was
    fingerprint: str
    settings: Settings
    classifier: Classifier
    history: tuple[Epoch, ...]
    edits: tuple[Edit, ...]
    checkpoint: Checkpoint
    offset: int
    edits_made: int

    def snapshot(self) -> Snapshot:
        """What can be shown without the data."""
        empty = without_data(self.classifier, str(self.path), self.settings)
        return replace(empty, history=self.history, edits=self.edits, epoch=self.checkpoint.epoch)

    def reopen(self, data: str | None = None, progress: Progress = silent) -> Run:
        """The run where it left off. `data` says where its data is now, if that has moved."""
        sources = dict.fromkeys(replace(each, name=data or each.name) for each in self.sources)
        present = [each for each in sources if all(path.exists() for path in each.paths)]
        *likelier, last = present or list(sources)[-1:]
        for source in likelier:
            with suppress(DataUnavailable):
                return self._restored(self._problem(source, bool(data), progress))
        return self._restored(self._problem(last, bool(data), progress))

    def _problem(self, source: Source, is_named: bool, progress: Progress) -> Problem:
        still = "It still classifies. To train on, open its data in the app, or give --data."
        if source.name == "-" and not is_named:
            raise DataUnavailable(f"{self.path}: its data came from standard input. {still}")
        for path in source.paths:
            if path != Path("-") and not path.exists():
                raise DataUnavailable(f"{self.path}: its data has moved from {path}. {still}")
        changed = f"{self.path}: its data, {source.name}, has changed since it was saved"
        try:
            problem = load(source, asdict(self.settings), progress)
        except InputError as error:
            raise DataUnavailable(f"{changed} ({error}) {still}") from error
        if _fingerprint(problem.dataset) != self.fingerprint:
            raise DataUnavailable(f"{changed}. {still}")
        return problem

    def _restored(self, problem: Problem) -> Run:
        run = Run(problem)
        try:
            run.restore(self.history, self.edits, self.checkpoint, self.offset, self.edits_made)
            _ = run.snapshot().answers
        except (ValueError, KeyError, IndexError) as error:
            raise InputError(f"{self.path}: its weights do not fit its settings.") from error
        return run


def _fingerprint(dataset: Dataset) -> str:
    values = dataset.values
    if values.dtype.kind == "f":  # nan and zero each have more than one spelling in bytes
        values = np.where(np.isnan(values), np.inf, values + 0.0)
    digest = hashlib.sha256(np.ascontiguousarray(values).data)
    digest.update(dataset.labels.astype("<i8").data)
    return digest.hexdigest()


def _place(name: str | None, run_file: Path) -> dict[str, str] | None:
    """A path is stored twice: the run file may be moved with its data, or without."""
    if name is None:
        return None
    if name in EXPERIMENTS or name == "-":
        return {"name": name}
    place = {"name": str(Path(name).resolve())}
    with suppress(ValueError):  # Windows has no relative path to another drive
        relative = os.path.relpath(place["name"], run_file.resolve().parent)
        place["relative"] = Path(relative).as_posix()
    return place


def _places(place: stored.Json | None, run_file: Path) -> list[Any]:
    if place is None:
        return [None]
    nearby = [run_file.resolve().parent / place["relative"]] if "relative" in place else []
    return [*(str(path.resolve()) for path in nearby), str(place["name"])]


def save_run(run: Run, path: str | Path) -> None:
    path = Path(path)
    problem, source, classifier = run.problem, run.problem.source, run.snapshot().classifier
    layout = classifier.layout and replace(
        classifier.layout, head=()
    )  # rows are not ours to pass on
    document = {
        "format": FORMAT,
        "version": VERSION,
        "data": {
            "source": _place(source.name, path),
            "test": _place(source.test, path),
            "options": source.options,
            "added": source.added,
            "removed": source.removed,
            "sha256": _fingerprint(problem.dataset),
        },
        "settings": problem.settings,
        "position": {"offset": run.offset, "edits_made": run.edits_made},
        "history": run.history,
        "edits": run.edits,
        "classifier": replace(classifier, layout=layout),
        "checkpoint": run.epoch_start,
    }
    sections = (
        f'"{name}": {json.dumps(value, default=stored.plain)}' for name, value in document.items()
    )
    with atomic_writer(path) as file:
        file.write("{\n" + ",\n".join(sections) + "\n}\n")


def read_run(path: str | Path) -> SavedRun:
    path = Path(path)
    try:
        document = json.loads(read_text(path))
    except (ValueError, RecursionError) as error:
        raise InputError(f"{path}: this run file is damaged or cut short ({error}).") from error
    if not isinstance(document, dict) or document.get("format") != FORMAT:
        raise InputError(f"{path}: this JSON file is not a perceptron-tui run.")
    version = document.get("version")
    if isinstance(version, int) and version > VERSION:
        raise InputError(
            f"{path}: a newer version of perceptron-tui saved it (format {version}; this one "
            f"reads up to {VERSION}). Upgrade to open it."
        )
    try:
        return _saved_run(document, path)
    except KeyError as error:
        raise InputError(f"{path}: this run file is damaged: it lacks {error}.") from error
    except (InputError, TypeError, ValueError, IndexError, AttributeError, OverflowError) as error:
        raise InputError(f"{path}: this run file is damaged: {error}") from error


def _saved_run(document: stored.Json, path: Path) -> SavedRun:
    data, position = document["data"], document["position"]
    added, removed = (
        tuple(Point(tuple(map(float, values)), printable(label)) for values, label in data[rows])
        for rows in ("added", "removed")
    )
    places = product(_places(data["source"], path), _places(data["test"], path))
    options = stored.read_options(data["options"])
    saved = SavedRun(
        path,
        tuple(Source(str(name), options, test, added, removed) for name, test in places),
        data["sha256"],
        Settings().changed(document["settings"]),
        stored.read_classifier(document["classifier"]),
        tuple(map(stored.read_epoch, document["history"])),
        tuple(map(stored.read_edit, document["edits"])),
        stored.read_checkpoint(document["checkpoint"]),
        int(position["offset"]),
        int(position["edits_made"]),
    )
    if not 0 <= saved.checkpoint.epoch <= len(saved.history):
        raise ValueError("its history stops before its position")
    return saved
