"""The order in which each update is on a sample drawn from those that are wrong just then."""

from collections.abc import Callable
from typing import NamedTuple

from ...data.dataset import Floats, Indices
from .classes import MistakeCriterion, best_rival, is_inside_margin, is_wrong, without_rounding
from .loop import Loop, Plan, Record, Samples, score


class Pool(NamedTuple):
    train: Indices
    draws: Floats  # a share from 0 to 1 for each turn
    wrong: Indices  # room for the wrong samples


def make_mistake_loop(loop: Loop) -> Callable[..., tuple[int, int, int]]:
    def on_mistakes(
        weights: Floats,
        samples: Samples,
        plan: Plan,
        criterion: MistakeCriterion,
        record: Record,
        pool: Pool,
    ) -> tuple[int, int, int]:
        """Each turn takes a sample drawn from those now wrong, and writes it in `plan.order`."""
        mistakes = updates = 0
        for turn in range(len(plan.order)):
            count, scores = 0, record.scores[turn]
            for sample in pool.train:
                for unit in range(len(weights)):
                    found = score(weights[unit], samples, sample)
                    scores[unit] = without_rounding(found, criterion.tolerance)
                pool.wrong[count] = sample
                count += needs_update(samples.labels[sample], scores, criterion)
            if not count:
                return turn, mistakes, updates
            plan.order[turn] = pool.wrong[int(pool.draws[turn] * count)]
            one = Plan(
                plan.order[turn : turn + 1], plan.rates[turn:], plan.learns_bias, plan.decay, -1
            )
            rest = Record(record.scores[turn:], record.changes[turn:], record.trail[turn:])
            _, wrong, updated = loop(weights, weights, samples, one, criterion, rest)
            mistakes, updates = mistakes + wrong, updates + updated
            if updates == plan.most_updates:
                return turn + 1, mistakes, updates
        return len(plan.order), mistakes, updates

    return on_mistakes


def needs_update(label: int, scores: Floats, criterion: MistakeCriterion) -> bool:
    if len(scores) > 1:
        _, lead, wrong = best_rival(label, scores, criterion)
        return wrong or is_inside_margin(lead, criterion)
    y, s = 1.0 if label else -1.0, float(scores[0])
    return is_wrong(y, s, criterion) or is_inside_margin(y * s, criterion)
