"""New rows for a trained model, lined up with the columns that it was trained on."""

from dataclasses import dataclass, replace

import numpy as np

from ..dataset import Column, ReadOptions, TableLayout, Values
from ..errors import InputError
from ..text import counted, printable
from .as_trained import CellError, read_cells
from .bag_rows import new_bags
from .cells import is_word, listed, name_words, quoted, signs_in, spelling_key, split_unit, tidy
from .formats import parse_table
from .label import name_rank
from .notation import marks_in
from .one_hot import chosen_label, label_as_trained, with_label
from .pairs_column import spread_out
from .pixels import greys, label_beside_pixels
from .sparse_rows import by_index
from .stacking import stacked
from .table import Field, Table, side_by_side

Match = tuple[list[Field], Field | None]  # the features in the model's order, and the label


@dataclass(frozen=True, eq=False)
class Rows:
    values: Values  # as in Dataset.values
    labels: tuple[str | None, ...] | None  # None without a label column, or for a row without one
    notes: tuple[str, ...]


def read_rows(
    content: bytes,
    name: str,
    columns: tuple[Column, ...],
    layout: TableLayout | None,
    options: ReadOptions = ReadOptions(),  # noqa: B008 (frozen)
    classes: tuple[str, ...] = (),
) -> Rows:
    """Given the model's `classes`, labels are spelled as they are: `1.0` comes back as `+1`."""
    if columns[0].bag:
        table, values, label = new_bags(content, name, columns[0], options, classes)
        return _rows(table, values, label, classes)
    known = {spelling_key(word) for column in columns for word in column.categories}
    known -= {spelling_key(column.name) for column in columns}
    # With a mark to go by, the parser leaves every doubtful number to `read_cells`.
    mark = options.decimal or ("," if any(column.decimal == "," for column in columns) else ".")
    as_table = replace(options, decimal=mark, dense=True)
    table = spread_out(parse_table(content, name, as_table, known_words=known))
    if not any(column.name.endswith(" (2)") for column in columns):
        table = stacked(table, options.label)
    chosen_mark = options.decimal and table.fields[0].decimal
    dropped = table.find_all(options.drop, "--drop")
    chosen = chosen_label(table, options.label, layout) or label_as_trained(table, layout)
    fields = with_label(table.fields, chosen)
    fields = [field for field in fields if field not in dropped and field is not chosen]
    if table.is_sparse:
        features, label = by_index(table, columns, layout, options.first_index)
    elif table.has_header and (
        layout is None or layout.has_header or all(_named(fields, one.name) for one in columns)
    ):
        features, label = _by_name(table, fields, columns, layout)
    else:
        if table.has_header and len(fields) > len(columns):
            chosen = chosen or next((each for each in fields if name_rank(each.name) == 0), None)
        fields = [field for field in fields if field is not chosen]
        features, label = _by_position(table, fields, columns, layout, classes, bool(chosen))
    marks = set() if chosen_mark else set().union(*map(marks_in, table.fields))
    values = [
        _as_trained(table, field, column, chosen_mark, marks)
        for field, column in zip(features, columns, strict=True)
    ]
    matrix = side_by_side(values, np.float64)
    if gaps := int(np.isnan(matrix).any(axis=1).sum()):
        table.notes.append(
            f"Missing values in {counted(gaps, 'row')} are filled from the training part."
        )
    return _rows(table, matrix, chosen or label, classes)


def read_picture_rows(
    content: bytes,
    name: str,
    shape: tuple[int, int],
    layout: TableLayout | None,
    options: ReadOptions = ReadOptions(),  # noqa: B008 (frozen)
    classes: tuple[str, ...] = (),
) -> Rows:
    table = spread_out(parse_table(content, name, replace(options, dense=True)))
    size = shape[0] * shape[1]
    dropped = table.find_all(options.drop, "--drop")
    label = chosen_label(table, options.label, layout) or label_as_trained(table, layout)
    fields = [field for field in with_label(table.fields, label) if field not in dropped]
    if len(fields) > size:
        fields = [field for field in fields if not field.is_blank]
    if label is None and table.has_header and len(fields) > size:
        label = _named_label([fields[0], fields[1], fields[-1]], layout)
    fields = [field for field in fields if field is not label]
    if len(fields) > size and (
        (table.has_header and not fields[0].is_named)
        or name_words(fields[0].name)[-1:] == ["id"]
        or (len(fields) == size + 2 and layout and layout.left_out)
    ):
        table.notes.append(f"Left out {quoted(fields.pop(0).name)}: it is an id.")
    if label is None and len(fields) == size + 1:
        ends = {layout.names[0]: fields[0], layout.names[-1]: fields[-1]} if layout else {}
        as_in_training = ends.get(layout.label or "") if layout else None
        label = label_beside_pixels(fields) if len(table) >= 20 else None
        label = label or as_in_training or fields[0]
        fields.remove(label)
        table.notes.append(f"The label is {quoted(label.name)} (--label picks another).")
    if len(fields) != size:
        raise InputError(
            f"{table.where(0)}: {counted(len(fields), 'column')}, but the model takes pictures of "
            f"{shape[0]} x {shape[1]}, which is {size:,} pixels, with or without a label."
        )
    values, _ = greys(table, fields, layout.full_ink if layout else 0)
    return _rows(table, values, label, classes)


def _rows(table: Table, values: Values, label: Field | None, classes: tuple[str, ...]) -> Rows:
    labels = None
    if label and label.groups[0]:
        spellings = {spelling_key(name): name for name in classes}
        names = [*(spellings.get(spelling_key(name), name) for name in label.categories), None]
        if label.with_unit and not any(name in classes for name in names):  # such as `10kg`
            written = dict(zip(label.texts or (), label.with_unit, strict=True))
            names = [*(tidy(written[group[0]]) for group in label.groups[0]), None]
        labels = tuple(names[code] for code in label.groups[1].tolist())
    return Rows(values, labels, tuple(map(printable, table.notes)))


def _named(fields: list[Field], name: str) -> Field | None:
    if exact := [field for field in fields if field.name == name]:
        return exact[0]
    letters = "".join(name_words(name))
    alike = [field for field in fields if field.name.casefold() == name.casefold()] or [
        field for field in fields if letters and "".join(name_words(field.name)) == letters
    ]
    # The price in € is not the price in $.
    alike = [each for each in alike if len({signs_in(each.name), signs_in(name)} - {""}) < 2]
    return alike[0] if len(alike) == 1 else None


def _named_label(fields: list[Field], layout: TableLayout | None) -> Field | None:
    if layout and layout.label and (found := _named(fields, layout.label)):
        return found
    left_out = layout.left_out if layout else ()
    hinted = [field for field in fields if name_rank(field.name) in (0, 1)]
    return next((field for field in hinted if field.name not in left_out), None)


def _by_name(
    table: Table, fields: list[Field], columns: tuple[Column, ...], layout: TableLayout | None
) -> Match:
    exact = {field.name: field for field in fields}
    rest = [exact[name] for name in exact.keys() - {column.name for column in columns}]
    found = {one.name: exact.get(one.name) or _named(rest, one.name) for one in columns}
    if absent := [name for name, field in found.items() if field is None]:
        raise InputError(
            f"{table.name}: the model needs {listed(absent)}, which the header does not name. "
            f"It has {listed([field.name for field in fields])}."
        )
    features = [field for field in found.values() if field]
    in_use = set(features)
    extra = [field for field in fields if field not in in_use]
    label = _named_label(extra, layout)
    if ignored := [field.name for field in extra if field is not label and not field.is_blank]:
        table.notes.append(f"Not used by the model: {listed(ignored)}.")
    return features, label


def _by_position(
    table: Table,
    fields: list[Field],
    columns: tuple[Column, ...],
    layout: TableLayout | None,
    classes: tuple[str, ...],
    is_label_apart: bool,
) -> Match:
    """The training table's order, with or without its label and its left-out columns."""
    needed = [column.name for column in columns]
    label = (layout and layout.label) or "the label"
    names = list(layout.names) if layout else [*needed, label]
    left_out = set(layout.left_out if layout else ())
    orders = [
        [name for name in names if name not in absent]
        for absent in (set(), {label}, left_out, left_out | {label})
    ]
    orders += [[label, *needed], [*needed, label]]
    orders = [order for order in orders if not (is_label_apart and label in order)]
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
        raise InputError(
            f"{table.where(0)}: {counted(len(to_last_filled), 'column')}, but the model needs "
            f"{len(needed):,} ({listed(needed)}), with or without the label. --drop leaves one out."
        )
    class_keys = set(map(spelling_key, classes))

    def misfits(match: dict[str, Field]) -> int:
        count = sum(
            match[column.name].is_blank
            or (
                match[column.name].is_text != bool(column.categories)
                and not any(column.units or ())
            )
            for column in columns
        )
        for field in (match[name] for name in left_out & match.keys()):
            is_like_id = (field.is_text or field.is_whole) and 2 * field.distinct_count > len(table)
            count += not is_like_id
        if label in match and class_keys:
            count += not class_keys.issuperset(map(spelling_key, match[label].categories))
        return count

    best = min(matches, key=misfits) if len(matches) > 1 else matches[0]
    if label in best and class_keys and best[label].distinct_count > 2 * len(class_keys) + 2:
        raise InputError(
            f"{table.name}: {quoted(best[label].name)} is where the label should be, but does not "
            "hold the model's classes. Say which column it is with --label, or --drop one."
        )
    table.notes.append(f"Columns are matched by position, as {listed(list(best))}.")
    return [best[name] for name in needed], best.get(label)


def _as_trained(
    table: Table, field: Field, column: Column, chosen_mark: str | None, marks: set[str]
) -> Values:
    if field.texts is None:  # the parser has settled that these are plain numbers
        if not column.categories and "%" not in (column.units or ()):
            return table.checked_numbers(field)
        chosen_mark = "."
    texts, codes = field.spelled
    if field.with_unit and (column.categories or column.units is not None):
        texts = field.with_unit
    try:
        return np.array(read_cells(texts, column, table.notes, chosen_mark, marks))[codes]
    except CellError as error:
        row = int(np.argmax(codes == texts.index(error.cell)))
        may_be_header = row == 0 and not table.has_header and is_word(split_unit(error.cell)[0])
        advice = "If this line names the columns, give --header." if may_be_header else error.flag
        raise InputError(f"{table.where(row)}: {error} {advice}".rstrip()) from error
