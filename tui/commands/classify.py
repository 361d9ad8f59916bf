"""`perceptron-tui classify`."""

import sys
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from pathlib import Path
from typing import Any

import click

from ...data.dataset import Picture, ReadOptions
from ...data.errors import InputError
from ...data.files import display_name, read_bytes
from ...data.pictures.ascii import FULL_FROM, PictureReader
from ...data.pictures.image_reader import NO_PAPER
from ...data.pictures.images import is_image
from ...data.pictures.several import find_several
from ...data.pictures.shape_flag import parse_shape
from ...data.pictures.telling import art_text, pair_with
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
  perceptron-tui classify drawing.txt photo.jpg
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
    reader = PictureReader(classifier.picture_ink)
    reader.images.grid = encoder.shape if encoder.needs_grid else None
    if pair_with(Path(file), content):
        dataset = read_dataset(Path(file), options, ink=reader.ink)
        notes += dataset.notes
        return _numbered(classifier, file, map(dataset.picture, range(len(dataset))))
    shape = parse_shape(options.shape) if options.shape else None
    text = None if options.label or options.header else art_text(content, name)
    if several := text and find_several(text, name, reader, shape, encoder.shape):
        notes.append(f"{name}: {several.note}")
        return _numbered(classifier, file, several.pictures)
    try:
        picture = reader.read(content, name)
        if picture.shape != shape:
            _refuse_rows_of_bits(picture, content, name)
    except InputError as not_a_picture:
        if content_kind(content, name) != "dataset":
            raise
        like = replace(Conventions.of_model(classifier), shape=shape or encoder.shape)
        try:
            rows = like.rows(content, name, options)
        except InputError:
            if shape:
                raise
            return _numbered(classifier, file, _of_other_size(file, options, notes, not_a_picture))
        notes += rows.notes
        return _numbered(classifier, file, rows.values.reshape(-1, *(shape or encoder.shape)))
    notes += [f"{name}: {line}" for line in _remarks(classifier, reader, picture)]
    return [Answer(file, picture=classifier.fit_picture(picture, name))]


def _refuse_rows_of_bits(picture: Picture, content: bytes, name: str) -> None:
    """A low, wide grid of separated bits is likelier a picture in each row than one in all."""
    rows, columns = picture.shape
    if columns >= max(15, 2.5 * rows) and content_kind(content, name) == "dataset":
        raise InputError(
            f"{name}: if each of its rows of {columns} values is a picture, give its size with "
            f"--shape ROWSxCOLUMNS. If it is all one picture, give --shape {rows}x{columns}."
        )


def _numbered(classifier: Classifier, file: str, pictures: Iterable[Picture]) -> list[Answer]:
    fitted = (classifier.fit_picture(each, display_name(Path(file))) for each in pictures)
    return [Answer(file, at, picture) for at, picture in enumerate(fitted)]


def _remarks(classifier: Classifier, reader: PictureReader, picture: Picture) -> Iterator[str]:
    yield from reader.title_notes()
    if NO_PAPER in reader.images.styles_met and reader.images.style != NO_PAPER:
        yield "no ink on paper was found in it, so the verdict means little."
    if classifier.encoder.features == "hashes" and 0 < picture.max() < FULL_FROM:
        yield "it has only light ink, which this model does not see."


def _of_other_size(
    file: str, options: ReadOptions, notes: list[str], otherwise: InputError
) -> Iterable[Picture]:
    """A labelled table of pixels that are not on the model's grid."""
    with suppress(InputError):
        if file != "-" and (dataset := read_dataset(Path(file), options)).shape:
            notes += dataset.notes
            return dataset.values.reshape(-1, *dataset.shape)
    raise otherwise
