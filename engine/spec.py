"""What one setting accepts, and how typed text becomes its value."""

import math
import re
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from typing import Any, NamedTuple

import numpy as np

from ..data.errors import InputError


class SettingError(InputError):
    """A setting's value is outside its range."""


@contextmanager
def applying(name: str) -> Iterator[None]:
    """Blame this setting for any bad input that is met."""
    try:
        yield
    except InputError as error:
        error.setting = name
        raise


SWITCH = ("no", "yes")  # the choices of a setting whose flag takes no value


class Also(NamedTuple):
    """Something that a setting takes besides its choices or its numbers."""

    words: str
    example: str
    parse: Callable[[str], Any]  # gives None, or raises ValueError, for anything else


class Spec(NamedTuple):
    kind: type
    help: str
    choices: tuple[str, ...] = ()
    above: float | None = None
    least: float | None = None
    most: float | None = None
    optional: bool = False
    also: Also | None = None
    data: tuple[str, ...] = ()  # the kinds that it is for, if not for all

    @property
    def accepts(self) -> str:
        usual = self._usual_words()
        return ", or ".join(filter(None, [usual, self.also and self.also.words]))

    def _usual_words(self) -> str:
        if self.kind is str:
            return "one of " + ", ".join(self.choices) if self.choices else ""
        noun = "a whole number" if self.kind is int else "a number"
        if self.above is not None:
            return f"{noun} above {self.above:g}"
        if self.least is not None and self.most is not None:
            return f"{noun} from {self.least:,} to {self.most:,}"
        return noun if self.least is None else f"{noun}, {self.least:g} or more"

    def parse(self, name: str, given: object) -> Any:
        """Turn typed text, or a value, into a valid value."""
        if self.choices == SWITCH and isinstance(given, bool | np.bool_):
            return SWITCH[bool(given)]
        if isinstance(given, np.ndarray):
            given = given.tolist()
        if isinstance(given, list | tuple):
            given = ",".join(map(str, given))
        text = "" if given is None else str(given).strip()
        if self.optional and (not text or (self.kind is not str and text.lower() == "auto")):
            return None
        if self.kind is str and not (self.choices or self.also):
            return text
        with suppress(ValueError, OverflowError):
            if self._allows(value := self.kind(text.lower())):
                return value
        with suppress(ValueError, ArithmeticError):
            if self.also and (value := self.also.parse(text)) is not None:
                return value
        raise SettingError(f"{name} must be {self.accepts}, not {text or 'empty'}.")

    def _allows(self, value: Any) -> bool:
        if self.kind is str:
            return value in self.choices
        return (
            math.isfinite(value)
            and (self.above is None or value > self.above)
            and (self.least is None or value >= self.least)
            and (self.most is None or value <= self.most)
        )


def numbers_in(text: str) -> list[float]:
    """`0.2,-0.1`, `(0.2, −0.1)` or `1/5 -1/10`. Raises ValueError for anything else."""
    numbers = []
    for word in re.findall(r"[^\s,;()\[\]]+", text.replace("−", "-")):
        above, is_fraction, below = word.partition("/")
        numbers.append(float(above) / (float(below) or math.nan) if is_fraction else float(word))
    if not numbers or not all(map(math.isfinite, numbers)):
        raise ValueError(text)
    return numbers


def _weights(text: str) -> str:
    return ",".join(repr(number + 0.0).removesuffix(".0") for number in numbers_in(text))


def _biases(text: str) -> float | str:
    first, *others = numbers_in(text)
    return _weights(text) if others else first


def _percentage(text: str) -> float | None:
    share = float(text.removesuffix("%")) / 100
    return share if text.endswith("%") and 0 < share <= 1 else None


def _fold(text: str) -> str | None:
    which, count = map(int, text.split("/"))
    return f"{which}/{count}" if 1 <= which <= count and 2 <= count <= 100_000 else None


RULE_FILE = Also("a .py file", "FILE.py", lambda text: text if text[-3:].lower() == ".py" else None)
ALL = Also("all", "all", lambda text: "all" if text.lower() == "all" else None)
WEIGHTS = Also("numbers such as 0.2,-0.1", "W1,W2,...", _weights)
BIASES = Also("one for each unit, such as 1,0", "B1,B2,...", _biases)
PERCENTAGE = Also("a percentage", "PERCENT%", _percentage)
FOLD = Also("like 2/5, for the second fold of five", "I/K", _fold)
