"""The strip that leads the guided tour. It is hidden until the tour is asked for."""

from rich.segment import Segment
from textual import events

from ..figures.palette import Palette
from ..text.hints import hint, key_of
from ..text.lines import Block, wrapped
from ..widgets.figure import Figure
from .lessons import LESSONS, MORE_LESSONS, TOUR, Lesson
from .scene import CONDITIONS, Scene, task_text


class TourBar(Figure):
    def __init__(self) -> None:
        super().__init__()
        self.display = False
        self.lesson: int | None = None
        self.task_number = self._end_button_at = 0
        self._scene: Scene | None = None  # once the lesson's run has been set up

    def go(self, step: int) -> Lesson | None:
        """To the next lesson; or, with 0 or after the last, out of the tour."""
        following = 0 if self.lesson is None else self.lesson + 1
        self.lesson = following if step and following < len(LESSONS) else None
        self.display, self.task_number, self._scene = self.lesson is not None, 0, None
        self.redraw()
        return None if self.lesson is None else LESSONS[self.lesson]

    def follow(self, scene: Scene, set_up: Lesson | None = None) -> int | None:
        """Move on if the user has done what was asked. Gives a new task's pane."""
        if self.lesson is None or not (self._scene or set_up is LESSONS[self.lesson]):
            return None
        lesson, before = LESSONS[self.lesson], self._scene and self.task_number
        if scene.snapshot.problem.source.name != lesson.experiment:
            self.go(0)  # the user has gone their own way
            return None
        self._scene = scene
        while (until := lesson.tasks[self.task_number].until) and CONDITIONS[until](scene):
            self.task_number += 1
        self.redraw()
        return None if self.task_number == before else lesson.tasks[self.task_number].pane

    @property
    def words(self) -> str:
        """With its keys still by name."""
        if self.lesson is None or not self._scene:
            return ""
        lesson = LESSONS[self.lesson]
        return task_text(lesson, lesson.tasks[self.task_number], self._scene)

    def paint(self, p: Palette, width: int, height: int) -> Block:
        if self.lesson is None:
            return []
        lesson, is_last = LESSONS[self.lesson], self.lesson == len(LESSONS) - 1
        is_done = self.task_number == len(lesson.tasks) - 1
        place = f"Tour {self.lesson + 1}/{len(TOUR)}"
        if lesson in MORE_LESSONS:
            place = f"More {MORE_LESSONS.index(lesson) + 1}/{len(MORE_LESSONS)}"
        onward = " more lessons" if lesson is TOUR[-1] else " next lesson" if is_done else " skip"
        title = [
            Segment(f" {place}: {lesson.title} ", p.chosen),
            Segment(f"  {key_of('tour')}", p.key),
            Segment(
                " finish" if is_last else onward,
                p.strong if is_done else p.muted,
            ),
            Segment(f"  {key_of('end-tour')}", p.key),
            Segment(" end tour", p.muted),
        ]
        self._end_button_at = sum(segment.cell_length for segment in title[:3]) + 1
        if not self._scene:
            return [title]
        return [title, *wrapped(hint(self.words), width, p.text)]

    async def on_click(self, event: events.Click) -> None:
        x, y = event.get_content_offset_capture(self)
        if y == 0 and self._end_button_at - 16 <= x < self._end_button_at + 12:
            await self.run_action(f"screen.tour({int(x < self._end_button_at)})")
