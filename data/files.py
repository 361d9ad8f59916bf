"""Reading and writing files: size limits, gzip, standard input, and writes that never half-land."""

import gzip
import io
import math
import os
import re
import shutil
import sys
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TextIO

from . import limits
from .errors import InputError

STANDARD_INPUT = Path("-")
WORKBOOK_MAGIC = (b"PK\x03\x04", b"\xd0\xcf\x11\xe0")
_GZIP_MAGIC = b"\x1f\x8b"
# What editors, Excel and Windows write in Western locales. A longer list misreads short files.
_ENCODINGS = ["ascii", "utf_8", "utf_16", "utf_32", "cp1252", "utf_16_le", "utf_16_be"]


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
    """A file's content, unzipped if it is gzipped. `-` is standard input."""
    name, limit = display_name(path), limit or limits.FILE_BYTES
    with os_errors_as_messages(path):
        if path == STANDARD_INPUT:
            content = sys.stdin.buffer.read(limit + 1)
        else:
            limits.check_limit(name, path.stat().st_size, limit, "bytes")
            with path.open("rb") as file:
                content = file.read(-1 if path.is_file() else limit + 1)
    if content.startswith(_GZIP_MAGIC):
        try:
            content = gzip.GzipFile(fileobj=io.BytesIO(content)).read(limit + 1)
        except (OSError, EOFError, zlib.error) as error:
            raise InputError(f"{name}: the gzip file is damaged or cut short.") from error
    if len(content) > limit:
        raise InputError(f"{name}: its content is over the limit of {limit:,} bytes.")
    return content


def decode(content: bytes, name: str) -> str:
    from charset_normalizer import from_bytes

    # The library ranks by likeness to prose, and would sooner read `*.*` as UTF-16 than as dots
    # and stars. So no reading is too noisy, and the order of _ENCODINGS decides among them.
    matches = from_bytes(content, cp_isolation=_ENCODINGS, threshold=math.inf, steps=1)
    for match in sorted(matches, key=lambda match: _ENCODINGS.index(match.encoding)):
        # With no byte-order mark, only a line end shows that UTF-16 is the right way round.
        is_sure = not match.encoding.endswith(("_le", "_be")) or re.search("[\r\n]", str(match))
        if is_sure and "\0" not in str(match):
            return str(match)
    raise InputError(f"{name}: this is a binary file, not text.")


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
