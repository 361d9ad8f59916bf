"""What holds the project together: its layers and its wheel."""

import ast
import os
import re
import shutil
import subprocess
import sys
import zipfile
from graphlib import TopologicalSorter
from pathlib import Path

import pytest
from drawings import SEVEN

ROOT = Path(__file__).parents[1]
LAYERS = ("data", "engine", "tui")


@pytest.mark.parametrize(
    ("layer", "banned"),
    [("data", "engine|tui|textual|rich|click"), ("engine", "tui|textual|rich|click")],
)
def test_imports_run_one_way(layer, banned):
    pattern = re.compile(
        rf"^\s*(from|import) (\.*|perceptron_tui\.)({banned})\b|^\s*print\(.*\)$", re.MULTILINE
    )
    sources = [path for path in (ROOT / layer).rglob("*.py") if path.name != "standalone.py"]
    assert [path.name for path in sources if pattern.search(path.read_text(encoding="utf-8"))] == []


def imports_of_each_file():
    imports = {}
    for path in (path for layer in LAYERS for path in (ROOT / layer).rglob("*.py")):
        imports[path] = set()
        for node in ast.walk(ast.parse(path.read_text(encoding="utf-8"))):
            if isinstance(node, ast.ImportFrom) and node.level:
                place = path.parents[node.level - 1].joinpath(*(node.module or "").split("."))
                places = [place, *(place / each.name for each in node.names)]
                imports[path] |= {each.with_suffix(".py") for each in places}
    return imports


def test_no_files_import_one_another_in_a_circle():
    imports = imports_of_each_file()
    assert len(list(TopologicalSorter(imports).static_order())) >= len(imports) > 100


def test_no_folders_import_one_another_in_a_circle():
    # The files at the top of a layer are its shared words and its entry points, and are exempt.
    folders = {path.parent: set() for layer in LAYERS for path in (ROOT / layer).glob("*/**/*.py")}
    for path, imported in imports_of_each_file().items():
        if path.parent in folders:
            folders[path.parent] |= {each.parent for each in imported} & folders.keys()
            folders[path.parent].discard(path.parent)
    assert len(list(TopologicalSorter(folders).static_order())) == len(folders) > 15


def test_the_commands_never_import_textual():
    program = """
import sys
from perceptron_tui.tui.commands.main import cli
for words in ("--help", "train xor", "separable xor", "compare xor --seeds 1", "evaluate eight"):
    cli(words.split(), standalone_mode=False)
sys.exit("textual" in sys.modules)
"""
    assert subprocess.run([sys.executable, "-c", program], capture_output=True).returncode == 0


def test_a_closed_pipe_gives_no_traceback_and_loses_no_file(here):
    command = [
        sys.executable,
        "-m",
        "perceptron_tui.tui",
        "train",
        "xor",
        "--epochs",
        "3000",
        "--save",
        "run.json",
    ]
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.PIPE) as process:
        assert b"\x1b" not in process.stdout.readline()
        process.stdout.close()
        assert b"Traceback" not in process.stderr.read()
    assert (here / "run.json").exists()


def test_redirected_input_is_not_overwritten(fruit):
    command = [sys.executable, "-m", "perceptron_tui.tui", "train", "-", "--predictions", fruit]
    with fruit.open() as table:
        assert (
            b"this is an input" in subprocess.run(command, stdin=table, capture_output=True).stderr
        )


def test_the_wheel_holds_every_file_and_runs_outside_the_checkout(tmp_path):
    source, site = tmp_path / "source", tmp_path / "site"
    for layer in LAYERS:
        shutil.copytree(ROOT / layer, source / layer, ignore=shutil.ignore_patterns("__pycache__"))
    for name in ("pyproject.toml", "README.md", "LICENSE"):
        shutil.copy(ROOT / name, source)
    wanted = {
        f"perceptron_tui/{path.relative_to(source).as_posix()}" for path in source.glob("*/**/*.*")
    }
    build = "from setuptools.build_meta import build_wheel; build_wheel('..')"
    subprocess.run([sys.executable, "-c", build], cwd=source, check=True, capture_output=True)
    with zipfile.ZipFile(next(tmp_path.glob("*.whl"))) as wheel:
        assert wanted <= set(wheel.namelist())
        wheel.extractall(site)
    program = "import perceptron_tui.tui.__main__ as m; print(m.__file__); m.main()"
    output = subprocess.check_output(
        [sys.executable, "-c", program, "classify", "-"],
        input=SEVEN,
        text=True,
        cwd=tmp_path,
        env=os.environ | {"PYTHONPATH": str(site)},
    )
    assert str(site) in output
    assert "It is 7" in output
