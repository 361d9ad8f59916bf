"""What a careful reader would point out about the values of a table, though it reads on."""

import numpy as np

from ..cells import listed, quoted, spelling_key
from ..field import Field, names_of
from ..table import Table
from ..text import counted
from .label import name_rank

_MERGES_LISTED = 3


def note_spellings(table: Table, field: Field) -> None:
    """Note the spellings that were merged, and rare ones that were kept but look like typos."""
    if field.is_literal:
        return
    groups, codes = field.groups
    merged = [spellings for spellings in groups if len(spellings) > 1]
    for spellings in merged[:_MERGES_LISTED]:
        by_case = len(set(map(str.casefold, spellings))) < len(spellings)
        table.note(
            f"In {quoted(field.name)}, {listed(spellings)} are taken as the same",
            "--match-case keeps letter case apart" * by_case,
        )
    if len(merged) > _MERGES_LISTED:
        table.note(f"So are the spellings of {counted(len(merged) - _MERGES_LISTED, 'more value')}")
    names = field.categories
    if field.matches_case and len(set(map(str.casefold, names))) < len(names):
        table.note(
            f"In {quoted(field.name)}, letter case tells values apart",
            "--no-match-case merges them",
        )
    counts = np.bincount(codes[codes >= 0], minlength=len(names))
    common = {spelling_key(names[group]): group for group in np.argsort(-counts)[:50].tolist()}
    for rare in np.flatnonzero(counts <= 2)[:20].tolist() if field.is_text else ():
        key = spelling_key(names[rare])
        for other_key, other in common.items():
            if counts[other] >= 5 * counts[rare] and _is_slip(key, other_key):
                table.remarks.append(
                    f"{quoted(names[rare])} in {quoted(field.name)} (line "
                    f"{table.lines[np.argmax(codes == rare)]}) may be a typo for "
                    f"{quoted(names[other])}. It is kept as it is."
                )
                break


def _is_slip(rare: str, common: str) -> bool:
    from difflib import SequenceMatcher

    if len(common) < 3 or (rare[-1].isdigit() and common[-1].isdigit()):
        return False
    is_cut_or_padded = common.startswith(rare) or common in rare
    return is_cut_or_padded or SequenceMatcher(None, rare[:60], common[:60]).ratio() >= 0.75


def note_label(table: Table, label: Field) -> None:
    if not label.is_text and len(label.word_rows):
        row = label.word_rows[0]
        table.remarks.append(
            f"{quoted(label.cell(row))} (line {table.lines[row]}) is a class of its own among "
            "labels that are numbers. It may be a typo."
        )
    elif not label.is_discrete and label.distinct_count > 2:
        table.remarks.append(
            f"Each value of the label {quoted(label.name)} is a class, though it looks like a "
            "continuous quantity."
        )
    note_spellings(table, label)


def note_features(table: Table, features: list[Field], label: Field) -> None:
    if texts := [field for field in features if field.is_text]:
        table.note(f"Read as categories: {names_of(texts)}")
    for field in texts:
        if field.number_count:
            row = field.word_rows[0]
            table.remarks.append(
                f"{quoted(field.name)} mixes numbers with words such as {quoted(field.cell(row))} "
                f"(line {table.lines[row]}), so its numbers are categories too."
            )
        note_spellings(table, field)
    table.remarks += [
        f"{quoted(field.name)} gives the label away: its values match the classes "
        "one to one (--drop leaves it out)."
        for field in _paired_with(label, features)
    ]


def other_names(label: Field, fields: list[Field]) -> list[Field]:
    """Return the columns that spell the classes another way, as `species` does `target`."""
    features = [field for field in fields if field is not label]
    twins = [
        field
        for field in _paired_with(label, features)
        if field.is_text != label.is_text
        and (label.distinct_count > 2 or name_rank(field.name) is not None)
    ]
    return twins if len(twins) < len(features) else []


def _paired_with(label: Field, features: list[Field]) -> list[Field]:
    if len(label.stored) < 20 or len(features) > 100:
        return []
    count = label.distinct_count
    return [
        field
        for field in features
        if field.distinct_count == count > 1
        and len(np.unique(field.groups[1] * (count + 1) + label.groups[1])) == count
    ]
