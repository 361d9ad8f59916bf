"""Reading and writing files: limits, compression, encodings, and writes that never half-land."""

import io
import os
import re
import shutil
import sys
import zlib
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from importlib import import_module
from pathlib import Path
from typing import TYPE_CHECKING, TextIO

from . import limits
from .errors import InputError

if TYPE_CHECKING:
    from zipfile import ZipFile

STANDARD_INPUT = Path("-")
# Each kind's first bytes stand under the name of the standard module that unpacks it.
_COMPRESSIONS = {
    "gzip": re.compile(rb"\x1f\x8b"),
    "bz2": re.compile(rb"BZh[1-9](1AY&SY|\x17rE8P\x90)"),
    "lzma": re.compile(rb"\xfd7zXZ\0"),
}


def display_name(path: Path) -> str:
    return "standard input" if path == STANDARD_INPUT else str(path)


@contextmanager
def os_errors_as_messages(path: Path, doing: str = "read") -> Iterator[None]:
    try:
        yield
    except OSError as error:
        cause = (error.strerror or str(error)).lower()
        raise InputError(f"{display_name(path)}: cannot {doing} it: {cause}.") from error


def read_bytes(path: Path, limit: int | None = None) -> bytes:
    """Return a file's content, unpacked if it is gzip, bz2 or xz. `-` is standard input."""
    name, limit = display_name(path), limit or limits.FILE_BYTES
    with os_errors_as_messages(path):
        if path == STANDARD_INPUT:
            content = sys.stdin.buffer.read(limit + 1)
        else:
            limits.check_limit(name, path.stat().st_size, limit, "bytes")
            with path.open("rb") as file:
                content = file.read(-1 if path.is_file() else limit + 1)
    if module := next((each for each, magic in _COMPRESSIONS.items() if magic.match(content)), ""):
        from lzma import LZMAError

        try:
            content = import_module(module).open(io.BytesIO(content)).read(limit + 1)
        except (OSError, EOFError, zlib.error, LZMAError) as error:
            raise InputError(f"{name}: the compressed file is damaged or cut short.") from error
    if len(content) > limit:
        raise InputError(f"{name}: its content is over the limit of {limit:,} bytes.")
    return content


def check_unzipped_size(archive: "ZipFile", name: str) -> None:
    size = sum(member.file_size for member in archive.infolist())
    limits.check_limit(name, size, limits.FILE_BYTES, "bytes after unzipping")


def encoding_of(content: bytes, name: str) -> str:
    """Take valid UTF-8 for UTF-8, and otherwise let chardet guess."""
    if b"\0" not in content:  # UTF-16 of plain letters is valid UTF-8 too
        with suppress(UnicodeDecodeError):
            content.decode()
            return "utf-8"
    import chardet

    # Among DOS and mainframe code pages as well, a short file's few accents are misread.
    found = chardet.detect(
        content,
        encoding_era=chardet.EncodingEra.MODERN_WEB,
        max_bytes=len(content),
        prefer_superset=True,
    )
    if found["encoding"] is None:
        raise InputError(f"{name}: this is a binary file, not text.")
    return found["encoding"]


def decode(content: bytes, name: str, encoding: str | None = None) -> str:
    encoding = encoding or encoding_of(content, name)
    try:
        text = content.decode(encoding)
    except UnicodeError as error:
        raise InputError(
            f"{name}: it is cut short, or not text in {encoding}. Name its --encoding."
        ) from error
    except (LookupError, ValueError) as error:
        raise InputError(
            f"--encoding {encoding} is not known. Try utf-8, cp1252, cp1251 or gbk."
        ) from error
    if "\0" in text:
        line = text.count("\n", 0, text.index("\0")) + 1
        raise InputError(f"{name}: this is a binary file, not text: line {line} holds a NUL byte.")
    return text.removeprefix("\ufeff")


def read_text(path: Path) -> str:
    return decode(read_bytes(path), display_name(path))


@contextmanager
def atomic_writer(path: Path) -> Iterator[TextIO]:
    """Write beside `path`, then rename: a full disk or a kill leaves the earlier file whole."""
    with os_errors_as_messages(path, "write"):
        if path.exists() and not path.is_file():  # a pipe or a device cannot be replaced
            with path.open("w", encoding="utf-8", newline="") as file:
                yield file
            return
        target = path.resolve()
        if target.exists() and not os.access(target, os.W_OK):
            raise PermissionError("it is read-only")
        draft = target.with_name(f".{target.name[:64]}.{os.urandom(4).hex()}.tmp")
        try:
            with draft.open("x", encoding="utf-8", newline="") as file:
                yield file
                file.flush()
                os.fsync(file.fileno())
            if target.exists():
                shutil.copymode(target, draft)
            draft.replace(target)
        finally:
            draft.unlink(missing_ok=True)


def write_text(path: Path, text: str) -> None:
    with atomic_writer(path) as file:
        file.write(text)


def write_bytes(path: Path, content: bytes) -> None:
    with atomic_writer(path) as file:
        file.buffer.write(content)
