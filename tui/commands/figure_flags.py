"""`train` and `compare` share the flags `--figure` and `--view`."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from pathlib import Path
from typing import Any

import click

from ...engine.plots.views import either
from .options import Function


def figure_flags(views: Iterable[str], suffixes: Sequence[str]) -> Callable[[Function], Function]:
    file = click.option(
        "--figure",
        type=click.Path(path_type=Path),
        metavar="FILE",
        help=f"A figure, as {either(suffixes)}.",
    )
    view = click.option("--view", metavar="NAME", help=f"Which figure: {either(list(views))}.")
    return lambda command: file(view(command))


def figure_path(flags: Mapping[str, Any]) -> Path | None:
    if flags["view"] and not flags["figure"]:
        raise click.UsageError("--view chooses what --figure FILE draws. Give that too.")
    return flags["figure"]
