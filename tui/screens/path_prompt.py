"""Ask for a file or a folder: type a path, or walk to it."""

import os
from collections.abc import Callable, Iterable
from itertools import islice
from pathlib import Path

from textual.binding import Binding
from textual.content import Content
from textual.widget import Widget
from textual.widgets import Input, OptionList
from textual.widgets.option_list import Option

from ...data.errors import InputError
from ...data.text import printable
from .dialog import Dialog, Remark

_MOST_LISTED, _MOST_SCANNED = 300, 20_000


class PathPrompt(Dialog[Path]):
    """One box takes both, since a set of pictures is a folder. `check` raises InputError."""

    AUTO_FOCUS = "Input"
    BINDINGS = [
        Binding("enter", "accept", "ok", priority=True),
        Binding("down", "browse(1)", "browse", priority=True, key_display="↑↓"),
        Binding("up", "browse(-1)", "browse back", priority=True, show=False),
        Binding("tab", "complete", "complete", priority=True),
    ]

    def __init__(self, title: str, start: str, check: Callable[[Path], object]) -> None:
        super().__init__(title)
        self._check = check
        self._input = Input(start, placeholder="a path", compact=True)
        self._list = OptionList(compact=True)
        self._list.can_focus = False
        self._remark = Remark()
        self._paths: list[str] = []

    def body(self) -> Iterable[Widget]:
        return self._input, self._list, self._remark

    def on_mount(self) -> None:
        self._list_matches(self._input.value)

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
        self._list.set_options(
            Option(Content(printable(name)), path)
            for name, path in zip(names, self._paths, strict=True)
        )
        self._list.highlighted = None
        is_folder = typed.endswith(os.sep)
        self._remark.say(
            "Enter takes this folder." if is_folder else f"Paths start from {Path.cwd()}"
        )

    def _put(self, path: str) -> None:
        # A name that would act on the terminal is opened without being shown in the box.
        if printable(path) != path:
            self._submit(path)
            return
        self._input.value, self._input.cursor_position = path, len(path)

    def _take(self, path: str) -> None:
        (self._put if path.endswith(os.sep) else self._submit)(path)

    def on_option_list_option_selected(self, event: OptionList.OptionSelected) -> None:
        self._take(event.option_id or "")

    def action_browse(self, step: int) -> None:
        (self._list.action_cursor_down if step > 0 else self._list.action_cursor_up)()

    def action_complete(self) -> None:
        at = self._list.highlighted
        found = [self._paths[at]] if at is not None else self._paths
        shared = os.path.commonprefix(found)  # noqa: RUF071 - completion goes letter by letter
        if len(shared) >= len(self._input.value):
            self._put(shared)

    def action_accept(self) -> None:
        self.after_typing(self._accept)

    def _accept(self) -> None:
        if self._list.highlighted is not None:
            self._take(self._paths[self._list.highlighted])
        elif typed := self._input.value.strip().strip("'\""):  # a dropped file comes quoted
            self._submit(typed)

    def _submit(self, typed: str) -> None:
        try:
            path = Path(typed).expanduser()
            self._check(path)
        except (InputError, OSError, RuntimeError, ValueError) as error:
            self._remark.say(str(error), is_error=True)
        else:
            self.answer(path)
