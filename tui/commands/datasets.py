"""`perceptron-tui inspect` and `evaluate`: the commands that go over a dataset once."""

from typing import Any

import click
import numpy as np

from ...data.dataset import Dataset, Part
from ...data.text import counted
from ...engine.sources import read_source
from ...engine.trained import load_classifier
from .. import tables, wording
from . import options
from .output import note, progress_bar, say, say_json


@click.command(epilog="\b\nExample:\n  perceptron-tui inspect penguins.csv --drop year")
@options.source_argument
@options.table_flags
@options.json_flag
def inspect(**flags: Any) -> None:
    """Show how a source is read, with every guess."""
    with progress_bar() as progress:
        dataset = read_source(flags["source"], options.read_options(flags), progress)
    width, counts = dataset.values.shape[1], dataset.class_counts()
    sizes = np.bincount(np.zeros(0, int) if dataset.parts is None else dataset.parts, minlength=3)
    parts = {wording.PART_NAMES[part]: int(sizes[part]) for part in Part if sizes[part]}
    if flags["as_json"]:
        say_json(
            {
                "samples": len(dataset),
                "features": width,
                "classes": counts,
                "shape": dataset.shape,
                "columns": [column.name for column in dataset.columns] or None,
                "label": dataset.layout and dataset.layout.label,
                "parts": parts or None,
                "notes": dataset.notes,
            }
        )
        return
    each = "{} x {} pixels".format(*dataset.shape) if dataset.shape else counted(width, "feature")
    say(f"{dataset.name}: {counted(len(dataset), 'sample')} of {each}")
    if parts:
        say("Its own split: " + ", ".join(f"{size:,} {name}" for name, size in parts.items()))
    rows = [[name, f"{n:,}", wording.percent(n / len(dataset))] for name, n in counts.items()]
    say("", tables.Table(["class", "samples", "share"], rows, 1))
    if dataset.columns:
        say("", _columns_table(dataset))
    if dataset.notes:
        say("", *(f"- {line}" for line in dataset.notes))


def _columns_table(dataset: Dataset, most: int = 64) -> tables.Table:
    rows = []
    for column, cells in zip(dataset.columns[:most], dataset.values.T, strict=False):
        known = cells[~np.isnan(cells)]
        holds = ", ".join(column.categories[:6]) + (", …" if len(column.categories) > 6 else "")
        if len(known) and not holds:
            holds = f"{wording.number(known.min())} to {wording.number(known.max())}"
        rows.append([column.name, holds, f"{len(cells) - len(known):,}"])
    if len(dataset.columns) > most:
        rows.append([f"and {len(dataset.columns) - most:,} more", "", ""])
    return tables.Table(["feature", "values", "missing"], rows, 2)


@click.command(epilog="\b\nExample:\n  perceptron-tui evaluate more.csv --model run.json")
@options.source_argument
@options.model_flag
@options.table_flags
@options.json_flag
def evaluate(**flags: Any) -> None:
    """Measure a trained model on labelled data."""
    from ...engine.evaluation import evaluate as measure

    classifier = load_classifier(flags["model"])
    with progress_bar() as progress:
        confusion, notes = measure(
            classifier, flags["source"], options.read_options(flags), progress
        )
    note(notes)
    if not flags["as_json"]:
        say(tables.confusion_table(confusion), "", wording.accuracy_sentence(confusion, "sample"))
        return
    labels = range(len(confusion.classes))
    say_json(
        {
            "samples": confusion.samples,
            "accuracy": confusion.accuracy,
            "baseline_accuracy": confusion.baseline,
            "classes": confusion.classes,
            "confusion": confusion.counts.tolist(),
            "precision": [confusion.precision(label) for label in labels],
            "recall": [confusion.recall(label) for label in labels],
        }
    )
