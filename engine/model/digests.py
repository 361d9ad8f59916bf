"""A short number for each sample, by which a model knows its training samples without holding them.

Run files keep these numbers, so the way they are worked out must never change.
"""

import numpy as np
from numpy.typing import NDArray

from ...data.dataset import Dataset, Indices, Matrix, Values
from ...data.pictures.ascii import FULL_FROM, LIGHT_FROM

Digests = NDArray[np.int64]

_BITS = 44  # a false match between 60,000 samples and 10,000 more has a chance of 1 in 30,000
_TELLING_ROWS = 10  # a picture with this many rows of full ink is told by their pattern alone
_VALUES_AT_ONCE = 500_000


def digests(dataset: Dataset, samples: Indices) -> Digests:
    """Labels play no part: a model has seen a sample whatever it is called now."""
    found = np.empty(len(samples), np.uint64)
    if dataset.bag == "pairs":
        return (_of_sparse_rows(dataset.values[samples]) >> np.uint64(64 - _BITS)).astype(np.int64)
    if dataset.bag:
        from hashlib import blake2b

        hashes = [
            blake2b(text.encode(), digest_size=8).digest() for text in dataset.values[samples, 0]
        ]
        return (np.frombuffer(b"".join(hashes), "<u8") >> np.uint64(64 - _BITS)).astype(np.int64)
    size = _VALUES_AT_ONCE // dataset.values.shape[1] + 1
    for start in range(0, len(samples), size):
        values = dataset.values[samples[start : start + size]]
        found[start : start + size] = (
            _of_pictures(values.reshape(-1, *dataset.shape)) if dataset.shape else _of_rows(values)
        )
    return (found >> np.uint64(64 - _BITS)).astype(np.int64)


def _of_rows(values: Values) -> Values:
    return _mixed(_rounded(values) + _salts(np.arange(values.shape[1]))).sum(axis=1)


def _of_sparse_rows(rows: Matrix) -> Values:
    """Neither the order of a row's values nor a 0 that is written out makes a difference."""
    terms = _mixed(_rounded(rows.data) + _salts(rows.indices)) * (rows.data != 0)
    sums = np.append(np.uint64(0), terms.cumsum())[rows.indptr]
    return np.diff(sums)


def _rounded(values: Values) -> Values:
    """To about 12 digits, since spreadsheets save no more than 15."""
    bits = np.where(np.isnan(values), np.inf, values + 0.0).astype(np.float64).view(np.uint64)
    return (bits + np.uint64(1 << 11)) >> np.uint64(12)


def _of_pictures(pictures: Values) -> Values:
    """The same on any size of grid, and after saving as ASCII art.

    The 8-detector's formats drop blank rows and light ink, so those count only in a picture that
    has too little else to tell it from another.
    """
    full = _row_patterns(pictures >= FULL_FROM)
    found = _of_patterns(full, (full > 0).cumsum(axis=1))
    is_small = np.count_nonzero(full, axis=1) < _TELLING_ROWS
    inked = _row_patterns(pictures[is_small] >= LIGHT_FROM)
    is_shaded = (inked != full[is_small]).any(axis=1) & (full[is_small] > 0).any(axis=1)
    places = np.where(is_shaded[:, None], (inked > 0).cumsum(axis=1), np.arange(full.shape[1]))
    found[is_small] = _of_patterns(_mixed(inked) + full[is_small], places)
    return found


def _of_patterns(rows: Values, places: Values) -> Values:
    return (_mixed(rows + _salts(places)) * (rows > 0)).sum(axis=1)


def _row_patterns(ink: Values) -> Values:
    """A number for each row of each picture: 0 for a blank one."""
    pieces = np.packbits(ink, axis=2)
    return pieces @ _salts(np.arange(pieces.shape[2]))


def _salts(places: Values) -> Values:
    return _mixed((places.astype(np.uint64) + np.uint64(1)) * np.uint64(0x9E3779B97F4A7C15))


def _mixed(words: Values) -> Values:
    """SplitMix64's finaliser. Hashing each sample with hashlib would hold up a large set."""
    words = (words ^ (words >> np.uint64(30))) * np.uint64(0xBF58476D1CE4E5B9)
    words = (words ^ (words >> np.uint64(27))) * np.uint64(0x94D049BB133111EB)
    return words ^ (words >> np.uint64(31))
