"""A run as CSV files: its history, its predictions, a trace of its updates, its weights."""

import csv
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import fields
from pathlib import Path

import numpy as np

from ...data.dataset import Part
from ...data.errors import InputError
from ...data.files import atomic_writer
from ...data.pictures.classic import write_weights
from ...data.progress import Progress, silent
from ...data.text import spreadsheet_safe
from ..model.weights_file import faithful_weights
from ..rules.learner import Turns
from ..training.history import Epoch
from ..training.problem import Problem
from ..training.run import Run
from ..training.snapshot import Snapshot

TRACED_WEIGHTS = 64  # with more, a trace gives the bias alone
_CHUNK = 4096


@contextmanager
def _csv_rows(
    path: Path, header: Sequence[str]
) -> Iterator[Callable[[Iterable[Iterable[object]]], None]]:
    with atomic_writer(path) as file:
        writer = csv.writer(file, lineterminator="\n")
        writer.writerow(map(spreadsheet_safe, header))
        yield writer.writerows


def export_history(snapshot: Snapshot, path: Path, progress: Progress = silent) -> None:
    names = [each.name for each in fields(Epoch)]
    edits = {edit.epoch: "" for edit in snapshot.edits}
    for edit in snapshot.edits:
        edits[edit.epoch] += f"{edit.note}. "
    with _csv_rows(path, [*names, "edits"]) as write:
        write(
            [*(getattr(row, name) for name in names), spreadsheet_safe(edits.get(row.epoch, ""))]
            for row in snapshot.done
        )


def export_predictions(snapshot: Snapshot, path: Path, progress: Progress = silent) -> None:
    dataset, units = snapshot.dataset, snapshot.problem.units
    classes = np.array([spreadsheet_safe(name) for name in dataset.classes], dtype=object)
    parts = np.array([part.name.lower() for part in Part], dtype=object)
    columns = {
        "sample": np.arange(len(dataset)),
        **(
            {"file": list(map(spreadsheet_safe, dataset.sample_names))}
            if dataset.sample_names
            else {}
        ),
        "part": parts[snapshot.problem.parts],
        "label": classes[dataset.labels],
        "prediction": classes[snapshot.answers],
        "right": (snapshot.judged == dataset.labels).astype(int),
    }
    names = ["score"] if units == 1 else [f"score {name}" for name in dataset.classes]
    columns |= dict(zip(names, snapshot.scores.T, strict=True))
    with _csv_rows(path, list(columns)) as write:
        for start in range(0, len(dataset), _CHUNK):
            progress("Writing predictions", start, len(dataset))
            chunk = (np.asarray(each[start : start + _CHUNK]).tolist() for each in columns.values())
            write(zip(*chunk, strict=True))


def check_traceable(problem: Problem) -> None:
    if problem.rule.has_layers:
        raise InputError("A trace lists a perceptron's updates; a network moves in mini-batches.")


def export_trace(snapshot: Snapshot, path: Path, progress: Progress = silent) -> None:
    """A row for each unit that each update moved: its score before, and its weights after."""
    problem, inputs = snapshot.problem, snapshot.problem.inputs
    check_traceable(problem)
    labels, batch = problem.dataset.labels, problem.batch
    classes = [spreadsheet_safe(name) for name in problem.dataset.classes]
    shown = inputs.width if inputs.width <= TRACED_WEIGHTS else 0
    scaled = (
        " (scaled)" if problem.encoder.centre is not None and not problem.encoder.kernel else ""
    )
    header = ["update", "epoch", "position", "sample", "label", "answer", "unit", "score", "change"]
    header += ["bias", *(f"w {name}{scaled}" for name in problem.encoder.input_names()[:shown])]
    run, count = Run(problem), 0

    def rows(turns: Turns) -> Iterator[list[object]]:
        nonlocal count
        assert turns.trail is not None
        moved = (turns.trail[1:] != turns.trail[:-1]).any(axis=2)
        if problem.rule.is_users_own:  # whose only c is what it did to the bias
            changes = np.diff(turns.trail[:, :, -1], axis=0)
        else:
            changes, moved = turns.changes, turns.changes != 0
        answers = snapshot.last_model.answers(turns.scores)
        for at in np.flatnonzero(moved.any(axis=1)).tolist():
            sample, after, count = int(turns.samples[at]), turns.trail[at // batch + 1], count + 1
            where = [count, run.epoch, run.offset + at, sample]
            names = [classes[labels[sample]], classes[answers[at]]]
            for unit in np.flatnonzero(moved[at]).tolist():
                numbers = [
                    turns.scores[at, unit],
                    changes[at, unit],
                    after[unit, -1],
                    *after[unit, :shown],
                ]
                yield [*where, *names, classes[unit - problem.units], *map(float, numbers)]

    with _csv_rows(path, header) as write:
        run.listener = lambda turns: write(rows(turns))
        run.replay(snapshot, progress)


def export_weights(snapshot: Snapshot, path: Path, progress: Progress = silent) -> None:
    write_weights(path, *faithful_weights(snapshot, progress))
