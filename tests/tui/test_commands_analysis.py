import numpy as np
import pytest
from perceptron_tui.engine import load
from running import document, run

pytestmark = pytest.mark.usefixtures("here")


def check_certificate(answer, x, positive):
    if answer["separable"]:
        leads = np.where(positive, 1, -1) * (x @ answer["weights"] + answer["bias"])
        assert leads.min() / np.linalg.norm(answer["weights"]) == pytest.approx(answer["margin"])
        assert leads.min() > 0
    else:
        shares = np.zeros(len(x))
        shares[[each["sample"] for each in answer["witness"]]] = [
            each["weight"] for each in answer["witness"]
        ]
        assert [shares[positive].sum(), shares[~positive].sum()] == pytest.approx([1, 1])
        np.testing.assert_allclose(
            shares[positive] @ x[positive], shares[~positive] @ x[~positive], atol=1e-7
        )


@pytest.mark.parametrize(
    ("name", "positive", "expected"),
    [
        ("eight/features.csv", "8", True),
        ("tables/sonar.all-data.csv", "R", True),
        ("tables/iris.data", "Iris-setosa", True),
        ("tables/iris.data", "Iris-versicolor", False),
        ("tables/data_banknote_authentication.txt", "1", False),
    ],
)
def test_separable_on_real_files(samples, name, positive, expected):
    cells = np.loadtxt(
        (samples / name).read_text().split(), str, delimiter=",", skiprows=int(positive == "8")
    )
    answer = document("separable", samples / name, "--positive", positive)
    assert answer["separable"] is expected
    check_certificate(
        answer, cells[:, :-1].astype(float), cells[:, -1] == positive.replace("8", "1")
    )


@pytest.mark.parametrize(("name", "expected"), [("sum", True), ("parity", False), ("xor", False)])
def test_separable_on_experiments(name, expected):
    problem, answer = load(name), document("separable", name)
    assert answer["separable"] is expected
    check_certificate(
        answer, problem.dataset.values[problem.train], problem.dataset.labels[problem.train] == 1
    )
    assert ("Novikoff" if expected else "form an XOR") in run("separable", name).stdout


def test_separable_takes_each_class_against_the_rest(fruit):
    assert [each["positive"] for each in document("separable", fruit)["classes"]] == [
        "fig",
        "pear",
        "plum",
    ]


def test_compare_shows_that_nothing_rescues_parity():
    words = ["compare", "parity", "--vary", "rate=0.001,1", "--vary", "epochs=2,6", "--seeds", "3"]
    variants = document(*words)["variants"]
    assert [each["changes"] for each in variants][-1] == {"rate": 1, "epochs": 6}
    assert all(each["converged"] == 0 and each["train_accuracy"]["high"] < 0.6 for each in variants)
    assert run(*words).stdout.count("0/3") == 4


def test_compare_names_an_automatic_rate_in_its_table_and_its_file(here):
    flags = ["--learner", "adaline", "--vary", "rate=auto,0.01", "--seeds", 1, "--csv", "runs.csv"]
    assert "\nauto " in run("compare", "and", *flags).stdout
    assert (here / "runs.csv").read_text().splitlines()[1].startswith("auto,")
