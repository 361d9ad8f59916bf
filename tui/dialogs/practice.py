"""In practice, each step is asked before it is shown."""

from collections.abc import Iterable

from textual.widget import Widget

from ...data.errors import InputError
from ...data.progress import Progress
from ...engine.training.run import Run
from ..state.training import jobs
from ..state.training.bench import Bench
from ..text.arithmetic import last_step
from ..text.conventions import conventions
from ..text.hints import key_of
from ..text.practice import Question
from ..text.step_table import TIE
from .dialog import shown
from .form import Field, Form


class PracticeForm(Form[bool]):
    """The form gives whether the reply was right the first time."""

    def __init__(self, question: Question, above: list[str], title: str) -> None:
        self._question, self._above, self._tries = question, above, 0
        reading, updating, *more = conventions(question.problem)
        classes, skip = question.problem.dataset.classes, "With every box empty, Enter shows it."
        fields = [
            Field("score", "", f"w·x + b. {skip}"),
            Field("answer", "", f"{reading} Type {classes[0]}, {classes[1]} or {TIE}."),
            Field("new w", "", updating),
            Field("new b", "", " ".join(more)),
        ]
        super().__init__(title, fields, self._judge)

    def body(self) -> Iterable[Widget]:
        given = [shown(line, "given") for line in self._question.lines]
        return [*(shown(line, "earlier") for line in self._above), *given, *super().body()]

    def action_apply(self) -> None:
        """Enter goes on to the next empty box, as long as there is one."""
        self.after_typing(self._next_or_apply)

    def _next_or_apply(self) -> None:
        empty = [box for box in self.controls.values() if not box.value.strip()]
        if 0 < len(empty) < len(self.controls):
            self.set_focus(empty[0])
        else:
            self._apply()

    def _judge(self, typed: dict[str, str]) -> bool:
        if not any(map(str.strip, typed.values())):
            return False
        fault = self._question.fault_in(self._question.read(typed))
        self._tries += 1
        if fault:
            raise InputError(fault)
        return self._tries == 1


def practise(bench: Bench, results: tuple[bool, ...] = ()) -> None:
    tally = f"{sum(results)} of {len(results)} right first time"

    def prepare(run: Run, progress: Progress) -> tuple[Question | None, list[str]]:
        if results:
            run.step_sample(progress)
        return Question.next_in(run, progress), last_step(run.snapshot()) if results else []

    def ask(prepared: tuple[Question | None, list[str]]) -> None:
        question, earlier = prepared
        if question is None:
            ending = f"The run is at its end{f': {tally}' * bool(results)}."
            bench.app.notify(f"{ending} {key_of('reset')} starts it again.")
        elif bench.is_active:
            above = ["✓ Right.", *earlier] if results and results[-1] else earlier
            title = f"Practice: {tally}" if results else "Practice: what is the next step?"
            form = PracticeForm(question, above, title)
            form.ask(bench.app, lambda is_right: practise(bench, (*results, is_right)))

    bench.trainer.submit(jobs.on_run(prepare, bench.ticket if results else None, ask))
