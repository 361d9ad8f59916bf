"""The two models that can read a drawing: the run in progress, and the shipped recogniser."""

from collections.abc import Callable
from dataclasses import dataclass

from ...data.dataset import Floats, Picture
from ...data.digits.sets import DIGITS
from ...data.errors import InputError
from ...data.pictures.classic import CLASSIC_CLASSES
from ...data.progress import Progress
from ...data.split import class_for
from ...data.text import counted
from ...data.user.collection import add_drawing, labelled_digits
from ...engine.model import explain
from ...engine.model.classifier import Classifier
from ...engine.model.trained import RECOGNISER_RATE, personalised
from ...engine.training.run import Run
from ...engine.training.snapshot import Snapshot
from ..text.wording import number, signed


@dataclass(frozen=True, eq=False)
class Reading:
    """What one model makes of the drawing."""

    reader: str
    classifier: Classifier | None
    picture: Picture | None = None  # as it fits the model
    scores: Floats | None = None
    trouble: str = ""  # why there are no scores, unless the canvas is simply blank

    @property
    def verdict(self) -> str | None:
        if self.classifier is None or self.scores is None:
            return None
        return self.classifier.verdict(self.classifier.model.answer(self.scores))


class Readers:
    def __init__(self, snapshot: Snapshot) -> None:
        self.snapshot = snapshot
        self.by_run = self.by_recogniser = Reading("", None)
        self._recogniser: Classifier | None = None
        self._corrections = 0
        self._wants_run: bool | None = None  # None until the user has chosen

    def load_recogniser(self) -> None:
        drawings = labelled_digits()
        self._recogniser, self._corrections = personalised(drawings), len(drawings)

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
        """Unless the user has chosen, a run on digits takes over once it has begun to learn."""
        if self._wants_run is None:
            return self.snapshot.has_started or not self.is_about_digits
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
        progress = counted(snapshot.epoch, "epoch") if snapshot.has_started else "untrained"
        run = f"this run, {progress}" if len(snapshot.dataset) else snapshot.dataset.name
        shipped = "shipped recogniser" + (
            f" + {self._corrections} of yours" if self._corrections else ""
        )
        self.by_run = _read(run, snapshot.classifier, picture)
        self.by_recogniser = _read(shipped, self._recogniser, picture)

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

    def teach(self, picture: Picture, label: str) -> str | Callable[[Run, Progress], str]:
        """Keep the drawing, and update the model that answers. The run's update is a job to do."""
        is_digit = self.labels is DIGITS
        path = add_drawing(
            picture, label, "digits" if is_digit else f"for {self.snapshot.dataset.name}"
        )
        kept = (
            "Added to your collection (A takes it back)"
            if is_digit
            else f"Kept in {path.parent.parent}"
        )
        lesson = ""
        if is_digit and self._recogniser:
            self._recogniser, lesson = _taught(
                self._recogniser, picture, int(label), RECOGNISER_RATE
            )
            self._corrections += 1
        if not self.run_answers:
            return f"{kept}. {lesson}"

        def update(run: Run, _: Progress) -> str:
            classifier, settings = run.snapshot().classifier, run.problem.settings
            target = class_for(classifier.classes, label)
            if target is None:
                return f"{kept}. This run has no class {label}."
            fitted = classifier.fit_picture(picture, "The drawing")
            rate, learns_bias = run.rate * settings.error_size, settings.learns_bias
            after, lesson = _taught(classifier, fitted, target, rate, learns_bias)
            if after.model is not classifier.model:
                run.edit(f"Taught a drawing of {label}. {lesson.rstrip('.')}", model=after.model)
            return f"{kept}. {lesson}"

        return update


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
