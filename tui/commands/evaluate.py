"""`perceptron-tui evaluate` measures a trained model on labelled data."""

from typing import Any

from ...engine.analysis.evaluation import evaluate
from ...engine.storage.trained import is_shipped, load_classifier, with_training_record
from ...engine.training.metrics import Confusion
from ..text import tables, wording
from . import options
from .help import command
from .output import note, progress_bar, say, say_json


@command("evaluate", examples=["perceptron-tui evaluate more.csv --model run.json"])
@options.source_argument
@options.model_flag
@options.table_flags
@options.json_flag
def main(**flags: Any) -> None:
    """Measure a trained model on labelled data."""
    model, source = flags["model"], flags["source"]
    classifier = load_classifier(model)
    with progress_bar() as progress:
        classifier = with_training_record(classifier, model, source, progress)
        reading = options.read_options(flags)
        confusion, unseen, notes = evaluate(classifier, source, reading, progress)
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
