"""The editor for pictures: the canvas, its tools, and two models that read what is drawn."""

import asyncio
from importlib import import_module
from typing import TYPE_CHECKING

import numpy as np
from textual import events
from textual.app import ComposeResult
from textual.containers import Container
from textual.message import Message
from textual.widget import Widget

from ...data.classic import CLASSIC_SHAPE
from ...data.dataset import Dataset, Picture
from ...data.errors import InputError
from ...data.pictures.ascii import as_art
from ...data.pictures.scaling import scale_to_grid
from ...data.text import counted
from ...data.user.sheet import Sheet, is_art, parse_sheet, read_sheet, sheet_text
from ...engine.classifying.explain import Flips, fewest_flips, has_a_weight_per_pixel
from ...engine.training.snapshot import Snapshot
from ..figures.palette import Palette
from ..figures.reading import readout
from ..keys import bind
from ..state.autosaving.drawing_autosave import Autosave
from ..state.editing.drawing import Drawing
from ..state.editing.readers import Readers
from ..state.files.dropped import dropped_file
from ..state.training.teaching import Recogniser
from ..text.hints import hint, key_of
from ..text.lines import Block, wrapped
from ..widgets.chips import Chips
from ..widgets.figure import Figure
from .canvas_size import canvas_size
from .tools import tool_chips
from .typing_canvas import TypingCanvas

if TYPE_CHECKING:
    from ..dialogs.labelling import Labeller

_Version = tuple[int, bytes]  # a sample's key, and its pixels
_EXAMPLES_COMPARED = 100


def _most_typical(pictures: list[Picture]) -> Picture:
    """Return the picture that is nearest to their mean."""
    mean = np.mean(pictures, axis=0)
    return min(pictures, key=lambda picture: float(np.square(picture - mean).sum()))


class PictureEditor(Widget):
    purpose = "a picture"
    BINDINGS = [
        bind(
            "into-the-data",
            "keep",
            "that was…",
            "Say what it is, to teach it or put it in the data.",
            show=True,
        ),
        bind("that-was", "label", "teach", "Say what it is, and leave the data as it is."),
        bind("switch-model", "switch", "explain", "Explain this run, or the recogniser."),
        bind(
            "fewest-flips",
            "flips",
            "fewest flips",
            "Pixels that change the verdict; again flips them.",
        ),
        bind("take-back", "unlabel", "take back", "Undo your last labelled digit."),
        bind("why", "why", "why", "Tint the ink: for or against the answer."),
        bind("copy", "copy", "copy", "Copy as ASCII art. Pasting works too."),
    ]

    class Read(Message):
        """The drawing has a new verdict."""

    class Loaded(Message):
        """A picture from elsewhere is now the user's own drawing."""

    class TakenBack(Message):
        pass

    def __init__(self, snapshot: Snapshot) -> None:
        super().__init__()
        self.drawing, self.readers = Drawing(), Readers(snapshot)
        self._own = self.drawing
        self.main_widget = self.canvas = TypingCanvas(self.drawing)
        self._tools, self._readout = (
            Chips(lambda: tool_chips(self.canvas, self.size.width)),
            Figure(self._paint_readout, id="readout"),
        )
        self._body = Container(self.canvas, self._readout, classes="body")
        self.autosave = Autosave(
            lambda error: self.notify(str(error), severity="error", markup=False)
        )
        self._shows_why, self._arranged_for = True, None
        self._example_of: Dataset | None = None
        self._sample: int | None = None  # None while the user's own drawing shows
        self._shown: _Version | None = None
        self._drafts: dict[_Version, Drawing] = {}  # samples with edits that are not in the data
        self._flips: Flips | None = None
        self._wants_art = self._reads_art = False
        if (unsaved := self.autosave.latest()) is not None:
            self.drawing.load(unsaved)
        self._saved = self.drawing.sheet

    def compose(self) -> ComposeResult:
        yield self._body
        yield self._tools

    def show_recogniser(self, recogniser: Recogniser) -> None:
        self.readers.recogniser = recogniser
        self.on_canvas_changed()

    def on_unmount(self) -> None:
        self._keep_safe()
        self.autosave.close()

    def show(self, snapshot: Snapshot) -> None:
        encoder = snapshot.classifier.encoder
        is_untouched = self._saved is self.drawing.sheet
        grid = encoder.shape if encoder.shape and encoder.needs_grid else CLASSIC_SHAPE
        for drawing in (self._own, self.drawing):
            drawing.set_grid(grid)
        if snapshot.dataset is not self._example_of and len(train := snapshot.problem.train):
            self._example_of = dataset = snapshot.dataset
            last_class = train[dataset.labels[train] == dataset.labels[train].max()]
            pictures = list(map(dataset.picture, last_class[:_EXAMPLES_COMPARED]))
            self._own.show_example(_most_typical(pictures))
        if is_untouched:
            self._saved = self.drawing.sheet
        self.on_canvas_changed()

    def open_sample(self, sample: int) -> None:
        self.readers.choose_run()
        self.browse(sample)
        self.on_canvas_changed()

    def browse(self, sample: int | None) -> None:
        """Show a sample, or for None the user's own drawing. Each keeps its edits meanwhile."""
        dataset, self._sample = self.readers.snapshot.dataset, sample
        version, drawing = None, self._own
        if sample is not None:
            picture = dataset.picture(sample)
            version = int(dataset.sample_keys[sample]), picture.tobytes()
            drawing = self._drafts.get(version) or Drawing.of(picture, self._own.grid)
        if version == self._shown:
            return
        self._keep_safe()
        if self._shown:
            self._drafts.pop(self._shown, None)
            is_in_the_data = version and version[0] == self._shown[0]
            if self.drawing.is_edited and not is_in_the_data:
                self._drafts[self._shown] = self.drawing
        self.autosave.start_another()
        self._shown, self._saved = version, drawing.sheet
        self.drawing = self.canvas.drawing = drawing
        self.canvas.lift()

    def open_text(self, text: str | Picture, name: str) -> None:
        """ASCII art, whose characters mean what they did in the run's own pictures, or an image."""
        if not isinstance(text, str):
            self.open_picture(as_art(scale_to_grid(text, self.drawing.grid)), name)
            return
        try:
            ink = self.readers.snapshot.classifier.picture_ink
            self.open_picture(parse_sheet(text, name, ink), name)
        except InputError as error:
            self.notify(str(error), severity="error", markup=False)

    def open_picture(self, sheet: Sheet, name: str) -> None:
        """A picture that the run's own grid cannot hold is refused, and the drawing stays."""
        classifier = self.readers.snapshot.classifier
        try:
            if not is_art(sheet):  # which is scaled to fit
                classifier.fit_picture(read_sheet(sheet, classifier.picture_ink).picture, name)
        except InputError as error:
            advice = hint("The digits experiment ([open]) reads pictures of any size.")
            self.notify(f"{error} {advice}", severity="error", markup=False)
            return
        self._keep_safe()
        self.autosave.start_another()
        self.browse(None)
        self.post_message(self.Loaded())
        self.drawing.load(sheet)
        self.canvas.lift()

    def on_canvas_changed(self) -> None:
        self._keep_safe()
        self._arrange()
        sheet = self.drawing.sheet
        if self.canvas.shows_text and not self._wants_art:
            self._wants_art = True
            self.run_worker(self._load_art_reader())
        self.readers.read(self.drawing, self._reads_art or not is_art(sheet))
        self._flips = self.canvas.marks = None
        self.canvas.evidence = self.readers.evidence(sheet) if self._shows_why else None
        for figure in (self.canvas, self._readout, self._tools):
            figure.redraw()
        self.post_message(self.Read())

    async def _load_art_reader(self) -> None:
        """It needs SciPy, for which neither the launch nor a key should wait."""
        await asyncio.to_thread(import_module, "...data.pictures.art", __package__)
        self._reads_art = True
        self.on_canvas_changed()

    def _keep_safe(self) -> None:
        if self._saved is not self.drawing.sheet:
            self._saved = self.drawing.sheet
            self.autosave.keep(self._saved)

    def on_resize(self) -> None:
        self._arrange()

    def _arrange(self) -> None:
        width, height = self.size.width, self.size.height - 1
        rows, columns = self.drawing.sheet.shape
        conditions = rows, columns, width, height, self.canvas.shows_text
        if self._arranged_for == conditions or not width:
            return
        self._arranged_for = conditions
        across, down, is_beside = canvas_size(*conditions)
        self.canvas.styles.width, self.canvas.styles.height = across, down
        self.canvas.styles.margin = (0, 0, 0, 0 if is_beside else (width - across) // 2)
        self._body.set_class(is_beside, "-beside")

    def _paint_readout(self, p: Palette, width: int, height: int) -> Block:
        snapshot, above = self.readers.snapshot, []
        if self._flips and self.canvas.marks is not None:
            count, verdict = (
                int(self.canvas.marks.sum()),
                snapshot.classifier.verdict(self._flips.answer),
            )
            above = wrapped(
                f"{key_of('fewest-flips')} flips {counted(count, 'pixel')}: {verdict}",
                width,
                p.wrong,
            )
        elif (sample := self._sample) is not None:
            label = snapshot.dataset.classes[snapshot.dataset.labels[sample]]
            words = f"Sample {sample}, label {label}"
            if self.drawing.is_edited:
                words = f"Sample {sample}: {key_of('into-the-data')} saves it"
            above = wrapped(words, width, p.accent)
        elif self.drawing.is_example:
            above = wrapped("An example: draw your own.", width, p.accent)
        return above + readout(self.readers, self._shows_why, p, width, height - len(above))

    def on_paste(self, event: events.Paste) -> None:
        if dropped_file(event.text):
            return  # for the screen to open
        event.stop()
        self.open_text(event.text, "The pasted text")

    def action_copy(self) -> None:
        self.app.copy_to_clipboard(sheet_text(self.drawing.sheet))
        self.notify(
            hint("Copied as ASCII art, if your terminal allows it. [save] saves it as a file.")
        )

    def action_switch(self) -> None:
        self.readers.switch()
        self.on_canvas_changed()

    def action_why(self) -> None:
        self._shows_why = not self._shows_why
        self.on_canvas_changed()

    def _labeller(self) -> "Labeller":
        from ..dialogs.labelling import Labeller

        return Labeller(self, self.readers, self.drawing)

    def action_label(self) -> None:
        self._labeller().teach()

    def action_keep(self) -> None:
        self._labeller().keep(self._sample)

    def action_flips(self) -> None:
        if self._flips:
            self.drawing.load(self._flips.picture)
            self.canvas.lift()
            return
        classifier, sheet = self.readers.snapshot.classifier, self.drawing.sheet
        if is_art(sheet):
            self.notify("This needs a character for each pixel, as the pen draws.")
            return
        picture = read_sheet(sheet, classifier.picture_ink).picture
        if not has_a_weight_per_pixel(classifier) or picture.shape != classifier.encoder.shape:
            self.notify(
                hint("This needs a weight for each pixel: set the features ([settings]) to pixels.")
            )
            return
        self.readers.choose_run()
        self.on_canvas_changed()
        self._flips = fewest_flips(classifier, picture)
        if self._flips is None:
            self.notify(hint("No flips change this run's answer. Train it first ([epoch])."))
            return
        self.canvas.marks = self._flips.picture != picture
        for figure in (self.canvas, self._readout):
            figure.redraw()

    def action_unlabel(self) -> None:
        self.post_message(self.TakenBack())
