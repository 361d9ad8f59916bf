"""Excel and OpenDocument workbooks, turned into the CSV that they would export."""

import csv
import io
import re
import zipfile
import zlib
from dataclasses import replace
from typing import TYPE_CHECKING

from .. import limits
from ..cells import listed, number_text, quoted, reads_two_ways
from ..errors import InputError
from ..files import check_unzipped_size
from ..progress import Progress
from ..schema import Guess
from ..table import Table
from . import File
from .delimited import parse_text

if TYPE_CHECKING:
    from python_calamine import CalamineSheet, CalamineWorkbook

_DIMENSION = re.compile(rb'<dimension ref="[A-Z]+\d+:([A-Z]{1,3})(\d{1,9})"')
_FILLED_CELL = re.compile(rb'<(?:\w+:)?c [^<>]*?\br="([A-Z]{1,3})(\d{1,9})"[^<>]*(?<!/)>(?!</)')
_EMPTY_CELLS = 4_000_000  # that a sheet's rectangle may hold, at some 50 bytes each


def is_workbook(file: File) -> bool:
    return file.content.startswith((b"PK\x03\x04", b"\xd0\xcf\x11\xe0"))


def parse_workbook(file: File) -> Table:
    options = file.options
    content, guesses = _sheet_as_csv(file.content, file.name, options.sheet, file.progress)
    options = replace(options, separator=",", decimal=options.decimal or ".")
    table = parse_text(file, content, options)
    table.separator = ""  # its numbers are stored as numbers, with no decimal mark to guess
    table.guesses[:0] = guesses
    return table


def _sheet_as_csv(
    content: bytes, name: str, wanted: str | None, progress: Progress
) -> tuple[bytes, list[Guess]]:
    """Return a line for each row of the sheet, and what was guessed."""
    from python_calamine import CalamineError, CalamineWorkbook

    progress("Opening the workbook", 0, 0)
    try:
        if content.startswith(b"PK"):
            _check_sheets(content, name)
        workbook = CalamineWorkbook.from_filelike(io.BytesIO(content))
        sheet = _choose_sheet(workbook, name, wanted)
    except (CalamineError, zipfile.BadZipFile, zlib.error, RuntimeError, EOFError) as error:
        raise InputError(
            f"{name}: this is not a workbook that can be read. It may be cut short, "
            "locked with a password, or a zip archive to unpack first."
        ) from error
    limits.check_size(name, sheet.height - 1, sheet.width - 1)
    text = io.StringIO()
    writer = csv.writer(text, lineterminator="\n", quoting=csv.QUOTE_ALL)
    try:
        rows = sheet.to_python(skip_empty_area=False)
    except (OverflowError, ValueError) as error:
        raise InputError(
            f"{name}: a cell of {quoted(sheet.name)} is formatted as a time or a date, and its "
            "value is too large for one. Format its column as numbers."
        ) from error
    for done, row in enumerate(rows):
        if done % 2000 == 1999:
            progress("Reading the sheet", done, sheet.height)
        writer.writerow(map(_cell_text, row))
    others = [other for other in workbook.sheet_names if other != sheet.name]
    choice = f"--sheet picks another: {listed(others)}" if others else ""
    guesses = [Guess(None, f"Read the sheet {quoted(sheet.name)}", choice)]
    typed = (cell for row in rows[:1000] for cell in row if isinstance(cell, str))
    if doubtful := next(filter(reads_two_ways, typed), None):
        reason = f"{quoted(doubtful)} is stored as text, and a point is taken for its decimal mark"
        guesses.append(Guess(None, reason, "--decimal overrides this"))
    return text.getvalue().encode(), guesses


def _cell_text(cell: object) -> str:
    if not isinstance(cell, float):
        return str(cell).replace("\n", " ")
    text = number_text(cell)
    return text + "0" if text[-4:-3] == "." and reads_two_ways(text) else text  # 1.234 is settled


def _check_sheets(content: bytes, name: str) -> None:
    """A sheet is loaded as the full rectangle around its filled cells, however few they are."""
    with zipfile.ZipFile(io.BytesIO(content)) as archive:
        check_unzipped_size(archive, name)
        for member in archive.infolist():
            if not member.filename.startswith("xl/worksheets/"):
                continue
            most = _EMPTY_CELLS + member.file_size // 10
            with archive.open(member) as part:
                stated = _DIMENSION.search(part.read(4096))
            # The stated corner also counts cells that are only formatted.
            if stated and _column_number(stated[1]) * int(stated[2]) <= most:
                continue
            width = height = 0
            for cell in _FILLED_CELL.finditer(archive.read(member)):
                width, height = max(width, _column_number(cell[1])), max(height, int(cell[2]))
                if width * height > most:
                    raise InputError(
                        f"{name}: with {(cell[1] + cell[2]).decode()}, a sheet spans "
                        f"{width * height:,} cells, nearly all empty, which is over the limit. "
                        "Delete what lies far from the table, or save the table as CSV."
                    )


def _column_number(letters: bytes) -> int:
    return sum((letter - ord("A") + 1) * 26**at for at, letter in enumerate(reversed(letters)))


def _choose_sheet(workbook: "CalamineWorkbook", name: str, wanted: str | None) -> "CalamineSheet":
    """Take the sheet that is named, or the first visible one with three rows and two columns."""
    from python_calamine import SheetVisibleEnum

    names = workbook.sheet_names
    if wanted is not None:
        known = {str(at): title for at, title in enumerate(names, 1)}
        known |= {title.casefold(): title for title in names}
        if wanted.casefold() not in known:
            raise InputError(
                f"{name}: --sheet {quoted(wanted)} is not among its sheets: {listed(names)}."
            )
        return workbook.get_sheet_by_name(known[wanted.casefold()], load_merged_cells=False)
    fallback = None
    for about in workbook.sheets_metadata:
        if about.visible == SheetVisibleEnum.Visible:
            sheet = workbook.get_sheet_by_name(about.name, load_merged_cells=False)
            if sheet.height > 2 and sheet.width > 1:  # not a cover page
                return sheet
            if fallback is None or sheet.width > fallback.width:
                fallback = sheet
    if fallback is None:
        raise InputError(f"{name}: the workbook is empty.")
    return fallback
