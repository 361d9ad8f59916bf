"""Numba's forms of the loop's few array steps. Importing this imports Numba."""

import zlib
from collections.abc import Callable, Iterable
from pathlib import Path
from types import FunctionType
from typing import Any

import numba
from llvmlite import ir
from numba.extending import intrinsic, overload, register_jitable

from . import loop

# Nothing here makes an array, so there are no references to count; and 1 / 0 is inf, as in NumPy.
_OPTIONS: dict[str, Any] = {"_nrt": False, "error_model": "numpy"}
_INLINE = _OPTIONS | {"forceinline": True}
_CACHE_LINE, _STEPS_AHEAD = 64, 2
_known: set[Callable[..., Any]] = set()


def _form_of(
    plain: Callable[..., Any], sparse: Callable[..., Any] | None = None, **options: Any
) -> Callable[[Callable[..., Any]], None]:
    """Register a compiled form of `plain`. `sparse` is the form for a tuple of arrays."""

    def register(form: Callable[..., Any]) -> None:
        def choose(*kinds: Any) -> Any:
            is_sparse = any(isinstance(kind, numba.types.BaseTuple) for kind in kinds)
            return sparse if is_sparse else form

        _known.add(plain)
        jit_options: Any = _INLINE | options
        overload(plain, jit_options=jit_options, strict=False)(choose)

    return register


def _sparse_dot(weights: Any, inputs: Any, sample: int) -> float:
    (starts, columns, values), total = inputs, 0.0
    for at in range(starts[sample], starts[sample + 1]):
        total += weights[columns[at]] * values[at]
    return total


# Only this sum may be reordered: updates must round as they do uncompiled.
@_form_of(loop.dot, _sparse_dot, fastmath={"reassoc", "contract"})
def _dot(weights: Any, inputs: Any, sample: int) -> float:
    x, total = inputs[sample], 0.0
    for at in range(len(x)):
        total += weights[at] * x[at]
    return total


def _sparse_add(weights: Any, c: float, inputs: Any, sample: int) -> None:
    starts, columns, values = inputs
    for at in range(starts[sample], starts[sample + 1]):
        weights[columns[at]] += c * values[at]


@_form_of(loop.add, _sparse_add)
def _add(weights: Any, c: float, inputs: Any, sample: int) -> None:
    x = inputs[sample]
    for at in range(len(x)):
        weights[at] += c * x[at]


@_form_of(loop.copy)
def _copy(weights: Any, to: Any) -> None:
    for at in range(len(weights)):
        to[at] = weights[at]


@intrinsic
def _prefetch(typing: Any, address: Any) -> Any:
    def emit(context: Any, builder: Any, signature: Any, arguments: Any) -> None:
        pointer, whole = builder.inttoptr(arguments[0], ir.IntType(8).as_pointer()), ir.IntType(32)
        kind = ir.FunctionType(ir.VoidType(), [pointer.type, whole, whole, whole])
        prefetch = builder.module.declare_intrinsic("llvm.prefetch", [pointer.type], kind)
        builder.call(prefetch, [pointer, whole(0), whole(3), whole(1)])  # to read, soon, as data

    return numba.void(address), emit


@_form_of(loop.fetch_ahead, loop.fetch_ahead)
def _fetch_ahead(inputs: Any, order: Any, step: int) -> None:
    """Shuffled pictures come from main memory, and waiting for them would double the time."""
    size = inputs.strides[0]
    if size > 2 * _CACHE_LINE and step + _STEPS_AHEAD < len(order):
        start = numba.intp(inputs.ctypes.data) + order[step + _STEPS_AHEAD] * size
        for address in range(start, start + min(size, 64 * _CACHE_LINE), _CACHE_LINE):
            _prefetch(address)  # pyright: ignore[reportCallIssue]


def _called_by(function: Any, found: list[Any]) -> list[Any]:
    """Return the plain functions that it calls, and those that they call."""
    named = [function.__globals__.get(name) for name in function.__code__.co_names]
    for each in [*named, *(cell.cell_contents for cell in function.__closure__ or ())]:
        if isinstance(each, FunctionType) and each not in found:
            found.append(each)
            _called_by(each, found)
    return found


def _checksum(files: Iterable[Path]) -> bytes:
    return b"%08x" % zlib.crc32(b"".join(file.read_bytes() for file in sorted(files)))


def _through_the_cache(function: Any, example: tuple[Any, ...]) -> Callable[..., Any]:
    """Numba runs whatever its cache holds, and damaged code can crash, so we keep a checksum."""
    compiled: Any = numba.njit(cache=True, nogil=True, **_OPTIONS)(function)
    folder, name = Path(compiled.stats.cache_path), function.__qualname__
    checksum_file, cache_files = folder / f"{name}.crc", f"*.{name}-*.nb[ic]"
    recorded = checksum_file.read_bytes() if checksum_file.exists() else b""
    if recorded != _checksum(folder.glob(cache_files)):
        compiled.recompile()  # this empties the function's cache
    compiled(*example)
    if compiled.stats.cache_misses:
        checksum_file.write_bytes(_checksum(folder.glob(cache_files)))
    return compiled


def compile_for(function: Any, *example: Any) -> Callable[..., Any]:
    """Compile the function for arguments like these, or load it from Numba's cache."""
    called = _called_by(function, [])
    for each in set(called) - _known:
        _known.add(each)
        register_jitable(**_INLINE)(each)
    # Numba watches only the file that the function is in, so the name vouches for the rest.
    files = sorted({__file__, *(each.__code__.co_filename for each in called)})
    text = [*(each.__name__.encode() for each in called), *(Path(f).read_bytes() for f in files)]
    function.__qualname__ = f"{function.__name__}_{zlib.crc32(b' '.join(text)):08x}"
    try:
        return _through_the_cache(function, example)
    except (RuntimeError, OSError):  # no folder can be written, or the disk is full
        compiled = numba.njit(nogil=True, **_OPTIONS)(function)
        compiled(*example)
        return compiled
