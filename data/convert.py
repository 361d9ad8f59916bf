"""Applies a schema to a table whose columns have their roles, and gives the dataset."""

import re
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

import numpy as np

from .bags import as_bags
from .cells import positions_among, quoted, spelling_key, tidy
from .classic import CLASSIC_CLASSES
from .dataset import Dataset, Indices, Matrix, Part, Picture, Values
from .errors import Choice, InputError, Unclear
from .field import Field, side_by_side
from .infer.notation import chosen_mark, marks_in, units_of
from .infer.paths import LEFT_OUT
from .infer.picture_shape import TURNED_UPRIGHT, is_emnist, is_from_minus_one, sample_of
from .labels import encode_labels
from .notation import CellError, read_cells
from .pictures.grid import padded
from .schema import Column, Guess, ReadOptions, Schema, patterns
from .table import Reading, Table
from .text import counted, printable

_EMNIST_SIDE = 28
_SIDES_OF_LONE_LABEL = {"1": ("0", "1"), "0": ("0", "1"), "-1": ("-1", "1")}


def convert(reading: Reading, options: ReadOptions, keeps_unlabelled: bool = False) -> Dataset:
    table, schema, _, label, ids, parts = reading
    labels, classes = _labels(table, label, schema.classes)
    rows = np.arange(len(table)) if keeps_unlabelled else np.flatnonzero(labels >= 0)
    if parts is not None and table.is_folder:  # the training part is to come first
        rows = rows[np.argsort(parts[rows], kind="stable")]
    values, schema = _values(reading, rows, options)
    names = ids.all_cells if ids and (table.is_folder or table.classic) else None
    unlabelled = _note_unlabelled(reading, labels, names) if not keeps_unlabelled else ()
    if parts is not None:
        parts = None if table.is_folder and not parts[rows].any() else parts[rows]
    guesses = (Guess(None, printable(g.reason), printable(g.override)) for g in table.guesses)
    return Dataset(
        name=printable(table.name),
        values=values,
        labels=labels[rows],
        classes=classes,
        kind="pictures" if schema.shape else "table",
        columns=schema.columns,
        shape=schema.shape,
        parts=parts,
        sample_names=() if names is None else tuple(map(printable, names[rows])),
        ids=ids and (ids.stored if ids.texts is None else ids.all_cells)[rows],
        guesses=tuple(dict.fromkeys(guesses)),
        remarks=tuple(dict.fromkeys(map(printable, table.remarks))),
        layout=schema.layout,
        classic=table.classic,
        unlabelled=unlabelled,
        ink=schema.ink,
    )


def _labels(
    table: Table, label: Field | None, known: Sequence[str]
) -> tuple[Indices, tuple[str, ...]]:
    """Return each row's class or -1, and the classes. A model's own spelling of them wins."""
    if label is None:
        return np.full(len(table), -1), ()
    names = label.categories
    positions = positions_among(known, names)
    if label.with_unit and known and not any(at is not None for at in positions):  # such as `10kg`
        written = dict(zip(label.texts or (), label.with_unit, strict=True))
        names = [tidy(written[spellings[0]]) for spellings in label.groups[0]]
    names = [name if at is None else known[at] for name, at in zip(names, positions, strict=True)]
    if table.classic:
        order, classes = np.array(list(map(CLASSIC_CLASSES.index, names))), CLASSIC_CLASSES
    elif label.target_values:
        classes = patterns(label.target_values, len(label.parts))
        order = np.array(list(map(classes.index, names)))
    elif not (known or table.is_folder) and (classes := _sides_of_lone_label(names)):
        order = np.array([classes.index(spelling_key(names[0]))])
        table.remarks.append(
            f"Every sample has the label {names[0]}, which is taken as the "
            f"{'positive' if order[0] else 'negative'} class. Accuracy says little with one class."
        )
    else:
        order, classes = encode_labels(names, table.name)
    return np.append(order, -1).astype(np.intp)[label.groups[1]], classes


def _sides_of_lone_label(names: Sequence[str]) -> tuple[str, ...]:
    """Return the negative and the positive class, if the only label is 1, 0 or -1."""
    return _SIDES_OF_LONE_LABEL.get(spelling_key(names[0]), ()) if len(names) == 1 else ()


def _note_unlabelled(
    reading: Reading, labels: Indices, names: Values | None
) -> tuple[tuple[str, Picture], ...]:
    """Say what is left out for want of a label. Return the pictures that are to be classified."""
    table, parts, rows = reading.table, reading.parts, np.flatnonzero(labels < 0).tolist()
    if rows and names is None:
        first = f"(first on line {table.lines[rows[0]]})"
        table.remarks.append(f"Left out {counted(len(rows), 'row')} with no label {first}.")
    elif rows and names is not None and not table.classic:
        example = f"such as {names[rows[0]]}"
        table.remarks.append(f"Left out {counted(len(rows), 'file')} with no label, {example}.")
    if names is None or table.pictures is None:
        return ()
    if parts is not None:  # files in other folders, or among the training classes, are strays
        strays = {row for row in rows if parts[row] == Part.TRAIN and "/" in names[row]}
        rows = [row for row in rows if parts[row] != LEFT_OUT and row not in strays]
    return tuple((printable(names[row]), table.pictures[row]) for row in rows)


def _values(
    reading: Reading, rows: Indices, options: ReadOptions
) -> tuple[Values | Matrix, Schema]:
    """Return these rows of the inputs, and the schema with what they add to it."""
    table, schema, inputs = reading.table, reading.schema, list(reading.inputs)
    if table.pictures is not None:
        stack = _stack(table, rows)
        return stack.reshape(len(stack), -1), schema._replace(shape=stack.shape[1:])
    if table.sparse:
        values = _finite(table, table.sparse.matrix)
    elif schema.bag:
        texts, codes = inputs[0].spelled
        one_line = [t if t.isprintable() else printable(" ".join(t.split())) for t in texts]
        values = as_bags(one_line)[codes]
    elif schema.shape:
        values, full_ink = _greys(table, inputs, schema.layout.full_ink if schema.layout else 0)
        schema = schema._replace(layout=schema.layout and replace(schema.layout, full_ink=full_ink))
    else:
        values = _cells(reading, options)
        if gaps := int(np.isnan(values[rows]).any(axis=1).sum()):
            table.remarks.append(
                f"Kept {counted(gaps, 'row')} with missing values, "
                "to be filled from the training part."
            )
    is_all = len(rows) == len(table) and not table.is_folder
    return values if is_all else values[rows], schema


def _stack(table: Table, rows: Indices) -> Picture:
    pictures = table.pictures
    assert pictures is not None
    if isinstance(pictures, np.ndarray):
        return pictures if len(rows) == len(pictures) else pictures[rows]
    chosen = [pictures[row] for row in rows]
    stack = padded(chosen, table.name)
    if len({picture.shape for picture in chosen}) > 1:
        size = " x ".join(map(str, stack.shape[1:]))
        table.remarks.append(f"The pictures differ in size, so they are padded to {size}.")
    return stack


def _finite(table: Table, matrix: Matrix) -> Matrix:
    if len(faults := np.flatnonzero(~np.isfinite(matrix.data))):
        row = matrix.indptr.searchsorted(faults[0], "right") - 1
        raise Unclear(
            f"{table.where(row)}: a value is missing or not a finite number, which sparse rows "
            "cannot hold. Correct it.",
            [Choice({"dense": True}, "to have missing values filled in")],
        )
    return matrix


def _cells(reading: Reading, options: ReadOptions) -> Values:
    table, is_new = reading.table, bool(reading.schema.classes)
    # The table that a schema was inferred from has had the mark of each column settled.
    mark = chosen_mark(options)
    nearby = set().union(*map(marks_in, table.fields)) if is_new and not mark else set()
    columns = [
        _column(table, field, column, mark if is_new else field.decimal, nearby)
        for field, column in zip(reading.inputs, reading.schema.columns, strict=True)
    ]
    return side_by_side(columns, np.float64)


def _column(
    table: Table, field: Field, column: Column, mark: str | None, nearby: set[str]
) -> Values:
    """Return each cell's number or position among the categories, by the column's notation."""
    if column.categories and mark and tuple(field.categories) == column.categories:
        return np.where(field.groups[1] < 0, np.nan, field.groups[1])
    if field.texts is None:  # the parser has settled that these are plain numbers
        mark = "."
    is_plain = field.texts is None and "%" not in (column.units or ())
    if mark and not column.categories and (is_plain or units_of(field) == column.units):
        return table.checked_numbers(field)
    texts, codes = field.spelled
    if field.with_unit and (column.categories or column.units is not None):
        texts = field.with_unit
    try:
        return np.array(read_cells(texts, column, table.remarks, mark, nearby))[codes]
    except CellError as error:
        row = int(np.argmax(codes == texts.index(error.cell)))
        marks = [Choice({"decimal": each}, f"if {each} is its decimal mark") for each in ",."]
        is_word = not any(map(str.isdigit, error.cell))
        choices = marks if error.needs_mark else table.header_choices(row) * is_word
        raise Unclear(f"{table.where(row)}: {error}", choices) from error


def _in_reading_order(table: Table, fields: list[Field]) -> list[Field]:
    """Pixels go by the numbers in their names, where a sort has put pixel10 before pixel2."""
    if not table.has_header or len({re.sub(r"[0-9]+", "#", field.name) for field in fields}) > 1:
        return fields
    places = {field: list(map(int, re.findall(r"[0-9]{1,9}", field.name))) for field in fields}
    ways = [sorted(fields, key=lambda field, way=way: places[field][::way]) for way in (1, -1)]
    if fields in ways:
        return fields
    table.note("The pixels are put in the order of the numbers in their names")
    return ways[0]


def _greys(table: Table, fields: list[Field], trained: int) -> tuple[Picture, int]:
    """Return a row of greys for each picture, and the value in the file that became 255.

    Greys from 0 to 1, -1 to 1 or 0 to 16 are stretched. `trained` is the value that became 255 in a
    model's training table: faint new pictures keep that scale, unless they end at 1 or 16.
    """
    fields = _in_reading_order(table, fields)
    columns = [field.numbers for field in fields]
    is_signed = columns[0].dtype != np.uint8 and is_from_minus_one(sample_of(fields))
    low, high = (-1, 1) if is_signed else (0, 255)
    top = 0.0
    gaps = 0
    for at, (field, column) in enumerate(zip(fields, columns, strict=True)):
        if not low <= column.min() <= column.max() <= high:  # also where there is a nan
            table.checked_numbers(field)
            if len(wrong := np.flatnonzero((column < low) | (column > high))):
                raise InputError(
                    f"{table.where(wrong[0])}: {quoted(field.cell(wrong[0]))} in "
                    f"{quoted(field.name)} is not a grey from {low} to {high}."
                )
            gaps += len(column) - field.number_count
            columns[at] = np.nan_to_num(column, nan=low)
        top = max(top, float(columns[at].max()))
    full_ink = 1 if top <= 1 else 16 if top <= 16 else 255
    if 1 < top < trained and top != full_ink:  # faint pictures, not another scale
        full_ink = trained
    elif 1 < trained < top < 128:
        raise InputError(
            f"{table.name}: its greys run up to {top:g}, but the model's ran from 0 to {trained}."
        )
    if gaps:
        table.remarks.append(f"Missing pixels are taken as blank ({gaps:,} in all).")
    if full_ink != 255 and not table.classic:
        table.note(f"Greys run from {low} to {full_ink}, which is taken as full ink")
    for at, column in enumerate(columns):
        if full_ink != 255 or column.dtype != np.uint8:
            columns[at] = np.rint((column - low) * (255 / (full_ink - low))).astype(np.uint8)
    rows = side_by_side(columns, np.uint8)
    if len(fields) == _EMNIST_SIDE**2 and is_emnist(Path(table.name).name):  # it comes as CSV too
        table.note(TURNED_UPRIGHT)
        rows = rows.reshape(-1, _EMNIST_SIDE, _EMNIST_SIDE).transpose(0, 2, 1).reshape(rows.shape)
    return rows, full_ink
