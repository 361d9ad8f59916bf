"""What each dialog's key does."""

from collections.abc import Callable
from functools import partial

from ...engine.settings import Settings
from ...engine.training.snapshot import Snapshot
from ..keys import RUN_KEYS, SCREEN_KEYS
from ..state.training import jobs, moves
from ..state.training.bench import Bench
from ..text.hints import hint
from . import files
from .help import Help
from .settings_forms import Change, SettingsForm, compare_form, edit_form

Opener = Callable[[Bench], None]


def _help(bench: Bench) -> None:
    here, *others = bench.pane_keys()
    Help([here, ("The run", RUN_KEYS), ("Everywhere", SCREEN_KEYS), *others]).ask(bench.app)


def _settings(bench: Bench) -> None:
    problem, ticket = bench.snapshot.problem, bench.ticket

    def apply(settings: Settings) -> None:
        if settings != problem.settings:
            bench.trainer.submit(
                jobs.restart(
                    lambda run, progress: moves.with_settings(
                        run, problem.settings, settings, progress
                    ),
                    ticket.any_run,
                )
            )

    SettingsForm(problem).ask(bench.app, apply)


def _edit(bench: Bench) -> None:
    def ask(now: Snapshot) -> None:
        ticket = bench.ticket

        def apply(change: Change | None) -> None:
            if change:
                bench.trainer.submit(
                    jobs.on_run(
                        lambda run, _: moves.edit(run, now, change.note, change.rate, change.model),
                        ticket,
                    )
                )

        if bench.is_active:
            edit_form(now).ask(bench.app, apply)

    bench.trainer.submit(jobs.on_run(lambda run, _: run.snapshot(), None, ask))


def _proof(bench: Bench) -> None:
    from .analyses import proof_dialog

    proof_dialog(bench.snapshot).ask(bench.app, bench.after_proof(), suits_any_data=True)


def _keeping(bench: Bench) -> None:
    from .analyses import keeping_dialog

    keeping_dialog(bench.snapshot).ask(bench.app)


def _compare(bench: Bench) -> None:
    from .analyses import comparison_dialog

    shown = bench.snapshot
    compare_form(shown.problem).ask(
        bench.app, lambda plan: comparison_dialog(bench, shown, *plan).ask(bench.app)
    )


def _practice(bench: Bench) -> None:
    from .practice import practise

    practise(bench)


def _table(bench: Bench) -> None:
    from .table_editor import edit_table

    edit_table(bench)


def _needing_data(opener: Opener) -> Opener:
    def open_if_possible(bench: Bench) -> None:
        if bench.snapshot.has_data:
            opener(bench)
        else:
            bench.app.notify(
                hint("This model has no data with it. Press [open] or [experiment] to open some.")
            )

    return open_if_possible


DIALOGS: dict[str, Opener] = {
    "help": _help,
    "experiment": partial(files.ask_to_open, starts_at_experiments=True),
    "open": files.ask_to_open,
    "rule": files.load_own_rule,
    "table": _table,
    "practice": _needing_data(_practice),
    "save": files.ask_to_save,
    "reading": _needing_data(files.show_reading),
    "settings": _needing_data(_settings),
    "edit": _needing_data(_edit),
    "proof": _needing_data(_proof),
    "keeping": _needing_data(_keeping),
    "compare": _needing_data(_compare),
}
