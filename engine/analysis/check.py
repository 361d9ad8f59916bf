"""A user's own rule beside a textbook one, step by step."""

from collections.abc import Container
from dataclasses import dataclass, replace

import numpy as np

from ...data.progress import Progress, silent
from ..model.model import Model
from ..rules.classes import ONE_UNIT_EACH
from ..training.epoch import first_checkpoint
from ..training.problem import Problem

_STEPS_AT_ONCE = 200
_PLAIN = {"outputs": "binary", "bias": "learn", "margin": 0, "decay": 0}
# Other ways in which textbooks write the same rule.
_CONVENTIONS = [
    {"tie": "mistake"},
    {"tie": "positive"},
    {"tie": "negative"},
    {"outputs": "bipolar"},
    {"outputs": "bipolar", "tie": "positive"},
    {"outputs": "bipolar", "tie": "negative"},
    {"outputs": "bipolar", "tie": "mistake"},
    {"bias": "fixed"},
]


@dataclass(frozen=True, eq=False)
class Difference:
    epoch: int
    sample: int
    rate: float
    before: Model  # on which both still agreed
    textbook: Model
    users: Model


@dataclass(frozen=True, eq=False)
class Check:
    textbook: Problem
    steps: int  # that agreed
    difference: Difference | None
    convention: dict[str, str] | None = None  # under which they would agree


def check(
    users: Problem, against: str, given: Container[str], progress: Progress = silent
) -> Check:
    """The textbook's rule is the plain one, but for the settings that the user has `given`."""
    plain = {name: value for name, value in _PLAIN.items() if name not in given}
    # A user's rule takes one sample at a time, so the textbook's does too.
    settings = users.settings.changed({**plain, "learner": against, "batch": 1})
    if settings.draws_mistakes:  # both must meet the same samples
        settings = settings.changed({"order": "shuffle", "epochs": min(settings.epochs, 1000)})
        users = users.with_settings(users.settings.changed({"order": "shuffle"}))
    if (
        "rate" not in given
        and "rate" in settings.rule.defaults
        and not settings.rule.defaults["rate"]
    ):
        settings = settings.changed({"rate": None})  # one at which it does not diverge

    def under(changes: dict[str, str]) -> Check:
        textbook = users.with_settings(settings.changed(changes))
        # With more classes, a user's rule trains each against the rest.
        textbook = replace(textbook, rule=replace(textbook.rule, many=ONE_UNIT_EACH))
        return _side_by_side(textbook, users, progress)

    result = under({})
    if result.difference and "tie" not in given and settings.tie != "mistake":
        # With labels of ±1 the usual test is y·s ≤ 0, whatever this source does with a tie.
        result = max(result, under({"tie": "mistake"}), key=lambda r: (not r.difference, r.steps))
    if result.difference:
        others = (each for each in _CONVENTIONS if all(map(settings.applies, each)))
        return replace(
            result, convention=next((c for c in others if not under(c).difference), None)
        )
    return result


@np.errstate(all="ignore")
def _side_by_side(textbook: Problem, users: Problem, progress: Progress) -> Check:
    learners, rate, steps = (textbook.learner(), users.learner()), textbook.rate, 0
    states = [first_checkpoint(textbook, learners[0]).state for _ in learners]
    like = learners[0].model(states[0], rate)
    for epoch in range(textbook.settings.epochs):
        order, updates = textbook.order(epoch), 0
        for start in range(0, len(order), _STEPS_AT_ONCE):
            progress(f"Epoch {epoch}", start, len(order))
            samples = order[start : start + _STEPS_AT_ONCE]
            rates = textbook.rates(rate, epoch, start, len(samples))
            ours, theirs = (
                learner.learn(state, samples, rate, rates, progress, wants_trail=True)
                for learner, state in zip(learners, states, strict=True)
            )
            expected, found = ours.trail, theirs.trail
            assert expected is not None and found is not None
            if learners[0].has_overflowed(states[0], ours):
                return Check(textbook, steps, None)
            size = np.maximum(np.abs(expected).max(axis=(1, 2), keepdims=True), rate)
            agrees = (np.abs(found - expected) <= 1e-7 * size).all(axis=(1, 2))[1:]
            if not agrees.all():
                at = int(agrees.argmin())
                models = map(like.with_weights, (expected[at], expected[at + 1], found[at + 1]))
                difference = Difference(epoch, int(samples[at]), float(rates[at]), *models)
                return Check(textbook, steps + at, difference)
            steps, updates = steps + len(samples), updates + ours.updates
        if not updates and textbook.settings.stop == "converged":
            break
    return Check(textbook, steps, None)
