"""From a sample's values to a learner's inputs: features, extra terms, scaling, then a kernel."""

from dataclasses import dataclass, replace
from functools import cached_property
from itertools import combinations
from typing import Any

import numpy as np

from ...data import limits
from ...data.dataset import Column, Dataset, Floats, Indices, Values
from ...data.errors import InputError
from ...data.pictures.ascii import FULL_FROM
from ...data.progress import Progress, silent
from ..settings import Settings
from .inputs import Inputs
from .kernel import Kernel, check_kernel_size, fit_kernel

_CHUNK = 1024


@dataclass(frozen=True, eq=False)
class Encoder:
    """Whatever it learns from data (gap fillers, scaling, a kernel) is from the training part."""

    columns: tuple[Column, ...] = ()  # for tables
    fill: Floats | None = None  # per column, what stands in for a missing value
    shape: tuple[int, int] | None = None  # for pictures
    features: str = "pixels"
    extra: str = "none"
    centre: Floats | None = None
    spread: Floats | None = None
    kernel: Kernel | None = None

    @property
    def needs_grid(self) -> bool:
        """Whether each input is a fixed pixel, so that a picture's size and place matter."""
        return self.features in ("hashes", "pixels")

    def encode(self, values: Values) -> Floats:
        """Rows of a table, or pictures (flat in the grid's size, or stacked in any size)."""
        inputs = self.scaled(self.terms(values))
        return self.kernel.likeness(inputs) if self.kernel else inputs

    def terms(self, values: Values) -> Floats:
        """The inputs in the file's own units."""
        base = self._of_pictures(values) if self.shape else self._of_table(values)
        terms = [base]
        if self.extra in ("squares", "both"):
            terms.append(base * base)
        if self.extra in ("products", "both"):
            first, second = np.triu_indices(base.shape[1], 1)
            terms.append(base[:, first] * base[:, second])
        return np.hstack(terms) if len(terms) > 1 else base

    def scaled(self, terms: Floats) -> Floats:
        if self.centre is None or self.spread is None:
            return terms
        return (terms - self.centre) / self.spread

    def unscaled(self, weights: Floats, bias: Any) -> tuple[Floats, Any]:
        """The weights and bias that give the same scores on the terms before scaling."""
        if self.centre is None or self.spread is None:
            return weights, bias
        return weights / self.spread, bias - weights @ (self.centre / self.spread)

    def term_names(self) -> list[str]:
        if self.shape is None:
            names = [
                name
                for column in self.columns
                for name in [f"{column.name}={each}" for each in column.categories] or [column.name]
            ]
        else:
            names = [f"x{number}" for number in range(self.base_width)]
        squares = [f"{name}²" for name in names] if self.extra in ("squares", "both") else []
        pairs = combinations(names, 2) if self.extra in ("products", "both") else []
        return [*names, *squares, *(f"{first}·{second}" for first, second in pairs)]

    def input_names(self) -> list[str]:
        if self.kernel:
            return [f"k{number}" for number in range(len(self.kernel.landmarks))]
        return self.term_names()

    def term_count(self) -> int:
        width = self.base_width
        squares = width if self.extra in ("squares", "both") else 0
        products = width * (width - 1) // 2 if self.extra in ("products", "both") else 0
        return width + squares + products

    def blank(self, count: int) -> Values:
        """Samples that say nothing: blank pictures, or rows of the usual values."""
        if self.shape:
            return np.zeros((count, self.shape[0] * self.shape[1]), np.uint8)
        return np.tile(np.zeros(len(self.columns)) if self.fill is None else self.fill, (count, 1))

    @cached_property
    def base_width(self) -> int:
        """The number of inputs before any extra ones."""
        if self.shape is None:
            return sum(len(column.categories) or 1 for column in self.columns)
        return self._of_pictures(self.blank(1)).shape[1]

    def _of_pictures(self, values: Values) -> Floats:
        assert self.shape is not None
        if self.features == "hashes":
            return (values.reshape(len(values), -1) >= FULL_FROM).astype(np.float64)
        if self.features == "pixels":
            return values.reshape(len(values), -1) * (1 / 255)
        from . import vision

        pictures = values if values.ndim == 3 else values.reshape(-1, *self.shape)
        extract = vision.normalise if self.features == "normalised" else vision.stroke_directions
        return extract(pictures).reshape(len(values), -1).astype(np.float64)

    def _of_table(self, values: Values) -> Floats:
        values = np.asarray(values, dtype=np.float64)
        if self.fill is not None:
            values = np.where(np.isnan(values), self.fill, values)
        if not any(column.categories for column in self.columns):
            return values
        return np.hstack(
            [
                cells[:, None] == np.arange(len(column.categories))
                if column.categories
                else cells[:, None]
                for column, cells in zip(self.columns, values.T, strict=True)
            ],
            dtype=np.float64,
        )


@np.errstate(all="ignore")
def fit_encoder(
    dataset: Dataset,
    train: Indices,
    settings: Settings,
    progress: Progress = silent,
    like: Encoder | None = None,
) -> tuple[Encoder, Inputs]:
    """An encoder fitted on the `train` samples, and the inputs that it gives for all samples."""
    if settings.rule.has_kernel:
        check_kernel_size(dataset.name, len(dataset), len(train))
    fill = None if dataset.shape else _fillers(dataset.columns, dataset.values[train])
    fill = like.fill if like else fill
    encoder = Encoder(dataset.columns, fill, dataset.shape, settings.features, settings.extra)
    as_it_is = settings.extra == settings.scale == "none" and not settings.rule.has_kernel
    if dataset.shape and encoder.needs_grid and as_it_is:
        if settings.features == "pixels":
            return encoder, Inputs(dataset.values, 1 / 255)
        return encoder, Inputs((dataset.values >= FULL_FROM).view(np.uint8))

    width = encoder.term_count()
    where = dataset.name if settings.extra == "none" else f"{dataset.name} with extra features"
    limits.check_size(where, len(dataset), width)
    # Features of pictures are worked out in single precision, so nothing is lost by storing it.
    single = dataset.shape and not encoder.needs_grid and as_it_is
    terms: Values = np.empty((len(dataset), width), np.float32 if single else np.float64)
    for start in range(0, len(dataset), _CHUNK):
        progress("Working out features", start, len(dataset))
        terms[start : start + _CHUNK] = encoder.terms(dataset.values[start : start + _CHUNK])
    if settings.scale == "standard":
        like = like or _with_scaling(encoder, terms[train])
        encoder = replace(encoder, centre=like.centre, spread=like.spread)
        terms = encoder.scaled(terms)
    if settings.rule.has_kernel:
        kernel = fit_kernel(terms[train], settings)
        encoder = replace(encoder, kernel=kernel)
        inputs = Inputs(kernel.likeness(terms, progress), landmarks=train)
    else:
        inputs = Inputs(terms)
    if not np.isfinite(inputs.largest):
        raise InputError(f"{dataset.name}: its values overflow once they are multiplied together.")
    return encoder, inputs


def _fillers(columns: tuple[Column, ...], training: Values) -> Floats:
    """Each column's median, or its commonest text."""
    fill = np.zeros(len(columns))
    for position, (column, cells) in enumerate(zip(columns, training.T, strict=True)):
        known = np.sort(cells[~np.isnan(cells)])
        if len(known) and column.categories:
            fill[position] = np.bincount(known.astype(np.intp)).argmax()
        elif len(known):
            fill[position] = known[(len(known) - 1) // 2] / 2 + known[len(known) // 2] / 2
    return fill


def _with_scaling(encoder: Encoder, training: Floats) -> Encoder:
    low, high = training.min(axis=0), training.max(axis=0)
    size = np.maximum(np.maximum(high, -low), 1e-300)  # dividing by it keeps the squares finite
    shrunk = training / size
    centre, spread = shrunk.mean(axis=0) * size, shrunk.std(axis=0) * size
    constant = low == high
    centre[constant], spread[constant] = low[constant], 1.0
    # A text column's 0/1 inputs stay so: scaled, a rare category would drown the rest.
    is_text = [bool(each.categories) for each in encoder.columns for _ in each.categories or "x"]
    text = np.flatnonzero(is_text)
    centre[text], spread[text] = 0.0, 1.0
    return replace(encoder, centre=centre, spread=spread)
