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
    ("tie", "positive"): "a score of 0 answered {positive}",
    ("tie", "negative"): "a score of 0 answered {negative}",
    ("tie", "mistake"): "a score of 0 were always a mistake",
    ("outputs", "binary"): "the error were ±1",
    ("outputs", "bipolar"): "the error were ±2, as with outputs of -1 and +1",
    ("bias", "learn"): "the bias were updated too",
    ("bias", "fixed"): "the bias never changed",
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
        is_plain = (
            problem.batch == 1
            and not problem.settings.used("decay")
            and not problem.rule.is_users_own
        )
        if not (is_plain and problem.units == 1 and shows_weights(problem)):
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
                raise InputError(
                    f"{name} takes {'a number' if count == 1 else f'{count} numbers'}."
                )
        text = typed["answer"].strip()
        if (answer := find_class(classes, text)) is None and text.lower() not in (TIE, "0"):
            raise InputError(f"answer is {classes[0]}, {classes[1]} or {TIE}.")
        return Reply(found[0], answer, np.array(found[1:]))

    def fault_in(self, reply: Reply) -> str:
        """Say what is wrong with the reply, or nothing if it is right."""
        score, bias = float(self.row.scores[0]), float(self.before.bias[0])
        if not _is_close(reply.score, score):
            slips = {
                "That is w·x alone: the bias is added to it.": score - bias,
                "That takes b away, as for a threshold. Here it is added.": score - 2 * bias,
            }
            hint = next(
                (text for text, value in slips.items() if _is_close(reply.score, value)), ""
            )
            return f"The score is not {number(reply.score)}. {hint or 'It is w·x + b.'}"
        if self._fits(reply, {}):
            return ""
        settings, classes = self.problem.settings, self.problem.dataset.classes
        others = [
            [
                None,
                *(
                    key
                    for key in _CONVENTIONS
                    if key[0] == name
                    and key[1] != getattr(settings, name)
                    and settings.applies(name)
                ),
            ]
            for name in ("tie", "outputs", "bias")
        ]
        for keys in sorted(([key for key in keys if key] for keys in product(*others)), key=len):
            if self._fits(reply, dict(keys)):
                would = " and ".join(_CONVENTIONS[key] for key in keys).format(
                    negative=classes[0], positive=classes[1]
                )
                here = ", ".join(f"{name} is {getattr(settings, name)}" for name, _ in keys)
                how = f"{key_of('settings')} changes that"
                return f"That would be right if {would}. Here {here} ({how})."
        if not self._fits(Reply(score, reply.answer, self._after({})[1]), {}):
            return "The score is right, but the answer is not: look at its sign."
        moved, ought = (
            each - self.before.with_bias[0] for each in (reply.after, self._after({})[1])
        )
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
