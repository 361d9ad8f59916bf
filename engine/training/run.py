"""A training run: a learner, its history, and a position that moves either way.

An epoch's order depends only on the seed and the epoch's number, so any point can be reached
again from a checkpoint, and the way there makes no difference. No checkpoint can hold what a
user's own rule remembers, so after a jump a fresh copy of it is first taken through the same steps.
"""

from collections.abc import Callable, Sequence
from dataclasses import replace

import numpy as np

from ...data.progress import Progress, silent
from ..model.model import Model
from ..rules.learner import Turns
from ..rules.rule import RuleCopy
from .checkpoints import Checkpoints
from .epoch import EpochUnderWay, first_checkpoint
from .history import Checkpoint, Edit, Epoch, Stop
from .metrics import Scorer, measure_epoch, unmeasured
from .problem import Problem
from .snapshot import Snapshot
from .steps import Piece, StepLog


class Run:
    """`epoch` epochs are done, and `offset` samples of the next.

    Without `figures`, only the last epoch's accuracies are measured, which spares a sweep the rest.
    """

    def __init__(self, problem: Problem, figures: bool = True) -> None:
        self.problem, self._wants_figures = problem, figures
        self.history: list[Epoch] = []  # reaches past `epoch` after going back
        self.edits: list[Edit] = []  # those at the present position have always been made
        self.remarks: tuple[str, ...] = ()  # what differs from when it was saved
        self.listener: Callable[[Piece], None] | None = None  # told of each, with its trail
        self._learner, self._log = problem.learner(), StepLog()
        self._rule_at: tuple[int, int] | None = (0, 0)  # the position that the rule has reached
        self._scorer = Scorer(problem, self._learner)
        self._checkpoints = Checkpoints(first := first_checkpoint(problem, self._learner))
        self._resume(first)

    def __repr__(self) -> str:
        position = f"epoch {self.epoch}" + (f", sample {self.offset}" if self.offset else "")
        state = self.stop or "paused"
        return (
            f"<Run of {self.problem.rule.name} on {self.problem.dataset.name}: {position}, {state}>"
        )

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
        """Why the run can go no further from here, if it cannot."""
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
        """Whether it has edits or points, which running it again would not bring back."""
        return bool(self.edits) or self.problem.source.is_changed

    def step_sample(self, progress: Progress = silent) -> None:
        """One sample, or one batch."""
        if not self.stop:
            self._advance(self.offset + self._learner.batch, progress)

    def step_mistake(self, progress: Progress = silent) -> None:
        """Up to and including the next sample that causes an update."""
        while not self.stop and not self._advance(None, progress, until_update=True):
            pass

    def step_epoch(self, progress: Progress = silent) -> None:
        """To the end of the current epoch."""
        if not self.stop:
            self._expect(1, progress, may_wait=False)
            self._advance(None, progress)

    def expect_to_finish(self, progress: Progress = silent) -> None:
        """Compile, if so much is left to do. A run that may converge is trusted for a while."""
        left = self.problem.settings.epochs - self.epoch
        may_converge = self.problem.settings.stop == "converged" and self.problem.rule.when
        epochs = min(left, 4 + 16 * self.epoch) if may_converge else left
        self._expect(epochs, progress)

    def _expect(self, epochs: int, progress: Progress, may_wait: bool = True) -> None:
        self._learner.expect(epochs * self.problem.scores_in_an_epoch, progress, may_wait)

    def finish(self, progress: Progress = silent) -> "Run":
        while not self.stop:
            if not self._learner.is_ready:
                self.expect_to_finish(progress)
            self._advance(None, progress)
        return self

    def go_to(self, epoch: int, progress: Progress = silent) -> None:
        """To where `epoch` epochs are done: earlier, or later if the run gets that far."""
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
        """To the start of this epoch or, from there, of the one before."""
        self.go_to(self.epoch - (not self.offset), progress)

    def go_to_sample(self, epoch: int, offset: int, progress: Progress = silent) -> None:
        """To where `offset` samples of this epoch are done, with the last of them on show."""
        batch = self._learner.batch
        self.go_to(epoch, progress)
        for end in ((offset - 1) // batch * batch, -(-offset // batch) * batch) if offset else ():
            if self.epoch == epoch and not self._diverged:
                self._advance(end, progress)

    def peek(self, progress: Progress = silent) -> tuple[Turns, float]:
        """The next step, with its trail, and its rate. The run stays where it is."""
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
        ends = [row.epoch + 1 for row in self.history if row.ending and stop == "converged"]
        end = min([epochs, *ends[:1]]) if not self.edits else epochs
        if (self.epoch, self.offset) > (end, 0):
            self.go_to(end)
        del self.history[end:]
        self.edits = [edit for edit in self.edits if (edit.epoch, edit.offset) <= (end, 0)]
        self._checkpoints.drop_after(end)
        self._log.drop_after(end, 0)

    @np.errstate(all="ignore")
    def model(self) -> Model:
        """The one that gives the answers."""
        return self._now.kept().model

    @np.errstate(all="ignore")
    def snapshot(self) -> Snapshot:
        model = self.model()
        return Snapshot(
            problem=self.problem,
            classifier=self.problem.classifier(model),
            last_model=self._now.model(),
            scores=self._scorer.scores(model),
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

    def replay(self, to: "Snapshot | Run", progress: Progress = silent) -> None:
        """From the start to the same position as `to`, with the same edits on the way."""
        self.edits = list(to.edits)
        self._expect(to.epoch, progress)
        while self.epoch < to.epoch and not self._diverged:
            self._advance(None, lambda *_: progress("Replaying", self.epoch, to.epoch))
        self._advance(to.offset, progress)

    @property
    def rule_copy(self) -> RuleCopy | None:
        """The copy of a user's own rule that this run has been calling."""
        return self._learner.rule_copy

    def go_on_with(self, rule_copy: RuleCopy | None) -> None:
        """Take this copy as the one that has learned up to here. None stands for a fresh one."""
        self._learner.rule_copy, self._rule_at = rule_copy, (self.epoch, self.offset)

    def _bring_rule_here(self, progress: Progress) -> None:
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

    def _resume(self, checkpoint: Checkpoint) -> None:
        self._now = EpochUnderWay(self.problem, self._learner, checkpoint, self._wants_figures)
        self.edits_made, self._diverged = checkpoint.edits_made, False

    def _make_edits(self) -> None:
        """Make the edits that belong at this position, so that the next step is as it looks."""
        for edit in () if self._diverged or not self.edits else self.edits[self.edits_made :]:
            if (edit.epoch, edit.offset) != (self.epoch, self.offset):
                break
            self.edits_made += 1
            self._now.apply(edit)

    @np.errstate(all="ignore")
    def _advance(self, offset: int | None, progress: Progress, until_update: bool = False) -> bool:
        """Learn up to `offset`, or to the epoch's end. True if it stopped at an update."""
        now, size, is_hit = self._now, len(self.problem.train), False
        offset = size if offset is None else min(offset, size)
        self._make_edits()
        task = f"Epoch {now.start.epoch}"
        now.begin_move(offset)
        while now.offset < offset and not (is_hit or now.is_over):
            progress(task, start := now.offset, size)
            next_edit = [e.offset for e in self.edits[self.edits_made :] if e.epoch == self.epoch]
            self._bring_rule_here(progress)
            turns = now.learn(
                min([offset, *next_edit[:1]]), progress, until_update, bool(self.listener)
            )
            if turns is None:
                self._give_up()
                return False
            self._rule_at = (self.epoch + 1, 0) if now.is_over else (self.epoch, now.offset)
            if self._wants_figures and len(turns.samples):
                self._log.add(self.problem, Piece(self.epoch, start, turns))
            if self.listener and len(turns.samples):
                self.listener(Piece(self.epoch, start, turns))
            is_hit = until_update and bool(turns.mistakes or turns.changes.any())
            self._make_edits()
        if now.is_over:
            self._end_epoch()
            self._make_edits()
        return is_hit

    def _end_epoch(self) -> None:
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
            row = unmeasured(epoch, totals, converged)
            if self._wants_figures or self._stop_after(epoch + 1, row.ending):
                row = measure_epoch(self.problem, row, totals, kept.model, self._scorer)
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
