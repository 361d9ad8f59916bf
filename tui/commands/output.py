"""Results go to standard output; notes and progress to standard error."""

import ctypes
import json
import os
import sys
import time
from collections.abc import Iterable, Iterator
from contextlib import ExitStack, contextmanager, redirect_stdout
from itertools import zip_longest
from pathlib import Path

import click

from ...data.progress import Progress, silent
from ...data.text import printable
from ..text.tables import Table

_STDOUT = 1
_RICH_ROWS = 200  # Rich lays out only a few thousand rows a second
_PATIENCE = 0.3  # seconds before a progress bar appears


def say(*parts: str | Table) -> None:
    for part in parts:
        if isinstance(part, str):
            click.echo(printable(part))
        elif len(part.rows) <= _RICH_ROWS and sys.stdout.isatty():
            from rich.console import Console

            Console().print(part.for_rich())
        else:
            click.echo("\n".join(_plain_lines(part)))


def _plain_lines(table: Table) -> Iterator[str]:
    """Lay out a table without Rich, for a pipe, where no line may fold, or if it is long."""
    upside_down = zip_longest(*(title.split("\n")[::-1] for title in table.header), fillvalue="")
    rows = [*list(upside_down)[::-1], *table.rows]
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    for row in rows:
        cells = (
            cell.ljust(width) if at < table.text_columns else cell.rjust(width)
            for at, (cell, width) in enumerate(zip(row, widths, strict=True))
        )
        yield "  ".join(cells).rstrip()


def note(lines: Iterable[str]) -> None:
    for line in lines:
        click.echo(printable(line), err=True)


def say_json(document: object) -> None:
    click.echo(json.dumps(document, allow_nan=False))


@contextmanager
def progress_bar() -> Iterator[Progress]:
    """Show a bar on a terminal, once the work has turned out to be slow."""
    due, bar = time.monotonic() + _PATIENCE, None

    def report(task: str, done: int, total: int) -> None:
        nonlocal due, bar
        if time.monotonic() < due:
            return
        due = time.monotonic() + 0.05
        if bar is None:
            from rich import progress as rich
            from rich.console import Console

            text = rich.TextColumn("{task.description}", markup=False)
            columns = text, rich.BarColumn(), rich.TaskProgressColumn(), rich.TimeElapsedColumn()
            console = Console(stderr=True)
            bar = rich.Progress(*columns, console=console, transient=True, auto_refresh=False)
            stack.enter_context(bar).add_task(printable(task), total=None)
        bar.update(
            bar.task_ids[0], description=printable(task), completed=done, total=total or None
        )
        bar.refresh()

    with redirect_stdout(sys.stderr), ExitStack() as stack:  # a user's own rule may print
        yield report if sys.stderr.isatty() else silent


@contextmanager
def native_output_discarded() -> Iterator[None]:
    """Keep a compiled library, which prints past `sys.stdout`, out of a command's results."""
    sys.stdout.flush()
    with Path(os.devnull).open("wb") as nowhere:
        results = os.dup(_STDOUT)
        os.dup2(nowhere.fileno(), _STDOUT)
        try:
            yield
        finally:
            # What is still in a buffer would come out later.
            sys.stdout.flush()
            ctypes.CDLL("ucrtbase" if sys.platform == "win32" else None).fflush(None)
            os.dup2(results, _STDOUT)
            os.close(results)
