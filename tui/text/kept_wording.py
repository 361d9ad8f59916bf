"""These words tell one kept run from another."""

from contextlib import suppress
from pathlib import Path

from ...data.errors import InputError
from ...data.files import read_text
from ...data.text import counted, printable
from ...data.user.home import when_changed
from ...engine.storage.run_outline import read_outline
from .lines import fitted
from .number_format import number

_NAME_WIDTH, _DETAIL_WIDTH = 18, 140


def kept_run_words(path: Path) -> tuple[str, str]:
    """Return the run's line in a list, and more for when it is highlighted."""
    if path.suffix == ".csv":
        with suppress(InputError):
            lines = " / ".join(read_text(path)[: 2 * _DETAIL_WIDTH].splitlines())
            return f"{when_changed(path)}  a table that you typed", fitted(lines, _DETAIL_WIDTH)
    try:
        run = read_outline(path)
    except InputError as error:
        return f"{when_changed(path)}  damaged: {path.name}", str(error)
    facts = [f"{counted(run.added, 'point')} added"] if run.added else []
    if run.removed:
        removed = f"{run.removed:,}" if run.added else counted(run.removed, "point")
        facts.append(f"{removed} removed")
    facts += [counted(run.changes, "change") + " to pictures"] if run.changes else []
    facts += [counted(run.edits, "edit")] if run.edits else []
    facts.append(counted(run.epochs, "epoch"))
    name = fitted(printable(Path(run.source).name), _NAME_WIDTH).rstrip()
    settings = f"{run.learner}, rate {number(run.rate) if run.rate else 'auto'}, seed {run.seed}"
    detail = fitted(printable(". ".join([settings, *run.notes]) + "."), _DETAIL_WIDTH).rstrip()
    return f"{when_changed(path)}  {name}: {', '.join(facts)}", detail
