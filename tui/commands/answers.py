"""A model's answers about files, as JSON and as a table."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from ...data.dataset import Floats, Picture
from ...data.errors import InputError
from ...data.text import printable
from ...engine.model.classifier import Classifier
from ..text.tables import Table
from ..text.wording import signed


@dataclass(eq=False)
class Answer:
    file: str
    row: int | None = None  # from 0, where a file holds many samples
    id: str | None = None
    picture: Picture | None = None
    scores: Floats | None = None  # none for a blank picture
    error: str | None = None

    def document(self, classifier: Classifier) -> dict[str, object]:
        label = scores = None
        if self.scores is not None:
            label = classifier.classes[classifier.model.answer(self.scores)]
            scores = classifier.named_scores(self.scores)
        extras = {"row": self.row, "id": self.id, "error": self.error}
        present = {name: value for name, value in extras.items() if value is not None}
        return {"file": self.file, "label": label, "scores": scores, **present}


def score_pictures(classifier: Classifier, answers: Sequence[Answer]) -> None:
    inked = [(a, a.picture) for a in answers if a.picture is not None and a.picture.any()]
    scores = classifier.picture_scores([picture for _, picture in inked])
    for (answer, _), row in zip(inked, scores, strict=True):
        answer.scores = row


def classify_pictures(classifier: Classifier, named: Iterable[tuple[str, Picture]]) -> list[Answer]:
    answers = []
    for name, picture in named:
        try:
            answers.append(Answer(name, picture=classifier.fit_picture(picture, name)))
        except InputError as error:
            answers.append(Answer(name, error=str(error)))
    score_pictures(classifier, answers)
    return answers


def answers_table(classifier: Classifier, answers: Sequence[Answer]) -> Table:
    has_rows, has_rivals = any(a.row is not None for a in answers), classifier.model.units > 1
    has_ids, rows = any(answer.id for answer in answers), []
    for answer in answers:
        cells = ["unreadable" if answer.error else "blank: no verdict", "", ""]
        if (scores := answer.scores) is not None:
            cells[:2] = classifier.verdict(classifier.model.answer(scores)), signed(scores.max())
            if has_rivals:
                second = int((-scores).argsort(kind="stable")[1])
                cells[2] = f"{classifier.classes[second]} at {signed(scores[second])}"
        row = ["" if answer.row is None else str(answer.row)] if has_rows else []
        rows.append(
            [printable(answer.file), *row, *[answer.id or ""] * has_ids, *cells[: 2 + has_rivals]]
        )
    header = [
        "file",
        *(["row"] if has_rows else []),
        *(["id"] if has_ids else []),
        "verdict",
        "score",
        *(["runner-up"] if has_rivals else []),
    ]
    return Table(header, rows, 2 + has_rows + has_ids)
