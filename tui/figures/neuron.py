"""One unit as a diagram: inputs, wires for the weights, the sum, the threshold and the output."""

from dataclasses import replace
from itertools import product
from typing import NamedTuple

import numpy as np
from rich.cells import cell_len
from rich.segment import Segment
from rich.style import Style

from ...data.dataset import Floats
from ...engine.model.model import Model
from ...engine.training.judging import ties_are_mistakes
from ...engine.training.plan import epoch_order
from ...engine.training.problem import Problem
from ...engine.training.snapshot import Snapshot
from ...engine.training.steps import as_on_paper
from ..text.lines import Block, Line, fitted, short_names, width_of
from ..text.number_format import lined_up, number
from ..text.step_table import input_titles
from .palette import Palette

MOST_INPUTS = 12
_LONG_NAME = 12  # cells; the sum goes below the wires before a name is cut shorter
# By whether a wire is the first, the last, and the one on whose line the sum leaves.
_CORNERS = dict(zip(product((False, True), repeat=3), "┫╋┛┻┓┳╸━", strict=True))
_WIRES = "┄─━▬"  # from a weight of 0 to the largest
_LIT = Style(underline=True)  # seen without colour too


class Flow(NamedTuple):
    """A sample on its way through the weights, and what an update then made of them."""

    x: Floats
    label: int | None
    before: Model
    after: Model

    @staticmethod
    def now(snapshot: Snapshot) -> "Flow":
        """Follow the sample whose turn it was or, without one, the next."""
        problem, step, last = snapshot.problem, snapshot.step, snapshot.last_model
        if not len(problem.train):
            return Flow(np.zeros(problem.inputs.width), None, last, last)
        sample = step.sample if step else int(epoch_order(problem, snapshot.epoch)[snapshot.offset])
        label = int(problem.dataset.labels[sample])
        before = snapshot.before_step if step and not snapshot.stop else last
        return Flow(problem.inputs.row(sample), label, before, last)


def has_neuron(problem: Problem) -> bool:
    return (
        problem.rule.is_linear and problem.inputs.width <= MOST_INPUTS and not problem.dataset.shape
    )


def neuron_height(problem: Problem) -> int:
    return max(problem.inputs.width + 1, 3)


@np.errstate(all="ignore")
def neuron(problem: Problem, flow: Flow, p: Palette, width: int, height: int) -> Block:
    """With more classes it is the label's own unit, or else the winner's.

    With several targets it is the unit that moved most.
    """
    model = replace(flow.before, voters=())
    scores = model.scores(flow.x[None])[0]
    answer = model.answer(scores)
    unit = 0 if model.units == 1 else answer if flow.label is None else flow.label
    if model.has_targets:
        unit = int(np.abs(flow.after.with_bias - model.with_bias).sum(axis=1).argmax())
    old, new = (
        as_on_paper(each.with_bias[unit], problem.update_size) for each in (model, flow.after)
    )
    names = [*(input_titles(problem) or problem.encoder.term_names()), "bias"]
    x, reach = np.append(flow.x, 1), max(np.abs([old, new]).max(), 1e-300)
    has_bias = problem.settings.used("bias") != "none" or old[-1]
    count = len(x) if has_bias else len(x) - 1
    values = lined_up(x[:count].tolist())
    weights = lined_up([*old[:count].tolist(), *new[:count].tolist()])
    olds, news = weights[:count], weights[count:]
    output = output_words(problem, model, scores, unit, answer, flow.label, p)

    # The room for the new weights is kept while they are unchanged, so that the wires hold still.
    longest = max(map(cell_len, names[:count]))
    fixed = len(values[0]) + 2 * len(olds[0]) + 8
    is_below = fixed + min(longest, _LONG_NAME) + width_of(output) > width
    fixed += 0 if is_below else width_of(output)
    name_width = max(min(longest, width - fixed), 2)
    length = min(max((width - fixed - name_width) // 2, 0) + 1, 6)
    if is_below:
        output = _in_fewer_lines(output, width - 1)
    shown, room = list(range(count)), max(height - (len(output) + 1) * is_below, 3)
    if is_cut := count > room:
        shown = sorted(sorted(shown, key=lambda at: -abs(old[at] * x[at]))[: room - 1])
    block: Block = []
    middle = -1 if is_below else max((len(shown) - len(output)) // 2, 0)
    for row, at in enumerate(shown):
        wire = (
            _WIRES[0 if not old[at] else 1 + int(2.99 * abs(old[at]) / reach)]
            if np.isfinite(reach)
            else "?"
        )
        look, is_lit = p.by_sign(old[at]), old[at] != new[at]
        corner = _CORNERS[row == 0, row == len(shown) - 1 and not is_below, row == middle]
        change = f"→{news[at]}"
        block.append(
            [
                Segment(f"{fitted(names[at], name_width)} ", p.muted),
                Segment(f"{values[at]} ", p.strong if x[at] else p.muted),
                Segment(wire * length, look),
                Segment(f" ×{olds[at]}", look + p.bold),
                Segment(change, p.key + _LIT)
                if is_lit
                else Segment(" " + wire * (len(change) - 1), look),
                Segment(wire * length, look),
                Segment(corner, p.muted),
            ]
        )
    indent = Segment.get_line_length(block[0])
    if is_below:
        block.append([Segment(f"┏{'━' * (indent - 2)}┛", p.muted)])
        block += [[Segment(" ┗"[not at], p.muted), *line] for at, line in enumerate(output)]
    else:
        block += [[Segment(" " * indent, p.text)] for _ in range(len(output) - len(block))]
        for line, words in zip(block[middle:], output, strict=False):
            line += words
    return block + [[Segment(f"with {count - len(shown)} smaller terms", p.muted)]] * is_cut


def _in_fewer_lines(block: Block, width: int) -> Block:
    joined = [block[0]]
    for line in block[1:]:
        if Segment.get_line_length(joined[-1] + line) <= width:
            joined[-1] = joined[-1] + line
        else:
            joined.append(line)
    return joined


def output_words(
    problem: Problem,
    model: Model,
    scores: Floats,
    unit: int,
    answer: int,
    label: int | None,
    p: Palette,
) -> Block:
    names = [fitted(name, 10).rstrip() for name in short_names(problem.dataset.classes)]
    score = float(scores[unit])
    is_tie = not score and ties_are_mistakes(problem)
    test = ("≥ 0?" if model.tie_is_positive else "> 0?") if model.answers_by_sign else "highest"
    whose = f" for {fitted((problem.dataset.targets or names)[unit], 10).rstrip()}" * (
        model.units > 1
    )
    total: Line = [
        Segment("━▶ Σ = ", p.muted),
        Segment(number(score, digits=3), p.by_sign(score) + p.bold),
        Segment(whose, p.muted),
    ]
    step: Line = [
        Segment(f"   {test} ▶ ", p.muted),
        Segment(f" {'tie' if is_tie else names[answer]} ", p.chosen),
    ]
    if label is None:
        return [total, step]
    is_right = answer == label and not is_tie
    return [
        total,
        step,
        [Segment(f"   label {names[label]} {'✗✓'[is_right]}", p.text if is_right else p.wrong)],
    ]
