"""A classifier reads each digit in a picture, and says whether it is sure of them."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import islice
from typing import Literal, NamedTuple

from ...data.dataset import Floats, Picture
from ...data.pictures.scaling import ink_to_grid, scale_to_grid
from ...data.pictures.side_by_side import digit_columns
from .classifier import Classifier

Origin = Literal["bitmap", "image", "art"]  # art is text that was drawn as it looks

# The least conviction that is sure, which goes with the shipped weights. About one real digit in
# twenty has less. Art needs more, since a wrongly filled outline can look like another clear digit.
_SURE_FROM: dict[Origin, float] = {"bitmap": 14.0, "image": 14.0, "art": 25.0}
_TEN_DIGITS = frozenset("0123456789")


class DoubtingClassifier(Classifier):
    """It has the shipped weights, or ones taught from them, so it knows when it is not sure."""


def _conviction(scores: Floats) -> float:
    """Add the best score and its lead: a scribble has no high score, a doubtful digit two."""
    second, best = sorted(scores.tolist())[-2:]
    return best + (best - second)


class Piece(NamedTuple):
    """A piece is some columns of a picture, and what is in them as it fits the model."""

    columns: slice
    picture: Picture
    origin: Origin


class Digit(NamedTuple):
    """This is the answer to one piece. It is a digit only if the model's classes are."""

    columns: slice
    picture: Picture
    scores: Floats
    label: str
    sure: bool | None


@dataclass(frozen=True)
class PictureReading:
    """The digits run from left to right. A blank picture has none, and so no label or verdict."""

    classifier: Classifier
    digits: tuple[Digit, ...]

    @property
    def label(self) -> str | None:
        return "".join(digit.label for digit in self.digits) if self.digits else None

    @property
    def sure(self) -> bool | None:
        """Say whether it is sure of every digit, or give None if the model has no threshold."""
        known = [digit.sure for digit in self.digits if digit.sure is not None]
        return all(known) if known else None

    @property
    def weakest(self) -> Digit:
        """Return the least convincing digit of a picture that is not blank."""
        if len(self.digits) == 1:
            return self.digits[0]
        return min(self.digits, key=lambda digit: _conviction(digit.scores))

    @property
    def verdict(self) -> str | None:
        if self.sure is False:
            return f"Not sure: {self.label}?"
        if len(self.digits) == 1:
            return self.classifier.verdict(self.classifier.classes.index(self.digits[0].label))
        return f"It is {self.label}" if self.digits else None


def read_picture(
    classifier: Classifier, picture: Picture, name: str = "The drawing", origin: Origin = "bitmap"
) -> PictureReading:
    """Read one picture, or raise an InputError that says why it does not fit the model."""
    return read_pieces(classifier, [cut_up(classifier, picture, name, origin)])[0]


def cut_up(
    classifier: Classifier, picture: Picture, name: str, origin: Origin = "bitmap"
) -> list[Piece]:
    """Return a piece for each digit if the model reads numbers, or else the whole picture.

    Only a bitmap is never scaled to the model's grid.
    """
    shape = classifier.encoder.shape
    grid = shape if classifier.encoder.needs_grid else None
    reads_numbers = shape is not None and set(classifier.classes) == _TEN_DIGITS
    apart = digit_columns(picture) if reads_numbers and picture.shape != grid else []
    if len(apart) > 1:
        inks = [ink_to_grid(picture[:, at], grid) if grid else picture[:, at] for at in apart]
        return [Piece(at, ink, origin) for at, ink in zip(apart, inks, strict=True)]
    scaled = scale_to_grid(picture, grid) if grid and origin != "bitmap" else picture
    whole = Piece(slice(0, picture.shape[1]), classifier.fit_picture(scaled, name), origin)
    return [whole] if apart or picture.any() else []


def read_pieces(classifier: Classifier, cut: Sequence[Sequence[Piece]]) -> list[PictureReading]:
    """Read many pictures that have been through `cut_up`, which is quicker than one at a time."""
    pieces = [piece for each in cut for piece in each]
    scores = classifier.picture_scores([piece.picture for piece in pieces])
    labels = classifier.names(classifier.model.answers(scores))
    doubts = isinstance(classifier, DoubtingClassifier)
    digits = (
        Digit(at, ink, row, label, _conviction(row) >= _SURE_FROM[origin] if doubts else None)
        for (at, ink, origin), row, label in zip(pieces, scores, labels, strict=True)
    )
    return [PictureReading(classifier, tuple(islice(digits, len(each)))) for each in cut]
