"""These tables say which figures there are and which apply, without importing Matplotlib."""

from collections.abc import Callable, Mapping, Sequence
from importlib import import_module
from typing import TYPE_CHECKING, Any, Generic, NamedTuple, TypeVar

from ...data.errors import InputError
from ..analysis.capacity import free_weights
from ..training.problem import Problem
from .hidden_space import has_hidden_space

if TYPE_CHECKING:
    from ..analysis.compare import Variant
    from .slide import Slide

STILL_SUFFIXES = (".png", ".svg", ".pdf")
MOVING_SUFFIX = ".gif"

Facts = TypeVar("Facts")  # what is known before the work: a problem, or a comparison's plan


class ComparisonPlan(NamedTuple):
    problem: Problem
    varied: Sequence[str]


class View(NamedTuple, Generic[Facts]):
    title: str
    painter: str  # a file in this folder, and its function that takes a slide and the subject
    needs: str = ""  # what `applies` asks for, in words
    applies: Callable[[Facts], bool] = lambda _: True
    suits: Callable[[Facts], bool] = lambda _: False  # whether it is the one to show unasked
    can_move: bool = False
    needs_histories: bool = False  # a comparison measures every epoch only on request

    def draw(self, *subject: Any) -> "Slide":
        from .slide import Slide, house_style

        module, function = self.painter.split(".")
        paint = getattr(import_module(f".{module}", __package__), function)
        with house_style():
            slide = Slide.blank()
            paint(slide, *subject)
        return slide


def _has_a_plane(problem: Problem) -> bool:
    dataset = problem.dataset
    return dataset.is_plane or (dataset.kind == "table" and len(dataset.number_columns) > 1)


# Unasked, the first that suits is drawn.
RUN_VIEWS: dict[str, View[Problem]] = {
    "regions": View(
        "The decision regions",
        "regions.regions",
        "two inputs, or a table with two columns of numbers",
        _has_a_plane,
        lambda problem: problem.dataset.is_plane,
        can_move=True,
    ),
    "hidden": View(
        "The samples in hidden space",
        "hidden.hidden",
        "two classes, and a network whose last hidden layer has two units (--hidden 2)",
        has_hidden_space,
        can_move=True,
    ),
    "weights": View(
        "The weights",
        "weights.weights",
        suits=lambda problem: bool(problem.dataset.shape),
        can_move=True,
    ),
    "mse": View(
        "Mean squared error by epoch",
        "curves.mse",
        "two classes",
        lambda problem: problem.units == 1,
        lambda problem: problem.dataset.kind == "bits",
    ),
    "accuracy": View("Accuracy by epoch", "curves.accuracy", suits=lambda _: True),
    "mistakes": View("Mistakes by epoch", "curves.mistakes"),
    "cumulative": View("Mistakes so far, by samples seen", "curves.cumulative"),
    "loss": View(
        "Loss by epoch",
        "curves.loss",
        "a learner that descends a loss, such as adaline or mlp",
        lambda problem: problem.rule.descends_its_loss,
    ),
    "confusion": View("The confusion matrix", "confusion.confusion"),
}

COMPARISON_VIEWS: dict[str, View[ComparisonPlan]] = {
    "learning-curve": View(
        "Accuracy by the number of training samples",
        "trends.learning_curve",
        "--learning-curve, or train_size among the settings that vary",
        lambda plan: "train_size" in plan.varied,
        lambda _: True,
    ),
    "capacity": View(
        "The shares that converge, beside Cover's curve",
        "trends.capacity",
        "a plane through random's own points, with samples among the settings that vary",
        lambda plan: "samples" in plan.varied and free_weights(plan.problem) is not None,
        lambda _: True,
    ),
    "setting": View(
        "Accuracy by the setting that varies",
        "trends.setting",
        "a setting that varies, such as --vary rate=0.1,1",
        lambda plan: bool(plan.varied),
        lambda plan: len(plan.varied) == 1,
    ),
    "histogram": View("A histogram of the runs", "comparisons.histogram", suits=lambda _: True),
    "accuracy": View("Accuracy by epoch", "comparisons.accuracy_curves", needs_histories=True),
    "mistakes": View("Mistakes by epoch", "comparisons.mistake_curves", needs_histories=True),
    "mse": View(
        "Mean squared error by epoch",
        "comparisons.mse_curves",
        "two classes",
        lambda plan: plan.problem.units == 1,
        needs_histories=True,
    ),
    "loss": View("Loss by epoch", "comparisons.loss_curves", needs_histories=True),
}


def run_view(problem: Problem, name: str | None = None, moving: bool = False) -> View[Problem]:
    """Return the view of this name, or the one that suits the data. An InputError says why not."""
    if not moving:
        return _chosen(RUN_VIEWS, problem, name)
    movers = {key: view for key, view in RUN_VIEWS.items() if view.can_move}
    if name in RUN_VIEWS and name not in movers:
        raise InputError(
            f"A GIF shows the {either(list(movers))} view. Save the {name} view as "
            f"{either(STILL_SUFFIXES)}."
        )
    return _chosen(movers, problem, name)


def comparison_views(variants: Sequence["Variant"]) -> dict[str, View[ComparisonPlan]]:
    """Return the views that apply to a finished comparison."""
    return {key: view for key, view in COMPARISON_VIEWS.items() if view.applies(plan_of(variants))}


def comparison_view(plan: ComparisonPlan, name: str | None = None) -> View[ComparisonPlan]:
    return _chosen(COMPARISON_VIEWS, plan, name)


def plan_of(variants: Sequence["Variant"]) -> ComparisonPlan:
    return ComparisonPlan(variants[0].problem, list(variants[0].changes))


def _chosen(views: Mapping[str, View[Facts]], facts: Facts, name: str | None) -> View[Facts]:
    usable = {key: view for key, view in views.items() if view.applies(facts)}
    if name is None:
        *_, last = usable.values()
        return next((view for view in usable.values() if view.suits(facts)), last)
    if name in usable:
        return usable[name]
    why = f"The {name} view needs {views[name].needs}" if name in views else f"No view is {name!r}"
    raise InputError(f"{why}. Here, choose {either(list(usable))}.")


def either(names: Sequence[str]) -> str:
    return " or ".join(filter(None, [", ".join(names[:-1]), names[-1]]))
