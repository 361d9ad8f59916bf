"""Samples that name a few of very many inputs: sentences, and sparse rows."""

import unicodedata
from collections.abc import Sequence

import numpy as np

from .dataset import Dataset, Floats, Indices, Matrix, Values
from .schema import Column

END = "\0"  # stands after each text's words
FEATURE = "feature "  # starts the name of each column of a LIBSVM file
_AS_IN_A_WORD = bytes(
    byte if byte > 127 or not byte or chr(byte).isalnum() else ord(" ") for byte in range(256)
).lower()


def as_bags(texts: Sequence[str]) -> Values:
    """Put texts in the one column of objects in which `Dataset.values` holds them."""
    values = np.empty((len(texts), 1), object)
    values[:, 0] = texts
    return values


def words_in(texts: Sequence[str]) -> list[str]:
    """List each text's words, and then `END`.

    A word is a run of letters and digits, in lower case and without apostrophes.
    """
    texts = [text if text.isascii() else _without_odd_signs(text) for text in texts]
    joined = "".join([f"{text.replace(END, ' ')} {END} " for text in texts]).encode()
    # Several times faster than a regular expression.
    return joined.translate(_AS_IN_A_WORD, b"'").decode().split()


def _without_odd_signs(text: str) -> str:
    text = unicodedata.normalize("NFC", text.casefold()).replace("’", "'")
    for each in set(text):
        if each > "\x7f" and unicodedata.category(each)[0] not in "LMN":
            text = text.replace(each, " ")
    return text


def feature_name(index: int) -> str:
    return f"{FEATURE}{index}"


def pairs_in(rows: Sequence[str]) -> tuple[Indices, Indices, Floats]:
    """Return how many `index:value` pairs each row has, and all their indices and values."""
    counts = np.array([row.count(":") for row in rows], np.intp)
    text = " ".join(rows).replace(":", " ")
    numbers = np.loadtxt([text], comments=None, ndmin=1) if counts.any() else np.zeros(0)
    return counts, numbers[::2].clip(max=2**53).astype(np.intp), numbers[1::2].copy()


def sparse_rows(counts: Indices, places: Indices, values: Floats, width: int) -> Matrix:
    """Build a matrix whose rows take `counts` values each. Places beyond `width` are dropped."""
    from scipy.sparse import csr_array

    is_inside = (places >= 0) & (places < width)
    starts = np.append(0, is_inside.cumsum())[np.append(0, counts.cumsum())]
    return csr_array((values[is_inside], places[is_inside], starts), (len(counts), width))


def samples_from(texts: Sequence[str], column: Column) -> Values | Matrix:
    """Turn typed texts into the values that a dataset with this column would hold."""
    if column.bag == "words":
        return as_bags(texts)
    (first, last), (counts, indices, values) = column.indices, pairs_in(texts)
    return sparse_rows(counts, indices - first, values, last - first + 1)


def text_of(dataset: Dataset, sample: int) -> str:
    """Return a sample's sentence, or its sparse row as LIBSVM writes it."""
    if dataset.bag == "words":
        return dataset.values[sample, 0]
    row: Matrix = dataset.values[[sample]]
    indices = row.indices + dataset.columns[0].indices[0]
    values = (repr(value).removesuffix(".0") for value in row.data.tolist())
    return " ".join(map("{}:{}".format, indices.tolist(), values))
