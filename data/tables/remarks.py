"""What a careful reader would point out about the values of a table."""

import numpy as np

from ..text import counted
from .cells import listed, quoted, spelling_key
from .label import name_rank
from .table import Field, Table


def spelling_notes(table: Table, field: Field) -> list[str]:
    """Spellings that were merged, and rare ones that were not but look like slips."""
    groups, codes = field.groups
    merged = [spellings for spellings in groups if len(spellings) > 1]
    notes = [
        f"In {quoted(field.name)}, {listed(spellings)} are taken as the same."
        for spellings in merged[:3]
    ]
    if len(merged) > 3:
        notes.append(f"So are the spellings of {counted(len(merged) - 3, 'more value')}.")
    names = field.categories
    counts = np.bincount(codes[codes >= 0], minlength=len(names))
    common = {spelling_key(names[group]): group for group in np.argsort(-counts)[:50].tolist()}
    for rare in np.flatnonzero(counts <= 2)[:20].tolist() if field.is_text else ():
        key = spelling_key(names[rare])
        for other_key, other in common.items():
            if counts[other] >= 5 * counts[rare] and _is_slip(key, other_key):
                notes.append(
                    f"{quoted(names[rare])} in {quoted(field.name)} (line "
                    f"{table.lines[np.argmax(codes == rare)]}) may be a typo for "
                    f"{quoted(names[other])}. It is kept as it is."
                )
                break
    return notes


def _is_slip(rare: str, common: str) -> bool:
    from difflib import SequenceMatcher

    if len(common) < 3 or (rare[-1].isdigit() and common[-1].isdigit()):
        return False
    is_cut_or_padded = common.startswith(rare) or common in rare
    return is_cut_or_padded or SequenceMatcher(None, rare[:60], common[:60]).ratio() >= 0.75


def feature_notes(table: Table, features: list[Field], label: Field) -> list[str]:
    notes = []
    texts = [field for field in features if field.is_text]
    if texts:
        notes.append(f"Read as categories: {listed([field.name for field in texts])}.")
    for field in texts:
        if field.number_count:
            row = field.word_rows[0]
            notes.append(
                f"{quoted(field.name)} mixes numbers with words such as {quoted(field.cell(row))} "
                f"(line {table.lines[row]}), so its numbers are categories too."
            )
        notes += spelling_notes(table, field)
    notes += [
        f"{quoted(field.name)} gives the label away: its values match the classes "
        "one to one (--drop leaves it out)."
        for field in _paired_with(label, features)
    ]
    return notes


def other_names(label: Field, fields: list[Field]) -> list[Field]:
    """Columns that spell the classes in another way, as `species` beside `target` does."""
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
