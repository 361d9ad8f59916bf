"""What the Train pane says: the invitation, the last step with its neuron, or how the run ended."""

from rich.style import Style

from ...data.text import counted
from ...engine.training.divergence import ending
from ...engine.training.snapshot import Snapshot
from ..figures.neuron import Flow, has_neuron, neuron, neuron_height
from ..figures.palette import Palette
from ..text import wording
from ..text.arithmetic import last_step
from ..text.backpropagation import is_worked_by_hand
from ..text.hints import hint
from ..text.lines import Block, wrapped
from ..widgets.model_view import FEW_INPUTS


def _neuron_rows(snapshot: Snapshot, is_alone: bool) -> int:
    """Without the Draw pane the view holds the plane, and a small neuron stands with the words."""
    problem = snapshot.problem
    is_small = has_neuron(problem) and problem.inputs.width <= FEW_INPUTS
    return neuron_height(problem) if is_alone and is_small and snapshot.has_data else 0


def shows_backpropagation(snapshot: Snapshot) -> bool:
    """Its sums show while the user goes by samples. Otherwise the view needs the room."""
    is_by_samples = snapshot.offset > 0 or (snapshot.epoch == 1 and not snapshot.stop)
    return is_worked_by_hand(snapshot.problem) and is_by_samples


def has_wide_story(snapshot: Snapshot, is_alone: bool) -> bool:
    """Say whether the story has a neuron or backpropagation's sums, which need the full width."""
    return is_worked_by_hand(snapshot.problem) or bool(_neuron_rows(snapshot, is_alone))


def story_height(snapshot: Snapshot, is_alone: bool) -> int:
    """Count the rows that it takes at most steps, so that the pane holds still."""
    problem = snapshot.problem
    if is_worked_by_hand(problem):
        return 12 if shows_backpropagation(snapshot) else 5
    has_decay = bool(problem.settings.used("decay") and not problem.rule.has_layers)
    return (5 if snapshot.stop else 6 + has_decay) + _neuron_rows(snapshot, is_alone)


def story(
    snapshot: Snapshot, offers_tour: bool, is_alone: bool, p: Palette, width: int, height: int
) -> Block:
    """Show as many whole parts as fit, the most important first."""
    first, *others = (
        [line for text, style in part for line in wrapped(text, width, style)]
        for part in _parts(snapshot, offers_tour, p)
    )
    rows = _neuron_rows(snapshot, is_alone)
    picture = neuron(snapshot.problem, Flow.now(snapshot), p, width, rows + 3) if rows else []
    if len(picture) + len(first) > height:
        picture = []
    for part in others:
        first += part if len(picture) + len(first) + len(part) <= height else []
    spare = height - len(picture) - len(first)
    return [[]] * (spare > bool(picture)) + picture + [[]] * bool(picture and spare > 0) + first


def _parts(snapshot: Snapshot, offers_tour: bool, p: Palette) -> list[list[tuple[str, Style]]]:
    step = [(line, p.text if at else p.strong) for at, line in enumerate(last_step(snapshot))]
    if is_worked_by_hand(snapshot.problem) and not shows_backpropagation(snapshot):
        step = []
    edits = snapshot.edits[: snapshot.edits_made]
    if edits and (edits[-1].epoch, edits[-1].offset) == (snapshot.epoch, snapshot.offset):
        return [[(f"* {edits[-1].note}.", p.accent)]]
    if not snapshot.has_data:
        return [[("A saved model without its data: it classifies, but cannot train.", p.text)]]
    if not snapshot.has_started and snapshot.stop != "diverged":
        told = list(zip(_introduction(snapshot), (p.strong, p.text), strict=False))
        return [
            told or [(wording.data_summary(snapshot.problem), p.text)],
            [(hint("New here? Press [tour] for a guided tour."), p.accent)] * offers_tour,
            [(line, p.muted) for line in wording.rule_summary(snapshot.problem)],
        ]
    if not snapshot.stop:
        return [step or [(_without_a_step(snapshot), p.text)]]
    reason, *results = wording.outcome(snapshot, is_brief=True)
    if snapshot.stop == "converged" and not snapshot.problem.settings.draws_mistakes:
        last = snapshot.epoch - 1  # as the table counts
        reason = f"Converged: epoch {last:,} {wording.why_converged(snapshot.problem)}."
    parts = [[(reason, p.wrong if ending(snapshot) == "diverged" else p.strong)]]
    parts += [[(line, p.text)] for line in results]
    if wording.is_stuck(snapshot):
        parts.insert(2, [(hint("Can it ever learn? Press [separable]."), p.accent)])
    return [*parts, step]


def _introduction(snapshot: Snapshot) -> list[str]:
    source = snapshot.problem.source
    lines = source.experiment.introduction(snapshot.problem.settings) if source.experiment else []
    return lines[:1] if source.is_changed else lines


def _without_a_step(snapshot: Snapshot) -> str:
    """There is no update to show: the last samples made none, or the run has gone back."""
    train, dataset = snapshot.problem.train, snapshot.dataset
    wrong = int((snapshot.judged[train] != dataset.labels[train]).sum())
    last = snapshot.done[-1] if snapshot.epoch and not snapshot.offset else None
    if last and not (last.updates or wrong):
        return "No update: every sample was right."
    weights = f"{snapshot.kept_name} weights".strip()
    now = f"The {weights} get {wrong:,} of {counted(len(train), 'training sample')} wrong."
    return f"Epoch {last.epoch} made {counted(last.mistakes, 'mistake')}. {now}" if last else now
