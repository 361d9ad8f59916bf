"""The last step of a run, written out with its real numbers."""

from collections.abc import Iterable

import numpy as np

from ...data.text import counted
from ...engine.training.judging import ties_are_mistakes
from ...engine.training.problem import Problem
from ...engine.training.snapshot import Snapshot
from .wording import number, sample_name, signed

_SPELLED_OUT = 3  # up to this many inputs, every product is shown


def _clean(value: float, snapshot: Snapshot) -> float:
    """Undoing an update leaves rounding dust where there was a zero."""
    return 0.0 if abs(value) <= 1e-12 * snapshot.rate else float(value)


def _factor(value: float) -> str:
    return f"({number(value, digits=3)})" if value < 0 else number(value, digits=3)


def _vector(values: Iterable[float]) -> str:
    return f"({', '.join(number(value, digits=3) for value in values)})"


def last_step(snapshot: Snapshot) -> list[str]:
    step, problem = snapshot.step, snapshot.problem
    if step is None:
        return []
    if snapshot.last_model.hidden:
        batches = counted(-(-step.samples // problem.settings.batch), "mini-batch", "mini-batches")
        return [
            f"Last {batches}: {step.mistakes:,} of {step.samples:,} samples wrong",
            f"Their loss was {number(step.loss, digits=3)}. After each batch, Adam moved every "
            f"weight down its slope at rate {number(snapshot.rate)}.",
        ]
    lines = _one_unit(snapshot) if problem.units == 1 else _many_units(snapshot)
    title = "Last update" if step.change.any() else "Last step"
    lines[0] = f"{title}, {sample_name(problem.dataset, step.sample)}: {lines[0]}"
    return lines


def _one_unit(snapshot: Snapshot) -> list[str]:
    step, problem, before = snapshot.step, snapshot.problem, snapshot.before_step
    assert step is not None
    settings, classes = problem.settings, problem.dataset.classes
    x, change = problem.inputs.row(step.sample), float(step.change[0])
    scores = before.scores(x[None])[0]
    score, bias = float(scores[0]), _clean(before.bias[0], snapshot)
    label, answer = int(problem.dataset.labels[step.sample]), before.answer(scores)
    is_short = len(x) <= _SPELLED_OUT and not problem.encoder.kernel
    if is_short:
        weights = [_clean(weight, snapshot) for weight in before.weights[0]]
        product = " + ".join(f"{_factor(w)}×{_factor(v)}" for w, v in zip(weights, x, strict=True))
    else:
        weights, product = [], number(_clean(score - bias, snapshot))
    formula = "Σ α·k(x) + b" if problem.encoder.kernel else "w·x + b"
    lines = [
        f"label {classes[label]}",
        f"{formula} = {product} {'-' if bias < 0 else '+'} {number(abs(bias))} = {number(score)}",
    ]
    if not change:
        return [*lines, f"so it answers {classes[answer]}: right, and nothing changes."]

    if not score and ties_are_mistakes(problem):
        lines.append("a tie, which counts as a mistake.")
    elif answer != label:
        lines.append(
            f"so it answers {classes[answer]}{(' on a tie' if not score else '')}: a mistake."
        )
    else:
        lines.append("right, but inside the margin.")
    meaning, error = _error(problem, label)
    lines[0] += meaning
    size = f"{number(snapshot.rate)} × {error}"
    if problem.encoder.kernel:
        lines.append(f"its α += {size} = {signed(change)}")
    else:
        lines.append(f"w += {size} × x = {signed(change)}·x")
    after = snapshot.last_model
    moved = f"b: {number(bias)} → {number(_clean(after.bias[0], snapshot))}"
    bias_line = moved if settings.learns_bias else f"b stays {number(bias)}"
    if is_short:
        new = (_clean(weight, snapshot) for weight in after.weights[0])
        return [*lines, f"w: {_vector(weights)} → {_vector(new)}", bias_line]
    return [*lines[:-1], f"{lines[-1]}; {bias_line}"]


def _error(problem: Problem, label: int) -> tuple[str, str]:
    """What the label stands for, if that needs saying, and label - output in the update."""
    codes = (-1, 1) if problem.settings.outputs == "bipolar" else (0, 1)
    difference = f"({codes[label]} - {_factor(codes[1 - label])})"
    try:
        shown = tuple(float(name) for name in problem.dataset.classes)
    except ValueError:
        return f" (as {codes[label]})", difference
    if shown == codes:
        return "", difference
    # Labels that are other numbers would be taken for the codes, so the codes are left out.
    error = codes[label] - codes[1 - label]
    return "" if shown[label] == error else f" (error {signed(error)})", _factor(error)


def _many_units(snapshot: Snapshot) -> list[str]:
    step, problem = snapshot.step, snapshot.problem
    assert step is not None
    classes, label = problem.dataset.classes, int(problem.dataset.labels[step.sample])
    scores = snapshot.before_step.scores(problem.inputs.row(step.sample)[None])[0]
    others = np.where(np.arange(len(scores)) == label, -np.inf, scores)
    rival = int(step.change.argmin() if step.change.any() else others.argmax())
    lines = [
        f"label {classes[label]}",
        f"{classes[label]} scores {number(scores[label])}; "
        f"its best rival, {classes[rival]}, scores {number(scores[rival])}",
    ]
    if not step.change.any():
        return [*lines, "so it is right, and nothing changes."]
    is_right = snapshot.before_step.answer(scores) == label
    amount = number(snapshot.rate) + ("" if problem.encoder.kernel else "·x")
    name = "α" if problem.encoder.kernel else "w"
    return [
        *lines,
        "right, but inside the margin." if is_right else "so it is a mistake.",
        f"{name}[{classes[label]}] += {amount}; {name}[{classes[rival]}] -= {amount}",
    ]
