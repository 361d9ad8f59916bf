"""The flags that several commands share."""

from collections.abc import Callable
from dataclasses import fields
from typing import Any, TypeVar

import click
from click.shell_completion import CompletionItem

from ...data.errors import InputError
from ...data.progress import Progress
from ...data.schema import ReadOptions
from ...engine.experiments import EXPERIMENTS
from ...engine.settings import SPECS
from ...engine.sources import Source
from ...engine.spec import SWITCH, Spec
from ...engine.training.advice import idle_settings
from ...engine.training.problem import Problem
from ...engine.training.run import Run
from ..state.files.opening import open_run

Function = TypeVar("Function", bound=Callable[..., Any])
Flags = dict[str, Any]
_SCREEN_WIDTH = 80


def complete_source(context: click.Context, _: object, typed: str) -> list[CompletionItem]:
    names = [each for each in EXPERIMENTS.values() if typed and each.name.startswith(typed)]
    experiments = [CompletionItem(each.name, help=each.title) for each in names]
    return experiments or [CompletionItem(typed, type="file")]


def _all(*decorators: Callable[[Any], Any]) -> Callable[[Function], Function]:
    def decorate(function: Function) -> Function:
        for decorator in reversed(decorators):
            function = decorator(function)
        return function

    return decorate


def _flag(name: str, spec: Spec) -> Callable[[Any], Any]:
    flag = f"--{name.replace('_', '-')}"
    if spec.choices == SWITCH:
        return click.option(flag, flag_value="yes", default=None, help=spec.help)
    # Values stay text: Settings checks them, in the same words as the app's form.
    kind = {int: "N", float: "NUMBER"}.get(spec.kind, "TEXT")
    also = [spec.also.example] if spec.also else []
    metavar, help = "|".join([*(spec.choices or [kind]), *also]).removeprefix("TEXT|"), spec.help
    if len(f"  {flag} {metavar}") > _SCREEN_WIDTH:
        metavar, help = "|".join(["NAME", *also]), f"{help} The names: {', '.join(spec.choices)}."
    return click.option(
        flag,
        metavar=metavar,
        help=help,
        shell_complete=lambda _, __, typed: [c for c in spec.choices if c.startswith(typed)],
    )


source_argument = click.argument("source", shell_complete=complete_source)
settings_flags = _all(*(_flag(name, spec) for name, spec in SPECS.items()))
table_flags = _all(
    click.option(
        "--label",
        metavar="COLUMN",
        help="The column to predict: a name, a number from 1, 3-5 if one-hot, or part of a path.",
    ),
    click.option(
        "--targets", metavar="COLUMNS", help="Train a unit for each of these columns, such as 3-4."
    ),
    click.option("--drop", metavar="COLUMN", multiple=True, help="Leave this column out."),
    click.option(
        "--use", metavar="COLUMN", multiple=True, help="Keep a column that looks like an id."
    ),
    click.option(
        "--header/--no-header", default=None, help="Whether the first row names the columns."
    ),
    click.option("--separator", metavar="TEXT", help="What stands between a table's cells."),
    click.option("--decimal", type=click.Choice([".", ","]), help="The decimal mark."),
    click.option("--sheet", metavar="NAME", help="The workbook's sheet to read."),
    click.option(
        "--first-index",
        type=click.IntRange(0, 1),
        metavar="N",
        help="Where new LIBSVM rows count from.",
    ),
    click.option("--encoding", metavar="NAME", help="Such as cp1252, if the guess is wrong."),
    click.option(
        "--text",
        metavar="COLUMN",
        help="Learn from the words of this column. In a folder: line or file.",
    ),
    click.option(
        "--dense", is_flag=True, help="Read sentences or sparse rows as an ordinary table."
    ),
    click.option(
        "--match-case/--no-match-case", default=None, help="Whether A and a are different values."
    ),
    click.option("--labels", metavar="FILE", help="The labels, if they are in another file."),
    click.option("--shape", metavar="ROWSxCOLUMNS", help="The size of each picture in the file."),
)
test_flag = click.option(
    "--test", metavar="SOURCE", shell_complete=complete_source, help="More data, to test on."
)
data_flag = click.option("--data", metavar="PATH", help="Where a saved run's data is now.")
json_flag = click.option("--json", "as_json", is_flag=True, help="Print one JSON document.")
model_flag = click.option(
    "--model",
    default="digits",
    show_default=True,
    metavar="NAME|FILE",
    shell_complete=complete_source,
    help="digits, eight, a run file or a weights.csv.",
)


def read_options(flags: Flags) -> ReadOptions:
    return ReadOptions(**{each.name: flags[each.name] for each in fields(ReadOptions)})


def source_of(flags: Flags) -> Source:
    return Source(flags["source"], read_options(flags), flags.get("test"))


def changes_of(flags: Flags) -> dict[str, object]:
    return {name: flags[name] for name in SPECS if flags.get(name) is not None}


def check_has_samples(problem: Problem) -> None:
    if not len(problem.train):
        raise InputError("There are no points yet. Open it in the app, and click to add some.")


def run_of(flags: Flags, progress: Progress) -> Run:
    return open_run(source_of(flags), changes_of(flags), flags.get("data"), progress)


def notes_on(run: Run, flags: Flags) -> list[str]:
    """The guesses about its data, what has changed since it was saved, and flags that are idle."""
    problem = run.problem
    return [*problem.dataset.notes, *run.remarks, *idle_settings(problem, changes_of(flags))]
