"""Matches new data to a model's schema: which columns are the model's inputs, and its label."""

import math
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace

import numpy as np

from . import limits
from .bags import FEATURE
from .cells import listed, name_words, positions_among, quoted, signs_in
from .errors import InputError, Unclear
from .field import Field, names_of
from .infer import columns, notation, sparse
from .infer.label import is_called_label, label_because, label_beside_pixels, name_rank, undecided
from .infer.one_hot import as_trained, chosen_label, is_yes_or_no, with_label
from .infer.picture_shape import classic_label
from .infer.roles import infer
from .schema import Layout, ReadOptions, Schema
from .table import Reading, Table
from .text import counted


def align(table: Table, options: ReadOptions, like: Schema, needs_labels: bool) -> Reading:
    table = table.copy()
    if table.pictures is not None or table.is_folder:
        return _of_files(table, options, like, needs_labels)
    if like.bag == "pairs":
        reading = _of_sparse_rows(table, options, like)
    else:
        table = _as_columns(table, options, like)
        match = _of_pixels if like.shape else _of_texts if like.bag else _of_columns
        reading = match(table, options, like)
    if needs_labels and not (reading.label and reading.label.present_count):
        raise InputError(
            f"{table.name}: it has no labels to check the answers against. "
            "Give them with --labels FILE, or use classify."
        )
    used = {*reading.inputs, reading.label}
    ids = reading.ids or _ids([field for field in reading.table.fields if field not in used], like)
    return reading._replace(ids=ids)


def _of_files(table: Table, options: ReadOptions, like: Schema, needs_labels: bool) -> Reading:
    """Pictures and a folder's texts have no columns to match, but only a label to find."""
    if table.pictures is not None and not like.shape:
        raise InputError(f"{table.name}: this is an image, but the model reads rows of a table.")
    if not needs_labels:
        return Reading(table, Schema(like.classes, ink=table.ink))
    if len(table.declared("label")) > 1 and not options.label:
        label = _holding_classes(table.declared("label"), like.classes)
        options = replace(options, label=label and label.name)
    reading = infer(table, options, like.classes)
    return reading._replace(schema=reading.schema._replace(classes=like.classes))


def _as_columns(table: Table, options: ReadOptions, like: Schema) -> Table:
    """Give each feature a column, and the model's decimal mark unless a cell shows another."""
    if table.is_libsvm and like.columns:
        table = sparse.with_models_indices(table, options, like)
    table = sparse.spread_out(table)
    if not any(column.name.endswith(" (2)") for column in like.columns):
        table = columns.stacked(table, options.label)
    has_comma = any(column.decimal == "," for column in like.columns)
    mark = notation.chosen_mark(options) or ("," if has_comma else ".")
    fields = notation.without_units(table).fields
    # The model's own classes and categories then say which spellings are one.
    fields = [replace(f, decimal=mark, matches_case=True) if f.texts else f for f in fields]
    return replace(table, fields=fields)


def _ids(fields: list[Field], like: Schema) -> Field | None:
    name = like.layout and like.layout.id
    as_in_training = [field for field in fields if field.is_named and field.name == name]
    return next(iter(as_in_training or filter(columns.is_called_id, fields)), None)


def _given_label(table: Table, options: ReadOptions, like: Schema) -> Field | None:
    """Return the label that the user or the file names, or one-hot columns as in training."""
    if chosen := chosen_label(table, options, like.layout):
        return chosen
    declared = table.declared("label")
    if len(declared) < 2:
        return declared[0] if declared else _one_hot_as_trained(table, like.layout)
    if label := _holding_classes(declared, like.classes):
        return table.noted(label_because(label, "which holds the model's classes"))
    raise undecided(table, declared)


def _holding_classes(fields: list[Field], classes: Sequence[str]) -> Field | None:
    """Return the one column in which most cells are these classes, if there is just one."""
    found = []
    for field in fields:
        if len(field.spelled[0]) <= 5 * limits.CLASSES:
            is_class = [at is not None for at in positions_among(classes, field.categories)]
            if np.array([*is_class, False])[field.groups[1]].mean() > 0.5:
                found.append(field)
    return found[0] if len(found) == 1 else None


def _one_hot_as_trained(table: Table, layout: Layout | None) -> Field | None:
    """Return the one-hot label of new rows, if they have one where the training table did."""
    if not layout or not layout.one_hot:
        return None
    fields = table.filled_fields
    size = len(layout.one_hot)
    if table.has_header and layout.has_header:
        by_name = {field.name.casefold(): field for field in fields}
        run = [by_name[key] for key in map(str.casefold, layout.one_hot) if key in by_name]
    else:
        others = [name for name in layout.names if name != layout.label]
        before = layout.names[: layout.names.index(layout.label or "")]
        if len(fields) - size == len(others):
            run = fields[len(before) :][:size]
        elif len(fields) - size == len(others) - len(layout.left_out):
            run = fields[len(set(before) - set(layout.left_out)) :][:size]
        else:
            return None
    return as_trained(run, layout) if len(run) == size and all(map(is_yes_or_no, run)) else None


def _free_fields(table: Table, options: ReadOptions, label: Field | None) -> list[Field]:
    """Return the columns that may be inputs."""
    taken = {*table.find_all(options.drop, "--drop"), *table.declared("label"), label}
    return [field for field in with_label(table.fields, label) if field not in taken]


def _of_columns(table: Table, options: ReadOptions, like: Schema) -> Reading:
    """Match columns by name, or by position where either table has no header."""
    label, layout = _given_label(table, options, like), like.layout
    fields, names = _free_fields(table, options, label), [column.name for column in like.columns]
    has_all_names = all(_named(fields, name) for name in names)
    is_by_index = names[0].startswith(FEATURE) and has_all_names
    if is_by_index or (table.has_header and (layout is None or layout.has_header or has_all_names)):
        inputs = _by_name(table, fields, names)
        used = set(inputs)
        extra = [field for field in fields if field not in used]
        label = label or _named_label(extra, layout)
        if ignored := [f for f in extra if f is not label and not f.is_blank and f.stored.any()]:
            table.remarks.append(f"Not used by the model: {names_of(ignored)}.")
        return Reading(table, like, inputs, label)
    if table.has_header and len(fields) > len(names) and not label:
        label = next((field for field in fields if name_rank(field.name) == 0), None)
    match = _by_position(table, [each for each in fields if each is not label], like, bool(label))
    label, ids = label or match.get(_label_name(layout)), match.get((layout and layout.id) or "")
    return Reading(table, like, [match[name] for name in names], label, ids)


def _named(fields: list[Field], name: str) -> Field | None:
    """Find a column by its name, in any letter case and with any spacing."""
    if exact := [field for field in fields if field.name == name]:
        return exact[0]
    letters = "".join(name_words(name))
    alike = [field for field in fields if field.name.casefold() == name.casefold()] or [
        field for field in fields if letters and "".join(name_words(field.name)) == letters
    ]
    # The price in € is not the price in $.
    alike = [each for each in alike if len({signs_in(each.name), signs_in(name)} - {""}) < 2]
    return alike[0] if len(alike) == 1 else None


def _named_label(fields: list[Field], layout: Layout | None) -> Field | None:
    if layout and layout.label and (found := _named(fields, layout.label)):
        return found
    left_out = layout.left_out if layout else ()
    return next((f for f in fields if is_called_label(f) and f.name not in left_out), None)


def _by_name(table: Table, fields: list[Field], names: list[str]) -> list[Field]:
    """Return the column for each of the model's names. Exact matches are served first."""
    exact = {field.name: field for field in fields}
    rest = [exact[name] for name in exact.keys() - set(names)]
    found = {name: exact.get(name) or _named(rest, name) for name in names}
    if absent := [name for name, field in found.items() if field is None]:
        raise InputError(
            f"{table.name}: the model needs {listed(absent)}, which the header does not name. "
            f"It has {names_of(fields)}."
        )
    return [field for field in found.values() if field]


def _label_name(layout: Layout | None) -> str:
    return (layout and layout.label) or "the label"


def _by_position(
    table: Table, fields: list[Field], like: Schema, has_label: bool
) -> dict[str, Field]:
    """Return the columns by the names that they had in training."""
    label = _label_name(like.layout)
    orders = [order for order in _orders(like) if not (has_label and label in order)]
    # An empty column may be a missing value, or only a spreadsheet's margin.
    filled = [field for field in fields if not field.is_blank]
    to_last_filled = fields[: fields.index(filled[-1]) + 1] if filled else fields
    matches = [
        dict(zip(order, present, strict=True))
        for present in (fields, to_last_filled, filled)
        for order in orders
        if len(order) == len(present)
    ]
    if not matches:
        needed = [column.name for column in like.columns]
        raise InputError(
            f"{table.where(0)}: {counted(len(to_last_filled), 'column')}, but the model needs "
            f"{len(needed):,} ({listed(needed)}), with or without the label."
        )
    best = min(matches, key=lambda match: _misfits(match, like)) if len(matches) > 1 else matches[0]
    if label in best and like.classes and best[label].distinct_count > 2 * len(like.classes) + 2:
        raise Unclear(
            f"{table.name}: {quoted(best[label].name)} is where the label should be, but does not "
            "hold the model's classes.",
            [best[label].choice("drop", "if it is no label")],
            "Give the table a header with the names of the model's columns.",
        )
    table.note(f"Columns are matched by position, as {listed(list(best))}")
    return best


def _orders(like: Schema) -> list[list[str]]:
    """List the training table's columns, with and without its label and left-out columns."""
    needed, label = [column.name for column in like.columns], _label_name(like.layout)
    names = list(like.layout.names) if like.layout else [*needed, label]
    left_out = set(like.layout.left_out if like.layout else ())
    absences = (set(), {label}, left_out, left_out | {label})
    orders = [[name for name in names if name not in absent] for absent in absences]
    return [*orders, [label, *needed], [*needed, label]]


def _misfits(match: dict[str, Field], like: Schema) -> int:
    """Count the columns that do not hold what the training column of that name did."""
    count = 0
    for column in like.columns:
        field = match[column.name]
        is_other_kind = field.is_text != bool(column.categories) and not any(column.units or ())
        count += field.is_blank or is_other_kind
    for name in match.keys() & set(like.layout.left_out if like.layout else ()):
        field = match[name]
        count += not (field.is_discrete and 2 * field.distinct_count > len(field.stored))
    if like.classes and (label := match.get(_label_name(like.layout))):
        count += None in positions_among(like.classes, label.categories)
    return count


def _of_pixels(table: Table, options: ReadOptions, like: Schema) -> Reading:
    """A table of pictures of another size is read as it would be for training."""
    shape, layout = options.picture_shape or like.shape, like.layout
    assert shape is not None
    size, label = math.prod(shape), _given_label(table, options, like)
    fields, ids = _free_fields(table, options, label), None
    if len(fields) > size:
        fields = [field for field in fields if not field.is_blank]
    if label is None and table.has_header and len(fields) > size:
        label = _named_label([fields[0], fields[1], fields[-1]], layout)
    fields = [field for field in fields if field is not label]
    if len(fields) > size:
        is_index = table.has_header and not fields[0].is_named
        is_as_in_training = len(fields) == size + 2 and layout and layout.left_out
        if is_index or is_as_in_training or columns.is_called_id(fields[0]):
            ids = fields.pop(0)
    if label is None and len(fields) == size + 1:
        label = _label_at_an_end(table, fields, like)
        fields.remove(label)
        table.note(f"The label is {quoted(label.name)}", "--label picks another")
    if len(fields) == size:
        label = (label and classic_label(table, fields, label)) or label
        return Reading(table, like._replace(shape=shape, ink=None), fields, label, ids)
    with suppress(InputError):
        if not options.shape and (reading := infer(table, options)).schema.shape:
            return reading._replace(schema=reading.schema._replace(classes=like.classes))
    raise InputError(
        f"{table.where(0)}: it has {counted(len(fields), 'column')}, but the model reads pictures "
        f"of {shape[0]} x {shape[1]}, which is {size:,} pixels, with or without a label."
    )


def _label_at_an_end(table: Table, fields: list[Field], like: Schema) -> Field:
    """There is one column more than the pixels, so the first or the last is the label."""
    first, last, layout = fields[0], fields[-1], like.layout
    if classic_label(table, fields[:-1], last):
        return last
    by_looks = label_beside_pixels(fields) if len(table) >= 20 else None
    ends = {layout.names[0]: first, layout.names[-1]: last} if layout else {}
    as_in_training = ends.get(_label_name(layout))
    return by_looks or as_in_training or _holding_classes([first, last], like.classes) or first


def _of_texts(table: Table, options: ReadOptions, like: Schema) -> Reading:
    label = _given_label(table, options, like)
    fields = [field for field in _free_fields(table, options, label) if field.declared != "id"]
    if options.text not in (None, "line", "file"):
        text = table.find(options.text or "", "--text")
    else:
        named = [f for f in fields if f.is_named and columns.is_called_text(f.name, like)]
        text = max(named or fields or table.fields, key=columns.mean_words)
    others = [field for field in fields if field is not text]
    label = label or _holding_classes(others, like.classes) or _named_label(others, like.layout)
    ids = next((f for f in others if f is not label and columns.is_unique(f)), None)
    return Reading(table, like, [text], label, ids)


def _of_sparse_rows(table: Table, options: ReadOptions, like: Schema) -> Reading:
    (column,) = like.columns
    width = column.indices[1] - column.indices[0] + 1
    if table.is_libsvm:
        table = sparse.with_models_indices(table, options, like)
    elif table.sparse and len(table.sparse.positions) != width:
        table = sparse.spread_out(table)
    label = _given_label(table, options, like)
    others = _free_fields(table, options, label)
    if table.sparse is None:  # a few rows of ARFF or of an array may come written out
        if len(others) == width + 1 and not label:
            ends = [others[-1], others[0]]
            extra = [field for field in ends if column.names and field.name not in column.names]
            found = (_holding_classes([field], like.classes) for field in extra or ends)
            label = _named_label(ends, like.layout) or next(filter(None, found), None)
            others = [field for field in others if field is not label]
        table, others = replace(table, sparse=sparse.gathered(table, others, width)), []
    assert table.sparse is not None
    if table.sparse.names and column.names and table.sparse.names != column.names:
        raise InputError(
            f"{table.name}: its attributes are not the model's, in the same order. In Weka, "
            "filter both files as one batch."
        )
    return Reading(table, like, (), label or next(iter(others), None))
