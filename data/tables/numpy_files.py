"""NumPy's .npy and .npz. Neither is ever unpickled, as that would run the file's code."""

import io
import zipfile
import zlib
from tokenize import TokenError

import numpy as np

from ..errors import InputError
from ..files import check_unzipped_size
from .arrays import table_of_arrays
from .columns import table_of_array
from .request import Request
from .table import Table

# A damaged header may fail to parse in several ways, or promise more than there is memory for.
_DAMAGE = (ValueError, TypeError, SyntaxError, TokenError, MemoryError, OverflowError, EOFError)


def is_numpy(content: bytes) -> bool:
    first_member = content[30 : 30 + int.from_bytes(content[26:28], "little")]
    is_archive = content.startswith(b"PK\x03\x04") and first_member.endswith(b".npy")
    return is_archive or content.startswith(b"\x93NUMPY")


def read_numpy(request: Request) -> Table:
    name = request.name
    try:
        loaded = np.load(io.BytesIO(request.content), allow_pickle=False)
        if not isinstance(loaded, np.ndarray):
            check_unzipped_size(loaded.zip, name)
            loaded = {key: one for key, one in loaded.items() if isinstance(one, np.ndarray)}
    except (*_DAMAGE, zipfile.BadZipFile, zlib.error, RuntimeError) as error:
        if "allow_pickle" in str(error):
            raise InputError(
                f"{name}: it holds pickled Python objects, which could run code and are never "
                "loaded. Save arrays of numbers or strings, as from astype(float) or astype(str)."
            ) from error
        raise InputError(f"{name}: this NumPy file is damaged or cut short.") from error
    if isinstance(loaded, dict):
        return table_of_arrays(name, loaded, request.options)
    return table_of_array(name, loaded)
