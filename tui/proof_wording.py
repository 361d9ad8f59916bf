"""A separability proof in words."""

import numpy as np

from ..data.text import counted
from ..engine.proof import Proof, why_no_bound
from ..engine.separability import Separator, Witness
from ..engine.snapshot import Snapshot
from .tables import Table
from .wording import equation, first_clean_epoch, number, sample_name, sample_values


def headline(snapshot: Snapshot, proof: Proof) -> str:
    classes = snapshot.dataset.classes
    other = classes[0] if len(classes) == 2 else "the rest"
    pair = f"{'class ' * classes[proof.positive].isdigit()}{classes[proof.positive]} from {other}"
    samples = counted(len(snapshot.problem.train), "sample")
    if isinstance(proof.certificate, Separator):
        return f"Separable: a plane splits {pair} in all {samples}."
    return f"Not separable: no plane splits {pair} in these {samples}."


def separator_lines(snapshot: Snapshot, proof: Proof, separator: Separator) -> list[str]:
    problem = snapshot.problem
    scaled = ", on the scaled inputs" if problem.encoder.centre is not None else ""
    plane = equation(separator.weights, separator.bias, problem.encoder.term_names(), most=12)
    lines = [
        f"The plane{scaled}: {plane} = 0",
        f"Its margin, the distance to the nearest sample, is {number(separator.margin)}.",
    ]
    if proof.bound is None or any(snapshot.edits):
        reason = why_no_bound(problem) or "the run has been edited"
        lines.append(f"Novikoff's bound on mistakes does not apply: {reason}.")
    else:
        bound = f"{int(proof.bound):,}" if proof.bound < 1e15 else f"{proof.bound:.1e}"
        lines.append(f"By Novikoff's bound, this perceptron makes at most {bound} mistakes.")
    if problem.units == 1 and snapshot.epoch:
        mistakes = counted(sum(row.mistakes for row in snapshot.done), "mistake")
        end = "and has stopped making them"
        if first_clean_epoch(snapshot) is None:
            end = "and needs longer" if proof.bound is not None else "so far"
        lines.append(f"The run made {mistakes} in {counted(snapshot.epoch, 'epoch')}, {end}.")
    if not problem.settings.learns_bias and first_clean_epoch(snapshot) is None:
        lines.append("This plane has a bias of its own. A run that learns none may never find one.")
    return lines


def witness_sentence(snapshot: Snapshot, witness: Witness) -> str:
    if len(witness.samples) == 2:
        why = "These two samples have the same inputs but different labels"
    elif witness.is_xor:
        why = "These four form an XOR: each class's pair has the same midpoint"
    else:
        why = "Weighted as shown, each class's samples have the same mean"
    return f"{why}, and no plane can have one point on both of its sides."


def witness_table(snapshot: Snapshot, witness: Witness) -> Table:
    dataset = snapshot.dataset
    by_class = np.argsort(dataset.labels[witness.samples], kind="stable")
    rows = [
        [
            sample_name(dataset, sample).removeprefix("sample "),
            dataset.classes[dataset.labels[sample]],
            *([] if dataset.shape else [sample_values(dataset, dataset.values[sample], most=6)]),
            number(weight),
        ]
        for sample, weight in zip(witness.samples[by_class], witness.weights[by_class], strict=True)
    ]
    header = ["sample", "label", *([] if dataset.shape else ["values"]), "weight"]
    return Table(header, rows, len(header) - 1)


SLOW = "With this many samples and inputs, the proof can take many minutes."
NEVER = "More epochs cannot help one layer: it takes extra features, a kernel or a hidden layer."


def explanation(snapshot: Snapshot, proof: Proof) -> list[str | Table]:
    """All that follows the headline."""
    certificate = proof.certificate
    if isinstance(certificate, Separator):
        return [*separator_lines(snapshot, proof, certificate)]
    # One unit for each class can sometimes do what no class against the rest can.
    closing = [NEVER] if snapshot.problem.units == 1 else []
    return [witness_sentence(snapshot, certificate), witness_table(snapshot, certificate), *closing]
