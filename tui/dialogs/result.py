"""A dialog that works something out off the screen's thread. Closing it cancels the work."""

import threading
import time
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass

from textual.containers import VerticalScroll
from textual.content import Content
from textual.message import Message
from textual.widget import Widget
from textual.widgets import Static

from ...data.errors import InputError
from ...data.progress import Cancelled, Progress
from ..figures.bars import progress_text
from ..keys import bind
from ..state.training.trainer import Working
from ..text.document import Heading
from ..text.tables import Table
from ..text.wording import NO_MEMORY
from ..widgets.figure import Figure, Painter
from .dialog import Dialog, shown
from .save import Saver, ask_which


@dataclass(frozen=True)
class Illustration:
    painter: Painter
    height: int


_Part = str | Heading | Table | Illustration
Parts = Sequence[_Part]


class ResultDialog(Dialog[bool]):
    """Gives True if the result was shown."""

    BINDINGS = [bind("save", "save", "save", show=True)]

    class Ready(Message):
        def __init__(self, result: Parts | Exception) -> None:
            super().__init__()
            self.result = result

    def __init__(self, title: str, work: Callable[[Progress], Parts], warning: str = "") -> None:
        super().__init__(title)
        self._warning = warning
        self._work, self._is_closed = work, threading.Event()
        self._status = Static("Working…")
        self._page = VerticalScroll(self._status)
        self._started = self._reported = time.monotonic()
        self.is_ready = False
        self.savers: Sequence[Saver] = ()

    def body(self) -> Iterable[Widget]:
        return [self._page]

    def on_mount(self) -> None:
        threading.Thread(target=self._run, daemon=True).start()

    def on_unmount(self) -> None:
        self._is_closed.set()

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool:
        return action != "save" or bool(self.savers)

    def action_save(self) -> None:
        ask_which(self.app, self.savers)

    def action_close(self) -> None:
        self.answer(self.is_ready)

    def _run(self) -> None:
        try:
            self.post_message(self.Ready(self._work(self._report)))
        except Cancelled:
            pass
        except MemoryError:
            self.post_message(self.Ready(InputError(NO_MEMORY)))
        except Exception as error:
            self.post_message(self.Ready(error))

    def _report(self, task: str, done: int, total: int) -> None:
        if self._is_closed.is_set():
            raise Cancelled
        if time.monotonic() - self._reported > 0.1:
            self._reported = time.monotonic()
            self.post_message(Working(task, done / total if total else None))

    def on_working(self, message: Working) -> None:
        message.stop()
        seconds = time.monotonic() - self._started
        self._status.update(
            Content(
                f"{progress_text(message.task, message.share)}  {seconds:.0f} s\n{self._warning}"
            )
        )

    async def on_result_dialog_ready(self, message: Ready) -> None:
        if isinstance(message.result, InputError):
            self._status.update(Content(str(message.result)))
            self._status.add_class("-error")
        elif isinstance(message.result, Exception):
            raise message.result
        else:
            self._status.display = False
            await self._page.mount_all(map(_widget, message.result))
        self.is_ready = True
        self.refresh_bindings()


def _widget(part: _Part) -> Widget:
    if isinstance(part, Heading):
        return shown(part.text, "heading")
    if not isinstance(part, Illustration):
        return shown(part)
    figure = Figure(part.painter)
    figure.styles.height = part.height
    return figure
