"""Weka's ARFF: declared attributes, then dense or sparse rows."""

import math
import re
from array import array
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace

import numpy as np

from .. import limits
from ..bags import sparse_rows
from ..cells import MISSING, listed, quoted
from ..dataset import Values
from ..errors import InputError
from ..field import Field
from ..table import SparseRows, Table, column_names, is_mostly_absent, table_of
from ..text import counted
from . import File, text_lines

_QUOTED = r"""'(?:[^'\\]|\\.)*'|"(?:[^"\\]|\\.)*\""""
_COMMENT = re.compile(rf"({_QUOTED})|%.*")
# Weka would take `{10%,20%}` for a comment too, but other programs write such values.
_COMMENT_AFTER_A_GAP = re.compile(rf"({_QUOTED})|(?<![^\s,}}'\"])%.*")
_BY_COMMAS = re.compile(rf"(?:^|,)\s*((?:{_QUOTED})(?=\s*(?:,|$))|[^,]*)")
_BY_SPACES = re.compile(rf"{_QUOTED}|[^\s,]+")
_SPARSE_CELL = re.compile(rf"[\s,]*(?:(\d{{1,9}})\s+({_QUOTED}|[^\s,]+)|(\S+))")
_ATTRIBUTE = re.compile(rf"@attribute\s+({_QUOTED}|[^\s{{]+)\s*(\{{.*\}}|[a-z]+)", re.IGNORECASE)
_OUTPUTS = re.compile(r"@outputs?\s+(.*)", re.IGNORECASE)  # KEEL's files name their label
_WEIGHT = re.compile(r"(?<=.)\{\s*[\d.]+([eE][-+]?\d+)?\s*\}$")
_ESCAPES = {"n": " ", "r": " ", "t": " "}
_NUMERIC = ("numeric", "real", "integer")


@dataclass
class _Attribute:
    name: str
    kind: str  # numeric, nominal or string
    codes: dict[str, int]  # of the values that are not numbers; ? comes after the declared ones
    is_output: bool = False

    @property
    def is_number(self) -> bool:
        return self.kind == "numeric" or list(self.codes) == ["0", "1", "?"]

    def is_known(self, number: float) -> bool:
        return number != self.codes.get("?")

    def number(self, cell: str, where: str) -> float:
        if self.kind == "string":
            return self.codes.setdefault(cell, len(self.codes))
        try:
            return self.codes[cell or "?"] if self.kind == "nominal" else float(cell)
        except KeyError:
            fault = f"is not one of the values declared for it: {listed(list(self.codes)[:-1])}"
        except ValueError:
            if cell in MISSING:
                return math.nan
            fault = "is not a number. Write ? for a missing value"
        raise InputError(f"{where}: {quoted(cell)} in {quoted(self.name)} {fault}.")

    def field(self, numbers: Values) -> Field:
        if self.kind == "numeric":
            return Field("", 0, numbers)
        used, stored = np.unique(numbers.astype(np.int32), return_inverse=True)
        texts = list(self.codes)
        if self.kind == "string":
            return Field("", 0, stored, [texts[code] for code in used.tolist()])
        declared = [texts[code] if self.is_known(code) else "" for code in used.tolist()]
        return Field("", 0, stored, declared, is_literal=True)


def is_arff(file: File) -> bool:
    return bool(re.search(rb"(?i)(^|[\r\n\xbf])[ \t]*@attribute\s", file.utf8[:200_000]))


def parse_arff(file: File) -> Table:
    name, lines = file.name, _lines(file.utf8)
    attributes, rows = _declarations(lines, name), list(lines)
    if not any("%" in value for each in attributes for value in each.codes):
        rows = [(line, _without(_COMMENT, text)) for line, text in rows]
    places, remarks = [line for line, _ in rows], []

    def each_row() -> Iterator[dict[int, float]]:
        """What a sparse row leaves out is 0: of a nominal attribute, its first value."""
        for row, (line, text) in enumerate(rows):
            if row % 2000 == 1999:
                file.progress("Reading the table", row, len(rows))
            if text.endswith("}") and (weight := _WEIGHT.search(text)):
                text = text[: weight.start()].rstrip(", \t")
                remarks[:] = ["Row weights are ignored."]
            where = f"{name}, line {line}"
            cells = _cells(text, len(attributes), where)
            yield {at: attributes[at].number(_unquoted(cell), where) for at, cell in cells}

    apart = _not_numbers(attributes)
    given = sum(text.count(",") + 1 for _, text in rows)
    is_sparse = rows and len(apart) < 2 and is_mostly_absent(len(rows), len(attributes) - 1, given)
    if is_sparse and not (file.needs_columns or file.options.text):
        table = _sparse(name, attributes, apart, each_row(), places)
    else:
        limits.check_size(name, len(rows), len(attributes) - 1)
        numbers = np.zeros((len(attributes), len(rows)))
        for row, cells in enumerate(each_row()):
            numbers[list(cells), row] = list(cells.values())
        fields = [each.field(column) for each, column in zip(attributes, numbers, strict=True)]
        table = table_of(name, fields, [each.name for each in attributes], places)
    for field in table.fields:
        if attributes[field.position].is_output:
            field.declared = "label"
    table.note("This is ARFF: its attributes name the columns, and nominal ones are categories")
    table.remarks += remarks
    return table


def _not_numbers(attributes: list[_Attribute]) -> list[int]:
    """`{0,1}` is how a word's presence is declared, unless there is only one such attribute."""
    others = [at for at, each in enumerate(attributes) if each.kind != "numeric"]
    return others if len(others) == 1 else [at for at in others if not attributes[at].is_number]


def _sparse(
    name: str,
    attributes: list[_Attribute],
    apart: list[int],
    rows: Iterator[dict[int, float]],
    lines: list[int],
) -> Table:
    """Build sparse rows, beside which the attributes that are `apart` are ordinary columns."""
    others: dict[int, list[float]] = {at: [] for at in apart}
    counts, places, values = array("q"), array("q"), array("d")
    for cells in rows:
        for at, column in others.items():
            column.append(cells.pop(at, 0))
        given = sorted(at for at in cells if cells[at])
        counts.append(len(given))
        places.extend(given)
        values.extend(cells[at] if attributes[at].is_known(cells[at]) else math.nan for at in given)
    names = column_names([each.name for each in attributes], len(attributes))
    positions = np.delete(np.arange(len(attributes)), apart)
    columns = positions.searchsorted(np.array(places))
    matrix = sparse_rows(np.array(counts), columns, np.array(values), len(positions))
    fields = [
        replace(attributes[at].field(np.array(column)), name=names[at], position=at, is_named=True)
        for at, column in others.items()
    ]
    sparse = SparseRows(matrix, positions, tuple(names[at] for at in positions))
    return Table(name, fields, np.array(lines, np.intp), True, sparse)


def _without(comment: re.Pattern[str], text: str) -> str:
    return (comment.sub(r"\1", text) if "%" in text else text).strip()


def _lines(utf8: bytes) -> Iterator[tuple[int, str]]:
    for line, written in enumerate(text_lines(utf8), 1):
        if (text := _without(_COMMENT_AFTER_A_GAP, written)).strip(" \t,\x1a"):
            yield line, text


def _declarations(lines: Iterator[tuple[int, str]], name: str) -> list[_Attribute]:
    statements: list[tuple[int, str]] = []
    for line, text in lines:
        if text.lower().startswith("@data"):
            declared = [each for each in statements if each[1].lower().startswith("@attribute")]
            if declared:
                attributes = [_attribute(text, f"{name}, line {line}") for line, text in declared]
                outputs = [_OUTPUTS.match(text) for _, text in statements]
                names = [_unquoted(each) for found in outputs if found for each in _split(found[1])]
                return [replace(each, is_output=each.name in names) for each in attributes]
            break
        if statements and not text.startswith("@"):  # a long list of values runs on
            line, start = statements.pop()
            text = f"{start} {text}"
        statements.append((line, text))
    raise InputError(f"{name}: this ARFF file has no @data line after its attributes.")


def _attribute(text: str, where: str) -> _Attribute:
    if not (match := _ATTRIBUTE.match(text)):
        raise InputError(f"{where}: an @attribute needs a name and a type, such as numeric.")
    name, kind = _unquoted(match[1]), match[2]
    if kind.startswith("{"):
        values = dict.fromkeys([*filter(None, map(_unquoted, _split(kind[1:-1]))), "?"])
        return _Attribute(name, "nominal", {value: at for at, value in enumerate(values)})
    if kind.lower() in _NUMERIC:
        return _Attribute(name, "numeric", {})
    if kind.lower() in ("string", "date"):
        return _Attribute(name, "string", {"": 0})
    raise InputError(
        f"{where}: the type {quoted(kind)} cannot be read. Use numeric, string, date or "
        "a list such as {a,b}, and quote a name that has spaces."
    )


def _split(text: str) -> list[str]:
    cells = _BY_COMMAS.findall(text) if "'" in text or '"' in text else text.split(",")
    return cells if len(cells) > 1 else _BY_SPACES.findall(text)


def _cells(text: str, width: int, where: str) -> Iterable[tuple[int, str]]:
    if text.startswith("{"):
        found = _SPARSE_CELL.findall(text[1:-1].strip(", \t"))
        cells = {int(at): cell for at, cell, _ in found if at}
        if not text.endswith("}") or len(cells) < len(found) or max(cells, default=0) >= width:
            raise InputError(
                f"{where}: a sparse row is {{index value, ...}}, with each index once and from "
                f"0 to {width - 1}. Is the row damaged or cut short?"
            )
        return cells.items()
    row = _split(text)
    # Weka takes any run of commas and spaces for one separator.
    if len(row) == width or len(row := _BY_SPACES.findall(text)) == width:
        return enumerate(row)
    raise InputError(
        f"{where}: {counted(len(_split(text)), 'value')} for {counted(width, 'attribute')}. "
        "Is the row cut short, or does a value with a comma lack its quotation marks?"
    )


def _unquoted(cell: str) -> str:
    cell = cell.strip()
    if len(cell) > 1 and cell[0] in "'\"" and cell[0] == cell[-1]:
        return re.sub(r"\\(.)", lambda found: _ESCAPES.get(found[1], found[1]), cell[1:-1]).strip()
    return cell
