"""Makes the schema of a parsed table: which column is the label, and which are the inputs."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from .. import limits
from ..cells import quoted
from ..classic import CLASSIC_SHAPE
from ..errors import Choice, InputError, Unclear
from ..field import Field, names_of
from ..schema import Column, Guess, Layout, ReadOptions, Schema
from ..table import Reading, Table
from ..text import printable
from . import columns, notation, remarks, sparse
from .checks import NAME_THE_INPUTS, Roles, check_roles, could_be_first, summing_run
from .label import Candidates, guess_label, holds_classes, label_choices
from .one_hot import as_label, chosen_label, with_label
from .paths import completed_label, parts_in_paths
from .picture_shape import classic_label, shape_of_rows, text_beside_pixels
from .table_checks import check_table

Classes = Sequence[str]
_HEAD_ROWS = 8  # shown in the preview
_SMALLEST = 1e-200  # the weight of a column has to make up for its size, and stay finite


def infer(table: Table, options: ReadOptions, known_classes: Classes = ()) -> Reading:
    """Give each column its role, or raise `Unclear` with the columns for the preview to show."""
    is_libsvm = table.is_libsvm
    try:
        table = _prepared(table.copy(), options)
        check_table(table, options)
        split = columns.part_column(table, options)
        text = columns.text_column(table, options)
        if text or table.sparse or table.pictures is not None:
            reading = _with_block_of_inputs(table, text, split, options, known_classes)
        else:
            reading = _with_columns_of_inputs(table, split, options, is_libsvm)
    except Unclear as question:
        if table.fields and not question.layout:
            question.layout = _layout(table, _shown(table), table.fields, None, None)
        raise
    if split:
        if table.pictures is None:
            table.note("'part' says which rows are held out", "--use makes it a feature")
        return reading._replace(parts=columns.parts_of(split))
    return reading._replace(parts=parts_in_paths(table)[1]) if table.is_folder else reading


def _prepared(table: Table, options: ReadOptions) -> Table:
    """Settle which columns the table has, and the notation of their cells."""
    table = columns.stacked(sparse.sparse_or_spread_out(table, options), options.label)
    table = notation.with_decimal_marks(notation.without_units(table), options)
    return notation.with_letter_case(table, options)


def _shown(table: Table) -> list[Field]:
    return [field for field in table.fields if not field.is_blank or field.is_named]


def _with_block_of_inputs(
    table: Table, text: Field | None, split: Field | None, options: ReadOptions, known: Classes
) -> Reading:
    """Read pictures, sparse rows or texts. Any other column is the label, an id or left out."""
    dropped = table.find_all(options.drop, "--drop")
    others = [f for f in _shown(table) if f not in (text, split) and f not in dropped]
    ids = table.declared("id") or [f for f in others if not f.declared and columns.is_unique(f)]
    if label := chosen_label(table, options):
        if label is text:
            raise InputError(f"{table.name}: --label and --text name the same column.")
        label = completed_label(table, label) if label.declared in ("folder", "name") else label
    else:
        filled = [f for f in others if f not in ids and (f.declared or f.is_mostly_filled)]
        label = table.noted(guess_label(Candidates(table, filled, False, known)))
    inputs, described = [], ()
    if text:
        label = _without_margins(table, label, text)
        inputs, described = [text], (Column(text.name, bag="words"),)
        if not table.is_folder:
            reason = f"Each word of {quoted(text.name)} is an input"
            table.note(reason, "--text picks another column")
    elif table.sparse:
        described = (sparse.column_of_pairs(table.sparse),)
        reason = "Most features are absent, so they are kept sparse and are not scaled"
        table.note(reason, "--dense writes them out")
    if not table.is_folder and (rest := [f for f in others if f.name != label.name]) and described:
        table.remarks.append(f"Left out beside the inputs: {names_of(rest)}.")
    _check_classes(table, label)
    check_roles(Roles(table, label, [label], []), options, is_guessed=False)
    shown = [label if field.name == label.name else field for field in _shown(table)]
    layout = _layout(table, shown, [*inputs, label], label, next(iter(ids), None))
    has_columns = described or table.is_folder or len(table.declared("label")) > 1
    schema = Schema((), described, None, layout if has_columns else None, table.ink)
    return Reading(table, schema, inputs, label, next(iter(ids), None))


def _without_margins(table: Table, label: Field, text: Field) -> Field:
    """A row of units or a total has no sentence, and a label that no other row has."""
    spellings, codes = label.spelled
    for row in (0, len(table) - 1) if len(table) >= 8 and not table.is_folder else ():
        if len(text.cell(row).split()) < 2 and np.count_nonzero(codes == codes[row]) == 1:
            table.remarks.append(f"Line {table.lines[row]} is no sample, but a total or the like.")
            spellings = ["" if at == codes[row] else each for at, each in enumerate(spellings)]
    return label if spellings is label.spelled[0] else replace(label, stored=codes, texts=spellings)


def _with_columns_of_inputs(
    table: Table, split: Field | None, options: ReadOptions, is_libsvm: bool
) -> Reading:
    chosen, wanted = chosen_label(table, options), table.find_all(options.use, "--use")
    shown = with_label(_shown(table), chosen)
    fields = [field for field in shown if field is not split]
    left_out = _left_out(table, fields, chosen, options, is_libsvm)
    kept = [field for field in fields if field not in left_out]
    guess = Guess(chosen, "") if chosen else guess_label(Candidates(table, kept, True))
    label = table.noted(guess)
    kept, shown = with_label(kept, label), with_label(shown, label)
    kept = [f for f in kept if f is label or f.declared != "label" or f in wanted]
    not_pixels = text_beside_pixels([field for field in kept if field is not label])
    twins = [] if chosen else remarks.other_names(label, kept)
    for field in [each for each in kept if each in not_pixels + twins and each not in wanted]:
        kept.remove(field)
        why = "it is the label over again" if field in twins else "it is no pixel"
        table.note(f"Left out {quoted(field.name)}: {why}", "--use keeps it")
    _check_classes(table, label)
    counters = [field for field, why in left_out.items() if why == columns.NUMBERS_ROWS]
    try:
        check_roles(Roles(table, label, kept, counters), options, is_guessed=bool(guess.reason))
    except Unclear as question:
        run = summing_run(label, kept)  # which is to be among the preview's choices
        offered = [*shown, as_label(run)] if run else shown
        question.layout = _layout(table, offered, kept, None, None)
        raise
    first, is_by_place = kept[0], guess.reason and could_be_first(label, kept)
    if is_by_place and first.distinct_count <= label.distinct_count:
        reason = f"{quoted(first.name)} could be the label too"
        table.note(reason, f"if it is, give --label {first.flag_value}")
    ids = next((f for f, why in left_out.items() if why and _names_rows(f, why)), None)
    inputs = [field for field in kept if field is not label]
    limits.check_size(table.name, len(table), len(inputs))
    if classic := classic_label(table, inputs, label):
        table = replace(table, classic="features", guesses=[])
        table.note("This is the 8-detector's features.csv: pictures of 20 x 30, and +1 for an 8")
        return Reading(table, Schema((), shape=CLASSIC_SHAPE), inputs, classic)
    layout = _layout(table, shown, kept, label, ids)
    if shape := None if is_libsvm and not options.shape else shape_of_rows(table, inputs, options):
        reason = f"Each row is a picture of {shape[0]} x {shape[1]} pixels"
        table.note(reason, "--shape gives another size")
        return Reading(table, Schema((), (), shape, layout), inputs, label, ids)
    described = _described(table, inputs, options)
    remarks.note_features(table, inputs, label)
    return Reading(table, Schema((), described, None, layout), inputs, label, ids)


def _names_rows(field: Field, why_left_out: str) -> bool:
    if why_left_out in (columns.AN_ID, columns.NUMBERS_ROWS):
        return True
    return field.position == 0 and columns.is_unique(field) and columns.mean_words(field) < 3


def _left_out(
    table: Table, fields: list[Field], label: Field | None, options: ReadOptions, is_libsvm: bool
) -> dict[Field, str]:
    """Return the columns that are no inputs, each with its reason or "" if it was dropped."""
    dropped, wanted = table.find_all(options.drop, "--drop"), table.find_all(options.use, "--use")
    if label in dropped:
        raise InputError(f"{table.name}: --label and --drop name the same column.")
    reasons: dict[Field, str] = {}
    is_first = not is_libsvm
    for field in fields:
        reason = columns.why_left_out(table, field, is_first)
        is_first = is_first and reason is not None
        is_wanted = field is label or (field in wanted and field.present_count > 0)
        if field in dropped or (reason and not is_wanted):
            reasons[field] = "" if field in dropped else reason or ""
    if len(fields) - len(reasons) == 1:  # then 1, 2, 3... is all that there is to learn from
        reasons = {field: why for field, why in reasons.items() if why != columns.NUMBERS_ROWS}
    guessed = {f: f"Left out {quoted(f.name)}: {why}" for f, why in reasons.items() if why}
    if len(fields) - len(reasons) < 2:
        raise _too_few_columns(table, fields, list(guessed.values()))
    for field, reason in guessed.items():
        table.note(reason, "--use keeps it" if field.present_count else "")
    return reasons


def _too_few_columns(table: Table, fields: list[Field], reasons: list[str]) -> InputError:
    if len(fields) < 2:
        if_labels = f"Are these labels? {NAME_THE_INPUTS}"
        return Unclear(
            f"{table.name}: line {table.lines[0]} and the rest have only one column, and a table "
            "needs a feature and a label.",
            [Choice({"separator": mark}, "if that is between its cells") for mark in ",:/"],
            if_labels if any(map(holds_classes, fields)) else "Put commas between the cells.",
        )
    if sum(field.present_count > 0 for field in fields) < 2:
        cause = f"from line {table.lines[0]} on, all the values of its features are missing."
    else:
        why = "".join(f" {reason}." for reason in reasons[:3])
        cause = f"no feature is left to learn from.{why} Add a column that describes each sample."
    return InputError(f"{table.name}: {cause}")


def _check_classes(table: Table, label: Field) -> None:
    about = f"{table.name}: the label {quoted(label.name)}"
    if not label.present_count:
        cause = f"{about} has no values."
    elif label.distinct_count > limits.CLASSES:
        cause = (
            f"{about} has {label.distinct_count:,} different values, over the limit of "
            f"{limits.CLASSES} classes. It looks like a continuous quantity or an id."
        )
    else:
        if not label.is_text and not len(label.word_rows):
            table.checked_numbers(label)
        remarks.note_label(table, label)
        return
    others = [field for field in table.fields[-100:] if field is not label and holds_classes(field)]
    raise Unclear(cause, label_choices(others), "Fill it with each sample's class.")


def _described(table: Table, inputs: list[Field], options: ReadOptions) -> tuple[Column, ...]:
    has_mark = bool(options.decimal) or notation.shows_decimal_mark(table)
    described = []
    for field in inputs:
        if not field.is_text:
            table.checked_numbers(field)
        described.append(notation.column_of(field, has_mark))
        if 0 < described[-1].reach[1] < _SMALLEST:
            raise Unclear(
                f"{table.name}: the numbers in {quoted(field.name)} are all below {_SMALLEST}, too "
                "small to compute with. Scale them up.",
                [field.choice("drop", "to leave them out")],
            )
    return tuple(described)


def _layout(
    table: Table, shown: list[Field], kept: list[Field], label: Field | None, ids: Field | None
) -> Layout:
    in_use, rows = set(kept), range(len(table))
    # Files are listed class by class, so the first few would all look alike.
    head = rows[:: -(len(rows) // -3)] if table.is_folder else rows[:_HEAD_ROWS]
    return Layout(
        names=tuple(field.name for field in shown),
        head=tuple(tuple(printable(field.cell(row)[:100]) for field in shown) for row in head),
        has_header=table.has_header,
        label=label.name if label else None,
        left_out=tuple(field.name for field in shown if field not in in_use),
        one_hot=tuple(part.name for part in label.parts) if label else (),
        id=ids.name if ids else None,
        encoding=table.encoding,
        is_folder=table.is_folder,
        labels_by_id=table.labels_by_id,
        target_values=label.target_values if label else (),
    )
