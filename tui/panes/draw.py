"""The Draw pane: whichever editor suits the data, with the verdict following every edit."""

from textual.app import ComposeResult
from textual.widget import Widget

from ...engine.snapshot import Snapshot
from .pane import Pane
from .picture_editor import PictureEditor
from .plane_editor import PlaneEditor
from .value_editors import BitsEditor, RowEditor

Editor = PictureEditor | BitsEditor | PlaneEditor | RowEditor


class DrawPane(Pane):
    def __init__(self, snapshot: Snapshot) -> None:
        super().__init__(snapshot)
        self.pictures, self.plane = PictureEditor(snapshot), PlaneEditor(snapshot)
        self.bits, self.row = BitsEditor(snapshot), RowEditor(snapshot)
        self._editors = self.pictures, self.bits, self.plane, self.row
        self._switch()

    def compose(self) -> ComposeResult:
        yield from self._editors

    @property
    def editor(self) -> Editor:
        dataset = self.snapshot.dataset
        if dataset.shape:
            return self.pictures
        if dataset.kind == "bits":
            return self.bits
        return self.plane if dataset.is_plane and len(dataset) else self.row

    @property
    def main_widget(self) -> Widget:
        return self.editor.main_widget

    def on_mount(self) -> None:
        self.editor.show()

    def show(self, snapshot: Snapshot) -> None:
        before, had_focus = self.editor, self.has_focus_within
        self.snapshot = snapshot
        for editor in self._editors:  # or a hidden one would keep old data in memory
            editor.snapshot = snapshot
        self.editor.show()
        if self.editor is not before:
            self._switch()
            if had_focus:
                self.screen.set_focus(self.main_widget)

    def _switch(self) -> None:
        for editor in self._editors:
            editor.display = editor is self.editor
        self.set_title(f"3 Draw: {self.editor.purpose}")
