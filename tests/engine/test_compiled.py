"""The compiled loop is the plain one, and only a large job loads it."""

import subprocess
import sys

import numpy as np
import pytest
from perceptron_tui.data.progress import silent
from perceptron_tui.engine import Run, load
from perceptron_tui.engine.analysis import sweep
from perceptron_tui.engine.rules import compiler, single_layer
from perceptron_tui.engine.rules.formulas import RULES

DIGITS = {"generated": 0, "validation": 0.9, "features": "pixels"}
JOBS = [
    *(("moons", {"learner": name}) for name, rule in RULES.items() if not rule.has_layers),
    ("moons", {"learner": "svm", "decay": 0.01, "schedule": "inverse", "keep": "average"}),
    ("moons", {"learner": "adaline", "batch": 16}),
    ("moons", {"keep": "vote"}),
    ("moons", {"order": "random-mistake", "keep": "best", "samples": 40}),
    ("reviews", {}),
    ("eight", {}),
    *(("digits", DIGITS | {"learner": name}) for name in ("perceptron", "logistic", "adaline")),
]


@pytest.fixture
def fresh_loops():
    yield single_layer._loop.cache_clear()
    single_layer._loop.cache_clear()
    single_layer._scorer.cache_clear()


@pytest.mark.parametrize(("source", "changes"), JOBS)
def test_compiled_and_plain_agree(source, changes, monkeypatch, fresh_loops):
    pytest.importorskip("numba")
    problem = load(source, changes | {"epochs": 3, "stop": "limit"})
    plain = Run(problem).finish().snapshot()
    monkeypatch.setattr(compiler, "WORTH_IMPORTING", 0)
    monkeypatch.setattr(compiler, "WORTH_LOADING", 0)
    compiled = Run(problem).finish().snapshot()
    assert problem.learner()._loop.compiled
    for ours, theirs in zip(compiled.history, plain.history, strict=True):
        assert (ours.mistakes, ours.updates) == (theirs.mistakes, theirs.updates)
    np.testing.assert_allclose(compiled.scores, plain.scores, atol=1e-9)
    if problem.rule.counts_mistakes:  # to the last bit
        assert compiled.last_model.with_bias.tolist() == plain.last_model.with_bias.tolist()


def last_line(program):
    program = f"import sys\nfrom perceptron_tui.tui.commands.main import cli\n{program}"
    return subprocess.check_output([sys.executable, "-c", program], text=True).splitlines()[-1]


def test_small_jobs_import_no_heavy_library():
    program = """
for source in ("eight", "and", "sum", "blobs"):
    cli(["train", source], standalone_mode=False)
print([name for name in ("numba", "scipy", "matplotlib", "PIL") if name in sys.modules])"""
    assert last_line(program) == "[]"


def test_without_numba_a_large_job_gives_the_same_result():
    job = 'cli("train parity --samples 2000 --epochs 50 --stop limit --json".split())'
    assert last_line(f"sys.modules['numba'] = None\n{job}") == last_line(job)


@pytest.mark.parametrize("can_fork", [False, True] if sys.platform == "linux" else [False])
@pytest.mark.filterwarnings("ignore:.*fork:DeprecationWarning")
def test_a_sweep_on_several_cores_gives_what_separate_runs_do(can_fork, monkeypatch):
    for name, value in {"_WORTH_A_POOL": 0, "_WORTH_THREADS": 0}.items():
        monkeypatch.setattr(sweep, name, value)
    monkeypatch.setattr(sweep, "_can_fork", lambda: can_fork)
    monkeypatch.setattr(sweep, "_cores", lambda: 2)
    problems = [load("moons", {"epochs": 4, "keep": keep}) for keep in ("last", "best")]
    for problem, outcomes in zip(
        problems, sweep.sweep(problems, [{"seed": seed} for seed in range(9)], silent), strict=True
    ):
        runs = [
            Run(load("moons", {"epochs": 4, "keep": problem.settings.keep, "seed": seed})).finish()
            for seed in range(9)
        ]
        assert [(each.updates, each.unseen_accuracy) for each in outcomes] == [
            (sum(row.updates for row in run.history), run.history[-1].unseen_accuracy)
            for run in runs
        ]
