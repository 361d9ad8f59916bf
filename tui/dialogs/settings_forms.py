"""The forms that change a run: its settings, its weights in mid-run, and what to compare."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, replace

from textual.containers import VerticalScroll
from textual.widget import Widget

from ...engine.analysis.compare import LEARNING_CURVE, MAX_RUNS, parse_variations
from ...engine.model.model import Model
from ...engine.settings import SPECS, Settings
from ...engine.spec import WEIGHTS, Spec
from ...engine.training.advice import applicable_settings
from ...engine.training.problem import Problem
from ...engine.training.snapshot import Snapshot
from ..text.number_format import number
from .dialog import shown
from .form import Cycle, Field, Form

_NUMBER = Spec(float, "")
_LISTED_WEIGHTS = 16
_BRING_DEFAULTS = ("textbook", "learner")
_FIRST = (
    *_BRING_DEFAULTS,
    "rate",
    "epochs",
    "hidden",
    "kernel",
    "features",
    "init",
    "start_bias",
    "keep",
)


def _text(value: object) -> str:
    if isinstance(value, float):
        return str(value).removesuffix(".0")
    return "" if value is None else str(value)


def _choices(name: str, spec: Spec, settings: Settings) -> tuple[str, ...]:
    """None where there may be numbers to type. A user's rule is a choice once it has been named."""
    if not spec.choices or spec.also is WEIGHTS:
        return ()
    return tuple(dict.fromkeys([*spec.choices, getattr(settings, name)]))


def _rank(name: str) -> int:
    return _FIRST.index(name) if name in _FIRST else len(_FIRST)


class SettingsForm(Form[Settings]):
    """Shows the settings that apply. A learner, or the textbook, brings its own defaults."""

    def __init__(self, problem: Problem) -> None:
        self._problem, self._defaults = problem, problem.document.defaults(problem.settings.learner)
        possible = {
            name for each in SPECS["learner"].choices for name in applicable_settings(problem, each)
        }
        fields = [
            Field(
                name,
                _text(getattr(problem.settings, name)),
                spec.help + (" Empty is auto." if "auto" in spec.help else ""),
                _choices(name, spec, problem.settings),
                name.replace("_", " "),
            )
            for name, spec in sorted(SPECS.items(), key=lambda item: _rank(item[0]))
            if name in possible
        ]
        super().__init__("Settings", fields, problem.document.settings_with)
        self._show_applicable()

    def body(self) -> Iterable[Widget]:
        rows: list[Widget] = list(self.rows.values())
        rows.insert(sum(name in _FIRST for name in self.rows), shown("More", "heading"))
        return VerticalScroll(*rows, can_focus=False), self._remark

    def _show_applicable(self) -> None:
        problem = self._problem
        applicable = applicable_settings(problem, self._defaults.learner)
        picked = {
            name: each.value for name, each in self.controls.items() if isinstance(each, Cycle)
        }
        has_many_classes, settings = len(problem.document.original.classes) > 2, problem.settings
        matters = {
            "degree": picked["kernel"] == "polynomial",
            "gamma": picked["kernel"] != "linear",
            "start_bias": picked["bias"] != "none",
            "tie": problem.answers_by_sign,
            "outputs": problem.answers_by_sign,
            "classes": has_many_classes or settings.classes,
            "fold": settings.fold,  # comparisons make their own
        }
        for name, row in self.rows.items():
            row.display = name in applicable and bool(matters.get(name, True))

    def on_cycle_changed(self, event: Cycle.Changed) -> None:
        textbook, learner = (self.controls[name] for name in _BRING_DEFAULTS)
        if event.cycle not in (textbook, learner):
            self._show_applicable()
            return
        before = self._defaults
        after = self._defaults = self._problem.document.defaults(learner.value, textbook.value)
        for name, control in self.controls.items():
            if name not in _BRING_DEFAULTS and control.value == _text(getattr(before, name)):
                control.value = _text(getattr(after, name))
                if isinstance(control, Cycle):
                    control.redraw()
        self._show_applicable()
        if event.cycle is learner:
            self.say(f"{after.rule.summary} {after.rule.words_for(self._problem.units)}")


@dataclass(frozen=True, eq=False)
class Change:
    note: str
    rate: float | None
    model: Model | None


def edit_form(snapshot: Snapshot) -> Form[Change | None]:
    """The rate, and the output weights: all of them if they are few, or else any one."""
    model, classes = snapshot.classifier.model, snapshot.classifier.unit_names
    count = model.weights.shape[1]
    names = snapshot.classifier.weight_names()
    is_listed = model.units == 1 and count <= _LISTED_WEIGHTS
    fields = [Field("rate", _text(snapshot.rate), "The rate from here on.")]
    if is_listed:
        fields.append(
            Field("bias", number(model.bias[0], digits=6), "Training goes on from what you type.")
        )
        fields += [
            Field(f"w{at}", number(weight, digits=6), f"The weight on {name}.", label=name)
            for at, (name, weight) in enumerate(zip(names, model.weights[0], strict=True))
        ]
    else:
        fields += (
            [Field("class", classes[0], "Whose weights to change.", classes)]
            if model.units > 1
            else []
        )
        fields += [
            Field("bias", "", "A new bias; empty leaves it."),
            Field("input", "0", f"Which weight: by name, or from 0 to {count - 1}."),
            Field("weight", "", "Its new value; empty leaves it."),
        ]

    def parse(typed: dict[str, str]) -> Change | None:
        new = {
            field.name: typed[field.name] for field in fields if typed[field.name] != field.value
        }
        weights, bias, notes = model.weights.copy(), model.bias.copy(), []
        unit = classes.index(typed["class"]) if model.units > 1 else 0
        if "bias" in new:
            bias[unit] = _NUMBER.parse("bias", new["bias"])
            notes.append(f"bias {number(bias[unit])}")
        texts = {at: new[f"w{at}"] for at in range(count * is_listed) if f"w{at}" in new}
        if "weight" in new:
            wanted, place = typed["input"].strip(), Spec(int, "", least=0, most=count - 1)
            is_named = wanted in names and not wanted.isdigit()
            texts[names.index(wanted) if is_named else place.parse("input", wanted)] = new["weight"]
        for at, text in texts.items():
            weights[unit, at] = _NUMBER.parse(names[at], text)
            notes.append(f"weight on {names[at]} {number(weights[unit, at])}")
        edited = replace(model, weights=weights, bias=bias) if notes else None
        rate = SPECS["rate"].parse("rate", new["rate"]) if "rate" in new else None
        notes += [f"rate {number(rate)}"] if rate else []
        return Change("Set " + ", ".join(notes), rate, edited) if notes else None

    kept = "" if snapshot.kept_is_last else f", from its {snapshot.kept_name} weights"
    return Form(f"Edit the run here{kept}", fields, parse)


Plan = tuple[Mapping[str, Sequence[object]], int, int | None]  # what to vary, seeds, folds


def compare_form(problem: Problem) -> Form[Plan]:
    def parse(typed: dict[str, str]) -> Plan:
        vary = LEARNING_CURVE if typed["learning curve"] == "yes" else {}
        vary = vary | parse_variations(filter(str.strip, (typed["vary"], typed["and vary"])))
        for name, values in vary.items():
            for value in values:
                problem.document.settings_with({name: value})
        seeds = Spec(int, "", least=1, most=MAX_RUNS).parse("seeds", typed["seeds"])
        return vary, seeds, Spec(int, "", least=2, optional=True).parse("folds", typed["folds"])

    rates = ",".join(number(problem.rate * factor) for factor in (0.1, 1, 10))
    fields = [
        Field(
            "vary", "", f"A setting and its values, such as rate={rates} or keep=last,average,vote."
        ),
        Field("and vary", "", "Another, such as epochs=10,100. Every combination is run."),
        Field("seeds", "10", "How many runs of each."),
        Field("folds", "", "Cross-validate in this many folds, for each seed. Empty does not."),
        Field("learning curve", "no", "Train on 10% to 100% of the samples.", ("no", "yes")),
    ]
    return Form("Repeat the run, and compare", fields, parse)
