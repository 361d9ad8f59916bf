"""Using the app in tests as a person does: keys, the mouse, and the screen's text."""

import asyncio
import re
from contextlib import asynccontextmanager

from perceptron_tui.engine import Source
from perceptron_tui.tui.app import PerceptronApp
from perceptron_tui.tui.state.opening import open_anything
from textual import events
from textual.geometry import Region
from textual.keys import _character_to_key

WIDE, SMALL = (160, 45), (80, 24)


class User:
    def __init__(self, pilot):
        self.pilot, self.app, self.bench = pilot, pilot.app, pilot.app.bench

    def send(self, *keys):
        """Keys in one burst, as from a held key or a fast typist."""
        for key in keys:
            character = key if len(key) == 1 else " " if key == "space" else None
            name = _character_to_key(key) if len(key) == 1 else key
            self.app.post_message(events.Key(name, character))

    async def settle(self):
        for _ in range(2):
            await self.pilot.pause(0)
            while not (self.bench.trainer.is_idle and getattr(self.app.screen, "is_ready", True)):
                await asyncio.sleep(0.002)
            while any(not worker.is_finished for worker in self.app.workers):
                await asyncio.sleep(0.002)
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
        return self.bench.draw.pictures.drawing.picture

    def pixel(self, row, column):
        region = self.bench.draw.pictures.canvas.region
        return region.x + 2 * column, region.y + row


def make_app(source="eight", **changes):
    source = Source(str(source))
    return PerceptronApp(open_anything(source, changes), source, changes)


@asynccontextmanager
async def opened(source="eight", size=WIDE, **changes):
    # If the app has crashed, a test would wait for it for ever.
    async with make_app(source, **changes).run_test(size=size) as pilot, asyncio.timeout(60):
        user = User(pilot)
        await user.settle()
        yield user
