"""An image file's brightness, through Pillow, which is not imported until one is met."""

import io
import math
import re
import warnings
from pathlib import Path
from typing import TYPE_CHECKING

import numpy as np

from .. import limits
from ..dataset import Shades
from ..errors import InputError

if TYPE_CHECKING:
    from PIL.Image import Image

_FORMATS = ("PNG", "JPEG", "BMP", "GIF", "PPM", "TIFF", "WEBP")  # none runs another program
_SUFFIX = re.compile(r"\.(png|jpe?g|jfif|bmp|gif|p[bgpn]m|tiff?|webp|hei[cf]|avif)", re.IGNORECASE)
_HEIF = rb"\0\0\0.ftyp"
_GAP = rb"(?:\s|#[^\n]*+\n)++"
# The last one is PGM and its kin, as opposed to a table whose rows are called P1, P2 and so on.
_MAGIC = re.compile(
    rb"\x89PNG|\xff\xd8\xff|GIF8[79]a|BM.{4}\0{4}|II\*\0|MM\0\*|RIFF.{4}WEBP|%b"
    rb"|P[1-6]%b\d+%b\d+\s(?![ -~\t\r]*\nP\d+\s+\d)" % (_HEIF, _GAP, _GAP),
    re.DOTALL,
)
_WORKING_SIDE = 1024  # a pen's stroke in a photo of a whole page is still a pixel wide


def is_image(content: bytes) -> bool:
    return bool(_MAGIC.match(content[:4096]))


def is_image_name(path: Path) -> bool:
    return bool(_SUFFIX.fullmatch(path.suffix))


def decode_image(content: bytes, name: str) -> Shades:
    """Return the first frame's brightness, upright and opaque, with 0 for black."""
    from PIL import Image, ImageOps

    if re.match(_HEIF, content, re.DOTALL):
        raise InputError(f"{name}: HEIC and AVIF images are not read. Save it as JPEG or PNG.")
    try:
        # Pillow warns of odd metadata, and of sizes that the limit here decides on.
        with warnings.catch_warnings(action="ignore"):
            image = Image.open(io.BytesIO(content), formats=_FORMATS)
            limits.check_limit(name, image.width * image.height, limits.IMAGE_PIXELS, "pixels")
            image.draft("L", (_WORKING_SIDE, _WORKING_SIDE))
            image.load()
            ImageOps.exif_transpose(image, in_place=True)
            return _brightness(image)
    except Image.DecompressionBombError as error:
        raise InputError(
            f"{name}: the image is over the limit of {limits.IMAGE_PIXELS:,} pixels."
        ) from error
    except InputError:
        raise
    except Exception as error:  # Pillow's decoders raise a dozen kinds
        raise InputError(f"{name}: the image is damaged or cut short.") from error


def _brightness(image: "Image") -> Shades:
    if image.mode[0] in "IF":
        # 16 bits often hold only 8, 10 or 12, and Pillow would clip them to 8.
        deep = np.nan_to_num(_reduced(image.convert("F"))).clip(0)
        return deep / (deep.max() or 1)
    if not image.has_transparency_data:
        return _reduced(image.convert("L")) / 255
    image = image.convert("RGBA")
    greys, alpha = (_reduced(band) / 255 for band in (image.convert("L"), image.getchannel("A")))
    return _opaque(greys, alpha)


def _reduced(band: "Image") -> Shades:
    # A long strip, such as a row of digits, goes by its area, so that it keeps some height.
    side = min(max(band.size), 2 * math.sqrt(band.width * band.height))
    return np.asarray(band.reduce(math.ceil(side / _WORKING_SIDE)), np.float32)


def _opaque(greys: Shades, alpha: Shades) -> Shades:
    """What shows is either a sheet with a drawing on it or, in whichever colour, the ink itself."""
    if not np.ptp(alpha):
        return greys
    shows = alpha > 0.9 * alpha.max()
    box = shows.any(axis=0).sum() * shows.any(axis=1).sum()
    if shows.sum() > 0.75 * box and np.ptp(greys[shows]) > 0.25:
        return np.where(shows, greys, np.median(greys[shows]))
    return 1 - alpha
