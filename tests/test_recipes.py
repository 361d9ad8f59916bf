"""Every recipe in the manual runs, and gives its book's or its course's answer."""

import doctest
import re
from pathlib import Path

import numpy as np
import pytest
from running import document, run
from sklearn.datasets import load_iris

PAGE = Path(__file__).parents[1] / "docs" / "recipes.md"
TEXT = PAGE.read_text(encoding="utf-8")
RECIPES = dict(re.findall(r"^\| (.*?) \| `((?:steps|train|compare|weights) .*?)` \|", TEXT, re.M))


def mean(figure):
    return lambda result: result["variants"][0][figure]["mean"]


def error(result):
    return 1 - mean("unseen_accuracy")(result)


def last_weights(result):
    last = result[-1] if isinstance(result, list) else result
    return [*last["weights"], last["bias"]]


def perceptron_on_iris(result):
    return [*(row["mistakes"] for row in result["epochs"]), *last_weights(result)]


# The means are a plain loop's, and each tolerance is about three standard errors.
ANSWERS = {
    "the table of steps": [(last_weights, [0.1, -0.2, 0], 0)],
    "Learning From Data, homework 1": [(mean("updates"), 10, 2), (error, 0.106, 0.008)],
    "the same with 100 points": [(mean("updates"), 115, 25), (error, 0.0135, 0.001)],
    "its homework 2": [(mean("updates"), 4.4, 1.6)],
    "NTU's Foundations, question 15": [(lambda result: result["updates"], 45, 0)],
    "question 16": [(mean("updates"), 40.2, 0.8)],
    "question 18; 20 is the same with 100": [(error, 0.133, 0.002)],
    "question 19": [(error, 0.358, 0.012)],
    "five-fold cross-validation": [(lambda result: result["variants"][0]["runs"], 5, 0)],
    "1 against 5": [(lambda result: list(map(int, result["classes"])), [1, 5], 0)],
    "Raschka's perceptron on Iris": [
        (perceptron_on_iris, [2, 2, 3, 2, 1, 0, -0.68, 1.82, -0.4], 1e-9)
    ],
    "his batch Adaline, standardised": [(lambda result: result["train_accuracy"], 1, 0)],
    "Fausett's Hebb net": [(last_weights, [2, 2, -2], 0)],
    "her perceptron with a threshold of 0.2": [(last_weights, [2, 3, -4], 0), (len, 40, 0)],
    "her Adaline": [(last_weights, [0.5, 0.5, -0.5], 1e-4)],
}


@pytest.mark.parametrize("name", RECIPES)
def test_recipe(name, here, request):
    (here / "four.csv").write_text(re.search(r"```csv\n(.*?)```", TEXT, re.S)[1])
    (here / "fausett.csv").write_text("1,1,1\n1,0,-1\n0,1,-1\n0,0,-1\n")
    iris = load_iris()
    rows = zip(iris.data.tolist(), iris.target_names[iris.target], strict=True)
    (here / "iris.data").write_text("".join("{},{},{},{},Iris-{}\n".format(*x, y) for x, y in rows))
    words = [
        request.getfixturevalue("samples") / "tables" / word if word.startswith("hw1_") else word
        for word in RECIPES[name].split()
    ]
    if name not in ANSWERS:
        printed = run(*words)
        assert printed.stdout or "Answer key" in (here / words[-1]).read_text(encoding="utf-8")
        return
    result = document(*words)
    for figure, expected, tolerance in ANSWERS[name]:
        np.testing.assert_allclose(figure(result), expected, rtol=0, atol=tolerance)


def test_every_answer_belongs_to_a_recipe_and_the_notebook_runs():
    assert ANSWERS.keys() <= RECIPES.keys()
    result = doctest.testfile(str(PAGE), module_relative=False, encoding="utf-8")
    assert (result.failed, result.attempted > 5) == (0, True)
