"""The exceptions that mean "the input is wrong", as opposed to "the program is"."""

from pathlib import Path

from .dataset import TableLayout
from .text import printable


class InputError(Exception):
    """Bad input. The message names the file, the line and the cause, and is shown as it is."""

    setting = ""  # the name of the setting that does not suit the data, if that is the cause

    def __init__(self, message: str) -> None:
        super().__init__(printable(message))


class LabelNeeded(InputError):
    """The user has to say which column is the label. `layout` shows what there is to choose."""

    def __init__(self, message: str, layout: TableLayout) -> None:
        super().__init__(message)
        self.layout = layout


class NotADataset(InputError):
    """The file is something else that the program reads: a picture, weights or a run."""

    def __init__(self, message: str, path: Path, kind: str) -> None:
        super().__init__(message)
        self.path, self.kind = path, kind
