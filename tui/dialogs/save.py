"""These dialogs ask what to save, where, and whether to replace a file."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from textual.app import App

from ...data.text import printable
from ..state.files.destination import check_destination, check_folder
from ..state.training.bench import Bench
from .choose import Choice, Choose
from .path_prompt import PathPrompt

# What the user wants, what it holds, and the kinds of file that it comes as. A folder has none.
_PURPOSES = (
    ("The run", "To open again, or to use from Python", (".json", ".py")),
    ("A figure", "A picture or an animation", (".png", ".gif")),
    ("A report", "A write-up, or an exercise with its key", (".md", ".html")),
    ("The data", "The samples, the weights or the results", (".csv", "")),
    ("The drawing", "As ASCII art", (".txt",)),
)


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


def ask_what_for(app: App[Any], savers: Sequence[Saver]) -> None:
    """Ask what the user wants, and then in which format. The first saver's purpose is offered."""
    groups = {
        Choice(name, detail): group
        for name, detail, suffixes in _PURPOSES
        if (group := [each for each in savers if Path(each.file_name).suffix in suffixes])
    }
    choices = list(groups)
    start = next(at for at, choice in enumerate(choices) if savers[0] in groups[choice])
    Choose("Save", choices, start).ask(
        app, lambda at: ask_which(app, groups[choices[at]]), suits_any_data=True
    )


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
