"""The real app in a pseudo-terminal: its start, its answer to input, its memory. Linux only."""

import fcntl
import os
import select
import statistics
import struct
import subprocess
import sys
import tempfile
import termios
import time
from contextlib import suppress
from pathlib import Path

from measure import FASHION, heading, ms, race, row, skipped

PROGRAM = str(Path(sys.executable).with_name("perceptron-tui"))
MINIMAL = """
import numpy
from textual.app import App
from textual.widgets import Static
class Minimal(App):
    def compose(self):
        yield Static("first frame")
Minimal().run()
"""
SCIKIT_LEARN = """
import sys
import numpy as np
from sklearn.linear_model import Perceptron
data = np.load(sys.argv[1])
x, y = data["x"], data["y"]
model = Perceptron(eta0=0.1)
for epoch in range(15):
    model.partial_fit(x[:215], y[:215], classes=[0, 1])
    print(epoch, model.score(x[:215], y[:215]), model.score(x[215:1215], y[215:1215]))
print(model.score(x[1215:], y[1215:]))
"""


class Terminal:
    """A program on a 160 x 45 pseudo-terminal."""

    is_training = False

    def __init__(self, *command):
        self._home = tempfile.TemporaryDirectory()
        self._ours, theirs = os.openpty()
        fcntl.ioctl(theirs, termios.TIOCSWINSZ, struct.pack("HHHH", 45, 160, 0, 0))
        settings = {
            "PERCEPTRON_TUI_HOME": self._home.name,
            "TERM": "xterm-256color",
            "COLORTERM": "truecolor",
        }
        inherited = {
            name: value for name, value in os.environ.items() if name not in ("COLUMNS", "LINES")
        }
        self.process = subprocess.Popen(
            command, stdin=theirs, stdout=theirs, stderr=theirs, env=inherited | settings
        )
        os.close(theirs)

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self.process.kill()
        self.process.wait()
        os.close(self._ours)
        self._home.cleanup()

    def read(self, seconds):
        return (
            os.read(self._ours, 1 << 20) if select.select([self._ours], [], [], seconds)[0] else b""
        )

    def wait_for(self, *texts, patience=120):
        """Until one of the texts has been written, and then to the end of that frame."""
        seen, deadline = b"", time.perf_counter() + patience
        while not any(text.encode() in seen for text in texts):
            seen = seen[-200:] + self.read(0.5)
            if time.perf_counter() > deadline:
                raise TimeoutError(texts)
        with suppress(OSError):  # the program may have ended
            while self.read(0):
                pass

    def drain(self, seconds):
        deadline = time.perf_counter() + seconds
        while (left := deadline - time.perf_counter()) > 0:
            self.read(left)

    def send(self, keys):
        os.write(self._ours, keys.encode())

    def answer_time(self, keys, *texts):
        """From the keys to the last output they cause; while it trains, to a text."""
        started = time.perf_counter()
        self.send(keys)
        self.wait_for(*texts, patience=10)
        ended = time.perf_counter()
        while not self.is_training and self.read(0.05):
            ended = time.perf_counter()
        self.drain(0.04 * self.is_training)
        return ended - started

    def status(self, field):
        lines = Path(f"/proc/{self.process.pid}/status").read_text().splitlines()
        return next(int(line.split()[1]) for line in lines if line.startswith(field)) / 1000

    def cpu_seconds(self):
        fields = Path(f"/proc/{self.process.pid}/stat").read_text().split()
        return (int(fields[13]) + int(fields[14])) / os.sysconf("SC_CLK_TCK")


def first_frame(text, *command):
    with Terminal(*command) as terminal:
        terminal.wait_for(text)


def whole_processes():
    import numpy as np
    from perceptron_tui.data.digits.sets import eights

    heading("Starting", "what", "ours", "peer", "ratio")
    with tempfile.TemporaryDirectory() as folder:
        np.savez(
            f"{folder}/eight", x=(eights().values >= 192).astype(np.float32), y=eights().labels
        )
        (ours, theirs), _ = race(
            lambda: subprocess.run([PROGRAM, "train", "eight"], capture_output=True, check=True),
            lambda: subprocess.run(
                [sys.executable, "-c", SCIKIT_LEARN, f"{folder}/eight.npz"],
                capture_output=True,
                check=True,
            ),
            least=7,
        )
    row(
        "`train eight`, against a scikit-learn script",
        ms(ours),
        ms(theirs),
        f"{theirs / ours:.2f}x faster",
    )
    (ours, theirs), _ = race(
        lambda: first_frame("answer", PROGRAM),
        lambda: first_frame("first frame", sys.executable, "-c", MINIMAL),
        least=9,
    )
    row(
        "launch to a frame with data, against a minimal Textual app",
        ms(ours),
        ms(theirs),
        f"{ours / theirs:.2f}x as long",
    )


def latency(what, times):
    worst = statistics.quantiles(times, n=20, method="inclusive")[-1]
    row(
        what,
        ms(statistics.median(times)),
        ms(worst),
    )


def stepping(terminal, epochs, presses=60):
    """Back and forth, so that every press has an epoch's work behind it."""
    times = []
    for press in range(presses):
        key, epochs = ("n", epochs + 1) if press % 20 >= 10 else ("N", epochs - 1)
        times.append(terminal.answer_time(key, f"after epoch {epochs - 1:,} "))
    return times


def drawing(terminal):
    """A spiral of mouse moves on the canvas, each of which changes the scores."""
    cells = (
        [(3, c) for c in range(5, 25)]
        + [(r, 24) for r in range(4, 18)]
        + [(17, c) for c in range(23, 2, -1)]
    )
    places = [f"{100 + 2 * column};{4 + row}M" for row, column in cells]
    terminal.answer_time(f"\x1b[<0;{places[0]}", "<>")
    times = [terminal.answer_time(f"\x1b[<32;{place}", "<>") for place in places[1:]]
    terminal.send(f"\x1b[<0;{places[-1][:-1]}m")
    return times


def typing(terminal):
    """An outlined 8, key by key, each of which moves the cursor."""
    terminal.send("3cW")
    terminal.drain(1)
    art = "  ___\r ( _ )\r / _ \\\r| (_) |\r \\___/"
    return [terminal.answer_time(key, "\x1b[") for key in art]


def started(*arguments):
    terminal = Terminal(PROGRAM, *arguments)
    terminal.wait_for("untrained")
    terminal.drain(0.7)
    return terminal


def main():
    whole_processes()
    heading(
        "From a key or the mouse to the repaint, at 160 x 45",
        "while",
        "median",
        "95th percentile",
    )
    for name, limit in (("eight", 15), ("digits", 12), ("moons", 100)):
        with started(name, "--epochs", str(limit)) as terminal:
            for epoch in range(11):
                terminal.answer_time("n", f"after epoch {epoch} ")
            if name == "digits":  # an epoch of it is work, not repainting
                times = [terminal.answer_time("s", f"({sample + 1}/") for sample in range(40)]
                latency("stepping digits by sample", times)
            else:
                latency(f"stepping {name} by epoch", stepping(terminal, 11))
            if name != "moons":
                latency(f"drawing in {name}", drawing(terminal))
                latency(f"typing in {name}", typing(terminal))
    with started("parity", "--epochs", "10000") as terminal:
        terminal.send("f")
        terminal.wait_for("no epochs left")
        latency("stepping with 10,000 epochs in the table", stepping(terminal, 10000))
    memory = training_fashion() if FASHION.is_dir() else skipped("Fashion-MNIST", FASHION)

    heading("Memory and idling", "what", "measured")
    with started() as terminal:
        before = terminal.cpu_seconds()
        terminal.drain(3)
        row("CPU when idle", f"{(terminal.cpu_seconds() - before) / 3:.1%}")
    if memory:
        peak, early, late = memory
        row(
            "peak memory, 70,000 pictures in the app",
            f"{peak:.0f} MB",
        )
        row(
            "memory after 150 and after 300 epochs of them",
            f"{early:.0f} MB, {late:.0f} MB",
        )


def training_fashion():
    with started(str(FASHION), "--epochs", "100000") as terminal:
        terminal.send("\r")
        terminal.drain(0.5)
        terminal.send("1f")
        terminal.is_training = True
        times = [
            terminal.answer_time("w", "of 70,000" if press % 2 == 0 else "Data: 70,000 ")
            for press in range(60)
        ]
        latency("filtering 70,000 pictures as they train", times)
        latency("drawing as they train", drawing(terminal))
        pauses = []
        for _ in range(10):
            pauses.append(terminal.answer_time("p", "paused"))
            terminal.send("f")
            terminal.drain(0.33)
        latency("pausing them", pauses)
        terminal.send("r")
        terminal.wait_for("untrained")
        terminal.send("f")
        terminal.wait_for(*(f"after epoch {epoch} " for epoch in range(150, 160)))
        early = terminal.status("VmRSS")
        terminal.wait_for(*(f"after epoch {epoch} " for epoch in range(300, 310)))
        memory = terminal.status("VmHWM"), early, terminal.status("VmRSS")
        asked = time.perf_counter()
        terminal.send("q")
        for what, text in (
            ("quitting, to the answer on screen", "Leaving"),
            ("quitting, to the shell's screen", "\x1b[?1049l"),
        ):
            terminal.wait_for(text)
            latency(what, [time.perf_counter() - asked] * 2)
        return memory
