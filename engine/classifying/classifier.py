"""A classifier is a model together with what it needs to answer about new samples."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from ...data.classic import CLASSIC_CLASSES
from ...data.dataset import Floats, Indices, LabelType, Picture, Values
from ...data.errors import InputError
from ...data.labels import typed_label
from ...data.pictures.grid import fit_to_grid
from ...data.progress import Progress, silent
from ...data.schema import Ink, Layout, Schema
from ..features.encoder import Encoder
from ..model.digests import Digests
from ..model.model import Model

_CHUNK = 1024
NOT_LINEAR = "A kernel, a network or a vote has no one weight for each input."
NO_NOTATION = (
    "0.1.0 saved this model without its table's notation, and that table is not at hand. Only "
    "plain numbers are read, and they are taken as written: give them on the training scale."
)


@dataclass(frozen=True, eq=False, repr=False)
class Classifier:
    """It takes values as a file gives them, and answers with a class."""

    encoder: Encoder
    model: Model
    classes: tuple[str, ...]
    layout: Layout | None = None  # of the training table, to match new rows by
    ink: Ink | None = None  # of the training pictures, if they were ASCII art
    label_type: LabelType = "str"
    has_class_names: bool = True  # a weights.csv has only a negative and a positive side
    trained_on: Digests | None = None  # None where the model's file does not say

    def __repr__(self) -> str:
        classes = ", ".join(self.classes[:10]) + ", …" * (len(self.classes) > 10)
        return f"<Classifier of {classes}: {self.model!r}>"

    @property
    def is_linear(self) -> bool:
        """Say whether it has one weight for each input."""
        return not (self.model.hidden or self.model.voters or self.encoder.kernel)

    @property
    def unit_names(self) -> tuple[str, ...]:
        """Name each output unit by its target's column, or by its class."""
        targets = self.layout.targets(self.classes) if self.layout else ()
        return targets or self.classes[-self.model.units :]

    @property
    def schema(self) -> Schema:
        """New data is read in the way that its training data was."""
        encoder = self.encoder
        return Schema(self.classes, encoder.columns, encoder.shape, self.layout, self.picture_ink)

    @property
    def lacks_notation(self) -> bool:
        """Say whether it learned from a table file, but has lost how the numbers were written."""
        has_numbers = any(not (column.categories or column.bag) for column in self.encoder.columns)
        return (
            has_numbers and bool(self.layout) and self.has_class_names and self.trained_on is None
        )

    @property
    def picture_ink(self) -> Ink:
        """Say how to read the characters of a new picture."""
        return self.ink or Ink(only_hash=self.encoder.features == "hashes")

    @np.errstate(all="ignore")
    def scores(self, values: Values, progress: Progress = silent) -> Floats:
        """Score rows of values, as samples x units."""
        count = values.shape[0] if hasattr(values, "nnz") else len(values)
        scores = np.empty((count, self.model.units))
        for start in range(0, count, _CHUNK):
            progress("Classifying", start, count)
            inputs = self.encoder.compact(values[start : start + _CHUNK])
            scores[start : start + _CHUNK] = self.model.scores(inputs)
        if not np.isfinite(scores).all():
            if self.encoder.fill is None and not self.encoder.bag and np.isnan(values).any():
                raise InputError("A value is missing, and a weights.csv has none to fill in.")
            raise InputError("These values are so large that their scores overflow.")
        return scores

    def predict(self, values: Values) -> list[Any]:
        """Give each sample a label, of the type that the training labels had."""
        values = self._light_on_dark(values) if self.encoder.shape else values
        labels = [typed_label(name, self.label_type) for name in self.classes]
        return [labels[answer] for answer in self.model.answers(self.scores(values)).tolist()]

    def _light_on_dark(self, values: Values) -> Values:
        """Invert dark ink on paper, unless the training pictures may have been bright too."""
        from ...data.pictures.image_reader import NO_PAPER
        from ...data.pictures.paper import light_on_dark

        assert self.encoder.shape is not None
        is_tiny = self.encoder.needs_grid and min(self.encoder.shape) < 12
        is_table = self.layout and not self.layout.is_folder
        if is_table or is_tiny or self.picture_ink.images == NO_PAPER or not len(values):
            return values
        pictures = values if values.ndim == 3 else values.reshape(-1, *self.encoder.shape)
        return light_on_dark(pictures)

    def names(self, answers: Indices) -> list[str]:
        return [self.classes[answer] for answer in answers.tolist()]

    def weight_names(self) -> list[str]:
        """Name the input of each of the output layer's weights."""
        if self.model.hidden:
            return [f"unit {at}" for at in range(self.model.weights.shape[1])]
        return self.encoder.input_names()

    def in_file_units(self) -> tuple[Floats, Floats]:
        """Return a single layer's weights and bias, with the scaling folded in."""
        return self.encoder.unscaled(self.model.weights, self.model.bias)

    def fit_picture(self, picture: Picture, name: str) -> Picture:
        """Fit the picture to the model's grid, or raise an InputError that says why not."""
        if self.encoder.shape is None:
            raise InputError(f"{name}: this is a picture, but the model reads rows of a table.")
        return (
            fit_to_grid(picture, self.encoder.shape, name) if self.encoder.needs_grid else picture
        )

    def picture_scores(self, pictures: Sequence[Picture], progress: Progress = silent) -> Floats:
        """Score pictures of any sizes that have been through `fit_picture`."""
        by_shape = defaultdict(list)
        for position, picture in enumerate(pictures):
            by_shape[picture.shape].append(position)
        scores = np.empty((len(pictures), self.model.units))
        for positions in by_shape.values():
            scores[positions] = self.scores(np.stack([pictures[at] for at in positions]), progress)
        return scores

    def verdict(self, answer: int) -> str:
        if self.classes == CLASSIC_CLASSES:
            return "It is a 8" if answer else "It is NOT a 8"  # the original's words
        return f"It is {self.classes[answer]}"

    def named_scores(self, scores: Floats) -> dict[str, float]:
        """Name one sample's scores by unit. A single unit goes by the positive class."""
        return dict(zip(self.unit_names, scores.tolist(), strict=True))
