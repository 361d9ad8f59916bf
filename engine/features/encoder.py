"""From a sample's values to a learner's inputs: features, extra terms, scaling, then a kernel."""

from dataclasses import dataclass
from functools import cached_property
from itertools import combinations
from typing import Any

import numpy as np

from ...data.bags import END, feature_name, samples_from
from ...data.dataset import Floats, Values
from ...data.pictures.ascii import FULL_FROM
from ...data.schema import Column
from .kernel import Kernel

_WIDE = 500  # inputs, from which a table's categories are kept sparse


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
    words: tuple[str, ...] = ()  # of the training sentences
    is_bipolar: bool = False  # inputs from 0 to 1 are stretched to run from -1 to +1

    @property
    def bag(self) -> str:
        return self.columns[0].bag if self.columns else ""

    @property
    def is_sparse(self) -> bool:
        """Whether the inputs are mostly 0, and stay so."""
        if self.kernel or self.extra != "none" or self.shape or self.is_bipolar:
            return False
        if self.bag:
            return self.centre is None
        return self.base_width > max(_WIDE, 8 * len(self.columns))

    def compact(self, values: Values) -> Any:
        """As `encode`, but sparse if they can be."""
        if not self.is_sparse:
            return self.encode(values)
        terms = self._sparse_terms(values)
        if self.centre is not None and self.spread is not None:  # only numbers are moved
            terms.data = (terms.data - self.centre[terms.indices]) / self.spread[terms.indices]
        return terms

    def _sparse_terms(self, values: Values) -> Any:
        from . import sparse

        if not self.bag:
            return sparse.of_categories(self._filled(values), self.columns)
        if self.bag == "pairs" and (
            hasattr(values, "nnz") or np.asarray(values).dtype.kind not in "OU"
        ):
            return sparse.csr_array(values, dtype=np.float64)
        texts = np.ravel(np.asarray(values, object)).tolist()
        if self.bag == "words":
            return sparse.of_words(texts, self._column_of_word)
        return samples_from(texts, self.columns[0])

    @cached_property
    def _column_of_word(self) -> dict[str, int]:
        return {END: -2} | {word: at for at, word in enumerate(self.words)}

    @property
    def needs_grid(self) -> bool:
        """Whether each input is a fixed pixel, so that a picture's size and place matter."""
        return self.features in ("hashes", "pixels")

    @property
    def sees_edges(self) -> bool:
        """Whether the inputs are directions of the ink's edges, so that weights are no picture."""
        return self.features in ("directions", "strokes")

    def encode(self, values: Values) -> Floats:
        """Rows of a table, or pictures (flat in the grid's size, or stacked in any size)."""
        inputs = self.scaled(self.terms(values))
        return self.kernel.matrix(inputs) if self.kernel else inputs

    def terms(self, values: Values) -> Floats:
        """The inputs before any scaling: in the file's own units, unless they are bipolar."""
        base = self.as_read(values)
        return self.with_extra(2 * base - 1 if self.is_bipolar else base)

    def as_read(self, values: Values) -> Floats:
        """Return a picture's features, or a row's numbers with a 0 or 1 for each category."""
        return self._of_pictures(values) if self.shape else self._of_table(values)

    def with_extra(self, base: Floats) -> Floats:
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
        if self.bag:
            names = self._names_in_bag
        elif self.shape is None:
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

    @cached_property
    def _names_in_bag(self) -> list[str]:
        first, last = self.columns[0].indices
        names = self.words if self.bag == "words" else self.columns[0].names
        return list(names or map(feature_name, range(first, last + 1)))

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
        if self.bag:
            return samples_from([""] * count, self.columns[0])
        return np.tile(np.zeros(len(self.columns)) if self.fill is None else self.fill, (count, 1))

    @cached_property
    def base_width(self) -> int:
        """The number of inputs before any extra ones."""
        if self.bag:
            first, last = self.columns[0].indices
            return len(self.words) if self.bag == "words" else last - first + 1
        if self.shape is None:
            return sum(len(column.categories) or 1 for column in self.columns)
        return self._of_pictures(self.blank(1)).shape[1]

    def _of_pictures(self, values: Values) -> Floats:
        assert self.shape is not None
        if self.features == "hashes":
            return (values.reshape(len(values), -1) >= FULL_FROM).astype(np.float64)
        if self.features == "pixels":
            return values.reshape(len(values), -1) * (1 / 255)
        from . import strokes, vision

        pictures = values if values.ndim == 3 else values.reshape(-1, *self.shape)
        extract = {
            "normalised": vision.normalise,
            "directions": vision.stroke_directions,
            "strokes": strokes.stroke_features,
        }[self.features]
        return extract(pictures).reshape(len(values), -1).astype(np.float64)

    def _filled(self, values: Values) -> Floats:
        values = np.asarray(values, dtype=np.float64)
        return values if self.fill is None else np.where(np.isnan(values), self.fill, values)

    def _of_table(self, values: Values) -> Floats:
        if self.bag:
            return self._sparse_terms(values).toarray()
        values = self._filled(values)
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
