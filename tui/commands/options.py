"""Several commands share these flags, and turn them into a source, settings and a run."""

from collections.abc import Callable
from dataclasses import fields
from pathlib import Path
from typing import Any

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

Decorator = Callable[[Any], Any]
Flags = dict[str, Any]
_SCREEN_WIDTH = 80


def complete_source(context: click.Context, _: object, typed: str) -> list[CompletionItem]:
    names = [each for each in EXPERIMENTS.values() if typed and each.name.startswith(typed)]
    experiments = [CompletionItem(each.name, help=each.title) for each in names]
    return experiments or [CompletionItem(typed, type="file")]


def _all(*decorators: Decorator) -> Decorator:
    def decorate(function: Callable[..., None]) -> Callable[..., None]:
        for decorator in reversed(decorators):
            function = decorator(function)
        return function

    return decorate


def flag(name: str, metavar: str, help: str, **more: Any) -> Decorator:
    return click.option(name, metavar=metavar, help=help, **more)


def file_flag(name: str, help: str) -> Decorator:
    return flag(name, "FILE", help, type=click.Path(path_type=Path))


def count_flag(name: str, help: str, least: int = 1) -> Decorator:
    return flag(name, "N", help, type=click.IntRange(min=least))


def _setting_flag(setting: str, spec: Spec) -> Decorator:
    """Its value stays text: Settings checks it, in the same words as the app's form."""
    name = f"--{setting.replace('_', '-')}"
    if spec.choices == SWITCH:
        return click.option(name, flag_value="yes", default=None, help=spec.help)
    kind = {int: "N", float: "NUMBER"}.get(spec.kind, "TEXT")
    also = [spec.also.example] if spec.also else []
    metavar, help = "|".join([*(spec.choices or [kind]), *also]).removeprefix("TEXT|"), spec.help
    if len(f"  {name} {metavar}") > _SCREEN_WIDTH:
        metavar, help = "|".join(["NAME", *also]), f"{help} The names: {', '.join(spec.choices)}."

    def complete(context: click.Context, _: object, typed: str) -> list[str]:
        return [choice for choice in spec.choices if choice.startswith(typed)]

    return flag(name, metavar, help, shell_complete=complete)


source_argument = click.argument("source", shell_complete=complete_source)
settings_flags = _all(*(_setting_flag(name, spec) for name, spec in SPECS.items()))
table_flags = _all(
    flag(
        "--label",
        "COLUMN",
        "The column to predict: a name, a number from 1, 3-5 if one-hot, or part of a path.",
    ),
    flag("--targets", "COLUMNS", "Train a unit for each of these columns, such as 3-4."),
    flag("--drop", "COLUMN", "Leave this column out.", multiple=True),
    flag("--use", "COLUMN", "Keep a column that looks like an id.", multiple=True),
    click.option(
        "--header/--no-header", default=None, help="Whether the first row names the columns."
    ),
    flag("--separator", "TEXT", "What stands between a table's cells."),
    click.option("--decimal", type=click.Choice([".", ","]), help="The decimal mark."),
    flag("--sheet", "NAME", "The workbook's sheet to read."),
    flag("--first-index", "N", "Where new LIBSVM rows count from.", type=click.IntRange(0, 1)),
    flag("--encoding", "NAME", "Such as cp1252, if the guess is wrong."),
    flag("--text", "COLUMN", "Learn from the words of this column. In a folder: line or file."),
    click.option(
        "--dense", is_flag=True, help="Read sentences or sparse rows as an ordinary table."
    ),
    click.option(
        "--match-case/--no-match-case", default=None, help="Whether A and a are different values."
    ),
    flag("--labels", "FILE", "The labels, if they are in another file."),
    flag("--shape", "ROWSxCOLUMNS", "The size of each picture in the file."),
)
test_flag = flag("--test", "SOURCE", "More data, to test on.", shell_complete=complete_source)
data_flag = flag("--data", "PATH", "Where a saved run's data is now.")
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


def figure_path(flags: Flags) -> Path | None:
    if flags["view"] and not flags["figure"]:
        raise click.UsageError("--view chooses what --figure FILE draws. Give that too.")
    return flags["figure"]


def check_has_samples(problem: Problem) -> None:
    if not len(problem.train):
        raise InputError("There are no points yet. Open it in the app, and click to add some.")


def run_of(flags: Flags, progress: Progress) -> Run:
    return open_run(source_of(flags), changes_of(flags), flags.get("data"), progress)


def notes_on(run: Run, flags: Flags) -> list[str]:
    """List the guesses about the data, any change since it was saved, and flags with no effect."""
    problem = run.problem
    return [*problem.dataset.notes, *run.remarks, *idle_settings(problem, changes_of(flags))]
