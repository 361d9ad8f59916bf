"""`perceptron-tui separable`."""

from typing import Any

import click

from ...data.progress import Progress
from ...engine.problem import Problem, load
from ...engine.proof import Proof, is_slow_to_prove, prove
from ...engine.run import Run
from ...engine.separability import Separator
from ...engine.snapshot import Snapshot
from ..proof_wording import SLOW, explanation, headline
from . import options
from .output import note, progress_bar, say, say_json


@click.command(
    epilog="""\b
Examples:
  perceptron-tui separable parity
  perceptron-tui separable iris.csv --positive setosa"""
)
@options.source_argument
@options.settings_flags
@options.table_flags
@options.json_flag
def separable(**flags: Any) -> None:
    """Prove whether a plane can split the classes.

    It is asked of a file's samples as they stand, unscaled, or of an experiment's training
    samples. With more than two classes, it is asked of each against the rest.
    """
    source, changes = options.source_of(flags), options.changes_of(flags)
    as_it_stands = {} if source.experiment else {"scale": "none", "validation": 0, "keep": "last"}
    with progress_bar() as progress:
        problem = load(source, as_it_stands | changes, progress)
        if not (source.experiment or problem.encoder.needs_grid or "features" in changes):
            problem = problem.with_settings(problem.settings.changed({"features": "pixels"}))
        note([SLOW] if is_slow_to_prove(problem) else [])
        proofs = prove(problem, progress)
        snapshot = _run_to_compare(problem, proofs, progress)
    note(problem.dataset.notes)
    if flags["as_json"]:
        say_json(_document(snapshot, proofs))
        return
    if snapshot.epoch and not source.experiment:
        note(["The run below is on all the samples, unscaled: train may count differently."])
    for position, proof in enumerate(proofs):
        say(*([""] if position else []), headline(snapshot, proof), *explanation(snapshot, proof))


def _run_to_compare(problem: Problem, proofs: list[Proof], progress: Progress) -> Snapshot:
    """A run's own count of mistakes is only of interest beside a separating plane."""
    run = Run(problem)
    if problem.units == 1 and isinstance(proofs[0].certificate, Separator):
        run.finish(progress)
    return run.snapshot()


def _document(snapshot: Snapshot, proofs: list[Proof]) -> dict[str, object]:
    problem = snapshot.problem
    nothing = dict.fromkeys(["weights", "bias", "margin", "mistake_bound", "mistakes", "witness"])
    # A table of pixels holds greys, where the learner sees ink from 0 to 1.
    unit = problem.inputs.unit if problem.dataset.layout else 1.0
    documents = []
    for proof in proofs:
        found = proof.certificate
        if isinstance(found, Separator):
            weights, bias = problem.encoder.unscaled(found.weights, found.bias)
            details = {
                "weights": (weights * unit).tolist(),
                "bias": float(bias),
                "margin": found.margin / unit,
                "mistake_bound": proof.bound if (proof.bound or 0) < float("inf") else None,
                "mistakes": sum(row.mistakes for row in snapshot.done) if snapshot.epoch else None,
            }
        else:
            pairs = zip(found.samples.tolist(), found.weights.tolist(), strict=True)
            details = {"witness": [{"sample": at, "weight": weight} for at, weight in pairs]}
        positive = problem.dataset.classes[proof.positive]
        verdict = {"separable": isinstance(found, Separator), "positive": positive}
        documents.append(verdict | nothing | details)
    if problem.units == 1:
        return documents[0]
    return {
        "separable": all(each["separable"] for each in documents),
        **nothing,
        "classes": documents,
    }
