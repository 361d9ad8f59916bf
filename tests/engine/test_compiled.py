"""The compiled loop is the plain one, and only a large job loads it."""

import subprocess
import sys
from importlib.util import find_spec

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


def total(values, start):
    for value in values:
        start += value
    return int(start), len(values)


def compiled_total():
    pytest.importorskip("numba")
    function = compiler.Compilable(total)
    function.expect(10, lambda: (np.zeros(0), 0.0), silent)
    return function


@pytest.mark.parametrize("by_itself", {compiler.LOADS_WITHOUT_NUMBA, False})
def test_compiled_code_never_misreads_another_kind_of_array(by_itself, monkeypatch):
    monkeypatch.setattr(compiler, "LOADS_WITHOUT_NUMBA", by_itself)
    function, values = compiled_total(), np.arange(6.0)
    references = sys.getrefcount(values)
    assert function.compiled(values, 1.0) == (16, 6)
    assert sys.getrefcount(values) == references
    if by_itself:
        for other in (values[::2], values.astype(np.float32), values[:, None], [1.0], None):
            with pytest.raises(TypeError):
                function.compiled(other, 0.0)
        assert function(values[::2], 0.0) == (6, 3)


@pytest.mark.skipif(not compiler.LOADS_WITHOUT_NUMBA, reason="Numba keeps its own cache")
def test_stored_code_that_is_damaged_or_has_no_place_is_compiled_again(here, monkeypatch):
    machine_code = pytest.importorskip("perceptron_tui.engine.rules.machine_code")
    (here / "a file").touch()
    monkeypatch.setattr(machine_code, "_folders", lambda: [here / "a file" / "no", here / "cache"])
    compiled_total()
    (file,) = (here / "cache").iterdir()
    file.write_bytes(file.read_bytes()[:-100])
    assert machine_code.stored(file.name) is None
    assert compiled_total().compiled(np.ones(3), 0.0) == (3, 3)
    assert machine_code.stored(file.name)


def last_line(program):
    program = f"import sys\nfrom perceptron_tui.tui.commands.main import cli\n{program}"
    return subprocess.check_output([sys.executable, "-c", program], text=True).splitlines()[-1]


def test_small_jobs_import_no_heavy_library():
    program = """
for source in ("eight", "and", "sum", "blobs"):
    cli(["train", source], standalone_mode=False)
print([*{"numba", "llvmlite", "scipy", "matplotlib", "PIL"} & sys.modules.keys()])"""
    assert last_line(program) == "[]"


def test_a_large_job_is_the_same_without_numba_and_needs_it_only_once():
    job = 'cli("train parity --samples 2000 --epochs 50 --stop limit --json".split())'
    without = "sys.modules['numba'] = sys.modules['llvmlite'] = None"
    compiled = last_line(job)
    assert last_line(f"{without}\n{job}") == compiled
    if compiler.LOADS_WITHOUT_NUMBA and find_spec("numba"):  # which has now compiled it
        loaded = "print([name for name in ('numba', 'llvmlite') if name in sys.modules])"
        assert last_line(f"{job[:-1]}, standalone_mode=False)\n{loaded}") == "['llvmlite']"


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
