"""Results become rows of text, for the terminal, the app's dialogs and the report alike."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import partial
from typing import TYPE_CHECKING, Any, NamedTuple

from ...data.dataset import Part
from ...data.text import counted
from ...engine.training.history import Epoch
from ...engine.training.metrics import Confusion
from ...engine.training.snapshot import Snapshot
from .number_format import decimal, equation, number, percent, without_rounding_error
from .wording import KEEP_NAMES, SHORT_PART_NAMES

if TYPE_CHECKING:
    from rich.table import Table as RichTable


@dataclass(frozen=True)
class Table:
    header: Sequence[str]
    rows: Sequence[Sequence[str]]
    text_columns: int = 0  # this many, from the left, are words rather than numbers

    def with_columns(self, columns: Sequence[int]) -> "Table":
        header, *rows = ([row[at] for at in columns] for row in (self.header, *self.rows))
        return Table(header, rows, sum(at < self.text_columns for at in columns))

    def for_rich(self) -> "RichTable":
        from rich import box
        from rich.table import Table as RichTable
        from rich.text import Text

        table = RichTable(
            box=box.SIMPLE_HEAD, show_edge=False, pad_edge=False, padding=(0, 1, 0, 0)
        )
        for position, title in enumerate(self.header):
            justify = "left" if position < self.text_columns else "right"
            table.add_column(Text(title), justify=justify, overflow="fold")
        for row in self.rows:
            table.add_row(*map(Text, row))
        return table


class EpochColumn(NamedTuple):
    is_after: bool  # measured after the epoch, rather than during it
    title: str
    short: str
    field: str
    written: Callable[[Any], str]

    def value(self, row: Epoch) -> float | None:
        return getattr(row, self.field)

    def text(self, row: Epoch) -> str:
        return self.written(self.value(row))


def epoch_columns(snapshot: Snapshot) -> list[EpochColumn]:
    """Choose the columns that mean something for this run."""
    problem, first = snapshot.problem, next(iter(snapshot.history), None)
    rule, has_mse = problem.rule, problem.units == 1
    # Updates are shown where they can be neither the mistakes nor every step.
    has_updates = rule.is_users_own or (rule.when and not rule.counts_mistakes)
    has_updates = bool(has_updates or problem.settings.used("margin"))
    has_validation = bool(len(problem.split.members[Part.VALIDATION]))
    has_test = bool(len(problem.split.members[Part.TEST]))
    if first:
        has_validation = first.validation_accuracy is not None
        has_test = first.test_accuracy is not None
    held_out = ("validation accuracy", "valid.") if has_validation else ("test accuracy", "test")
    during, after = partial(EpochColumn, False), partial(EpochColumn, True)
    whole = "{:,}".format
    applies = {
        during("mistakes", "mistakes", "mistakes", whole): True,
        during("updates", "updates", "updates", whole): has_updates,
        during("train MSE", "MSE", "train_mse", decimal): has_mse,
        during("loss", "loss", "loss", decimal): rule.descends_its_loss,
        after("train accuracy", "train", "train_accuracy", percent): True,
        after(*held_out, "unseen_accuracy", percent): has_validation or has_test,
        after("validation MSE", "v.MSE", "validation_mse", decimal): has_validation and has_mse,
    }
    return [column for column, is_there in applies.items() if is_there]


def epoch_table(snapshot: Snapshot) -> Table:
    columns = epoch_columns(snapshot)
    titles = [
        "\n".join([*each.title.split(), "(after)" if each.is_after else "(during)"])
        for each in columns
    ]
    edited = {edit.epoch for edit in snapshot.edits}
    rows = [
        ["*" * (row.epoch in edited) + str(row.epoch), *(each.text(row) for each in columns)]
        for row in snapshot.done
    ]
    return Table(["epoch", *titles], rows)


def confusion_table(confusion: Confusion) -> Table:
    rows = [
        [name, *map(str, counts), percent(confusion.precision(at)), percent(confusion.recall(at))]
        for at, (name, counts) in enumerate(zip(confusion.classes, confusion.counts, strict=True))
    ]
    return Table(["label \\ answer", *confusion.classes, "precision", "recall"], rows, 1)


def weights_table(snapshot: Snapshot) -> Table:
    """Tabulate a single layer's weights, in the file's own units."""
    classifier = snapshot.classifier
    weights, bias = classifier.in_file_units()
    by_unit = [
        without_rounding_error([start, *row]) for start, row in zip(bias, weights, strict=True)
    ]
    named = zip(["bias", *classifier.encoder.term_names()], *by_unit, strict=True)
    rows = [[name, *(number(value, digits=8) for value in values)] for name, *values in named]
    titles = ["weight"] if len(bias) == 1 else classifier.unit_names
    corner = "input" if snapshot.kept_is_last else f"input ({snapshot.kept_name} weights)"
    return Table([corner, *titles], rows, 1)


def has_few_weights(snapshot: Snapshot) -> bool:
    model = snapshot.classifier.model
    return snapshot.problem.rule.is_linear and not model.voters and model.weights.size <= 64


def keeping_table(snapshots: dict[str, Snapshot]) -> Table:
    """Set the last, the pocket and the averaged weights side by side."""
    last = snapshots["last"]
    parts = [Part.TRAIN, *filter(None, [last.problem.split.unseen_part])]
    is_one_line = has_few_weights(last) and last.problem.units == 1
    rows = []
    for keep, each in snapshots.items():
        rows.append([KEEP_NAMES[keep]])
        if is_one_line and (voters := each.classifier.model.voters):
            rows[-1].append(counted(sum(len(epoch.votes) for epoch in voters), "voter"))
        elif is_one_line:
            (weights,), (bias,) = each.classifier.in_file_units()
            rows[-1].append(equation(weights, bias, each.classifier.encoder.term_names(), most=4))
        rows[-1] += [percent(each.confusion(part).accuracy) for part in parts]
    words = ["weights", "w·x + b"] if is_one_line else ["weights"]
    return Table([*words, *(SHORT_PART_NAMES[part] for part in parts)], rows, len(words))
