"""A run's first steps as an exercise with blanks, and its answer key."""

from itertools import islice
from pathlib import Path

from ...data.errors import InputError
from ...data.progress import Progress, silent
from ...engine.analysis.all_steps import all_steps
from ...engine.training.problem import Problem
from ...engine.training.run import Run
from ...engine.training.snapshot import Snapshot
from ...engine.training.steps import as_on_paper, shows_weights
from .document import Heading, Part, write_document
from .step_table import TIE, numbers, steps_table, weight_titles
from .wording import number

MOST_ROWS = 40


def check_worksheet(problem: Problem) -> None:
    if not shows_weights(problem) or problem.rule.is_users_own:
        raise InputError("A worksheet is for a textbook rule with at most 16 weights.")


def conventions(problem: Problem) -> list[str]:
    """All that one needs to know to work a step by hand."""
    settings, classes, rule = problem.settings, problem.dataset.classes, problem.rule
    if targets := problem.dataset.targets:
        tie = {"positive": "answers yes", "negative": "answers no"}
        lines = [
            f"Each of {', '.join(targets)} has a score s = w·x + b. It answers yes above 0, and no "
            f"below. A score of 0 {tie.get(settings.tie, 'counts as a mistake')}.",
            f"For each unit, {rule.words_for()}, by its own target.",
        ]
    elif problem.units > 1:
        lines = ["Each class has a score w·x + b. The highest answers; of equal ones, the first."]
        if rule.multiclass.is_against_rival:
            update = rule.words_for(2).replace(" × (label - output)", "")
            lines.append(f"For the label, {update}. Its best rival moves the other way.")
            if not rule.counts_mistakes:
                lines.append("y is 1, s is the label's lead over that rival, and x·x counts twice.")
        else:
            codes = (
                "1 for the label and else 0; p is the softmax"
                if rule.multiclass.formula
                else "+1 for the label and else -1"
            )
            lines.append(f"For each class, {rule.words_for(2)}, where y is {codes}.")
    else:
        tie = {"positive": f"answers {classes[1]}", "negative": f"answers {classes[0]}"}
        lines = [
            f"The score is s = w·x + b. Above 0 it answers {classes[1]}, and below 0 {classes[0]}. "
            f"A score of 0 {tie.get(settings.tie, f'is a {TIE}, which counts as a mistake')}."
        ]
        if rule.counts_mistakes:
            error = settings.error_size
            lines.append(
                f"After a mistake, w += rate × error × x. The error is +{error} if the label is "
                f"{classes[1]}, and -{error} if it is {classes[0]}."
            )
        else:
            lines.append(
                f"{rule.words_for()}, where y is +1 for {classes[1]} and -1 for {classes[0]}."
            )
    margin = settings.used("margin")
    more = {
        "The bias is updated like a weight whose input is 1.": settings.learns_bias,
        "The bias does not change.": not settings.learns_bias,
        f"A right answer that wins by {number(margin)} or less is updated too.": margin,
        f"Each batch of {problem.batch} makes one step, the mean of its updates.": problem.batch
        > 1,
        f"Each step first shrinks w by rate × {number(settings.decay)} of itself.": settings.used(
            "decay"
        ),
        f"The rate falls by the schedule {settings.schedule}.": settings.schedule != "constant",
        "The inputs shown have been scaled.": problem.encoder.centre is not None,
    }
    return lines + [line for line, applies in more.items() if applies]


def worksheet(moment: Snapshot, progress: Progress = silent) -> list[Part]:
    """The steps from the run's start or, if the user has set weights or a rate, from there."""
    problem, edits = moment.problem, moment.edits[: moment.edits_made]
    check_worksheet(problem)
    epoch, offset = (edits[-1].epoch, edits[-1].offset) if edits else (0, 0)
    enough = epoch + bool(offset) + MOST_ROWS // max(len(problem.train), 1) + 1
    limit = {"epochs": max(min(problem.settings.epochs, enough), epoch + 1)}
    run = Run(problem.with_settings(problem.settings.changed(limit)))
    run.edits = list(edits)
    run.go_to_sample(epoch, offset, progress)
    start, rate = numbers(as_on_paper(run.snapshot().last_model.with_bias).ravel(), 10), run.rate
    steps = all_steps(run, progress)
    first = steps.done_by(epoch, offset)
    rows = list(islice(steps, first, first + MOST_ROWS))
    values = ", ".join(
        f"{name} = {value}"
        for name, value in zip(weight_titles(problem, problem.dataset.classes), start, strict=True)
    )
    part = f" These are the first {MOST_ROWS} steps." * (len(steps) - first > MOST_ROWS)
    return [
        Heading(f"Exercise: the {problem.rule.name} rule on {problem.dataset.name}", 1),
        f"Start from {values}, at rate {number(rate, digits=10)}. For each row, fill in "
        f"the score, the answer, whether it is right, and the weights after the step.{part}",
        conventions(problem),
        steps_table(problem, rows, blank=("score", "answer", "mark", "weights")),
        Heading("Answer key", 1, is_new_page=True),
        steps_table(problem, rows),
    ]


def export_worksheet(snapshot: Snapshot, path: Path, progress: Progress = silent) -> None:
    write_document(path, worksheet(snapshot, progress))
