"""`perceptron-tui check` sets a user's rule beside a textbook one."""

from typing import Any

import click

from ...engine.analysis.check import check
from ...engine.rules.formulas import RULES
from ...engine.spec import SettingError
from ...engine.training.loading import load
from ..text.check_wording import check_lines
from . import options
from .help import command
from .output import note, progress_bar, say, say_json

# It starts from zeros, so it has ties; and at rate 1 a rule that forgot the rate would pass.
_USUAL_SOURCE, _USUAL_SETTINGS = "and", {"rate": 0.5, "tie": "mistake"}
_LINEAR_RULES = [name for name, rule in RULES.items() if rule.is_linear]


@command(
    "check",
    examples=[
        "perceptron-tui check my_rule.py",
        "perceptron-tui check my_rule.py moons --against adaline",
    ],
)
@click.argument("file", type=click.Path(readable=False), metavar="FILE.py")
@click.argument("source", required=False, shell_complete=options.complete_source)
@click.option(
    "--against",
    type=click.Choice(_LINEAR_RULES, case_sensitive=False),
    default="perceptron",
    show_default=True,
    help="The textbook rule.",
)
@options.settings_flags
@options.table_flags
@options.json_flag
def main(file: str, against: str, **flags: Any) -> None:
    """Find the first step at which your rule differs from the textbook's.

    FILE.py has a function update(weights, bias, x, label, rate) that returns weights, bias. The
    label is -1 or +1. Without a SOURCE, both learn AND at rate 0.5.
    """
    given = options.changes_of(flags)
    if not file.lower().endswith(".py") or "learner" in given:
        raise SettingError("Name your rule's .py file first, and the textbook's with --against.")
    usual = {} if flags["source"] else _USUAL_SETTINGS
    source = options.source_of(flags | {"source": flags["source"] or _USUAL_SOURCE})
    with progress_bar() as progress:
        problem = load(source, {**usual, **given, "learner": file}, progress)
        result = check(problem, against, given, progress)
    note(problem.dataset.notes)
    if flags["as_json"]:
        say_json({"agrees": not result.difference, "step": result.difference and result.steps})
    else:
        say(*check_lines(file, result))
