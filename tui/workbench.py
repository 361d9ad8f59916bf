"""The main screen. It carries messages between the panes and the trainer."""

import asyncio
import math
from collections.abc import Callable
from dataclasses import replace

from textual import events
from textual.message import Message

from ..data.dataset import Picture
from ..data.errors import InputError
from ..data.progress import Cancelled
from ..data.text import printable
from ..data.user.home import preferences, remember
from ..data.user.sheet import Sheet
from ..engine.sources import Source
from ..engine.training.loading import load
from ..engine.training.run import Run
from ..engine.training.snapshot import Snapshot
from .figures.proof import can_draw_proof
from .keys import RUN_KEYS, SCREEN_KEYS
from .layout import Layout
from .state.autosaving.drawing_autosave import EarlierDrawing
from .state.editing.samples import Labelled, SamplesChanged
from .state.files.dropped import dropped_file
from .state.training import jobs, moves
from .state.training.session import REPLACED, Ticket
from .state.training.teaching import teach_run
from .state.training.trainer import Finished, Moved, Trainer, Working
from .text.hints import hint, key_of, names_in
from .text.wording import NO_MEMORY
from .tour.lessons import Lesson
from .tour.scene import Scene
from .widgets.epoch_list import EpochList
from .widgets.model_view import ModelView
from .widgets.sample_list import Filter
from .widgets.status_bar import Status
from .widgets.step_list import StepList


class Workbench(Layout):
    BINDINGS = [*RUN_KEYS, *SCREEN_KEYS]

    def __init__(
        self, start: Run | Snapshot, source: Source, when_ready: Callable[["Workbench"], None]
    ) -> None:
        super().__init__(start.snapshot() if isinstance(start, Run) else start)
        self.trainer = Trainer(start if isinstance(start, Run) else None, self)
        if isinstance(start, Run):
            self.trainer.autosave.opened(start, source)
        self.ticket = Ticket()  # of the run on the screen
        self._shown_since = [(-math.inf, self.ticket)]
        self.train.offers_tour = not preferences().get("toured")
        self._when_ready = when_ready

    def on_mount(self) -> None:
        self.set_focus(self.train.main_widget)
        self._when_ready(self)
        self._announce_rule()
        self.run_worker(self._load_recogniser())

    async def _load_recogniser(self) -> None:
        await asyncio.sleep(0.05)  # the first frame comes first
        self.draw.pictures.show_recogniser(await asyncio.to_thread(self.trainer.teacher.recogniser))

    def on_unmount(self) -> None:
        self.trainer.close()

    def _show_status(self) -> None:
        trainer = self.trainer
        shown = tuple(self.panes.index(pane) + 1 for pane in self.shown_panes)
        pace = trainer.pace.words(self.snapshot.problem) if trainer.is_paced else "playing"
        pace = pace if trainer.is_playing else ""
        facts = bool(trainer.session.previous), trainer.autosave.is_failing
        self.status.show(Status(self.snapshot, shown, pace, *facts))

    async def on_moved(self, message: Moved) -> None:
        await self.draw.change_editor(message.snapshot)
        before, self.snapshot = self.snapshot, message.snapshot
        if message.ticket != self.ticket:
            self.ticket = message.ticket
            self._shown_since.append((Message().time, self.ticket))  # by the messages' own clock
        if self.snapshot.dataset is not before.dataset:
            self.refresh_bindings()
            if self.snapshot.has_data:  # what was said of the run before no longer holds
                self.app.clear_notifications()
        if self.snapshot.problem.rule is not before.problem.rule:
            self._announce_rule()
        for pane in self.panes:
            pane.show(self.snapshot)
        self._browse_pictures()
        self._show_status()
        self.follow_tour()
        self.trainer.note_shown()

    def _announce_rule(self) -> None:
        rule = self.snapshot.problem.rule
        if rule.is_users_own and self.snapshot.has_data:
            self.app.clear_notifications()
            words = rule.fault or f"Loaded {printable(rule.name)}."
            severity = "error" if rule.fault else "information"
            self.notify(
                f"{words} {key_of('your-rule')} reloads it.",
                severity=severity,
                timeout=30 if rule.fault else 3,
                markup=False,
            )

    def _ticket_of(self, message: Message) -> Ticket:
        """Of the run that a pane showed when it sent the message."""
        return next(
            ticket for since, ticket in reversed(self._shown_since) if since <= message.time
        )

    def still_shows(self, ticket: Ticket) -> bool:
        """Whether the data is the same as then. If it is not, the user is told."""
        if not (is_same := ticket.any_run.admits(self.ticket)):
            self.notify(REPLACED, severity="error")
        return is_same

    def on_working(self, message: Working) -> None:
        self._show_status()
        self.status.show_work(message.task, message.share)

    def on_finished(self, message: Finished) -> None:
        match message.result:
            case Cancelled():
                pass
            case InputError() | MemoryError() as error:
                text = str(error) if isinstance(error, InputError) else NO_MEMORY
                self.notify(text, severity="error", timeout=12, markup=False)
            case Exception() as fault:
                raise fault
            case result if message.then:
                message.then(result)

    def on_epoch_list_chosen(self, message: EpochList.Chosen) -> None:
        self.trainer.cancel("step")
        self.trainer.submit(
            jobs.step(
                lambda run, progress: run.go_to(message.epochs_done, progress),
                self._ticket_of(message),
            )
        )

    def on_step_list_chosen(self, message: StepList.Chosen) -> None:
        self.trainer.cancel("step")
        self.trainer.submit(
            jobs.step(
                lambda run, progress: run.go_to_sample(message.epoch, message.offset, progress),
                self._ticket_of(message),
            )
        )

    def on_sample_list_highlighted(self) -> None:
        if self.draw.editor is self.draw.pictures:
            self._browse_pictures()
        elif (sample := self.data.samples.sample) is not None:
            self.draw.editor.open_sample(sample)

    def _browse_pictures(self) -> None:
        self.draw.pictures.browse(self.data.samples.sample if self.snapshot.dataset.shape else None)

    def on_sample_list_opened(self) -> None:
        self.show_pane(self.draw)
        if (sample := self.data.samples.sample) is not None:
            self.draw.editor.open_sample(sample)

    def on_picture_editor_loaded(self) -> None:
        self.data.samples.choose(self.data.samples.first_row)

    def on_model_view_cell_opened(self, message: ModelView.CellOpened) -> None:
        if self.still_shows(self._ticket_of(message)):
            self.data.apply(Filter(message.part, message.label, message.answer))
            self.show_pane(self.data)

    def on_picture_editor_read(self) -> None:
        self.follow_tour()

    def on_labelled(self, message: Labelled) -> None:
        trainer, sheet, label = self.trainer, message.sheet, message.label
        collection = None if message.is_digit else self.snapshot.dataset.name
        ticket = self._ticket_of(message)

        def kept(words: tuple[str, str]) -> None:
            self.draw.pictures.show_recogniser(trainer.teacher.recogniser())
            if (for_run := message.for_run) is not None:
                trainer.submit(
                    jobs.on_run(
                        lambda run, progress: teach_run(run, for_run, label, progress),
                        ticket,
                        lambda lesson: self.notify(f"{words[0]} {lesson}", markup=False),
                    )
                )
            else:
                self.notify(" ".join(words), markup=False)

        trainer.submit(jobs.aside(lambda: trainer.teacher.keep(sheet, label, collection), kept))

    def on_picture_editor_taken_back(self) -> None:
        def done(words: str) -> None:
            self.notify(words, markup=False)
            self.draw.pictures.show_recogniser(self.trainer.teacher.recogniser())

        self.trainer.submit(jobs.aside(self.trainer.teacher.take_back, done))

    @property
    def drawing(self) -> tuple[Sheet, bool]:
        return self.draw.pictures.drawing.sheet, self.draw.has_focus_within

    def earlier_drawings(self) -> list[EarlierDrawing]:
        return self.draw.pictures.autosave.earlier()

    def follow_tour(self, has_seen_proof: bool = False, set_up: Lesson | None = None) -> None:
        editor = self.draw.pictures
        is_drawing = self.app.mouse_captured is editor.canvas
        if pane := self.tour.follow(
            Scene(self.snapshot, editor.readers, is_drawing, has_seen_proof), set_up
        ):
            self.action_pane(pane)
        self._keys.insist_on(names_in(self.tour.words))
        self.set_class(self.tour.display, "-on-tour")

    def on_samples_changed(self, message: SamplesChanged) -> None:
        self.trainer.submit(
            jobs.revise(
                lambda document, _: replace(document, source=message.change(document.source)),
                self._ticket_of(message).any_run,
            )
        )

    def on_paste(self, event: events.Paste) -> None:
        """A file that is dropped on a terminal arrives as its path."""
        if path := dropped_file(event.text):
            from .dialogs.files import open_path

            open_path(self, path)

    def open_picture(self, text: str | Picture, name: str) -> None:
        if self.snapshot.dataset.shape:
            self.show_pane(self.draw)
            self.draw.pictures.open_text(text, name)
        else:
            self.notify(hint("That is a picture. To open it, first open eight or digits ([open])."))

    def action_step(self, move: str) -> None:
        if self.snapshot.stop and move in moves.FORWARD and self.trainer.is_idle:
            self.notify(moves.why_no_further(self.snapshot), markup=False)
        else:
            self.trainer.submit(jobs.step(moves.STEPS[move]))

    def action_play(self, is_paced: bool) -> None:
        if self.trainer.is_playing and is_paced:
            self.trainer.cancel("play")
        elif self.snapshot.stop and self.trainer.is_idle:
            self.notify(moves.why_no_further(self.snapshot), markup=False)
        else:
            self.trainer.play(is_paced)
        self._show_status()

    def action_pace(self, faster: int) -> None:
        self.trainer.pace.change(faster)
        if not self.trainer.is_playing:
            self.app.clear_notifications()
            self.notify(
                f"Play goes at {self.trainer.pace.words(self.snapshot.problem)}.", timeout=2
            )
        self._show_status()

    def action_reset(self) -> None:
        self.trainer.submit(jobs.restart(lambda run, _: Run(run.problem)))

    def action_previous_run(self) -> None:
        if self.trainer.session.previous:
            self.trainer.submit(jobs.replace_run(lambda _: self.trainer.session.previous))
        else:
            self.notify("There is no earlier run to go back to.")

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool:
        return self.snapshot.has_data or action not in ("step", "play", "reset")

    def action_cancel(self) -> None:
        self.trainer.cancel()
        self.app.clear_notifications()
        self._show_status()

    def action_prove(self) -> None:
        """A proof about two inputs is drawn on their plane. Any other has a dialog."""
        if not (self.snapshot.has_data and can_draw_proof(self.snapshot.problem)):
            self.action_dialog("proof")
            return
        if self.draw not in self.shown_panes:
            self.show_pane(self.draw)
        self.draw.toggle_proof(self.after_proof())

    def after_proof(self) -> Callable[[bool], None]:
        """The tour counts a proof only if it is of the data that is still on screen."""
        ticket = self.ticket.any_run
        return lambda is_seen: self.follow_tour(is_seen and ticket.admits(self.ticket))

    def action_pin(self) -> None:
        self.notify(self.train.toggle_pin())

    def action_tour(self, step: int) -> None:
        self._keys.insist_on([])
        if lesson := self.tour.go(step):
            self.train.offers_tour = False
            remember("toured", True)
            self.trainer.submit(
                jobs.replace_run(
                    lambda progress: Run(load(lesson.experiment, lesson.settings, progress)),
                    lambda _: self.follow_tour(set_up=lesson),
                    keeps_previous=not self.tour.lesson,
                )
            )

    def action_dialog(self, name: str) -> None:
        from .dialogs.openers import DIALOGS

        DIALOGS[name](self)
