"""Using the app in tests as a person does: keys, the mouse, and the screen's text."""

import asyncio
import re
from contextlib import asynccontextmanager, nullcontext
from unittest.mock import patch

from perceptron_tui.data.user.home import files_in, runs_folder
from perceptron_tui.engine import Source
from perceptron_tui.tui.app import PerceptronApp
from perceptron_tui.tui.state.files.opening import open_anything
from perceptron_tui.tui.text.hints import keys_of
from textual import events
from textual._compositor import Compositor
from textual.geometry import Region
from textual.keys import _character_to_key

WIDE, SMALL = (160, 45), (80, 24)


def key_for(action):
    """What `press` takes to run an action by its name, even one that only the palette offers."""
    return keys_of(action).split(",")[0]


class Mail:
    """Counts the messages that the app has handled, but for the pilot's own."""

    def __init__(self):
        self.count = 0

    def __call__(self, message):
        self.count += not isinstance(message, events.Callback)


class User:
    def __init__(self, pilot, mail):
        self.pilot, self.app, self.bench, self._mail = pilot, pilot.app, pilot.app.bench, mail

    def send(self, *keys):
        """Keys in one burst, as from a held key or a fast typist."""
        for key in keys:
            character = key if len(key) == 1 else " " if key == "space" else None
            name = _character_to_key(key) if len(key) == 1 else key
            self.app.post_message(events.Key(name, character))

    @property
    def _is_waiting(self):
        is_ready = self.bench.trainer.is_idle and getattr(self.app.screen, "is_ready", True)
        return not (is_ready and all(worker.is_finished for worker in self.app.workers))

    async def _finds_it_still(self):
        """Whether every widget can empty its queue with nothing happening meanwhile."""
        was_waiting, before = self._is_waiting, self._mail.count
        await self.pilot.pause(0)
        await self._let_messages_travel()
        return not (was_waiting or self._is_waiting) and self._mail.count == before

    async def _let_messages_travel(self):
        before = None
        while before != self._mail.count:
            before = self._mail.count
            for _ in range(3):  # a message needs a few turns of the loop to reach its handler
                await asyncio.sleep(0)

    async def settle(self):
        """However slow the machine is, all that a key set off has ended."""
        await self._let_messages_travel()
        while not await self._finds_it_still():
            while self._is_waiting:
                await asyncio.sleep(0.001)

    async def deliver(self):
        """The screen has done its part, though the trainer may still be at work."""
        before = None
        while before != self._mail.count:
            before = self._mail.count
            await self.pilot.pause(0)
            await self._let_messages_travel()

    async def until(self, condition):
        """For what goes on by itself, such as play or the writing of a file."""
        while not condition():
            await self.pilot.pause(0.005)

    async def press(self, *keys):
        for key in keys:
            self.send(key)
            await self.settle()

    async def type(self, text):
        """Replace what is in the focused box."""
        await self.press("end", "ctrl+u")
        self.send(*text)
        await self.settle()

    async def fill(self, **values):
        for name, text in values.items():
            self.app.screen.set_focus(self.app.screen.controls[name])
            await self.type(str(text))
        await self.press("enter")

    async def paste(self, text):
        self.app.post_message(events.Paste(text))
        await self.settle()

    def mouse(self, kind, x, y, button=1):
        self.app.post_message(kind(None, x, y, 0, 0, button, False, False, False, x, y))

    async def drag(self, *places, button=1):
        self.mouse(events.MouseDown, *places[0], button)
        await self.settle()
        for place in places[1:]:
            self.mouse(events.MouseMove, *place, button)
        self.mouse(events.MouseUp, *places[-1], button)
        await self.settle()

    async def click(self, text):
        y, line = next((y, line) for y, line in enumerate(self.lines) if text in line)
        await self.drag((line.index(text), y))

    @property
    def lines(self):
        return [strip.text for strip in self.app.screen._compositor.render_strips()]

    def text(self, widget=None):
        """What is on the screen, or in one widget, with the line breaks taken out."""
        lines = self.lines
        if widget is not None:
            lines = [strip.text for strip in widget.render_lines(Region(0, 0, *widget.outer_size))]
        return re.sub(r"[\s│]+", " ", " ".join(lines))

    @property
    def notice(self):
        return " ".join(each.message for each in self.app._notifications)

    @property
    def story(self):
        return self.text(self.bench.query_one("#story"))

    @property
    def picture(self):
        return self.bench.draw.pictures.drawing.sheet

    def pixel(self, row, column):
        editor = self.bench.draw.pictures
        region = editor.canvas.region
        cells = max(region.width // editor.drawing.sheet.shape[1], 1)
        return region.x + cells * column, region.y + row


def kept_runs():
    return files_in(runs_folder(), "*.json")


def make_app(source="eight", **changes):
    source = Source(str(source))
    return PerceptronApp(open_anything(source, changes), source, changes)


@asynccontextmanager
async def opened(source="eight", size=WIDE, paints_each_frame=False, **changes):
    """Frames that nobody reads take half of a test's time, so by default they are left out."""
    app, mail = make_app(source, **changes), Mail()
    skipping = patch.object(Compositor, "render_update", lambda *_, **__: None)
    with nullcontext() if paints_each_frame else skipping:
        # If the app has crashed, a test would wait for it for ever.
        async with app.run_test(size=size, message_hook=mail) as pilot, asyncio.timeout(60):
            user = User(pilot, mail)
            await user.settle()
            yield user
