"""A set of pictures as a folder of ASCII files, which reads back as the same set."""

import glob
import shutil
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path, PurePosixPath
from time import strftime

from ..classic import CLASSIC_CLASSES
from ..dataset import Dataset, Part, Picture
from ..file_names import distinct_file_names, escaped, file_name, unescaped
from ..files import os_errors_as_messages
from ..infer.paths import part_named
from ..pictures.ascii import picture_text
from ..progress import Progress
from .home import fresh_name


def _files(dataset: Dataset) -> Iterator[tuple[str, str, Picture]]:
    """Yield the folder, the name and the picture of each file to write."""
    digits, folders = len(str(len(dataset))), _class_folders(dataset.classes)
    has_parts = dataset.parts is not None or bool(dataset.unlabelled)
    for at, label in enumerate(dataset.labels.tolist()):
        part = Part.TRAIN if dataset.parts is None else Part(dataset.parts[at])
        name = dataset.sample_names[at] if dataset.sample_names else f"{at:0{digits}}"
        if dataset.classes != CLASSIC_CLASSES:
            folder = f"{part.name.lower()}/" * has_parts + folders[label]
        elif part == Part.TRAIN:
            folder = ("trainOthers", "train8")[label]
        else:  # the classic layout has no place for these, and its reader passes over this one
            folder = f"heldOut/{part.name.lower()}/{folders[label]}"
        yield folder, name, dataset.picture(at)
    yield from (("test", name, picture) for name, picture in dataset.unlabelled)


def _class_folders(classes: tuple[str, ...]) -> list[str]:
    """Classes such as `train` and `test` together would be read back as the parts of a split."""
    names = distinct_file_names(classes)
    like_parts = [name for name in classes if part_named(name) is not None]
    if len(like_parts) > 1:
        names |= {name: escaped(name) for name in like_parts}
    return list(names.values())


def write_pictures(dataset: Dataset, path: Path, progress: Progress) -> None:
    """A folder that is there already is kept beside it, under another name."""
    path, stamp = path.resolve(), Path(fresh_name()).stem
    draft = path.with_name(f".{stamp}.draft")
    with os_errors_as_messages(path, "write"):
        try:
            for done, (folder, name, picture) in enumerate(_files(dataset)):
                progress("Saving the pictures", done, len(dataset))
                file = draft / folder / f"{file_name(unescaped(PurePosixPath(name).stem))}.txt"
                file.parent.mkdir(parents=True, exist_ok=True)
                while file.exists():
                    file = file.with_stem(f"{file.stem}-{done}")
                rows = picture_text(picture).splitlines()
                file.write_text("".join(f"{row:{picture.shape[1]}}\n" for row in rows), "ascii")
            if path.exists():
                path.rename(path.with_name(_earlier_name(path)))
            draft.rename(path)
        finally:
            shutil.rmtree(draft, ignore_errors=True)


def _earlier_name(path: Path) -> str:
    name = f"{path.name} before {strftime('%Y-%m-%d %H.%M.%S')}"
    while path.with_name(name).exists():  # saved twice in one second
        name += "+"
    return name


def earlier_versions(path: Path) -> list[Path]:
    """List the folders that saving over this one has kept, the newest first."""
    with suppress(OSError):
        return sorted(path.parent.glob(f"{glob.escape(path.name)} before [0-9]*"), reverse=True)
    return []
