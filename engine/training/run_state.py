"""This holds where a run stands and what it has recorded. `run.py` moves it."""

from collections.abc import Callable

import numpy as np

from ...data.progress import Cancelled, Progress
from ..model.model import Model
from ..rules.learner import StepResults
from .checkpoints import Checkpoints
from .epoch import EpochUnderWay, first_checkpoint
from .history import Checkpoint, Edit, Epoch, Stop
from .metrics import Scorer, measure_epoch, unmeasured
from .problem import Problem
from .snapshot import Snapshot
from .steps import StepLog


class RunState:
    """At this position `epoch` epochs are done, and `offset` samples of the next.

    Without `figures`, only the last epoch's accuracies are measured, which spares a sweep the rest.
    """

    def __init__(self, problem: Problem, figures: bool = True) -> None:
        self.problem, self._wants_figures = problem, figures
        self.history: list[Epoch] = []  # reaches past `epoch` after going back
        self.edits: list[Edit] = []  # those at the present position have always been made
        self.remarks: tuple[str, ...] = ()  # what differs from when it was saved
        self.listener: Callable[[StepResults], None] | None = None  # gets the weight history too
        self._learner, self._log = problem.learner(), StepLog()
        self._rule_at: tuple[int, int] | None = (0, 0)  # the position that the rule has reached
        self._scorer = Scorer(problem, self._learner)
        self._checkpoints = Checkpoints(first := first_checkpoint(problem, self._learner))
        self._resume(first)

    @property
    def epoch(self) -> int:
        return self._now.start.epoch

    @property
    def offset(self) -> int:
        return self._now.offset

    @property
    def rate(self) -> float:
        return self._now.rate

    @property
    def updates(self) -> int:
        return self._now.updates

    @property
    def epoch_start(self) -> Checkpoint:
        return self._now.start

    @property
    def stop(self) -> Stop | None:
        """Say why the run can go no further from here, if it cannot."""
        if self._diverged:
            return "diverged"
        if not len(self.problem.train):
            return "no-samples"
        if self.offset or not (epoch := self.epoch):
            return None
        has_new_weights = any(edit.epoch == epoch and edit.model for edit in self.edits)
        return self._stop_after(epoch, None if has_new_weights else self.history[epoch - 1].ending)

    def _stop_after(self, epochs: int, ending: Stop | None) -> Stop | None:
        settings = self.problem.settings
        if ending and settings.stop == "converged":
            return ending
        if self._now.updates == settings.max_updates:
            return "update-limit"
        return "epoch-limit" if epochs >= settings.epochs else None

    @property
    def holds_users_work(self) -> bool:
        """Say whether it has edits or points, which running it again would not bring back."""
        return bool(self.edits) or self.problem.source.is_changed

    @np.errstate(all="ignore")
    def model(self) -> Model:
        """Return the model that gives the answers."""
        return self._now.kept().model

    @np.errstate(all="ignore")
    def snapshot(self) -> Snapshot:
        model = self.model()
        return Snapshot(
            problem=self.problem,
            classifier=self.problem.classifier(model),
            last_model=self._now.model(),
            known_scores=None if self.offset and not model.voters else self._scorer.scores(model),
            history=tuple(self.history),
            edits=tuple(self.edits),
            epoch=self.epoch,
            offset=self.offset,
            rate=self.rate,
            edits_made=self.edits_made,
            stop=self.stop,
            step=self._now.step(),
            epoch_start=self.epoch_start,
            updates=self.updates,
            steps=self._log.steps(self.problem),
        )

    def _resume(self, checkpoint: Checkpoint) -> None:
        self._now = EpochUnderWay(self.problem, self._learner, checkpoint, self._wants_figures)
        self.edits_made, self._diverged = checkpoint.edits_made, False

    def _make_edits(self) -> None:
        """Make the edits that belong at this position, so that the next step is as it looks."""
        if self._diverged:
            return
        for edit in self.edits[self.edits_made :]:
            if (edit.epoch, edit.offset) != (self.epoch, self.offset):
                break
            self.edits_made += 1
            self._now.apply(edit)

    def _end_epoch(self, progress: Progress) -> None:
        """Add the finished epoch to the history, and begin the next."""
        epoch, kept, totals = self.epoch, self._now.kept(), self._now.totals()
        if epoch < len(self.history) and self.history[epoch].mistakes != totals.mistakes:
            # A saved run can go another way on another machine. The table follows the weights.
            del self.history[epoch:]
            self._log.drop_after(epoch + 1, 0)
        if epoch == len(self.history):
            # Samples before an edit of the weights have not met the new ones.
            was_cut = any(e.model and e.offset for e in self.edits if e.epoch == epoch)
            converged = self._now.found_none_wrong or (
                self._learner.has_converged(totals) and not was_cut
            )
            row = unmeasured(epoch, totals.mistakes, totals.updates, converged)
            if self._wants_figures or self._stop_after(epoch + 1, row.ending):
                try:
                    scores = self._scorer.scores(kept.model, progress)
                except Cancelled:  # an epoch without its row cannot stand
                    self._resume(self.epoch_start)
                    self._make_edits()
                    raise
                row = measure_epoch(self.problem, row, totals, kept.model, scores)
            if row is None:
                self._give_up()
                return
            self.history.append(row)
        checkpoint = self._now.checkpoint(kept, self.edits_made)
        if self._wants_figures:
            self._checkpoints.offer(checkpoint)
        self._resume(checkpoint)

    def _give_up(self) -> None:
        """Stop at the last weights that were still numbers."""
        self._resume(self.epoch_start)
        self._log.drop_after(self.epoch, 0)
        self._diverged = True
