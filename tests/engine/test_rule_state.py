"""A rule of one's own that keeps state gives the figures of a plain loop, whatever the run does."""

import json
import pickle
import random
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import numpy as np
import pytest
from perceptron_tui.data.errors import InputError
from perceptron_tui.engine import Estimator, Run, load, read_run, save_run
from perceptron_tui.engine.classifying.teaching import taught
from perceptron_tui.engine.training.backwards import back_one_sample, back_one_update
from perceptron_tui.engine.training.plan import epoch_order
from running import document

# Each way of counting the calls. The step is 1 / count, so that any stray call shows.
COUNTERS = {
    "global": "n = 0\ndef count():\n    global n\n    n += 1\n    return n\n",
    "attribute": "def count():\n    count.n = getattr(count, 'n', 0) + 1\n    return count.n\n",
    "default": "def count(calls=[]):\n    calls.append(0)\n    return len(calls)\n",
    "closure": "import itertools\ncount = (lambda c: lambda: next(c))(itertools.count(1))\n",
    "helper": "from tally import count\n",
    "inside": "def count():\n    import tally\n    return tally.count()\n",
    "package": "from kit import count\n",
    "bare folder": "from bare.deep.tally import count\n",
    "by name": "import importlib\ncount = lambda: importlib.import_module('tally').count()\n",
}
UPDATE = """
def update(w, b, x, y, rate):
    step = (rate / count() if y * (w @ x + b) <= 0 else 0 * count()) * y
    return w + step * x, b + step
"""
SETTINGS = {"learner": "mine.py", "samples": 30, "epochs": 4, "stop": "limit", "init": "zeros"}


@pytest.fixture(autouse=True)
def rule(here):
    for name in ("tally.py", "kit/tally.py", "bare/deep/tally.py"):
        Path(name).parent.mkdir(parents=True, exist_ok=True)
        Path(name).write_text(COUNTERS["global"])
    Path("kit/__init__.py").write_text("from .tally import count\n")
    write(COUNTERS["helper"])


def write(counter):
    Path("mine.py").write_text(counter + UPDATE)


def moons(**changes):
    return load("moons", SETTINGS | changes)


def by_plain_loop(problem, steps=None, divisors=None):
    """The weights and then the bias."""
    samples = np.concatenate([epoch_order(problem, epoch) for epoch in range(4)])[:steps]
    weights = np.append(np.zeros(2), problem.settings.start_bias)
    for sample, divisor in zip(samples, divisors or range(1, 999), strict=False):
        x, y = np.append(problem.inputs.row(sample), 1), 2 * problem.dataset.labels[sample] - 1
        if y * (weights @ x) <= 0:
            weights += problem.rate / divisor * y * x
    return pytest.approx(weights)


def weights_of(run):
    return run.snapshot().last_model.with_bias[0]


@pytest.mark.parametrize("kind", COUNTERS)
def test_runs_share_nothing_and_leave_nothing_behind(kind):
    write(COUNTERS[kind])
    path, problem = list(sys.path), moons()
    first, second = Run(problem), Run(problem)
    while not first.stop:
        first.step_epoch()
        second.step_epoch()
    for run in (first, second, Run(problem).finish()):
        assert weights_of(run) == by_plain_loop(problem)
    assert not {"own_rule", "tally", "kit", "kit.tally", "bare", "bare.deep"} & sys.modules.keys()
    assert (sys.path, list(Path().rglob("*.pyc"))) == (path, [])


def test_runs_on_threads_share_nothing():
    def stepped(run):
        while not run.stop:
            run.step_sample()
        return weights_of(run)

    problem = moons()
    with ThreadPoolExecutor(2) as pool:
        for weights in pool.map(stepped, [Run(problem), Run(problem)]):
            assert weights == by_plain_loop(problem)


def test_any_moves_lead_to_the_weights_of_a_plain_loop():
    def reopened(run):
        save_run(run, "run.json")
        return read_run("run.json").reopen(rule="mine.py")

    moves = [Run.step_epoch, Run.step_sample, Run.step_mistake, Run.back, Run.peek, reopened]
    moves += [back_one_sample, back_one_update, lambda run: run.go_to(3)]
    run = Run(problem := moons())
    for move in random.Random(0).choices(moves, k=80):
        run = result if isinstance(result := move(run), Run) else run
        steps = run.epoch * len(problem.train) + run.offset
        assert weights_of(run) == by_plain_loop(problem, steps)


def test_stepping_forward_calls_the_rule_once_for_each_sample(capsys):
    write(COUNTERS["global"].replace("n += 1", "n += 1; print(n)"))
    run = Run(problem := moons())
    run.step_epoch()
    run.edit("halved", rate=run.rate / 2)
    for move in (run.step_sample, run.step_mistake, run.step_epoch, run.finish):
        move()
    assert capsys.readouterr().out.split() == [str(n + 1) for n in range(4 * len(problem.train))]


def test_a_call_that_fails_half_way_leaves_no_trace():
    fails = "n += 1; assert n != 40 or __import__('os').path.exists('mended')"
    write(COUNTERS["global"].replace("n += 1", fails))
    run = Run(problem := moons())
    with pytest.raises(InputError, match="AssertionError"):
        run.finish()
    Path("mended").touch()
    assert weights_of(run.finish()) == by_plain_loop(problem)


def test_teaching_leaves_the_runs_rule_alone():
    run = Run(problem := moons(rate=1))
    run.step_epoch()
    classifier, values = run.snapshot().classifier, problem.dataset.values[0]
    other = 1 - int(run.snapshot().answers[0])
    assert taught(classifier, values, other, problem.rule, 100.0, problem.settings)[1]
    assert weights_of(run.finish()) == by_plain_loop(problem)


@pytest.mark.parametrize(
    ("module", "generator"), [("random", random.Random), ("numpy.random", np.random.RandomState)]
)
def test_its_random_numbers_follow_the_seed_and_are_its_own(module, generator):
    write(f"import {module}\ncount = lambda: 1 + {module}.random()\n")
    before = random.getstate(), np.random.get_state()[1].tolist()
    run, numbers = Run(problem := moons(seed=7)).finish(), generator(7)
    run.go_to(2)
    divisors = [1 + numbers.random() for _ in range(999)]
    assert weights_of(run.finish()) == by_plain_loop(problem, divisors=divisors)
    assert (random.getstate(), np.random.get_state()[1].tolist()) == before


def test_each_seed_of_compare_is_a_train():
    flags = ["moons", "--learner", "mine.py", "--samples", 30, "--epochs", 4]
    (variant,) = document("compare", *flags, "--seeds", 3)["variants"]
    trained = [document("train", *flags, "--seed", seed)["epochs"] for seed in range(3)]
    expected = [sum(row["updates"] for row in epochs) for epochs in trained]
    assert [variant["updates"][key] for key in ("low", "median", "high")] == sorted(expected)


@pytest.mark.parametrize(("kind", "file"), [("inside", "tally.py"), ("package", "kit/tally.py")])
def test_a_run_keeps_its_code_and_a_saved_one_notices_an_edited_helper(kind, file):
    write(COUNTERS[kind])
    problem = moons()
    Path(file).write_text("def count():\n    return 2\n")
    save_run(run := Run(problem).finish(), "run.json")
    assert weights_of(run) == by_plain_loop(problem)
    reopened = read_run("run.json").reopen(rule="mine.py")
    assert "A module that mine.py imports has been edited" in reopened.remarks[0]
    assert weights_of(reopened) == by_plain_loop(problem, divisors=[2] * 999)


def test_a_run_saved_without_its_helpers_digest_opens_with_no_remark():
    save_run(Run(moons()).finish(), "run.json")
    content = json.loads(Path("run.json").read_text())
    Path("run.json").write_text(json.dumps(content | {"rule_sha256": content["rule_sha256"][:64]}))
    assert read_run("run.json").reopen(rule="mine.py").remarks == ()


def test_a_helper_that_the_caller_has_imported_stays_the_callers(here, monkeypatch):
    monkeypatch.syspath_prepend(here)
    callers = __import__("tally")
    try:
        assert weights_of(Run(problem := moons()).finish()) == by_plain_loop(problem)
    finally:
        assert (sys.modules.pop("tally"), callers.n) == (callers, 0)


def test_partial_fit_goes_on_from_what_the_rule_remembers():
    problem = moons(order="file")
    x, y = problem.training_rows, problem.dataset.labels[problem.train]
    estimator = Estimator(learner="mine.py", rate=problem.rate, order="file", init="zeros")
    for part in [slice(9), slice(9, None)] * 4:
        estimator.partial_fit(x[part], y[part], [0, 1])
    assert np.append(estimator.coef_, estimator.intercept_) == by_plain_loop(problem)
    assert pickle.loads(pickle.dumps(estimator)).partial_fit(x, y).n_iter_ == 9


def test_check_calls_it_once_for_each_step_although_rounding_differs():
    flags = ["mine.py", "xor", "--rate", 0.1, "--init", "0.3,0.7", "--epochs", 70]
    write("n = 0\ndef count():\n    global n\n    n += 1\n    return 1 if n <= 250 else 0.5\n")
    result = document("check", *flags)
    write("count = lambda: 1\n")
    assert document("check", *flags)["agrees"]
    assert result["step"] in range(250, 254)  # the first mistake once the step has doubled
