"""A training run has a learner, its history, and a position that moves either way.

An epoch's order depends only on the seed and the epoch's number, so any point can be reached
again from a checkpoint, and the way there makes no difference. No checkpoint can hold what a
user's own rule remembers, so after a jump a fresh copy of it is first taken through the same steps.
"""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from ...data.progress import Progress, silent
from ..model.model import Model
from ..rules.learner import StepResults
from ..rules.rule import RuleCopy
from .epoch import several_epochs
from .history import Checkpoint, Edit, Epoch
from .metrics import unmeasured
from .plan import scores_in_an_epoch
from .run_state import RunState
from .snapshot import Snapshot


class Run(RunState):
    """A run moves by samples, updates or epochs. `epoch` and `offset` say how far it has come.

    Without `figures`, only the last epoch's accuracies are measured, which spares a sweep the rest.
    """

    def __repr__(self) -> str:
        position = f"epoch {self.epoch}" + (f", sample {self.offset}" if self.offset else "")
        state = self.stop or "paused"
        return (
            f"<Run of {self.problem.rule.name} on {self.problem.dataset.name}: {position}, {state}>"
        )

    def step_sample(self, progress: Progress = silent) -> None:
        """Learn from the next sample, or the next batch."""
        if not self.stop:
            self._advance(self.offset + self._learner.batch, progress)

    def step_mistake(self, progress: Progress = silent) -> None:
        """Learn up to and including the next sample that causes an update."""
        while not self.stop and not self._advance(None, progress, until_update=True):
            pass

    def step_epoch(self, progress: Progress = silent) -> None:
        """Learn to the end of the current epoch."""
        if not self.stop:
            self._expect(1, progress, may_wait=False)
            self._advance(None, progress)

    @np.errstate(all="ignore")
    def _advance(self, offset: int | None, progress: Progress, until_update: bool = False) -> bool:
        """Learn up to `offset`, or to the epoch's end. Return whether it stopped at an update."""
        now, epoch, size = self._now, self.epoch, len(self.problem.train)
        offset = size if offset is None else min(offset, size)
        is_at_update = False
        self._make_edits()
        now.begin_move(offset)
        while now.offset < offset and not (is_at_update or now.is_over):
            progress(f"Epoch {epoch}", now.offset, size)
            edits_ahead = [e.offset for e in self.edits[self.edits_made :] if e.epoch == epoch]
            end = min([offset, *edits_ahead[:1]])
            self._bring_rule_here(progress)
            results = now.learn(end, progress, until_update, bool(self.listener))
            if results is None:
                self._give_up()
                return False
            self._rule_at = (epoch + 1, 0) if now.is_over else (epoch, now.offset)
            if self._wants_figures and len(results.samples):
                self._log.add(self.problem, results)
            if self.listener and len(results.samples):
                self.listener(results)
            is_at_update = until_update and bool(results.mistakes or results.changes.any())
            self._make_edits()
        if now.is_over:
            self._end_epoch(progress)
            self._make_edits()
        return is_at_update

    def expect_to_finish(self, progress: Progress = silent) -> None:
        """Compile, if so much is left to do. A run that may converge is trusted for a while."""
        left = self.problem.settings.epochs - self.epoch
        may_converge = self.problem.settings.stop == "converged" and self.problem.rule.when
        epochs = min(left, 4 + 16 * self.epoch) if may_converge else left
        self._expect(epochs, progress)

    def _expect(self, epochs: int, progress: Progress, may_wait: bool = True) -> None:
        self._learner.expect(epochs * scores_in_an_epoch(self.problem), progress, may_wait)

    def finish(self, progress: Progress = silent, *, last_row_only: bool = False) -> "Run":
        """With `last_row_only`, earlier rows of the history may lack their count of mistakes."""
        while not self.stop:
            if not self._learner.is_ready:
                self.expect_to_finish(progress)
            if not (last_row_only and self._skip_epochs(progress)):
                self._advance(None, progress)
        return self

    @np.errstate(all="ignore")
    def _skip_epochs(self, progress: Progress) -> bool:
        """Spare a sweep the bookkeeping between short epochs, short of the one that ends it."""
        if self.offset or self.edits or not (self.history and self.history[-1].updates):
            return False
        progress(f"Epoch {self.epoch}", 0, len(self.problem.train))
        start = self.epoch_start
        checkpoint, updates = several_epochs(self.problem, self._learner, start)
        if updates:
            self.history += [unmeasured(at, 0, n) for at, n in enumerate(updates, start.epoch)]
            self._resume(checkpoint)
        return bool(updates)

    def go_to(self, epoch: int, progress: Progress = silent) -> None:
        """Go to where `epoch` epochs are done: earlier, or later if the run gets that far."""
        nearest = self._checkpoints.before(max(epoch, 0))
        if epoch == self.epoch:
            self._resume(self.epoch_start)
        elif epoch < self.epoch or nearest.epoch > self.epoch:
            self._resume(nearest)
        self._expect(min(epoch, len(self.history)) - self.epoch, progress)
        while self.epoch < epoch and not self._diverged:
            if self.stop and self.epoch == len(self.history):
                break
            self._advance(None, progress)
        self._make_edits()

    def back(self, progress: Progress = silent) -> None:
        """Go to the start of this epoch or, from there, of the one before."""
        self.go_to(self.epoch - (not self.offset), progress)

    def go_to_sample(self, epoch: int, offset: int, progress: Progress = silent) -> None:
        """Go to where `offset` samples of this epoch are done, with the last of them on show."""
        batch = self._learner.batch
        self.go_to(epoch, progress)
        if not offset:
            return
        last_step_start = (offset - 1) // batch * batch
        for end in (last_step_start, last_step_start + batch):
            if self.epoch == epoch and not self._diverged:
                self._advance(end, progress)

    def peek(self, progress: Progress = silent) -> tuple[StepResults, float]:
        """Return the next step, with its weight history, and its rate. The run stays put."""
        self._bring_rule_here(progress)
        with np.errstate(all="ignore"):
            return self._now.peek(progress)

    def edit(self, note: str, rate: float | None = None, model: Model | None = None) -> None:
        """Change the rate or the weights here. What had followed this point is dropped."""
        del self.history[self.epoch :], self.edits[self.edits_made :]
        self._checkpoints.drop_after(self.epoch)
        self._log.drop_after(self.epoch, self.offset)
        model = model and replace(model, voters=())
        self.edits.append(Edit(self.epoch, self.offset, note, rate, model))
        self._diverged = False
        self._make_edits()

    def set_limit(self, epochs: int, stop: str) -> None:
        """Change when the run ends, which changes nothing that it has done."""
        settings = self.problem.settings.changed({"epochs": epochs, "stop": stop})
        self.problem = replace(self.problem, document=self.problem.document.with_settings(settings))
        end = epochs
        if stop == "converged" and not self.edits:
            end = min([epochs, *(row.epoch + 1 for row in self.history if row.ending)])
        if (self.epoch, self.offset) > (end, 0):
            self.go_to(end)
        del self.history[end:]
        self.edits = [edit for edit in self.edits if (edit.epoch, edit.offset) <= (end, 0)]
        self._checkpoints.drop_after(end)
        self._log.drop_after(end, 0)

    def replay(self, to: "Snapshot | Run", progress: Progress = silent) -> None:
        """Go from the start to the same position as `to`, with the same edits on the way."""
        self.edits = list(to.edits)
        self._expect(to.epoch, progress)
        while self.epoch < to.epoch and not self._diverged:
            self._advance(None, lambda *_: progress("Replaying", self.epoch, to.epoch))
        self._advance(to.offset, progress)

    @property
    def rule_copy(self) -> RuleCopy | None:
        """Return the copy of a user's own rule that this run has been calling."""
        own_loop = self._learner.own_loop
        return own_loop.rule_copy if own_loop else None

    def go_on_with(self, rule_copy: RuleCopy | None) -> None:
        """Take this copy as the one that has learned up to here. None stands for a fresh one."""
        if own_loop := self._learner.own_loop:
            own_loop.rule_copy = rule_copy
        self._rule_at = (self.epoch, self.offset)

    def _bring_rule_here(self, progress: Progress) -> None:
        """After a jump, take a fresh copy of the user's rule through the steps up to here."""
        if self.problem.rule.is_users_own and self._rule_at != (self.epoch, self.offset):
            twin = Run(self.problem, figures=False)
            twin.replay(self, progress)
            self.go_on_with(twin.rule_copy)
        self._rule_at = None  # it is about to be called, and a call may be abandoned half way

    def restore(
        self,
        history: Sequence[Epoch],
        edits: Sequence[Edit],
        checkpoint: Checkpoint,
        offset: int,
        progress: Progress = silent,
    ) -> None:
        """Take up a saved run: from the start of its epoch, on to its position."""
        self.history = list(history)
        self.edits = [
            replace(e, offset=min(e.offset, max(len(self.problem.train) - 1, 0))) for e in edits
        ]
        if checkpoint.step and checkpoint.step.sample >= len(self.problem.dataset):
            checkpoint = replace(checkpoint, step=None)
        updates = sum(row.updates for row in history[: checkpoint.epoch])
        state = {
            name: checkpoint.state[name].astype(like.dtype).reshape(like.shape)
            for name, like in self.epoch_start.state.items()
        }
        self._resume(replace(checkpoint, state=state, updates=updates))
        self._advance(offset, progress)
