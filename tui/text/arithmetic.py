"""The last step of a run is written out with its real numbers."""

from pathlib import Path

import numpy as np

from ...data.text import counted, printable
from ...engine.model.model import Model
from ...engine.training.history import Step
from ...engine.training.judging import ties_are_mistakes
from ...engine.training.problem import Problem
from ...engine.training.snapshot import Snapshot
from ...engine.training.working import Term, Working, work_out
from .backpropagation import is_worked_by_hand, worked_step
from .number_format import factor, number, signed, vector
from .step_table import shows_dual_form
from .wording import sample_name

_SPELLED_OUT = 3  # up to this many inputs, every product is shown
_UNITS_SHOWN = 3


def last_step(snapshot: Snapshot) -> list[str]:
    step, problem = snapshot.step, snapshot.problem
    if step is None:
        return []
    rate = step.rate or snapshot.rate
    if step.network and is_worked_by_hand(problem):
        return worked_step(problem, step.sample, rate, step.network, snapshot.last_model)
    if step.network:
        name = sample_name(problem.dataset, step.sample)
        return [f"Last step, {name}: every weight moved down its slope at rate {number(rate)}."]
    if problem.rule.has_layers:
        mover = "Adam" if problem.settings.optimiser == "adam" else "plain descent"
        count = -(-step.samples // problem.batch)
        batches = f"{count:,} mini-batches" if count > 1 else "mini-batch"
        return [
            f"Last {batches}: {step.mistakes:,} of {step.samples:,} samples wrong",
            f"Their loss was {number(step.loss, digits=3)}. After each batch, {mover} moved every "
            f"weight down its slope at rate {number(rate)}.",
        ]
    before, after = snapshot.before_step, snapshot.last_model
    if problem.batch > 1:
        return _batch(problem, step, rate, before, after)
    has_moved = bool(step.change.any())
    if step.before is not None:
        has_moved = not np.array_equal(before.with_bias, after.with_bias)
    lines = one_sample(problem, work_out(problem, before, step.sample, rate), rate, before, after)
    title = "Last update" if has_moved else "Last step"
    lines[0] = f"{title}, {sample_name(problem.dataset, step.sample)}: {lines[0]}"
    return lines


def one_sample(
    problem: Problem, work: Working, rate: float, before: Model, after: Model
) -> list[str]:
    """Give a sample's label, its score, whether that is right, and what the rule makes of it."""
    rule, is_one_unit = problem.rule, problem.units == 1
    lines = [f"label {problem.dataset.classes[work.label]}"]
    lines.append(_score(problem, work, before) if is_one_unit else _scores_of_units(problem, work))
    verdict, decay = _verdict(problem, work, before), _decay(problem, rate)
    if rule.is_users_own:
        is_same = np.array_equal(before.with_bias, after.with_bias)
        done = f"{printable(Path(rule.name).name)} {'keeps' if is_same else 'changes'} the weights."
        moves = [] if is_same else _moves(problem, rate, before, after)
        return [*lines, f"{verdict}.", done, *moves]
    if not work.changes.any():
        reason = "" if rule.counts_mistakes else f": it updates only {rule.when}" * bool(rule.when)
        if not decay:
            return [*lines, f"{verdict}, and nothing changes{reason}."]
        return [*lines, f"{verdict}.", *decay, *_moves(problem, rate, before, after)]
    if not work.is_wrong and rule.counts_mistakes:
        is_one_term = len(work.terms) == 1
        verdict = f"right, but {'inside the margin' if is_one_term else 'a unit falls short'}"
    lines += [f"{verdict}.", *decay]
    if not is_one_unit:
        return lines + _updates_of_units(problem, work, rate)
    meaning, error = _error(problem, work.label)
    lines[0] += meaning
    size, change = _filled(work, work.terms[0], rate, error), signed(work.changes[0])
    lines.append(
        f"its α += {size} = {change}" if rule.has_kernel else f"w += {size} × x = {change}·x"
    )
    *weights, bias = _moves(problem, rate, before, after)
    return [*lines, *weights, bias] if weights else [*lines[:-1], f"{lines[-1]}; {bias}"]


def _clean(value: float, rate: float) -> float:
    """Undoing an update leaves rounding error where there was a zero."""
    return 0.0 if abs(value) <= 1e-12 * rate else float(value)


def _is_short(problem: Problem) -> bool:
    return problem.inputs.width <= _SPELLED_OUT


def _score(problem: Problem, work: Working, before: Model) -> str:
    score, scale = float(work.scores[0]), before.tolerance * 1e12 or 1
    bias = _clean(before.bias[0], scale)
    product = number(_clean(score - bias, scale))
    if _is_short(problem):
        pairs = zip(before.weights[0], work.x, strict=True)
        product = " + ".join(f"{factor(_clean(w, scale))}×{factor(x)}" for w, x in pairs)
    formula = "Σ α·k(x) + b" if problem.rule.has_kernel else "w·x + b"
    return f"{formula} = {product} {'-' if bias < 0 else '+'} {number(abs(bias))} = {number(score)}"


def _rival(work: Working) -> int:
    if len(work.terms) == 1 and work.changes.any():
        return int(work.changes.argmin())
    return int(np.where(np.arange(len(work.scores)) == work.label, -np.inf, work.scores).argmax())


def _scores_of_units(problem: Problem, work: Working) -> str:
    if targets := problem.dataset.targets:
        pairs = zip(targets, work.scores, strict=True)
        return "; ".join(f"{name} scores {number(score)}" for name, score in pairs)
    classes, rival = problem.dataset.classes, _rival(work)
    return (
        f"{classes[work.label]} scores {number(work.scores[work.label])}; "
        f"its best rival, {classes[rival]}, scores {number(work.scores[rival])}"
    )


def _verdict(problem: Problem, work: Working, before: Model) -> str:
    if problem.units > 1:
        return "so it is a mistake" if work.is_wrong else "so it is right"
    is_tie = not work.scores[0]
    if is_tie and ties_are_mistakes(problem):
        return "a tie, which counts as a mistake"
    answer = problem.dataset.classes[before.answer(work.scores)]
    if work.is_wrong:
        return f"so it answers {answer}{' on a tie' * is_tie}: a mistake"
    return f"so it answers {answer}: right"


def _filled(work: Working, term: Term, rate: float, error: str = "1") -> str:
    """Write the rule's own formula with this sample's numbers in it."""
    y, s, xx = factor(term.y), factor(term.s), factor(term.xx)
    return work.formula.format(rate=number(rate), y=y, s=s, p=s, xx=xx, error=error)


def _error(problem: Problem, label: int) -> tuple[str, str]:
    """Return what the label stands for, if that needs saying, and the update's label - output."""
    has_outputs = problem.settings.applies("outputs")
    codes = (0, 1) if has_outputs and problem.settings.error_size == 1 else (-1, 1)
    difference = f"({codes[label]} - {factor(codes[1 - label])})"
    try:
        shown = tuple(float(name) for name in problem.dataset.classes)
    except ValueError:
        shown = None
    if shown == codes:
        return "", difference
    if not has_outputs:
        return f" (y = {signed(codes[label])})", difference
    if shown is None:
        return f" (as {codes[label]})", difference
    # Labels that are other numbers would be taken for the codes, so the codes are left out.
    error = codes[label] - codes[1 - label]
    return "" if shown[label] == error else f" (error {signed(error)})", factor(error)


def _updates_of_units(problem: Problem, work: Working, rate: float) -> list[str]:
    classes, name = problem.unit_names, "α" if problem.rule.has_kernel else "w"
    times_x, of_x = ("", "") if problem.rule.has_kernel else (" × x", "·x")
    if len(work.terms) == 1:
        label, rival = classes[work.label], classes[_rival(work)]
        size = _filled(work, work.terms[0], rate).removesuffix(" × 1")
        amount = number(work.changes[work.label]) + of_x
        working = "" if size + of_x == amount else f"{size}{times_x} = "
        return [f"{name}[{label}] += {working}{amount}; {name}[{rival}] -= {amount}"]
    errors = [factor(term.y * problem.settings.error_size) for term in work.terms]
    moved = np.count_nonzero(work.changes)
    largest_first = np.argsort(-np.abs(work.changes), kind="stable")
    units = sorted(largest_first[: min(moved, _UNITS_SHOWN)].tolist())
    lines = [
        f"{name}[{classes[unit]}] += "
        f"{_filled(work, work.terms[unit], rate, errors[unit])}{times_x} = "
        f"{signed(float(work.changes[unit]))}{of_x}"
        for unit in units
    ]
    more = int(moved) - len(units)
    return lines + [f"and likewise for {counted(more, 'more unit')}"] * bool(more)


def _decay(problem: Problem, rate: float) -> list[str]:
    decay = problem.settings.used("decay")
    return [f"w shrinks to (1 - {number(rate)} × {number(decay)}) of itself"] if decay else []


def _moves(problem: Problem, rate: float, before: Model, after: Model) -> list[str]:
    """Show one unit's weights, if they are few, and its bias, from before to after."""
    if problem.units > 1:
        return []
    old, new = (number(_clean(each.bias[0], rate)) for each in (before, after))
    bias = f"b: {old} → {new}" if problem.settings.learns_bias else f"b stays {old}"
    if not (_is_short(problem) or shows_dual_form(problem)):
        return [bias]
    old, new = (vector(_clean(w, rate) for w in each.weights[0]) for each in (before, after))
    return [f"{'α' if problem.rule.has_kernel else 'w'}: {old} → {new}", bias]


def _batch(problem: Problem, step: Step, rate: float, before: Model, after: Model) -> list[str]:
    return [
        f"Last batch: {counted(step.samples, 'sample')} met the same weights",
        f"Each asks for {problem.rule.words_for(problem.units)}.",
        f"The step is their mean, at rate {number(rate)}.",
        *_decay(problem, rate),
        *_moves(problem, rate, before, after),
    ]
