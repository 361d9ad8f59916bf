"""`perceptron-tui separable` proves whether a plane can split the classes."""

from collections.abc import Mapping
from typing import Any

from ...data.progress import Progress
from ...engine.separability.certificates import Separator, Witness
from ...engine.separability.proof import Proof, held_bias, prove
from ...engine.separability.sizes import is_slow_to_prove
from ...engine.settings import Settings
from ...engine.sources import Source
from ...engine.training.loading import load
from ...engine.training.problem import Problem
from ...engine.training.run import Run
from ...engine.training.snapshot import Snapshot
from ..text.proof_wording import SLOW, explanation, headline
from . import options
from .help import command
from .output import native_output_discarded, note, progress_bar, say, say_json


@command(
    "separable",
    examples=[
        "perceptron-tui separable parity",
        "perceptron-tui separable xor --learner kernel",
        "perceptron-tui separable iris.csv --positive setosa",
    ],
    most_used="learner bias classes positive label json",
)
@options.source_argument
@options.settings_flags
@options.table_flags
@options.json_flag
def main(**flags: Any) -> None:
    """Prove whether a plane can split the classes.

    The plane is the model's own: it has the bias that --bias allows, and with --learner kernel it
    lies in the kernel's space. It is asked of an experiment's training samples, or of all of a
    file's. If the bias is not learned, scaling moves the origin, so the file is then split and
    scaled as train does it. With more than two classes, each is set against the rest.
    """
    source, changes = options.source_of(flags), options.changes_of(flags)
    with progress_bar() as progress:
        problem = _problem_in_question(source, changes, progress)
        note([SLOW] if is_slow_to_prove(problem) else [])
        with native_output_discarded():
            proofs = prove(problem, progress)
        snapshot = _run_to_compare(problem, proofs, progress)
    note(problem.dataset.notes)
    if flags["as_json"]:
        say_json(_document(snapshot, proofs))
        return
    if snapshot.epoch and not source.experiment and problem.settings.validation == 0:
        unscaled = ", unscaled" if problem.encoder.centre is None else ""
        note([f"The run below is on all the samples{unscaled}: train may count differently."])
    for position, proof in enumerate(proofs):
        say(*([""] if position else []), headline(snapshot, proof), *explanation(snapshot, proof))


def _problem_in_question(
    source: Source, changes: Mapping[str, object], progress: Progress
) -> Problem:
    """Take all of a file's samples as they stand, unless that would make it another model."""
    asked, all_samples = Settings().changed(changes), {"validation": 0, "keep": "last"}
    if source.experiment:
        return load(source, changes, progress)
    if asked.rule.has_kernel:
        return load(source, {**all_samples, **changes}, progress)
    if held_bias(asked) is not None:
        problem = load(source, changes, progress)
        if problem.encoder.centre is not None:  # the origin is the mean of the training samples
            return problem
        return problem.with_settings(problem.settings.changed({**all_samples, **changes}), progress)
    problem = load(source, {"scale": "none", **all_samples, **changes}, progress)
    if problem.encoder.needs_grid or "features" in changes:
        return problem
    return problem.with_settings(problem.settings.changed({"features": "pixels"}), progress)


def _run_to_compare(problem: Problem, proofs: list[Proof], progress: Progress) -> Snapshot:
    """A run's own count of mistakes is only of interest beside a separating plane."""
    run = Run(problem)
    if problem.units == 1 and proofs[0].is_separable:
        run.finish(progress)
    return run.snapshot()


def _document(snapshot: Snapshot, proofs: list[Proof]) -> dict[str, object]:
    problem = snapshot.problem
    nothing = dict.fromkeys(
        ["weights", "alphas", "bias", "margin", "mistake_bound", "mistakes", "witness"]
    )
    question = {
        "space": "kernel" if problem.encoder.kernel else "inputs",
        "held_bias": held_bias(problem.settings),
        "scaled": problem.encoder.centre is not None,
    }
    documents = [
        {"separable": proof.is_separable, "positive": problem.dataset.classes[proof.positive]}
        | question
        | nothing
        | _details(snapshot, proof)
        for proof in proofs
    ]
    if problem.units == 1:
        return documents[0]
    separable = all(proof.is_separable for proof in proofs)
    return {"separable": separable, **question, **nothing, "classes": documents}


def _details(snapshot: Snapshot, proof: Proof) -> dict[str, object]:
    found = proof.certificate
    if isinstance(found, Witness):
        pairs = zip(found.samples.tolist(), found.weights.tolist(), strict=True)
        return {"witness": [{"sample": at, "weight": weight} for at, weight in pairs]}
    return {
        **(_plane(snapshot.problem, found) if found else {}),
        "mistake_bound": proof.bound if (proof.bound or 0) < float("inf") else None,
        "mistakes": sum(row.mistakes for row in snapshot.done) if snapshot.epoch else None,
    }


def _plane(problem: Problem, plane: Separator) -> dict[str, object]:
    if problem.encoder.kernel:
        return {"alphas": plane.weights.tolist(), "bias": plane.bias, "margin": plane.margin}
    # A table of pixels holds greys, where the learner sees ink from 0 to 1.
    layout = problem.dataset.layout
    unit = problem.inputs.input_scale if layout and layout.full_ink else 1.0
    weights, bias = problem.encoder.unscaled(plane.weights, plane.bias)
    weights, margin = (weights * unit).tolist(), plane.margin / unit
    return {"weights": weights, "bias": float(bias), "margin": margin}
