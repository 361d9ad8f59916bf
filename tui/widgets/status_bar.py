"""The top line: which run this is, where it stands, and what is being worked on."""

from typing import TYPE_CHECKING

from ..figures.bars import progress_text
from ..figures.lines import fitted
from ..text.wording import number
from .chips import Chip, Chips

if TYPE_CHECKING:
    from ..workbench import Workbench

_STATES = {
    None: "paused",
    "converged": "converged",
    "epoch-limit": "at the limit",
    "diverged": "diverged",
}


class StatusBar(Chips):
    def __init__(self, bench: "Workbench") -> None:
        super().__init__(self._status)
        self._bench, self._work, self._is_leaving = bench, "", False

    def show_work(self, task: str, share: float | None) -> None:
        self._work = progress_text(fitted(task, 28).rstrip(), share) if task else ""
        self.redraw()

    def show_farewell(self) -> None:
        self._is_leaving = True
        self.redraw()

    def _status(self) -> list[Chip]:
        if self._is_leaving:
            return [Chip("Leaving…", is_strong=True)]
        bench = self._bench
        snapshot, settings = bench.snapshot, bench.snapshot.problem.settings
        tabs = [
            Chip(
                name,
                lambda pane=pane: bench.show_pane(pane),
                str(at + 1),
                pane is bench.current,
                priority=3,
            )
            for at, (name, pane) in enumerate(
                zip(("Data", "Train", "Draw"), bench.panes, strict=True)
            )
            if bench.shows_one_pane
        ]
        name = fitted(snapshot.dataset.name, 18 if bench.shows_one_pane else 40).rstrip()
        title = Chip(name, lambda: bench.action_dialog("experiment"), is_strong=True, priority=2)
        work = [
            Chip(self._work, is_strong=True, priority=4),
            Chip("cancel", bench.action_cancel, "esc", priority=1),
        ]
        if not len(snapshot.dataset):
            return [*tabs, title, Chip("model only"), *(work if self._work else [])]

        position = f"epoch {snapshot.epoch:,}/{settings.epochs:,}"
        if snapshot.offset:
            position += f", sample {snapshot.offset:,}/{len(snapshot.problem.train):,}"
        is_playing = bench.trainer.is_playing
        state = Chip(
            "playing" if is_playing else _STATES[snapshot.stop],
            lambda: bench.action_play(True),
            is_on=is_playing,
            priority=1,
        )
        facts = [f"rate {number(snapshot.rate)}", f"seed {settings.seed}", settings.learner]
        facts += ([settings.features] if snapshot.dataset.shape else []) + [f"keep {settings.keep}"]
        details = [Chip(fact, lambda: bench.action_dialog("settings")) for fact in facts]
        if bench.trainer.previous:
            details.insert(2, Chip("previous run", bench.action_previous_run, "B"))
        unkept = Chip("not kept: save it", lambda: bench.action_dialog("save"), "S", priority=3)
        return [
            *tabs,
            title,
            *([unkept] if bench.trainer.keeper.is_failing else []),
            Chip(position, is_strong=True, priority=2),
            state,
            *(work if self._work else details),
        ]
