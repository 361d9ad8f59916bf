"""A run as a Markdown report to hand in."""

import re
from pathlib import Path

from ...data.dataset import Part
from ...data.files import write_text
from ...data.progress import Progress, silent
from ...engine.training.snapshot import Snapshot
from . import tables, wording

_MARKUP = re.compile(r"[\\`*_\[\]<>|&~#!$@=]|:(?=//)|(?<=www)\.")
_MOST_EPOCHS = 200


def _text(words: str) -> str:
    return _MARKUP.sub(lambda match: "\\" + match[0], words.replace("\n", " "))


def _table(table: tables.Table) -> str:
    rule = ["---" if at < table.text_columns else "--:" for at in range(len(table.header))]
    rows = [map(_text, table.header), rule, *(map(_text, row) for row in table.rows)]
    return "\n".join(f"| {' | '.join(row)} |" for row in rows)


def _list(lines: list[str]) -> str:
    return "\n".join(f"- {_text(line)}" for line in lines)


def export_report(snapshot: Snapshot, path: Path, progress: Progress = silent) -> None:
    problem, dataset = snapshot.problem, snapshot.dataset
    part = problem.final_part or Part.TRAIN
    epochs = tables.epoch_table(snapshot)
    if len(epochs.rows) > _MOST_EPOCHS:
        half, gap = _MOST_EPOCHS // 2, ["…"] * len(epochs.header)
        epochs = tables.Table(epochs.header, [*epochs.rows[:half], gap, *epochs.rows[-half:]])
    edits = [f"Epoch {e.epoch}, after {e.offset} samples: {e.note}." for e in snapshot.edits]
    sections = {
        "Result": _list(wording.outcome(snapshot)),
        "Data": _list([wording.data_summary(problem), *dataset.notes]),
        "Settings": _text(wording.settings_summary(problem)),
        "Edits": _list(edits),
        f"Confusion matrix ({wording.PART_NAMES[part]})": _table(
            tables.confusion_table(snapshot.confusion(part))
        ),
        "Weights": _table(tables.weights_table(snapshot))
        if tables.has_few_weights(snapshot)
        else "",
        "Epochs": _table(epochs),
    }
    body = "".join(f"\n## {title}\n\n{text}\n" for title, text in sections.items() if text)
    write_text(path, f"# Perceptron run: {_text(dataset.name)}\n{body}")
