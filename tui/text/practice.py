"""The next step is put as a question, and a wrong reply is traced to its likely cause."""

from dataclasses import dataclass
from itertools import product

import numpy as np

from ...data.dataset import Floats
from ...data.errors import InputError
from ...data.progress import Progress
from ...data.split import find_class
from ...engine.model.model import Model
from ...engine.spec import numbers_in
from ...engine.training.problem import Problem
from ...engine.training.run import Run
from ...engine.training.steps import StepRow, Steps, as_on_paper, shows_weights
from ...engine.training.working import work_out
from .hints import key_of
from .number_format import number, numbers
from .step_table import TIE

_CONVENTIONS = {
    "tie": {
        "positive": "a score of 0 answered {positive}",
        "negative": "a score of 0 answered {negative}",
        "mistake": "a score of 0 were always a mistake",
    },
    "outputs": {
        "binary": "the error were ±1",
        "bipolar": "the error were ±2, as with outputs of -1 and +1",
    },
    "bias": {"learn": "the bias were updated too", "fixed": "the bias never changed"},
}


@dataclass(frozen=True, eq=False)
class Reply:
    score: float
    answer: int | None
    after: Floats  # the weights, and then the bias


@dataclass(frozen=True, eq=False)
class Question:
    problem: Problem
    before: Model
    rate: float
    row: StepRow

    @staticmethod
    def next_in(run: Run, progress: Progress) -> "Question | None":
        problem = run.problem
        is_plain = problem.batch == problem.units == 1 and not problem.settings.used("decay")
        if problem.rule.is_users_own or not (is_plain and shows_weights(problem)):
            raise InputError(
                "Practice is for two classes, a few inputs and one plain update at a time."
            )
        if run.stop or not len((next_step := run.peek(progress))[0].samples):
            return None
        row = Steps(problem, [next_step[0]]).row(0)
        return Question(problem, run.snapshot().last_model, next_step[1], row)

    @property
    def lines(self) -> list[str]:
        *weights, bias = numbers(as_on_paper(self.before.with_bias[0], self.problem.update_size), 6)
        label = self.problem.dataset.classes[self.row.label]
        return [
            f"w = ({', '.join(weights)})   b = {bias}   rate = {number(self.rate)}",
            f"x = ({', '.join(numbers(self.row.x, 6))})   label = {label}",
        ]

    def read(self, typed: dict[str, str]) -> Reply:
        classes, width = self.problem.dataset.classes, len(self.row.x)
        found = []
        for name, count in (("score", 1), ("new w", width), ("new b", 1)):
            try:
                found += (values := numbers_in(typed[name]))
            except ValueError:
                values = []
            if len(values) != count:
                wanted = "a number" if count == 1 else f"{count} numbers"
                raise InputError(f"{name} takes {wanted}.")
        text = typed["answer"].strip()
        if (answer := find_class(classes, text)) is None and text.lower() not in (TIE, "0"):
            raise InputError(f"answer is {classes[0]}, {classes[1]} or {TIE}.")
        return Reply(found[0], answer, np.array(found[1:]))

    def fault_in(self, reply: Reply) -> str:
        """Say what is wrong with the reply, or nothing if it is right."""
        if not _is_close(reply.score, self.row.scores[0]):
            return f"The score is not {number(reply.score)}. {self._slip_in_score(reply.score)}"
        if self._fits(reply, {}):
            return ""
        return self._other_convention(reply) or self._slip_in_step(reply)

    def _slip_in_score(self, typed: float) -> str:
        score, bias = self.row.scores[0], self.before.bias[0]
        if _is_close(typed, score - bias):
            return "That is w·x alone: the bias is added to it."
        if _is_close(typed, score - 2 * bias):
            return "That takes b away, as for a threshold. Here it is added."
        return "It is w·x + b."

    def _other_convention(self, reply: Reply) -> str:
        """Name the fewest changes of convention that would make the reply right, if any do."""
        settings, (negative, positive) = self.problem.settings, self.problem.dataset.classes
        choices: list[list[str | None]] = [
            [None, *(value for value in values if value != getattr(settings, name))]
            if settings.applies(name)
            else [None]
            for name, values in _CONVENTIONS.items()
        ]
        trials = (
            {name: value for name, value in zip(_CONVENTIONS, values, strict=True) if value}
            for values in product(*choices)
        )
        for changes in sorted(trials, key=len):
            if self._fits(reply, changes):
                would = " and ".join(_CONVENTIONS[name][value] for name, value in changes.items())
                would = would.format(negative=negative, positive=positive)
                here = ", ".join(f"{name} is {getattr(settings, name)}" for name in changes)
                how = f"{key_of('settings')} changes that"
                return f"That would be right if {would}. Here {here} ({how})."
        return ""

    def _slip_in_step(self, reply: Reply) -> str:
        answers, after = self._after({})
        if reply.answer not in answers:
            return "The score is right, but the answer is not: look at its sign."
        moved, ought = reply.after - self.before.with_bias[0], after - self.before.with_bias[0]
        if not ought.any():
            return "The score and answer are right. This sample calls for no update."
        slips = {
            "goes the wrong way": -ought,
            "leaves out the rate": ought / self.rate,
            "is missing": 0 * ought,
        }
        slip = next((text for text, value in slips.items() if _is_close(moved, value)), "is not")
        return f"The score and answer are right, but the update {slip}."

    def _after(self, changes: dict[str, str]) -> tuple[set[int | None], Floats]:
        """Return the answers that will do, and the new weights, under other conventions."""
        problem = self.problem.with_settings(self.problem.settings.changed(changes))
        work, label = work_out(problem, self.before, self.row.sample, self.rate), self.row.label
        answers: set[int | None] = {1 - label if work.is_wrong else label}
        if not work.scores[0] and problem.settings.tie == "mistake":
            answers.add(None)
        step = work.changes[0] * np.append(work.x, problem.settings.learns_bias)
        return answers, self.before.with_bias[0] + step

    def _fits(self, reply: Reply, changes: dict[str, str]) -> bool:
        answers, after = self._after(changes)
        return reply.answer in answers and _is_close(reply.after, after)


def _is_close(typed: Floats | float, right: Floats | float) -> bool:
    """Compare to three figures, as one would round on paper."""
    return bool(np.allclose(typed, right, rtol=5e-3, atol=1e-9))
