"""This checks whether a file may be written where the user asks."""

import os
import re
from collections.abc import Sequence
from pathlib import Path

from ....data.errors import InputError
from ....data.files import STANDARD_INPUT, os_errors_as_messages
from ....engine.plots.views import MOVING_SUFFIX, STILL_SUFFIXES, either

# Endings that tell other programs what is inside. Any other, such as .txt or .out, is free.
_OTHER_FORMAT = re.compile(
    r"\.([ct]sv|jsonl?|md|py|ipynb|html?|xml|ya?ml|toml|tex|rtf|arff|js|r|m"
    r"|png|jpe?g|gif|bmp|svg|webp|tiff?|pgm|e?ps|pdf|mp4|xlsx?|od[st]|docx?|pptx"
    r"|np[yz]|mat|pkl|pickle|joblib|pth?|onnx|h5|hdf5|keras|safetensors|parquet|db|sqlite"
    r"|gz|bz2|xz|zip|tar)"
)


def check_destination(path: Path, inputs: Sequence[Path], suffixes: Sequence[str]) -> None:
    """Refuse, before any work is done, a name that cannot or must not be written.

    `suffixes` are the endings that would suit it, the usual one first.
    """
    if path == STANDARD_INPUT:
        raise InputError("-: name a file to write to.")
    ending = path.suffix.lower()
    if suffixes[0] in (*STILL_SUFFIXES, MOVING_SUFFIX) and ending not in suffixes:
        raise InputError(f"{path}: end this figure's name with {either(suffixes)}.")
    if _OTHER_FORMAT.fullmatch(ending) and ending not in suffixes:
        better = path.with_suffix(suffixes[0]).name
        raise InputError(f"{path}: this cannot be saved as {ending}. Name it {better}.")
    with os_errors_as_messages(path, "write"):
        if path.is_dir():
            raise InputError(f"{path}: this is a folder. Name a file.")
        if not path.parent.is_dir():
            raise InputError(f"{path}: there is no folder {path.parent}.")
        if path.is_file() and any(_is_part_of(path, source) for source in inputs):
            raise InputError(f"{path}: this is an input. Choose another name, so it is not lost.")


def check_folder(path: Path, source: Path | None) -> None:
    """Accept a new folder, or the source's own, which is then kept under another name."""
    with os_errors_as_messages(path, "write"):
        if not path.resolve().parent.is_dir():
            raise InputError(f"{path}: there is no folder {path.parent}.")
        if path.exists() and not (source and source.is_dir() and path.samefile(source)):
            raise InputError(f"{path}: this exists. Name a new folder, or the source's own.")
        if Path.cwd().is_relative_to(path.resolve()):
            raise InputError(f"{path}: the app was started inside this folder. Name another.")


def _is_part_of(file: Path, source: Path) -> bool:
    if source == STANDARD_INPUT:
        return os.path.samestat(file.stat(), os.fstat(0))
    if source.is_dir():
        # By the name as typed and as resolved, since either may pass through a link.
        folders = {*Path(os.path.abspath(file)).parents, *file.resolve().parents}  # noqa: PTH100
        return any(folder.exists() and folder.samefile(source) for folder in folders)
    if not source.exists():
        return False
    from ....data.labels_file import labels_among

    # Naming the labels of some pictures is as good as naming the pictures.
    is_beside = file.resolve().parent.samefile(source.parent)
    return file.samefile(source) or (is_beside and bool(labels_among(file.resolve(), [source])))
