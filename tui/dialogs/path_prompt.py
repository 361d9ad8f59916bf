"""Ask for a file or a folder: type a path, or walk to it."""

import os
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from itertools import islice
from pathlib import Path
from typing import Any, Generic, TypeVar

from textual import events
from textual.binding import Binding
from textual.content import Content
from textual.widget import Widget
from textual.widgets import Input, OptionList
from textual.widgets.option_list import Option

from ...data.errors import InputError
from ...data.text import printable
from ..state.files.dropped import unquoted
from ..text.lines import fitted, shared_start
from .dialog import Dialog, Remark

_MOST_LISTED, _MOST_SCANNED = 300, 20_000
_WIDTH = 72

Item = TypeVar("Item")


@dataclass(eq=False)
class Shortcuts(Generic[Item]):
    """Things to open that are not in this folder."""

    heading: str
    items: Sequence[Item]
    describe: Callable[[Item], tuple[str, str]]  # its line, and more for when it is highlighted
    shown: int = _MOST_LISTED  # until the user asks for more
    name_of: Callable[[Item], str] = lambda _: ""  # by which typing finds it


class _Entry(Option):
    """It holds a path as typed, a shortcut's item, or the shortcuts that are not all shown."""

    def __init__(self, text: str, value: Any, detail: str = "", name: str = "") -> None:
        super().__init__(Content(printable(text)))
        self.value, self.detail, self.name = value, detail, name


class _Entries(OptionList, can_focus=False):
    def on_click(self, event: events.Click) -> None:
        """Textual raises if typing has shortened the list since the clicked line was drawn."""
        if event.style.meta.get("option", 0) >= self.option_count:
            event.prevent_default()


def _heading(text: str) -> Option:
    return Option(Content.styled(text, "bold"), disabled=True)


def _options(shortcuts: Shortcuts[Any], typed: str) -> list[Option]:
    """List the first few or, once something is typed, those whose names begin with it."""
    options: list[Option] = []
    for item in shortcuts.items[: shortcuts.shown]:
        if (name := shortcuts.name_of(item)).startswith(typed.lower()):
            line, detail = shortcuts.describe(item)
            options.append(_Entry(fitted(printable(line), _WIDTH), item, detail, name))
    if (more := len(shortcuts.items) - shortcuts.shown) > 0 and not typed:
        options.append(_Entry(f"and {more:,} more…", shortcuts))
    return [_heading(shortcuts.heading), *options] if options else []


class PathPrompt(Dialog[Path | Item]):
    """One box takes both, since a set of pictures is a folder. `check` raises InputError."""

    AUTO_FOCUS = "Input"
    BINDINGS = [
        Binding("enter", "accept", "ok", priority=True),
        Binding("down", "browse(1)", "browse", priority=True, key_display="↑↓"),
        Binding("up", "browse(-1)", "browse back", priority=True, show=False),
        Binding("tab", "complete", "complete", priority=True),
    ]

    def __init__(
        self,
        title: str,
        start: str,
        check: Callable[[Path], object],
        shortcuts: Sequence[Shortcuts[Any]] = (),
        highlighted: Item | None = None,
    ) -> None:
        super().__init__(title)
        self._check, self._shortcuts, self._first_highlighted = check, shortcuts, highlighted
        self._input = Input(start, placeholder="a name or a path", compact=True)
        self._list = _Entries(compact=True)
        self._remark = Remark()
        self._paths: list[str] = []

    def body(self) -> Iterable[Widget]:
        return self._input, self._list, self._remark

    def on_mount(self) -> None:
        self._list_matches(self._input.value)
        if self._first_highlighted is not None:
            values = [getattr(option, "value", None) for option in self._list.options]
            is_it = [value is self._first_highlighted for value in values]
            self._list.highlighted = is_it.index(True)
            self._explain()

    def on_input_changed(self, event: Input.Changed) -> None:
        self._list_matches(event.value)

    def _list_matches(self, typed: str) -> None:
        folder, start = os.path.split(typed)
        try:
            with os.scandir(Path(folder).expanduser()) as entries:
                names = [
                    entry.name + os.sep * entry.is_dir()
                    for entry in islice(entries, _MOST_SCANNED)
                    if entry.name.lower().startswith(start.lower())
                    and (start or entry.name[0] != ".")
                ]
        except (OSError, RuntimeError, ValueError):
            names = []
        names = ([f"..{os.sep}"] if not start else []) + sorted(names, key=str.lower)[:_MOST_LISTED]
        self._paths = [typed[: len(typed) - len(start)] + name for name in names]
        above = [option for each in self._shortcuts for option in _options(each, typed)]
        above += [_heading("This folder")] if above and names else []
        self._list.set_options([*above, *map(_Entry, names, self._paths)])
        self._list.highlighted = None
        self._explain()

    @property
    def _highlighted(self) -> _Entry | None:
        return entry if isinstance(entry := self._list.highlighted_option, _Entry) else None

    def _explain(self) -> None:
        if self._highlighted and self._highlighted.detail:
            self._remark.say(self._highlighted.detail)
        elif self._input.value.endswith(os.sep):
            self._remark.say("Enter takes this folder.")
        else:
            self._remark.say(f"Paths start from {Path.cwd()}")

    def _put(self, path: str) -> None:
        # A name that would act on the terminal is opened without being shown in the box.
        if printable(path) != path:
            self._submit(path)
            return
        self._input.value, self._input.cursor_position = path, len(path)

    def _take(self, entry: _Entry) -> None:
        if isinstance(entry.value, str):
            (self._put if entry.value.endswith(os.sep) else self._submit)(entry.value)
        elif isinstance(entry.value, Shortcuts):
            at = self._list.options.index(entry)
            entry.value.shown += _MOST_LISTED
            self._list_matches("")
            self._list.highlighted = at
            self._explain()
        else:
            self.answer(entry.value)

    @property
    def _named(self) -> list[_Entry]:
        return [each for each in self._list.options if isinstance(each, _Entry) and each.name]

    def on_option_list_option_selected(self, event: OptionList.OptionSelected) -> None:
        if isinstance(event.option, _Entry) and event.option in self._list.options:
            self._take(event.option)

    def action_browse(self, step: int) -> None:
        (self._list.action_cursor_down if step > 0 else self._list.action_cursor_up)()
        self._explain()

    def action_complete(self) -> None:
        found = [*self._paths, *(entry.name for entry in self._named)]
        if entry := self._highlighted:
            found = [entry.value if isinstance(entry.value, str) else entry.name]
        shared = shared_start(found)
        if len(shared) >= len(self._input.value):
            self._put(shared)

    def action_accept(self) -> None:
        self.after_typing(self._accept)

    def _accept(self) -> None:
        """As on the command line, an experiment's name comes before a file's."""
        exact = (each for each in self._named if each.name == self._input.value.strip())
        if entry := self._highlighted or next(exact, None):
            self._take(entry)
        elif typed := unquoted(self._input.value):
            self._submit(typed)

    def _submit(self, typed: str) -> None:
        try:
            path = Path(typed).expanduser()
            self._check(path)
        except (InputError, OSError, RuntimeError, ValueError) as error:
            self._remark.say(str(error), is_error=True)
        else:
            self.answer(path)
