"""What the text of one cell means: nothing, a number or a word."""

import math
import re
import unicodedata
from collections.abc import Iterable, Sequence

from .text import printable

_ERRORS = ("#N/A", "#DIV/0!", "#VALUE!", "#REF!", "#NAME?", "#NUM!", "#NULL!")
# Each spelling is listed, because "Na" is sodium and "Nan" is a name.
MISSING = frozenset(
    {"", "?", "NA", "na", "N/A", "n/a", "N/a", "n.a.", "<NA>", "NaN", "nan", "NAN", "-nan"}
    | {"NULL", "null", "\\N", *_ERRORS}
)
# These and a lone point are missing among numbers, but are fair categories among words.
_NO_NUMBER = frozenset({"", "-", "--", "–", "—", "none", "nil", "null", "missing", "unknown", "na"})

CURRENCIES = "$€£¥"
_SIGNS = str.maketrans("−–’", "--'", CURRENCIES + "%")
_WITH_UNIT = re.compile(r"(.*?\d)\s?(?!['’]\d{3})([^\d\s.,+-]\S{0,7})")
_PLAIN = r"(\d+{0}?\d*|{0}\d+)([eE][+-]?\d+)?"
_GROUPED = r"[1-9]\d{{0,2}}([{1} ']\d{{3}})+({0}\d+)?"
_STYLES = {
    mark: re.compile(f"[+-]?({_PLAIN}|{_GROUPED})".format(re.escape(mark), other))
    for mark, other in (".,", ",.")
}
_LONG = 24  # characters
_TWO_WAYS = re.compile(r"(?<![\d.,])[1-9]\d{0,2}[.,]\d{3}(?![\d.,eE])")
_DIGIT = re.compile(r"\d")
_INTEGER = re.compile(r"[-+]?[0-9]{1,99}")
_NOTATION = re.compile(r"[-+−(]?[\d.,]+([eE][-+]?\d+)?[-)]?")


def readings(text: str) -> dict[str, float]:
    """Return the number under each decimal mark that fits. `1,234` has two, and a word none.

    Signs are dropped, so `$1,200.50` is 1200.5 and `12%` is 12. `(3)` and `3-` are negative.
    """
    if text[:1].isalpha() or not _DIGIT.search(text):
        is_infinite = text.lower().lstrip("+-") in ("inf", "infinity", "∞")
        return dict.fromkeys(_STYLES, math.inf) if is_infinite else {}
    text = unicodedata.normalize("NFKC", text).translate(_SIGNS).strip()
    if text[0] + text[-1] == "()" or text[-1] == "-":  # as accountants write negatives
        text = "-" + text.removeprefix("(")[:-1]
    if text.endswith(","):
        return {}
    return {
        mark: float(re.sub(f"[^-+\\deE{mark}]", "", text).replace(",", "."))
        for mark, style in _STYLES.items()
        if style.fullmatch(text)
    }


def number(text: str, decimal: str = ".") -> float | None:
    """Return None for a word or a missing value. `decimal` settles what reads two ways."""
    if decimal == "." and text[-1:].isdigit() and not text[0].isalpha() and "_" not in text:
        try:
            return float(text)
        except ValueError:
            pass
    found = readings(text)
    return found.get(decimal, next(iter(found.values()), None))


def reads_two_ways(text: str) -> bool:
    may_be_grouped = len(text) < _LONG and _TWO_WAYS.search(text) is not None
    return may_be_grouped and len(set(readings(text).values())) == 2


def marks_shown(texts: Iterable[str]) -> set[str]:
    """Return the decimal marks of the numbers that can be read in one way only."""
    found = [readings(text) for text in texts if "." in text or "," in text]
    return {mark for reading in found if len(reading) == 1 for mark in reading}


def signs_in(text: str) -> str:
    """Return the currency and percent signs that the text holds."""
    return "".join(sign for sign in CURRENCIES + "%" if sign in unicodedata.normalize("NFKC", text))


def split_unit(text: str) -> tuple[str, str]:
    """Split a cell into its number and its unit, which is `kg` for `3 kg` and `$` for `$3`."""
    if not text.strip("0123456789.,+-"):
        return text, ""
    parts = None if readings(text) else _WITH_UNIT.fullmatch(text)
    bare, suffix = parts.groups() if parts and readings(parts[1]) else (text, "")
    return bare, signs_in(bare) + printable(unicodedata.normalize("NFKC", suffix))


def stands_for_no_number(text: str) -> bool:
    return text in MISSING or text.lower().strip(".") in _NO_NUMBER


def is_word(text: str) -> bool:
    return number(text) is None and not stands_for_no_number(text)


def number_text(value: float) -> str:
    return "" if math.isnan(value) else repr(float(value) + 0.0).removesuffix(".0")


def tidy(text: str, decimal: str = ".") -> str:
    """Spell a class or a category for display: `2.0` is `2`, while `+1` and `007` stay."""
    if _NOTATION.fullmatch(text) and not _INTEGER.fullmatch(text):
        value = number(text, decimal)
        text = text if value is None else number_text(value)
    return printable(unicodedata.normalize("NFC", " ".join(text.split())))


def spelling_key(text: str, match_case: bool = False) -> str:
    """Return a key that all spellings of a value share: `Yes` and `yes.`, or `+1` and `1.0`."""
    text = unicodedata.normalize("NFKC", tidy(text))
    text = text if match_case else text.casefold()
    if _INTEGER.fullmatch(text):
        return str(int(text))
    return text.removesuffix(".") or text


def positions_among(known: Sequence[str], names: Iterable[str]) -> list[int | None]:
    """Find each name among the known ones, as it is or else in another spelling."""
    exact = {name: at for at, name in enumerate(known)}
    alike = {spelling_key(name): at for at, name in enumerate(known) if name not in MISSING}
    return [exact[name] if name in exact else alike.get(spelling_key(name)) for name in names]


def name_words(name: str) -> list[str]:
    """`PassengerId` and `passenger_id` are both ["passenger", "id"]."""
    spaced = re.sub(r"(?<=[a-z])(?=[A-Z])", " ", unicodedata.normalize("NFKC", name))
    return re.findall(r"[^\W_]+|#", spaced.casefold())


def name_stem(name: str) -> str:
    """Return what a family of names has in common, which is `x` for `x1` and `X_2`."""
    return re.sub(r"[\W\d_]+", "", name).casefold()


def quoted(text: str) -> str:
    """Quote a user's text for a message, cut to a readable length."""
    return f"'{printable(text if len(text) <= 40 else text[:37] + '...')}'"


def listed(texts: list[str]) -> str:
    more = f" and {len(texts) - 6:,} more" if len(texts) > 6 else ""
    return ", ".join(map(quoted, texts[:6])) + more
