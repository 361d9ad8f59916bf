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

_DIMENSION = re.compile(rb'<dimension ref="(?:[A-Z]+\d+:)?([A-Z]{1,3})(\d{1,9})"')


def sheet_as_csv(
    content: bytes, name: str, wanted: str | None, progress: Progress
) -> tuple[bytes, str]:
    """One line for each row of the sheet, and a note on which sheet it is."""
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
    for done, row in enumerate(sheet.to_python(skip_empty_area=False)):
        if done % 2000 == 1999:
            progress("Reading the sheet", done, sheet.height)
        writer.writerow(
            number_text(cell) if isinstance(cell, float) else str(cell).replace("\n", " ")
            for cell in row
        )
    others = [other for other in workbook.sheet_names if other != sheet.name]
    choice = f" (--sheet picks another: {listed(others)})" if others else ""
    return text.getvalue().encode(), f"Read the sheet {quoted(sheet.name)}{choice}."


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
        return workbook.get_sheet_by_name(known[wanted.casefold()])
    fallback = None
    for about in workbook.sheets_metadata:
        if about.visible == SheetVisibleEnum.Visible:
            sheet = workbook.get_sheet_by_name(about.name)
            if sheet.height > 2 and sheet.width > 1:  # not a cover page
                return sheet
            if fallback is None or sheet.width > fallback.width:
                fallback = sheet
    if fallback is None:
        raise InputError(f"{name}: the workbook is empty.")
    return fallback
