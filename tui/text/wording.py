"""The app, the commands and the report describe a run in these same sentences."""

from collections.abc import Mapping
from dataclasses import asdict
from functools import partial

from ...data.bags import text_of
from ...data.dataset import Dataset, Part
from ...data.text import counted, shell_word
from ...engine.rules.network import CONVERGED_LOSS
from ...engine.settings import Settings
from ...engine.training.advice import applicable_settings
from ...engine.training.divergence import ending, overshoots
from ...engine.training.metrics import Confusion
from ...engine.training.problem import Problem
from ...engine.training.snapshot import Snapshot
from .number_format import number, percent

NO_MEMORY = "There is not enough memory for this."
AGAINST_DIVERGING = "Lower the rate, or scale the inputs."
PART_NAMES = {Part.TRAIN: "train", Part.VALIDATION: "validation", Part.TEST: "test"}
SHORT_PART_NAMES = {**PART_NAMES, Part.VALIDATION: "valid."}
KEEP_NAMES = {
    "last": "last",
    "best": "best so far (pocket)",
    "average": "averaged",
    "vote": "voted",
}
# Other settings are named only where they are not the plain ones.
_ALWAYS_NAMED = (
    "learner",
    "rate",
    "epochs",
    "order",
    "init",
    "tie",
    "kernel",
    "hidden",
    "activation",
)
_TRUTH_TABLE_ROWS = 4  # so few answers are read at a glance, and shares of them only distract


def sample_name(dataset: Dataset, sample: int) -> str:
    return dataset.sample_names[sample] if dataset.sample_names else f"sample {sample}"


def cell_text(dataset: Dataset, column: int, value: float) -> str:
    if value != value:
        return "?"
    categories = dataset.columns[column].categories
    return categories[int(value)] if categories else number(value, digits=6)


def sample_values(dataset: Dataset, sample: int, most: int = 12) -> str:
    if dataset.bag:
        return text_of(dataset, sample)[: 12 * most]
    values = dataset.values[sample]
    if dataset.kind == "bits":
        return "".join("+" if bit > 0 else "-" for bit in values)
    cells = [cell_text(dataset, at, value) for at, value in enumerate(values[:most].tolist())]
    return ", ".join(cells) + (", …" if len(values) > most else "")


def data_summary(problem: Problem) -> str:
    dataset = problem.dataset
    parts = [
        f"{len(at):,} {PART_NAMES[part]}" for part, at in problem.split.members.items() if len(at)
    ]
    if dataset.shape:
        each = "{} x {} pictures".format(*dataset.shape) + f" as {problem.settings.features}"
    elif dataset.bag:
        each = counted(problem.encoder.base_width, "word" if dataset.bag == "words" else "feature")
    else:
        each = counted(len(dataset.columns), "feature")
    answers = (
        f"{len(dataset.targets)} targets" if dataset.targets else f"{len(dataset.classes)} classes"
    )
    return f"{dataset.name}: {', '.join(parts)}; {each}; {answers}"


def settings_summary(problem: Problem) -> str:
    """Name the settings that matter, and then whatever goes beyond the textbook."""
    every, additions = asdict(problem.settings) | {"rate": problem.rate}, _additions(problem)
    unsaid = {*additions, *(["tie", "outputs"] if len(problem.dataset.classes) > 2 else [])}
    words = settings_words(
        {name: every[name] for name in applicable_settings(problem) if name not in unsaid}
    )
    if not any(additions.values()):
        return words
    *others, last = filter(None, additions.values())
    listed = f"{', '.join(others)} and {last}" if others else last
    return f"{words}. Beyond the textbook: {listed}."


def _additions(problem: Problem) -> dict[str, str]:
    """Give words for each setting that may add to the plain algorithm, empty if it does not."""
    settings, applicable = problem.settings, applicable_settings(problem)
    additions = {
        "generated": counted(settings.generated, "generated digit") * bool(settings.generated),
        "features": f"{settings.features} in place of pixels" * (not problem.encoder.needs_grid),
        "scale": "scaled inputs" * (settings.scale != "none"),
        "margin": f"a margin of {number(settings.margin)}" * bool(settings.margin),
        "keep": f"the {KEEP_NAMES[settings.keep]} weights" * (settings.keep != "last"),
        "validation": "",
    }
    has_own_split = problem.document.original.parts is not None and not settings.validation
    held_out = len(problem.split.members[Part.VALIDATION])
    if held_out and not (has_own_split or settings.fold):
        additions["validation"] = f"{counted(held_out, 'sample')} held out"
    return {name: words for name, words in additions.items() if name in applicable}


def settings_words(values: Mapping[str, object]) -> str:
    """Name the few settings that every run turns on, and any other that is not the plain one."""
    words = []
    for name, value in values.items():
        is_plain = name == "textbook" or value == getattr(Settings, name, None)
        if is_plain and name not in _ALWAYS_NAMED:
            continue
        if value is not None:
            words.append(f"{name.replace('_', ' ')} {value:{'g' * isinstance(value, float)}}")
        elif name == "rate":
            words.append("rate auto")
    return ", ".join(words)


def rule_summary(problem: Problem) -> list[str]:
    words = problem.rule.words_for(problem.units)
    return [f"The rule: {words}."] if words and problem.rule.is_linear else []


def first_clean_epoch(snapshot: Snapshot) -> int | None:
    """Find where the closing streak of epochs without a mistake begins."""
    streak = 0
    while streak < snapshot.epoch and not snapshot.history[snapshot.epoch - streak - 1].mistakes:
        streak += 1
    return snapshot.epoch - streak if streak else None


def is_stuck(snapshot: Snapshot) -> bool:
    """Say whether a single layer ran out of epochs with mistakes that may be due to the data."""
    problem = snapshot.problem
    if problem.rule.has_layers or snapshot.stop != "epoch-limit":
        return False
    if snapshot.epoch == 1:  # one pass was asked for, and says nothing of what more would do
        return False
    last = snapshot.done[-1]
    return bool(last.mistakes) and last.train_accuracy < 1 and not overshoots(problem, [last])


def position(snapshot: Snapshot, with_sample: bool = True) -> str:
    """Say where the run is, numbering epochs and samples as the tables do."""
    if not snapshot.offset:
        return f"after epoch {snapshot.epoch - 1:,}" if snapshot.epoch else "untrained"
    if not with_sample:
        return f"in epoch {snapshot.epoch:,}"
    step, done = snapshot.step, f"{snapshot.offset:,}/{len(snapshot.problem.train):,}"
    sample = f", sample {step.sample}" if step and step.samples == 1 else ""
    return f"epoch {snapshot.epoch:,}{sample} ({done} done)"


def why_converged(problem: Problem) -> str:
    """Say what the last epoch did that ended the run, which depends on the rule."""
    if problem.rule.has_layers:
        return f"had a loss below {CONVERGED_LOSS:g}, with every sample right"
    if problem.rule.margin or problem.settings.used("margin"):
        return "made no update, as every sample cleared the margin"
    return "made no mistake" if problem.rule.counts_mistakes else "made no mistake and no update"


def stop_reason(snapshot: Snapshot) -> str:
    epochs, clean = counted(snapshot.epoch, "epoch"), first_clean_epoch(snapshot)
    if snapshot.stop == "diverged":
        return (
            f"Diverged in epoch {snapshot.epoch}: the weights grew too large for a number to hold. "
            + AGAINST_DIVERGING
        )
    if ending(snapshot) == "diverged":
        loss = number(snapshot.done[-1].loss or 0, digits=3)
        return (
            f"Diverged: the loss grows without bound, and is {loss} after {epochs}. "
            + AGAINST_DIVERGING
            + " If it still grows, check your rule's signs." * snapshot.problem.rule.is_users_own
        )
    if snapshot.stop == "stalled":
        return (
            f"Stalled after {epochs}: the rule changed nothing in the last, although samples are "
            "still wrong. To see why, run "
            f"`perceptron-tui check {shell_word(snapshot.problem.rule.name)}`."
        )
    if snapshot.stop == "no-samples":
        return "There are no points yet. In the app, click on the plane to add some."
    if snapshot.stop == "update-limit":
        return f"Stopped at the limit of {counted(snapshot.updates, 'update')}."
    if snapshot.stop == "converged" and snapshot.problem.settings.draws_mistakes:
        return f"Converged after {counted(snapshot.updates, 'update')}: no sample is wrong."
    if snapshot.stop == "converged":
        return f"Converged after {epochs}: the last {why_converged(snapshot.problem)}."
    if snapshot.stop is None:
        return f"Paused after {epochs}."
    if clean is not None:
        return f"Stopped at the limit of {epochs}, with no mistake since epoch {clean}."
    mistakes = counted(snapshot.done[-1].mistakes, "mistake")
    reason = f"Stopped at the limit of {epochs}, with {mistakes} in the last."
    first, last = snapshot.done[0].loss or 0, snapshot.done[-1].loss or 0
    if last > first and overshoots(snapshot.problem, snapshot.done):
        return f"{reason} The loss has risen to {number(last, digits=3)}. {AGAINST_DIVERGING}"
    return reason


def updates_sentence(snapshot: Snapshot) -> str:
    return f"Updates in all: {snapshot.updates:,}."


def accuracy_sentence(confusion: Confusion, samples: str, is_brief: bool = False) -> str:
    sentence = f"{percent(confusion.accuracy)} right on {counted(confusion.samples, samples)}"
    if confusion.samples <= _TRUTH_TABLE_ROWS:
        return sentence + "."
    sentence += f" (majority baseline {percent(confusion.baseline)})"
    if len(confusion.classes) == 2 and not is_brief:
        sentence += (
            f"; for {confusion.classes[1]}, recall {percent(confusion.recall(1))} "
            f"and precision {percent(confusion.precision(1))}"
        )
    return sentence + "."


def outcome(snapshot: Snapshot, is_brief: bool = False) -> list[str]:
    """Say why the run stopped, and how it does on data that it has not seen."""
    accuracy = partial(accuracy_sentence, is_brief=is_brief)
    problem, lines = snapshot.problem, [stop_reason(snapshot)]
    if snapshot.stop in ("diverged", "no-samples"):
        return lines
    part, unseen = problem.split.final_part, len(problem.split.unseen_tests)
    if repeats := len(problem.split.members[Part.TEST]) - unseen:
        tests = accuracy(snapshot.confusion(Part.TEST), "test sample")
        lines.append(f"{tests} The model trained on {repeats:,} of them.")
    if repeats and unseen:
        lines.append("Unseen: " + accuracy(snapshot.unseen_tests, "other test sample"))
    elif part:
        lines.append("Unseen: " + accuracy(snapshot.confusion(part), f"{PART_NAMES[part]} sample"))
    else:
        training = snapshot.confusion(Part.TRAIN)
        lines.append(f"No unseen data. {accuracy(training, 'training sample')}")
    if every := snapshot.all_inputs:
        new = f"; {percent(every.never_seen_accuracy)} on the {every.never_seen:,} it never saw"
        lines.append(
            f"All {every.count:,} inputs: {percent(every.accuracy)} right"
            f"{new if every.never_seen else ''}."
        )
    if problem.settings.keep != "last":
        lines.append(f"The answers come from the {KEEP_NAMES[problem.settings.keep]} weights.")
    return lines
