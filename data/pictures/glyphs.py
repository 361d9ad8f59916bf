"""Which characters of ASCII art are ink, and which text is no picture at all.

The Python export copies this code, so it keeps to the standard library.
"""

import re
from collections.abc import Sequence
from itertools import takewhile

from ..errors import InputError
from ..schema import Ink

BLANK, LIGHT, FULL = 0, 128, 255

_GREYS = {
    **dict.fromkeys(" .-_0oO·□○◻⬜", BLANK),
    **dict.fromkeys("+:=░▒", LIGHT),
    **dict.fromkeys("#1*Xx×@%&$█▓■▪◼⬛●•▀▄", FULL),
}
_TIDY = str.maketrans("\xa0\u2007\u202f\u3000−", "    -", "\ufeff\ufe0f\u200b\x1a")
_UPPER_HALF, _LOWER_HALF = str.maketrans("▀▄", "█ "), str.maketrans("▀▄", " █")
_SPELLED_BIT = re.compile(r"(?:(-1|-?0)|\+?1)(?:[.,]0*)?(?:[eE][+-]?0+)?")
_WORD = re.compile(r"[A-Za-z][a-z]*[eiu][a-z]+|[a-z]{2}[eiu]")
_SHADING = set("8bcdjlmopqwxCDFHJLMNOPTUVWXY")
_FEW = 0.25  # a share of the characters, or of the words
MOST_ART = 20_000  # cells in the rectangle round it; drawing many more would take seconds


class NotAPicture(InputError):
    """Prose, a table or the like, as opposed to a picture with a fault in it."""


def picture_rows(text: str, name: str, ink: Ink) -> tuple[list[str], dict[str, int]]:
    """Read the text of one picture below any title, and return what `pixel_rows` does."""
    lines = split_lines(text)
    if not lines:
        raise NotAPicture(f"{name}: it is empty.")
    start = title_end(lines)
    lines = lines[start:]
    cells = separated_cells(lines)
    rows, greys = pixel_rows(without_spacing(cells or lines), name, ink, start)
    if _is_table_of_bits(cells or lines, separated=bool(cells)):
        raise NotAPicture(f"{name}: this is a table of numbers, not a picture.")
    return rows, greys


def is_filled(line: str) -> bool:
    return bool(line.strip(" \t,;"))


def title_end(lines: Sequence[str]) -> int:
    """Count the lines of a title of up to three lines, with the blank ones around it."""
    filled = [at for at, line in enumerate(lines[:60]) if is_filled(line)]
    for count in (3, 2, 1):
        below = [lines[at] for at in filled[count:]]
        if len(below) > 2 and all(is_title(lines[at], below) for at in filled[:count]):
            return filled[count]
    return 0


def is_title(line: str, below: Sequence[str]) -> bool:
    """Tell words or a number above ink from a row with a slip in it, or a table's header."""
    title = line.strip(" \t,;")
    marks = title.replace(" ", "")
    if not any(map(str.isalnum, title)) or (len(marks) >= 3 and set(marks) <= _GREYS.keys()):
        return False
    cells = separated_cells(below)
    rows = [row.rstrip() for row in cells or below]
    glyphs, widths = set("".join(rows)), set(map(len, rows))
    if len(glyphs - _GREYS.keys()) > 1 or max(widths) < 2:
        return False
    if cells and len(re.split(r"[\s,;]+", title)) >= max(max(widths) - 1, 3):
        return False
    if len(title) < 3 and len(widths) == 1 and " " not in glyphs and min(widths) >= 4:
        return True  # too short for a row, where all are written out
    used = set("".join(below))
    foreign = [glyph for glyph in marks if glyph not in used and glyph.isalnum()]
    if len(marks) < 3:
        return len(foreign) == len(marks)
    is_mostly_foreign = 2 * len(foreign) >= sum(map(str.isalnum, marks))
    return is_mostly_foreign and (len(foreign) > 2 or 2 * len(foreign) > len(marks))


def split_lines(text: str) -> list[str]:
    return text.translate(_TIDY).splitlines()


def separated_cells(lines: Sequence[str]) -> list[str] | None:
    """Turn `0, 1, 1` into `011`, or return None unless most lines are such cells.

    The other lines are kept as they are, so that a message can quote them.
    """
    text, filled = "\n".join(lines), [line for line in lines if line.strip()]
    # Art has the odd comma too, so a separator has to be in most of the lines.
    marks: list[str | None] = [
        mark for mark in ";,\t" if 2 * sum(mark in line for line in filled) >= len(filled) > 0
    ]
    # Spaces separate only where something else stands for blank.
    if " " in text and re.search("[-.0_·□○░oO]", text):
        marks.append(None)
    for mark in marks:
        rows = [_joined_cells(line, mark) for line in lines]
        widths = [len(row) for row in rows if row and row.strip()]
        if len(widths) <= rows.count(None) or max(widths) < 2:
            continue
        joined = [line if row is None else row for line, row in zip(lines, rows, strict=True)]
        if mark in (";", ",") or _has_spaced_blanks(text):
            return joined
        # Tabs and spaces more often place the ink: the two sides of a zero are not two cells.
        glyphs = set("".join(row for row in rows if row))
        others = [line for line, row in zip(lines, rows, strict=True) if row is None]
        has_strokes = any(set(line) <= glyphs | set(" \t") for line in others)
        if len(set(widths)) == 1 and len(glyphs) > 1 and not has_strokes:
            return joined
    return None


def _joined_cells(line: str, mark: str | None) -> str | None:
    cells = [cell.strip(" \t\"'[]") or " " for cell in line.strip(" []").split(mark)]
    for index, cell in enumerate(cells):
        if len(cell) > 1:
            if not (bit := _SPELLED_BIT.fullmatch(cell)):
                return None
            cells[index] = "0" if bit[1] else "1"
    return "".join(cells)


def _has_spaced_blanks(text: str) -> bool:
    return bool(re.search(r"([.0])[ \t]+\1", text) and re.search(r"[.0][ \t]+[^\s.0]", text))


def stacked_rows(lines: list[str]) -> list[str]:
    """Prepare the lines of a file of many pictures for `pixel_rows`."""
    lines = lines[title_end(lines) :]
    return without_spacing(separated_cells(lines) or lines)


def without_spacing(lines: list[str]) -> list[str]:
    """Where blanks are written out, as dots or zeros, an empty line is not a row."""
    rows = [row for line in lines if (row := line.rstrip())]
    glyphs = set("".join(rows)) if len(set(map(len, rows))) == 1 else set()
    is_written_out = " " not in glyphs and any(_GREYS.get(glyph) == BLANK for glyph in glyphs)
    # A faulty picture keeps its lines, so that the message counts them as an editor does.
    return rows if is_written_out and glyphs <= _GREYS.keys() else lines


def pixel_rows(
    lines: Sequence[str], name: str, ink: Ink, skipped: int = 0
) -> tuple[list[str], dict[str, int]]:
    """Return rows that hold one character for each pixel, and the grey of each character."""
    lines = [line.expandtabs() for line in lines]
    rows = [line.rstrip() for line in lines]
    greys = _as_trained(_greys_of_glyphs(rows), set("".join(rows)), ink)
    _refuse_foreign_lines(rows, greys, name, skipped)

    # Spaces that fill out a rectangle are the picture's margin. Any others are an editor's litter.
    drawn_on_spaces = not any(grey == BLANK for glyph, grey in greys.items() if glyph != " ")
    while len(lines) > 1 and not lines[-1]:
        lines.pop()
    if drawn_on_spaces and len(set(map(len, lines))) == 1:
        rows = lines
    while rows is not lines and len(rows) > 1 and not rows[-1]:
        rows.pop()
    if "▀" in greys or "▄" in greys:
        rows = [row.translate(half) for row in rows for half in (_UPPER_HALF, _LOWER_HALF)]
        greys["█"] = greys.get("▀") or greys["▄"]
    return rows, greys


def _as_trained(greys: dict[str, int], glyphs: set[str], ink: Ink) -> dict[str, int]:
    """Characters mean what they did in training, unless the picture is on other paper."""
    levels = {BLANK: ink.blank, LIGHT: ink.light, FULL: ink.full}
    trained = {glyph: grey for grey, known in levels.items() for glyph in glyphs & set(known)}
    paper = {glyph for glyph in glyphs if greys.get(glyph) == BLANK}
    is_known = glyphs <= trained.keys()
    is_on_known_paper = paper <= trained.keys() and BLANK in trained.values()
    if ink.only_hash and "#" in glyphs:  # without any #, another ink stands for it
        greys = {glyph: grey if glyph == "#" else min(grey, LIGHT) for glyph, grey in greys.items()}
    if is_known or is_on_known_paper:
        return greys | trained
    return {glyph: grey for glyph, grey in trained.items() if grey} | greys


def _greys_of_glyphs(rows: Sequence[str]) -> dict[str, int]:
    """Return the grey of each character in use that has one. Some depend on the others."""
    text = "".join(rows)
    glyphs = set(text) | {" "}
    greys = {glyph: _GREYS[glyph] for glyph in glyphs if glyph in _GREYS}
    marks = glyphs - set(" .-_·□○◻⬜")
    if len(marks) == 1:
        # A drawing may be made of any one character, but a block of zeros is blank.
        (mark,) = marks
        is_block = "." not in glyphs and len({row for row in rows if row}) == 1
        is_drawing = text.count(mark) > 2 and len(rows) > 1
        is_line_art = mark in "|/\\" and " " in text and bool(glyphs & set("_-"))
        is_drawing = is_drawing and not is_line_art
        if not greys.get(mark) and is_drawing and not (mark == "0" and is_block):
            greys[mark] = FULL
    if "░" in glyphs and len(marks) > 1 and not any(" " in row.strip() for row in rows):
        greys["░"] = BLANK
    return greys


def _refuse_foreign_lines(
    rows: Sequence[str], greys: dict[str, int], name: str, skipped: int
) -> None:
    filled = [row for row in rows if row]
    known = "".join(greys)
    # Among zeros and ones, a point or a gap makes numbers of them.
    if "0" in greys and "1" in greys and "#" not in greys:
        foreign = [row for row in filled if row.lstrip().strip("01")]
    else:
        foreign = [row for row in filled if row.strip(known)]
    if foreign and 2 * len(foreign) >= len(filled):
        raise NotAPicture(
            f"{name}: this is text or a table, not a picture. "
            "Draw with # on spaces, with 1 on 0, or with lines such as _ | /."
        )
    if foreign:
        shown = foreign[0].strip()
        raise InputError(
            f"{name}, line {skipped + rows.index(foreign[0]) + 1}: "
            f"'{shown[:40]}{'…' * (len(shown) > 40)}' is not a row of the picture. "
            "Remove it, or leave only ink and blanks in it."
        )


def _is_table_of_bits(lines: Sequence[str], separated: bool) -> bool:
    rows = [row for line in lines if (row := line.strip())]
    if not rows or any(row.strip("01") for row in rows):
        return False
    width = max(map(len, rows))
    if not separated:
        return width == 1 and len(set(rows)) == 2
    is_truth_table = len({row[:-1] for row in rows}) == len(rows) == 2 ** (width - 1)
    return is_truth_table or min(width, len(rows)) < 3 or len(rows) > 4 * width


def is_bitmap(lines: Sequence[str]) -> bool:
    """Say whether each character is one pixel. Other text is read as it looks, by `art`."""
    return set("".join("".join(lines).split())) <= _greys_of_glyphs(lines).keys()


def art_start(lines: Sequence[str], is_among_art: bool = False) -> int | None:
    """Return the line at which art begins, below any title, or None for prose or a table.

    A bitmap with a slip in it is not art either, so that the slip gets named. Among
    other art, the odd character is taken to be part of the drawing.
    """
    filled = [at for at, line in enumerate(lines) if line.strip()]
    titles = list(takewhile(lambda at: _WORD.search(lines[at]), filled[:3]))
    rows = [lines[at] for at in filled[len(titles) :]]
    marks = "".join("".join(rows).split())
    if len(rows) < 2 or len(rows) * max(map(len, rows)) > MOST_ART:
        return None
    known = _greys_of_glyphs(rows)
    foreign_rows = sum(bool(set(row) - known.keys()) for row in rows)
    foreign_marks = sum(mark not in known for mark in marks)
    full_marks = sum(known.get(mark) == FULL for mark in marks)
    has_slip = 2 * foreign_rows < len(rows) and foreign_marks < _FEW * full_marks
    if has_slip and not is_among_art:
        return None
    pieces = " ".join(rows).split()
    letters = sum(len(piece) == 1 and piece.isalpha() for piece in pieces)
    is_grid_of_letters = letters > (1 - _FEW) * len(pieces)
    if is_grid_of_letters or sum(map(_is_writing, pieces)) > _FEW * len(pieces):
        return None
    return filled[len(titles)]


def _is_writing(piece: str) -> bool:
    """Say whether this is a word or a number. Art shades with a few letters, or with any one."""
    signs = re.sub(r"[\W_]", "", piece)
    if re.search(r"\d[.,;]\d", piece):
        return True
    if len(set(signs)) == 1 and len(signs) > 1:
        return False
    letters = re.sub(r"\d", "", signs)
    return not (set(letters or signs) <= _SHADING or (letters and "8" in signs))
