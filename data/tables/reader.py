"""A table file as a dataset: which column is the label, and which are features."""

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
from .identifiers import NUMBERS_ROWS, is_unnamed_index, why_left_out
from .label import Guess, guess_label, holds_classes, name_rank, one_hot_label
from .libsvm import spread_out
from .notation import column_of
from .one_hot import as_label, chosen_label, run_from, with_label
from .pixels import greys, label_beside_pixels, picture_side, text_beside_pixels
from .remarks import feature_notes, spelling_notes
from .rows import Rows, read_picture_rows, read_rows
from .signs import summing_run, warnings, why_doubted
from .stacking import stacked
from .table import HEAD_ROWS, Field, Table, side_by_side

__all__ = ["LabelNeeded", "Rows", "read_picture_rows", "read_rows", "read_table"]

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
    label, kept, layout = _roles(table, options)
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
    if len(unlabelled := np.flatnonzero(labels < 0)):
        table.notes.append(
            f"Left out {counted(len(unlabelled), 'row')} with no label "
            f"(first on line {table.lines[unlabelled[0]]})."
        )
        values, labels = values[labels >= 0], labels[labels >= 0]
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
        notes=tuple(map(printable, table.notes)),
        layout=layout,
    )


def _roles(table: Table, options: ReadOptions) -> tuple[Field, list[Field], TableLayout]:
    """The label, and the columns in use, which include it. In doubt, the user is asked."""
    chosen = chosen_label(table, options.label)
    wanted = {table.find(wanted, "--use") for wanted in options.use}
    shown = [field for field in table.fields if not field.is_blank or field.is_named]
    kept = _without_ids(table, with_label(shown, chosen), chosen, options)
    guess = Guess(chosen, "") if chosen else _guess(table, kept)
    label = guess.field
    kept = with_label(kept, label)
    for field in text_beside_pixels([field for field in kept if field is not label]):
        if field not in wanted:
            kept.remove(field)
            table.notes.append(f"Left out {quoted(field.name)}: it is no pixel (--use keeps it).")
    if label is None:
        raise LabelNeeded(f"{table.name}: {guess.reason}", _layout(table, shown, kept, None))
    shown = with_label(shown, label)
    if chosen:
        table.notes += warnings(label, kept, wanted)
    elif guess.reason:
        if doubt := why_doubted(label, kept, wanted):
            if run := summing_run(label, kept):  # to be among the preview's choices
                shown.append(as_label(run))
            raise LabelNeeded(f"{table.name}: {doubt}", _layout(table, shown, kept, None))
        table.notes.append(
            f"The label is {quoted(label.name)}, {guess.reason} (--label picks another)."
        )
    return label, kept, _layout(table, shown, kept, label)


def _without_ids(
    table: Table, fields: list[Field], label: Field | None, options: ReadOptions
) -> list[Field]:
    """The label and the features."""
    dropped = {table.find(wanted, "--drop") for wanted in options.drop}
    wanted = {table.find(wanted, "--use") for wanted in options.use}
    if label in dropped:
        raise InputError(f"{table.name}: --label and --drop name the same column.")
    reasons: dict[Field, str] = {}
    is_first = True
    for field in fields:
        reason = why_left_out(field, is_first and not table.is_sparse, fields)
        if is_first and is_unnamed_index(field, table.has_header):
            reason = "it is a row index"
        is_first = is_first and reason is not None
        is_sparse_label = table.is_sparse and field.position == 0
        is_wanted = field is label or (field in wanted and field.present_count > 0)
        if reason and not (field in dropped or is_wanted or is_sparse_label):
            reasons[field] = reason
    kept = [field for field in fields if field not in dropped and field not in reasons]
    if len(kept) == 1:  # then 1, 2, 3... is the feature, or there would be nothing to learn from
        counters = [field for field in reasons if reasons[field] == NUMBERS_ROWS]
        kept = [field for field in fields if field in kept or field in counters]
    for field, reason in reasons.items():
        if field not in kept:
            way_back = " (--use keeps it)" if field.present_count else ""
            table.notes.append(f"Left out {quoted(field.name)}: {reason}{way_back}.")
    if len(kept) < 2:
        raise InputError(f"{table.name}: {_why_too_few(table, fields)}")
    return kept


def _why_too_few(table: Table, fields: list[Field]) -> str:
    if len(fields) < 2:
        return (
            f"line {table.lines[0]} and the rest have only one column, and a table needs a "
            "feature and a label. If it has more, give --separator."
        )
    if sum(field.present_count > 0 for field in fields) < 2:
        return f"from line {table.lines[0]} on, all the values of its features are missing."
    left_out = [note for note in table.notes if note.startswith("Left out")]
    return " ".join(["no feature is left to learn from.", *left_out[:3]])


def _guess(table: Table, fields: list[Field]) -> Guess:
    if table.is_sparse and fields[0].position == 0:
        label = fields[0]
        if holds_classes(label) or (label.is_whole and label.distinct_count <= 30):
            return Guess(label, "")
        return Guess(
            None, "its labels look like a continuous quantity. If they are classes, give --label 1."
        )
    is_any_named = any(name_rank(field.name) in (0, 1) for field in fields)
    for field in table.fields:
        if name_rank(field.name) in (0, 1) and not field.present_count and not is_any_named:
            return Guess(field, "")  # to be refused, rather than passed over for a feature
    if label := label_beside_pixels(fields):
        guess = Guess(label, "as the column beside the pixels")
    elif picture_side(fields):
        guess = Guess(None, "these are pictures with no label column. If one is, give --label.")
    else:
        guess = guess_label(fields, table.has_header)
    run = run_from(fields)
    is_before_pixels = run and picture_side(fields[len(run) :])
    if label := as_label(run) if is_before_pixels else one_hot_label(fields, guess):
        return Guess(label, f"of which each row marks one: {listed(label.categories)}")
    return guess


def _layout(
    table: Table, shown: list[Field], kept: list[Field], label: Field | None
) -> TableLayout:
    in_use = set(kept)
    return TableLayout(
        names=tuple(field.name for field in shown),
        head=tuple(
            tuple(printable(field.cell(row)) for field in shown)
            for row in range(min(HEAD_ROWS, len(table)))
        ),
        has_header=table.has_header,
        label=label.name if label else None,
        left_out=tuple(field.name for field in shown if field not in in_use),
        one_hot=tuple(part.name for part in label.parts) if label else (),
    )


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
    layout = _layout(table, shown, [bag, label or bag], label)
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
        notes.append(f"The label is {quoted(label.name)}, {reason} (--label picks another).")
    if layout.left_out:
        notes.append(f"Left out beside the text: {listed(list(layout.left_out))}.")
    if unlabelled := int((labels < 0).sum()):
        notes.append(f"Left out {counted(unlabelled, 'row')} with no label.")
    return Dataset(
        printable(table.name),
        values[labels >= 0],
        labels[labels >= 0],
        classes,
        columns=(column,),
        notes=tuple(map(printable, notes)),
        layout=layout,
    )
