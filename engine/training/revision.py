"""A new run after the document has been edited, with all that still applies."""

from dataclasses import replace

from ...data.errors import InputError
from ...data.progress import Progress, silent
from ..document import Document
from ..settings import Settings
from .history import Edit
from .problem import Problem, prepare
from .run import Run


def revised(run: Run, document: Document, progress: Progress = silent) -> Run:
    """The run is at its start. Its remarks name whatever no longer fits the data."""
    remarks = []
    while True:
        try:
            new = Run(prepare(document, progress, run.problem.rule))
            break
        except InputError as error:
            name, settings = error.setting, document.settings
            if not name or not settings.differs(Settings(), [name]):
                raise
            document = replace(document, settings=settings.changed({name: getattr(Settings, name)}))
            remarks.append(
                f"The setting {name} = {getattr(settings, name)} no longer applies. {error}"
            )
    new.edits = [edit for edit in run.edits if _still_fits(edit, run.problem, new.problem)]
    if len(new.edits) < len(run.edits):
        remarks.append(
            "Some edits of the weights or the rate do not fit this data, and are left out."
        )
    new.remarks = tuple(remarks)
    new.go_to(0)  # which makes the edits that belong at the start
    return new


def _still_fits(edit: Edit, old: Problem, new: Problem) -> bool:
    if edit.offset >= len(new.train):
        return False
    if edit.model is None:
        return True
    if new.encoder.kernel:  # it has a weight for each sample
        return False
    has_same_inputs = old.encoder.input_names() == new.encoder.input_names()
    return has_same_inputs and old.units == new.units


def catch_up(run: Run, other: Run, progress: Progress) -> None:
    """Take `run` as far as `other` has gone."""
    end = other.problem.settings.epochs
    run.go_to(end if other.stop and other.epoch else other.epoch + bool(other.offset), progress)
