"""Keeps users' text from acting as anything but text."""

import re
import shlex
import sys
from collections.abc import Sequence
from pathlib import Path

# Control characters, line separators, direction overrides, and the surrogates that stand for
# undecodable bytes in a file name.
_UNPRINTABLE = re.compile("[\x00-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069\ud800-\udfff]")
_NUMBER = re.compile(r"[+-]?\d+([.,]\d+)?([eE][+-]?\d+)?%?|[+-]")


def printable(text: str) -> str:
    """Spell out whatever a terminal would obey: ESC becomes the four characters `\\x1b`."""
    if text.isprintable():
        return text
    return _UNPRINTABLE.sub(lambda match: ascii(match[0])[1:-1], text)


def spreadsheet_safe(text: str) -> str:
    """Put an apostrophe before text that a spreadsheet would run as a formula."""
    text = printable(text)
    is_formula = text.lstrip().startswith(("=", "+", "-", "@")) and not _NUMBER.fullmatch(text)
    return f"'{text}" if is_formula else text


def shell_word(text: str) -> str:
    """Quote a path or a name, if it needs it, to be one word of a command on this platform."""
    if sys.platform != "win32":
        return shlex.quote(text)
    if re.fullmatch(r"[\w.:/\\-]+", text):
        return text
    if re.search("[$`]", text):  # PowerShell obeys these in double quotes, the only kind cmd has
        return "'" + text.replace("'", "''") + "'"
    # A backslash just before a quote would escape it.
    text = re.sub(r'(\\+)(?="|\Z)', r"\1\1", text)
    return '"' + text.replace('"', '""') + '"'


def counted(number: int, noun: str, plural: str = "") -> str:
    """Write a count with its noun, as in `1 row` or `1,200 rows`."""
    return f"{number:,} {noun if number == 1 else plural or noun + 's'}"


def skipped_note(paths: Sequence[Path], reason: str) -> list[str]:
    if not paths:
        return []
    names = ", ".join(path.name for path in paths[:3])
    more = f" and {counted(len(paths) - 3, 'other')}" if len(paths) > 3 else ""
    return [f"Skipped {names}{more}: {reason}."]
