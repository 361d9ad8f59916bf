"""A document to hand in is written as Markdown or HTML. Users' text stays text in both."""

import re
from base64 import b64encode
from collections.abc import Sequence
from dataclasses import dataclass
from html import escape
from pathlib import Path

from ...data.files import write_text
from .tables import Table

_MARKUP = re.compile(r"[\\`*_\[\]<>|&~#!$@]|:(?=//)|(?<=www)\.")
_STYLE = """
body { font: 16px/1.45 system-ui, sans-serif; max-width: 56em; margin: 2em auto; padding: 0 1em }
table { border-collapse: collapse; margin: 1em 0; font-variant-numeric: tabular-nums }
th, td { border: 1px solid #999; padding: .3em .7em; text-align: right }
td { min-width: 2em; height: 1.5em }
th { background: #eee } .words { text-align: left } .new-page { break-before: page }
img { max-width: 100% } tr, img { break-inside: avoid } h1, h2 { break-after: avoid }
@page { margin: 15mm }
@media print {
  body { font-size: 9pt; max-width: none; margin: 0; padding: 0; overflow-wrap: break-word }
  table { width: 100% } th, td { padding: .2em .4em } td { height: 1.8em }
}
"""


@dataclass(frozen=True)
class Heading:
    text: str
    level: int = 2
    is_new_page: bool = False


@dataclass(frozen=True)
class Image:
    png: bytes
    description: str

    @property
    def address(self) -> str:
        """The address holds the picture itself, so that the document is one file."""
        return f"data:image/png;base64,{b64encode(self.png).decode()}"


Part = Heading | Table | Image | str | list[str]  # a list is a list of points


def is_html(path: Path) -> bool:
    return path.suffix.lower() in (".html", ".htm")


def write_document(path: Path, parts: Sequence[Part]) -> None:
    write_text(path, as_html(parts) if is_html(path) else as_markdown(parts))


def as_markdown(parts: Sequence[Part]) -> str:
    def text(words: str) -> str:
        return _MARKUP.sub(lambda match: "\\" + match[0], words.replace("\n", " "))

    def block(part: Part) -> str:
        match part:
            case Heading():
                return "---\n\n" * part.is_new_page + f"{'#' * part.level} {text(part.text)}"
            case Table():
                rule = [
                    "---" if at < part.text_columns else "--:" for at in range(len(part.header))
                ]
                rows = [list(map(text, row)) for row in (part.header, *part.rows)]
                rows.insert(1, rule)
                widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
                return "\n".join(f"| {' | '.join(map(str.rjust, row, widths))} |" for row in rows)
            case Image():
                return f"![{text(part.description)}]({part.address})"
            case str():
                return text(part)
        return "\n".join(f"- {text(line)}" for line in part)

    return "\n\n".join(map(block, parts)) + "\n"


def as_html(parts: Sequence[Part]) -> str:
    def row(tag: str, cells: Sequence[str], words: int) -> str:
        starts = [f'<{tag} class="words">'] * words + [f"<{tag}>"] * (len(cells) - words)
        return "".join(f"{a}{escape(cell)}</{tag}>" for a, cell in zip(starts, cells, strict=True))

    def block(part: Part) -> str:
        match part:
            case Heading():
                style = ' class="new-page"' * part.is_new_page
                return f"<h{part.level}{style}>{escape(part.text)}</h{part.level}>"
            case Table():
                body = "".join(
                    f"<tr>{row('td', each, part.text_columns)}</tr>\n" for each in part.rows
                )
                head = row("th", part.header, part.text_columns)
                return f"<table><thead><tr>{head}</tr></thead>\n{body}</table>"
            case Image():
                return f'<img alt="{escape(part.description)}" src="{part.address}">'
            case str():
                return f"<p>{escape(part)}</p>"
        return f"<ul>{''.join(f'<li>{escape(line)}</li>' for line in part)}</ul>"

    title = next(part.text for part in parts if isinstance(part, Heading))
    return (
        f'<!doctype html>\n<html lang="en"><head><meta charset="utf-8">'
        f"<title>{escape(title)}</title>\n"
        f"<style>{_STYLE}</style></head><body>\n{chr(10).join(map(block, parts))}\n</body></html>\n"
    )
