"""This says in words where a user's rule differs from the textbook's."""

import numpy as np

from ...data.text import counted
from ...engine.analysis.check import Check, Difference
from ...engine.model.model import Model
from ...engine.training.working import work_out
from .arithmetic import one_sample
from .number_format import number, vector
from .wording import sample_name

_SHOWN = 6  # weights
_TIES = {"mistake": "a mistake", "positive": "the answer +1", "negative": "the answer -1"}
_LEFT_OUT = {
    "bias": "Yours never changes the bias. If that is meant, give --bias fixed.",
    "rate": "Yours leaves the rate unused: at another rate it makes the same updates.",
}


def check_lines(file: str, check: Check) -> list[str]:
    problem, diff = check.textbook, check.difference
    name = f"the {problem.rule.name} rule on {problem.dataset.name}"
    if diff is None:
        return _agreement(f"{file} agrees with {name} at all {counted(check.steps, 'step')}", check)
    unit = int((diff.users.with_bias != diff.textbook.with_bias).any(axis=1).argmax())
    work = work_out(problem, diff.before, diff.sample, diff.rate)
    columns = _columns(diff, unit)
    before, x = diff.before.with_bias[unit], np.append(work.x, 1)

    def listed(values: np.ndarray) -> str:
        return vector(values[columns].tolist(), 6)

    def sum_of(who: str, after: Model) -> list[str]:
        new = after.with_bias[unit]
        step = new - before
        bias = "{} + ({}) = {}".format(*(number(b[-1], digits=6) for b in (before, step, new)))
        weights = f"{listed(before)} + {listed(step)} = {listed(new)}"
        return [f"{who}:", f"  w = {weights}", f"  b = {bias}"]

    label = f"{work.terms[unit].y:+.0f}"
    which = f" for the class {problem.unit_names[unit]}" * (problem.units > 1)
    is_cut = len(columns) < len(work.x)
    part = f" (inputs {', '.join(map(str, columns))} of {len(work.x):,})" * is_cut
    working = one_sample(problem, work, diff.rate, diff.before, diff.textbook)
    return [
        f"{file} first differs from {name} at step {check.steps:,}: epoch {diff.epoch}, "
        f"{sample_name(problem.dataset, diff.sample)}.",
        "",
        f"x = {listed(x)}{part}, label = {label}{which}, rate = {number(diff.rate)}",
        *(working[1:3] if problem.units == 1 else [f"w·x + b = {number(work.scores[unit])}"]),
        "",
        *sum_of(f"The textbook ({problem.rule.words_for()})", diff.textbook),
        *sum_of("Yours", diff.users),
        *_hints(check, diff, unit, float(work.scores[unit])),
    ]


def _agreement(claim: str, check: Check) -> list[str]:
    """It claims no more than the steps have tested."""
    problem, lines = check.textbook, [f"{claim}."]
    if "mistake" in problem.rule.when:
        if not check.tied:
            lines.append("No tie arose, so what it does with a score of 0 was not tested.")
        elif len(check.tied) == 1:  # any convention shares this half with another
            label = min(check.tied)
            lines.append(f"No tie arose with the label {-label:+}, only with {label:+}.")
        else:
            lines = [f"{claim}, where a score of 0 is {_TIES[problem.settings.tie]}."]
    if check.rounded:
        lines.append(
            f"Only rounding differs, at {counted(len(check.rounded), 'step')}, first at step "
            f"{check.rounded[0]:,}: a score that ties on paper is not quite 0 in floating point. "
            "That is no fault, but training with yours may take another path."
        )
    return lines + [_LEFT_OUT[each] for each in check.left_out]


def _columns(diff: Difference, unit: int) -> list[int]:
    """Choose a few weights to show: first those that differ, and then those that move."""
    ours, theirs, old = (m.weights[unit] for m in (diff.textbook, diff.users, diff.before))
    rank = 2 * (ours == theirs) + (ours == old)
    return sorted(np.argsort(rank, kind="stable")[:_SHOWN].tolist())


def _hints(check: Check, diff: Difference, unit: int, score: float) -> list[str]:
    if check.left_out:
        return ["", *(_LEFT_OUT[each] for each in check.left_out)]
    if check.convention:
        flags = " ".join(f"--{name} {value}" for name, value in check.convention.items())
        return ["", f"Yours follows another convention: with {flags} they agree at every step."]
    old = diff.before.with_bias[unit]
    ours, theirs = diff.textbook.with_bias[unit] - old, diff.users.with_bias[unit] - old
    factor = float(theirs @ ours / (ours @ ours)) if ours.any() else 0.0
    if not score and ours.any() != theirs.any():
        hint = "The score is 0 on paper. Look at what your test for a mistake does with a tie."
    elif not theirs.any():
        hint = "Yours made no update here."
    elif not ours.any():
        hint = "Yours updated although the textbook's rule has nothing to do here."
    elif np.allclose(theirs, factor * ours):
        hint = f"Your update is {number(factor)} times the textbook's."
    elif np.allclose(theirs[:-1], ours[:-1]):
        hint = "The weights agree. The bias does not."
    else:
        return []
    return ["", hint]
