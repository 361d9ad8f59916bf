"""Excel and OpenDocument workbooks, turned into the CSV that they would export."""

import csv
import io
import re
import zipfile
import zlib

from python_calamine import CalamineError, CalamineSheet, CalamineWorkbook, SheetVisibleEnum

from .. import limits
from ..errors import InputError
from ..progress import Progress
from .cells import listed, number_text, quoted
from .notation import reads_two_ways

_DIMENSION = re.compile(rb'<dimension ref="(?:[A-Z]+\d+:)?([A-Z]{1,3})(\d{1,9})"')


def sheet_as_csv(
    content: bytes, name: str, wanted: str | None, progress: Progress
) -> tuple[bytes, list[str]]:
    """One line for each row of the sheet, and notes on how it was read."""
    progress("Opening the workbook", 0, 0)
    try:
        if content.startswith(b"PK"):
            _check_unzipped_size(content, name)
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
    rows = sheet.to_python(skip_empty_area=False)
    for done, row in enumerate(rows):
        if done % 2000 == 1999:
            progress("Reading the sheet", done, sheet.height)
        writer.writerow(map(_cell_text, row))
    others = [other for other in workbook.sheet_names if other != sheet.name]
    choice = f" (--sheet picks another: {listed(others)})" if others else ""
    notes = [f"Read the sheet {quoted(sheet.name)}{choice}."]
    typed = (cell for row in rows[:1000] for cell in row if isinstance(cell, str))
    if doubtful := next(filter(reads_two_ways, typed), None):
        notes.append(
            f"{quoted(doubtful)} is stored as text and may have a decimal or a thousands mark. "
            "The decimal mark is a point unless --decimal says otherwise."
        )
    return text.getvalue().encode(), notes


def _cell_text(cell: object) -> str:
    if not isinstance(cell, float):
        return str(cell).replace("\n", " ")
    text = number_text(cell)
    return text + "0" if text[-4:-3] == "." and reads_two_ways(text) else text  # 1.234 is settled


def _check_unzipped_size(content: bytes, name: str) -> None:
    with zipfile.ZipFile(io.BytesIO(content)) as archive:
        size = sum(member.file_size for member in archive.infolist())
        limits.check_limit(name, size, limits.FILE_BYTES, "bytes after unzipping")
        # A sheet is loaded as a full rectangle, however few of its cells are filled.
        for member in archive.namelist():
            if member.startswith("xl/worksheets/"):
                with archive.open(member) as part:
                    corner = _DIMENSION.search(part.read(4096))
                if corner:
                    letters = enumerate(reversed(corner[1]))
                    width = sum((letter - ord("A") + 1) * 26**at for at, letter in letters)
                    limits.check_limit(name, int(corner[2]) * width, limits.VALUES, "cells")


def _choose_sheet(workbook: CalamineWorkbook, name: str, wanted: str | None) -> CalamineSheet:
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
