"""A comparison runs the same problem under different settings, each over several seeds."""

import math
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from itertools import product

from ...data.limits import check_limit
from ...data.progress import Progress, silent
from ..spec import SettingError
from ..training.advice import applicable_settings, idle_settings
from ..training.history import Epoch
from ..training.problem import Problem
from ..training.run import Run
from ..training.snapshot import Snapshot
from .sweep import Outcome, sweep

MAX_RUNS = 100_000
MOST_HISTORIES = 50  # runs of each variant, whose mean makes its curve
_QUICK_VOTE = 1e9  # multiplications


LEARNING_CURVE = {"train_size": [tenths / 10 for tenths in range(1, 11)]}
PART_ACCURACIES = ("train_accuracy", "validation_accuracy", "test_accuracy")
FIGURES = ("epochs", "updates", "seconds", *PART_ACCURACIES, "unseen_accuracy")


@dataclass(frozen=True)
class Spread:
    mean: float
    std: float  # of the sample, so 0 for a single run
    median: float
    low: float
    high: float


@dataclass(frozen=True)
class Variant:
    changes: dict[str, object]
    outcomes: Sequence[Outcome]
    settings: dict[str, object]  # those that apply, and that all its runs share
    problem: Problem = field(repr=False, compare=False)
    histories: Sequence[Sequence[Epoch]] = field(default=(), repr=False)  # see with_histories

    @property
    def converged(self) -> int:
        return sum(run.converged for run in self.outcomes)

    @property
    def diverged(self) -> int:
        return sum(run.stop == "diverged" for run in self.outcomes)

    @property
    def stalled(self) -> int:
        return sum(run.stop == "stalled" for run in self.outcomes)

    def values(self, figure: str) -> list[float]:
        return [value for run in self.outcomes if (value := getattr(run, figure)) is not None]

    def spread(self, figure: str) -> Spread | None:
        if not (values := sorted(self.values(figure))):
            return None
        count, low, high = len(values), values[0], values[-1]
        mean = low if low == high else math.fsum(values) / count
        std = math.sqrt(math.fsum((value - mean) ** 2 for value in values) / max(count - 1, 1))
        median = (
            values[count // 2] if count % 2 else (values[count // 2 - 1] + values[count // 2]) / 2
        )
        return Spread(mean, std, median, low, high)


def parse_variations(texts: Iterable[str]) -> dict[str, list[str]]:
    """Read texts such as `rate=0.01,0.1` as each setting's values."""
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
    problem: Problem,
    vary: Mapping[str, Sequence[object]],
    seeds: int,
    progress: Progress = silent,
    folds: int | None = None,
) -> list[Variant]:
    """Run every combination of the values in `vary`, from the problem's seed upward."""
    total = math.prod(map(len, vary.values())) * seeds * (folds or 1)
    check_limit("compare", total, MAX_RUNS, "runs")
    combinations = [dict(zip(vary, values, strict=True)) for values in product(*vary.values())]
    settings = [problem.document.settings_with(changes) for changes in combinations]
    idle = [set(idle_settings(problem, vary, each.learner)) for each in settings]
    for sentence in set.intersection(*idle):
        raise SettingError(sentence)
    problems = [problem.with_settings(each, progress) for each in settings]
    each_fold = [{"fold": f"{fold + 1}/{folds}"} for fold in range(folds)] if folds else [{}]
    first = problem.settings.seed
    repeats = [{"seed": seed, **fold} for seed in range(first, first + seeds) for fold in each_fold]
    variants = []
    for each, outcomes in zip(problems, sweep(problems, repeats, progress), strict=True):
        changes = {name: getattr(each.settings, name) for name in vary}
        variants.append(Variant(changes, outcomes, _shared_settings(each, folds), each))
    return variants


def with_histories(variant: Variant, progress: Progress = silent) -> Variant:
    """Repeat the variant's first runs and measure every epoch, which a sweep spares itself."""
    problem, outcomes = variant.problem, variant.outcomes[:MOST_HISTORIES]
    histories: list[Sequence[Epoch]] = []

    def report(*_: object) -> None:
        progress("Measuring each epoch", len(histories), len(outcomes))

    for outcome in outcomes:
        settings = problem.settings.changed({"seed": outcome.seed, "fold": outcome.fold})
        histories.append(Run(problem.with_settings(settings, report)).finish(report).history)
    return replace(variant, histories=histories)


def _shared_settings(problem: Problem, folds: int | None) -> dict[str, object]:
    set_by_each_run = ("seed", "fold", "validation") if folds else ("seed",)
    names = [name for name in applicable_settings(problem) if name not in set_by_each_run]
    return {name: getattr(problem.settings, name) for name in names}


def each_way_of_keeping(snapshot: Snapshot, progress: Progress = silent) -> dict[str, Snapshot]:
    """Replay the run to the same moment with the last, best, averaged and voted weights."""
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
