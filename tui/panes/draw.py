"""The Draw pane: whichever editor suits the data, with the verdict following every edit."""

from collections.abc import Callable
from typing import TYPE_CHECKING, TypeAlias, cast

from textual.app import ComposeResult
from textual.widget import Widget

from ...engine.training.snapshot import Snapshot
from ..editors.picture import PictureEditor
from .pane import Pane

if TYPE_CHECKING:
    from ..editors.plane import PlaneEditor
    from ..editors.sentence import SentenceEditor
    from ..editors.values import BitsEditor, RowEditor

Editor: TypeAlias = "PictureEditor | BitsEditor | PlaneEditor | RowEditor | SentenceEditor"


class DrawPane(Pane):
    """The picture editor stays for good, since it holds the drawing. The others come and go."""

    def __init__(self, snapshot: Snapshot) -> None:
        super().__init__(snapshot)
        self.pictures = PictureEditor(snapshot)
        self.editor: Editor = self.pictures
        self.editor = self._editor_for(snapshot)
        self.pictures.display = self.editor is self.pictures

    def compose(self) -> ComposeResult:
        yield from dict.fromkeys([self.pictures, self.editor])

    def _editor_for(self, snapshot: Snapshot) -> Editor:
        """Each is imported when it is first needed, to keep the start quick."""
        dataset = snapshot.dataset
        if dataset.shape:
            return self.pictures
        if dataset.bag:
            from ..editors.sentence import SentenceEditor as kind
        elif dataset.kind == "bits":
            from ..editors.values import BitsEditor as kind
        elif dataset.is_plane and snapshot.has_data:
            from ..editors.plane import PlaneEditor as kind
        else:
            from ..editors.values import RowEditor as kind
        return self.editor if isinstance(self.editor, kind) else kind(snapshot)

    @property
    def main_widget(self) -> Widget:
        return self.editor.main_widget

    @property
    def with_keys(self) -> list[Widget]:
        return list(dict.fromkeys([self.editor, self.main_widget]))

    def toggle_proof(self, then: Callable[[bool], object]) -> None:
        cast("PlaneEditor", self.editor).toggle_proof(then)

    def on_mount(self) -> None:
        self.show(self.snapshot)

    async def change_editor(self, snapshot: Snapshot) -> None:
        """Put in the editor that `snapshot` needs, before it is shown."""
        old, new = self.editor, self._editor_for(snapshot)
        if new is old:
            return
        if new is not self.pictures:
            new.display = False
            await self.mount(new)
        had_focus, self.editor = self.has_focus_within, new
        old.display, new.display = False, True
        if had_focus:
            self.screen.set_focus(self.main_widget)
        if old is not self.pictures:
            old.remove()

    def show(self, snapshot: Snapshot) -> None:
        self.snapshot = snapshot
        self.set_class(snapshot.dataset.is_plane, "-plane")
        self.pictures.readers.follow(snapshot)
        self.editor.show(snapshot)
        self.set_title(f"3 Draw: {self.editor.purpose}")
