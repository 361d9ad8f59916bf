"""Tells those who bring a PNG what to bring instead."""

import re

from ..errors import InputError
from ..files import decode

_IMAGE_MAGIC = re.compile(
    rb"\x89PNG|\xff\xd8\xff|GIF8[79]a|BM.{4}\0{4}|II\*\0|MM\0\*|RIFF.{4}WEBP|.{4}ftyp", re.DOTALL
)


def refuse_image(content: bytes, name: str) -> None:
    if _IMAGE_MAGIC.match(content):
        raise InputError(
            f"{name}: this is a binary image file. Pictures must be ASCII art, such as # on spaces."
        )


def picture_file_text(content: bytes, name: str) -> str:
    refuse_image(content, name)
    return decode(content, name)
