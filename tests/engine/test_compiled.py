"""The compiled loop is the plain one, and only a large job loads it."""

import os
import subprocess
import sys

import numpy as np
import pytest
from perceptron_tui.data.progress import silent
from perceptron_tui.engine import Run, load
from perceptron_tui.engine.analysis import sweep
from perceptron_tui.engine.rules import compiler, fast_loop
from perceptron_tui.engine.rules.formulas import RULES
from running import run

DIGITS = {"generated": 0, "validation": 0.9, "features": "pixels"}
JOBS = [
    ("moons", {"learner": "svm", "decay": 0.01, "schedule": "inverse", "keep": "average"}),
    ("moons", {"keep": "vote"}),
    ("moons", {"order": "random-mistake", "keep": "best", "samples": 40}),
    ("reviews", {}),
    ("eight", {}),
    ("digits", DIGITS),
]
# Each of these is compiled anew, which takes a second.
MORE_JOBS = [
    *(("moons", {"learner": name}) for name, rule in RULES.items() if not rule.has_layers),
    ("moons", {"learner": "adaline", "batch": 16}),
    *(("digits", DIGITS | {"learner": name}) for name in ("logistic", "adaline")),
]
JOBS += [pytest.param(*job, marks=pytest.mark.slow) for job in MORE_JOBS]


@pytest.fixture
def fresh_loops():
    yield fast_loop._loop.cache_clear()
    fast_loop._loop.cache_clear()
    fast_loop._scorer.cache_clear()


@pytest.mark.parametrize(("source", "changes"), JOBS)
def test_compiled_and_plain_agree(source, changes, monkeypatch, fresh_loops):
    pytest.importorskip("numba")
    problem = load(source, changes | {"epochs": 3, "stop": "limit"})
    plain = Run(problem).finish().snapshot()
    monkeypatch.setattr(compiler, "WORTH_IMPORTING", 0)
    monkeypatch.setattr(compiler, "WORTH_LOADING", 0)
    compiled = Run(problem).finish().snapshot()
    assert problem.learner()._loop.run.compiled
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


@pytest.mark.parametrize(
    "obstacle",
    [
        "sys.modules['numba'] = None",
        "import os; os.environ['NUMBA_DISABLE_JIT'] = '1'",
        "open('numba.py', 'w').write('raise RuntimeError')",
    ],
)
def test_without_numba_a_large_job_gives_the_same_result(obstacle, here):
    job = ["train", "parity", "--samples", "100", "--epochs", "3", "--json"]
    program = f"""{obstacle}
from perceptron_tui.engine.rules import compiler
compiler.WORTH_IMPORTING = 0
cli({job})"""
    assert last_line(program) == run(*job).stdout.strip()


def doubled(number):
    return 2 * number


DAMAGE = {
    "empty": lambda content: b"",
    "cut": lambda content: content[: len(content) // 2],
    "zeros inside": lambda content: content[:100] + bytes(512) + content[612:],
}


@pytest.fixture
def compile_doubled(tmp_path, monkeypatch):
    """Each call starts from the files in a cache of its own, as a new process would."""
    numba = pytest.importorskip("numba")
    from perceptron_tui.engine.rules.compiled import compile_for

    monkeypatch.setenv("NUMBA_CACHE_DIR", str(tmp_path))
    monkeypatch.setattr(numba.config, "CACHE_DIR", str(tmp_path))
    return lambda: compile_for(doubled, 1)


@pytest.mark.parametrize("suffix", [".nbi", ".nbc"])
@pytest.mark.parametrize("damage", DAMAGE)
def test_a_damaged_cache_heals(damage, suffix, compile_doubled, tmp_path):
    compile_doubled()
    [path] = tmp_path.rglob(f"*{suffix}")
    path.write_bytes(DAMAGE[damage](path.read_bytes()))
    afresh, cached = compile_doubled(), compile_doubled()
    assert (afresh(21), cached(21)) == (42, 42)
    assert (len(afresh.stats.cache_hits), len(cached.stats.cache_hits)) == (0, 1)


def test_a_damaged_cache_that_cannot_be_written_is_passed_over(
    compile_doubled, tmp_path, monkeypatch
):
    def refuse(*_):
        raise PermissionError

    compile_doubled()
    [index] = tmp_path.rglob("*.nbi")
    index.write_bytes(b"")
    monkeypatch.setattr(os, "replace", refuse)
    assert compile_doubled()(21) == 42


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
            (sum(row.updates for row in run.history), run.history[-1].test_accuracy) for run in runs
        ]
