"""A weights.csv holds a bias and weights alone, so only the simplest models can be saved as one."""

from contextlib import suppress
from dataclasses import replace
from pathlib import Path

import numpy as np

from ...data.classic import (
    CLASSIC_CLASSES,
    CLASSIC_SHAPE,
    parse_weights,
    weights_text,
    write_weights,
)
from ...data.dataset import Floats
from ...data.errors import InputError
from ...data.progress import Progress, silent
from ...data.schema import Layout, numbered_columns
from ...data.split import class_for
from ..classifying.classifier import Classifier
from ..classifying.matching import SIDES, read_like, side_names
from ..features.encoder import Encoder
from ..model.model import Model
from ..training.problem import Problem
from ..training.snapshot import Snapshot


def from_weights(bias: float, weights: Floats) -> Classifier:
    model = Model(weights[None], np.array([bias]), tolerance=1e-12 * np.abs(weights).max(initial=0))
    if len(weights) == CLASSIC_SHAPE[0] * CLASSIC_SHAPE[1]:
        return Classifier(Encoder(shape=CLASSIC_SHAPE, features="hashes"), model, CLASSIC_CLASSES)
    columns = numbered_columns(len(weights))
    by_position = Layout((*(each.name for each in columns), "label"), (), False, "label", ())
    return Classifier(Encoder(columns), model, SIDES, by_position, has_class_names=False)


def check_one_unit(problem: Problem) -> None:
    """Refuse what can be told before training. `export_weights` makes the remaining checks."""
    encoder = problem.encoder
    if problem.units > 1 or not problem.rule.is_linear or problem.settings.keep == "vote":
        cause = "one unit, for two classes"
    elif encoder.shape and (encoder.features != "hashes" or encoder.shape != CLASSIC_SHAPE):
        cause = "no picture model but the classic 8-detector"
    elif encoder.is_bipolar:
        cause = "nothing to turn 0 into -1 with"
    elif not _keeps_its_classes(problem):
        cause = "no class names, and would be read back with the wrong ones"
    elif encoder.extra != "none" or any(
        column.categories or column.bag for column in encoder.columns
    ):
        cause = "one weight for each column of numbers"
    elif any(column.decimal == "," or any(column.units or ()) for column in encoder.columns):
        cause = "no units and no decimal comma, so new rows would be read another way"
    else:
        return
    raise _refusal(cause)


def _refusal(cause: str) -> InputError:
    return InputError(f"A weights.csv holds {cause}. Save this model as a run file (.json).")


def _keeps_its_classes(problem: Problem) -> bool:
    classes = problem.dataset.classes
    if problem.encoder.shape:
        return classes == CLASSIC_CLASSES
    with suppress(InputError):
        return side_names(problem.document.original.classes, "") == classes
    return False


def export_weights(snapshot: Snapshot, path: Path, progress: Progress = silent) -> None:
    """Write the bias and weights, once they have been read back and have given the same answers."""
    problem, dataset = snapshot.problem, snapshot.dataset
    check_one_unit(problem)
    weights, bias = snapshot.classifier.in_file_units()
    saved = float(bias[0]), weights[0]
    copy = from_weights(*parse_weights(weights_text(*saved), "weights.csv"))
    if (copy.encoder.shape, len(copy.encoder.columns)) != (dataset.shape, len(dataset.columns)):
        raise _refusal("the 8-detector's pictures where it has this many weights")
    if np.isnan(dataset.values).any():
        raise _refusal("nothing to fill missing values with")
    if not np.array_equal(copy.model.answers(copy.scores(dataset.values)), snapshot.answers):
        raise _refusal("no rule for ties: read back they are negative, which would change answers")
    if dataset.layout and not _finds_its_columns(copy, problem, progress):
        raise _refusal("no column names, and would not find the columns of this table")
    write_weights(path, *saved)


def _finds_its_columns(copy: Classifier, problem: Problem, progress: Progress) -> bool:
    source, original, layout = problem.source, problem.document.original, problem.dataset.layout
    assert layout is not None
    if source.name == "-" or not Path(source.name).is_file():  # it cannot be read again
        return not layout.left_out and layout.names[-1] == layout.label
    # Nothing will tell a later command which columns were picked.
    options = replace(source.options, label=None, drop=(), use=())
    with suppress(InputError):
        again = read_like(source.name, copy.schema, options, progress)
        names = [class_for(original.classes, name) for name in again.classes]
        return np.array_equal(again.values, original.values[: len(again)]) and np.array_equal(
            np.array(names)[again.labels], original.labels[: len(again)]
        )
    return False
