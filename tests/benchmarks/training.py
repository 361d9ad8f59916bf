"""Training beside scikit-learn, which is given float32 and both cores."""

import warnings

import numpy as np
from measure import FASHION, SONAR, heading, ms, race, row, skipped
from perceptron_tui.data.dataset import Part
from perceptron_tui.data.progress import silent
from perceptron_tui.engine import Run, load
from perceptron_tui.engine.rules.formulas import RULES
from perceptron_tui.engine.rules.learner import Plan
from perceptron_tui.engine.training.plan import epoch_order, remembered_order
from sklearn.linear_model import Perceptron, SGDClassifier
from sklearn.neural_network import MLPClassifier
from threadpoolctl import ThreadpoolController

PLAIN = {"keep": "last", "margin": 0, "stop": "limit"}
PIXELS = {**PLAIN, "features": "pixels"}


QUICK = {"seconds": 0.5, "least": 2}
PEERS = {
    "perceptron": None,
    "adaline": {"loss": "squared_error", "learning_rate": "constant"},
    "logistic": {"loss": "log_loss", "learning_rate": "constant"},
    "svm": {"loss": "hinge", "learning_rate": "constant"},
    "passive-aggressive": {"loss": "hinge", "learning_rate": "pa1"},
}
_THREADS = ThreadpoolController()


def on_one_thread(work):
    """As the program itself runs BLAS."""

    def limited():
        with _THREADS.limit(limits=1):
            return work()

    return limited


def workloads():
    """Name, source, settings, and whether bare training is timed too."""
    yield "sum, 5 epochs", "sum", {**PLAIN, "epochs": 5}, False
    yield "parity, 100 epochs", "parity", PLAIN, True
    yield "eight, 15 epochs", "eight", {"stop": "limit"}, True
    digits = PIXELS | {"generated": 0, "validation": 0}
    yield "5,000 digits, two classes, 10 epochs", "digits", digits | {"positive": "8"}, True
    yield "5,000 digits, ten classes, 10 epochs", "digits", digits, True
    if FASHION.is_dir():
        one = PIXELS | {"epochs": 3, "positive": "0"}
        yield "60,000 pictures, two classes, 3 epochs", str(FASHION), one, True
        yield "60,000 pictures, ten classes, 2 epochs", str(FASHION), PIXELS | {"epochs": 2}, True
    else:
        skipped("Fashion-MNIST", FASHION)
    if SONAR.is_file():
        yield "sonar, 100 epochs", str(SONAR), PLAIN, False
    else:
        skipped("Sonar", SONAR)


def under(problem, learner):
    """The same job for another rule, with its loop compiled."""
    same = {"epochs": problem.settings.epochs, "keep": "last", "stop": "limit"}
    rate = {} if learner == "perceptron" else {"rate": RULES[learner].defaults["rate"]}
    problem = problem.with_settings(
        problem.document.settings_with({"learner": learner, **same, **rate})
    )
    problem.learner().expect(10**9, silent)
    return problem


def arrays(problem, part):
    members = problem.split.members[part]
    x = problem.inputs.stored[members].astype(np.float32) * np.float32(problem.inputs.input_scale)
    return x, problem.dataset.labels[members]


def peer(problem, **options):
    settings = problem.settings
    if problem.rule.has_layers:
        return MLPClassifier(
            settings.hidden_layers,
            batch_size=problem.batch,
            learning_rate_init=problem.rate,
            n_iter_no_change=10**6,
            random_state=0,
            **options,
        )
    options |= {"tol": None, "random_state": 0, "n_jobs": 2 if problem.units > 1 else None}
    if not PEERS[settings.learner]:
        return Perceptron(**options)
    return SGDClassifier(penalty=None, eta0=problem.rate, **PEERS[settings.learner], **options)


def with_figures(problem):
    train = arrays(problem, Part.TRAIN)
    unseen = problem.split.unseen_part and arrays(problem, problem.split.unseen_part)
    classes = np.arange(len(problem.dataset.classes))

    def theirs():
        model = peer(problem)
        for _ in range(problem.settings.epochs):
            model.partial_fit(*train, classes=classes)
            model.score(*train)
            if unseen:
                model.score(*unseen)

    def ours():
        remembered_order.cache_clear()
        Run(problem).finish()

    return race(on_one_thread(ours), theirs, **QUICK)[0]


def bare(problem):
    """The orders and the updates, and nothing else."""
    x, y = arrays(problem, Part.TRAIN)

    def ours():
        learner, rates = problem.learner(), np.full(len(y), problem.rate)
        state = learner.start()
        remembered_order.cache_clear()
        for epoch in range(problem.settings.epochs):
            learner.learn(state, Plan(epoch_order(problem, epoch), problem.rate, rates), silent)

    def theirs():
        peer(problem, max_iter=problem.settings.epochs).fit(x, y)

    return race(on_one_thread(ours), theirs, **QUICK)[0]


def cell(times):
    return f"{times[1] / times[0]:.1f}x ({ms(times[0])})"


def main():
    warnings.simplefilter("ignore")
    problems = [(name, load(source, changes), both) for name, source, changes, both in workloads()]
    heading("Bare training, against `Perceptron.fit` and `SGDClassifier.fit`", "work", *PEERS)
    for name, problem, both in problems:
        if both:
            row(name, *(cell(bare(under(problem, learner))) for learner in PEERS))
    heading("Epochs with figures after each, against `partial_fit` and `score`", "work", *PEERS)
    for name, problem, _ in problems:
        row(name, *(cell(with_figures(under(problem, learner))) for learner in PEERS))
    heading("The multi-layer perceptron, against `MLPClassifier`", "work", "mlp")
    network = {"learner": "mlp", "stop": "limit", "batch": 32, "hidden": "128", "epochs": 50}
    digits = PIXELS | {"generated": 0, "validation": 0, "epochs": 5}
    for name, source, changes in [
        ("parity, 128 units, 50 epochs", "parity", {"decay": 0.1}),
        ("spiral, 32x32 units, 50 epochs", "spiral", {"hidden": "32x32"}),
        ("5,000 digits, 128 units, 5 epochs", "digits", digits),
    ]:
        row(name, cell(bare(load(source, network | changes))))
