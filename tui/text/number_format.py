"""Numbers are written alike in the app, the commands and the reports."""

import math
from collections.abc import Iterable, Sequence

from ...data.dataset import Floats


def number(value: float, sign: str = "", digits: int = 4) -> str:
    """Write it short enough to check by hand: `0.1`, `-2.5`, `1.235e+07`."""
    if 10**digits <= abs(value) < 1e6:
        return f"{value:{sign}.0f}"
    return f"{value:{sign}.{digits}g}" if value else "0"


def numbers(values: Iterable[float], digits: int) -> list[str]:
    return [number(value, digits=digits) for value in values]


def vector(values: Iterable[float], digits: int = 4) -> str:
    return f"({', '.join(numbers(values, digits))})"


def factor(value: float, digits: int = 4) -> str:
    """Put a negative number in brackets, as it would stand in a product."""
    return f"({number(value, digits=digits)})" if value < 0 else number(value, digits=digits)


def signed(value: float, digits: int = 4) -> str:
    return number(value, "+", digits)


def lined_up(values: Sequence[float], sign: str = "", digits: int = 3) -> list[str]:
    """Write numbers for one column: as wide as each other, with their points in line.

    The largest has `digits` figures. A number that would then be lost keeps one of its own.
    """
    reach = max((abs(value) for value in values if math.isfinite(value)), default=0)
    if 1e-3 <= reach < 1e6:
        places = max(digits - 1 - math.floor(math.log10(reach)), 0)
        while places and all(round(v, places) == round(v, places - 1) for v in values):
            places -= 1
        texts = [
            f"{value:{sign}.{places}f}" if round(value, places) else number(value, sign, 1)
            for value in values
        ]
    else:
        texts = [number(value, sign, digits) for value in values]
    width = max(map(len, texts), default=0)
    return [text.rjust(width) for text in texts]


def percent(share: float | None) -> str:
    """A share below 1 is never rounded up to 100%."""
    if share is None:
        return "-"
    return "100%" if share == 1 else f"{min(share, 0.999):.1%}"


def decimal(value: float | None) -> str:
    return "-" if value is None else f"{value:.3f}" if abs(value) < 100 else f"{value:.0e}"


def without_rounding_error(values: Iterable[float]) -> list[float]:
    """Adding 0.1 three times and taking it away again leaves 3e-17, where a reader expects 0."""
    values = list(values)
    tolerance = 1e-14 * max(map(abs, values), default=0)
    return [value if abs(value) > tolerance else 0.0 for value in values]


def equation(weights: Floats, bias: float, names: Sequence[str], most: int = 8) -> str:
    """Write a score such as `2·x1 - 0.5·x2 + 1`."""
    *shown, bias = without_rounding_error([*weights[:most], bias])
    terms = [f"{signed(w, 3)}·{name}" for w, name in zip(shown, names, strict=False)]
    terms += ["+…"] if len(weights) > most else []
    terms.append(signed(bias, 3))
    terms = [term if term[0] in "+-" else f"+{term}" for term in terms]
    return " ".join([terms[0].lstrip("+"), *(f"{term[0]} {term[1:]}" for term in terms[1:])])
