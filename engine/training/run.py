"""A training run: a learner, its history, and a position that moves either way.

An epoch's order depends only on the seed and the epoch's number, so any point can be reached
again from a checkpoint, and the way there makes no difference.
"""

from collections.abc import Callable, Sequence
from dataclasses import replace

import numpy as np

from ...data.dataset import Floats, Indices
from ...data.progress import Progress, silent
from ..model.model import Model
from ..rules.learner import Learner, Updates
from ..rules.multi_class import MultiClassPerceptron
from ..rules.network import Network
from ..rules.perceptron import Perceptron
from .checkpoints import Checkpoints, copied
from .history import Checkpoint, Edit, Epoch, Step, Stop
from .judging import judged_answers
from .keeping import Kept, first_kept, kept_after
from .metrics import measure_epoch
from .problem import Problem
from .snapshot import Snapshot

# Between chances to stop come at most this many samples, or samples times numbers in the state.
_STRETCH, _STRETCH_WORK = 4096, 800_000_000
_LOOK_AHEAD = 256


def make_learner(problem: Problem) -> Learner:
    one_layer = Perceptron if problem.units == 1 else MultiClassPerceptron
    kind = Network if problem.settings.learner == "mlp" else one_layer
    return kind(problem.inputs, problem.dataset.labels, problem.units, problem.settings)


class Run:
    """`epoch` epochs are done, and `offset` samples of the next."""

    def __init__(self, problem: Problem) -> None:
        self.problem = problem
        self.history: list[Epoch] = []  # reaches past `epoch` after going back
        self.edits: list[Edit] = []  # those at the present position have always been made
        self.remarks: tuple[str, ...] = ()  # what differs from when it was saved
        # Told of each stretch: the model before it, its samples and its updates.
        self.listener: Callable[[Model, Indices, Updates], None] | None = None
        self._learner = make_learner(problem)
        self._scored: tuple[Model, Floats] | None = None
        state = self._learner.start(np.random.default_rng([problem.settings.seed, 3]))
        kept = first_kept(problem, self._learner.model(state, problem.settings.rate))
        self._checkpoints = Checkpoints(Checkpoint(0, state, kept, problem.settings.rate, 0))
        self._resume(self._checkpoints.before(0))

    @property
    def stop(self) -> Stop | None:
        """Why the run can go no further from here, if it cannot."""
        settings = self.problem.settings
        if self._diverged:
            return "diverged"
        if self.offset or not self.epoch:
            return None
        has_new_weights = any(edit.epoch == self.epoch and edit.model for edit in self.edits)
        has_converged = self.history[self.epoch - 1].converged and not has_new_weights
        if has_converged and settings.stop == "converged":
            return "converged"
        return "epoch-limit" if self.epoch >= settings.epochs else None

    @property
    def holds_users_work(self) -> bool:
        """Whether it has edits or points, which running it again would not bring back."""
        return bool(self.edits or self.problem.source.added or self.problem.source.removed)

    def step_sample(self) -> None:
        """One sample, or one mini-batch of a network."""
        if not self.stop:
            self._advance(self.offset + self._learner.stride)

    def step_mistake(self, progress: Progress = silent) -> None:
        """Up to and including the next sample that causes an update."""
        stride = self._learner.stride
        while not self.stop:
            progress("Looking for a mistake", self.offset, len(self._order))
            ahead = self._order[self.offset : self.offset + self._whole_strides(_LOOK_AHEAD)]
            with np.errstate(all="ignore"):
                trial = self._learner.learn(copied(self._state), ahead, self.rate)
            if len(trial.positions):
                self._advance(self.offset + (int(trial.positions[0]) // stride + 1) * stride)
                return
            self._advance(self.offset + len(ahead))

    def step_epoch(self, progress: Progress = silent) -> None:
        """To the end of the current epoch."""
        if not self.stop:
            self._advance(len(self._order), progress)

    def finish(self, progress: Progress = silent) -> "Run":
        while not self.stop:
            self.step_epoch(progress)
        return self

    def go_to(self, epoch: int, progress: Progress = silent) -> None:
        """To where `epoch` epochs are done: earlier, or later if the run gets that far."""
        nearest = self._checkpoints.before(max(epoch, 0))
        if (epoch, 0) < (self.epoch, self.offset) or nearest.epoch > self.epoch:
            self._resume(nearest)
        elif epoch == self.epoch:
            self._resume(self.epoch_start)
        while self.epoch < epoch and not self._diverged:
            if self.stop and self.epoch == len(self.history):
                break
            self._advance(len(self._order), progress)
        self._make_edits()

    def back(self, progress: Progress = silent) -> None:
        """To the start of this epoch or, from there, of the one before."""
        self.go_to(self.epoch - (not self.offset), progress)

    def edit(self, note: str, rate: float | None = None, model: Model | None = None) -> None:
        """Change the rate or the weights here. What had followed this point is dropped."""
        del self.history[self.epoch :], self.edits[self.edits_made :]
        self._checkpoints.drop_after(self.epoch)
        self.edits.append(Edit(self.epoch, self.offset, note, rate, model))
        self._diverged = False
        self._make_edits()

    def set_limit(self, epochs: int, stop: str) -> None:
        """Change when the run ends, which changes nothing that it has done."""
        settings = self.problem.settings.changed({"epochs": epochs, "stop": stop})
        self.problem = replace(self.problem, settings=settings)
        ends = [row.epoch + 1 for row in self.history if row.converged and stop == "converged"]
        end = min([epochs, *ends[:1]]) if not self.edits else epochs
        if (self.epoch, self.offset) > (end, 0):
            self.go_to(end)
        del self.history[end:]
        self.edits = [edit for edit in self.edits if (edit.epoch, edit.offset) <= (end, 0)]
        self._checkpoints.drop_after(end)

    @np.errstate(all="ignore")
    def snapshot(self) -> Snapshot:
        problem, last = self.problem, self._model()
        model = self._kept_now(last).model
        return Snapshot(
            problem=problem,
            classifier=problem.classifier(model),
            last_model=last,
            scores=self._scores(model),
            history=tuple(self.history),
            edits=tuple(self.edits),
            epoch=self.epoch,
            offset=self.offset,
            rate=self.rate,
            edits_made=self.edits_made,
            stop=self.stop,
            step=self._step,
        )

    def replay(self, moment: Snapshot, progress: Progress = silent) -> None:
        """From the start to the same position as `moment`, with the same edits on the way."""
        self.edits = list(moment.edits)
        while self.epoch < moment.epoch and not self._diverged:
            self._advance(
                len(self._order), lambda *_: progress("Replaying", self.epoch, moment.epoch)
            )
        self._reach(moment.offset)

    def restore(
        self,
        history: Sequence[Epoch],
        edits: Sequence[Edit],
        checkpoint: Checkpoint,
        offset: int,
    ) -> None:
        """Take up a saved run: from the start of its epoch, on to its position."""
        self.history = list(history)
        self.edits = [replace(e, offset=min(e.offset, len(self._order) - 1)) for e in edits]
        if checkpoint.step and checkpoint.step.sample >= len(self.problem.dataset):
            checkpoint = replace(checkpoint, step=None)
        state = {
            name: checkpoint.state[name].astype(like.dtype).reshape(like.shape)
            for name, like in self._state.items()
        }
        self._resume(replace(checkpoint, state=state))
        self._reach(offset)

    def _reach(self, offset: int) -> None:
        if offset:
            self._advance(offset)
        self._make_edits()

    def _resume(self, checkpoint: Checkpoint) -> None:
        self.epoch_start = checkpoint
        self.epoch, self.offset = checkpoint.epoch, 0
        self.rate, self.edits_made = checkpoint.rate, checkpoint.edits_made
        self._state, self._step = copied(checkpoint.state), checkpoint.step
        self._order = self.problem.order(self.epoch)
        self._stretches: list[tuple[int, Updates]] = []
        self._kept, self._kept_up_to = checkpoint.kept, 0  # covers that many of the stretches
        self._diverged = False

    def _make_edits(self) -> None:
        """Make the edits that belong at this position, so that the next step is as it looks."""
        for edit in () if self._diverged else self.edits[self.edits_made :]:
            if (edit.epoch, edit.offset) != (self.epoch, self.offset):
                break
            self.edits_made += 1
            self.rate, self._step = edit.rate or self.rate, None
            if edit.model:  # the pocket and the average start afresh from the new weights
                self._learner.adopt(self._state, edit.model)
                self._kept = first_kept(self.problem, self._model())
                self._kept_up_to = len(self._stretches)

    @np.errstate(all="ignore")
    def _advance(self, offset: int, progress: Progress = silent) -> None:
        """Learn from this epoch's samples up to `offset`."""
        offset = min(offset, len(self._order))
        is_one_sample, self._step = offset - self.offset == 1, None
        while self.offset < offset:
            progress(f"Epoch {self.epoch}", self.offset, len(self._order))
            self._make_edits()
            next_edit = [e.offset for e in self.edits[self.edits_made :] if e.epoch == self.epoch]
            end = min(offset, self.offset + self._whole_strides(_STRETCH), *next_edit[:1])
            samples = self._order[self.offset : end]
            before = self._model() if self.listener else None
            updates = self._learner.learn(self._state, samples, self.rate)
            if self._learner.has_overflowed(self._state, updates):
                self._give_up()
                return
            if self.listener and before:
                self.listener(before, samples, updates)
            self._stretches.append((self.offset, updates))
            self._step = _last_step(samples, updates, is_one_sample) or self._step
            self.offset = end
        if self.offset == len(self._order):
            self._end_epoch()
        self._make_edits()

    def _end_epoch(self) -> None:
        kept = self._kept_now(self._model())
        updates = Updates.joined(self._stretches)
        if self.epoch < len(self.history) and self.history[self.epoch].mistakes != updates.mistakes:
            # A saved run can go another way on another machine. The table follows the weights.
            del self.history[self.epoch :]
        if self.epoch == len(self.history):
            scores = self._scores(kept.model)
            if not np.isfinite(scores).all():
                self._give_up()
                return
            # Samples before an edit of the weights have not met the new ones.
            was_cut = any(e.model and e.offset for e in self.edits if e.epoch == self.epoch)
            converged = self._learner.has_converged(updates, len(self._order)) and not was_cut
            answers = judged_answers(self.problem, kept.model, scores)
            self.history.append(
                measure_epoch(self.problem, self.epoch, updates, answers, converged)
            )
        checkpoint = Checkpoint(
            self.epoch + 1, self._state, kept, self.rate, self.edits_made, self._step
        )
        self._checkpoints.offer(checkpoint)
        self._resume(checkpoint)

    def _give_up(self) -> None:
        """Stop at the last weights that were still numbers."""
        self._resume(self.epoch_start)
        self._diverged = True

    def _kept_now(self, last: Model) -> Kept:
        stretches = self._stretches[self._kept_up_to :]
        if not stretches:
            return self._kept
        first = stretches[0][0]
        updates = Updates.joined([(start - first, each) for start, each in stretches])
        samples, is_end = self._order[first : self.offset], self.offset == len(self._order)
        return kept_after(self.problem, self._kept, last, samples, updates, is_end)

    def _model(self) -> Model:
        return self._learner.model(self._state, self.rate)

    def _scores(self, model: Model) -> Floats:
        if self._scored is None or self._scored[0] is not model:
            self._scored = model, self.problem.inputs.scores(model)
        return self._scored[1]

    def _whole_strides(self, most: int) -> int:
        samples = min(most, _STRETCH_WORK // sum(array.size for array in self._state.values()))
        stride = self._learner.stride
        return max(samples // stride, 1) * stride


def _last_step(samples: Indices, updates: Updates, is_one_sample: bool) -> Step | None:
    if len(updates.positions):
        sample, change = samples[updates.positions[-1]], updates.changes[-1].copy()
    elif is_one_sample or updates.loss:
        sample, change = samples[-1], np.zeros(updates.changes.shape[1])
    else:
        return None
    return Step(int(sample), change, len(samples), updates.mistakes, updates.loss / len(samples))
