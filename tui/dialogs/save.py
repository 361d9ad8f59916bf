"""These dialogs ask what to save, where, and whether to replace a file."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from textual.app import App

from ...data.text import printable
from ..state.bench import Bench
from ..state.destination import check_destination, check_folder
from .choose import Choice, Choose
from .path_prompt import PathPrompt


@dataclass(frozen=True)
class Saver:
    file_name: str
    title: str
    suffixes: tuple[str, ...]
    inputs: Sequence[Path]  # which it must not replace
    save: Callable[[Path], object]  # sets it going, off the screen's thread
    is_folder: bool = False


def saved(bench: Bench, path: Path) -> Callable[[object], None]:
    return lambda _: bench.app.notify(f"Saved {printable(str(path))}.", markup=False)


def ask_which(app: App[Any], savers: Sequence[Saver]) -> None:
    def chosen(at: int) -> None:
        ask_where(app, savers[at])

    if len(savers) == 1:
        chosen(0)
    else:
        choices = [Choice(each.file_name, each.title) for each in savers]
        Choose("Save", choices).ask(app, chosen, suits_any_data=True)


def ask_where(app: App[Any], saver: Saver) -> None:
    def confirm(path: Path) -> None:
        if not path.exists():
            saver.save(path)
            return
        yes = "Yes, replace it" + "; the old one is kept beside it" * saver.is_folder
        choices = [Choice("No, keep it", key="n"), Choice(yes, key="y")]
        Choose(f"{path.name} exists. Replace it?", choices).ask(
            app, lambda yes: yes and saver.save(path), suits_any_data=True
        )

    def check(path: Path) -> None:
        if saver.is_folder:
            check_folder(path, next(iter(saver.inputs), None))
        else:
            check_destination(path, saver.inputs, saver.suffixes)

    PathPrompt("Save as", saver.file_name, check).ask(app, confirm, suits_any_data=True)
