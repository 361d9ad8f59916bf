"""`perceptron-tui classify`."""

import sys
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from pathlib import Path
from typing import Any

import click

from ...data.dataset import Picture, ReadOptions
from ...data.errors import InputError
from ...data.files import decode, display_name, read_bytes
from ...data.pictures.ascii import FULL, PictureReader, parse_picture
from ...data.pictures.image_reader import NO_PAPER
from ...data.pictures.images import is_image
from ...data.source import content_kind, read_dataset
from ...engine.model.classifier import Classifier
from ...engine.model.matching import Conventions
from ...engine.model.trained import load_classifier
from . import options
from .answers import Answer, answers_table, score_pictures
from .output import note, progress_bar, say, say_json


@click.command(
    epilog="""\b
Examples:
  perceptron-tui classify drawing.txt
  figlet -f banner 7 | perceptron-tui classify -
  perceptron-tui classify new-rows.csv --model run.json"""
)
@click.argument(
    "files", nargs=-1, required=True, type=click.Path(readable=False), metavar="FILE..."
)
@options.model_flag
@options.table_flags
@options.json_flag
def classify(files: Sequence[str], model: str, as_json: bool, **flags: Any) -> None:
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
        score_pictures(classifier, answers)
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
    encoder, name = classifier.encoder, display_name(Path(file))
    if file != "-" and Path(file).is_dir():
        raise InputError(f"{name}: this folder has no files.")
    content = read_bytes(Path(file))
    if encoder.shape is None:
        if is_image(content):
            raise InputError(f"{name}: this is an image, but the model reads rows of a table.")
        rows = Conventions.of_model(classifier).rows(content, name, options)
        notes += [f"{name}: {line}" for line in rows.notes]
        return [
            Answer(file, at, scores=row) for at, row in enumerate(classifier.scores(rows.values))
        ]
    if is_image(content):
        return [Answer(file, picture=_image(classifier, content, name, notes))]
    try:
        picture = parse_picture(decode(content, name), name, classifier.picture_ink)
    except InputError as not_a_picture:
        if content_kind(content, name) != "dataset":
            raise
        pictures, guesses = _many_pictures(classifier, file, content, options, not_a_picture)
        notes += guesses
        fitted = (classifier.fit_picture(each, name) for each in pictures)
        return [Answer(file, at, picture) for at, picture in enumerate(fitted)]
    if encoder.features == "hashes" and 0 < picture.max() < FULL:
        notes.append(f"{name}: it has only light ink, which this model does not see.")
    return [Answer(file, picture=classifier.fit_picture(picture, name))]


def _image(classifier: Classifier, content: bytes, name: str, notes: list[str]) -> Picture:
    reader, encoder = PictureReader(classifier.picture_ink), classifier.encoder
    reader.images.grid = encoder.shape if encoder.needs_grid else None
    picture = reader.read(content, name)
    if NO_PAPER in reader.images.styles_met and reader.images.style != NO_PAPER:
        notes.append(f"{name}: no ink on paper was found in it, so the verdict means little.")
    return picture


def _many_pictures(
    classifier: Classifier, file: str, content: bytes, options: ReadOptions, otherwise: InputError
) -> tuple[Iterable[Picture], Sequence[str]]:
    """A table of pixels, with or without labels, or a stacked or IDX file beside its labels."""
    shape, ink = classifier.encoder.shape, classifier.picture_ink
    assert shape is not None
    with suppress(InputError):
        rows = Conventions.of_model(classifier).rows(content, file, options)
        return rows.values.reshape(-1, *shape), rows.notes
    with suppress(InputError):
        if file != "-" and (dataset := read_dataset(Path(file), options, ink=ink)).shape:
            return dataset.values.reshape(-1, *dataset.shape), dataset.notes
    raise otherwise
