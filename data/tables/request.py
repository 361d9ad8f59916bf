"""What the reader of each format is given."""

from collections.abc import Set
from typing import NamedTuple

from ..dataset import ReadOptions
from ..progress import Progress


class Request(NamedTuple):
    content: bytes  # UTF-8, for a format of text
    name: str
    options: ReadOptions
    progress: Progress
    known_words: Set[str]  # a trained model's categories, which are values and so not a header
