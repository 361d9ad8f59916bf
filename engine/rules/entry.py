"""The way from Python into a compiled function, written in LLVM so as to run without Numba."""

from typing import Any

import numpy as np
from llvmlite import ir
from numba.core import cgutils, types

from .machine_code import ENTRY

_POINTER, _INT, _SIZE = cgutils.voidptr_t, cgutils.int32_t, cgutils.intp_t
# Python's Py_buffer, which is part of its stable interface.
_FIELDS = {"buf": _POINTER, "obj": _POINTER, "len": _SIZE, "itemsize": _SIZE, "readonly": _INT}
_FIELDS |= {"ndim": _INT, "format": _POINTER, "shape": _SIZE.as_pointer()}
_FIELDS |= {"strides": _SIZE.as_pointer(), "suboffsets": _POINTER, "internal": _POINTER}
_CONTIGUOUS_WITH_FORMAT = 0x38 | 0x04


def entry_for(compiled: Any) -> str:
    """An LLVM module whose function unpacks a tuple and calls Numba's result without the GIL."""
    context, signature = compiled.target_context, compiled.signature
    module = context.create_module(ENTRY)
    entry = ir.Function(module, ir.FunctionType(_POINTER, [_POINTER]), ENTRY)
    builder = ir.IRBuilder(entry.append_basic_block())
    python, inner = (
        context.get_python_api(builder),
        context.declare_function(module, compiled.fndesc),
    )

    arguments = _Unpacker(context, builder).members(signature.args, entry.args[0])
    thread = python.save_thread()
    status, result = context.call_conv.call_function(
        builder, inner, signature.return_type, signature.args, arguments
    )
    python.restore_thread(thread)
    with builder.if_then(status.is_error):
        builder.ret(_POINTER(None))  # for which ctypes raises ValueError
    builder.ret(python.from_native_value(signature.return_type, result))
    return str(module)


class _Unpacker:
    """Writes the code that checks Python objects against Numba's types, and converts them."""

    def __init__(self, context: Any, builder: Any) -> None:
        self._context, self._builder = context, builder
        self._python = context.get_python_api(builder)

    def members(self, kinds: Any, given: Any) -> list[Any]:
        self._expect(self._python.tuple_size(given), len(kinds))
        return [self._value(k, self._python.tuple_getitem(given, at)) for at, k in enumerate(kinds)]

    def _value(self, kind: Any, given: Any) -> Any:
        if isinstance(kind, types.BaseTuple):
            return self._context.make_tuple(self._builder, kind, self.members(kind, given))
        if isinstance(kind, types.Array):
            return self._array(kind, given)
        number = self._python.to_native_value(kind, given)
        self._expect(number.is_error, 0)
        return number.value

    def _array(self, kind: Any, given: Any) -> Any:
        builder, context = self._builder, self._context
        view = cgutils.alloca_once(builder, ir.LiteralStructType(_FIELDS.values()))
        flags = _INT(_CONTIGUOUS_WITH_FORMAT)
        self._expect(self._call("PyObject_GetBuffer", _INT, given, view, flags), 0)
        field = dict(zip(_FIELDS, cgutils.unpack_tuple(builder, builder.load(view)), strict=True))
        self._expect(field["ndim"], kind.ndim, view)
        self._expect(builder.load(field["format"]), ord(np.dtype(str(kind.dtype)).char), view)
        shape, strides = (
            [builder.load(builder.gep(field[name], [_SIZE(at)])) for at in range(kind.ndim)]
            for name in ("shape", "strides")
        )
        self._release(view)  # the caller's tuple keeps the array alive
        array = context.make_array(kind)(context, builder)
        data = builder.bitcast(field["buf"], array.data.type)
        context.populate_array(
            array, data=data, shape=shape, strides=strides, itemsize=field["itemsize"], meminfo=None
        )
        return array._getvalue()

    def _release(self, view: Any) -> None:
        self._call("PyBuffer_Release", ir.VoidType(), view)

    def _expect(self, found: Any, wanted: int, view: Any = None) -> None:
        with self._builder.if_then(self._builder.icmp_signed("!=", found, found.type(wanted))):
            if view is not None:
                self._release(view)
            self._call("PyErr_BadArgument", _INT)  # a TypeError
            self._builder.ret(_POINTER(None))

    def _call(self, name: str, result: Any, *arguments: Any) -> Any:
        kind = ir.FunctionType(result, [each.type for each in arguments])
        function = cgutils.get_or_insert_function(self._builder.module, kind, name)
        return self._builder.call(function, arguments)
