"""What each dialog's key does."""

from collections.abc import Callable
from typing import TYPE_CHECKING

from ...engine.settings import Settings
from .. import moves
from ..keys import RUN_KEYS, SCREEN_KEYS
from . import files
from .help import Help
from .settings_forms import Change, SettingsForm, compare_form, edit_form

if TYPE_CHECKING:
    from .workbench import Workbench

Opener = Callable[["Workbench"], None]


def _help(bench: "Workbench") -> None:
    editor = bench.draw.editor
    parts = {
        bench.data: ("Data pane", [bench.data, bench.data.samples]),
        bench.train: ("Train pane", [bench.train, bench.train.model]),
        bench.draw: ("Draw pane", list(dict.fromkeys([editor, editor.main_widget]))),
    }
    here, *others = (
        (title, [binding for widget in widgets for binding in widget.BINDINGS])
        for title, widgets in [parts.pop(bench.current), *parts.values()]
    )
    everywhere = [*SCREEN_KEYS, *bench.app.BINDINGS]
    Help([("The run", RUN_KEYS), here, ("Everywhere", everywhere), *others]).ask(bench.app)


def _settings(bench: "Workbench") -> None:
    problem = bench.snapshot.problem

    def apply(settings: Settings) -> None:
        if settings != problem.settings:
            bench.trainer.restart(
                lambda run, progress: moves.with_settings(run, problem.source, settings, progress)
            )

    SettingsForm(problem).ask(bench.app, apply)


def _edit(bench: "Workbench") -> None:
    def apply(change: Change | None) -> None:
        if change:
            bench.trainer.do(lambda run, _: run.edit(change.note, change.rate, change.model))

    bench.trainer.do(
        lambda run, _: run.snapshot(),
        lambda now: bench.is_active and edit_form(now).ask(bench.app, apply),
    )


def _proof(bench: "Workbench") -> None:
    from .analyses import proof_dialog

    proof_dialog(bench.snapshot).ask(bench.app, bench.tour.check)


def _keeping(bench: "Workbench") -> None:
    from .analyses import keeping_dialog

    keeping_dialog(bench.snapshot).ask(bench.app)


def _compare(bench: "Workbench") -> None:
    from .analyses import comparison_dialog

    compare_form(bench.snapshot.problem).ask(
        bench.app, lambda plan: comparison_dialog(bench.snapshot, *plan).ask(bench.app)
    )


def _needing_data(opener: Opener) -> Opener:
    def open_if_possible(bench: "Workbench") -> None:
        if len(bench.snapshot.dataset):
            opener(bench)
        else:
            bench.notify("This model has no data with it. Press o or x to open some.")

    return open_if_possible


DIALOGS: dict[str, Opener] = {
    "help": _help,
    "experiment": files.pick_experiment,
    "open": files.ask_to_open,
    "save": files.ask_to_save,
    "reading": _needing_data(files.show_reading),
    "settings": _needing_data(_settings),
    "edit": _needing_data(_edit),
    "proof": _needing_data(_proof),
    "keeping": _needing_data(_keeping),
    "compare": _needing_data(_compare),
}
