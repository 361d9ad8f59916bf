"""Each built-in experiment makes its own data, and comes with settings that suit it."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from functools import partial

import numpy as np

from ..data import generators, limits
from ..data.dataset import Dataset, Part
from ..data.schema import numbered_columns
from .rules.formulas import RULES
from .settings import SPECS, Settings
from .spec import SettingError


@dataclass(frozen=True)
class Experiment:
    name: str
    title: str
    watch: str  # what to look out for
    data: str  # which of the data settings apply
    make: Callable[[Settings], Dataset]
    settings: Settings
    # Changes that suit another learner on this data.
    tuning: Mapping[str, Mapping[str, object]] = field(default_factory=dict)
    bit_rule: generators.BitRule | None = None  # where the right label of any input is known
    is_shipped: bool = False  # whether the program comes with a model trained on it
    fewest_classes: int = 2  # among the training samples
    has_coin_labels: bool = False  # on points in general position, as Cover's theorem needs
    grows: bool = False  # whether samples are added to it as time goes on
    has_order: bool = True  # whether its samples come in an order that is fit to train in
    # `watch` is true of `settings`, and stays true whatever these are set to.
    watch_survives: tuple[str, ...] = ()

    def introduction(self, settings: Settings) -> list[str]:
        """Give the title and what to watch for, as far as they are true with these settings."""
        if self.bit_rule and settings.bits != self.settings.bits:
            return []
        changed = {
            name for name in SPECS if getattr(settings, name) != getattr(self.settings, name)
        }
        if not (settings.validation or self.settings.validation):
            changed.discard("validation")
        is_true = changed <= {"stop", "textbook", *self.watch_survives}
        return [self.title, self.watch] if is_true else [self.title]


def _bits(
    name: str, rule: generators.BitRule, title: str, watch: str, *survives: str
) -> Experiment:
    return Experiment(
        name,
        title,
        watch,
        "bits",
        lambda settings: generators.bit_problem(
            name, rule, settings.bits, settings.samples, settings.seed
        ),
        Settings(rate=0.01, init="normal", tie="positive"),
        {"mlp": {"hidden": "1024", "decay": 0.2, "batch": 64, "epochs": 200}},
        bit_rule=rule,
        watch_survives=("seed", *survives),
    )


def _gate(name: str, watch: str, *survives: str) -> Experiment:
    return Experiment(
        name,
        f"The truth table of {name.upper()}",
        watch,
        "gate",
        lambda settings: generators.gate(name, settings.inputs == "bipolar"),
        Settings(epochs=20, order="file", tie="negative"),
        {"mlp": {"hidden": "8", "activation": "tanh", "rate": 0.1, "epochs": 300}},
        watch_survives=("rate", "seed", "outputs", "tie", "keep", *survives),
    )


def _shape(name: str, title: str, watch: str, **changes: object) -> Experiment:
    def make(settings: Settings) -> Dataset:
        return generators.shape_problem(name, settings.samples, settings.noise, settings.seed)

    settings = Settings(rate=0.1, init="normal", samples=200).changed(changes)
    tuning = {"mlp": {"hidden": "32x32", "epochs": 500}, "kernel": {"gamma": 10}}
    return Experiment(
        name,
        title,
        watch,
        "shapes",
        make,
        settings,
        tuning,
        watch_survives=("seed", "rate", "epochs"),
    )


def _coin_flips(settings: Settings) -> Dataset:
    """Return normal points with labels that say nothing about them, so none is held out."""
    count, width = settings.samples, settings.dimensions
    limits.check_size("random", count, width)
    random = np.random.default_rng([settings.seed, 1])  # apart from the streams that a run draws
    points, labels = random.normal(size=(count, width)), random.integers(0, 2, count, np.intp)
    parts = np.full(count, Part.TRAIN, np.int8)
    columns = numbered_columns(width)
    return Dataset("random", points, labels, ("-1", "1"), columns=columns, parts=parts)


# Bundled data is imported by the experiment that needs it, so that the others start sooner.
def _eights(_: Settings) -> Dataset:
    from ..data.digits.sets import eights

    return eights()


def _digits(settings: Settings) -> Dataset:
    from ..data.digits.sets import ten_digits
    from ..data.digits.traced import PATH_COUNT

    has_copies = settings.warped or settings.traced > PATH_COUNT
    if has_copies and (settings.validation or settings.fold):
        raise SettingError(
            "Warped or sheared copies of held-out digits would be trained on. "
            "Set validation to 0, and test on other pictures."
        )
    return ten_digits(settings.generated, settings.warped, settings.traced, settings.art)


def _reviews(_: Settings) -> Dataset:
    from ..data.reviews import reviews

    return reviews()


def _my_drawings(_: Settings) -> Dataset:
    from ..data.user.collection import read_collection

    return read_collection()


EIGHT = Settings(
    rate=0.1,
    epochs=15,
    order="once",
    stop="limit",
    bias="fixed",
    start_bias=0.1,
    tie="negative",
    outputs="bipolar",
    features="hashes",
)
FOR_PICTURES = Settings(epochs=10, keep="average", features="directions", margin=3.0)
FOR_TEXT = Settings(epochs=10, keep="average")
_picture_set = partial(Experiment, data="pictures", has_order=False)


EXPERIMENTS = {
    each.name: each
    for each in [
        _picture_set(
            "eight",
            "The classic 8-detector, on 20 x 30 ASCII pictures",
            "The mistakes fall to zero, yet unseen digits and your own drawings still fool it.",
            make=_eights,
            settings=EIGHT,
        ),
        Experiment(
            "digits",
            "All ten digits, drawn anywhere in any size",
            "Still one layer. Switch the features between pixels and directions, and compare.",
            "digits",
            _digits,
            FOR_PICTURES.changed({"validation": 0.1}),
            is_shipped=True,
            has_order=False,
            watch_survives=("features", "seed", "rate", "epochs", "keep", "generated", "margin"),
        ),
        _bits(
            "sum",
            generators.SUM,
            "Is the sum of ten ±1 bits at least 0?",
            "A plane can split these inputs, so the mistakes stop and the weights grow alike.",
        ),
        _bits(
            "parity",
            generators.PRODUCT,
            "Is the product of ten ±1 bits positive?",
            "No plane splits these inputs: accuracy stays near 50% however long it trains.",
            "rate",
            "epochs",
            "order",
            "init",
        ),
        _gate(
            "and",
            "Step by sample and check each update on paper.",
            "epochs",
            "bias",
            "init",
            "order",
        ),
        _gate("or", "Like AND, with the line on the other side of the middle."),
        _gate("nand", "AND's line, facing the other way."),
        _gate("xor", "The weights go round in a circle, because no line fits.", "epochs"),
        Experiment(
            "line",
            "Random points on either side of a random line",
            "Each update is on a point drawn from those now wrong. Compare counts them by seed.",
            "line",
            lambda settings: generators.line_problem(settings.samples, settings.seed),
            # With seed 0, all the points are of one class.
            Settings(samples=20, seed=1, order="random-mistake", epochs=100_000),
            {name: {"epochs": 100} for name, rule in RULES.items() if rule.descends_its_loss},
            fewest_classes=1,
            watch_survives=("seed", "samples", "init", "rate"),
        ),
        Experiment(
            "random",
            "Random points, each labelled by a coin",
            "A plane fits about two points for each weight (Cover). Compare counts them by seed.",
            "random",
            _coin_flips,
            Settings(samples=6, validation=0),
            has_coin_labels=True,
            fewest_classes=1,
            watch_survives=("seed", "samples", "dimensions", "bias", "epochs", "order", "rate"),
        ),
        _shape("blobs", "Two clouds of points", "Each mistake swings the line toward its point."),
        _shape(
            "circle",
            "A disc inside a ring",
            "No line can do it. Add the squares as extra features, or use a kernel.",
        ),
        _shape(
            "moons",
            "Two interlocking half-moons",
            "A line gets most of them but never settles. Keep the best weights, or the average.",
        ),
        _shape(
            "spiral",
            "Two arms of a spiral",
            "Only a kernel or hidden layers can follow the arms.",
            samples=400,
            noise=0.03,
        ),
        Experiment(
            "reviews",
            "Is this review good or bad?",
            "Each word is an input. Type a sentence, and see which words decide it.",
            "text",
            _reviews,
            FOR_TEXT,
            watch_survives=("seed", "rate", "epochs", "keep", "margin"),
        ),
        Experiment(
            "empty",
            "An empty plane, for points of your own",
            "Click to add points of either class, then train.",
            "points",
            lambda _: generators.no_points(),
            Settings(order="file"),
            {"mlp": {"hidden": "8", "epochs": 500}, "kernel": {"gamma": 0.5}},
            fewest_classes=0,
            watch_survives=tuple(SPECS),
        ),
        _picture_set(
            "mine",
            "Your own drawings",
            "The drawings that you have labelled in the editor.",
            make=_my_drawings,
            grows=True,
            settings=FOR_PICTURES,
        ),
    ]
}
