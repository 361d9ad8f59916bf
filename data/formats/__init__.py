"""One parser for each kind of file. Each is given a `File`, and gives a `Table`."""

import io
import re
from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Literal, NamedTuple

from ..files import decode, encoding_of
from ..join_labels import LabelsFile
from ..pictures.ascii import PictureReader
from ..progress import Progress, silent
from ..schema import Guess, ReadOptions, Schema
from ..table import Table

_FOREIGN_WORD = re.compile(r"[A-Za-z]{0,12}+[^\0-\x7f]\w{0,12}")


@dataclass(frozen=True, eq=False)
class File:
    """What the user has named, read once, with all that is known of how to parse it."""

    path: Path
    name: str  # as messages call it
    content: bytes  # empty for a folder
    options: ReadOptions
    labels: LabelsFile
    like: Schema | None = None  # of the model that it is new data for
    progress: Progress = silent
    inside: tuple[Path, ...] | None = None  # a folder's files, at any depth

    @cached_property
    def encoding(self) -> str:
        """Guess the encoding. A model's own is likelier than a guess from a few new rows."""
        if self.options.encoding:
            return self.options.encoding
        found = encoding_of(self.content, self.name)
        trained = self.like.layout.encoding if self.like and self.like.layout else "utf-8"
        is_unicode = any(each.lower().startswith("utf") for each in (found, trained))
        return found if is_unicode else trained

    @cached_property
    def text(self) -> str:
        return decode(self.content, self.name, self.encoding)

    @cached_property
    def utf8(self) -> bytes:
        """Give the text as UTF-8. Most files are that already, and are then not copied."""
        is_utf8 = self.encoding == "utf-8" and not self.options.encoding
        return self.content if is_utf8 else self.text.encode(errors="replace")

    @property
    def encoding_guesses(self) -> list[Guess]:
        if self.options.encoding or self.encoding == "utf-8":
            return []
        guesses = [Guess(None, f"The encoding is {self.encoding}", "--encoding names another")]
        word = None if self.encoding.lower().startswith("utf") else _FOREIGN_WORD.search(self.text)
        if word:
            advice = f"That is a guess: check that '{word[0]}' is spelled as in the file"
            guesses.append(Guess(None, advice))
        return guesses

    def picture_reader(self) -> PictureReader:
        return PictureReader(self.like and self.like.ink)

    @property
    def needs_columns(self) -> bool:
        """Say whether every input has to be a column of its own."""
        return self.options.needs_columns or bool(self.like and not self.like.bag)


class Format(NamedTuple):
    name: str
    matches: Callable[[File], bool]
    parse: Callable[[File], Table] | None  # None for a model, which is no data
    holds: Literal["data", "pictures", "run", "weights"] = "data"
    is_text: bool = True
    has_sheets: bool = False  # several tables or arrays, of which --sheet picks one


def text_lines(utf8: bytes) -> "io.TextIOWrapper[io.BytesIO]":
    """Read lines with any line end, without making a second copy of the content."""
    return io.TextIOWrapper(io.BytesIO(utf8), encoding="utf-8-sig")
