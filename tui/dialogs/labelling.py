"""Asking what a drawing is, and whether to teach it or to put it in the data."""

from collections.abc import Callable

from textual.widget import Widget

from ...data.classic import CLASSIC_CLASSES
from ...data.dataset import Picture
from ...data.digits.sets import DIGITS
from ...data.errors import InputError
from ...data.pictures.ascii import parse_picture
from ...data.user.sheet import read_sheet, sheet_text
from ...engine.training.problem import Problem
from ..state.editing.drawing import Drawing
from ..state.editing.readers import Readers
from ..state.editing.samples import Labelled, changed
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


class Labeller:
    """Asks about the drawing as it is now. The answers are posted as the editor's messages."""

    def __init__(self, editor: Widget, readers: Readers, drawing: Drawing) -> None:
        self._editor, self._readers, self._snapshot = editor, readers, readers.snapshot
        self._sheet, self._is_example = drawing.sheet, drawing.is_example
        self._for_recogniser = drawing.for_reading(needs_grid=False)
        self._for_run = drawing.for_reading(self._snapshot.classifier.encoder.needs_grid)

    def teach(self) -> None:
        self._ask_what_it_was(self._teach)

    def keep(self, sample: int | None) -> None:
        """`sample` is the one that the drawing began as."""
        if sample is None:
            self._ask_what_it_was(self._teach_or_add)
        elif (picture := self._as_sample()) is not None:
            self._replace_or_add(sample, picture)

    def _ask_what_it_was(self, then: Callable[[str], None]) -> None:
        labels = self._readers.labels
        if objection := self._objection():
            self._editor.notify(objection, markup=False)
        else:
            dialog = Choose("That was…", named_choices(labels))
            dialog.ask(self._editor.app, lambda at: then(labels[at]))

    def _objection(self) -> str:
        readers = self._readers
        if not self._sheet.any() or self._is_example:
            return "Draw something first."
        reading = readers.by_recogniser if readers.labels is DIGITS else readers.by_run
        if len(reading.digits) > 1:
            return "This reads as several digits. Label one at a time."
        try:  # the collection keeps it as a file, which must read back as a picture
            parse_picture(sheet_text(self._sheet), "The drawing")
        except InputError as error:
            return str(error)
        return ""

    def _as_sample(self) -> Picture | None:
        """Return the drawing on the data's grid, or tell the user why it cannot go there."""
        if not self._sheet.any():
            self._editor.notify("Draw something first.")
            return None
        try:
            pixels = read_sheet(self._sheet, self._snapshot.classifier.picture_ink)
            return pixels.on_grid(self._snapshot.dataset.shape)
        except InputError as error:
            self._editor.notify(str(error), severity="error", markup=False)
            return None

    def _teach(self, label: str) -> None:
        is_digit = self._readers.labels is DIGITS
        to_keep = self._for_recogniser if is_digit else self._sheet
        for_run = self._for_run if self._readers.run_answers else None
        self._editor.post_message(Labelled(to_keep, label, is_digit, for_run))

    def _teach_or_add(self, label: str) -> None:
        problem = self._snapshot.problem
        classes = problem.document.edited.classes
        name = classes[0] if classes == CLASSIC_CLASSES and label not in classes else label

        def chosen(adds: int) -> None:
            if not adds:
                self._teach(label)
            elif (picture := self._as_sample()) is not None:
                self._editor.post_message(changed(problem, None, name, picture))

        if name in classes and self._snapshot.has_data:
            choices = [Choice("Teach it now", key="t"), Choice("Add it to the data", key="a")]
            Choose(f"That was {label}", choices).ask(self._editor.app, chosen)
        else:
            self._teach(label)

    def _replace_or_add(self, sample: int, picture: Picture) -> None:
        problem = self._snapshot.problem

        def chosen(adds: int) -> None:
            if adds:
                ask_label(self._editor, problem, None, picture)
            else:
                key = int(problem.dataset.sample_keys[sample])
                label = problem.document.label_of(key)
                self._editor.post_message(changed(problem, key, label, picture))

        choices = [Choice(f"Replace sample {sample}", key="r"), Choice("Add a sample", key="a")]
        Choose("Into the data", choices).ask(self._editor.app, chosen)
