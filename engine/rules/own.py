"""A rule of the user's own: a Python file with `update(weights, bias, x, label, rate)`.

Its code is read only by `load_rule`, which is given a file that the user has named. The function
may keep state, so whatever learns by it has a copy of its own.
"""

import ctypes
import hashlib
import random
import sys
import threading
import traceback
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import Future
from contextlib import contextmanager
from dataclasses import replace
from functools import cache, partial
from pathlib import Path
from types import ModuleType
from typing import Any, TypeVar

import numpy as np

from ...data.dataset import Floats
from ...data.errors import InputError
from ...data.files import read_bytes
from ...data.progress import Progress, silent, wait_for
from .loop import LoopPlan, Move, Samples, sparse_row
from .own_modules import RULE_THREAD, Helpers, OwnModules
from .rule import OWN_RULE, SIGNATURE, Rule

T = TypeVar("T")

# Imported modules and the random generators belong to the whole process, so copies take turns.
_ONE_AT_A_TIME = threading.Lock()
# Python's audit events for what would take the keyboard from the app.
_READS_KEYS = {
    "builtins.input": "input()",
    "builtins.breakpoint": "breakpoint()",
    "pdb.Pdb": "pdb",
}
_MODEST = 1e50  # from numbers below this, one step of a sound rule does not overflow


class RuleError(InputError):
    """The user's code has a fault. The message names their file and line."""


def load_rule(name: str, progress: Progress = silent) -> Rule:
    """A file with a fault gives a rule that names it, so that the app can open and reload it."""
    source = read_bytes(Path(name))
    helpers, fault = Helpers(Path(name).resolve().parent, source), ""
    fresh_copy = partial(_FreshCopy, name, source, helpers)
    try:
        fresh_copy(0, progress)
    except RuleError as error:
        fault = str(error)
    digest = _digest([source])
    if helpers.files:
        digest += _digest(helpers.files[module].source for module in sorted(helpers.files))
    files = Path(name), *(Path(helper.path) for helper in helpers.files.values())
    return replace(
        OWN_RULE, name=name, fresh_copy=fresh_copy, fault=fault, files=files, sha256=digest
    )


def _digest(sources: Iterable[bytes]) -> str:
    """Return a hash that is the same whatever the files' line ends are."""
    texts = (b"\n".join(source.splitlines()) for source in sources)
    return hashlib.sha256(b"\0".join(texts)).hexdigest()


class _FreshCopy:
    """This runs the user's file afresh, with its own variables, modules and random numbers."""

    def __init__(
        self, name: str, source: bytes, helpers: Helpers, seed: int, progress: Progress
    ) -> None:
        module = ModuleType("own_rule")
        module.__file__ = self.name = name
        self._modules = OwnModules(helpers, module)
        self._generators = (
            random.Random(seed).getstate(),
            np.random.RandomState(seed % 2**32).get_state(),
        )
        self.run(
            progress, lambda: exec(compile(source, name, "exec", dont_inherit=True), vars(module))
        )
        self.move = _move_by(getattr(module, "update", None), name)

    def __reduce__(self) -> tuple[Any, ...]:
        """Running code cannot be pickled, so an Estimator that is pickled has None in its place."""
        return type(None), ()

    def run(self, progress: Progress, work: Callable[..., T], *arguments: Any) -> T:
        while not _ONE_AT_A_TIME.acquire(timeout=0.1):
            progress(f"Running {Path(self.name).name}", 0, 0)
        try:
            with self._modules.importable(), self._own_generators():
                return _guarded(self.name, progress, work, *arguments)
        finally:
            _ONE_AT_A_TIME.release()

    @contextmanager
    def _own_generators(self) -> Iterator[None]:
        others = _swap_generators(*self._generators)
        try:
            yield
        finally:
            self._generators = _swap_generators(*others)


def _swap_generators(pythons: Any, numpys: Any) -> tuple[Any, Any]:
    """Set the states of `random` and `np.random`, and give those that they had."""
    before = random.getstate(), np.random.get_state()
    random.setstate(pythons)
    np.random.set_state(numpys)
    return before


def _move_by(update: Any, name: str) -> Move:
    if not callable(update):
        raise RuleError(f"{name}: it has no function {SIGNATURE}.")
    line = getattr(getattr(update, "__code__", None), "co_firstlineno", 1)
    where = f"{name}, line {line}"

    def move(
        weights: Floats,
        moved: Floats,
        c: float,
        rate: float,
        samples: Samples,
        sample: int,
        plan: LoopPlan,
    ) -> bool:
        if isinstance(samples.inputs, tuple):  # a rule of one's own sees every input
            x = np.bincount(*sparse_row(samples.inputs, sample), minlength=len(weights) - 1)
        else:
            x = samples.inputs[sample]
        before, label = weights * samples.input_scale, 1 if c > 0 else -1
        result = update(
            before[:-1].copy(),
            float(before[-1]),
            x * np.float64(samples.input_scale),
            label,
            float(rate),
        )
        after = _checked(result, len(x), where)
        if not np.isfinite(after).all() and np.abs([*before, *x, rate]).max() < _MODEST:
            raise RuleError(
                f"{where}: update returned {after[~np.isfinite(after)][0]}, which is not a number "
                "to learn from. Look for a division by 0, or a log, root or exp out of range."
            )
        if is_moved := not np.array_equal(after, before):
            moved[:] = after / samples.input_scale
        return is_moved

    return move


def _checked(result: Any, width: int, where: str) -> Floats:
    """Return the weights and then the bias as one array, or say what is wrong with them."""
    after = np.empty(width + 1)
    try:
        weights, bias = result
        if np.size(weights) != width or np.size(bias) != 1 or bias is None:
            raise ValueError
        after[:-1], after[-1:] = np.ravel(weights), np.ravel(bias)
    except (TypeError, ValueError) as error:
        gave = " ".join(repr(result).split())
        raise RuleError(
            f"{where}: update must return weights, bias: {width:,} numbers, then one. "
            f"It returned {gave if len(gave) <= 60 else gave[:59] + '…'}."
        ) from error
    return after


def _guarded(name: str, progress: Progress, work: Callable[..., T], *arguments: Any) -> T:
    """Run the user's code on a thread of its own, so that a call that never returns can be left."""
    future: Future[T] = Future()
    _guard_the_keyboard()

    @np.errstate(all="ignore")
    def run() -> None:
        try:
            future.set_result(work(*arguments))
        except BaseException as error:  # sys.exit() too
            future.set_exception(error if isinstance(error, RuleError) else _located(error, name))

    thread = threading.Thread(target=run, name=RULE_THREAD, daemon=True)
    thread.start()
    try:
        return wait_for(future, f"Running {Path(name).name}", progress)
    finally:
        if not future.done() and thread.ident:  # or an endless loop would keep a core busy
            stop = ctypes.pythonapi.PyThreadState_SetAsyncExc
            stop(ctypes.c_ulong(thread.ident), ctypes.py_object(SystemExit))


@cache  # a hook stays for good, so it is added once
def _guard_the_keyboard() -> None:
    """A hook also reaches the modules that a rule imports, and leaves other threads alone."""

    def refuse(event: str, _: object) -> None:
        if event in _READS_KEYS and threading.current_thread().name == RULE_THREAD:
            raise RuntimeError(
                f"a rule cannot use {_READS_KEYS[event]}, which waits for the keyboard. "
                "To see its values, print them and run `perceptron-tui check` on it"
            )

    sys.addaudithook(refuse)


def _located(error: BaseException, name: str) -> RuleError:
    frames = [each for each in traceback.extract_tb(error.__traceback__) if each.filename == name]
    line, cause = frames[-1].lineno if frames else None, str(error)
    if isinstance(error, SyntaxError) and error.filename == name:
        line, cause = error.lineno, error.msg
    place = f"{name}, line {line}" if line else name
    hint = "" if line else f" It must have a function {SIGNATURE}."
    return RuleError(f"{place}: {type(error).__name__}: {cause.rstrip('.')}.{hint}")
