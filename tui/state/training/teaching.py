"""What "that was a 7" does: keep the drawing, and update the models. For the trainer's thread."""

import threading
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from ....data.dataset import Picture
from ....data.progress import Progress
from ....data.split import class_for
from ....data.text import counted
from ....data.user.collection import add_drawing, labelled_digits, take_back_last_digit
from ....data.user.sheet import Sheet, read_sheet
from ....engine.classifying.classifier import Classifier
from ....engine.classifying.reading import PictureReading
from ....engine.classifying.teaching import taught
from ....engine.rules.formulas import PERCEPTRON
from ....engine.rules.rule import Rule
from ....engine.training.run import Run
from ...text.hints import hint
from ...text.number_format import number, signed


class Recogniser(NamedTuple):
    """The shipped one, after the updates that the user's drawings caused."""

    classifier: Classifier
    drawings: int
    labelled: frozenset[bytes] = frozenset()  # the `_shape` of each of those drawings

    def reassured(self, reading: PictureReading) -> PictureReading:
        """Teaching stops as soon as the answer is right, but what the user said is not in doubt."""
        digits = (
            digit._replace(sure=digit.sure or _shape(digit.picture) in self.labelled)
            for digit in reading.digits
        )
        return replace(reading, digits=tuple(digits))


def _shape(picture: Picture) -> bytes:
    """The same wherever the ink lies on its canvas."""
    inked = np.argwhere(picture)
    return (inked - inked[:1]).tobytes()


class Teacher:
    """Owns the collection, and the recogniser that has learned from it."""

    def __init__(self) -> None:
        self._recogniser: Recogniser | None = None
        self._lock = threading.RLock()  # the first load is not on the trainer's thread

    def recogniser(self) -> Recogniser:
        from ....engine.storage.trained import personalised

        with self._lock:
            if self._recogniser is None:
                drawings = labelled_digits()
                labelled = frozenset(_shape(picture) for picture, _ in drawings)
                self._recogniser = Recogniser(personalised(drawings), len(drawings), labelled)
            return self._recogniser

    def keep(self, sheet: Sheet, label: str, dataset: str | None) -> tuple[str, str]:
        """Says where it is kept, and what the recogniser made of it. Digits have no `dataset`."""
        if dataset is not None:
            return f"Kept in {add_drawing(sheet, label, f'for {dataset}').parent.parent}.", ""
        with self._lock:
            before = self.recogniser()
            picture = _fitted(sheet, before.classifier)
            add_drawing(sheet, label)
            after, updates = taught(before.classifier, picture, int(label))
            lesson = _lesson(before.classifier, after, picture, int(label), updates, PERCEPTRON, 1)
            self._recogniser = Recogniser(
                after, before.drawings + 1, before.labelled | {_shape(picture)}
            )
        return hint("Added to your collection ([take-back] takes it back)."), lesson

    def take_back(self) -> str:
        with self._lock:
            label, self._recogniser = take_back_last_digit(), None
            self.recogniser()
        return (
            f"Your last {label} has left the collection." if label else "Your collection is empty."
        )


def _fitted(sheet: Sheet, classifier: Classifier) -> Picture:
    encoder, pixels = classifier.encoder, read_sheet(sheet, classifier.picture_ink)
    picture = pixels.on_grid(encoder.shape if encoder.needs_grid else None)
    return classifier.fit_picture(picture, "The drawing")


def teach_run(run: Run, sheet: Sheet, label: str, progress: Progress) -> str:
    classifier, problem = run.snapshot().classifier, run.problem
    target = class_for(classifier.classes, label)
    if target is None:
        return f"This run has no class {label}."
    fitted = _fitted(sheet, classifier)
    after, updates = taught(
        classifier, fitted, target, problem.rule, run.rate, problem.settings, progress
    )
    lesson = _lesson(classifier, after, fitted, target, updates, problem.rule, run.rate)
    if updates:
        run.edit(f"Taught a drawing of {label}. {lesson.rstrip('.')}", model=after.model)
    return lesson


def _lesson(
    before: Classifier,
    after: Classifier,
    picture: Picture,
    label: int,
    updates: int,
    rule: Rule,
    rate: float,
) -> str:
    if not updates:
        return "It was right already, so the weights stay."
    unit = label if before.model.units > 1 else 0
    old, new = (signed(each.scores(picture[None])[0, unit]) for each in (before, after))
    how = f"of {words}" if (words := rule.words_for(before.model.units)) else f"by {rule.name}"
    made = f"{counted(updates, 'update')} {how}, at rate {number(rate)},"
    return f"{made} took its score from {old} to {new}."
