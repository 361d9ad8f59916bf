"""Figures from the commands and from the app."""

import base64
import io
import re
import subprocess
import sys

import pytest
from driving import opened
from perceptron_tui.tui.dialogs.analyses import comparison_dialog
from perceptron_tui.tui.dialogs.files import savers
from PIL import Image
from running import document, run


@pytest.mark.parametrize(
    ("suffix", "start"), [(".png", b"\x89PNG"), (".SVG", b"<?xml"), (".pdf", b"%PDF")]
)
def test_the_ending_chooses_the_format(tmp_path, suffix, start):
    run("train", "and", "--figure", path := tmp_path / f"and{suffix}")
    assert path.read_bytes().startswith(start)


def test_a_gif_has_a_frame_for_the_start_and_for_each_update(tmp_path):
    result = document("train", "or", "--figure", path := tmp_path / "or.gif")
    with Image.open(path) as gif:
        assert gif.n_frames == result["updates"] + 2  # with the start, and the converged end


def test_compare_heads_its_figure_with_the_data(tmp_path):
    run("compare", "or", "--seeds", 3, "--figure", path := tmp_path / "runs.svg")
    assert re.search(r">Runs by [\w ]+: or<", path.read_text(encoding="utf-8"))


@pytest.mark.parametrize(
    ("words", "message"),
    [
        ("train sum --figure a.png --view regions", "needs two inputs"),
        ("train and --figure a.png --view loss", "Here, choose regions, weights"),
        ("train and --figure a.png --view pie", "No view is 'pie'"),
        ("train and --figure a.gif --view mse", "A GIF shows the regions, hidden or weights"),
        ("train and --figure a.txt", ".png, .svg, .pdf or .gif"),
        ("compare and --figure a.png --view setting", "needs a setting that varies"),
        ("compare and --figure a.gif", ".png, .svg or .pdf"),
        ("compare and --figure a.png --view learning-curve", "needs --learning-curve"),
    ],
)
def test_a_figure_that_cannot_be_is_refused_before_training(tmp_path, monkeypatch, words, message):
    monkeypatch.chdir(tmp_path)
    monkeypatch.delattr("perceptron_tui.engine.Run.finish")
    assert message in " ".join(run(*words.split(), code=1).stderr.split())
    assert not list(tmp_path.glob("a.*"))


def test_a_view_needs_a_file():
    assert "--figure FILE" in run("train", "and", "--view", "mse", code=2).stderr


def test_an_html_report_holds_its_figures(tmp_path):
    run("train", "and", "--report", path := tmp_path / "and.html")
    found = re.findall(
        r'<img alt="(.*?)" src="data:image/png;base64,(.*?)">', path.read_text("utf-8")
    )
    assert {"The decision regions", "The confusion matrix"} <= set(dict(found))
    assert {Image.open(io.BytesIO(base64.b64decode(png))).format for _, png in found} == {"PNG"}


def test_training_without_a_figure_imports_no_matplotlib():
    command = [sys.executable, "-X", "importtime", "-m", "perceptron_tui.tui", "train", "eight"]
    imports = subprocess.run(command, capture_output=True, encoding="utf-8", check=True).stderr
    assert "numpy" in imports
    assert "matplotlib" not in imports


async def test_the_app_saves_the_figures_that_apply(tmp_path):
    async with opened("sum") as user:
        offered = {each.file_name: each for each in savers(user.bench)}
        assert {"mse.png", "weights.gif"} <= set(offered)
        assert "regions.png" not in offered
        offered["weights.png"].save(tmp_path / "weights.svg")
        await user.settle()
        dialog = comparison_dialog(user.bench, user.bench.snapshot, {}, 2, None)
        await user.app.push_screen(dialog)
        await user.settle()
        assert [each.file_name for each in dialog.savers] == [
            "runs.csv",
            *(f"{view}.png" for view in ("histogram", "accuracy", "mistakes", "mse", "loss")),
        ]
        dialog.savers[1].save(tmp_path / "runs.svg")
        await user.settle()
        dialog.savers[3].save(tmp_path / "curves.svg")
        await user.settle()
    assert "Mistakes: sum" in (tmp_path / "curves.svg").read_text(encoding="utf-8")
    assert "Weights: sum" in (tmp_path / "weights.svg").read_text(encoding="utf-8")
    assert "Runs by" in (tmp_path / "runs.svg").read_text(encoding="utf-8")
