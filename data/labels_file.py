"""Finds the labels that go with some inputs, by the names of their files or arrays.

Two names are a pair if they differ only in a word for their role: `X_train` and `y_train`,
`q1x.dat` and `q1y.dat`, or `iris.csv` and `iris_labels.csv`.
"""

import re
from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path

_INPUTS = "inputs?|features?|feats?|data(?:set)?|samples|patterns|images?|pictures?|pixels|points"
_INPUTS += "|vectors|examples"
_LABELS = "labels?|targets?|outputs?|class(?:es)?|answers|desired"
_INPUT_WORD = re.compile(f"xs?|p|fea|texts?|{_INPUTS}")
_LABEL_WORD = re.compile(f"ys?|t|gnd|key|{_LABELS}")
_BREAK = re.compile(
    rf"[\W_]+|(?<=[a-z])(?=[A-Z])|(?i:(\d+|(?:train|test)(?:ing)?|{_INPUTS}|{_LABELS}))"
)
_HELD_OUT = re.compile(r"test(ing)?|val(id(ation)?)?|dev")
_ENDINGS = r"([-._]idx\d)?(-ubyte)?(\.(csv|tsv|txt|dat|data|asc|np[yz]|mat|xlsx?|json|arff))?"
_FILE_NAME = re.compile(rf"(.+?){_ENDINGS}(\.(gz|bz2|xz))?", re.IGNORECASE | re.DOTALL)


def _words(name: str) -> list[str]:
    return [word.lower() for word in _BREAK.split(name) if word]


def _without(words: list[str], role: re.Pattern[str]) -> set[tuple[str, ...]]:
    """Return what is left of a name without a word that says its role."""
    return {(*words[:at], *words[at + 1 :]) for at, one in enumerate(words) if role.fullmatch(one)}


def names_labels(name: str) -> bool:
    return bool(_LABEL_WORD.fullmatch(name.lower()))


def labels_for(inputs: str, names: Iterable[str]) -> list[str]:
    """Return the names that differ only in a word for their role, as X_train and y_train do."""
    words = _words(inputs)
    rests = _without(words, _INPUT_WORD) | {tuple(words)}
    return [name for name in names if rests & _without(_words(name), _LABEL_WORD)]


def for_training(names: list[str]) -> str | None:
    """Return the only name, or the only one that is not of a test or validation part."""
    kept = [name for name in names if not any(map(_HELD_OUT.fullmatch, _words(name)))] or names
    return kept[0] if len(kept) == 1 else None


def _stem(path: Path) -> str:
    return match[1] if (match := _FILE_NAME.fullmatch(path.name)) else ""


def labels_among(inputs: Path, files: Iterable[Path]) -> Path | None:
    others = {file: _stem(file) for file in files if file.name != inputs.name}
    stems = labels_for(_stem(inputs), set(others.values()))
    found = sorted(file for file, stem in others.items() if stem in stems and file.is_file())
    found = [file for file in found if file.suffix == inputs.suffix] or found
    return found[0] if found else None


def files_beside(path: Path) -> list[Path]:
    """List the file's folder. One that cannot be listed may still hand out its files."""
    with suppress(OSError, ValueError):
        if path.is_file():
            return sorted(path.parent.iterdir())
    return []


def labels_beside(inputs: Path) -> Path | None:
    """Find the labels file for a file of inputs. A folder's is looked for inside it."""
    with suppress(OSError, ValueError):
        if inputs.is_dir():
            named = named_as_labels(inputs.iterdir())
            return named[0] if len(named) == 1 else None
    return labels_among(inputs, files_beside(inputs))


def named_as_labels(paths: Iterable[Path]) -> list[Path]:
    return [path for path in paths if "label" in path.name.lower() and path.is_file()]


def is_named_as_inputs(inputs: Path) -> bool:
    """Say whether the file is called so that it can only hold inputs, as X.csv is."""
    return not {"x", "inputs", "features"}.isdisjoint(_words(_stem(inputs)))
