"""A model's answers about files are written as JSON or as a table."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from ...data.dataset import Floats, Picture
from ...data.errors import InputError
from ...data.text import printable
from ...engine.classifying.classifier import Classifier
from ...engine.classifying.reading import Digit, PictureReading, Piece, cut_up, read_pieces
from ..text.number_format import signed
from ..text.tables import Table


@dataclass(eq=False)
class Answer:
    file: str
    row: int | None = None  # from 0, where a file holds many samples
    id: str | None = None
    pieces: Sequence[Piece] = ()  # of a picture, until `read_pictures` reads them
    reading: PictureReading | None = None  # none for a table's row, or a blank picture
    scores: Floats | None = None  # of a row, or of the digit that is least convincing
    error: str | None = None

    def document(self, classifier: Classifier) -> dict[str, object]:
        label = scores = sure = digits = None
        if self.reading:
            label, sure = self.reading.label, self.reading.sure
            if len(self.reading.digits) > 1:
                digits = [_digit_document(classifier, digit) for digit in self.reading.digits]
        elif self.scores is not None:
            label = classifier.classes[classifier.model.answer(self.scores)]
        if self.scores is not None and not digits:
            scores = classifier.named_scores(self.scores)
        extras = {"digits": digits, "row": self.row, "id": self.id, "error": self.error}
        present = {name: value for name, value in extras.items() if value is not None}
        return {"file": self.file, "label": label, "scores": scores, "sure": sure, **present}

    def cells(self, classifier: Classifier) -> list[str]:
        """Return the verdict, the score and the runner-up, which for a number is a number too."""
        if (scores := self.scores) is None:
            return ["unreadable" if self.error else "blank: no verdict", "", ""]
        verdict = self.reading and self.reading.verdict
        verdict = verdict or classifier.verdict(classifier.model.answer(scores))
        if len(scores) == 1:
            return [verdict, signed(scores[0]), ""]
        if classifier.model.has_targets:  # its units are no rivals
            return [verdict, " ".join(map(signed, scores)), ""]
        second = int((-scores).argsort(kind="stable")[1])
        rival = classifier.classes[second]
        if self.reading:
            digits = self.reading.digits
            rival = "".join(rival if each.scores is scores else each.label for each in digits)
        return [verdict, signed(scores.max()), f"{rival} at {signed(scores[second])}"]


def _digit_document(classifier: Classifier, digit: Digit) -> dict[str, object]:
    scores = classifier.named_scores(digit.scores)
    return {"label": digit.label, "scores": scores, "sure": digit.sure}


def read_pictures(classifier: Classifier, answers: Sequence[Answer]) -> None:
    inked = [answer for answer in answers if answer.pieces]
    readings = read_pieces(classifier, [answer.pieces for answer in inked])
    for answer, reading in zip(inked, readings, strict=True):
        answer.reading, answer.scores = reading, reading.weakest.scores


def classify_pictures(classifier: Classifier, named: Iterable[tuple[str, Picture]]) -> list[Answer]:
    answers = []
    for name, picture in named:
        try:
            answers.append(Answer(name, pieces=cut_up(classifier, picture, name)))
        except InputError as error:
            answers.append(Answer(name, error=str(error)))
    read_pictures(classifier, answers)
    return answers


def answers_table(classifier: Classifier, answers: Sequence[Answer]) -> Table:
    """Leave out the columns that none of these answers would fill."""
    has_rows = any(answer.row is not None for answer in answers)
    has_ids, has_rivals = any(answer.id for answer in answers), classifier.model.units > 1
    header = ["file", "row", "id", "verdict", "score", "runner-up"]
    is_shown = [True, has_rows, has_ids, True, True, has_rivals]
    rows = []
    for answer in answers:
        row = "" if answer.row is None else str(answer.row)
        rows.append([printable(answer.file), row, answer.id or "", *answer.cells(classifier)])
    return Table(header, rows, 4).with_columns([at for at, shown in enumerate(is_shown) if shown])
