"""The order in which each update is on a sample drawn from those that are wrong just then."""

from collections.abc import Callable
from typing import NamedTuple

from ...data.dataset import Floats, Indices
from .classes import (
    OWN_TARGETS,
    Change,
    MistakeCriterion,
    MulticlassStrategy,
    best_rival,
    falls_short,
    is_inside_margin,
    target_of,
    without_rounding,
)
from .loop import NO_LIMIT, Loop, LoopPlan, Move, Record, Samples, make_loop, score


class Pool(NamedTuple):
    train: Indices
    draws: Floats  # a share from 0 to 1 for each step
    wrong: Indices  # room for the wrong samples


def loop_for(
    strategy: MulticlassStrategy, change: Change, move: Move, draws_mistakes: bool
) -> Callable[..., tuple[int, int, int]]:
    """Return the loop for a rule. One that draws mistakes takes a `Pool` as well."""
    loop = make_loop(strategy, change, move)
    return make_mistake_loop(loop, strategy) if draws_mistakes else loop


def make_mistake_loop(
    loop: Loop, strategy: MulticlassStrategy
) -> Callable[..., tuple[int, int, int]]:
    is_due = misses_a_target if strategy is OWN_TARGETS else needs_update

    def on_mistakes(
        weights: Floats,
        moved: Floats,
        samples: Samples,
        plan: LoopPlan,
        criterion: MistakeCriterion,
        record: Record,
        pool: Pool,
    ) -> tuple[int, int, int]:
        """Each step takes a sample drawn from those now wrong, and writes it in `plan.order`."""
        mistakes = updates = 0
        for step in range(len(plan.order)):
            count, scores = 0, record.scores[step]
            for sample in pool.train:
                for unit in range(len(weights)):
                    found = score(weights[unit], samples, sample)
                    scores[unit] = without_rounding(found, criterion.tolerance)
                pool.wrong[count] = sample
                count += is_due(samples.labels[sample], scores, criterion)
            if not count:
                return step, mistakes, updates
            plan.order[step] = pool.wrong[int(pool.draws[step] * count)]
            one = LoopPlan(
                plan.order[step : step + 1],
                plan.rates[step:],
                plan.learns_bias,
                plan.decay,
                NO_LIMIT,
            )
            rest = Record(record.scores[step:], record.changes[step:], record.weight_history[step:])
            _, wrong, updated = loop(weights, moved, samples, one, criterion, rest)
            mistakes, updates = mistakes + wrong, updates + updated
            if updates == plan.most_updates:
                return step + 1, mistakes, updates
        return len(plan.order), mistakes, updates

    return on_mistakes


def needs_update(label: int, scores: Floats, criterion: MistakeCriterion) -> bool:
    if len(scores) > 1:
        _, margin, wrong = best_rival(label, scores, criterion)
        return wrong or is_inside_margin(margin, criterion)
    return falls_short(1.0 if label else -1.0, float(scores[0]), criterion)


def misses_a_target(label: int, scores: Floats, criterion: MistakeCriterion) -> bool:
    misses = False
    for unit in range(len(scores)):
        misses = misses or falls_short(target_of(label, unit, len(scores)), scores[unit], criterion)
    return misses
