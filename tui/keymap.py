"""The user's own keys, from keys.toml in their folder."""

from pathlib import Path

from textual.binding import Binding, BindingError, InvalidBinding
from textual.keys import Keys

from ..data.errors import InputError
from ..data.files import read_text
from ..data.user.home import home
from .text.hints import KEYS, no_key

_MODIFIERS = ("ctrl", "shift", "alt", "meta", "super")
# An older keys.toml may already use the keys that these were given after 0.2.0.
_GIVE_WAY = ("back", "back-a-sample", "epochs-or-steps", "class", "next-curve", "type-text")
_MERGED = {"earlier-drawings": "open"}  # its key now does what the other action does


def keymap_file() -> Path:
    return home() / "keys.toml"


def read_keymap() -> tuple[dict[str, str], list[str]]:
    """The lines that make sense, and a sentence on each that does not."""
    path = keymap_file()
    try:
        if not path.is_file():
            return {}, []
        import tomllib

        given = tomllib.loads(read_text(path))
    except (InputError, ValueError, OSError, RecursionError) as error:
        return {}, [f"{path.name} was not used: {error}"]
    keymap, merged, faults = {}, {}, []
    for name, keys in given.items():
        if name in _MERGED and (named := _as_textual_names(keys)):
            merged[_MERGED[name]] = named
        elif name not in KEYS:
            faults.append(f"{path.name}: there is no action called {name}. The help lists them.")
        elif not (named := _as_textual_names(keys)):
            faults.append(f'{path.name}: {name} takes keys in quotes, such as "j" or "j,ctrl+n".')
        else:
            keymap[name] = named
    keymap |= {name: f"{keymap.get(name, KEYS[name])},{keys}" for name, keys in merged.items()}
    taken = {key for keys in keymap.values() for key in keys.split(",")}
    for name in _GIVE_WAY:
        if name not in keymap and taken & set(usual := KEYS[name].split(",")):
            keymap[name] = ",".join(key for key in usual if key not in taken) or no_key(name)
    bound = {name: set(keys.split(",")) for name, keys in (KEYS | keymap).items()}
    for name in keymap:
        new = bound[name] - set(KEYS[name].split(","))
        if rivals := [other for other in bound if other != name and bound[other] & new]:
            faults.append(f"{path.name}: {name} shares its key with {', '.join(rivals)}.")
    return keymap, faults


def _as_textual_names(keys: object) -> str:
    if not isinstance(keys, str) or not keys.isprintable():
        return ""
    try:
        names = [
            each.key for each in Binding.make_bindings([("comma" if keys == "," else keys, "")])
        ]
    except (BindingError, InvalidBinding):
        return ""
    known = {key.value for key in Keys} | {key for each in KEYS.values() for key in each.split(",")}
    for typed, name in zip(keys.split(","), names, strict=False):
        *modifiers, key = name.split("+")
        if not (
            set(modifiers) <= set(_MODIFIERS)
            and (len(typed.strip()) < 2 or len(key) == 1 or key in known)
        ):
            return ""
    return ",".join(names)
