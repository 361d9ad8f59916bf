"""Textual's driver for Linux and macOS, made to outlast odd bytes, signals and a lost terminal."""

import asyncio
import os
import re
import select
import signal
from codecs import getincrementaldecoder
from collections.abc import Callable, Iterable
from operator import attrgetter
from typing import Any, TextIO, cast

from textual._xterm_parser import XTermParser
from textual.app import App
from textual.drivers.linux_driver import LinuxDriver
from textual.message import Message
from textual.messages import InBandWindowResize

_CSI = b"\x1b["
# After CSI M come three raw bytes: the button, the column and the row, each plus 32.
_X10_REPORT = re.compile(rb"(?<=\x1b\[)M(.{0,3})", re.DOTALL)
_X10_RELEASE, _MOTION_OR_WHEEL = 3, 32 | 64
# Textual promises none of these.
_DRIVER_PARTS = "_app", "_file", "_loop", "exit_event", "fileno", "run_input_thread"
_PARSER_PARTS = "feed", "tick", "mouse_pixels"


class InputDecoder:
    """Bytes as text, with old mouse reports in the SGR form, which is the one Textual reads."""

    def __init__(self) -> None:
        self._decode = getincrementaldecoder("utf-8")(errors="ignore").decode
        self._passed = self._held = b""  # a report may be split between two reads
        self._button = 0

    def text(self, received: bytes) -> str:
        joined, self._held = self._passed + self._held + received, b""
        translated = _X10_REPORT.sub(self._as_sgr, joined)
        fresh, self._passed = translated[len(self._passed) :], translated[-len(_CSI) :]
        return self._decode(fresh)

    def _as_sgr(self, report: re.Match[bytes]) -> bytes:
        if len(report[1]) < 3:
            self._held = report[0]
            return b""
        code, column, row = (byte - 32 for byte in report[1])
        if not code & _MOTION_OR_WHEEL:
            if code & 3 == _X10_RELEASE:  # it does not say of which button
                return b"<%d;%d;%dm" % (self._button, column, row)
            self._button = code
        return b"<%d;%d;%dM" % (code, column, row)


class _Output:
    """Textual's writing thread dies of an error, and the app would then wait for it for ever."""

    def __init__(self, file: TextIO, when_lost: Callable[[], None]) -> None:
        self._file, self._when_lost, self.fileno = file, when_lost, file.fileno

    def write(self, text: str) -> None:
        self._attempt(lambda: self._file.write(text))

    def flush(self) -> None:
        self._attempt(self._file.flush)

    def _attempt(self, action: Callable[[], object]) -> None:
        try:
            action()
        except OSError:
            self._when_lost()


class SturdyDriver(LinuxDriver):
    def __new__(cls, app: App[Any], **options: Any) -> LinuxDriver:
        """Give Textual's own driver instead, if a part that this one builds on has gone."""
        stock = LinuxDriver(app, **options)
        try:
            attrgetter(*_DRIVER_PARTS)(stock)
            attrgetter(*_PARSER_PARTS)(XTermParser())
        except (AttributeError, TypeError):
            return stock
        return super().__new__(cls)

    def __init__(self, app: App[Any], **options: Any) -> None:
        super().__init__(app, **options)
        self._file = _Output(cast(TextIO, self._file), self._hang_up)
        for number in (signal.SIGHUP, signal.SIGINT, signal.SIGTERM):
            asyncio.get_running_loop().add_signal_handler(number, self._leave, number)

    def _leave(self, signal_number: int) -> None:
        self._app.exit(return_code=128 + signal_number)

    def _hang_up(self) -> None:
        """The terminal has gone. What is still to be said goes nowhere, and raises nothing."""
        with open(os.devnull, "wb") as nowhere:  # noqa: PTH123
            for stream in (1, 2):
                os.dup2(nowhere.fileno(), stream)
        self._loop.call_soon_threadsafe(self._leave, signal.SIGHUP)

    def run_input_thread(self) -> None:
        decoder, parser = InputDecoder(), XTermParser()
        while not self.exit_event.is_set():
            if select.select([self.fileno], [], [], 0.1)[0]:
                if not (received := self._read()):
                    self._hang_up()
                    return
                try:
                    if text := decoder.text(received):  # to the parser, no text is the end
                        self._pass_on(parser.feed(text), parser)
                except (ValueError, OverflowError):  # a key code that is no character
                    parser = XTermParser()
            self._pass_on(parser.tick(), parser)

    def _read(self) -> bytes:
        try:
            return os.read(self.fileno, 4096)
        except OSError:
            return b""

    def _pass_on(self, messages: Iterable[Message], parser: XTermParser) -> None:
        # Textual takes a terminal that reports its size to report the mouse in pixels too, which
        # not all do. Cells are all that the app needs, so it never asks for pixels or expects them.
        for message in messages:
            parser.mouse_pixels = False
            if not isinstance(message, InBandWindowResize):
                self.process_message(message)
