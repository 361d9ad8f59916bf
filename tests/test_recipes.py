"""Every recipe in the manual gives what a plain loop of its source's algorithm does.

A loop is handed the recipe's samples and its random choices, and shares nothing else with it.
"""

import csv
import re
from itertools import chain, groupby, islice, pairwise
from pathlib import Path

import numpy as np
import pytest
import textbook
from manual import page, save_its_files
from perceptron_tui.data.dataset import Part
from perceptron_tui.engine import Run, Source, load
from perceptron_tui.engine.settings import SPECS
from perceptron_tui.engine.training.plan import epoch_draws, epoch_order
from running import document, run
from sklearn.datasets import load_iris
from textbook import signs

_ROW = r"^\| (.*?) \| `((?:steps|train|compare|weights) .*?)` \|"
_EXAM = "steps four.csv --init 0.2,-0.1 --start-bias 0.1 --rate 0.1"
RECIPES = dict(re.findall(_ROW, page("recipes.md"), re.MULTILINE)) | {
    "the table of steps": f"{_EXAM} --epochs 1",
    "a worksheet with its key": f"{_EXAM} --worksheet sheet.html",
    "every weight starts at 1": "steps dual.csv --textbook --init 1",
}
CHECKS = {}
AND_INPUTS = np.array([[1, 1, 1], [1, -1, 1], [-1, 1, 1], [-1, -1, 1]])
AND_LABELS = np.array([1, -1, -1, -1])


def checks(*names, **arguments):
    def register(check):
        CHECKS.update(dict.fromkeys(names, lambda words: check(words, **arguments)))
        return check

    return register


def problem_of(words, **changes):
    flags = {flag[2:].replace("-", "_"): value for flag, value in pairwise(words)}
    settings = {name: value for name, value in flags.items() if name in SPECS}
    settings["textbook"] = "--textbook" in words
    return load(Source(words[1], test=flags.get("test")), settings | changes)


def with_ones(values):
    return np.column_stack([values, np.ones(len(values))])


def arrays(problem):
    """Return every sample's inputs and label, with greys from 0 to 1 and two classes as signs."""
    values, labels = problem.dataset.values, problem.dataset.labels
    x = with_ones(values / 255 if problem.dataset.shape else values)
    return x, 2 * labels - 1 if problem.units == 1 else labels


def orders(problem, epochs):
    return [epoch_order(problem, epoch) for epoch in range(epochs)]


def runs(words):
    run(*words, "--csv", "runs.csv")
    return list(csv.DictReader(Path("runs.csv").read_text().splitlines()))


def mean(rows, figure):
    return np.mean([float(row[figure]) for row in rows])


def accuracy(problem, part, answers):
    return (answers == arrays(problem)[1])[problem.split.members[part]].mean()


def last_weights(result):
    last = result[-1] if isinstance(result, list) else result
    return pytest.approx([*last["weights"], last["bias"]], abs=1e-9)


def zero_is_negative(y, score):
    return signs(score) != y


@checks("the table of steps", "a worksheet with its key")
def exam_question(words):
    table = np.loadtxt("four.csv", delimiter=",", skiprows=1)
    x, y = with_ones(table[:, :2]), 2 * table[:, 2] - 1
    trail = textbook.perceptron(
        x, y, [0.2, -0.1, 0.1], [range(4)], 0.1, lambda y, score: y * round(score, 9) <= 0
    )
    steps = document(*words)
    assert trail[1:].tolist() == [last_weights(step) for step in steps[:4]]
    assert "--worksheet" not in words or "Answer key" in Path(words[-1]).read_text("utf-8")


# Each tolerance is about three standard errors.
@checks("Learning From Data, homework 1", updates=(10, 2), error=(0.106, 0.008))
@checks("the same with 100 points", updates=(115, 25), error=(0.0135, 0.001))
@checks("its homework 2", updates=(4.4, 1.6), regresses=True)
def learning_from_data(words, updates, error=None, regresses=False):
    rows = runs(words)
    assert mean(rows, "updates") == pytest.approx(updates[0], abs=updates[1])
    assert not error or 1 - mean(rows, "test_accuracy") == pytest.approx(error[0], abs=error[1])
    for row in rows[:5]:
        problem = problem_of(words, seed=row["seed"])
        (x, y), train = arrays(problem), problem.train
        start = np.linalg.pinv(x[train]) @ y[train] if regresses else np.zeros(3)
        draws = chain.from_iterable(epoch_draws(problem, epoch) for epoch in range(1000))
        trail = textbook.on_random_mistakes(
            x[train], y[train], start, draws, lambda y, score: y * score <= 0
        )
        assert int(row["updates"]) == len(trail) - 1
        assert float(row["test_accuracy"]) == accuracy(problem, Part.TEST, signs(x @ trail[-1]))


def cyclic_updates(path, order):
    table = np.loadtxt(path)
    x, y = with_ones(table[:, :-1]), table[:, -1]
    return textbook.updates_in(
        textbook.perceptron(x, y, np.zeros(5), [order] * 10, is_wrong=zero_is_negative)
    )


@checks("NTU's Foundations, question 15")
def in_the_files_order(words):
    assert document(*words)["updates"] == cyclic_updates(words[1], range(400)) == 45


@checks("question 16")
def in_a_random_cycle(words):
    rows = runs(words)
    assert mean(rows, "updates") == pytest.approx(40.2, abs=0.8)
    for row in rows[:3]:
        order = epoch_order(problem_of(words, seed=row["seed"]), 0)
        assert int(row["updates"]) == cyclic_updates(words[1], order)


@checks("question 18; for 20, make it 100 updates", error=(0.133, 0.002), has_pocket=True)
@checks("question 19", error=(0.358, 0.012), has_pocket=False)
def fifty_updates(words, error, has_pocket):
    rows = runs(words)
    assert 1 - mean(rows, "test_accuracy") == pytest.approx(error[0], abs=error[1])
    for row in rows[:3]:
        problem = problem_of(words, seed=row["seed"])
        (x, y), train = arrays(problem), problem.train
        draws = islice(epoch_draws(problem, 0), 50)
        trail = textbook.on_random_mistakes(
            x[train], y[train], np.zeros(5), draws, zero_is_negative
        )
        right = [accuracy(problem, Part.TRAIN, signs(x @ weights)) for weights in trail]
        kept = trail[np.argmax(right) if has_pocket else -1]
        assert float(row["test_accuracy"]) == accuracy(problem, Part.TEST, signs(x @ kept))


@checks("a learning curve", varied="train_size", count=50)
@checks("five-fold cross-validation", varied="fold", count=5)
@checks("MIRA's cap, tuned", varied="rate", count=9)
def ten_digits(words, varied, count):
    rows = runs(words)
    assert len(rows) == count
    for row in rows[0], rows[-1]:
        problem = problem_of(words, seed=row["seed"], **{varied: row[varied]})
        x, labels = arrays(problem)
        cap = float(row["rate"]) if varied == "rate" else None
        weights = textbook.many_classes(x, labels, orders(problem, 3), cap)
        expected = accuracy(problem, Part.VALIDATION, (x @ weights.T).argmax(axis=1))
        assert float(row["validation_accuracy"]) == expected
    assert mean(rows[-5:], "validation_accuracy") > 0.8


@checks("1 against 5")
def two_digits(words):
    problem, result = problem_of(words), document(*words)
    x, y = arrays(problem)
    trail = textbook.perceptron(x, y, np.zeros(x.shape[1]), orders(problem, 3))
    assert (result["classes"], trail[-1].tolist()) == (["1", "5"], last_weights(result))
    assert result["validation_accuracy"] > 0.97


@checks("each class's 100 strongest weights", "those of 3 against 6")
def strongest_weights(words):
    problem = problem_of(words)
    weights = textbook.many_classes(*arrays(problem), orders(problem, 3))[:, :-1]
    expected = [weights[3] - weights[6]] if "--against" in words else weights
    for listed, row in zip(document(*words), expected, strict=True):
        values = [each["weight"] for each in listed["strongest"]]
        assert values == pytest.approx(sorted(row, reverse=True)[:100])
        assert values == pytest.approx([row[each["index"]] for each in listed["strongest"]])


def two_irises():
    iris = load_iris()
    return iris.data[:100, [0, 2]], 2 * iris.target[:100] - 1


@checks("Raschka's perceptron on Iris")
def perceptron_on_iris(words):
    (values, y), result = two_irises(), document(*words)
    trail = textbook.perceptron(
        with_ones(values), y, np.zeros(3), [range(100)] * 6, 0.2, lambda y, s: (s >= 0) != (y > 0)
    )
    assert trail[-1].tolist() == last_weights(result)
    assert [row["mistakes"] for row in result["epochs"]] == [2, 2, 3, 2, 1, 0]


@checks("his batch Adaline, standardised")
def adaline_on_iris(words):
    (values, y), result = two_irises(), document(*words)
    x = with_ones((values - values.mean(axis=0)) / values.std(axis=0))
    scores = x @ textbook.batch_adaline(x, y, 0.01, 15)
    assert values @ result["weights"] + result["bias"] == pytest.approx(scores)
    assert result["train_accuracy"] == 1


@checks("the same on raw inputs")
def diverging_adaline(words):
    (values, y), result = two_irises(), document(*words)
    weights = textbook.batch_adaline(with_ones(values), y, 0.01, 10)
    assert [*result["weights"], result["bias"]] == pytest.approx(weights)
    assert result["stop"] == "diverged"


@checks("Fausett's Hebb net")
def hebb_net(words):
    assert (AND_LABELS @ AND_INPUTS).tolist() == [2, 2, -2] == last_weights(document(*words))


@checks("her perceptron with a threshold of 0.2")
def undecided_band(words):
    x, steps = AND_INPUTS.clip(0), document(*words)
    trail = textbook.perceptron(
        x, AND_LABELS, np.zeros(3), [range(4)] * 10, is_wrong=lambda y, score: y * score <= 0.2
    )
    assert trail[1:].tolist() == [last_weights(step) for step in steps]
    assert trail[-1].tolist() == [2, 3, -4]


@checks("her Adaline")
def adaline_on_and(words):
    weights = textbook.batch_adaline(AND_INPUTS, AND_LABELS, 0.1 / 4, 100)
    assert weights.tolist() == last_weights(document(*words))
    assert weights == pytest.approx([0.5, 0.5, -0.5], abs=1e-4)


@checks("XOR by backpropagation")
def xor_network(words):
    problem, result = problem_of(words), document(*words)
    (x, y), start = arrays(problem), Run(problem).model()
    hidden = np.column_stack([start.hidden[0].weights, start.hidden[0].bias])
    epochs = orders(problem, len(result["epochs"]))
    losses = textbook.backpropagation(x, y > 0, hidden, start.with_bias[0], epochs)
    assert [row["loss"] for row in result["epochs"]] == pytest.approx(losses, rel=0.01)
    assert result["stop"] == "converged"


@checks("the voted and the averaged perceptron")
def voted_and_averaged(words):
    for row in runs(words)[::4]:
        problem = problem_of(words, seed=row["seed"])
        (x, y), start = arrays(problem), Run(problem).model().with_bias[0]
        scores = x @ textbook.perceptron(x, y, start, orders(problem, 10), 0.1)[1:].T
        kept = {"last": scores[:, -1], "average": scores.mean(1), "vote": signs(scores).sum(1)}
        assert float(row["test_accuracy"]) == accuracy(problem, Part.TEST, signs(kept[row["keep"]]))


@checks("Pegasos, with λ = 0.001")
def pegasos(words):
    problem, result = problem_of(words), document(*words)
    x, y = arrays(problem)
    weights = textbook.pegasos(x[:, :-1], y, orders(problem, 10), 0.001)
    assert [*weights, 0] == last_weights(result)
    assert result["validation_accuracy"] == 0.87


def table_of(path):
    return np.loadtxt(path, delimiter=",", skiprows=1, ndmin=2)


@checks("Li Hang's dual form")
def dual_form(words):
    table, steps = table_of(words[1]), document(*words)
    gram, y, alphas = table[:, :2] @ table[:, :2].T, table[:, 2], np.zeros(3)
    for at, step in enumerate(steps):
        sample = at % 3
        if y[sample] * (alphas @ gram[sample] + alphas.sum()) <= 0:
            alphas[sample] += y[sample]
        assert (step["alphas"], step["bias"]) == (alphas.tolist(), alphas.sum())
    assert alphas.tolist() == [2, 0, -5]


@checks("Hagan's two neurons")
def two_neurons(words):
    table, last = table_of(words[1]), document(*words)[-1]
    x, targets = with_ones(table[:, :2]), 2 * table[:, 2:].T - 1
    units = [
        textbook.perceptron(x, y, start, [range(8)] * 5, 1, lambda y, s: (s >= 0) != (y > 0))[-1]
        for y, start in zip(targets, ([1, 0, 1], [0, 1, 1]), strict=True)
    ]
    found = np.column_stack([last["weights"], last["bias"]])
    assert found.tolist() == np.array(units).tolist() == [[-2, 0, -1], [0, -2, 0]]


@checks("a unit for each class, against the rest")
def one_against_the_rest(words):
    iris, result = load_iris(), document(*words)[-1]
    for unit in range(3):
        y = np.where(iris.target == unit, 1, -1)
        weights = textbook.perceptron(with_ones(iris.data), y, np.zeros(5), [range(150)] * 5)[-1]
        assert [*result["weights"][unit], result["bias"][unit]] == pytest.approx(weights)


@checks("every weight starts at 1", start=[1, 1, 0])
def from_a_given_start(words, start):
    table, steps = table_of(words[1]), document(*words)
    order = np.arange(len(steps)) % len(table)
    history = textbook.perceptron(with_ones(table[:, :2]), table[:, 2], start, [order])
    assert history[1:].tolist() == [last_weights(step) for step in steps]


@checks("the voted perceptron's vectors")
def voted_vectors(words):
    table, vectors = table_of(words[1]), document(*words)
    history = textbook.perceptron(with_ones(table[:, :2]), table[:, 2], np.zeros(3), [range(3)] * 6)
    lasted = [(list(row), len(list(steps))) for row, steps in groupby(map(tuple, history[1:]))]
    assert [([*each["weights"], each["bias"]], each["votes"]) for each in vectors] == lasted


@checks("Cover's capacity")
def capacity(words):
    # A quarter of the seeds keeps this quick. The tolerance is three standard errors.
    rows = runs([*words[:-1], "100"])
    for size, share in (("10", 1), ("20", 0.42), ("30", 0.03)):
        converged = [row["stop"] == "converged" for row in rows if row["samples"] == size]
        assert np.mean(converged) == pytest.approx(share, abs=0.15)
    for row in rows[150], rows[151]:
        problem = problem_of(words, seed=row["seed"], samples=row["samples"])
        x, y = arrays(problem)
        history = textbook.perceptron(x[:, :-1], y, np.zeros(10), [range(len(y))] * 300)
        assert int(row["updates"]) == textbook.updates_in(history)


def slow_if_repeated(name):
    is_long = re.search(r"--seeds \d{3}|--learning-curve", RECIPES[name])
    return pytest.param(name, marks=[pytest.mark.slow] if is_long else [])


@pytest.mark.parametrize("name", [slow_if_repeated(name) for name in RECIPES])
def test_recipe(name, here, request):
    save_its_files(here)
    iris = load_iris()
    rows = zip(iris.data.tolist(), iris.target_names[iris.target], strict=True)
    (here / "iris.data").write_text("".join("{},{},{},{},Iris-{}\n".format(*x, y) for x, y in rows))
    words = [
        str(request.getfixturevalue("samples") / "tables" / word) if "hw1_" in word else word
        for word in RECIPES[name].split()
    ]
    CHECKS[name](words)


def test_every_check_belongs_to_a_recipe():
    assert CHECKS.keys() == RECIPES.keys()
