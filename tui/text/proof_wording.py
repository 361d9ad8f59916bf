"""A proof about separability is put into words."""

import numpy as np

from ...data.dataset import Part
from ...data.text import counted
from ...engine.separability.certificates import Separator, Witness
from ...engine.separability.proof import Proof, held_bias, why_no_bound
from ...engine.separability.sizes import is_too_large
from ...engine.training.problem import Problem
from ...engine.training.snapshot import Snapshot
from .number_format import equation, number
from .tables import Table
from .wording import first_clean_epoch, sample_name, sample_values

SLOW = "With this many samples and inputs, the proof can take many minutes."


def headline(snapshot: Snapshot, proof: Proof) -> str:
    problem, classes = snapshot.problem, snapshot.dataset.classes
    other = classes[0] if len(classes) == 2 else "the rest"
    pair = f"{'class ' * classes[proof.positive].isdigit()}{classes[proof.positive]} from {other}"
    samples, plane = counted(len(problem.train), "sample"), _plane_in_question(problem)
    layers = " without hidden layers" if snapshot.last_model.hidden else ""
    if proof.is_separable:
        return f"Separable{layers}: a {plane} splits {pair} in all {samples}."
    return f"Not separable{layers}: no {plane} splits {pair} in these {samples}."


def plane_caption(problem: Problem, found: Separator | Witness, crossing: str) -> str:
    """Write the sentence below a proof that is drawn on the plane."""
    if isinstance(found, Separator):
        scaled = " on the scaled inputs" if problem.encoder.centre is not None else ""
        return (
            "Separable: this line splits the classes. Its margin, out to the dotted lines, is "
            f"{number(found.margin, digits=3)}{scaled}."
        )
    if len(found.samples) == 2:
        return f"Not separable: two samples at {crossing} have different labels."
    return (
        f"Not separable: {crossing} lies between points of one class, and between points of the "
        "other. No line has it on both sides."
    )


def explanation(snapshot: Snapshot, proof: Proof) -> list[str | Table]:
    """Write all that follows the headline."""
    problem, found = snapshot.problem, proof.certificate
    if isinstance(found, Witness):
        return [
            _witness_sentence(snapshot, found, proof),
            _witness_table(snapshot, found),
            *(_where_the_origin_is(problem) if proof.blames_bias else []),
            _what_follows(snapshot, found, proof),
        ]
    lines = _plane_lines(snapshot, found, proof) if found else [_why_no_plane_is_shown(problem)]
    if snapshot.last_model.hidden:
        lines.append(
            "So this network has more layers than the samples need. That its training will fit "
            "them is not proved."
        )
    return [*lines, *_run_so_far(snapshot, proof)]


def _plane_in_question(problem: Problem) -> str:
    kernel, bias = problem.encoder.kernel, held_bias(problem.settings)
    if kernel:
        name = f"degree {kernel.degree} " * (kernel.name == "polynomial") + kernel.name
        return f"plane in the {name} kernel's space"
    if bias is None:
        return "plane"
    return f"plane with a bias of {number(bias)}" if bias else "plane through the origin"


def _where_the_origin_is(problem: Problem) -> list[str]:
    encoder = problem.encoder
    if held_bias(problem.settings) is None or encoder.centre is None or encoder.kernel:
        return []
    return [
        "The inputs are scaled, as in training, which moves the origin to the training samples' "
        "mean. With scale none, it is the data's own origin."
    ]


def _plane_lines(snapshot: Snapshot, separator: Separator, proof: Proof) -> list[str]:
    problem, weights = snapshot.problem, separator.weights
    if problem.encoder.kernel:
        is_used = np.abs(weights) > 1e-9 * np.abs(weights).max()
        where, weights = ", with k(n) the kernel on sample n", weights[is_used]
        names = [f"k({at})" for at in problem.train[is_used]]
    else:
        where = ", on the scaled inputs" if problem.encoder.centre is not None else ""
        names = problem.encoder.term_names()
    plane = equation(weights, separator.bias, names, most=12)
    lines = [f"The plane{where}: {plane} = 0", *_where_the_origin_is(problem)]
    reason = why_no_bound(problem)
    if separator.margin:
        margin = number(separator.margin)
        lines.append(f"Its margin, the distance to the nearest sample, is {margin}.")
    else:
        tied = snapshot.dataset.classes[problem.settings.tie == "positive"]
        lines.append(
            f"Its margin is 0: samples labelled {tied} lie on it, and are right only because a tie "
            f"counts as {problem.settings.tie}. No plane through the origin clears them all."
        )
        reason = "it needs a margin above 0"
    if proof.bound is None or snapshot.edits:
        reason = reason or "the run has been edited"
        return [*lines, f"Novikoff's bound on mistakes does not apply: {reason}."]
    return [*lines, bound_sentence(proof.bound)]


def bound_sentence(bound: float) -> str:
    most = f"{int(bound):,}" if bound < 1e15 else f"{bound:.1e}"
    return f"By Novikoff's bound, this perceptron makes at most {most} mistakes."


def _why_no_plane_is_shown(problem: Problem) -> str:
    samples, is_rbf = len(problem.train), problem.settings.kernel == "rbf"
    checked = (
        "No two samples with different labels have the same inputs, and an rbf kernel splits any "
        "distinct points."
        if is_rbf
        else "The plane was checked on the kernel's terms, multiplied out."
    )
    if is_rbf and is_too_large(samples, samples):
        return f"{checked} There are too many samples to work out the plane and its margin."
    return (
        f"{checked} But the margin is so thin that rounding hides it, and a run may never find it."
        f"{' A larger gamma widens it.' if is_rbf else ''}"
    )


def _run_so_far(snapshot: Snapshot, proof: Proof) -> list[str]:
    if snapshot.problem.units > 1 or not snapshot.epoch:
        return []
    mistakes = counted(sum(row.mistakes for row in snapshot.done), "mistake")
    made = f"The run made {mistakes} in {counted(snapshot.epoch, 'epoch')}"
    if first_clean_epoch(snapshot) is not None:
        return [f"{made}, and has stopped making them."]
    if proof.bound is not None:
        return [f"{made}, and needs longer."]
    if held_bias(snapshot.problem.settings):
        return [f"{made} so far. Updates that are large beside the bias may overshoot for ever."]
    return [f"{made} so far."]


def _are_twins(witness: Witness, proof: Proof) -> bool:
    return len(witness.samples) == 2 and not proof.blames_bias


def _witness_sentence(snapshot: Snapshot, witness: Witness, proof: Proof) -> str:
    if proof.blames_bias:
        return _why_not_with_this_bias(snapshot, witness)
    if _are_twins(witness, proof):
        return (
            "These two samples have the same inputs but different labels, so no learner can fit "
            "them both."
        )
    if snapshot.problem.encoder.kernel:
        why = "Weighted as shown, each class's samples have the same mean in the kernel's space"
    elif witness.is_xor:
        why = "These four form an XOR: each class's pair has the same midpoint"
    else:
        why = "Weighted as shown, each class's samples have the same mean"
    return f"{why}, and no plane can have one point on both of its sides."


def _why_not_with_this_bias(snapshot: Snapshot, witness: Witness) -> str:
    bias, labels = held_bias(snapshot.problem.settings), snapshot.dataset.labels[witness.samples]
    if bias:
        return (
            f"The origin scores the bias, so it is on the {'positive' if bias > 0 else 'negative'} "
            "side, like one more sample. Weighted as shown, with the origin making that side's "
            "weights up to 1, both sides have the same mean, and no plane can have one point on "
            "both of its sides."
        )
    if len(labels) == 1:
        return (
            "This sample lies at the origin, so without a bias it scores 0 whatever the weights, "
            "and that tie is not right."
        )
    if (labels == labels[0]).all():
        return (
            "Weighted as shown, these samples add up to the origin. Without a bias their scores "
            "add up to 0 as well, so they cannot all be on one side."
        )
    return (
        "Weighted as shown, each class's samples add up to the same point. Without a bias their "
        "scores then add up to the same number, which cannot be on both classes' sides of 0."
    )


def _witness_table(snapshot: Snapshot, witness: Witness) -> Table:
    dataset = snapshot.dataset
    by_class = np.argsort(dataset.labels[witness.samples], kind="stable")
    rows = [
        [
            sample_name(dataset, sample).removeprefix("sample "),
            dataset.classes[dataset.labels[sample]],
            *([] if dataset.shape else [sample_values(dataset, sample, most=6)]),
            number(weight),
        ]
        for sample, weight in zip(witness.samples[by_class], witness.weights[by_class], strict=True)
    ]
    header = ["sample", "label", *([] if dataset.shape else ["values"]), "weight"]
    return Table(header, rows, len(header) - 1)


def _what_follows(snapshot: Snapshot, witness: Witness, proof: Proof) -> str:
    """Say what can help, leaving out whatever is in use already."""
    problem, settings = snapshot.problem, snapshot.problem.settings
    if _are_twins(witness, proof):
        return "Correct a label, remove one of the two, or add a feature that tells them apart."
    if snapshot.last_model.hidden:
        if snapshot.confusion(Part.TRAIN).accuracy == 1:
            return "This network is not held to one plane, and its weights get every sample right."
        return (
            "This network is not held to one plane. Whether it can fit these samples is not "
            "proved either way: training may show that it can."
        )
    if problem.units > 1:
        return (
            "This is not a proof that the run must fail: a class needs only the highest score, "
            "which it can have without a plane of its own."
        )
    if proof.blames_bias:
        return "More epochs cannot help, but a bias that is learned can: then a plane splits them."
    if problem.encoder.kernel:
        return "More epochs cannot help: it takes a polynomial of a higher degree, or rbf."
    extra = {"none": "extra features, ", "both": ""}.get(settings.extra, "more extra features, ")
    return f"More epochs cannot help one layer: it takes {extra}a kernel or a hidden layer."
