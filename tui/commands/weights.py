"""`perceptron-tui weights` shows what a model has learned."""

from typing import Any

import click
import numpy as np

from ...data.dataset import Floats, Indices
from ...data.errors import InputError
from ...data.progress import Progress
from ...data.read import NotADataset
from ...data.split import class_named
from ...data.text import counted
from ...engine.analysis.all_steps import MAX_NUMBERS
from ...engine.classifying.classifier import NOT_LINEAR, Classifier
from ...engine.classifying.explain import (
    VotedVector,
    voted_vectors,
    weight_pictures,
    weights_for,
)
from ...engine.features.encoder import Encoder
from ...engine.storage.saved_run import DataUnavailable
from ...engine.storage.trained import load_classifier
from ...engine.training.steps import as_on_paper
from ..text.number_format import equation, numbers, signed
from ..text.tables import Table
from . import options
from .help import command
from .output import note, progress_bar, say, say_json

_LISTED, _DRAWN = 10, 100
_VECTORS_LISTED, _MOST_COLUMNS = 100, 16


@command(
    "weights",
    examples=[
        "perceptron-tui weights digits --features pixels --of 3 --against 6",
        "perceptron-tui weights run.json --top 5",
    ],
    most_used="of against top learner label json",
)
@options.source_argument
@options.flag("--of", "CLASS", "The class; by default each, or the positive one.")
@options.flag("--against", "CLASS", "A rival class, whose weights are subtracted.")
@options.count_flag("--top", "How many: 10, or 100 of a picture's.")
@options.settings_flags
@options.table_flags
@options.json_flag
def main(of: str | None, against: str | None, top: int | None, **flags: Any) -> None:
    """Show the inputs that speak most for a class.

    SOURCE is trained to the end first, unless it is a saved model. A voted perceptron lists its
    vectors with their votes, and --top keeps those with the most.
    """
    if against and not of:
        raise click.UsageError("--against goes with --of: name both classes.")
    with progress_bar() as progress:
        classifier = _trained(flags, progress)
    label, rival = (
        None if name is None else class_named(classifier.classes, name, flags["source"])
        for name in (of, against)
    )
    if label is not None and label == rival:
        raise click.UsageError("--of and --against name the same class.")
    if not classifier.model.voters:
        _list_weights(classifier, label, rival, top, flags["as_json"])
    elif of:
        raise click.UsageError("A vote lists whole vectors, so it takes no --of or --against.")
    else:
        _list_votes(classifier, top, flags["as_json"])


def _weights_by_class(
    classifier: Classifier, label: int | None, rival: int | None
) -> list[tuple[str, Floats]]:
    """Take the class that was asked for, or else each unit. Words are listed for every class."""
    classes, model = classifier.classes, classifier.model
    if not classifier.is_linear:
        raise InputError(NOT_LINEAR)
    if model.has_targets and label is None and rival is None:
        return list(zip(classifier.unit_names, model.weights, strict=True))
    every = range(len(classes))[0 if classifier.encoder.bag else -model.units :]
    labels = every if label is None else [label]
    return [(classes[each], weights_for(classifier, each, rival)) for each in labels]


def _list_weights(
    classifier: Classifier, label: int | None, rival: int | None, top: int | None, as_json: bool
) -> None:
    encoder, by_class = classifier.encoder, _weights_by_class(classifier, label, rival)
    against = None if rival is None else classifier.classes[rival]
    most = top or (_DRAWN if encoder.shape else _LISTED)
    if encoder.centre is not None:
        note(["The weights are on the scaled inputs, so they can be compared."])
    documents, inputs = [], encoder.term_names()
    for name, values in by_class:
        title = f"For {name}" + ("" if against is None else f" against {against}")
        strongest = _largest(values, most).tolist()
        if as_json:
            listed = [{"input": inputs[at], "index": at, "weight": values[at]} for at in strongest]
            documents.append({"class": name, "against": against, "strongest": listed})
        elif encoder.shape:
            say(*_picture(encoder, values, most, title), "")
        else:
            rows = [[inputs[at], signed(float(values[at]))] for at in strongest]
            say(f"{title}:", Table(["input", "weight"], rows, 1), "")
    if as_json:
        say_json(documents)


def _largest(values: Floats, count: int) -> Indices:
    return np.argsort(-values, kind="stable")[:count]


def _picture(encoder: Encoder, weights: Floats, most: int, title: str) -> list[str]:
    """Draw the largest positive weights: `#` for the stronger half, and `+` for the rest."""
    (picture,) = weight_pictures(encoder, weights[None])
    drawn = [at for at in _largest(picture.ravel(), most) if picture.flat[at] > 0]
    marks = np.full(picture.shape, ".")
    marks.flat[drawn] = "+"
    marks.flat[drawn[: (len(drawn) + 1) // 2]] = "#"
    what = "pixels that it most wants inked" if encoder.sees_edges else "strongest weights"
    return [f"{title}, the {len(drawn)} {what}:", *map(" ".join, marks)]


def _list_votes(classifier: Classifier, top: int | None, as_json: bool) -> None:
    every, model = voted_vectors(classifier.model), classifier.model
    most = top or (len(every) if as_json else _VECTORS_LISTED)
    strongest = sorted(every, key=lambda vector: -vector.votes)[:most]
    vectors = sorted(strongest, key=lambda vector: vector.number)
    if len(vectors) * model.weights.size > MAX_NUMBERS:
        raise InputError(
            f"These vectors come to over {MAX_NUMBERS:,} numbers, which is the limit. "
            "Ask for fewer with --top."
        )
    if classifier.encoder.centre is not None:
        note(["The weights are on the scaled inputs."])
    if len(vectors) < len(every):
        note([f"Of {counted(len(every), 'vector')}, these have the most votes (see --top)."])
    if as_json:
        say_json([_vote_document(vector) for vector in vectors])
    else:
        say("Each vector has a vote for every step that it lasted:")
        say(_votes_table(classifier, vectors))


def _vote_document(vector: VotedVector) -> dict[str, object]:
    values = as_on_paper(vector.with_bias)
    unit = 0 if len(values) == 1 else slice(None)
    return {
        "vector": vector.number,
        "votes": vector.votes,
        "weights": values[unit, :-1].tolist(),
        "bias": values[unit, -1].tolist(),
    }


def _votes_table(classifier: Classifier, vectors: list[VotedVector]) -> Table:
    """Give each unit of each vector a row. Too many weights for columns become a short equation."""
    names, has_units = classifier.encoder.input_names(), classifier.model.units > 1
    is_wide, rows = len(names) > _MOST_COLUMNS, []
    for vector in vectors:
        for unit, values in zip(classifier.unit_names, vector.with_bias, strict=True):
            if is_wide:
                cells = [equation(values[:-1], values[-1], names, most=4)]
            else:
                cells = numbers(as_on_paper(values), 6)
            rows.append([str(vector.number), str(vector.votes), *[unit] * has_units, *cells])
    titles = ["w·x + b"] if is_wide else [*names, "bias"]
    return Table(["vector", "votes", *["unit"] * has_units, *titles], rows)


def _trained(flags: options.Flags, progress: Progress) -> Classifier:
    try:
        run = options.run_of(flags, progress)
    except DataUnavailable as error:
        return error.saved.classifier
    except NotADataset:
        return load_classifier(flags["source"])
    note(options.notes_on(run, flags))
    return (run if run.history else run.finish(progress)).snapshot().classifier
