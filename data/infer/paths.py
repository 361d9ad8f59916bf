"""The pieces of the paths in a folder, and which of them give each file's label and its part."""

import re
from collections import Counter
from collections.abc import Collection, Sequence
from dataclasses import replace
from itertools import zip_longest
from pathlib import PurePosixPath

import numpy as np

from .. import limits
from ..cells import listed, positions_among
from ..dataset import Part, Picture, Values
from ..errors import Choice, Unclear
from ..field import Field, text_field
from ..file_names import unescaped
from ..pictures.grid import padded
from ..schema import Guess
from ..table import Table

_PART_NAMES = {
    Part.TEST: "test|t10k",
    Part.VALIDATION: "valid|(?<![a-z])(val|dev)(?![a-z])",
    Part.TRAIN: "train",
}
_PIECE = re.compile(r"(?:(?<![^_])[+-])?[0-9]+|[^\W\d_]+")
_COPY_MARK = re.compile(r"( - copy| copy( \d+)?| ?\(\d+\))+$", re.IGNORECASE)
_DIGIT_WORD = re.compile("zero|one|two|three|four|five|six|seven|eight|nine")
_PICTURES_COMPARED = 2000
_WRAPPER_NAME = re.compile(r"data|images|pictures|samples|raw|train|test", re.IGNORECASE)
_UNLABELLED = re.compile(r"unsup(ervised)?|un_?labell?ed", re.IGNORECASE)
_BATCH = re.compile(r"(part|fold|batch|split|chunk)[ _-]?\d+", re.IGNORECASE)
_MOST_PIECES = 8  # that are told apart at each end of a name
_MOST = 2 / 3  # of the files have to get a label, or the user is asked
_NEARLY_ALL = 0.8
_CLEARLY_BETTER = 1.5  # times as well as another, for one piece to group like pictures with like
_BETTER_THAN_CHANCE = 3.0
LEFT_OUT = -1  # in the place of a Part


def part_named(name: str) -> Part | None:
    return next((part for part, word in _PART_NAMES.items() if re.search(word, name.lower())), None)


def path_fields(paths: Sequence[tuple[str, ...]], are_texts: bool) -> list[Field]:
    """Make a column of each piece of the paths.

    For `ann/img_003_7.png` those are `folder1` (ann), `name1` (img), `name2` (003) and `name3` (7).
    Where names differ in length, `last1` is the last piece. `ending` is there if endings differ.
    """
    files = [PurePosixPath(path[-1]) for path in paths]
    names = [list(map(_tidy, _PIECE.findall(_COPY_MARK.sub("", file.stem)))) for file in files]
    lengths = set(map(len, names))
    columns = _numbered("folder", [path[:-1] for path in paths])
    folders = list(columns)
    starts = ["digit" if file.name[0].isdigit() else "letter" for file in files]
    if are_texts and len(set(starts)) > 1:  # as in Ling-Spam: 3-1msg1 beside spmsga1
        columns["start"] = starts
    if len(lengths) > 1 and min(lengths) > 1 and not any(_is_number(name[0]) for name in names):
        columns["words"] = [" ".join(name[:-1]) for name in names]  # eight_1, not_eight_1
    columns |= _numbered("name", [name[:_MOST_PIECES] for name in names])
    if len(lengths) > 1:
        columns |= _numbered("last", [name[::-1][:_MOST_PIECES] for name in names])
    if len({file.suffix.lower() for file in files}) > 1:
        columns["ending"] = [file.suffix[1:].lower() for file in files]
    return [
        text_field(cells, name, is_literal=True, declared="folder" if name in folders else "name")
        for name, cells in columns.items()
    ]


def _numbered(stem: str, rows: Sequence[Sequence[str]]) -> dict[str, Sequence[str]]:
    return {f"{stem}{at}": cells for at, cells in enumerate(zip_longest(*rows, fillvalue=""), 1)}


def _tidy(piece: str) -> str:
    """`A` and `a` are different letters, but `Seven` and `seven` are one word."""
    return piece if len(piece) == 1 else piece.lower()


def _is_number(piece: str) -> bool:
    return piece.lstrip("+-").isdigit()


def parts_in_paths(table: Table) -> tuple[Field | None, Values]:
    """Return the piece that says train, validation or test, if any, and each file's part."""
    pieces = table.declared("folder") + table.declared("name") * (table.pictures is None)
    for field in pieces:
        parts = [part_named(text) for text in field.texts or ()]
        named = [part for part in parts if part is not None]
        # A lone `train` among other folders is the vehicle; several are classes, as in trainA.
        if Part.TRAIN in named and len(set(named)) == len(named) > 1:
            codes = np.array([LEFT_OUT if part is None else part for part in parts], np.int8)
            return field, codes[field.stored]
    return None, np.zeros(len(table), np.int8)


def label_in_paths(table: Table, known: Sequence[str]) -> Guess:
    """Guess which piece is the label. `known` are the classes of a model that is to read it."""
    split, parts = parts_in_paths(table)
    is_training = parts == Part.TRAIN
    folders = [field for field in table.declared("folder") if field is not split]
    names = [field for field in table.declared("name") if field is not split]
    main = _at_usual_depth(table, is_training)
    try:
        field = _best_piece(table, folders, names, is_training, main)
    except Unclear:
        if not (field := _holding(known, folders + names, main)):
            raise
    if known and _hits(field, known, main) == 0:
        may_be_name = table.pictures is None or _varies(names, main)
        field = _holding(known, folders + names if may_be_name else folders, main) or field
    label = completed_label(table, field)
    rows = np.flatnonzero(label.groups[1] >= 0)
    paths = table.declared("id")
    examples = [f"{paths[0].cell(row)} is '{label.cell(row)}'" for row in rows[[0, -1]] if paths]
    source = "folders' names" if field.declared == "folder" else "file names"
    shown = ", ".join(examples) or listed(label.categories)
    reason = f"Labels are taken from the {source}: {shown}"
    return Guess(label, reason, "--label picks another piece of the path")


def _varies(names: list[Field], rows: Values) -> bool:
    """Say whether the names are more than counters, which would match digit classes by chance."""
    pieces = (_values(field, rows) for field in names)
    return any(len(values) > 1 and not all(map(_is_number, values)) for values in pieces)


def _at_usual_depth(table: Table, rows: Values) -> Values:
    depths = np.zeros(len(table), int)
    for field in table.declared("folder"):
        depths += field.groups[1] >= 0
    return rows & (depths == np.bincount(depths[rows]).argmax())


def _values(field: Field, rows: Values) -> Counter[str]:
    return Counter(filter(None, field.all_cells[rows]))


def _best_piece(
    table: Table, folders: list[Field], names: list[Field], is_training: Values, main: Values
) -> Field:
    """Take the folders, unless the pictures show otherwise, or else a piece of the name."""
    enough = _MOST * np.count_nonzero(is_training)
    folders = [field for field in folders if _values(field, is_training).total() >= enough]
    if np.count_nonzero(main) < enough:
        names = []
    names = [_without_odd_ones(field, main) for field in names]
    names = [field for field in names if _values(field, main).total() >= _NEARLY_ALL * main.sum()]
    grouping = _distinct([field for field in names if _groups_files(_values(field, main))], main)
    varied = _distinct([f for f in folders if len(_values(f, is_training)) > 1], is_training)
    if varied:
        return _best_folder(table, varied, grouping, main)
    if grouping:
        return _best_name(table, grouping, main)
    for field in folders[-1:]:  # one class alone
        if not _WRAPPER_NAME.search(next(iter(_values(field, is_training)))):
            return field
    single = [field for field in names if _needs_no_repeats(_values(field, main))]
    # In `7_0` and `7_1` the first piece is the class; in `28_a_0` and `28_a_1` it is not.
    counters = [field for field in single if len(_values(field, main)) > 1]
    if single and (len(counters) < 2 or single[0] is counters[0]):
        is_counted = not counters or counters[0].position == single[0].position + 1
        return single[0] if is_counted else counters[0]
    example = table.declared("id")[0].cell(int(main.argmax())) if table.declared("id") else "these"
    cause = f"names such as {example} hold no label that is sure."
    raise _question(table, table.declared("folder", "name"), cause)


def _without_odd_ones(field: Field, rows: Values) -> Field:
    """A few words among numbers are no classes: `sketch` beside `7_12`."""
    values = _values(field, rows)
    numbers = sum(count for value, count in values.items() if _is_number(value))
    if field.declared == "folder" or not _NEARLY_ALL * values.total() <= numbers < values.total():
        return field
    return replace(field, texts=[text if _is_number(text) else "" for text in field.texts or ()])


def _groups_files(values: Counter[str]) -> bool:
    """Say whether a piece's values recur, and more than one of them does."""
    counts = sorted(values.values())
    is_lopsided = len(counts) > 1 and counts[-1] > _NEARLY_ALL * sum(counts) and counts[-2] == 1
    return 1 < len(counts) <= min(limits.CLASSES, _NEARLY_ALL * sum(counts)) and not is_lopsided


def _needs_no_repeats(labels: Collection[str]) -> bool:
    if all(len(label) == 1 or _DIGIT_WORD.fullmatch(label) for label in labels):
        return True
    return len(labels) > 1 and not any(map(_is_number, labels))


def _distinct(fields: list[Field], rows: Values) -> list[Field]:
    """Leave out each piece that groups the files as an earlier one does, or divides its folders."""

    def groups(*pieces: Field) -> int:
        return len(set(zip(*(piece.stored[rows] for piece in pieces), strict=True)))

    kept: list[Field] = []
    for field in fields:
        coarser = [other for other in kept if groups(other, field) == groups(field)]
        if not any(field.declared == "folder" or groups(each) == groups(field) for each in coarser):
            kept.append(field)
    return kept


def _best_folder(table: Table, folders: list[Field], names: list[Field], rows: Values) -> Field:
    """Take the folders that group like pictures best, or ask if another piece rivals them."""
    if table.pictures is None:
        return _best_folder_of_texts(table, folders, names, rows)
    fields = _distinct(folders + names, rows)
    if len(fields) == 1:
        return fields[0]
    ratios = dict(zip(fields, _variance_ratios(table, fields, rows), strict=True))
    best = max(folders, key=ratios.__getitem__)
    rivals = [f for f in folders if f is not best and _CLEARLY_BETTER * ratios[f] > ratios[best]]
    needed = max(_CLEARLY_BETTER * ratios[best], _BETTER_THAN_CHANCE)
    rivals += [field for field in fields if ratios[field] > needed]
    if rivals:
        cause = "it is not clear which piece of the path is the label."
        raise _question(table, [*rivals, best], cause)
    return best


def _best_folder_of_texts(
    table: Table, folders: list[Field], names: list[Field], rows: Values
) -> Field:
    """Folders that differ only in a number, as enron1 and enron2 do, may be mere batches."""
    worded = [field for field in folders if _differs_in_words(field, rows)]
    if len(found := worded or folders) > 1:
        raise _question(table, found, "it is not clear which folders are the classes.")
    if not worded:
        rivals = [field for field in names if _differs_in_words(field, rows)]
        if rivals or all(map(_BATCH.fullmatch, _values(found[0], rows))):
            cause = "its numbered folders may be batches, and not classes."
            raise _question(table, [*rivals, *found], cause)
    return found[0]


def _differs_in_words(field: Field, rows: Values) -> bool:
    return len({re.sub(r"[+-]?\d+", "", value) for value in _values(field, rows)}) > 1


def _best_name(table: Table, names: list[Field], rows: Values) -> Field:
    def is_like_a_counter(field: Field) -> tuple[bool, bool]:
        """A counter is a number, and often runs past 9."""
        values = _values(field, rows)
        return all(map(_is_number, values)), max(map(len, values)) > 1

    names = sorted(names, key=is_like_a_counter)
    if len(names) == 1:
        return names[0]
    if table.pictures is None:
        if is_like_a_counter(names[0])[0] or not is_like_a_counter(names[1])[0]:
            raise _question(table, names, "it is not clear which piece of the names is the label.")
        return names[0]
    # In `2_7`, either could be the counter. The label is the one that groups like with like.
    ratios = _variance_ratios(table, names, rows)
    return names[int(np.argmax(ratios)) if max(ratios) > _CLEARLY_BETTER * max(ratios[0], 1) else 0]


def _variance_ratios(table: Table, fields: list[Field], rows: Values) -> list[float]:
    assert table.pictures is not None
    chosen = np.random.default_rng(0).permutation(np.flatnonzero(rows))[:_PICTURES_COMPARED]
    pixels = padded([table.pictures[at] for at in chosen], table.name).reshape(len(chosen), -1)
    return [_variance_ratio(pixels, field.stored[chosen]) for field in fields]


def _variance_ratio(pixels: Picture, labels: Values) -> float:
    """Divide the variance between groups by that within them. A random grouping gives 1."""
    classes, groups = np.unique(labels, return_inverse=True)
    centred = pixels - pixels.mean(axis=0, dtype=np.float32)
    members = (centred[groups == group] for group in range(len(classes)))
    between = sum(len(rows) * float(np.square(rows.mean(axis=0)).sum()) for rows in members)
    within = max(float(np.square(centred).sum()) - between, 1.0)
    return between / max(len(classes) - 1, 1) / (within / max(len(labels) - len(classes), 1))


def _question(table: Table, fields: list[Field], cause: str) -> Unclear:
    everything = np.ones(len(table), bool)
    split, _ = parts_in_paths(table)
    choices = []
    for field in _distinct([each for each in fields if each is not split], everything):
        if 1 < field.distinct_count < min(len(table), limits.CLASSES):
            classes = _without_odd_ones(field, everything).categories
            choices.append(Choice({"label": field.name}, f"({listed(classes)})"))
    otherwise = "Put each class in a folder of its own, or name the files like 7_1.txt."
    return Unclear(f"{table.name}: {cause}", choices, otherwise)


def _hits(field: Field, classes: Collection[str], rows: Values) -> int:
    values = _values(field, rows)
    positions = positions_among(list(classes), map(unescaped, values))
    return sum(n for n, at in zip(values.values(), positions, strict=True) if at is not None)


def _holding(classes: Collection[str], fields: list[Field], rows: Values) -> Field | None:
    """Return the piece that is one of these classes in most of the rows."""
    best = max(fields, key=lambda field: _hits(field, classes, rows), default=None)
    return best if best and 2 * _hits(best, classes, rows) > np.count_nonzero(rows) else None


def completed_label(table: Table, field: Field) -> Field:
    """Make a label of the piece. In the test folder the classes may stand in another piece."""
    split, parts = parts_in_paths(table)
    main = _at_usual_depth(table, parts == Part.TRAIN)
    labels = _without_odd_ones(field, main).all_cells
    labels[[bool(_UNLABELLED.fullmatch(each)) for each in labels]] = ""
    classes = set(labels[main]) - {""}
    is_foreign = (parts == Part.TRAIN) & ~main & np.array([each not in classes for each in labels])
    labels[(parts == LEFT_OUT) | (is_foreign & (field.declared == "name"))] = ""
    if sum(part_named(name) is Part.TRAIN for name in classes) > 1:  # such as trainA and trainB
        labels[[part_named(name) not in (None, Part.TRAIN) for name in labels]] = ""
    others = [each for each in table.declared("folder", "name") if each is not split]
    for rows in (parts == part for part in (Part.VALIDATION, Part.TEST)):
        if found := _holding(classes, [field, *others], rows):
            labels[rows] = found.all_cells[rows]
        elif field.declared == "name":
            labels[rows] = ""
    whole = text_field(list(map(unescaped, labels)))
    return replace(field, stored=whole.stored, texts=whole.texts)
