"""A run's history, predictions, samples and updates are each written as a CSV file."""

import csv
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import fields
from pathlib import Path
from typing import TYPE_CHECKING

import numpy as np

from ...data.dataset import Dataset, Part, Values
from ...data.errors import InputError
from ...data.files import atomic_writer
from ...data.notation import cell_as_written
from ...data.progress import Progress, silent
from ...data.text import spreadsheet_safe
from ..rules.learner import StepResults
from ..training.history import Epoch
from ..training.problem import Problem
from ..training.run import Run
from ..training.snapshot import Snapshot

if TYPE_CHECKING:
    from ..analysis.compare import Variant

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
    dataset, units = snapshot.dataset, snapshot.classifier.unit_names
    classes = np.array([spreadsheet_safe(name) for name in dataset.classes], dtype=object)
    parts = np.array([part.name.lower() for part in Part], dtype=object)
    columns: dict[str, Values | list[str]] = {"sample": np.arange(len(dataset))}
    if dataset.sample_names:
        columns["file"] = list(map(spreadsheet_safe, dataset.sample_names))
    columns["part"] = parts[snapshot.problem.parts]
    columns["label"] = classes[dataset.labels]
    columns["prediction"] = classes[snapshot.answers]
    columns["right"] = (snapshot.judged == dataset.labels).astype(int)
    names = ["score"] if len(units) == 1 else [f"score {name}" for name in units]
    columns |= dict(zip(names, snapshot.scores.T, strict=True))
    if dataset.ids is not None and not dataset.sample_names:
        columns["id"] = [spreadsheet_safe(dataset.id_of(at) or "") for at in range(len(dataset))]
    with _csv_rows(path, list(columns)) as write:
        for start in range(0, len(dataset), _CHUNK):
            progress("Writing predictions", start, len(dataset))
            chunk = (np.asarray(each[start : start + _CHUNK]).tolist() for each in columns.values())
            write(zip(*chunk, strict=True))


def export_table(snapshot: Snapshot, path: Path, progress: Progress = silent) -> None:
    """Write every row, with the user's points, whichever of them the run sees."""
    check_is_table(snapshot.problem)
    header, *rows = table_cells(snapshot.problem.document.own_samples())
    with _csv_rows(path, header) as write:
        write(map(spreadsheet_safe, row) for row in rows)


def check_is_table(problem: Problem) -> None:
    if problem.dataset.shape:
        raise InputError("These samples are pictures, not a table.")
    if problem.dataset.bag:
        raise InputError("These samples are lines of text, not a table.")


def table_cells(dataset: Dataset) -> list[list[str]]:
    """Return the header, and a row for each sample: its own split first, and its label last."""
    label = (dataset.layout and dataset.layout.has_header and dataset.layout.label) or "label"
    rows = [[*(column.name for column in dataset.columns), label]]
    for values, position in zip(dataset.values.tolist(), dataset.labels.tolist(), strict=True):
        rows.append([*map(cell_as_written, values, dataset.columns), dataset.classes[position]])
    if dataset.parts is None:
        return rows
    parts = ["part", *(Part(part).name.lower() for part in dataset.parts)]
    return [[part, *row] for part, row in zip(parts, rows, strict=True)]


def export_runs(variants: Sequence["Variant"], path: Path) -> None:
    """Write a row for each run of a comparison."""
    names = [each.name for each in fields(variants[0].outcomes[0])]
    with _csv_rows(path, [*variants[0].changes, *names]) as write:
        for variant in variants:
            chosen = ("auto" if value is None else value for value in variant.changes.values())
            values = [spreadsheet_safe(str(value)) for value in chosen]
            write([*values, *(getattr(run, name) for name in names)] for run in variant.outcomes)


def check_traceable(problem: Problem) -> None:
    if problem.rule.has_layers:
        raise InputError("A trace lists a perceptron's updates; a network moves in mini-batches.")


def export_trace(snapshot: Snapshot, path: Path, progress: Progress = silent) -> None:
    """Write a row for each unit that each update moved: its score before, its weights after."""
    problem, inputs = snapshot.problem, snapshot.problem.inputs
    check_traceable(problem)
    labels, batch = problem.dataset.labels, problem.batch
    classes = [spreadsheet_safe(name) for name in problem.dataset.classes]
    shown = inputs.width if inputs.width <= TRACED_WEIGHTS else 0
    units = [spreadsheet_safe(name) for name in problem.unit_names]
    scaled = " (scaled)" * (problem.encoder.centre is not None and not problem.encoder.kernel)
    header = ["update", "epoch", "position", "sample", "label", "answer", "unit", "score", "change"]
    header += ["bias", *(f"w {name}{scaled}" for name in problem.encoder.input_names()[:shown])]
    run, count = Run(problem), 0

    def rows(results: StepResults) -> Iterator[list[object]]:
        nonlocal count
        assert results.weight_history is not None
        if problem.rule.is_users_own:  # whose only c is what it did to the bias
            changes = np.diff(results.weight_history[:, :, -1], axis=0)
            moved = results.moved_units()
        else:
            changes, moved = results.changes, results.changes != 0
        answers = snapshot.last_model.answers(results.scores)
        for at in np.flatnonzero(moved.any(axis=1)).tolist():
            count += 1
            sample = int(results.samples[at])
            after = results.weight_history[at // batch + 1]
            where = [count, results.epoch, results.offset + at, sample]
            names = [classes[labels[sample]], classes[answers[at]]]
            for unit in np.flatnonzero(moved[at]).tolist():
                step = [results.scores[at, unit], changes[at, unit]]
                weights = [after[unit, -1], *after[unit, :shown]]
                yield [*where, *names, units[unit], *map(float, step + weights)]

    with _csv_rows(path, header) as write:
        run.listener = lambda results: write(rows(results))
        run.replay(snapshot, progress)
