"""This lists every key that can be changed, and names in words whichever key is bound."""

import re
import unicodedata
from collections.abc import Mapping
from contextlib import suppress

_RARE = (
    "edit-weights",
    "pin-curve",
    "pocket",
    "compare",
    "type-a-table",
    "inspect",
    "theme",
    "blocks",
    "take-back",
    "copy",
    "that-was",
    "why",
    "line-tool",
    "switch-model",
    "by-margin",
)


def no_key(name: str) -> str:
    """Return a key that no terminal sends, so that the palette and keys.toml find the action."""
    return f"palette-{name}"


# As Textual names them; a comma parts two keys that do the same.
KEYS = {
    "epoch": "n,space",
    "play": "p",
    "sample": "s",
    "back": "N",
    "mistake": "m",
    "finish": "f",
    "reset": "r",
    "back-a-sample": "S",
    "back-an-update": "M",
    "practice": "P",
    "slower": "less_than_sign",
    "faster": "greater_than_sign",
    "previous-run": "B",
    "your-rule": "L",
    "separable": "y",
    "experiment": "x",
    "settings": "t",
    "open": "o",
    "save": "ctrl+s",
    "data-pane": "1",
    "train-pane": "2",
    "draw-pane": "3",
    "next-pane": "tab",
    "previous-pane": "shift+tab",
    "zoom": "z",
    "tour": "g",
    "end-tour": "G",
    "cancel": "escape",
    "palette": "colon",
    "help": "question_mark",
    "quit": "q",
    "part": "a",
    "class": "k",
    "wrong-only": "w",
    "epochs-or-steps": "E",
    "next-view": "v",
    "next-curve": "C",
    "fewest-flips": "F",
    "into-the-data": "enter",
    "relabel": "l",
    "type-text": "W,insert",
    "type-full": "number_sign",
    "type-light": "plus",
    "add": "space,enter",
    "remove": "e,delete",
    "ink": "space",
    "pen-down": "d",
    "eraser": "e",
    "move-tool": "j",
    "other-ink": "h",
    "larger-brush": "right_square_bracket",
    "smaller-brush": "left_square_bracket",
    "clear": "c",
    "undo": "u,ctrl+z",
    "redo": "U,ctrl+y",
    "flip": "space,enter,up,down",
    "page-up": "pageup,left_curly_bracket",
    "page-down": "pagedown,right_curly_bracket",
    "first-row": "home,left_parenthesis",
    "last-row": "end,right_parenthesis",
    "up-left": "home,left_parenthesis",
    "up-right": "pageup,right_parenthesis",
    "down-left": "end,left_curly_bracket",
    "down-right": "pagedown,right_curly_bracket",
    **{name: no_key(name) for name in _RARE},
}
_SHORT = {"escape": "esc", "plus": "+"}
_NAMED = re.compile(r"\[([a-z-]+)\]")
_changed: dict[str, str] = {}


def use_keys(changed: Mapping[str, str]) -> None:
    _changed.clear()
    _changed.update(changed)


def keys_of(name: str) -> str:
    return _changed.get(name, KEYS[name])


def has_key(name: str) -> bool:
    return keys_of(name) != no_key(name)


def in_words(name: str) -> str:
    return name.replace("-", " ")


def key_of(name: str) -> str:
    """Return the first as it is on the keyboard, or the palette's if the action has none."""
    if not has_key(name):
        return key_of("palette")
    key = keys_of(name).split(",")[0]
    for spelling in (key.replace("_", " "), key.replace("_", "-", 1).replace("_", " ")):
        with suppress(KeyError):
            glyph = unicodedata.lookup(spelling)
            if glyph.isascii() and glyph.isprintable() and glyph != " ":
                return glyph
    return _SHORT.get(key, key)


def names_in(text: str) -> list[str]:
    return [name for name in _NAMED.findall(text) if name in KEYS]


def way_to(name: str) -> str:
    return key_of(name) if has_key(name) else f'{key_of("palette")} then "{in_words(name)}"'


def hint(text: str) -> str:
    """Turn `Press [play].` into `Press p.`, or the user's own key. Never give it users' text."""
    return _NAMED.sub(lambda match: way_to(match[1]) if match[1] in KEYS else match[0], text)
