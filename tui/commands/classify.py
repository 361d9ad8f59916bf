"""`perceptron-tui classify`."""

import sys
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import click

from ...data.dataset import Floats, Picture, ReadOptions
from ...data.errors import InputError
from ...data.files import decode, display_name, read_bytes
from ...data.pictures.ascii import FULL, parse_picture
from ...data.text import printable
from ...engine.classifier import Classifier
from ...engine.trained import load_classifier
from ..tables import Table
from ..wording import signed
from . import options
from .output import note, progress_bar, say, say_json


@dataclass(eq=False)
class Answer:
    file: str
    row: int | None = None  # from 0, where a file holds many samples
    picture: Picture | None = None
    scores: Floats | None = None  # none for a blank picture
    error: str | None = None

    def document(self, classifier: Classifier) -> dict[str, object]:
        label = scores = None
        if self.scores is not None:
            label = classifier.classes[classifier.model.answer(self.scores)]
            scores = classifier.named_scores(self.scores)
        extras = {"row": self.row, "error": self.error}
        present = {name: value for name, value in extras.items() if value is not None}
        return {"file": self.file, "label": label, "scores": scores, **present}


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
    """Say what ASCII pictures, or a table's rows, are.

    `-` is standard input, and a folder stands for its files. A file that cannot be read is
    reported, and the rest are still answered.
    """
    classifier, answers, notes = load_classifier(model), [], []
    names = list(_expanded(files))
    with progress_bar() as progress:
        for done, name in enumerate(names):
            progress("Reading", done, len(names))
            try:
                answers += _read(classifier, name, options.read_options(flags), notes)
            except InputError as error:
                answers.append(Answer(name, error=str(error)))
        _score_pictures(classifier, answers)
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
    from ...data.source import content_kind

    encoder, name = classifier.encoder, display_name(Path(file))
    if file != "-" and Path(file).is_dir():
        raise InputError(f"{name}: this folder has no files.")
    content = read_bytes(Path(file))
    if encoder.shape is None:
        from ...data.tables.reader import read_rows

        rows = read_rows(
            content, name, encoder.columns, classifier.layout, options, classifier.classes
        )
        notes += rows.notes
        return [
            Answer(file, at, scores=row) for at, row in enumerate(classifier.scores(rows.values))
        ]
    try:
        text = decode(content, name)
        only_hashes = encoder.features == "hashes" and "#" in text  # else another ink stands for it
        picture = parse_picture(text, name, only_hash_is_full=only_hashes)
    except InputError as not_a_picture:
        if content_kind(content, name) != "dataset":
            raise
        pictures = _many_pictures(classifier, file, content, not_a_picture)
        fitted = (classifier.fit_picture(each, name) for each in pictures)
        return [Answer(file, at, picture) for at, picture in enumerate(fitted)]
    if encoder.features == "hashes" and 0 < picture.max() < FULL:
        notes.append(f"{name}: it has only light ink, which this model does not see.")
    return [Answer(file, picture=classifier.fit_picture(picture, name))]


def _many_pictures(
    classifier: Classifier, file: str, content: bytes, otherwise: InputError
) -> Iterable[Picture]:
    """A table of pixels, with or without labels, or a stacked or IDX file beside its labels."""
    from ...data.source import read_dataset
    from ...data.tables.reader import read_picture_rows

    shape = classifier.encoder.shape
    assert shape is not None
    with suppress(InputError):
        return read_picture_rows(content, file, shape, classifier.layout).values.reshape(-1, *shape)
    with suppress(InputError):
        if file != "-" and (dataset := read_dataset(Path(file))).shape:
            return dataset.values.reshape(-1, *dataset.shape)
    raise otherwise


def _score_pictures(classifier: Classifier, answers: Sequence[Answer]) -> None:
    inked = [(a, a.picture) for a in answers if a.picture is not None and a.picture.any()]
    scores = classifier.picture_scores([picture for _, picture in inked])
    for (answer, _), row in zip(inked, scores, strict=True):
        answer.scores = row


def classify_pictures(classifier: Classifier, named: Iterable[tuple[str, Picture]]) -> list[Answer]:
    answers = []
    for name, picture in named:
        try:
            answers.append(Answer(name, picture=classifier.fit_picture(picture, name)))
        except InputError as error:
            answers.append(Answer(name, error=str(error)))
    _score_pictures(classifier, answers)
    return answers


def answers_table(classifier: Classifier, answers: Sequence[Answer]) -> Table:
    has_rows, has_rivals = any(a.row is not None for a in answers), classifier.model.units > 1
    rows = []
    for answer in answers:
        cells = ["unreadable" if answer.error else "blank: no verdict", "", ""]
        if (scores := answer.scores) is not None:
            cells[:2] = classifier.verdict(classifier.model.answer(scores)), signed(scores.max())
            if has_rivals:
                second = int((-scores).argsort(kind="stable")[1])
                cells[2] = f"{classifier.classes[second]} at {signed(scores[second])}"
        row = ["" if answer.row is None else str(answer.row)] if has_rows else []
        rows.append([printable(answer.file), *row, *cells[: 2 + has_rivals]])
    header = [
        "file",
        *(["row"] if has_rows else []),
        "verdict",
        "score",
        *(["runner-up"] if has_rivals else []),
    ]
    return Table(header, rows, 2 + has_rows)
