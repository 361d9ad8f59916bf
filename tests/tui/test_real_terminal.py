"""The program on a pseudo-terminal: what arrives as bytes, and what it leaves behind."""

import os
import select
import signal
import subprocess
import sys
import time
from contextlib import contextmanager, suppress

import pytest
from driving import kept_runs
from perceptron_tui.engine.storage.run_file import read_run
from perceptron_tui.tui.state.autosaving.drawing_autosave import Autosave

termios = pytest.importorskip("termios")

PROGRAM = "from perceptron_tui.tui.__main__ import main; main()"
PATIENCE = 30  # seconds, so that a hang fails


class Terminal:
    def __init__(self, source, preparation):
        self.ours, self.theirs = os.openpty()
        termios.tcsetwinsize(self.theirs, (45, 160))
        self.modes, self.output = termios.tcgetattr(self.theirs), b""
        self.process = subprocess.Popen(
            [sys.executable, "-c", f"{preparation}\n{PROGRAM}", source],
            **dict.fromkeys(("stdin", "stdout", "stderr"), self.theirs),
            env=os.environ | {"TERM": "xterm-256color", "COLUMNS": "160", "LINES": "45"},
            start_new_session=True,
        )

    def send(self, keys):
        os.write(self.ours, keys)

    def wait_until(self, condition):
        deadline = time.monotonic() + PATIENCE
        while not condition():
            assert time.monotonic() < deadline, self.output[-2000:]
            self.read(0.02)

    def read(self, seconds):
        is_ready = select.select([self.ours], [], [], seconds)[0]
        self.output += os.read(self.ours, 1 << 16) if is_ready else b""
        return is_ready

    def wait_for(self, text):
        self.wait_until(lambda: text in self.output)

    def end(self):
        self.wait_until(lambda: self.process.poll() is not None)
        while self.read(0):
            pass
        return self.process.returncode


@contextmanager
def running(source, preparation=""):
    terminal = Terminal(source, preparation)
    try:
        terminal.wait_for(b"s yet")
        yield terminal
    finally:
        terminal.process.kill()
        terminal.process.wait()
        for end in (terminal.ours, terminal.theirs):
            with suppress(OSError):
                os.close(end)


def add_a_point(terminal):
    terminal.send(b"3")
    terminal.wait_for(b"remove ")
    terminal.wait_until(lambda: not terminal.read(0.3))
    terminal.send(b" ")
    terminal.wait_until(kept_runs)


def kept_points():
    return [len(read_run(path).sources[0].added) for path in kept_runs()]


def ink_extent():
    picture = Autosave.latest()
    return None if picture is None else (picture.any(axis=1).sum(), picture.any(axis=0).sum())


def test_a_point_is_there_after_a_kill():
    with running("blobs") as terminal:
        add_a_point(terminal)
        terminal.process.kill()
    assert kept_points() == [1]


@pytest.mark.parametrize("name", ["SIGTERM", "SIGHUP"])
def test_a_signal_restores_the_terminal(name):
    with running("blobs") as terminal:
        add_a_point(terminal)
        terminal.process.send_signal(signal.Signals[name])
        assert terminal.end() == 128 + signal.Signals[name]
        assert termios.tcgetattr(terminal.theirs) == terminal.modes
    said = terminal.output
    for mode in (b"1049", b"1000", b"1003", b"1006", b"1004", b"2004"):
        assert said.rfind(b"\x1b[?%bl" % mode) > said.rfind(b"\x1b[?%bh" % mode)
    assert said.rfind(b"\x1b[?25h") > said.rfind(b"\x1b[?25l")
    assert (b"Traceback" in said, b"is kept" in said, kept_points()) == (False, True, [1])


def test_it_leaves_when_the_terminal_has_gone():
    with running("xor") as terminal:
        add_a_point(terminal)
        terminal.send(b"p")
        terminal.wait_for(b"updates/s")
        terminal.ours, gone = os.open(os.devnull, os.O_RDONLY), terminal.ours
        os.close(gone)
        assert terminal.process.wait(PATIENCE) == 128 + signal.SIGHUP
    assert kept_points() == [1]


def test_odd_bytes_are_neither_a_crash_nor_keys():
    # Each of these mouse reports holds a q, or bytes that would swallow the key after it.
    reports = b"\x1b[MC\xa0q" + b"\x1b[MCq\xe2" + b"\x1b[MC\xc3\xa9"
    with running("xor") as terminal:
        terminal.send(b"\x1b[9999999u")
        terminal.wait_until(lambda: not terminal.read(0.3))
        terminal.send(b"\xff\x80\xc3" + reports + b"n")
        terminal.wait_for(b"after epoch 0")
        terminal.send(b"q")
        assert terminal.end() == 0


@pytest.mark.parametrize(
    "stroke",
    [
        b"\x1b[?2048;2$y\x1b[48;45;160;900;1600t\x1b[<0;120;7M\x1b[<32;120;11M\x1b[<0;120;11m",
        b"\x1b[48;45;160;0;0t\x1b[<0;120;7M\x1b[<32;120;11M\x1b[<0;120;11m",
        b"\x1b[M \x98'\x1b[M@\x98+\x1b[M#\x98+",
    ],
    ids=["after an in-band resize", "of no pixels", "in old reports"],
)
def test_a_drag_draws_a_stroke(stroke):
    with running("eight") as terminal:
        terminal.wait_until(lambda: not terminal.read(0.3))
        terminal.send(stroke)
        terminal.wait_until(lambda: ink_extent() is not None and ink_extent()[0] > 1)
        assert ink_extent()[1] == 1
        assert b"\x1b[?1016h" not in terminal.output


def test_a_crash_in_reading_the_keys_does_not_exit_with_0():
    fault = "import perceptron_tui.tui.terminal as t; t.InputDecoder.text = None"
    with running("xor", fault) as terminal:
        terminal.send(b"n")
        assert terminal.end() == 1


# Textual's own driver keeps working, as it would after a release that renamed these things.
RENAMING = """
import inspect, sys
import textual._xterm_parser as parser, textual.drivers.linux_driver as driver
def rename(old, *modules):
    for module in modules:
        exec(inspect.getsource(module).replace(old, old + "_renamed"), vars(module))
"""


@pytest.mark.parametrize(
    "change",
    [
        "sys.modules[parser.__name__] = None",
        "rename('self._file', driver)",
        "rename('.tick', driver); P = parser.Parser; P.tick_renamed = P.tick; del P.tick",
    ],
    ids=["the parser's module", "the driver's attribute", "the parser's method"],
)
@pytest.mark.slow
def test_the_app_works_when_a_private_name_of_textual_has_gone(change):
    with running("xor", RENAMING + change) as terminal:
        terminal.send(b"n")
        terminal.wait_for(b"after epoch 0")
        terminal.send(b"q")
        assert terminal.end() == 0


def test_input_may_be_split_anywhere():
    from perceptron_tui.tui.terminal import InputDecoder

    sent = "é".encode() + b"\x1b[M\x22\xc3\xa9\x1b[M#\xc3\xa9M\x1b[A"
    for size in range(1, len(sent)):
        decoder = InputDecoder()
        text = "".join(decoder.text(sent[at : at + size]) for at in range(0, len(sent), size))
        assert text == "é\x1b[<2;163;137M\x1b[<2;163;137mM\x1b[A"
