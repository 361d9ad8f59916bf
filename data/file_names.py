"""Names of classes and samples as names of files, which stay apart on any file system."""

import re
import unicodedata
from collections.abc import Iterable
from urllib.parse import unquote

# What Windows refuses or strips, what a listing takes for clutter, and the escape itself.
_UNSAFE = re.compile(r'[<>:"/\\|?*%.~\0-\x1f]|^[ _]| $')
_DEVICE = re.compile(r"con|prn|aux|nul|(com|lpt)[0-9¹²³]|conin\$|conout\$", re.IGNORECASE)


def file_name(text: str) -> str:
    """Escape what is not safe in a file's name, so that `a/b` becomes `a%2Fb`."""
    if _DEVICE.fullmatch(text):
        return escaped(text[0]) + text[1:]
    return _UNSAFE.sub(lambda match: escaped(match[0]), text)


def distinct_file_names(texts: Iterable[str]) -> dict[str, str]:
    """Windows and macOS take `A` and `a` for one name, so the later one is escaped in full."""
    names: dict[str, str] = {}
    taken = set()
    for text in texts:
        folded = unicodedata.normalize("NFC", text).casefold()
        names.setdefault(text, escaped(text) if folded in taken else file_name(text))
        taken.add(folded)
    return names


def escaped(text: str) -> str:
    return "".join(f"%{byte:02X}" for byte in text.encode())


def unescaped(name: str) -> str:
    """A name such as `50%AB`, whose escapes spell no text, stays as it is."""
    try:
        return unquote(name, errors="strict")
    except UnicodeDecodeError:
        return name
