"""`perceptron-tui classify` answers about new pictures and rows."""

import sys
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path
from typing import Any

import click

from ...data.dataset import Dataset
from ...data.errors import InputError
from ...data.files import display_name
from ...data.pictures.ascii import FULL_FROM
from ...data.pictures.image_reader import NO_PAPER
from ...data.read import read
from ...data.schema import Ink, ReadOptions
from ...engine.classifying.classifier import NO_NOTATION, Classifier
from ...engine.classifying.reading import cut_up
from ...engine.storage.trained import load_classifier
from . import options
from .answers import Answer, answers_table, read_pictures
from .help import command
from .output import note, progress_bar, say, say_json


@command(
    "classify",
    examples=[
        "perceptron-tui classify drawing.txt photo.jpg",
        "figlet -f banner 7 | perceptron-tui classify -",
        "perceptron-tui classify new-rows.csv --model run.json",
    ],
)
@click.argument(
    "files", nargs=-1, required=True, type=click.Path(readable=False), metavar="FILE..."
)
@options.model_flag
@options.table_flags
@options.json_flag
def main(files: Sequence[str], model: str, as_json: bool, **flags: Any) -> None:
    """Say what pictures, images or a table's rows are.

    `-` is standard input, and a folder stands for its files. A file that cannot be read is
    reported, and the rest are still answered.
    """
    classifier, answers, notes = load_classifier(model), [], []
    names, reading = list(_expanded(files)), options.read_options(flags)
    with progress_bar() as progress:
        for done, name in enumerate(names):
            progress("Reading", done, len(names))
            try:
                answers += _read(classifier, name, reading, notes)
            except InputError as error:
                answers.append(Answer(name, error=str(error)))
        read_pictures(classifier, answers)
    if as_json:
        say_json([answer.document(classifier) for answer in answers])
    elif not all(answer.error for answer in answers):
        say(answers_table(classifier, answers))
    errors = [f"Error: {answer.error}" for answer in answers if answer.error]
    note([*notes, *errors])
    sys.exit(1 if errors else 0)


def _expanded(names: Iterable[str]) -> Iterator[str]:
    for name in names:
        inside = sorted(Path(name).rglob("*")) if name != "-" and Path(name).is_dir() else []
        shown = [p for p in inside if not any(n[0] == "." for n in p.relative_to(name).parts)]
        yield from [str(path) for path in shown if path.is_file()] or [name]


def _read(
    classifier: Classifier, file: str, options: ReadOptions, notes: list[str]
) -> list[Answer]:
    name = display_name(Path(file))
    if file != "-" and Path(file).is_dir():
        raise InputError(f"{name}: this folder has no files.")
    dataset = read(Path(file), options, classifier.schema, needs_labels=False)
    notes += [f"{name}: {line}" for line in (*dataset.notes, *_remarks(classifier, dataset))]
    answers = [Answer(file, at, dataset.id_of(at)) for at in range(len(dataset))]
    if dataset.shape is None:
        for answer, scores in zip(answers, classifier.scores(dataset.values), strict=True):
            answer.scores = scores
        return answers
    ink = dataset.ink or Ink()
    origin = "art" if ink.is_drawn else "image" if ink.images else "bitmap"
    for at, answer in enumerate(answers):
        answer.pieces = cut_up(classifier, dataset.picture(at), name, origin)
    if dataset.ink and len(answers) == 1:  # the file is the picture
        answers[0].row = None
    return answers


def _remarks(classifier: Classifier, dataset: Dataset) -> Iterator[str]:
    if classifier.lacks_notation:
        yield NO_NOTATION
    if dataset.ink and dataset.ink.images == NO_PAPER != classifier.picture_ink.images:
        yield "no ink on paper was found in it, so the verdict means little."
    if classifier.encoder.features == "hashes" and 0 < dataset.values.max() < FULL_FROM:
        yield "it has only light ink, which this model does not see."
