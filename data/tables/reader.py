"""A table file as a dataset."""

from dataclasses import replace

import numpy as np

from .. import limits
from ..dataset import Column, Dataset, Indices, ReadOptions, TableLayout, Values
from ..errors import InputError, LabelNeeded
from ..labels import encode_labels
from ..pictures.shape_flag import shape_of_rows
from ..progress import Progress, silent
from ..text import counted, printable
from .bag_columns import bag_field, bag_values, label_beside_bag, without_margins
from .cells import listed, quoted
from .formats import parse_table
from .notation import column_of
from .pairs_column import spread_out
from .pixels import greys, picture_side
from .remarks import feature_notes, spelling_notes
from .roles import PARTS, layout_of, part_column, roles
from .stacking import stacked
from .table import Field, Table, side_by_side

_SMALLEST = 1e-200  # the weight of a column has to make up for its size, and stay finite


def read_table(
    content: bytes,
    name: str,
    options: ReadOptions = ReadOptions(),  # noqa: B008 (frozen)
    progress: Progress = silent,
) -> Dataset:
    table = parse_table(content, name, options, progress)
    if bag := bag_field(table, options):
        return _of_bags(table, bag, options)
    table = stacked(spread_out(table), options.label)
    label, kept, layout = roles(table, options)
    features = [field for field in kept if field is not label]
    limits.check_size(name, len(table), len(features))
    labels, classes = _classes(table, label, layout)
    side = None if table.is_sparse else picture_side(features)
    shape = shape_of_rows(options.shape, len(features), name) or ((side, side) if side else None)
    if shape:
        table.notes.append(f"Each row is a picture of {shape[0]} x {shape[1]} pixels.")
        (values, full_ink), columns = greys(table, features), ()
        layout = replace(layout, full_ink=full_ink)
    else:
        values, columns = _feature_values(table, features)
        table.notes += feature_notes(table, features, label)
    parts = None
    if split := part_column(table, options):
        parts = np.array([PARTS[text] for text in split.texts or ()], np.int8)[
            split.stored[labels >= 0]
        ]
        table.notes.append("'part' says which rows are held out (--use makes it a feature).")
    values, labels = _labelled(table, values, labels)
    if not shape and (gaps := int(np.isnan(values).any(axis=1).sum())):
        table.notes.append(
            f"Kept {counted(gaps, 'row')} with missing values, to be filled from the training part."
        )
    return Dataset(
        name=printable(name),
        values=values,
        labels=labels,
        classes=classes,
        kind="pictures" if shape else "table",
        columns=columns,
        shape=shape,
        parts=parts,
        notes=tuple(map(printable, table.notes)),
        layout=layout,
    )


def _labelled(table: Table, values: Values, labels: Indices) -> tuple[Values, Indices]:
    if not len(unlabelled := np.flatnonzero(labels < 0)):
        return values, labels
    table.notes.append(
        f"Left out {counted(len(unlabelled), 'row')} with no label "
        f"(first on line {table.lines[unlabelled[0]]})."
    )
    return values[labels >= 0], labels[labels >= 0]


def _classes(table: Table, label: Field, layout: TableLayout) -> tuple[Indices, tuple[str, ...]]:
    """Each row's class, or -1 where it has none."""
    about = f"the label {quoted(label.name)}"
    if not label.present_count:
        raise LabelNeeded(f"{table.name}: {about} has no values. Give another --label.", layout)
    if label.distinct_count > limits.CLASSES:
        raise LabelNeeded(
            f"{table.name}: {about} has {label.distinct_count:,} different values, over the limit "
            f"of {limits.CLASSES} classes. It looks like a continuous quantity or an id: "
            "give another --label.",
            layout,
        )
    if not label.is_text and not len(label.word_rows):
        table.checked_numbers(label)
        if not label.is_whole and label.distinct_count > 2:
            table.notes.append(
                f"Each value of {about} is a class, though it looks like a continuous quantity."
            )
    elif not label.is_text:
        row = label.word_rows[0]
        table.notes.append(
            f"{quoted(label.cell(row))} (line {table.lines[row]}) is a class of its own among "
            "labels that are numbers. It may be a typo."
        )
    table.notes += spelling_notes(table, label)
    order, classes = encode_labels(label.categories, table.name)
    return np.append(order, -1)[label.groups[1]], classes


def _feature_values(table: Table, features: list[Field]) -> tuple[Values, tuple[Column, ...]]:
    values, columns = [], []
    for field in features:
        if field.is_text:
            codes = field.groups[1]
            values.append(np.where(codes < 0, np.nan, codes))
        else:
            values.append(table.checked_numbers(field, " --drop leaves the column out."))
        columns.append(column_of(table, field))
        if 0 < columns[-1].reach[1] < _SMALLEST:
            raise InputError(
                f"{table.name}: the numbers in {quoted(field.name)} are all below {_SMALLEST}, too "
                f"small to compute with. Scale them up, or give --drop {field.position + 1}."
            )
    return side_by_side(values, np.float64), tuple(columns)


def _of_bags(table: Table, bag: Field, options: ReadOptions) -> Dataset:
    guess = label_beside_bag(table, bag, options)
    label, reason = guess.field, guess.reason
    shown = [field for field in table.fields if not field.is_blank]
    layout = layout_of(table, shown, [bag, label or bag], label)
    if label is None:
        raise LabelNeeded(f"{table.name}: {reason}", layout)
    (values, column), notes = bag_values(table, bag), table.notes
    label = without_margins(table, label, values) if column.bag == "words" else label
    labels, classes = _classes(table, label, layout)
    if column.bag == "words":
        notes.append(f"Each word of {quoted(bag.name)} is an input (--text picks another column).")
    else:
        notes.append("Most features are absent, so they are kept sparse and are not scaled.")
    if reason:
        notes.append(guess.note)
    if layout.left_out:
        notes.append(f"Left out beside the text: {listed(list(layout.left_out))}.")
    values, labels = _labelled(table, values, labels)
    return Dataset(
        printable(table.name),
        values,
        labels,
        classes,
        columns=(column,),
        notes=tuple(map(printable, notes)),
        layout=layout,
    )
