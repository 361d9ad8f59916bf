"""The same problem under different settings, each over several seeds."""

import math
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from itertools import product
from statistics import median

from ...data.limits import check_limit
from ...data.progress import Progress, silent
from ..settings import SettingError
from ..training.problem import Problem
from ..training.run import Run
from ..training.snapshot import Snapshot
from .sweep import sweep

MAX_RUNS = 100_000
_QUICK_VOTE = 1e9  # multiplications


@dataclass(frozen=True)
class Spread:
    median: float
    low: float
    high: float

    @staticmethod
    def of(values: Sequence[float | None]) -> "Spread | None":
        known = [value for value in values if value is not None]
        return Spread(median(known), min(known), max(known)) if known else None


@dataclass(frozen=True)
class Variant:
    changes: dict[str, object]
    runs: int
    converged: int
    diverged: int
    epochs: Spread | None
    train_accuracy: Spread | None
    unseen_accuracy: Spread | None


def parse_variations(texts: Iterable[str]) -> dict[str, list[str]]:
    """Texts such as `rate=0.01,0.1`, as each setting's values."""
    vary: dict[str, list[str]] = {}
    for text in texts:
        name, _, listed = text.partition("=")
        values = [value.strip() for value in listed.split(",") if value.strip()]
        name = name.strip().lower().replace("-", "_")
        if not values:
            raise SettingError(f"{text or 'This'} names no values. Write it like rate=0.01,0.1,1.")
        if name == "seed":
            raise SettingError("The seed varies already: give the number of seeds instead.")
        vary.setdefault(name, []).extend(values)
    return vary


def compare(
    problem: Problem, vary: Mapping[str, Sequence[object]], seeds: int, progress: Progress = silent
) -> list[Variant]:
    """Every combination of the values in `vary`, from the problem's seed upward."""
    total = math.prod(map(len, vary.values())) * seeds
    check_limit("compare", total, MAX_RUNS, "runs")
    combinations = [dict(zip(vary, values, strict=True)) for values in product(*vary.values())]
    settings = [problem.settings_with(changes) for changes in combinations]
    idle = [set(problem.idle_settings(vary, each.learner)) for each in settings]
    for sentence in set.intersection(*idle):
        raise SettingError(sentence)
    problems = [problem.with_settings(each, progress) for each in settings]
    first = problem.settings.seed
    return [
        Variant(
            {name: getattr(each, name) for name in changes},
            len(outcomes),
            sum(run.converged for run in outcomes),
            sum(run.stop == "diverged" for run in outcomes),
            Spread.of([run.epochs for run in outcomes]),
            Spread.of([run.train_accuracy for run in outcomes]),
            Spread.of([run.unseen_accuracy for run in outcomes]),
        )
        for each, changes, outcomes in zip(
            settings,
            combinations,
            sweep(problems, range(first, first + seeds), progress),
            strict=True,
        )
    ]


def each_way_of_keeping(snapshot: Snapshot, progress: Progress = silent) -> dict[str, Snapshot]:
    """The same moment of the same run with the last, best, averaged and voted weights."""
    problem, snapshots = snapshot.problem, {}
    ways = ["last", "best"] if problem.rule.has_layers else ["last", "best", "average"]
    voting_weights = sum(row.updates for row in snapshot.done) * snapshot.last_model.weights.size
    if not problem.rule.has_layers and voting_weights * len(problem.inputs) < _QUICK_VOTE:
        ways.append("vote")
    for keep in ways:
        run = Run(problem.with_settings(problem.settings.changed({"keep": keep})))
        run.replay(snapshot, progress)
        snapshots[keep] = run.snapshot()
    return snapshots
