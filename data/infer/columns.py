"""What each column of a table is: how its cells are written, and whether it is an id or a text."""

import re
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from .. import cells, limits
from ..bags import feature_name
from ..cells import listed, name_stem, name_words, quoted
from ..dataset import Part, Values, reach_of
from ..errors import Choice, InputError, Unclear
from ..schema import Column, ReadOptions, Schema
from ..table import Field, Table, text_field
from .label import QUANTITIES, name_rank

_MARKS = {".": "point", ",": "comma"}
_LONGEST_NUMBER = 32  # characters
_NOT_PLAIN = re.compile(r"[^0-9.,+-]")
_WITH_UNIT = re.compile(r"([-+−]?[\d.,]*\d) ?([^\d\s.,+-][^\s]{0,7})")
_ID_NAMES = {"id", "index", "idx", "#", "no", "nr", "row", "rownames", "rowid", "rownum", "uuid"}
_ID_NAMES |= {"row names", "row number", "s no", "sr no", "sl no", "serial no", "serial number"}
_ID_NAMES |= {"unnamed 0", "obs", "sample", "sample no", "sample number", "sample code number"}
_ID_NAMES |= {"name", "point", "example"}
_ID_NAMES |= {"uid", "guid", "pid", "nro", "número", "numero", "numéro", "nummer", "lp"}
_ID_NAMES |= {"stt", "sno", "sıra", "номер", "编号", "序号", "編號", "番号", "번호", "ردیف"}
_MOST_CATEGORIES = 1000
_TEXT_NAMES = {
    "text",
    "sentence",
    "review",
    "message",
    "tweet",
    "comment",
    "sms",
    "body",
    "content",
}
_SHORT_WORDS = {"y", "n", "no", "t", "f", "m", "ok"}  # whose letter case says nothing
_RARE_SPELLING = 0.1  # of a value's rows: so few in another letter case are slips
_FEW_OTHERS = 3  # columns beside a text; with more, it is a name or a remark in an ordinary table
_LONG_TEXT = 5  # words
_REPEAT = re.compile(r" \(\d+\)$")  # what `column_names` adds
_STACKED_CLASS = "table"
_PARTS = {part.name.lower(): part for part in Part}
AN_ID, NUMBERS_ROWS = "it is an id", "it numbers the rows"


def spread_out(table: Table) -> Table:
    """Sparse rows, written out with a column for each feature."""
    if (sparse := table.sparse) is None:
        return table
    limits.check_size(table.name, len(table), len(sparse.positions))
    columns = zip(sparse.positions.tolist(), sparse.matrix.T.tocsr().toarray(), strict=True)
    features = [
        Field(sparse_name(table, at), position, column, is_named=bool(sparse.names))
        for at, (position, column) in enumerate(columns)
    ]
    fields = sorted([*table.fields, *features], key=lambda field: field.position)
    return replace(table, fields=fields, sparse=None)


def sparse_name(table: Table, at: int) -> str:
    sparse = table.sparse
    assert sparse is not None
    if sparse.first_index is not None:
        return feature_name(sparse.first_index + at)
    return sparse.names[at] if sparse.names else f"column {sparse.positions[at] + 1}"


def stacked(table: Table, label: str | None) -> Table:
    """Tables of the same columns that stand side by side, put one below the other."""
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
    """The columns of each table, if the header says the same names over again."""
    if not table.has_header:
        return []
    fields = [field for field in table.fields if not field.is_blank]
    names = [_REPEAT.sub("", field.name) for field in fields]
    width = len(set(names))
    if not 1 < width < len(names) or names != names[:width] * (len(names) // width):
        return []
    return [fields[start : start + width] for start in range(0, len(fields), width)]


def _title(table: Table, block: list[Field]) -> str:
    """A name in the header before the table's own, with nothing below it."""
    before = table.fields[block[0].position - 1]
    return before.name if block[0].position and before.is_blank and before.is_named else ""


def without_units(table: Table) -> Table:
    """`3.5 kg` is a number where the whole column is in kg. A few values may be categories."""
    fields = []
    for field in table.fields:
        texts = field.texts or []
        filled = [text for text in texts if text not in cells.MISSING]
        first = (
            _WITH_UNIT.fullmatch(filled[0]) if len(filled) > 5 and not field.is_literal else None
        )
        if first and cells.is_word(first[0]):
            bare = [text.removesuffix(first[2]).strip() for text in texts]
            if not any(map(cells.is_word, bare)):
                field = replace(field, texts=bare, with_unit=texts)
                table.note(f"{quoted(field.name)} is read as numbers, in {quoted(first[2])}")
        fields.append(field)
    return replace(table, fields=fields)


def chosen_mark(options: ReadOptions) -> str | None:
    if options.decimal is None:
        return None
    mark = {name: mark for mark, name in _MARKS.items()}.get(options.decimal, options.decimal)
    if mark not in _MARKS:
        raise InputError(f"--decimal takes '.' or ',', not {quoted(options.decimal)}.")
    return mark


def with_mark(field: Field, mark: str) -> Field:
    return field if mark == field.decimal else replace(field, decimal=mark)


def with_decimal_marks(table: Table, options: ReadOptions) -> Table:
    """Go by the user's word, else the column's other numbers, else those of the other columns."""
    if mark := chosen_mark(options):
        return replace(table, fields=[with_mark(field, mark) for field in table.fields])
    has_comma = any("," in text for field in table.fields for text in _short_texts(field))
    if not table.separator or not (has_comma or table.separator == ";"):
        return table
    shown = {field: marks_in(field) for field in table.fields if field.declared != "label"}
    anywhere = set().union(*shown.values())
    if "," in anywhere:
        table.note("Numbers have a decimal comma", "--decimal overrides this")
    return replace(
        table, fields=[_settled(table, f, shown.get(f) or anywhere) for f in table.fields]
    )


def _short_texts(field: Field) -> list[str]:
    """A sentence is no number, and there may be very many."""
    return [text for text in field.texts or () if len(text) < _LONGEST_NUMBER]


def _settled(table: Table, field: Field, marks: set[str]) -> Field:
    field = with_mark(field, "," if marks == {","} else ".")
    doubtful = next(filter(cells.reads_two_ways, _short_texts(field)), None)
    if doubtful is None or (field.decimal in doubtful and len(marks) == 1) or field.is_text:
        return field
    if len(marks) != 1 and "," in doubtful:
        row = int(np.argmax(field.all_cells == doubtful))
        raise Unclear(
            f"{table.where(row)}: in {quoted(doubtful)}, the comma may mark decimals or thousands.",
            [Choice({"decimal": ","}, "for decimals"), Choice({"decimal": "."}, "for thousands")],
            "Say which with --decimal , for decimals or --decimal . for thousands.",
        )
    value = cells.number_text(cells.readings(doubtful)[field.decimal])
    table.note(
        f"In {quoted(field.name)}, {quoted(doubtful)} is read as {value}",
        "--decimal overrides this",
    )
    return field


def marks_in(field: Field) -> set[str]:
    if field.texts is None:
        return {"."} if _has_point(field) else set()
    return cells.marks_shown(field.texts[:1000])


def _has_point(field: Field) -> bool:
    if field.texts is None:
        return field.stored.dtype != np.uint8 and bool(
            (field.stored > np.floor(field.stored)).any()
        )
    return any("." in text and cells.readings(text) for text in field.texts[:1000])


def shows_decimal_mark(table: Table) -> bool:
    """Whether the table itself says which mark it has, so that new rows can go by that."""
    if not table.separator:
        return False
    with_comma = (text for field in table.fields for text in _short_texts(field) if "," in text)
    return any(map(_has_point, table.fields)) or any(map(cells.readings, with_comma))


def units_of(field: Field) -> tuple[str, ...]:
    written = field.with_unit or field.texts or ()
    if not _NOT_PLAIN.search("".join(written)):
        return ("",)
    # A zero is often left bare among values that have a unit.
    pairs = (cells.split_unit(text) for text in written if not cells.stands_for_no_number(text))
    return tuple(sorted({unit for bare, unit in pairs if unit or cells.number(bare)})) or ("",)


def column_of(field: Field, has_mark: bool) -> Column:
    """The column with its notation, by which a model will read new cells."""
    mark = field.decimal if has_mark else ""
    if field.is_text:
        return Column(field.name, tuple(field.categories), mark)
    return Column(field.name, (), mark, units_of(field), reach_of(field.numbers))


def case_matters(field: Field) -> bool | None:
    """`Yes` and `yes` are one word, but `AA`, `Aa` and `aa` are three codes. None if unclear."""
    texts = field.texts or []
    if (
        field.is_literal
        or len(texts) > _MOST_CATEGORIES
        or len(set(map(str.casefold, texts))) == len(texts)
    ):
        return False
    counts: dict[str, dict[str, int]] = defaultdict(dict)
    for text, count in zip(texts, np.bincount(field.stored, minlength=len(texts)), strict=True):
        if text not in cells.MISSING:
            counts[text.casefold()][text] = count
    mixed = {key: group for key, group in counts.items() if len(group) > 1}
    if all(
        1 - max(group.values()) / sum(group.values()) <= _RARE_SPELLING for group in mixed.values()
    ):
        return False
    is_patterned = any(
        re.fullmatch("([A-Za-z]{2}){2,}", t)
        and re.search("[a-z][A-Z]", t)
        and t[::2].lower() == t[1::2].lower()
        for t in texts
    )
    if is_patterned or (len(counts) == 1 and len(next(iter(counts))) < 3):
        return True
    are_words = counts.keys() <= _SHORT_WORDS or any(
        re.search(r"[^\W\d_]{3}", key) for key in counts
    )
    return False if are_words else None


def with_letter_case(table: Table, options: ReadOptions) -> Table:
    """Where it is unclear the spellings stay apart, and `checks.py` asks if the column is used."""
    chosen, fields = options.match_case, []
    for field in table.fields:
        matters = case_matters(field) is not False if chosen is None else chosen
        fields.append(replace(field, matches_case=True) if matters else field)
    return replace(table, fields=fields)


def part_column(table: Table, options: ReadOptions) -> Field | None:
    """A column called `part` that says train, validation or test, as a saved table has."""
    for field in table.fields:
        if field.name == "part" and field.texts and set(field.texts) <= _PARTS.keys():
            flags = {
                "--label": [options.label] if options.label == "part" else [],
                "--use": options.use,
                "--drop": options.drop,
            }
            is_taken = any(field in table.find_all(names, flag) for flag, names in flags.items())
            return None if is_taken else field
    return None


def parts_of(field: Field) -> Values:
    return np.array([_PARTS[text] for text in field.texts or ()], np.int8)[field.stored]


def is_called_id(field: Field) -> bool:
    words = name_words(field.name)
    return (
        field.declared == "id" or " ".join(words) in _ID_NAMES or "id" in (words[:1] + words[-1:])
    )


def why_left_out(table: Table, field: Field, is_first: bool) -> str | None:
    """Why it names a row and does not describe it, or None for a column to keep."""
    if field.declared:
        return AN_ID if field.declared == "id" else None
    if not field.present_count and not len(field.word_rows):
        return "it has no values"
    if field.is_stray:
        return f"it is in only {field.filled_count:,} of the {len(table):,} records"
    if name_rank(field.name) == 0:
        return None
    if is_first and _is_unnamed_index(table, field):
        return AN_ID
    if (
        is_called_id(field)
        and (field.is_text or field.is_whole)
        and field.distinct_count > 0.6 * field.present_count
    ):
        return AN_ID
    if field.is_text:
        distinct, rows = field.distinct_count, field.present_count
        if distinct == rows >= 4 or distinct > min(_MOST_CATEGORIES, max(20, 0.6 * rows)):
            return f"it is free text or an id, with {distinct:,} different values"
        return None
    if _numbers_rows(table, field, is_first):
        return NUMBERS_ROWS
    return (
        AN_ID
        if is_first and field.is_whole and field.present_count and _is_long_id(field)
        else None
    )


def _is_unnamed_index(table: Table, field: Field) -> bool:
    """What pandas and R write first, under an empty name."""
    is_unnamed = table.has_header and not field.is_named
    return (
        is_unnamed and (field.is_text or field.is_whole) and field.distinct_count > 0.3 * len(table)
    )


def _numbers_rows(table: Table, field: Field, is_first: bool) -> bool:
    rows = len(table)
    if not is_first:
        is_counter = rows >= 20 and _counts_up(field) and field.numbers[0] in (0, 1)
        return is_counter and not _is_measurement(table, field)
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
    """In a table too short to tell a row number from a measurement."""
    is_long_enough = len(table) >= (4 if field.is_named else 5)
    is_counter = is_long_enough and _counts_up(field) and field.numbers[0] in (0, 1)
    return is_counter and not _is_measurement(table, field)


def _counts_up(field: Field, share: float = 1) -> bool:
    """Whether this share of the rows is one more than the row above."""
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
    has_siblings = any(
        name_stem(other.name) in stems for other in table.fields if other is not field
    )
    return field.is_named and (has_siblings or not QUANTITIES.isdisjoint(name_words(field.name)))


def _is_long_id(field: Field) -> bool:
    numbers, rows = field.distinct_numbers, field.present_count
    if numbers[0] < 1000 or len(numbers) < max(10, 0.85 * rows):
        return False
    if not field.is_named:
        return bool(np.median(numbers) >= 100_000)
    # Sums of money are rounder, and populations differ more in size.
    is_even = numbers[0] >= 100_000 and numbers[-1] < 1.5 * numbers[0]
    is_called_so = field.name.casefold().endswith("id")
    return is_called_so or bool(
        is_even and len(numbers) == rows and np.mean(numbers % 10 == 0) < 0.5
    )


def words_per_cell(cells: Sequence[str]) -> float:
    """0 unless they are mostly words, rather than numbers or codes."""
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
    return field.distinct_count == len(field.stored) > 2 and (field.is_text or field.is_whole)


def text_column(table: Table, options: ReadOptions) -> Field | None:
    """The column whose words are the inputs, if there is one."""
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
    filled = [f for f in table.fields if f not in dropped and 2 * f.filled_count >= len(table)]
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
