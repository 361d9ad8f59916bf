"""Works out how a folder of pictures is laid out, and reads it."""

import re
from collections.abc import Collection
from dataclasses import replace
from pathlib import Path

from ..dataset import Dataset, Part
from ..errors import InputError
from ..file_names import unescaped
from ..files import read_bytes
from ..progress import Progress
from ..text import counted
from .ascii import PictureReader
from .batch import Batch, assemble, part_named
from .classic_folders import find_classic_folders, read_classic_folders
from .emnist import is_emnist, mapping_file
from .file_names import labels_in_names, odd_names
from .listing import Listing, list_folder, read_pictures, short_name, skipped_note
from .pairs import distinct_sets, find_pairs, is_idx, parse_pair

_WRAPPER_NAME = re.compile(r"data|images|pictures|samples|raw|train|test", re.IGNORECASE)
_MAX_WRAPPERS = 4


def read_folder(path: Path, reader: PictureReader, progress: Progress) -> Dataset:
    dataset = _read_layout(path, reader, progress)
    return replace(dataset, notes=(*dataset.notes, *reader.title_notes(), *reader.images.notes()))


def _read_layout(path: Path, reader: PictureReader, progress: Progress) -> Dataset:
    listing = list_folder(path)
    for _ in range(_MAX_WRAPPERS):
        if classic := find_classic_folders(listing):
            return read_classic_folders(classic, short_name(path), reader, progress)
        if not (inner := _wrapped(listing)):
            break
        listing = inner
    batches = _read_pairs(listing, reader, progress) or _read_parts(listing, reader, progress)
    return assemble(batches, short_name(path), str(path))


def _wrapped(listing: Listing) -> Listing | None:
    """The lone subfolder, as unzipping leaves it, unless it is a class."""
    if len(listing.folders) != 1 or find_pairs(listing.files):
        return None
    inner = list_folder(listing.folders[0])
    if inner.folders or find_pairs(inner.files):
        return inner
    is_wrapper = _WRAPPER_NAME.search(inner.path.name) or inner.path.name == listing.path.name
    return inner if is_wrapper and len(inner.files) > len(listing.files) else None


def _read_pairs(listing: Listing, reader: PictureReader, progress: Progress) -> list[Batch]:
    pairs = distinct_sets(find_pairs(listing.files))
    roles = [part_named(pictures.name) or Part.TRAIN for pictures, _ in pairs]
    if len(set(roles)) < len(roles):
        names = ", ".join(pictures.name for pictures, _ in pairs[:4])
        raise InputError(f"{listing.path}: it holds several sets ({names}). Name one of the files.")
    batches = []
    for _, (pictures, labels) in sorted(zip(roles, pairs, strict=True)):
        progress("Reading pictures", len(batches), len(pairs))
        batches.append(
            parse_pair(pictures, read_bytes(pictures), labels, read_bytes(labels), reader)
        )
    if batches:
        paired = {path.name.removesuffix(".gz") for pair in pairs for path in pair}
        paired |= {mapping_file(pictures).name for pictures, _ in pairs if is_emnist(pictures.name)}
        others = [path for path in listing.files if path.name.removesuffix(".gz") not in paired]
        batches[-1].notes += skipped_note(others, "not one of a pair of pictures and labels files")
    return batches


def _read_parts(listing: Listing, reader: PictureReader, progress: Progress) -> list[Batch]:
    named = [
        (part, path) for path in listing.folders if (part := part_named(path.name)) is not None
    ]
    parts = dict(sorted(named))
    # A lone `train` among other folders is the vehicle; several are classes, as in the classic set.
    if Part.TRAIN not in parts or len(parts) < 2 or len(parts) < len(named):
        return [_read_batch(listing, listing.path, reader, progress)]
    batches: list[Batch] = []
    for path in parts.values():
        inner = list_folder(path)
        inner = _wrapped(inner) or inner
        known = set(batches[0].labels) if batches else set()
        if batches and not inner.files and not inner.folders:
            batches[0].notes += skipped_note([path])
            continue
        for batch in _read_pairs(inner, reader, progress) or [
            _read_batch(inner, listing.path, reader, progress, known)
        ]:
            batch.source = path.name
            batches.append(batch)
    others = [path for path in listing.files + listing.folders if path not in parts.values()]
    batches[-1].notes += skipped_note(others, "outside the training and test folders")
    return batches


def _read_batch(
    listing: Listing,
    root: Path,
    reader: PictureReader,
    progress: Progress,
    known: Collection[str] = (),
) -> Batch:
    classes = [list_folder(path) for path in listing.folders]
    if sum(len(inner.files) for inner in classes) >= max(1, len(listing.files) / 2):
        batch = _read_class_folders(listing, classes, root, reader, progress)
        if batch.labels:
            return batch
    return _read_named_files(listing, root, reader, progress, known)


def _read_class_folders(
    listing: Listing, classes: list[Listing], root: Path, reader: PictureReader, progress: Progress
) -> Batch:
    if sets := [inner.path for inner in classes if find_pairs(inner.files)]:
        raise InputError(f"{listing.path}: it holds whole sets. Name one, such as {sets[0]}.")
    roles = [part_named(inner.path.name) for inner in classes]
    if roles.count(Part.TRAIN) > 1:
        # Classes such as trainA and trainB, beside which a test folder is none.
        kept = (None, Part.TRAIN)
        classes = [inner for inner, role in zip(classes, roles, strict=True) if role in kept]
    pictures, strays = read_pictures(
        [path for inner in classes for path in inner.files], reader, progress
    )
    used = {path.parent for path in pictures}
    strays = [path for path in strays if path.parent in used]
    nested = [path for inner in classes if inner.path in used for path in inner.folders]
    others = listing.files + [path for path in listing.folders if path not in used] + nested
    notes = ["Each picture's label is the name of its folder.", *skipped_note(strays)]
    return Batch(
        listing.path.name,
        list(pictures.values()),
        [unescaped(path.parent.name) for path in pictures],
        _names(pictures, root),
        notes + skipped_note(others, "not a class folder with pictures in it"),
    )


def _read_named_files(
    listing: Listing, root: Path, reader: PictureReader, progress: Progress, known: Collection[str]
) -> Batch:
    pictures, strays = read_pictures(listing.files, reader, progress)
    if not pictures:
        raise _no_pictures(listing)
    batch = Batch(listing.path.name, [], [], notes=skipped_note(strays))
    batch.notes += skipped_note(listing.folders, "the pictures beside it are the set")

    odd = odd_names([path.stem for path in pictures])
    paths = [path for path in pictures if path.stem not in odd]
    stems, chosen = [path.stem for path in paths], [pictures[path] for path in paths]
    if labels := labels_in_names(stems, chosen, str(listing.path), known):
        batch.pictures, batch.labels, batch.names = chosen, labels, _names(paths, root)
        batch.notes.append(
            f"Labels are taken from the file names: {paths[0].name} is '{labels[0]}', "
            f"{paths[-1].name} is '{labels[-1]}'."
        )
    elif known:
        paths = []
    else:
        raise InputError(
            f"{listing.path}: names such as {paths[0].name} hold no label. "
            "Put each class in a folder of its own, or name the files like 7_1.txt."
        )
    if rest := sorted(pictures.keys() - set(paths)):
        batch.unlabelled = list(
            zip(_names(rest, root), map(pictures.__getitem__, rest), strict=True)
        )
        batch.notes.append(
            f"Left out {counted(len(rest), 'picture')} with no label in the name, "
            f"such as {batch.unlabelled[0][0]}."
        )
    return batch


def _names(paths: Collection[Path], root: Path) -> list[str]:
    depth = len(root.parts)
    return ["/".join(path.parts[depth:]) for path in paths]


def _no_pictures(listing: Listing) -> InputError:
    if not listing.files and not listing.folders:
        return InputError(f"{listing.path}: the folder is empty.")
    for path in listing.files:
        if "ubyte" in path.name and is_idx(read_bytes(path)):
            return missing_partner(str(path))
    return InputError(
        f"{listing.path}: the folder holds no set of pictures. Pictures are ASCII art or images, "
        "in a folder per class or with labels in their names. For a table, name its file."
    )


def missing_partner(name: str) -> InputError:
    return InputError(
        f"{name}: this is one of two files, and the other is not beside it. A file of pictures "
        "needs a file of labels, named as in train-images and train-labels."
    )
