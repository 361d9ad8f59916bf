import gc
import os
from pathlib import Path
from random import Random

import pytest
from hypothesis import settings

os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")  # as the program does, before NumPy loads
gc.set_threshold(50_000)

settings.register_profile("quick", derandomize=True, max_examples=30, deadline=None, database=None)
settings.load_profile("quick")


@pytest.fixture(scope="session")
def samples():
    """Other people's data, which is not part of the project."""
    folder = Path(__file__).parents[2] / "shared" / "samples"
    if not folder.is_dir():
        pytest.skip("the real sample files in ../shared/samples are absent")
    return folder


@pytest.fixture(autouse=True)
def own_home(tmp_path_factory, monkeypatch):
    """No test sees the user's drawings or preferences."""
    from perceptron_tui.tui.text.hints import use_keys

    home = tmp_path_factory.mktemp("home")
    monkeypatch.setenv("PERCEPTRON_TUI_HOME", str(home))
    monkeypatch.delenv("NO_COLOR", raising=False)
    use_keys({})
    return home


@pytest.fixture(autouse=True)
def compile_only_what_is_slow(monkeypatch):
    """Or each kind of small job would be compiled as soon as any test had imported Numba."""
    from perceptron_tui.engine.rules import compiler

    monkeypatch.setattr(compiler, "WORTH_LOADING", compiler.WORTH_IMPORTING)


@pytest.fixture
def here(tmp_path, monkeypatch):
    """An empty working folder."""
    monkeypatch.chdir(tmp_path)
    return tmp_path


@pytest.fixture
def fruit(here):
    """A small generated table with an id, a text column, gaps and three classes."""
    random, lines = Random(0), ["id,width,colour,weight,kind"]
    for number in range(90):
        kind = number % 3
        width = "NA" if number % 17 == 5 else f"{random.gauss(4 + 2 * kind, 0.8):.2f}"
        colour, weight = (
            random.choice(["red", "green"]),
            f"{random.gauss(90 + 40 * (kind == 1), 9):.1f}",
        )
        lines.append(f"{number + 1},{width},{colour},{weight},{['fig', 'pear', 'plum'][kind]}")
    (here / "fruit.csv").write_text("\n".join(lines) + "\n")
    return here / "fruit.csv"


def pytest_addoption(parser):
    parser.addoption("--monkey-seed", default="0", help="Seeds the test that presses random keys.")
