"""A run file is one JSON document. It classifies by itself, and trains on if it has its data.

It holds none of the user's samples, except a kernel's, which are its model, and those that were
drawn or placed in the app.
"""

import json
import os
from contextlib import suppress
from dataclasses import dataclass, replace
from itertools import product
from pathlib import Path

import numpy as np

from ...data import limits
from ...data.changes import Change, Point
from ...data.errors import InputError
from ...data.files import atomic_writer, read_bytes
from ...data.progress import Progress, silent
from ...data.schema import ReadOptions
from ..classifying.classifier import Classifier
from ..experiments import EXPERIMENTS
from ..model.model import Model
from ..settings import SPECS, Settings
from ..sources import Source
from ..training.history import Checkpoint, Edit, Epoch
from ..training.run import Run
from ..training.snapshot import Snapshot
from . import stored
from .identity import Identity
from .migration import upgrade
from .saved_run import SavedRun

FORMAT, VERSION = "perceptron-tui run", 3
_DAMAGE = (ValueError, TypeError, AttributeError, IndexError, OSError, RecursionError)


@dataclass(frozen=True)
class _Place:
    """A path is stored twice: the run file may be moved with its data, or without."""

    name: str
    relative: str | None = None

    @staticmethod
    def of(name: str, run_file: Path) -> "_Place":
        if name in EXPERIMENTS or name == "-":
            return _Place(name)
        full = Path(name).resolve()
        with suppress(ValueError):  # Windows has no relative path to another drive
            relative = os.path.relpath(full, run_file.resolve().parent)
            return _Place(str(full), Path(relative).as_posix())
        return _Place(str(full))

    def names(self, run_file: Path) -> list[str]:
        nearby = [run_file.resolve().parent / self.relative] if self.relative else []
        return [*(str(path.resolve()) for path in nearby), self.name]


@dataclass(frozen=True)
class _Data:
    source: _Place
    test: _Place | None
    options: ReadOptions
    added: tuple[Point, ...]
    removed: tuple[Point, ...]
    sha256: str
    parts: str = ""  # format 1 has neither
    order: str = ""
    labels: _Place | None = None
    changes: tuple[Change, ...] = ()


@dataclass(frozen=True)
class _Position:
    offset: int
    edits_made: int


@dataclass(frozen=True)
class _Document:
    format: str
    version: int
    data: _Data
    settings: Settings
    position: _Position
    history: tuple[Epoch, ...]
    edits: tuple[Edit, ...]
    classifier: Classifier
    checkpoint: Checkpoint
    rule_sha256: str = ""


def save_run(run: Run, path: str | Path) -> None:
    export_run(run.snapshot(), Path(path))


def export_run(run: Snapshot, path: Path, progress: Progress = silent) -> None:
    """A snapshot never changes, so one thread can save while another trains on."""
    assert run.epoch_start is not None
    source, classifier = run.problem.source, run.classifier
    if classifier.layout:  # rows are not ours to pass on
        classifier = replace(classifier, layout=replace(classifier.layout, head=()))
    data = _Data(
        _Place.of(source.name, path),
        None if source.test is None else _Place.of(source.test, path),
        source.options,
        source.added,
        source.removed,
        *Identity.of(run.problem),
        _Place.of(source.options.labels, path) if source.options.labels else None,
        source.changes,
    )
    document = _Document(
        FORMAT,
        VERSION,
        data,
        run.problem.settings,
        _Position(run.offset, run.edits_made),
        run.history,
        run.edits,
        classifier,
        run.epoch_start,
        run.problem.rule.sha256,
    )
    with atomic_writer(path) as file:
        size = 0
        for name, value in stored.plain(document).items():
            section = json.dumps(value, default=stored.plain)
            size += file.write(f'{"," if size else "{"}\n"{name}": {section}')
            limits.check_limit(str(path), size, limits.RUN_FILE_BYTES, "bytes")
        file.write("\n}\n")


def read_run(path: str | Path) -> SavedRun:
    path = Path(path)
    try:
        document = json.loads(read_bytes(path, limits.RUN_FILE_BYTES))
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
        upgrade(document)
        # Paths and separators are used, not shown, and may hold any character.
        safe = {key: v if key == "data" else stored.sanitise(v) for key, v in document.items()}
        return _saved_run(stored.structured(safe, _Document), path)
    except KeyError as error:
        raise InputError(f"{path}: this run file is damaged: it lacks {error}.") from error
    except (InputError, *_DAMAGE) as error:
        raise InputError(f"{path}: this run file is damaged: {error}") from error


def _saved_run(document: _Document, path: Path) -> SavedRun:
    _check(document)
    data = document.data
    added, removed = (
        tuple(Point(tuple(map(stored.sanitise, v)), stored.sanitise(label)) for v, label in points)
        for points in (data.added, data.removed)
    )
    tests, labels = (place.names(path) if place else [None] for place in (data.test, data.labels))
    options = [replace(data.options, labels=name) for name in labels]
    places = product(data.source.names(path), options, tests)
    return SavedRun(
        path,
        tuple(Source(*place, added, removed, data.changes) for place in places),
        Identity(data.sha256, data.parts, data.order),
        document.settings,
        document.classifier,
        document.history,
        document.edits,
        document.checkpoint,
        document.position.offset,
        document.rule_sha256,
        document.version,
    )


def _check(document: _Document) -> None:
    """Check what the types cannot: that the parts belong together."""
    classifier, start, edits = document.classifier, document.checkpoint, document.edits
    encoder, model = classifier.encoder, classifier.model
    models = [model, start.kept.model, *(edit.model for edit in edits if edit.model)]
    models += [start.step.network] if start.step and start.step.network else []
    named = [("features", encoder.features), ("extra", encoder.extra), ("rate", start.rate)]
    if encoder.kernel:
        named += [("kernel", encoder.kernel.name), ("degree", encoder.kernel.degree)]
    named += [("rate", edit.rate) for edit in edits if edit.rate is not None]
    for name, value in [*named, *(("activation", each.activation) for each in models)]:
        if SPECS[name].parse(name, value) != value:
            raise ValueError(f"its {name} is misspelt")
    if encoder.shape:
        limits.check_limit("its pictures", max(encoder.shape), limits.PICTURE_SIDE, "pixels a side")
    limits.check_limit("its inputs", encoder.base_width, limits.SPARSE_FEATURES, "features")
    vectors = [each for each in (encoder.centre, encoder.spread) if each is not None]
    positions = [(0, 0), *((edit.epoch, edit.offset) for edit in edits)]
    steps = np.ravel(start.state.get("steps", []))
    faults = {
        "its weights differ in shape": len(set(map(_shapes, models))) > 1
        or any(len(weights) != 2 or weights[:1] != bias for weights, bias in _shapes(model)),
        "the classes do not match the weights": len(classifier.classes) != model.class_count,
        "the scaling does not match the inputs": len(vectors) == 1
        or any(each.shape != (encoder.term_count(),) for each in vectors)
        or (encoder.fill is not None and encoder.fill.shape != (len(encoder.columns),)),
        "its epochs are out of order": any(r.epoch != at for at, r in enumerate(document.history)),
        "its history stops before its position": not 0 <= start.epoch <= len(document.history),
        "its edits are out of order": positions != sorted(positions)
        or any(edit.offset < 0 for edit in edits)
        or start.edits_made != sum(edit.epoch < start.epoch for edit in edits),
        "a count is negative": min(document.position.offset, start.kept.count, *steps) < 0,
        "its last step does not fit": (step := start.step)
        and (
            step.change.shape != (model.units,)
            or step.sample < 0
            or (step.before is not None and step.before.shape != model.with_bias.shape)
        ),
        "its voters do not fit": any(
            each.rows.shape[1:] != model.with_bias.shape[1:]
            or each.members.shape != (*each.votes.shape, model.units)
            or not 0 <= each.members.min() <= each.members.max() < len(each.rows)
            or each.votes.min() < 1
            for voted in models
            for each in voted.voters
        ),
    }
    for fault, is_there in faults.items():
        if is_there:
            raise ValueError(fault)
    classifier.scores(encoder.blank(1))  # fails if the sizes do not fit together


def _shapes(model: Model) -> tuple[tuple[tuple[int, ...], tuple[int, ...]], ...]:
    return tuple((layer.weights.shape, layer.bias.shape) for layer in (*model.hidden, model))
