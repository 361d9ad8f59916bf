"""`perceptron-tui train` runs to the end, saves what is asked for, and prints the result."""

from dataclasses import asdict
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from ...data.dataset import Part
from ...data.errors import InputError
from ...data.progress import Progress
from ...engine.plots.views import MOVING_SUFFIX, RUN_VIEWS, STILL_SUFFIXES, either
from ...engine.separability.sizes import is_slow_to_prove
from ...engine.training.divergence import ending
from ...engine.training.run import Run
from ...engine.training.snapshot import Snapshot
from ..state.files.destination import check_destination
from ..text import tables, wording
from . import options
from .help import command
from .output import note, progress_bar, say, say_json

if TYPE_CHECKING:
    from ..state.files.saving import Format
    from .answers import Answer

_EXPORTS = ("history", "predictions", "trace", "report", "python")
_TRY_SEPARABLE = "To tell `needs longer` from `never will`, run `perceptron-tui separable` on it."


@command(
    "train",
    examples=[
        "perceptron-tui train eight",
        "perceptron-tui train and --textbook",
        "perceptron-tui train my.csv --label species --save run.json",
        "perceptron-tui train parity --learner mlp",
        "perceptron-tui train blobs --figure blobs.gif",
        "perceptron-tui train run.json --epochs 500 --save longer.json",
    ],
    most_used="textbook learner rate epochs seed label test save figure json",
)
@options.source_argument
@options.settings_flags
@options.table_flags
@options.test_flag
@options.data_flag
@options.file_flag("--save", "Save the run as .json, or only its weights as .csv.")
@options.file_flag("--history", "The epoch table, as CSV.")
@options.file_flag("--predictions", "Each sample's answer and scores, as CSV.")
@options.file_flag("--trace", "Every update, as CSV.")
@options.file_flag("--report", "A report, as Markdown or .html.")
@options.file_flag("--python", "The model, as a standalone Python file.")
@options.file_flag("--figure", f"A figure, as {either([*STILL_SUFFIXES, MOVING_SUFFIX])}.")
@options.flag("--view", "NAME", f"Which figure: {either(list(RUN_VIEWS))}.")
@options.json_flag
def main(**flags: Any) -> None:
    """Train to the end, and print each epoch.

    SOURCE is an experiment such as eight, xor or moons, a file or folder of data, or a saved run
    to carry on. `perceptron-tui --help` lists the experiments.
    """
    source, outputs = options.source_of(flags), _outputs(flags)
    with progress_bar() as progress:
        run = _run_or_its_record(flags, progress)
        options.check_has_samples(run.problem)
        for format, path in outputs.items():
            check_destination(path, [*source.paths, *run.problem.paths], format.suffixes)
            format.check(run.problem)
        size, epochs = len(run.problem.train), run.problem.settings.epochs
        run.finish(
            lambda task, done, total: progress(
                task, run.epoch * size + size * done // (total or 1), epochs * size
            )
        )
        snapshot = run.snapshot()

    note(options.notes_on(run, flags))
    try:  # the files come first, since whatever reads the output may stop listening
        for format, path in outputs.items():
            with progress_bar() as progress:
                format.write(run, path, progress)
            is_stale = snapshot.stop == "diverged"
            note([f"Saved {path}{', as it was before the overflow' if is_stale else ''}."])
    finally:
        if flags["as_json"]:
            say_json(_document(snapshot) | {"notes": [*snapshot.dataset.notes, *run.remarks]})
        else:
            _print(snapshot)


def _outputs(flags: options.Flags) -> dict["Format", Path]:
    """List the files to write. A run that saves nothing does not import their writers."""
    figure, saved = options.figure_path(flags), flags["save"]
    exports = {name: flags[name] for name in _EXPORTS if flags[name]}
    if not (exports or saved or figure):
        return {}
    from ..state.files.saving import FORMATS, figure_format

    outputs = {FORMATS[name]: path for name, path in exports.items()}
    if saved:
        outputs[FORMATS["weights" if saved.suffix.lower() == ".csv" else "run"]] = saved
    if figure:
        outputs[figure_format(figure, flags["view"])] = figure
    if len({path.resolve() for path in outputs.values()}) < len(outputs):
        raise click.UsageError("Two of the files to write have the same name.")
    return outputs


def _run_or_its_record(flags: options.Flags, progress: Progress) -> Run:
    """A saved run without its data cannot train, but still shows its epochs and weights."""
    try:
        return options.run_of(flags, progress)
    except InputError as error:
        from ...engine.storage.saved_run import DataUnavailable

        if isinstance(error, DataUnavailable) and not flags["as_json"]:
            snapshot = error.saved.snapshot()
            if snapshot.epoch:
                say(tables.epoch_table(snapshot), "")
            if tables.has_few_weights(snapshot):
                say(tables.weights_table(snapshot), "")
        raise


def _unlabelled(snapshot: Snapshot) -> list["Answer"]:
    """Classify the pictures that came with the source, but without a label."""
    if snapshot.stop == "diverged" or not snapshot.dataset.unlabelled:
        return []
    from .answers import classify_pictures

    return classify_pictures(snapshot.classifier, snapshot.dataset.unlabelled)


def _print(snapshot: Snapshot) -> None:
    say(wording.data_summary(snapshot.problem), wording.settings_summary(snapshot.problem))
    say(*wording.rule_summary(snapshot.problem), "")
    if snapshot.epoch:
        say(tables.epoch_table(snapshot), "")
    if 0 < snapshot.epoch <= 20:
        say("Mistakes by epoch: " + " ".join(str(row.mistakes) for row in snapshot.done))
    if snapshot.stop != "diverged" and tables.has_few_weights(snapshot):
        say(tables.weights_table(snapshot), "")
    say(wording.updates_sentence(snapshot), *wording.outcome(snapshot))
    if answers := _unlabelled(snapshot):
        from .answers import answers_table

        say("", answers_table(snapshot.classifier, answers))
        note(answer.error for answer in answers if answer.error)
    if wording.is_stuck(snapshot) and not is_slow_to_prove(snapshot.problem):
        note([_TRY_SEPARABLE])


def _document(snapshot: Snapshot) -> dict[str, object]:
    problem, classifier = snapshot.problem, snapshot.classifier
    is_sound = snapshot.stop != "diverged"
    is_one_unit = is_sound and problem.units == 1 and problem.rule.is_linear
    is_one_unit = is_one_unit and not classifier.model.voters
    weights, bias = classifier.in_file_units() if is_one_unit else (None, None)
    every = snapshot.all_inputs if is_sound else None
    tests = len(problem.split.members[Part.TEST])
    judged_by = Part.TEST if tests else problem.split.final_part or Part.TRAIN
    accuracies = {
        f"{name}_accuracy": snapshot.confusion(part).accuracy if is_sound else None
        for part, name in wording.PART_NAMES.items()
    }
    return {
        "epochs": [asdict(row) for row in snapshot.done],
        "updates": snapshot.updates,
        "stop": ending(snapshot),
        "reason": wording.stop_reason(snapshot),
        **accuracies,
        "test_trained_on": tests - len(problem.split.unseen_tests) if tests else None,
        "unseen_test_accuracy": snapshot.unseen_tests.accuracy if is_sound else None,
        "baseline_accuracy": snapshot.confusion(judged_by).baseline,
        "all_inputs_accuracy": every and every.accuracy,
        "never_seen_inputs": every and every.never_seen,
        "never_seen_accuracy": every and every.never_seen_accuracy,
        "classes": classifier.classes,
        "inputs": problem.encoder.term_names() if is_one_unit else None,
        "bias": None if bias is None else float(bias[0]),
        "weights": None if weights is None else weights[0].tolist(),
        "unlabelled": [answer.document(classifier) for answer in _unlabelled(snapshot)],
        "settings": asdict(problem.settings) | {"rate": problem.rate},
    }
