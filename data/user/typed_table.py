"""A table typed in the app. Nothing in it is guessed, and no line of it is passed over."""

from pathlib import Path

from ..cells import MISSING
from ..detect import detect
from ..errors import InputError
from ..infer.columns import part_column
from ..infer.dialect import guess_dialect, is_comment
from ..schema import ReadOptions
from ..text import counted

NAME = "The table"


def typed_options(content: bytes) -> ReadOptions:
    """Return the options that make the last column the label, and the others features."""
    lines = _lines_of_equal_rows(content.decode(errors="replace"))
    table = detect(Path(NAME), ReadOptions(label="1", dense=True), content=content)[0].parse()
    for line in sorted(set(lines[table.has_header :]) - set(table.lines.tolist())):
        raise InputError(f"{NAME}, line {line}: this is not a sample. Correct it, or delete it.")
    *features, label = table.filled_fields
    split = part_column(table, ReadOptions())
    return ReadOptions(label.name, use=tuple(each.name for each in features if each is not split))


def _lines_of_equal_rows(text: str) -> list[int]:
    """Check that each row has all its cells and a label, and return their line numbers."""
    lines = ["\n" if is_comment(line) else line for line in text.splitlines(keepends=True)]
    rows = list(guess_dialect(lines).split(lines))
    lengths = [len(row) for _, row in rows]
    width = max(lengths, key=lambda length: (lengths.count(length), length), default=0)
    for line, row in rows:
        if len(row) != width:
            raise InputError(
                f"{NAME}, line {line}: {counted(len(row), 'cell')} where the other lines have "
                f"{width}. Separate the cells of every line in the same way."
            )
        if row[-1].strip() in MISSING:
            raise InputError(f"{NAME}, line {line}: its label, the last cell, is missing.")
    return [line for line, _ in rows]
