"""The Textual app: its themes, its command palette, and the first screen."""

import gc
import sys
from collections.abc import Iterable, Mapping
from functools import partial
from typing import Any

from rich.console import RenderableType
from textual import events
from textual.app import App, SystemCommand
from textual.binding import Binding
from textual.driver import Driver
from textual.notifications import Notify
from textual.screen import Screen
from textual.theme import Theme

from ..data.text import printable
from ..data.user.home import preferences, remember
from ..engine.experiments import EXPERIMENTS
from ..engine.sources import Source
from ..engine.training.loading import load
from ..engine.training.run import Run
from .figures.palette import DARK, LIGHT
from .keymap import read_keymap
from .state.files.opening import ModelOnly, Opened, OpenedPicture
from .text.hints import KEYS, has_key, in_words, key_of, use_keys
from .workbench import Workbench


def _theme(name: str, colours: Mapping[str, str]) -> Theme:
    return Theme(
        name,
        dark=colours is DARK,
        primary=colours["accent"],
        accent=colours["accent"],
        success=colours["accent"],
        secondary=colours["negative"],
        warning=colours["positive"],
        error=colours["wrong"],
        foreground=colours["text"],
        background=colours["background"],
        surface=colours["background"],
        panel=colours["panel"],
        variables={
            "border-blurred": colours["faint"],
            "text-muted": colours["muted"],
            "block-cursor-foreground": colours["background"],
            "scrollbar": colours["muted"],
            "scrollbar-background": colours["panel"],
            "block-cursor-text-style": "bold",
        },
    )


def _is_keyless(binding: Binding) -> bool:
    return binding.id in KEYS and not has_key(binding.id or "")


def _favour_the_keys() -> None:
    """What the start has made is there for good; from now on, collect little and often."""
    gc.freeze()
    gc.set_threshold(10_000)
    sys.setswitchinterval(0.001)  # or a key would wait 5 ms each time that training has the turn


class PerceptronApp(App[None]):
    TITLE = "perceptron-tui"
    CSS_PATH = "app.tcss"

    def __init__(
        self, opened: Opened, source: Source, changes: Mapping[str, object] | None = None
    ) -> None:
        super().__init__()
        self.register_theme(_theme("dark", DARK))
        self.register_theme(_theme("light", LIGHT))
        # Assigning the theme would make Textual parse all the CSS twice before the first frame.
        self.set_reactive(App.theme, "light" if preferences().get("theme") == "light" else "dark")
        self.stylesheet.set_variables(self.get_css_variables())
        self._has_crashed = False
        keymap, self._keymap_faults = read_keymap()
        use_keys(keymap)
        self._own_keys = keymap
        self.animation_level = "none"
        self._opened, self._source, self._changes = opened, source, changes or {}

    def get_driver_class(self) -> type[Driver]:
        usual = super().get_driver_class()
        if sys.platform == "win32":
            return usual
        try:
            from .terminal import SturdyDriver
        except ImportError:  # it builds on private parts of Textual, which any release may move
            return usual
        return SturdyDriver if issubclass(SturdyDriver, usual) else usual

    def get_default_screen(self) -> Screen[None]:
        start = self._opened
        if not isinstance(start, Run | ModelOnly):
            start = Run(load("digits" if isinstance(start, OpenedPicture) else "eight"))
        self.bench = Workbench(start, self._source, self._present)
        return self.bench

    def _present(self, bench: Workbench) -> None:
        if not self._source.experiment:
            from .dialogs.files import present

            self.call_later(present, bench, self._opened, self._source, self._changes)
        if self._own_keys:
            self.set_keymap(self._own_keys)
        for fault in self._keymap_faults:
            self.notify(printable(fault), severity="error", timeout=20, markup=False)
        self.call_after_refresh(_favour_the_keys)
        del self._opened  # or the first run would stay in memory for good

    async def on_event(self, event: events.Event) -> None:
        is_drag = isinstance(event, events.MouseMove) and event.button
        if is_drag or isinstance(event, events.Key):
            self.bench.trainer.make_way()
        await super().on_event(event)

    def on_key(self, event: events.Key) -> None:
        """Characters are typed here, where bindings act too, so that a burst keeps its order."""
        canvas = self.bench.draw.pictures.canvas
        if self.focused is canvas and canvas.check_consume_key(event.key, event.character):
            event.prevent_default()
            canvas.type_text(event.character or "")

    def get_key_display(self, binding: Binding) -> str:
        return key_of("palette") if _is_keyless(binding) else super().get_key_display(binding)

    def _palette_entry(self, binding: Binding) -> tuple[str, str]:
        if _is_keyless(binding):
            return in_words(binding.id or "").capitalize(), binding.tooltip
        key = self.get_key_display(binding)
        return binding.description.capitalize(), f"{binding.tooltip} ({key})"

    def on_notify(self, event: Notify) -> None:
        """A notice that is repeated takes the place of the earlier one."""
        for earlier in list(self._notifications):
            if earlier.message == event.notification.message:
                del self._notifications[earlier]

    def get_system_commands(self, screen: Screen[Any]) -> Iterable[SystemCommand]:
        """Every key that applies where the focus is, and every experiment."""
        from .dialogs.files import open_source, savers
        from .dialogs.save import ask_where

        commands = {
            binding.action: SystemCommand(
                *self._palette_entry(binding), partial(self.run_action, binding.action, node)
            )
            for node, binding, _, _ in reversed(screen.active_bindings.values())
            if binding.tooltip and node is not self
        }
        yield from commands.values()
        for saver in savers(self.bench) if screen is self.bench else ():
            yield SystemCommand(
                f"Export: {saver.file_name}", saver.title, partial(ask_where, self, saver)
            )
        for name, each in EXPERIMENTS.items() if screen is self.bench else ():
            yield SystemCommand(
                f"Experiment: {name}", each.title, partial(open_source, self.bench, Source(name))
            )

    @property
    def kept_runs(self) -> list[str]:
        """What became of the user's work, to be said after the screen is gone."""
        return self.bench.trainer.autosave.report() if hasattr(self, "bench") else []

    @property
    def exit_code(self) -> int:
        """Textual's own is 0, or none at all, after some crashes."""
        return 1 if self._has_crashed or self.return_code is None else self.return_code

    def panic(self, *renderables: RenderableType) -> None:
        self._has_crashed = True
        super().panic(*renderables)

    def exit(
        self, result: None = None, return_code: int = 0, message: RenderableType | None = None
    ) -> None:
        super().exit(result, self.return_code or return_code, message)  # the first cause stands

    def action_switch_theme(self) -> None:
        self.theme = "light" if self.theme == "dark" else "dark"
        remember("theme", self.theme)

    def action_leave(self) -> None:
        """Textual takes a fifth of a second to let go of the terminal, so say that it is going."""
        self.bench.trainer.cancel("play", "step", "replace", "revise")
        self.bench.status.show_farewell()
        if self.bench.is_active:
            self.bench.status.call_after_refresh(self.exit)
        else:
            self.exit()

    def action_help_quit(self) -> None:
        """Ctrl-C leaves, as it does in a shell."""
        self.action_leave()

    async def action_quit(self) -> None:
        self.action_leave()
