"""`perceptron-tui compare` repeats a run over seeds, folds or settings."""

from dataclasses import asdict
from typing import Any

import click

from ...engine.analysis.capacity import cover_share
from ...engine.analysis.compare import FIGURES, LEARNING_CURVE, Variant, compare, parse_variations
from ...engine.plots.figures import save_figure
from ...engine.plots.views import (
    COMPARISON_VIEWS,
    STILL_SUFFIXES,
    ComparisonPlan,
    comparison_view,
    either,
)
from ...engine.training.advice import idle_settings
from ...engine.training.loading import load
from ..state.files.destination import check_destination
from ..text.comparison import comparison, repeats_words, settings_lines
from . import options
from .help import command
from .output import note, progress_bar, say, say_json


@command(
    "compare",
    examples=[
        "perceptron-tui compare moons --vary keep=last,best,average",
        "perceptron-tui compare parity --vary rate=0.01,0.1 --vary epochs=10,100",
        "perceptron-tui compare spiral --learner mlp --vary hidden=4,16,16x16",
        "perceptron-tui compare my.csv --learning-curve --folds 5",
        "perceptron-tui compare line --samples 10 --seeds 1000 --figure updates.png",
        "perceptron-tui compare moons --vary rate=0.01,1 --figure a.png --view mse",
    ],
    most_used="vary seeds folds learning-curve learner epochs label csv figure json",
)
@options.source_argument
@options.flag(
    "--vary",
    "NAME=A,B,...",
    "A setting and its values. Given more than once, every combination is run.",
    multiple=True,
)
@options.count_flag("--seeds", "Runs of each: 10, or 1 with --folds.")
@options.count_flag("--folds", "Cross-validate, in this many folds.", least=2)
@click.option("--learning-curve", is_flag=True, help="Vary --train-size from 10% to 100%.")
@options.file_flag("--csv", "A row for each run.")
@options.file_flag("--figure", f"A figure, as {either(STILL_SUFFIXES)}.")
@options.flag("--view", "NAME", f"Which figure: {either(list(COMPARISON_VIEWS))}.")
@options.settings_flags
@options.table_flags
@options.test_flag
@options.json_flag
def main(**flags: Any) -> None:
    """Repeat a run over seeds, folds or settings: mean and deviation."""
    vary = (LEARNING_CURVE if flags["learning_curve"] else {}) | parse_variations(flags["vary"])
    source, changes, folds = options.source_of(flags), options.changes_of(flags), flags["folds"]
    seeds = flags["seeds"] or (1 if folds else 10)
    if flags["csv"]:
        check_destination(flags["csv"], source.paths, [".csv"])
    if figure := options.figure_path(flags):
        check_destination(figure, source.paths, STILL_SUFFIXES)
    with progress_bar() as progress:
        problem = load(source, changes, progress)
        options.check_has_samples(problem)
        if figure:  # a view that does not apply is refused before the work
            first = problem.document.settings_with({name: each[0] for name, each in vary.items()})
            plan = ComparisonPlan(problem.with_settings(first, progress), list(vary))
            comparison_view(plan, flags["view"])
        variants = compare(problem, vary, seeds, progress, folds)
    idle = [] if "learner" in vary else idle_settings(problem, changes)
    note([*problem.dataset.notes, *idle])
    if flags["csv"]:
        from ...engine.storage.exports import export_runs

        export_runs(variants, flags["csv"])
        note([f"Saved {flags['csv']}."])
    if figure:
        with progress_bar() as progress:
            save_figure(variants, figure, flags["view"], problem.dataset.name, progress)
        note([f"Saved {figure}."])
    if flags["as_json"]:
        say_json({"seeds": seeds, "folds": folds, "variants": list(map(_document, variants))})
    else:
        spread = ", as mean ± deviation" * (len(variants) > 1)
        say(f"{problem.dataset.name}: {repeats_words(seeds, folds)}{spread}")
        say(*settings_lines(variants), "", *comparison(variants))


def _document(variant: Variant) -> dict[str, object]:
    return {
        "changes": variant.changes,
        "settings": variant.settings,
        "runs": len(variant.outcomes),
        "converged": variant.converged,
        "diverged": variant.diverged,
        "cover_share": cover_share(variant.problem),
        **{name: (spread := variant.spread(name)) and asdict(spread) for name in FIGURES},
    }
