"""Numba's forms of the loop's few array steps. Importing this imports Numba."""

from collections.abc import Callable
from contextlib import suppress
from typing import Any

import numba
from llvmlite import ir
from numba.core import cgutils
from numba.core.errors import NumbaError
from numba.extending import intrinsic, overload, register_jitable

from . import loop, machine_code
from .entry import entry_for

# Nothing here makes an array, so there are no references to count; and 1 / 0 is inf, as in NumPy.
_OPTIONS: dict[str, Any] = {"_nrt": False, "error_model": "numpy"}
_INLINE = _OPTIONS | {"forceinline": True}
_CACHE_LINE, _TURNS_AHEAD = 64, 2
_known: set[Callable[..., Any]] = set()


def _form_of(
    plain: Callable[..., Any], sparse: Callable[..., Any] | None = None, **options: Any
) -> Callable[[Callable[..., Any]], None]:
    """`sparse` is the form for when an argument is a tuple."""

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
        pointer, whole = builder.inttoptr(arguments[0], cgutils.voidptr_t), ir.IntType(32)
        kind = ir.FunctionType(ir.VoidType(), [pointer.type, whole, whole, whole])
        prefetch = builder.module.declare_intrinsic("llvm.prefetch", [pointer.type], kind)
        builder.call(prefetch, [pointer, whole(0), whole(3), whole(1)])  # to read, soon, as data

    return numba.void(address), emit


@_form_of(loop.fetch_ahead, loop.fetch_ahead)
def _fetch_ahead(inputs: Any, order: Any, turn: int) -> None:
    """Shuffled pictures come from main memory, and waiting for them would double the time."""
    size = inputs.strides[0]
    if size > 2 * _CACHE_LINE and turn + _TURNS_AHEAD < len(order):
        start = numba.intp(inputs.ctypes.data) + order[turn + _TURNS_AHEAD] * size
        for address in range(start, start + min(size, 64 * _CACHE_LINE), _CACHE_LINE):
            _prefetch(address)  # pyright: ignore[reportCallIssue]


def _jitted(function: Any, called: list[Any], **options: Any) -> Any:
    for each in set(called) - _known:
        _known.add(each)
        register_jitable(**_INLINE)(each)
    return numba.njit(**_OPTIONS, **options)(function)


def as_machine_code(function: Any, called: list[Any], example: tuple[Any, ...]) -> bytes | None:
    """The function for arguments like these, if it can do without Numba once it is compiled."""
    jitted = _jitted(function, called, no_cpython_wrapper=True, no_cfunc_wrapper=True)
    with suppress(NumbaError, AttributeError, TypeError, RuntimeError):  # a later Numba may differ
        jitted.compile(kinds := tuple(map(numba.typeof, example)))
        entry = entry_for(jitted.overloads[kinds])
        return machine_code.assembled([jitted.inspect_llvm(kinds), entry])
    return None


def run_by_numba(
    function: Any, called: list[Any], example: tuple[Any, ...], name: str
) -> Callable[..., Any] | None:
    """From Numba's cache if it is there. That watches only one file, so `name` vouches for all."""
    function.__qualname__ = name
    jitted = _jitted(function, called, nogil=True)
    with suppress(RuntimeError):  # no folder can be written
        jitted.enable_caching()
    with suppress(NumbaError, OSError):  # such as a rule that uses more of Python than Numba does
        jitted(*example)
        return jitted
    return None
