"""The strip that leads the guided tour. It is hidden until the tour is asked for."""

from typing import TYPE_CHECKING

from rich.segment import Segment
from textual import events

from ...data.user.home import preferences, remember
from ...engine.training.problem import load
from ...engine.training.run import Run
from ..figures.lines import Block, wrapped
from ..figures.palette import Palette
from ..widgets.figure import Figure
from .lessons import LESSONS
from .scene import CONDITIONS, Scene, task_text

if TYPE_CHECKING:
    from ..workbench import Workbench


class TourBar(Figure):
    def __init__(self, bench: "Workbench") -> None:
        super().__init__()
        self._bench, self.display = bench, False
        self.lesson: int | None = None
        self.task_number = self._end_button_at = 0
        self._is_set_up = False
        bench.train.offers_tour = not preferences().get("toured")

    def go(self, step: int) -> None:
        """To the next lesson; or, with 0 or after the last, out of the tour."""
        bench, following = self._bench, 0 if self.lesson is None else self.lesson + 1
        self.lesson = following if step and following < len(LESSONS) else None
        self.display, self.task_number, self._is_set_up = self.lesson is not None, 0, False
        if self.lesson is None:
            return
        bench.train.offers_tour = False
        remember("toured", True)
        number, lesson = self.lesson, LESSONS[self.lesson]

        def begin(_: Run) -> None:
            if self.lesson == number:
                self._is_set_up = True
                self._start_task(0)

        bench.trainer.replace(
            lambda progress: Run(load(lesson.experiment, lesson.settings, progress)),
            begin,
            keeps_previous=number == 0,
        )
        self.redraw()

    def _scene(self, has_seen_proof: bool = False) -> Scene:
        editor = self._bench.draw.pictures
        is_drawing = self.app.mouse_captured is editor.canvas
        return Scene(self._bench.snapshot, editor.readers, is_drawing, has_seen_proof)

    def check(self, has_seen_proof: bool = False) -> None:
        """Move on if the user has done what was asked."""
        if self.lesson is None or not self._is_set_up:
            return
        lesson, scene = LESSONS[self.lesson], self._scene(has_seen_proof)
        if scene.snapshot.problem.source.name != lesson.experiment:
            self.go(0)  # the user has gone their own way
            return
        while (until := lesson.tasks[self.task_number].until) and CONDITIONS[until](scene):
            self._start_task(self.task_number + 1)
        self.redraw()

    def _start_task(self, number: int) -> None:
        assert self.lesson is not None
        self.task_number = number
        self._bench.action_pane(LESSONS[self.lesson].tasks[number].pane)
        self.redraw()

    def paint(self, p: Palette, width: int, height: int) -> Block:
        if self.lesson is None:
            return []
        lesson, is_last = LESSONS[self.lesson], self.lesson == len(LESSONS) - 1
        is_done = self.task_number == len(lesson.tasks) - 1
        title = [
            Segment(f" Tour {self.lesson + 1}/{len(LESSONS)}: {lesson.title} ", p.chosen),
            Segment("  g", p.key),
            Segment(
                " finish" if is_last else " next lesson" if is_done else " skip",
                p.strong if is_done else p.muted,
            ),
            Segment("  G", p.key),
            Segment(" end tour", p.muted),
        ]
        self._end_button_at = sum(segment.cell_length for segment in title[:3]) + 1
        if not self._is_set_up:
            return [title]
        text = task_text(lesson, lesson.tasks[self.task_number], self._scene())
        return [title, *wrapped(text, width, p.text)]

    def on_click(self, event: events.Click) -> None:
        x, y = event.get_content_offset_capture(self)
        if y == 0 and self._end_button_at - 16 <= x < self._end_button_at + 12:
            self.go(int(x < self._end_button_at))
