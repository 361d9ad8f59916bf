"""The top line: which run this is, where it stands, and what is being worked on."""

from pathlib import Path
from typing import NamedTuple

from ...data.text import printable
from ...engine.training.divergence import ending
from ...engine.training.snapshot import Snapshot
from ..figures.bars import progress_text
from ..text.hints import key_of
from ..text.lines import fitted
from ..text.number_format import number
from ..text.wording import position
from .chips import Chip, Chips

_STATES = {
    None: "paused",
    "converged": "finished: learned",
    "stalled": "stopped: nothing changes",
    "epoch-limit": "finished: no epochs left",
    "update-limit": "finished: no updates left",
    "no-samples": "no points yet",
    "diverged": "diverged: the error grows",
}


class Status(NamedTuple):
    snapshot: Snapshot
    panes: tuple[int, ...] = (1, 2, 3)  # that show
    pace: str = ""  # while it plays
    has_previous: bool = False
    is_unkept: bool = False


class StatusBar(Chips):
    def __init__(self, status: Status) -> None:
        super().__init__(self._status_chips)
        self._status, self._work, self._is_leaving = status, "", False

    def show(self, status: Status) -> None:
        self._status = status
        self.redraw()

    def show_work(self, task: str, share: float | None) -> None:
        self._work = progress_text(fitted(task, 28).rstrip(), share) if task else ""
        self.redraw()

    def show_farewell(self) -> None:
        self._is_leaving = True
        self.redraw()

    def _status_chips(self) -> list[Chip]:
        if self._is_leaving:
            return [Chip("Leaving…", is_strong=True)]
        status, snapshot = self._status, self._status.snapshot
        settings, is_narrow = snapshot.problem.settings, len(status.panes) < 3
        tabs = [
            Chip(
                name, f"pane({at})", key_of(f"{name.lower()}-pane"), at in status.panes, priority=3
            )
            for at, name in enumerate(("Data", "Train", "Draw") * is_narrow, 1)
        ]
        name = fitted(snapshot.dataset.name, 18 if is_narrow else 40).rstrip()
        title = Chip(name, "dialog('experiment')", is_strong=True, priority=2)
        work = [
            Chip(self._work, is_strong=True, priority=4),
            Chip("cancel", "cancel", key_of("cancel"), priority=1),
        ]
        if not snapshot.has_data:
            return [*tabs, title, Chip("model only"), *(work if self._work else [])]
        state = status.pace or (
            _STATES[ending(snapshot)] if snapshot.has_started or snapshot.stop else ""
        )
        learner = "network" if snapshot.problem.rule.has_layers else Path(settings.learner).name
        rule = f"{printable(learner)} at rate {number(snapshot.rate, digits=3)}"
        details = [Chip(rule, "dialog('settings')")]
        if status.has_previous:
            details.append(Chip("previous run", "previous_run", key_of("previous-run")))
        return [
            *tabs,
            title,
            Chip(position(snapshot), is_strong=True, priority=2),
            *[Chip(state, "play(True)", is_on=bool(status.pace), priority=1)] * bool(state),
            *(
                [Chip("not kept: save it", "dialog('save')", key_of("save"), priority=3)]
                * status.is_unkept
            ),
            *(work if self._work else details),
        ]
