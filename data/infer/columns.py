"""What each column of a table is for: a feature, an id, a text, or the part that a row is in."""

import re
from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from .. import cells
from ..cells import listed, name_stem, name_words, quoted
from ..dataset import Part, Values
from ..field import Field, text_field
from ..schema import ReadOptions, Schema
from ..table import Table
from .label import QUANTITIES, name_rank
from .notation import MOST_CATEGORIES

_ID_NAMES = {"id", "index", "idx", "#", "no", "nr", "row", "rownames", "rowid", "rownum", "uuid"}
_ID_NAMES |= {"row names", "row number", "s no", "sr no", "sl no", "serial no", "serial number"}
_ID_NAMES |= {"unnamed 0", "obs", "sample", "sample no", "sample number", "sample code number"}
_ID_NAMES |= {"name", "point", "example"}
_ID_NAMES |= {"uid", "guid", "pid", "nro", "número", "numero", "numéro", "nummer", "lp"}
_ID_NAMES |= {"stt", "sno", "sıra", "номер", "编号", "序号", "編號", "番号", "번호", "ردیف"}
_TEXT_NAMES = {"text", "sentence", "review", "message", "tweet", "comment"}
_TEXT_NAMES |= {"sms", "body", "content"}
_FEW_OTHERS = 3  # columns beside a text; with more, it is a name or a remark in an ordinary table
_LONG_TEXT = 5  # words
_REPEAT = re.compile(r" \(\d+\)$")  # what `column_names` adds
_STACKED_CLASS = "table"
_PARTS = {part.name.lower(): part for part in Part}
AN_ID, NUMBERS_ROWS = "it is an id", "it numbers the rows"


def stacked(table: Table, label: str | None) -> Table:
    """Put tables that stand side by side under a repeated header one below the other.

    Unless they have a label of their own, a column `table` holds each one's title or number.
    """
    blocks = _blocks(table)
    if not blocks or label not in (None, _STACKED_CLASS, *(field.name for field in blocks[0])):
        return table
    titles = [_title(table, block) for block in blocks]
    has_titles = all(titles) and len(set(titles)) == len(titles)
    has_label = any(name_rank(field.name) == 0 for field in blocks[0]) or (
        blocks[0][-1].is_text or all(block[-1].distinct_count <= 2 for block in blocks)
    )
    names = titles if has_titles else [str(number + 1) for number in range(len(blocks))]
    rows, lines = [], []
    for name, block in zip(names, blocks, strict=True):
        for line, *row in zip(table.lines, *(field.all_cells for field in block), strict=True):
            if not all(map(cells.stands_for_no_number, row)):  # one may be shorter than the next
                rows.append([*row, name])
                lines.append(line)
    header = [*(field.name for field in blocks[0]), _STACKED_CLASS]
    columns = enumerate(zip(header, zip(*rows, strict=True), strict=True))
    fields = [text_field(texts, name, position=at, is_named=True) for at, (name, texts) in columns]
    reason = f"{len(blocks)} tables of the same columns stand side by side, and are read as one"
    if has_titles or not has_label:
        reason += f". The column '{_STACKED_CLASS}' says which a row is from: {listed(names)}"
    else:
        fields.pop()
    table.note(reason, "--label with a column's number leaves them as they stand")
    return replace(table, fields=fields, lines=np.array(lines, np.intp))


def _blocks(table: Table) -> list[list[Field]]:
    """Return the columns of each table, if the header says the same names over again."""
    if not table.has_header:
        return []
    fields = table.filled_fields
    names = [_REPEAT.sub("", field.name) for field in fields]
    width = len(set(names))
    if not 1 < width < len(names) or names != names[:width] * (len(names) // width):
        return []
    return [fields[start : start + width] for start in range(0, len(fields), width)]


def _title(table: Table, block: list[Field]) -> str:
    """Return the name in the header just before this table, if nothing stands below it."""
    before = table.fields[block[0].position - 1]
    return before.name if block[0].position and before.is_blank and before.is_named else ""


def part_column(table: Table, options: ReadOptions) -> Field | None:
    """Find a column `part` that says train, validation or test, unless an option names it."""
    named = {table.get(each) for each in (*options.use, *options.drop)}
    for field in table.fields:
        if field.name == "part" and field.texts and set(field.texts) <= _PARTS.keys():
            return None if field in named or options.label == "part" else field
    return None


def parts_of(field: Field) -> Values:
    return np.array([_PARTS[text] for text in field.texts or ()], np.int8)[field.stored]


def is_called_id(field: Field) -> bool:
    words = name_words(field.name)
    return field.declared == "id" or " ".join(words) in _ID_NAMES or "id" in words[:1] + words[-1:]


def why_left_out(table: Table, field: Field, is_first: bool) -> str | None:
    """Say why the column names a row and does not describe it, or return None to keep it."""
    if field.declared:
        return AN_ID if field.declared == "id" else None
    if not field.present_count and not len(field.word_rows):
        return "it has no values"
    if field.is_stray:
        return f"it is in only {field.filled_count:,} of the {len(table):,} records"
    if name_rank(field.name) == 0:
        return None
    # pandas and R write an index first, under an empty name.
    is_index = is_first and table.has_header and not field.is_named
    if is_index and field.is_discrete and field.distinct_count > 0.3 * len(table):
        return AN_ID
    rows = field.present_count
    if is_called_id(field) and field.is_discrete and field.distinct_count > 0.6 * rows:
        return AN_ID
    if field.is_text:
        distinct = field.distinct_count
        if distinct == rows >= 4 or distinct > min(MOST_CATEGORIES, max(20, 0.6 * rows)):
            return f"it is free text or an id, with {distinct:,} different values"
        return None
    if _numbers_rows(table, field, is_first):
        return NUMBERS_ROWS
    return AN_ID if is_first and field.is_whole and rows and _is_long_id(field) else None


def _numbers_rows(table: Table, field: Field, is_first: bool) -> bool:
    if not is_first:
        return len(table) >= 20 and may_number_rows(table, field)
    if not (field.is_whole and field.present_count) or QUANTITIES & set(name_words(field.name)):
        return False
    (low, high), present = field.distinct_numbers[[0, -1]], field.present_count
    spread = 3 if present >= 50 else 1.1  # so many measurements in so small a range would repeat
    is_long = present >= (20 if field.is_named else 10)
    if is_long and field.distinct_count == present and high - low < spread * present:
        return True
    if present < 12 or not field.is_named or _is_measurement(table, field):
        return False  # in a short table, 1, 2, 3 may well be measurements
    # It may skip a number, or start again with each class.
    return _counts_up(field, 0.9 if low in (0, 1) else 1)


def may_number_rows(table: Table, field: Field) -> bool:
    """Say whether it counts up from 0 or 1. In a short table, a measurement may do so too."""
    is_long_enough = len(table) >= (4 if field.is_named else 5)
    is_counter = is_long_enough and _counts_up(field) and field.numbers[0] in (0, 1)
    return is_counter and (_stands_among_words(table, field) or not _is_measurement(table, field))


def _stands_among_words(table: Table, field: Field) -> bool:
    """As `Day` does in the textbooks' table of when to play tennis."""
    others = [each for each in table.filled_fields if each is not field]
    return len(others) > 1 and all(each.is_text for each in others)


def _counts_up(field: Field, share: float = 1) -> bool:
    """Say whether this share of the rows is one more than the row above."""
    rise = float(field.numbers[-1]) - float(field.numbers[0])
    if field.is_text or (share == 1 and not 0 < rise == len(field.stored) - 1):
        return False
    return all(
        np.mean(np.diff(numbers.astype(np.float64)) == 1) >= share
        for numbers in (field.numbers[:200], field.numbers)  # the few spare a look at them all
    )


def _is_measurement(table: Table, field: Field) -> bool:
    """`hours` is one, and so is `x1` beside `x2`, or `x` beside `y`."""
    stem = name_stem(field.name)
    stems = {stem, chr(ord(stem) + 1)} if len(stem) == 1 else {stem}
    has_siblings = any(name_stem(each.name) in stems for each in table.fields if each is not field)
    return field.is_named and (has_siblings or not QUANTITIES.isdisjoint(name_words(field.name)))


def _is_long_id(field: Field) -> bool:
    numbers, rows = field.distinct_numbers, field.present_count
    if numbers[0] < 1000 or len(numbers) < max(10, 0.85 * rows):
        return False
    if not field.is_named:
        return bool(np.median(numbers) >= 100_000)
    # Sums of money are rounder, and populations differ more in size.
    is_even = numbers[0] >= 100_000 and numbers[-1] < 1.5 * numbers[0]
    is_serial = is_even and len(numbers) == rows and np.mean(numbers % 10 == 0) < 0.5
    return field.name.casefold().endswith("id") or bool(is_serial)


def words_per_cell(cells: Sequence[str]) -> float:
    """Return the mean number of words, or 0 if the cells are mostly numbers or codes."""
    words = [word for cell in cells for word in cell.split()[:50]]
    spelled = sum(word.strip(".,!?;:()\"'").isalpha() for word in words)
    return len(words) / len(cells) if words and spelled >= len(words) / 2 else 0.0


def mean_words(field: Field) -> float:
    texts = field.texts or []
    return words_per_cell(texts[:: len(texts) // 50 + 1]) if texts and not field.is_stray else 0.0


def is_called_text(name: str, like: Schema | None) -> bool:
    words = name_words(name)
    is_models = like is not None and name.strip() == like.columns[0].name
    return is_models or (0 < len(words) <= 2 and _TEXT_NAMES.issuperset(words))


def is_unique(field: Field) -> bool:
    return field.distinct_count == len(field.stored) > 2 and field.is_discrete


def text_column(table: Table, options: ReadOptions) -> Field | None:
    """Return the column whose words are the inputs, if there is one.

    It is the only column beside the label and ids, or it has long texts and few other columns.
    """
    if table.pictures is not None or table.sparse:
        return None
    if table.is_folder:
        return next(field for field in table.fields if not field.declared)
    if options.text not in (None, "line", "file") or options.text in [f.name for f in table.fields]:
        return table.find(options.text or "", "--text")
    text = max(table.fields, key=lambda field: 0 if field.declared else mean_words(field))
    words, distinct = mean_words(text), len(text.texts or ())
    if options.dense or words <= 1 or 3 * distinct < min(len(table), 3000):
        return None
    dropped = table.find_all(options.drop, "--drop")
    filled = [f for f in table.fields if f not in dropped and f.is_mostly_filled]
    others = [f for f in filled if f is not text and not (f.declared == "id" or is_unique(f))]
    named = table.find_all(options.use, "--use")
    with_label = [options.label] if options.label and "-" not in options.label else []
    if text in named | table.find_all(with_label, "--label") or text not in filled:
        return None
    if len(others) <= 1 and (words >= 2 or why_left_out(table, text, is_first=False)):
        return text if others or len(filled) == 1 else None
    if words >= _LONG_TEXT and len(others) <= _FEW_OTHERS:
        return text
    if words >= _LONG_TEXT:
        table.remarks.append(f"To learn from the words of {quoted(text.name)}, give --text.")
    return None
