"""A set of pictures as a folder of ASCII files, which reads back as the same set."""

import shutil
from collections.abc import Iterator
from pathlib import Path, PurePosixPath
from time import strftime

from ..dataset import Dataset, Part, Picture
from ..files import os_errors_as_messages
from ..progress import Progress
from ..user.collection import folder_name
from ..user.home import fresh_name
from .ascii import picture_text
from .changes import keys_of
from .classic import CLASSIC_CLASSES


def _files(dataset: Dataset, original: Dataset) -> Iterator[tuple[str, str, Picture]]:
    """Each one's folder, its name, and the picture."""
    digits = len(str(len(dataset)))
    for at, key in enumerate(keys_of(dataset).tolist()):
        part = Part.TRAIN if original.parts is None or key < 0 else Part(original.parts[key])
        label = int(dataset.labels[at])
        name = dataset.sample_names[at] if dataset.sample_names else f"{at:0{digits}}"
        if dataset.classes != CLASSIC_CLASSES:
            above = "" if original.parts is None else f"{part.name.lower()}/"
            yield above + folder_name(dataset.classes[label]), name, dataset.picture(at)
        elif part == Part.TRAIN:
            yield ("trainOthers", "train8")[label], name, dataset.picture(at)
        else:  # the classic layout has no place for these, and its reader passes over this one
            yield f"heldOut/{part.name.lower()}/{dataset.classes[label]}", name, dataset.picture(at)
    yield from (("test", name, picture) for name, picture in dataset.unlabelled)


def write_pictures(dataset: Dataset, original: Dataset, path: Path, progress: Progress) -> None:
    """A folder that is there already is kept beside it, under another name."""
    path, stamp = path.resolve(), Path(fresh_name()).stem
    draft = path.with_name(f".{stamp}.draft")
    with os_errors_as_messages(path, "write"):
        try:
            for done, (folder, name, picture) in enumerate(_files(dataset, original)):
                progress("Saving the pictures", done, len(dataset))
                file = draft / folder / f"{folder_name(PurePosixPath(name).stem)}.txt"
                file.parent.mkdir(parents=True, exist_ok=True)
                while file.exists():
                    file = file.with_stem(f"{file.stem}-{done}")
                rows = picture_text(picture).splitlines()
                file.write_text("".join(f"{row:{picture.shape[1]}}\n" for row in rows), "ascii")
            if path.exists():
                path.rename(path.with_name(f"{path.name} before {strftime('%Y-%m-%d %H.%M.%S')}"))
            draft.rename(path)
        finally:
            shutil.rmtree(draft, ignore_errors=True)
