"""Samples that name a few of very many inputs: sentences, and LIBSVM's index:value pairs."""

import unicodedata
from collections.abc import Sequence

import numpy as np

from .dataset import Floats, Indices, Values

END = "\0"  # stands after each text's words
_APOSTROPHES = "'’"


def as_bags(texts: Sequence[str]) -> Values:
    """As `Dataset.values` holds them."""
    values = np.empty((len(texts), 1), object)
    values[:, 0] = texts
    return values


def words_in(texts: Sequence[str]) -> list[str]:
    """Runs of letters and digits, in lower case and without apostrophes; `END` after each text."""
    joined = "".join([f"{text.replace(END, ' ')} {END} " for text in texts]).casefold()
    if not joined.isascii():
        joined = unicodedata.normalize("NFC", joined)
    # One pass of `translate` and `split` is several times faster than a regular expression.
    present = map(chr, range(128)) if joined.isascii() else set(joined)
    table = {
        ord(each): None if each in _APOSTROPHES else " "
        for each in present
        if each != END and unicodedata.category(each)[0] not in "LMN"
    }
    return joined.translate(table).split()


def pairs_in(rows: Sequence[str]) -> tuple[Indices, Indices, Floats]:
    """How many pairs each row has, and then all their indices and values."""
    counts = np.array([row.count(":") for row in rows], np.intp)
    numbers = np.array(" ".join(rows).replace(":", " ").split(), np.float64)
    return counts, numbers[::2].clip(max=2**53).astype(np.intp), numbers[1::2].copy()
