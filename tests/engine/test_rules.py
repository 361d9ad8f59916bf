"""Each rule against an independent answer, compiled and not."""

import json
import re
import shutil
import subprocess
import sys
from math import exp
from pathlib import Path

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from perceptron_tui.data.errors import InputError
from perceptron_tui.engine import Run, from_arrays, load, read_run, save_run
from perceptron_tui.engine.rules.formulas import RULES
from perceptron_tui.engine.training import keeping
from perceptron_tui.tui.text.arithmetic import last_step
from sklearn.linear_model import SGDClassifier

AS_GIVEN = {"scale": "none", "validation": 0, "keep": "last", "stop": "limit", "order": "file"}
LINEAR = [name for name, rule in RULES.items() if rule.is_linear]
LOSSES = {"adaline": "squared_error", "logistic": "log_loss", "svm": "hinge"}


def clouds(classes=2, size=60, width=3, seed=0):
    random = np.random.default_rng(seed)
    labels = np.arange(size) % classes
    return random.normal(size=(size, width)) + random.normal(size=(classes, width))[labels], labels


def trained(x, labels, **changes):
    return Run(from_arrays(x, labels, AS_GIVEN | {"epochs": 3} | changes)).finish()


def weights(run):
    return run.snapshot().classifier.model.with_bias


def peer(loss, **options):
    usual = {"penalty": None, "learning_rate": "constant", "eta0": 0.02}
    return SGDClassifier(loss, shuffle=False, tol=None, max_iter=3, **usual | options)


def theirs(model):
    return np.column_stack([model.coef_, model.intercept_])


@pytest.mark.parametrize("name", LOSSES)
@pytest.mark.parametrize(
    ("ours", "options"),
    [
        ({}, {}),
        ({"decay": 0.1}, {"penalty": "l2", "alpha": 0.1}),
        ({"schedule": "inverse"}, {"learning_rate": "invscaling", "power_t": 1}),
        ({"schedule": "inverse-sqrt"}, {"learning_rate": "invscaling", "power_t": 0.5}),
        ({"keep": "average"}, {"average": True}),
        ({"bias": "none"}, {"fit_intercept": False}),
    ],
)
def test_gradient_rules_match_scikit_learn(name, ours, options):
    x, labels = clouds()
    run = trained(x, labels, learner=name, rate=0.02, **ours)
    np.testing.assert_allclose(weights(run), theirs(peer(LOSSES[name], **options).fit(x, labels)))


def test_passive_aggressive_matches_scikit_learn():
    x, labels = clouds()
    model = peer("hinge", learning_rate="pa1", eta0=0.3, fit_intercept=False).fit(x, labels)
    run = trained(x, labels, learner="passive-aggressive", rate=0.3, bias="none")
    np.testing.assert_allclose(weights(run), theirs(model))


def test_adaline_has_one_unit_for_each_class_as_scikit_learn_has():
    x, labels = clouds(4)
    run = trained(x, labels, learner="adaline", rate=0.02)
    np.testing.assert_allclose(weights(run), theirs(peer("squared_error").fit(x, labels)))


def test_hebb_learns_bipolar_and_in_one_epoch():
    problem = from_arrays(
        [[1, 1], [1, -1], [-1, 1], [-1, -1]], [1, -1, -1, -1], {"learner": "hebb"}
    )
    run = Run(problem).finish()
    assert (run.epoch, weights(run).tolist()) == (1, [[2, 2, -2]])


def many_class_loop(name, x, labels, rate):
    w = np.zeros((labels.max() + 1, x.shape[1] + 1))
    for f, label in [*zip(np.column_stack([x, np.ones(len(x))]), labels, strict=True)] * 3:
        scores, is_label = w @ f, np.arange(len(w)) == label
        rival = np.where(is_label, -np.inf, scores).argmax()
        # Berkeley's MIRA: tau = min(C, ((w_rival - w_label) . f + 1) / (2 f . f))
        tau = min(rate, ((w[rival] - w[label]) @ f + 1) / (2 * f @ f))
        steps = {
            "mira": tau * (scores.argmax() != label),
            "passive-aggressive": max(tau, 0),
            "svm": rate * (scores[label] - scores[rival] <= 1),
        }
        if name == "logistic":
            w += rate * np.outer(is_label - np.exp(scores) / np.exp(scores).sum(), f)
        elif name == "hebb":
            w += rate * np.outer(2 * is_label - 1, f)
        else:
            w[label] += steps[name] * f
            w[rival] -= steps[name] * f
    return w


@given(
    st.sampled_from(["mira", "passive-aggressive", "svm", "logistic", "hebb"]), st.integers(0, 99)
)
def test_many_classes_take_their_usual_form(name, seed):
    x, labels = clouds(4, seed=seed)
    run = trained(x, labels, learner=name, rate=0.05)
    np.testing.assert_allclose(weights(run), many_class_loop(name, x, labels, 0.05), atol=1e-9)


@pytest.mark.parametrize("batch", [7, "all"])
def test_a_batch_takes_the_mean_of_its_updates(batch):
    x, labels = clouds()
    f, y, w = np.column_stack([x, np.ones(60)]), 2 * labels - 1, np.zeros(4)
    size, losses = 60 if batch == "all" else batch, []
    for epoch in range(3):
        errors = []
        for start in range(0, 60, size):
            rows, error = f[start : start + size], (y - f @ w)[start : start + size]
            w += 0.1 / (1 + epoch) * rows.T @ error / len(rows)
            errors += error.tolist()
        losses.append(np.mean(np.square(errors)))
    run = trained(x, labels, learner="adaline", rate=0.1, batch=batch, schedule="inverse-epoch")
    np.testing.assert_allclose(weights(run)[0], w)
    np.testing.assert_allclose([row.train_mse for row in run.history], losses)
    np.testing.assert_allclose([2 * row.loss for row in run.history], losses)
    assert run.history[0].updates == -(-60 // size)


@pytest.mark.parametrize("classes", [2, 3])
def test_the_vote_is_that_of_the_weights_after_every_sample(classes, here):
    x, labels = clouds(classes)
    np.savetxt("t.csv", np.column_stack([x, labels]), delimiter=",")
    walk, tally = Run(from_arrays(x, labels, AS_GIVEN | {"epochs": 3})), np.zeros((60, classes))
    while not walk.stop:
        walk.step_sample()
        tally[np.arange(60), walk.snapshot().answers] += 1
    run = Run(load("t.csv", AS_GIVEN | {"epochs": 3, "keep": "vote"})).finish()
    expected = tally if classes > 2 else np.diff(tally)
    np.testing.assert_allclose(run.snapshot().scores * 180, expected, atol=1e-9)
    save_run(run, "run.json")
    np.testing.assert_allclose(read_run("run.json").classifier.scores(x) * 180, expected, atol=1e-9)


def test_a_vote_too_large_is_refused_and_the_run_stays_as_it_was(monkeypatch):
    monkeypatch.setattr(keeping, "MAX_VOTING_WEIGHTS", 8000)
    run = Run(load("parity", {"keep": "vote"}))
    with pytest.raises(InputError, match="keep the average"):
        run.finish()
    plain = Run(load("parity"))
    plain.go_to(run.epoch)
    assert run.snapshot().last_model.with_bias.tolist() == weights(plain).tolist()


@pytest.mark.parametrize("classes", [2, 3])
@pytest.mark.parametrize("name", LINEAR)
@pytest.mark.parametrize(
    "more", [{}, {"schedule": "inverse-sqrt", "outputs": "bipolar"}, {"decay": 0.1}]
)
def test_the_arithmetic_shown_is_the_update_made(name, classes, more):
    x, labels = clouds(classes, size=24, width=2)
    run, updates = Run(from_arrays(x, labels, AS_GIVEN | {"learner": name, "rate": 0.3} | more)), 0
    for sample in range(24):
        before = weights(run)
        run.step_sample()
        text, shown = "\n".join(last_step(run.snapshot())), np.zeros(len(before))
        for unit, size in re.findall(r"w(?:\[(\d)\])? \+= (.*?)(?: × x = |·x;)", text):
            shown[int(unit or 0)] = eval(size.replace("×", "*"), {"exp": exp})
        for unit, size in re.findall(r"w\[(\d)\] -= (.*?)·x", text):
            shown[int(unit)] = -float(size)
        for factor in re.findall(r"w shrinks to (.*) of itself", text):
            before[:, :-1] *= eval(factor.replace("×", "*"))
        made = np.outer(shown, [*x[sample], 1])
        np.testing.assert_allclose(weights(run) - before, made, rtol=3e-3, atol=1e-3, err_msg=text)
        updates += shown.any()
    assert updates


@pytest.mark.parametrize("name", LINEAR)
@pytest.mark.parametrize("scale", [1e-3, 1, 1e4])
def test_the_default_rate_does_not_diverge_on_any_scale(name, scale):
    x, labels = clouds(size=200, width=30)
    run = trained(x * scale, labels, learner=name, bias="none", epochs=30)
    assert run.history[-1].train_accuracy > 0.95


@pytest.mark.parametrize("name", LINEAR)
@pytest.mark.slow
def test_the_default_rate_does_not_diverge_on_real_files(name, samples):
    tables = [
        "iris.data",
        "sonar.all-data.csv",
        "penguins.csv",
        "mnist_train_100.csv",
        "heart_scale",
    ]
    for source in [*(samples / "tables" / each for each in tables), samples / "pictures/letters"]:
        for scale in ("standard", "none"):
            run = Run(load(str(source), {"learner": name, "epochs": 4, "scale": scale})).finish()
            first, last = run.history[0], run.history[-1]
            assert run.stop != "diverged"
            assert not RULES[name].error or last.loss <= first.loss * 1.1, source


def test_an_adaline_that_diverges_stops_with_numbers_intact():
    run = trained(*clouds(), learner="adaline", rate=3, epochs=500)
    assert run.stop == "diverged"
    assert np.isfinite([row.loss for row in run.history]).all()


def test_the_manuals_new_rule_is_one_entry_in_one_file(tmp_path):
    root = Path(__file__).parents[2]
    for layer in ("data", "engine", "tui"):
        shutil.copytree(root / layer, tmp_path / "perceptron_tui" / layer)
    (entry,) = re.findall(
        r"```python\n(.*?)```", (root / "docs/architecture.md").read_text("utf-8"), re.S
    )
    with (tmp_path / "perceptron_tui/engine/rules/formulas.py").open("a", encoding="utf-8") as file:
        file.write(entry)
    words = "-m perceptron_tui.tui train and --learner squared-hinge --rate 0.5 --epochs 1 --json"
    result = json.loads(subprocess.check_output([sys.executable, *words.split()], cwd=tmp_path))
    assert (result["weights"], result["bias"]) == ([1.0, 0.875], 0.25)
    assert result["epochs"][0]["loss"] == (1 + 0.5**2 + 0.25**2 + 2.25**2) / 8
