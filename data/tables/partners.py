"""Which names go together as inputs and labels: X_train.txt and y_train.txt, data and target."""

import re
from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path

_INPUTS = "inputs?|features?|feats?|data(?:set)?|samples|patterns|images?|points|vectors|examples"
_LABELS = "labels?|targets?|outputs?|class(?:es)?|answers|desired"
_INPUT_WORD, _LABEL_WORD = re.compile(f"xs?|p|fea|{_INPUTS}"), re.compile(f"ys?|t|gnd|{_LABELS}")
_BREAK = re.compile(
    rf"[\W_]+|(?<=[a-z])(?=[A-Z])|(?i:(\d+|(?:train|test)(?:ing)?|{_INPUTS}|{_LABELS}))"
)
_HELD_OUT = re.compile(r"test(ing)?|val(id(ation)?)?|dev")
_ENDINGS = r"(\.(csv|tsv|txt|dat|data|asc|npy|mat|xlsx?|json))?(\.(gz|bz2|xz))?"
_FILE_NAME = re.compile(rf"(.+?){_ENDINGS}", re.IGNORECASE | re.DOTALL)
_MOST_FILES = 20  # in a folder that stands for one table
NAME_THE_INPUTS = "Name the file of inputs, and give this one to --labels."


def _words(name: str) -> list[str]:
    return [word.lower() for word in _BREAK.split(name) if word]


def _without(words: list[str], role: re.Pattern[str]) -> set[tuple[str, ...]]:
    """What is left of a name without a word that says its role."""
    return {(*words[:at], *words[at + 1 :]) for at, one in enumerate(words) if role.fullmatch(one)}


def names_labels(name: str) -> bool:
    return bool(_LABEL_WORD.fullmatch(name.lower()))


def labels_for(inputs: str, names: Iterable[str]) -> list[str]:
    words = _words(inputs)
    rests = _without(words, _INPUT_WORD) | {tuple(words)}
    return [name for name in names if rests & _without(_words(name), _LABEL_WORD)]


def for_training(names: list[str]) -> str | None:
    """The only one, or the only one that is not held out."""
    kept = [name for name in names if not any(map(_HELD_OUT.fullmatch, _words(name)))] or names
    return kept[0] if len(kept) == 1 else None


def is_named_as_inputs(path: Path) -> bool:
    """Unlike data.csv, X.csv says that it holds no labels."""
    return any(re.fullmatch("x|inputs|features", word) for word in _words(_stem(path)))


def _stem(path: Path) -> str:
    return match[1] if (match := _FILE_NAME.fullmatch(path.name)) else ""


def _labels_among(inputs: Path, files: Iterable[Path]) -> Path | None:
    others = {file: _stem(file) for file in files if file.name != inputs.name}
    stems = labels_for(_stem(inputs), set(others.values()))
    found = sorted(file for file, stem in others.items() if stem in stems and file.is_file())
    found = [file for file in found if file.suffix == inputs.suffix] or found
    return found[0] if found else None


def labels_beside(inputs: Path) -> Path | None:
    with suppress(OSError, ValueError):
        if inputs.is_file():
            return _labels_among(inputs, inputs.parent.iterdir())
    return None


def inputs_among(files: list[Path]) -> Path | None:
    if len(files) > _MOST_FILES:
        return None
    paired = {_stem(file): file for file in files if _labels_among(file, files)}
    return paired.get(for_training(list(paired)) or "")
