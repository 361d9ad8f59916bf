"""What "that was a 7" does: keep the drawing, and update the models. For the trainer's thread."""

import threading
from dataclasses import dataclass

from ...data.dataset import Picture
from ...data.split import class_for
from ...data.text import counted
from ...data.user.collection import add_drawing, labelled_digits, take_back_last_digit
from ...engine.model.classifier import Classifier
from ...engine.model.trained import RECOGNISER_RATE, personalised
from ...engine.training.run import Run
from ..text.wording import number, signed


@dataclass(frozen=True, eq=False)
class Recogniser:
    """The shipped one, after the updates that the user's drawings caused."""

    classifier: Classifier
    drawings: int


class Teacher:
    """Owns the collection, and the recogniser that has learned from it."""

    def __init__(self) -> None:
        self._recogniser: Recogniser | None = None
        self._lock = threading.RLock()  # the first load is not on the trainer's thread

    def recogniser(self) -> Recogniser:
        with self._lock:
            if self._recogniser is None:
                drawings = labelled_digits()
                self._recogniser = Recogniser(personalised(drawings), len(drawings))
            return self._recogniser

    def keep(self, picture: Picture, label: str, dataset: str | None) -> tuple[str, str]:
        """Says where it is kept, and what the recogniser made of it. Digits have no `dataset`."""
        if dataset is not None:
            return f"Kept in {add_drawing(picture, label, f'for {dataset}').parent.parent}.", ""
        with self._lock:
            before = self.recogniser()
            add_drawing(picture, label)
            after, lesson = _taught(before.classifier, picture, int(label), RECOGNISER_RATE)
            self._recogniser = Recogniser(after, before.drawings + 1)
        return "Added to your collection (A takes it back).", lesson

    def take_back(self) -> str:
        with self._lock:
            label, self._recogniser = take_back_last_digit(), None
            self.recogniser()
        return (
            f"Your last {label} has left the collection." if label else "Your collection is empty."
        )


def teach_run(run: Run, picture: Picture, label: str) -> str:
    classifier, settings = run.snapshot().classifier, run.problem.settings
    target = class_for(classifier.classes, label)
    if target is None:
        return f"This run has no class {label}."
    fitted = classifier.fit_picture(picture, "The drawing")
    rate, learns_bias = run.rate * settings.error_size, settings.learns_bias
    after, lesson = _taught(classifier, fitted, target, rate, learns_bias)
    if after.model is not classifier.model:
        run.edit(f"Taught a drawing of {label}. {lesson.rstrip('.')}", model=after.model)
    return lesson


def _taught(
    classifier: Classifier, picture: Picture, label: int, rate: float, learns_bias: bool = True
) -> tuple[Classifier, str]:
    after, updates = classifier.taught(picture, label, rate, learns_bias)
    if not updates:
        return after, "It was right already, so the weights stay."
    unit = label if classifier.model.units > 1 else 0
    old, new = (signed(each.scores(picture[None])[0, unit]) for each in (classifier, after))
    sign = "-" if classifier.model.units == 1 and not label else "+"
    rule = f"w {sign}= {number(rate)}·x"
    return after, f"{counted(updates, 'update')} of {rule} took its score from {old} to {new}."
