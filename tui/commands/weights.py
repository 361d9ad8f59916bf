"""`perceptron-tui weights`."""

from typing import Any

import click
import numpy as np

from ...data.dataset import Floats, Indices
from ...data.progress import Progress
from ...data.read import NotADataset
from ...data.split import class_named
from ...engine.classifying.classifier import Classifier
from ...engine.classifying.explain import picture_shape, weight_pictures
from ...engine.classifying.strongest import check_has_weights, weights_for
from ...engine.storage.saved_run import DataUnavailable
from ...engine.storage.trained import load_classifier
from ..text.tables import Table
from ..text.wording import signed
from . import options
from .output import note, progress_bar, say, say_json

_LISTED, _DRAWN = 10, 100


@click.command(
    epilog="""\b
Examples:
  perceptron-tui weights digits --features pixels --of 3 --against 6
  perceptron-tui weights run.json --top 5"""
)
@options.source_argument
@click.option("--of", metavar="CLASS", help="The class; by default each, or the positive one.")
@click.option("--against", metavar="CLASS", help="Take this class's weights from its.")
@click.option("--top", type=click.IntRange(min=1), help="How many: 10, or 100 of a picture's.")
@options.settings_flags
@options.table_flags
@options.json_flag
def weights(of: str | None, against: str | None, top: int | None, **flags: Any) -> None:
    """Show the inputs that speak most for a class.

    SOURCE is trained to the end first, unless it is a saved model.
    """
    if against and not of:
        raise click.UsageError("--against goes with --of: name both classes.")
    with progress_bar() as progress:
        classifier = _trained(flags, progress)
    check_has_weights(classifier)
    classes, encoder = classifier.classes, classifier.encoder
    label, rival = (
        None if e is None else class_named(classes, e, flags["source"]) for e in (of, against)
    )
    if label is not None and label == rival:
        raise click.UsageError("--of and --against name the same class.")
    by_unit = classifier.model.has_targets and label is None and rival is None
    classes = classifier.unit_names if by_unit else classes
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
    """`#` for the stronger half, and `+` for the rest."""
    marks = np.full(len(values), ".")
    marks[strongest], marks[strongest[: (len(strongest) + 1) // 2]] = "+", "#"
    return [*map(" ".join, marks.reshape(shape)), ""]
