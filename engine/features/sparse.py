"""Inputs that are nearly all 0, as SciPy's compressed rows. Importing this imports SciPy."""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import count, repeat
from typing import Any

import numpy as np
from scipy.sparse import csr_array

from ...data import limits
from ...data.bags import END, sparse_rows, words_in
from ...data.dataset import Floats, Indices, Matrix, Values
from ...data.progress import Progress
from ...data.schema import Column
from ..model.model import Model
from .inputs import Inputs

_ROWS_AT_ONCE = 4096


def _chunks(texts: Sequence[str], progress: Progress) -> Iterator[Sequence[str]]:
    for start in range(0, max(len(texts), 1), _ROWS_AT_ONCE):
        progress("Working out features", start, len(texts))
        yield texts[start : start + _ROWS_AT_ONCE]


def _present(codes: Indices, texts: int, width: int) -> Matrix:
    """A 1 for each word that a text has. Each text's codes end in -2, and -1 is no known word."""
    lengths = np.diff(np.flatnonzero(codes == -2), prepend=-1)
    places = np.sort((np.arange(texts).repeat(lengths) * width + codes)[codes >= 0])
    places = places[np.diff(places, prepend=-1) > 0]
    starts = places.searchsorted(np.arange(texts + 1) * width)
    return csr_array((np.ones(len(places)), places % max(width, 1), starts), (texts, width))


def of_words(texts: Sequence[str], known: Mapping[str, int]) -> Matrix:
    """`known` has each word's column, and -2 for `END`."""
    codes = np.fromiter(map(known.get, words_in(texts), repeat(-1)), np.intp)
    return _present(codes, len(texts), len(known) - 1)


def with_vocabulary(
    texts: Sequence[str], train: Indices, progress: Progress
) -> tuple[tuple[str, ...], Matrix]:
    """The words of the training texts in order, and which of them each of all the texts has."""
    known = defaultdict(count().__next__, {END: -2})
    chunks = _chunks(texts, progress)
    codes = np.concatenate(
        [np.fromiter(map(known.__getitem__, words_in(c)), np.intp) for c in chunks]
    )
    met, is_train = list(known)[1:], np.zeros(len(texts), bool)
    is_train[train] = True
    is_train = is_train.repeat(np.diff(np.flatnonzero(codes == -2), prepend=-1))
    used = np.bincount(codes[is_train & (codes >= 0)]).nonzero()[0]
    kept = sorted(used.tolist(), key=met.__getitem__)
    column = np.append(np.full(len(met), -1), [-2, -1])  # so that -2 stays -2
    column[kept] = np.arange(len(kept))
    return tuple(map(met.__getitem__, kept)), _present(column[codes], len(texts), len(kept))


def of_categories(cells: Floats, columns: Sequence[Column]) -> Matrix:
    """One entry for each cell: its number, or a 1 in its category's place."""
    sizes = np.array([len(column.categories) for column in columns])
    ends = np.cumsum(np.maximum(sizes, 1))
    codes = np.where(sizes > 0, cells, 0).astype(np.intp)
    is_known = (codes >= 0) & (codes < np.maximum(sizes, 1))
    places = np.where(is_known, ends - np.maximum(sizes, 1) + codes, -1)
    counts, values = np.full(len(cells), len(columns)), np.where(sizes > 0, 1.0, cells)
    return sparse_rows(counts, places.ravel(), values.ravel(), int(ends[-1]))


@dataclass(frozen=True, eq=False)
class SparseInputs(Inputs):
    stored: Matrix

    def __len__(self) -> int:
        return self.stored.shape[0]

    @property
    def for_the_loop(self) -> Any:
        starts, columns = self.stored.indptr, self.stored.indices
        return (
            starts.astype(np.intp, copy=False),
            columns.astype(np.intp, copy=False),
            self.stored.data,
        )

    @property
    def values_in_a_row(self) -> int:
        return self.stored.nnz // max(len(self), 1) + 1

    def rows(self, samples: Indices) -> Floats:
        return self.stored[samples].toarray()

    def as_stored(self, samples: Indices) -> Values:
        limits.check_size(
            "For this, the inputs must be written out in full", len(samples), self.width
        )
        return self.rows(samples)

    def moves(self, samples: Indices, changes: Floats) -> Floats:
        return (self.stored[samples].T @ changes).T

    @property
    def moves_at_once(self) -> int:
        return len(self)

    def blocks(self) -> Iterator[Matrix]:
        yield self.stored

    @cached_property
    @np.errstate(all="ignore")
    def _squared_norms(self) -> Floats:
        return self.stored.power(2).sum(axis=1)

    def scores(self, model: Model) -> Floats:
        return model.scores(self.stored)

    @cached_property
    def largest(self) -> float:
        return float(np.abs(self.stored.data).max(initial=0))

    def _effects(self, samples: Indices) -> Floats:
        return self._squared_norms[samples]
