"""The two models that can read a drawing: the run in progress, and the shipped recogniser."""

from typing import NamedTuple

from ...data.classic import CLASSIC_CLASSES
from ...data.dataset import Floats, Picture
from ...data.digits.sets import DIGITS
from ...data.errors import InputError
from ...engine.model import explain
from ...engine.model.classifier import Classifier
from ...engine.training.snapshot import Snapshot
from ..text.wording import position
from .teaching import Recogniser


class Reading(NamedTuple):
    """What one model makes of the drawing."""

    reader: str
    classifier: Classifier | None
    picture: Picture | None = None  # as it fits the model
    scores: Floats | None = None
    trouble: str = ""  # why there are no scores, unless the canvas is simply blank
    is_unsure: bool = False

    @property
    def answer(self) -> int | None:
        if self.classifier is None or self.scores is None:
            return None
        return self.classifier.model.answer(self.scores)

    @property
    def verdict(self) -> str | None:
        if self.classifier is None or (answer := self.answer) is None:
            return None
        if self.is_unsure:
            return f"Not sure: {self.classifier.classes[answer]}?"
        return self.classifier.verdict(answer)


class Readers:
    def __init__(self, snapshot: Snapshot) -> None:
        self.snapshot = snapshot
        self.by_run = self.by_recogniser = Reading("", None)
        self.recogniser: Recogniser | None = None  # until it has loaded
        self._wants_run: bool | None = None  # None until the user has chosen

    def follow(self, snapshot: Snapshot) -> None:
        if snapshot.problem.source.name != self.snapshot.problem.source.name:
            self._wants_run = None
        self.snapshot = snapshot

    @property
    def is_about_digits(self) -> bool:
        problem = self.snapshot.problem
        return bool(problem.source.experiment) or problem.dataset.classes == CLASSIC_CLASSES

    @property
    def run_answers(self) -> bool:
        """Unless the user has chosen, a run on digits takes over after its first epoch."""
        if self._wants_run is None:
            snapshot = self.snapshot
            has_learned = snapshot.epoch or snapshot.edits_made or not snapshot.has_data
            return bool(has_learned) or not self.is_about_digits
        return self._wants_run

    @property
    def answering(self) -> Reading:
        return self.by_run if self.run_answers else self.by_recogniser

    @property
    def other(self) -> Reading:
        return self.by_recogniser if self.run_answers else self.by_run

    def switch(self) -> None:
        self._wants_run = not self.run_answers

    def choose_run(self) -> None:
        self._wants_run = True

    def read(self, picture: Picture) -> None:
        snapshot = self.snapshot
        progress = position(snapshot, with_sample=False)
        run = f"this run, {progress}" if snapshot.has_data else snapshot.dataset.name
        shipped = self.recogniser
        yours = f" + {shipped.drawings} of yours" if shipped and shipped.drawings else ""
        self.by_run = _read(run, snapshot.classifier, picture)
        self.by_recogniser = _read(
            f"shipped recogniser{yours}", shipped and shipped.classifier, picture
        )
        scores = self.by_recogniser.scores
        if shipped and scores is not None and shipped.doubts(picture, scores):
            self.by_recogniser = self.by_recogniser._replace(is_unsure=True)

    def evidence(self) -> Floats | None:
        """Each pixel's part in the answer: positive speaks for it."""
        reading = self.answering
        if reading.classifier is None or reading.picture is None or reading.scores is None:
            return None
        answer = reading.classifier.model.answer(reading.scores)
        evidence = explain.evidence(reading.classifier, reading.picture, answer)
        return -evidence if len(reading.scores) == 1 and not answer else evidence

    @property
    def labels(self) -> tuple[str, ...]:
        """What the user can say that a drawing is."""
        return (
            DIGITS
            if self.is_about_digits or not self.run_answers
            else self.snapshot.dataset.classes
        )


def _read(reader: str, classifier: Classifier | None, picture: Picture) -> Reading:
    if not picture.any():
        return Reading(reader, classifier)
    if classifier is None:
        return Reading(reader, None, trouble="Loading…")
    try:
        fitted = classifier.fit_picture(picture, "The drawing")
        return Reading(reader, classifier, fitted, classifier.scores(fitted[None])[0])
    except InputError as error:
        return Reading(reader, classifier, trouble=str(error))
