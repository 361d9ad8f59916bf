"""The datasets that are cut from the bundled digits."""

from functools import lru_cache

import numpy as np

from ..classic import CLASSIC_CLASSES, CLASSIC_SHAPE
from ..dataset import Dataset, Part
from .bundled import bundled_digits, bundled_labels

DIGITS = tuple("0123456789")
_EIGHTS, _OTHERS, _HELD_OUT = 86, 129, 1000


@lru_cache(maxsize=1)
def eights() -> Dataset:
    """Return 86 eights and 129 other digits to train on, and twice 1,000 more as unseen data."""
    digits = bundled_labels()
    # The same mixed order every time: multiples of a prime, modulo the count.
    mixed = np.arange(len(digits)) * 1913 % len(digits)
    is_eight = digits[mixed] == 8
    train = np.concatenate([mixed[is_eight][:_EIGHTS], mixed[~is_eight][:_OTHERS]])
    unused = np.ones(len(digits), bool)
    unused[train] = False
    chosen = np.concatenate([train, mixed[unused[mixed]][: 2 * _HELD_OUT]])

    # As in the original's files, rows without ink are left out and the rest move up.
    source, _ = bundled_digits(chosen)
    has_ink = np.einsum("ijk->ij", source, dtype=np.uint16) > 0  # quicker than `any` on short rows
    is_filled = np.arange(CLASSIC_SHAPE[0]) < has_ink.sum(axis=1, keepdims=True)
    values = np.zeros((len(chosen), *CLASSIC_SHAPE), np.uint8)
    values[is_filled, : source.shape[2]] = source[has_ink]
    return Dataset(
        "eight",
        values.reshape(len(chosen), -1),
        (digits[chosen] == 8).astype(np.intp),
        CLASSIC_CLASSES,
        "pictures",
        shape=CLASSIC_SHAPE,
        parts=np.repeat(np.array(list(Part), np.int8), [len(train), _HELD_OUT, _HELD_OUT]),
    )


@lru_cache(maxsize=1)
def ten_digits(generated: int, warped: int = 0, traced: int = 0, art: int = 0) -> Dataset:
    """Return the bundled handwriting, followed by this many digits of each other kind."""
    # These load numpy.random, and art loads SciPy too, for which `eight` should not wait.
    from .strokes import stroke_digits
    from .traced import traced_digits
    from .warps import warped_digits

    counts = {stroke_digits: generated, warped_digits: warped, traced_digits: traced}
    if art:
        from .art import art_digits

        counts[art_digits] = art
    sets = [bundled_digits(), *(make(count, seed=0) for make, count in counts.items() if count)]
    pictures, labels = (np.concatenate(arrays) for arrays in zip(*sets, strict=True))
    _, rows, columns = pictures.shape
    values = pictures.reshape(len(pictures), -1)
    return Dataset("digits", values, labels, DIGITS, "pictures", shape=(rows, columns))
