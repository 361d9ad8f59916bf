"""Which settings make a difference to a problem."""

from collections.abc import Container

from ..experiments import EXPERIMENTS
from ..features.fitting import can_be_bipolar
from ..rules.formulas import RULES
from ..settings import SPECS, Settings
from .problem import Problem

_BIT_TABLES = "tables of 0 and 1"
_ANYONES_DATA = ("pictures", _BIT_TABLES)


def applicable_settings(problem: Problem, learner: str | None = None) -> list[str]:
    """Name the settings that apply, with the problem's own learner or with another."""
    experiment = problem.source.experiment
    kinds = {problem.dataset.kind, experiment.data if experiment else None}
    kinds.add(_BIT_TABLES if can_be_bipolar(problem.dataset) else None)
    asked = problem.settings if learner is None else problem.document.defaults(learner)
    suits_data = {"multiclass": len(problem.dataset.classes) > 2}
    return [
        name
        for name, spec in SPECS.items()
        if asked.applies(name)
        and suits_data.get(name, not spec.data or not kinds.isdisjoint(spec.data))
    ]


def idle_settings(problem: Problem, names: Container[str], learner: str | None = None) -> list[str]:
    """Return a sentence for each of these settings that makes no difference."""
    applicable = applicable_settings(problem, learner)
    return [
        f"{name} has no effect here: it is for {_whom_for(name)}."
        for name in SPECS
        if name in names and name not in applicable
    ]


def _data_for(name: str) -> list[str]:
    """Name the data that a setting is for, with experiments by the names that the user types."""
    names = []
    for kind in SPECS[name].data:
        if kind in _ANYONES_DATA:
            names.append(kind)
        else:
            names += [each for each, known in EXPERIMENTS.items() if known.data == kind]
    return names


def _whom_for(name: str) -> str:
    *others, last = _data_for(name) or [each for each in RULES if Settings(each).applies(name)]
    whom = f"{', '.join(others)} and {last}" if others else last
    return whom + ", with more than two classes" * (name == "multiclass")
