"""A rule is stated in sentences that can be read aloud, and that suffice to work it by hand."""

from ...engine.training.problem import Problem
from .number_format import number
from .step_table import TIE


def conventions(problem: Problem) -> list[str]:
    """Say how a sample is answered, then how the weights change, and then whatever else applies."""
    settings, kernel, batch = problem.settings, problem.encoder.kernel, problem.batch
    margin, decay = settings.used("margin"), settings.used("decay")
    bias = "like the sample's α" if kernel else "like a weight whose input is 1"
    more = {
        f"The bias is updated {bias}.": settings.learns_bias,
        "The bias does not change.": not settings.learns_bias,
        f"A right answer that wins by {number(margin)} or less is updated too.": margin,
        f"Each batch of {batch} makes one step, the mean of its updates.": batch > 1,
        f"Each step first shrinks w by rate × {number(decay)} of itself.": decay,
        f"The rate falls by the schedule {settings.schedule}.": settings.schedule != "constant",
        "The inputs shown have been scaled.": problem.encoder.centre is not None,
    }
    lines = [_answering(problem), _updating(problem)]
    if kernel:
        lines.append(
            f"Each training sample z has an α, which carries the sign of its updates. "
            f"The kernel is k(x, z) = {kernel.formula}."
        )
    return lines + [line for line, applies in more.items() if applies]


def _answering(problem: Problem) -> str:
    score = "s = Σ α·k(x, z) + b" if problem.rule.has_kernel else "s = w·x + b"
    if not problem.answers_by_sign:
        return (
            f"Each class has a score {score}. The answer is the class with the highest score, "
            "or the first of them if several are equal."
        )
    if targets := problem.dataset.targets:
        return (
            f"Each target ({', '.join(targets)}) has a unit, whose score is {score}. "
            f"{_by_sign(problem, 'no', 'yes')} A sample is right when all its units are."
        )
    return f"The score is {score}. {_by_sign(problem, *problem.dataset.classes)}"


def _by_sign(problem: Problem, negative: str, positive: str) -> str:
    on_a_tie = {
        1.0: f"the answer is {positive}",
        -1.0: f"the answer is {negative}",
        0.0: f"that is a {TIE}, which counts as a mistake",
    }[problem.criterion().tie]
    return (
        f"If the score is above zero, the answer is {positive}. If it is below zero, the answer "
        f"is {negative}. If it is exactly zero, {on_a_tie}."
    )


def _updating(problem: Problem) -> str:
    rule, strategy = problem.rule, problem.rule.strategy(problem.units)
    moved, along = ("α for this sample", "") if rule.has_kernel else ("weights", " × x")
    change = rule.words_for(problem.units).removeprefix("w += ")
    if strategy.is_against_rival and rule.counts_mistakes:
        return (
            f"After a mistake, add rate{along} to the label's {moved}, and subtract it from the "
            f"{moved} of the other class with the highest score."
        )
    if strategy.is_against_rival:
        return (
            f"The label's weights change by {change}. Its best rival's move the other way. Here y "
            "is 1, s is the label's lead over that rival, and x·x counts twice."
        )
    if strategy.formula:
        return (
            f"Each class's weights change by {change}, where y is 1 for the label and otherwise 0, "
            "and p is the softmax of the scores."
        )
    if problem.units == 1:
        opening = ""
        negative, positive = (f"the label is {name}" for name in problem.dataset.classes)
    elif problem.answers_by_sign:
        opening = "Each unit learns alone. "
        negative, positive = "its target is no", "its target is yes"
    else:
        opening = "Each class's unit learns alone whether a sample is of its class. "
        opening += f"{_by_sign(problem, 'no', 'yes')} " * rule.counts_mistakes
        negative, positive = "the label is another class", "the label is the unit's class"
    if not rule.counts_mistakes:
        return (
            f"{opening}The weights change by {change}, where y is +1 if {positive}, "
            f"and -1 if {negative}."
        )
    error = problem.settings.error_size
    return (
        f"{opening}After a mistake, add rate × error{along} to the {moved}. "
        f"The error is +{error} if {positive}, and -{error} if {negative}."
    )
