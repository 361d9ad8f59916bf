"""Which figures there are, and which of them apply. Asking does not import Matplotlib."""

from collections.abc import Callable, Mapping, Sequence
from importlib import import_module
from typing import TYPE_CHECKING, Any, Generic, NamedTuple, TypeVar

from ...data.errors import InputError
from ..training.problem import Problem

if TYPE_CHECKING:
    from .slide import Slide

STILL_SUFFIXES = (".png", ".svg", ".pdf")
MOVING_SUFFIX = ".gif"

Facts = TypeVar("Facts")  # what is known before the work: a problem, or the settings that vary


class View(NamedTuple, Generic[Facts]):
    title: str
    painter: str  # module:function, which takes a slide and what is to be drawn
    needs: str = ""
    applies: Callable[[Facts], bool] = lambda _: True
    suits: Callable[[Facts], bool] = lambda _: False  # whether it is the one to show unasked
    can_move: bool = False

    def draw(self, *subject: Any) -> "Slide":
        from .slide import Slide, house_style

        module, _, function = self.painter.partition(":")
        with house_style():
            slide = Slide.blank()
            getattr(import_module(f".{module}", __package__), function)(slide, *subject)
        return slide


def _has_a_plane(problem: Problem) -> bool:
    dataset = problem.dataset
    return dataset.is_plane or (dataset.kind == "table" and len(dataset.number_columns) > 1)


# Unasked, the first that suits is drawn.
RUN_VIEWS: dict[str, View[Problem]] = {
    "regions": View(
        "The decision regions",
        "regions:regions",
        "two inputs, or a table with two columns of numbers",
        _has_a_plane,
        lambda problem: problem.dataset.is_plane,
        can_move=True,
    ),
    "weights": View(
        "The weights",
        "weights:weights",
        suits=lambda problem: bool(problem.dataset.shape),
        can_move=True,
    ),
    "mse": View(
        "Mean squared error by epoch",
        "curves:mse",
        "two classes",
        lambda problem: problem.units == 1,
        lambda problem: problem.dataset.kind == "bits",
    ),
    "accuracy": View("Accuracy by epoch", "curves:accuracy", suits=lambda _: True),
    "mistakes": View("Mistakes by epoch", "curves:mistakes"),
    "loss": View(
        "Loss by epoch",
        "curves:loss",
        "a learner that descends a loss, such as adaline or mlp",
        lambda problem: problem.rule.descends_its_loss,
    ),
    "confusion": View("The confusion matrix", "confusion:confusion"),
}

COMPARISON_VIEWS: dict[str, View[Sequence[str]]] = {
    "learning-curve": View(
        "Accuracy by the number of training samples",
        "comparisons:learning_curve",
        "--learning-curve, or train_size among the settings that vary",
        lambda varied: "train_size" in varied,
        lambda _: True,
    ),
    "histogram": View("A histogram of the runs", "comparisons:histogram", suits=lambda _: True),
}


def run_view(problem: Problem, name: str | None = None, moving: bool = False) -> View[Problem]:
    """The view of this name, or the one that suits the data. An InputError says why not."""
    if not moving:
        return _chosen(RUN_VIEWS, problem, name)
    movers = {key: view for key, view in RUN_VIEWS.items() if view.can_move}
    if name in RUN_VIEWS and name not in movers:
        raise InputError(
            f"A GIF shows the {' or the '.join(movers)}. Save the {name} view as "
            f"{either(STILL_SUFFIXES)}."
        )
    return _chosen(movers, problem, name)


def comparison_view(varied: Sequence[str], name: str | None = None) -> View[Sequence[str]]:
    return _chosen(COMPARISON_VIEWS, varied, name)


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
