"""`perceptron-tui inspect` shows how a source is read."""

from typing import Any

import numpy as np

from ...data.dataset import Dataset, Part
from ...data.text import counted
from ...engine.features.fitting import fit_encoder
from ...engine.settings import Settings
from ...engine.sources import read_source
from ..text import tables, wording
from ..text.number_format import number, percent
from . import options
from .help import command
from .output import progress_bar, say, say_json


@command("inspect", examples=["perceptron-tui inspect penguins.csv --drop year"])
@options.source_argument
@options.table_flags
@options.json_flag
def main(**flags: Any) -> None:
    """Show how a source is read, with every guess."""
    with progress_bar() as progress:
        dataset = read_source(flags["source"], options.read_options(flags), progress)
    width, counts = dataset.values.shape[1], dataset.class_counts()
    if dataset.bag:
        width = fit_encoder(dataset, np.arange(len(dataset)), Settings())[0].base_width
    sizes = np.bincount(np.zeros(0, int) if dataset.parts is None else dataset.parts, minlength=3)
    parts = {wording.PART_NAMES[part]: int(sizes[part]) for part in Part if sizes[part]}
    if flags["as_json"]:
        say_json(
            {
                "samples": len(dataset),
                "features": width,
                "classes": counts,
                "shape": dataset.shape,
                "columns": [column.name for column in dataset.columns] or None,
                "label": dataset.layout and dataset.layout.label,
                "parts": parts or None,
                "notes": dataset.notes,
            }
        )
        return
    each = "{} x {} pixels".format(*dataset.shape) if dataset.shape else counted(width, "feature")
    say(f"{dataset.name}: {counted(len(dataset), 'sample')} of {each}")
    if parts:
        say("Its own split: " + ", ".join(f"{size:,} {name}" for name, size in parts.items()))
    rows = [[name, f"{n:,}", percent(n / max(len(dataset), 1))] for name, n in counts.items()]
    say("", tables.Table(["class", "samples", "share"], rows, 1))
    if dataset.columns and not dataset.bag:
        say("", _columns_table(dataset))
    if dataset.notes:
        say("", *(f"- {line}" for line in dataset.notes))


def _columns_table(dataset: Dataset, most: int = 64) -> tables.Table:
    rows = []
    for column, cells in zip(dataset.columns[:most], dataset.values.T, strict=False):
        known = cells[~np.isnan(cells)]
        holds = ", ".join(column.categories[:6]) + (", …" if len(column.categories) > 6 else "")
        if len(known) and not holds:
            holds = f"{number(known.min())} to {number(known.max())}"
        rows.append([column.name, holds, f"{len(cells) - len(known):,}"])
    if len(dataset.columns) > most:
        rows.append([f"and {len(dataset.columns) - most:,} more", "", ""])
    return tables.Table(["feature", "values", "missing"], rows, 2)
