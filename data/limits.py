"""How much input is taken. Each limit is above full MNIST saved as CSV."""

from .errors import InputError

FILE_BYTES = 500_000_000  # after unzipping
RUN_FILE_BYTES = 4_000_000_000  # the largest network, with every weight written as decimals
ROWS = 2_000_000
FEATURES = 20_000
SPARSE_FEATURES = 5_000_000  # words, categories, or LIBSVM indices that are mostly absent
SPARSE_WEIGHTS = 50_000_000  # those times the units that read them
VALUES = 200_000_000  # rows times features
CLASSES = 200
TARGETS = 10  # each pattern of their values is a class
PICTURE_SIDE = 512
IMAGE_PIXELS = 120_000_000  # a phone's photo has 12 to 108 million


def check_limit(where: str, count: int, limit: int, what: str) -> None:
    if count > limit:
        raise InputError(f"{where}: {count:,} {what} is over the limit of {limit:,}.")


def check_size(where: str, rows: int, features: int) -> None:
    check_limit(where, rows, ROWS, "rows")
    check_limit(where, features, FEATURES, "features")
    check_limit(where, rows * features, VALUES, "values (rows times features)")
