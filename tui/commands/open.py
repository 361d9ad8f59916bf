"""`perceptron-tui [SOURCE]` opens the app."""

import os
import sys
from typing import Any

import click

from ...data.errors import InputError, Unclear
from ..state.files.opening import open_anything
from . import options
from .help import command
from .output import note, progress_bar


@command(
    "open",
    examples=[
        "perceptron-tui parity --learner mlp",
        "perceptron-tui penguins.csv --label species",
        "perceptron-tui run.json",
    ],
    most_used="textbook learner rate epochs seed label test",
)
@click.argument("source", default="eight", shell_complete=options.complete_source)
@options.settings_flags
@options.table_flags
@options.test_flag
@options.data_flag
def main(**flags: Any) -> None:
    """Open the app (the word `open` may be left out).

    SOURCE is an experiment, a dataset, a saved run or a picture; by default, eight.
    """
    source, changes = options.source_of(flags), options.changes_of(flags)
    with progress_bar() as progress:
        opened = open_anything(source, changes, flags["data"], progress)
    if isinstance(opened, Unclear) and (source.name == "-" or not sys.stdout.isatty()):
        raise opened
    if not (sys.stdout.isatty() and (sys.stdin.isatty() or source.name == "-")):
        raise InputError(
            "The app needs a terminal. In a script or a pipe, use a command such as "
            "`perceptron-tui train eight`; --help lists them."
        )
    if source.name == "-":  # the data has used up standard input, and the keys come by it too
        os.dup2(os.open("CONIN$" if os.name == "nt" else os.ctermid(), os.O_RDWR), 0)

    from ..app import PerceptronApp

    app = PerceptronApp(opened, source, changes)
    app.run()
    note(app.kept_runs)
    sys.exit(app.exit_code)
