"""Training beside scikit-learn, which is given float32 and both cores."""

import warnings

import numpy as np
from measure import FASHION, SONAR, heading, judged, ms, race, row, skipped
from perceptron_tui.data.dataset import Part
from perceptron_tui.engine import Run, load
from perceptron_tui.engine.training.run import make_learner
from sklearn.linear_model import Perceptron
from sklearn.neural_network import MLPClassifier
from threadpoolctl import ThreadpoolController

PLAIN = {"keep": "last", "margin": 0, "stop": "limit"}
PIXELS = {**PLAIN, "features": "pixels"}


_THREADS = ThreadpoolController()


def on_one_thread(work):
    """As the program itself runs BLAS."""

    def limited():
        with _THREADS.limit(limits=1):
            return work()

    return limited


def workloads():
    """Name, source, settings, and the bare-training ratio to reach."""
    yield "sum, 5 epochs", "sum", {**PLAIN, "epochs": 5}, None
    yield "parity, 100 epochs", "parity", PLAIN, 0
    yield "eight, 15 epochs", "eight", {}, 2
    five_thousand = {"generated": 0, "validation": 0, "positive": "8"}
    yield "5,000 digits, 8 against the rest, 10 epochs", "digits", PIXELS | five_thousand, 2
    if FASHION.is_dir():
        one = PIXELS | {"epochs": 5, "positive": "0"}
        yield "60,000 pictures, 0 against the rest, 5 epochs", str(FASHION), one, 2
        yield "60,000 pictures, ten classes, 3 epochs", str(FASHION), PIXELS | {"epochs": 3}, 4
    else:
        skipped("Fashion-MNIST", FASHION)
    if SONAR.is_file():
        yield "sonar, 100 epochs", str(SONAR), PLAIN, None
    else:
        skipped("Sonar", SONAR)


def arrays(problem, part):
    members = problem.members[part]
    x = problem.inputs.stored[members].astype(np.float32) * np.float32(problem.inputs.unit)
    return x, problem.dataset.labels[members]


def peer(problem, **options):
    jobs = 2 if problem.units > 1 else None
    shuffle = problem.settings.order == "shuffle" or problem.source.name == "eight"
    return Perceptron(tol=None, shuffle=shuffle, random_state=0, n_jobs=jobs, **options)


def with_figures(problem):
    train = arrays(problem, Part.TRAIN)
    unseen = problem.unseen_part and arrays(problem, problem.unseen_part)
    classes = np.arange(len(problem.dataset.classes))

    def theirs():
        model = peer(problem)
        for _ in range(problem.settings.epochs):
            model.partial_fit(*train, classes=classes)
            figures = model.score(*train), unseen and model.score(*unseen)
        return figures[0]

    return race(on_one_thread(lambda: Run(problem).finish().history[-1].train_accuracy), theirs)


def bare(problem):
    x, y = arrays(problem, Part.TRAIN)

    def ours():
        learner = make_learner(problem)
        state = learner.start(np.random.default_rng(0))
        for epoch in range(problem.settings.epochs):
            learner.learn(state, problem.order(epoch), problem.settings.rate)
        return learner.model(state, problem.settings.rate)

    def theirs():
        if problem.settings.learner != "mlp":
            return peer(problem, max_iter=problem.settings.epochs).fit(x, y)
        return MLPClassifier(
            problem.settings.hidden_layers,
            batch_size=problem.settings.batch,
            learning_rate_init=problem.settings.rate,
            max_iter=problem.settings.epochs,
            n_iter_no_change=10**6,
            random_state=0,
        ).fit(x, y)

    times, (model, fitted) = race(on_one_thread(ours), theirs)
    answers = model.answers(problem.inputs.scores(model))[problem.train]
    return times, ((answers == y).mean(), fitted.score(x, y))


def report(name, times, accuracies, target):
    ratio = times[1] / times[0]
    verdict = f"{target}x, {judged(ratio >= target)}" if target else "none"
    row(name, *map(ms, times), f"{ratio:.2f}x", verdict, "{:.1%} / {:.1%}".format(*accuracies))


def main():
    warnings.simplefilter("ignore")
    problems = [
        (name, load(source, changes), target) for name, source, changes, target in workloads()
    ]
    columns = "ours", "scikit-learn", "ratio", "target", "training accuracy, ours / theirs"
    heading("Epochs with figures after each, against `partial_fit` and `score`", "work", *columns)
    for name, problem, _ in problems:
        report(name, *with_figures(problem), 2)
    heading("Bare training, against `Perceptron.fit`", "work", *columns)
    for name, problem, target in problems:
        if target is not None:
            report(name, *bare(problem), target)

    heading("The multi-layer perceptron, against `MLPClassifier`", "work", *columns)
    network = {"learner": "mlp", "stop": "limit", "batch": 32, "hidden": "128", "epochs": 50}
    for name, source, changes in [
        ("parity, 128 units, 50 epochs", "parity", {"decay": 0.1}),
        ("spiral, 32x32 units, 50 epochs", "spiral", {"hidden": "32x32"}),
        (
            "5,000 digits, 128 units, 5 epochs",
            "digits",
            PIXELS | {"generated": 0, "validation": 0, "epochs": 5},
        ),
    ]:
        report(name, *bare(load(source, network | changes)), 2)
