"""The two models that can read a drawing: the run in progress, and the shipped recogniser."""

from typing import NamedTuple

import numpy as np

from ....data.classic import CLASSIC_CLASSES
from ....data.dataset import Floats, Indices, Picture
from ....data.digits.sets import DIGITS
from ....data.errors import InputError
from ....data.pictures.grid import ink_box
from ....data.user.sheet import Pixels, Sheet, read_sheet
from ....engine.classifying import explain
from ....engine.classifying.classifier import Classifier
from ....engine.classifying.reading import Digit, PictureReading, read_picture
from ....engine.training.snapshot import Snapshot
from ...text.wording import position
from ..training.teaching import Recogniser
from .drawing import Drawing


class Reading(NamedTuple):
    """What one model makes of the drawing."""

    reader: str
    classifier: Classifier | None
    pixels: Pixels | None = None
    number: PictureReading | None = None
    trouble: str = ""  # why there are no digits, unless the canvas is simply blank

    @property
    def digits(self) -> tuple[Digit, ...]:
        return self.number.digits if self.number else ()

    @property
    def weakest(self) -> Digit | None:
        """Of a whole number, this is the digit whose scores are shown."""
        return self.number.weakest if self.number and self.digits else None

    @property
    def picture(self) -> Picture | None:
        return self.weakest.picture if self.weakest else None

    @property
    def scores(self) -> Floats | None:
        return self.weakest.scores if self.weakest else None

    @property
    def answer(self) -> int | None:
        """A number of several digits is none of the model's classes."""
        if self.classifier is None or len(self.digits) != 1:
            return None
        return self.classifier.model.answer(self.digits[0].scores)

    @property
    def verdict(self) -> str | None:
        return self.number.verdict if self.number else None


class Readers:
    def __init__(self, snapshot: Snapshot) -> None:
        self.snapshot = snapshot
        self.by_run = self.by_recogniser = Reading("", None)
        self.recogniser: Recogniser | None = None  # until it has loaded
        self._wants_run: bool | None = None  # None until the user has chosen
        self._recognised: object = None  # a step of training changes nothing for the recogniser
        self._traced: dict[object, Floats] = {}  # a key changes one digit of a number, at most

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

    def read(self, drawing: Drawing, is_ready: bool = True) -> None:
        """Until the reader of art `is_ready`, both models say that they are loading."""
        snapshot = self.snapshot
        progress = position(snapshot, with_sample=False)
        run = f"this run, {progress}" if snapshot.has_data else snapshot.dataset.name
        shipped = self.recogniser
        yours = f" + {shipped.drawings} of yours" if shipped and shipped.drawings else ""
        self.by_run = _read(run, snapshot.classifier if is_ready else None, drawing)
        sheet = drawing.for_reading(needs_grid=False)
        if self._recognised == (asked := (shipped, is_ready, sheet.shape, sheet.tobytes())):
            return
        self._recognised = asked
        reading = _read(
            f"shipped recogniser{yours}",
            shipped.classifier if shipped and is_ready else None,
            drawing,
        )
        if shipped and reading.number:
            reading = reading._replace(number=shipped.reassured(reading.number))
        self.by_recogniser = reading

    def evidence(self, sheet: Sheet) -> Floats | None:
        """Each character's part in the answer to the sheet just read: positive speaks for it."""
        _, classifier, pixels, *_ = reading = self.answering
        if classifier is None or pixels is None or not reading.digits:
            return None
        cells, known, self._traced = np.zeros(sheet.shape), self._traced, {}
        for digit in reading.digits:
            key = classifier, digit.picture.shape, digit.picture.tobytes()
            evidence = self._traced[key] = known[key] if key in known else _trace(classifier, digit)
            # The ink may have been moved or scaled to fit the model, so its box is the guide.
            down, across = ink_box(pixels.picture[:, digit.columns])
            lines = _spread(pixels.lines[down], evidence.shape[0])
            columns = _spread(pixels.columns[digit.columns][across], evidence.shape[1])
            np.add.at(cells, np.ix_(lines, columns), evidence)
        return cells * (sheet > 0)

    @property
    def labels(self) -> tuple[str, ...]:
        """What the user can say that a drawing is."""
        return (
            DIGITS
            if self.is_about_digits or not self.run_answers
            else self.snapshot.dataset.classes
        )


def _trace(classifier: Classifier, digit: Digit) -> Floats:
    """Return the evidence for the digit's answer, within the box round its ink."""
    answer = classifier.model.answer(digit.scores)
    evidence = explain.evidence(classifier, digit.picture, answer)[ink_box(digit.picture)]
    return -evidence if len(digit.scores) == 1 and not answer else evidence


def _spread(cells: Indices, count: int) -> Indices:
    return cells[np.rint(np.linspace(0, len(cells) - 1, count)).astype(int)]


def _read(reader: str, classifier: Classifier | None, drawing: Drawing) -> Reading:
    if not drawing.sheet.any():
        return Reading(reader, classifier)
    if classifier is None:
        return Reading(reader, None, trouble="Loading…")
    try:
        sheet = drawing.for_reading(classifier.encoder.needs_grid)
        pixels = read_sheet(sheet, classifier.picture_ink)
        pixels = pixels._replace(lines=pixels.lines * len(drawing.sheet) // len(sheet))
        number = read_picture(
            classifier, pixels.picture, origin="art" if pixels.is_image else "bitmap"
        )
    except InputError as error:
        return Reading(reader, classifier, trouble=str(error))
    return Reading(reader, classifier, pixels, number)
