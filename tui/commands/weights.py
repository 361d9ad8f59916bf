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
    picture_shape,
    voted_vectors,
    weight_pictures,
    weights_for,
)
from ...engine.storage.saved_run import DataUnavailable
from ...engine.storage.trained import load_classifier
from ...engine.training.steps import as_on_paper
from ..text.number_format import equation, numbers, signed
from ..text.tables import Table
from . import options
from .help import Command
from .output import note, progress_bar, say, say_json

_LISTED, _DRAWN = 10, 100
_VECTORS_LISTED, _MOST_COLUMNS = 100, 16


@click.command(
    cls=Command,
    examples=[
        "perceptron-tui weights digits --features pixels --of 3 --against 6",
        "perceptron-tui weights run.json --top 5",
    ],
    most_used="of against top learner label json",
)
@options.source_argument
@click.option("--of", metavar="CLASS", help="The class; by default each, or the positive one.")
@click.option("--against", metavar="CLASS", help="Take this class's weights from its.")
@click.option(
    "--top", type=click.IntRange(min=1), metavar="N", help="How many: 10, or 100 of a picture's."
)
@options.settings_flags
@options.table_flags
@options.json_flag
def weights(of: str | None, against: str | None, top: int | None, **flags: Any) -> None:
    """Show the inputs that speak most for a class.

    SOURCE is trained to the end first, unless it is a saved model. A voted perceptron lists its
    vectors with their votes, and --top keeps those with the most.
    """
    if against and not of:
        raise click.UsageError("--against goes with --of: name both classes.")
    with progress_bar() as progress:
        classifier = _trained(flags, progress)
    classes, encoder = classifier.classes, classifier.encoder
    label, rival = (
        None if e is None else class_named(classes, e, flags["source"]) for e in (of, against)
    )
    if label is not None and label == rival:
        raise click.UsageError("--of and --against name the same class.")
    by_unit = classifier.model.has_targets and label is None and rival is None
    classes = classifier.unit_names if by_unit else classes
    if classifier.model.voters:
        if of:
            raise click.UsageError("A vote lists whole vectors, so it takes no --of or --against.")
        _list_votes(classifier, top, flags["as_json"])
        return
    if not classifier.is_linear:
        raise InputError(NOT_LINEAR)
    every = range(len(classes))[0 if encoder.bag else -classifier.model.units :]
    labels = every if label is None else [label]
    is_drawn = bool(encoder.shape) and not flags["as_json"]
    note(
        ["The weights are on the scaled inputs, so they can be compared."]
        * (encoder.centre is not None)
    )
    documents, names = [], encoder.term_names()
    for each in labels:
        values = classifier.model.weights[each] if by_unit else weights_for(classifier, each, rival)
        values = weight_pictures(encoder, values[None]).ravel() if is_drawn else values
        strongest = np.argsort(-values, kind="stable")[
            : top or (_DRAWN if encoder.shape else _LISTED)
        ]
        title = f"For {classes[each]}" + (f" against {classes[rival]}" if rival is not None else "")
        if is_drawn:
            drawn = strongest[values[strongest] > 0]
            what = "pixels that it most wants inked" if encoder.sees_edges else "strongest weights"
            say(
                f"{title}, the {len(drawn)} {what}:",
                *_picture(values, drawn, picture_shape(encoder)),
            )
        elif not flags["as_json"]:
            say(
                f"{title}:",
                Table(
                    ["input", "weight"],
                    [[names[at], signed(float(values[at]))] for at in strongest],
                    1,
                ),
                "",
            )
        else:
            listed = [
                {"input": names[at], "index": at, "weight": values[at]} for at in strongest.tolist()
            ]
            documents.append(
                {
                    "class": classes[each],
                    "against": None if rival is None else classes[rival],
                    "strongest": listed,
                }
            )
    if flags["as_json"]:
        say_json(documents)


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
        say(
            "Each vector has a vote for every step that it lasted:",
            _votes_table(classifier, vectors),
        )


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


def _picture(values: Floats, strongest: Indices, shape: tuple[int, int]) -> list[str]:
    """Draw `#` for the stronger half, and `+` for the rest."""
    marks = np.full(len(values), ".")
    marks[strongest], marks[strongest[: (len(strongest) + 1) // 2]] = "+", "#"
    return [*map(" ".join, marks.reshape(shape)), ""]
