"""Asking how a picture is to go into the data."""

from textual.widget import Widget

from ...data.dataset import Picture
from ...engine.training.problem import Problem
from ..state.editing.samples import changed
from .choose import Choice, Choose, named_choices


def ask_label(pane: Widget, problem: Problem, sample: int | None, picture: Picture | None) -> None:
    """For a sample, or for a picture that is to be a new one."""
    document = problem.document
    classes = document.edited.classes
    key = None if sample is None else int(problem.dataset.sample_keys[sample])
    title = "Add it as…" if sample is None else f"Sample {sample} is…"

    def chosen(label: int) -> None:
        if key is None or classes[label] != document.label_of(key):
            pane.post_message(changed(problem, key, classes[label], picture))

    Choose(title, named_choices(classes)).ask(pane.app, chosen)


def ask_to_keep(pane: Widget, problem: Problem, sample: int | None, picture: Picture) -> None:
    """`sample` is the one that the drawing began as."""

    def keep(is_new: int) -> None:
        if is_new or sample is None:
            ask_label(pane, problem, None, picture)
        else:
            key = int(problem.dataset.sample_keys[sample])
            pane.post_message(changed(problem, key, problem.document.label_of(key), picture))

    if sample is None:
        keep(True)
    else:
        choices = [Choice(f"Replace sample {sample}", key="r"), Choice("Add a sample", key="a")]
        Choose("Into the data", choices).ask(pane.app, keep)
