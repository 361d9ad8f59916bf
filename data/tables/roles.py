"""Which column of a table is the label, which are features, and which are left out."""

from ..dataset import Part, ReadOptions, TableLayout
from ..errors import InputError, LabelNeeded
from ..text import printable
from .cells import listed, quoted
from .first_column import could_be_first
from .identifiers import NUMBERS_ROWS, is_unnamed_index, why_left_out
from .label import Guess, guess_label, holds_classes, name_rank, one_hot_label
from .one_hot import as_label, chosen_label, run_from, with_label
from .partners import NAME_THE_INPUTS
from .pixels import label_beside_pixels, picture_side, text_beside_pixels
from .remarks import other_names
from .signs import summing_run, warnings, why_cut_at_brackets, why_doubted
from .table import HEAD_ROWS, Field, Table

PARTS = {part.name.lower(): part for part in Part}


def roles(table: Table, options: ReadOptions) -> tuple[Field, list[Field], TableLayout]:
    """The label, and the columns in use, which include it. In doubt, the user is asked."""
    chosen = chosen_label(table, options.label)
    wanted = table.find_all(options.use, "--use")
    shown = [field for field in table.fields if not field.is_blank or field.is_named]
    split = part_column(table, options)
    candidates = [field for field in with_label(shown, chosen) if field is not split]
    kept = _without_ids(table, candidates, chosen, options)
    guess = Guess(chosen, "") if chosen else _guess(table, kept)
    label = guess.field
    kept = with_label(kept, label)

    def leave_out(fields: list[Field], reason: str) -> None:
        for field in fields:
            if field not in wanted:
                kept.remove(field)
                table.notes.append(f"Left out {quoted(field.name)}: {reason} (--use keeps it).")

    leave_out(text_beside_pixels([field for field in kept if field is not label]), "it is no pixel")
    if cause := why_cut_at_brackets(kept):
        raise InputError(f"{table.name}: {cause}")
    if label is None:
        raise LabelNeeded(f"{table.name}: {guess.reason}", layout_of(table, shown, kept, None))
    shown = with_label(shown, label)
    if chosen:
        table.notes += warnings(label, kept, wanted)
    elif guess.reason:
        if doubt := why_doubted(label, kept, wanted):
            if run := summing_run(label, kept):  # to be among the preview's choices
                shown.append(as_label(run))
            raise LabelNeeded(f"{table.name}: {doubt}", layout_of(table, shown, kept, None))
        table.notes.append(guess.note)
        if could_be_first(label, kept) and kept[0].distinct_count <= label.distinct_count:
            name, number = quoted(kept[0].name), kept[0].position + 1
            table.notes.append(f"{name} could be the label too: if it is, give --label {number}.")
        leave_out(other_names(label, kept), "it is the label over again")
    return label, kept, layout_of(table, shown, kept, label)


def part_column(table: Table, options: ReadOptions) -> Field | None:
    """A column called `part` that says train, validation or test, as a saved table has."""
    for field in table.fields:
        if field.name == "part" and field.texts and set(field.texts) <= PARTS.keys():
            return None if "part" in (options.label, *options.use, *options.drop) else field
    return None


def _without_ids(
    table: Table, fields: list[Field], label: Field | None, options: ReadOptions
) -> list[Field]:
    """The label and the features."""
    dropped = table.find_all(options.drop, "--drop")
    wanted = table.find_all(options.use, "--use")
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
    notes = [
        f"Left out {quoted(field.name)}: {reason}{' (--use keeps it)' * bool(field.present_count)}."
        for field, reason in reasons.items()
        if field not in kept
    ]
    if len(kept) < 2:
        raise InputError(f"{table.name}: {_why_too_few(table, fields, notes)}")
    table.notes += notes
    return kept


def _why_too_few(table: Table, fields: list[Field], left_out: list[str]) -> str:
    if len(fields) < 2:
        cause = (
            f"line {table.lines[0]} and the rest have only one column, and a table needs a "
            "feature and a label. If it has more, give --separator."
        )
        is_labels = any(map(holds_classes, fields))
        return f"{cause} Or are these labels? {NAME_THE_INPUTS}" if is_labels else cause
    if sum(field.present_count > 0 for field in fields) < 2:
        return f"from line {table.lines[0]} on, all the values of its features are missing."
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


def layout_of(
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
