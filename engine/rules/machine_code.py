"""Compiled functions kept on disk, in a form that loads without Numba.

Numba's own cache takes all of Numba to read: ten times as long as this, and 80 MB more.
"""

import ctypes
import hashlib
import sys
from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from functools import cache
from pathlib import Path
from typing import Any

import llvmlite
import llvmlite.binding as llvm
import numpy as np

from ...data.errors import InputError
from ...data.files import write_bytes

ENTRY = "entry"  # the C function that takes a tuple of the arguments
_DIGEST_BYTES = hashlib.sha256().digest_size
_engines: list[llvm.ExecutionEngine] = []  # each owns the memory that its code is in


@cache
def _processor() -> tuple[str, str]:
    llvm.initialize_native_target()
    llvm.initialize_native_asmprinter()
    with suppress(RuntimeError):
        return llvm.get_host_cpu_name(), llvm.get_host_cpu_features().flatten()
    return llvm.get_host_cpu_name(), ""


def _machine() -> llvm.TargetMachine:
    name, features = _processor()
    target = llvm.Target.from_triple(llvm.get_process_triple())
    reloc = "static" if target.name.startswith("x86") else "default"  # as Numba has it
    return target.create_target_machine(name, features, opt=3, reloc=reloc, jit=True)


def _kinds(value: Any) -> Any:
    if isinstance(value, tuple):
        return [_kinds(each) for each in value]
    return np.ndim(value), np.asarray(value).dtype.str


def file_name(source_name: str, example: tuple[Any, ...]) -> str:
    """It differs for other source, other kinds of argument, another Python or another processor."""
    facts = _kinds(example), sys.implementation.cache_tag, llvmlite.__version__, _processor()
    return f"{source_name}.{hashlib.sha256(repr(facts).encode()).hexdigest()[:16]}.code"


def _folders() -> Iterator[Path]:
    yield Path(__file__).with_name("__pycache__")
    from platformdirs import user_cache_path  # for an installation that cannot be written to

    yield user_cache_path("perceptron-tui", appauthor=False)


def assembled(modules: Iterable[str]) -> bytes | None:
    """Machine code for these LLVM modules; None if it calls helpers that only Numba has."""
    whole, *others = map(llvm.parse_assembly, modules)
    for other in others:
        whole.link_in(other)
    symbols, process = (*whole.functions, *whole.global_variables), ctypes.CDLL(None)
    needed = [s.name for s in symbols if s.is_declaration and not s.name.startswith("llvm.")]
    return _machine().emit_object(whole) if all(hasattr(process, n) for n in needed) else None


def store(name: str, code: bytes) -> None:
    for folder in _folders():
        with suppress(OSError, InputError):
            folder.mkdir(parents=True, exist_ok=True)
            write_bytes(folder / name, hashlib.sha256(code).digest() + code)
            return


def stored(name: str) -> bytes | None:
    """Damaged code would crash the program, so it counts as absent."""
    for folder in _folders():
        with suppress(OSError):
            content = (folder / name).read_bytes()
            if hashlib.sha256(code := content[_DIGEST_BYTES:]).digest() == content[:_DIGEST_BYTES]:
                return code
    return None


def loaded(code: bytes) -> Callable[..., Any]:
    """The function raises TypeError, having done nothing, for arguments unlike its example's."""
    _engines.append(engine := llvm.create_mcjit_compiler(llvm.parse_assembly(""), _machine()))
    engine.add_object_file(llvm.ObjectFileRef.from_data(code))
    engine.finalize_object()
    entry = ctypes.PYFUNCTYPE(ctypes.py_object, ctypes.py_object)(
        engine.get_function_address(ENTRY)
    )
    return lambda *arguments: entry(arguments)
