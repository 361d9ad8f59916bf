"""A run is written up as a report to hand in."""

from pathlib import Path

from ...data.dataset import Part
from ...data.progress import Progress, silent
from ...engine.plots.views import RUN_VIEWS
from ...engine.training.snapshot import Snapshot
from . import document, tables, wording
from .document import Heading, Image, is_html, write_document

_MOST_EPOCHS = 200
_DPI = 130


def export_report(snapshot: Snapshot, path: Path, progress: Progress = silent) -> None:
    problem, dataset = snapshot.problem, snapshot.dataset
    part = problem.split.final_part or Part.TRAIN
    confusion = tables.confusion_table(snapshot.confusion(part))
    epochs = tables.epoch_table(snapshot)
    if len(epochs.rows) > _MOST_EPOCHS:
        half, gap = _MOST_EPOCHS // 2, ["…"] * len(epochs.header)
        epochs = tables.Table(epochs.header, [*epochs.rows[:half], gap, *epochs.rows[-half:]])
    edits = [f"Epoch {e.epoch}, after {e.offset} samples: {e.note}." for e in snapshot.edits]
    sections: dict[str, document.Part | None] = {
        "Result": wording.outcome(snapshot),
        "Data": [wording.data_summary(problem), *dataset.notes],
        "Settings": [wording.settings_summary(problem), *wording.rule_summary(problem)],
        "Edits": edits,
        f"Confusion matrix ({wording.PART_NAMES[part]})": confusion,
        "Weights": tables.weights_table(snapshot) if tables.has_few_weights(snapshot) else None,
    }
    body = [each for title, text in sections.items() if text for each in (Heading(title), text)]
    if is_html(path):  # Markdown is for reading as text too, which embedded pictures would spoil
        body += [Heading("Figures"), *_figures(snapshot, progress)]
    title = Heading(f"Perceptron run: {dataset.name}", 1)
    write_document(path, [title, *body, Heading("Epochs"), epochs])


def _figures(snapshot: Snapshot, progress: Progress) -> list[Image]:
    views, images = [view for view in RUN_VIEWS.values() if view.applies(snapshot.problem)], []
    for view in views:
        progress("Drawing", len(images), len(views))
        images.append(Image(view.draw(snapshot).as_bytes("png", _DPI), view.title))
    return images
