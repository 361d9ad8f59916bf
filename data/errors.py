"""The one exception that means "the input is wrong", as opposed to "the program is"."""

from .text import printable


class InputError(Exception):
    """Bad input. The message names the file, the line and the cause, and is shown as it is."""

    def __init__(self, message: str) -> None:
        super().__init__(printable(message))
