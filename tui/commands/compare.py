"""`perceptron-tui compare`."""

from dataclasses import asdict
from typing import Any

import click

from ...data.text import counted
from ...engine.analysis.compare import compare as run_all
from ...engine.analysis.compare import parse_variations
from ...engine.training.problem import load
from ..text.tables import comparison_table
from . import options
from .output import note, progress_bar, say, say_json


@click.command(
    epilog="""\b
Examples:
  perceptron-tui compare parity --vary rate=0.001,0.01,0.1 --vary epochs=10,100 --seeds 20
  perceptron-tui compare moons --vary keep=last,best,average
  perceptron-tui compare spiral --learner mlp --vary hidden=4,16,16x16"""
)
@options.source_argument
@click.option(
    "--vary",
    multiple=True,
    metavar="NAME=A,B,...",
    help="A setting and its values. Given more than once, every combination is run.",
)
@click.option(
    "--seeds", type=click.IntRange(min=1), default=10, show_default=True, help="Runs of each."
)
@options.settings_flags
@options.table_flags
@options.test_flag
@options.json_flag
def compare(**flags: Any) -> None:
    """Vary a setting over several seeds: median and range."""
    vary = parse_variations(flags["vary"])
    with progress_bar() as progress:
        problem = load(options.source_of(flags), options.changes_of(flags), progress)
        variants = run_all(problem, vary, flags["seeds"], progress)
    note(problem.dataset.notes)
    if flags["as_json"]:
        say_json({"seeds": flags["seeds"], "variants": [asdict(each) for each in variants]})
    else:
        title = (
            f"{problem.dataset.name}: the median (and range) of {counted(flags['seeds'], 'seed')}"
        )
        say(title, "", comparison_table(variants))
