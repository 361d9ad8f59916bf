"""`perceptron-tui features` writes the classic 8-detector's table of pixels."""

from pathlib import Path

import click

from ...data.classic import write_features
from ...data.dataset import Part
from ...data.errors import InputError
from ...data.schema import ReadOptions
from ...data.text import counted
from ...engine.sources import Source, read_source
from ..state.files.destination import check_destination
from . import options
from .help import command
from .output import note, progress_bar, say, say_json

_USUAL_NAME = Path("features.csv")


@command("features", examples=["perceptron-tui features data -o features.csv"])
@click.argument("folder", type=click.Path(readable=False))
@click.option(
    "-o",
    "--output",
    type=click.Path(path_type=Path),
    help=f"By default {_USUAL_NAME}, if it is free.",
)
@options.json_flag
def main(folder: str, output: Path | None, as_json: bool) -> None:
    """Write train8/ and trainOthers/ as the classic features.csv."""
    if output is None and (_USUAL_NAME.exists() or _USUAL_NAME.is_symlink()):
        raise InputError(f"{_USUAL_NAME} exists already. Name the file to write with -o.")
    output = output or _USUAL_NAME
    check_destination(output, Source(folder).paths, [".csv"])
    with progress_bar() as progress:
        dataset = read_source(folder, ReadOptions(), progress)
    if dataset.parts is not None:
        train = dataset.parts == Part.TRAIN
        dataset = dataset.only(train.nonzero()[0])
    write_features(output, dataset)
    note(dataset.notes)
    if as_json:
        say_json({"file": str(output), "samples": len(dataset), "classes": dataset.class_counts()})
    else:
        say(f"Wrote {counted(len(dataset), 'picture')} to {output}.")
