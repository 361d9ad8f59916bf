"""`perceptron-tui inspect` and `evaluate`: the commands that go over a dataset once."""

from typing import Any

import click
import numpy as np

from ...data.dataset import Dataset, Part
from ...data.text import counted
from ...engine.features.fitting import fit_encoder
from ...engine.settings import Settings
from ...engine.sources import read_source
from ...engine.storage.trained import is_shipped, load_classifier, with_training_record
from ...engine.training.metrics import Confusion
from ..text import tables, wording
from ..text.number_format import number, percent
from . import options
from .help import Command
from .output import note, progress_bar, say, say_json


@click.command(cls=Command, examples=["perceptron-tui inspect penguins.csv --drop year"])
@options.source_argument
@options.table_flags
@options.json_flag
def inspect(**flags: Any) -> None:
    """Show how a source is read, with every guess."""
    with progress_bar() as progress:
        dataset = read_source(flags["source"], options.read_options(flags), progress)
    width, counts = dataset.values.shape[1], dataset.class_counts()
    if dataset.bag:
        width = fit_encoder(dataset, np.arange(len(dataset)), Settings())[0].base_width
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
    rows = [[name, f"{n:,}", percent(n / max(len(dataset), 1))] for name, n in counts.items()]
    say("", tables.Table(["class", "samples", "share"], rows, 1))
    if dataset.columns and not dataset.bag:
        say("", _columns_table(dataset))
    if dataset.notes:
        say("", *(f"- {line}" for line in dataset.notes))


def _columns_table(dataset: Dataset, most: int = 64) -> tables.Table:
    rows = []
    for column, cells in zip(dataset.columns[:most], dataset.values.T, strict=False):
        known = cells[~np.isnan(cells)]
        holds = ", ".join(column.categories[:6]) + (", …" if len(column.categories) > 6 else "")
        if len(known) and not holds:
            holds = f"{number(known.min())} to {number(known.max())}"
        rows.append([column.name, holds, f"{len(cells) - len(known):,}"])
    if len(dataset.columns) > most:
        rows.append([f"and {len(dataset.columns) - most:,} more", "", ""])
    return tables.Table(["feature", "values", "missing"], rows, 2)


@click.command(cls=Command, examples=["perceptron-tui evaluate more.csv --model run.json"])
@options.source_argument
@options.model_flag
@options.table_flags
@options.json_flag
def evaluate(**flags: Any) -> None:
    """Measure a trained model on labelled data."""
    from ...engine.analysis.evaluation import evaluate as measure

    model, source = flags["model"], flags["source"]
    classifier = load_classifier(model)
    with progress_bar() as progress:
        classifier = with_training_record(classifier, model, source, progress)
        confusion, unseen, notes = measure(
            classifier, source, options.read_options(flags), progress
        )
    note(notes)
    if not flags["as_json"]:
        say(tables.confusion_table(confusion), "", wording.accuracy_sentence(confusion, "sample"))
        say(*_what_was_unseen(confusion, unseen))
        if unseen and not unseen.samples and model == source and is_shipped(model):
            note(["To measure it on held-out digits, run `perceptron-tui train digits`."])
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
            "trained_on": unseen and confusion.samples - unseen.samples,
            "unseen_samples": unseen and unseen.samples,
            "unseen_accuracy": unseen and unseen.accuracy,
        }
    )


def _what_was_unseen(every: Confusion, unseen: Confusion | None) -> list[str]:
    if unseen is None:
        return ["The model's file does not say what it trained on: these may be training samples."]
    if unseen.samples == every.samples:
        return ["The model trained on none of them."]
    if not unseen.samples:
        return ["The model trained on all of them, so this says nothing about unseen data."]
    return [
        f"The model trained on {every.samples - unseen.samples:,} of them.",
        "Unseen: " + wording.accuracy_sentence(unseen, "other sample"),
    ]
