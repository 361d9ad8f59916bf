"""The exceptions that mean "the input is wrong", as opposed to "the program is"."""

from collections.abc import Iterable, Mapping
from typing import Any, NamedTuple

from .text import printable


class InputError(Exception):
    """Bad input. The message names the file, the line and the cause, and is shown as it is."""

    setting = ""  # the name of the setting that does not suit the data, if that is the cause

    def __init__(self, message: str) -> None:
        super().__init__(printable(message))


class Choice(NamedTuple):
    """One way to answer a question about a file."""

    options: Mapping[str, object]  # by the names of `ReadOptions`
    meaning: str = ""  # such as "if it is a measurement"


class Unclear(InputError):
    """The file can be read in several ways, or perhaps in none: the user has to say or mend it."""

    def __init__(self, cause: str, choices: Iterable[Choice] = (), otherwise: str = "") -> None:
        super().__init__(cause)
        self.cause, self.choices = cause, list(choices)
        self.otherwise = otherwise  # what to change in the file, if no choice turns out to work
        self.layout: Any = None  # its columns, if it got as far as having any
