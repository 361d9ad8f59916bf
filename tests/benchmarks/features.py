"""Every other feature at its usual size and at ten times that, and large files beside peers."""

import json
import subprocess
import sys
import tempfile
from functools import partial
from pathlib import Path

import numpy as np
import scipy.io
import scipy.sparse
from measure import heading, ms, race, row
from perceptron_tui.data import read_dataset
from perceptron_tui.data.digits.bundled import bundled_digits
from perceptron_tui.data.pictures.ascii import picture_text
from perceptron_tui.data.progress import silent
from perceptron_tui.engine import Run, load, read_run, save_figure
from perceptron_tui.engine.analysis.all_steps import all_steps
from perceptron_tui.engine.analysis.compare import compare
from perceptron_tui.engine.features import vision
from perceptron_tui.engine.separability.proof import prove
from perceptron_tui.tui.state.files.saving import FORMATS
from perceptron_tui.tui.widgets.sample_list import Filter
from PIL import Image
from processes import REVIEWS
from screen import PROGRAM

LOAD = """
import sys, time
{imports}
started = time.perf_counter()
{call}
elapsed = time.perf_counter() - started
print(elapsed, open("/proc/self/status").read().split("VmHWM:")[1].split()[0])
"""


def write_table(path, rows):
    random = np.random.default_rng(rows)
    x = random.normal(size=(rows, 10)).round(3)
    labels = np.where(x[:, 0] + x[:, 1] + random.normal(0, 0.5, rows) > 0, "yes", "no")
    header = ",".join([*(f"f{at}" for at in range(10)), "town", "class"])
    cells = np.column_stack([x, random.choice(["Ayr", "Ely", "Rye"], rows), labels])
    np.savetxt(path, cells, "%s", ",", header=header, comments="")


def write_formats(folder, rows):
    """A file in each format other than CSV, by its name in the table."""
    random = np.random.default_rng(rows)
    x, y = random.normal(size=(rows, 10)).round(3), random.integers(0, 2, rows)
    names, samples = [f"f{at}" for at in range(10)], list(zip(x.tolist(), y.tolist(), strict=True))
    head = ["@relation r", *(f"@attribute {name} real" for name in names), "@attribute class {0,1}"]
    # As in real text, new words keep coming.
    words, places = (
        random.zipf(1.3, (rows, 12)),
        random.integers(1, 5000, (rows, 10)).cumsum(axis=1),
    )
    letters = str.maketrans("0123456789", "etaoinshrd")
    lines = {
        "ARFF": [*head, "@data", *(",".join(map(str, [*row, label])) for row, label in samples)],
        "JSON": [json.dumps([dict(zip(names, row, strict=True), label=at) for row, at in samples])],
        "sentences": [
            " ".join(map(str, row)).translate(letters) + f"\t{label}"
            for row, label in zip(words, y, strict=True)
        ],
        "LIBSVM": [
            f"{label} " + " ".join(map("{}:{}".format, at, row))
            for at, (row, label) in zip(places, samples, strict=True)
        ],
    }
    endings = {"ARFF": "arff", "JSON": "json", "npz": "npz", "sentences": "tsv", "LIBSVM": "svm"}
    paths = {name: folder / f"{rows}.{ending}" for name, ending in endings.items()}
    np.savez(paths["npz"], X=x, y=y)
    for name, text in lines.items():
        paths[name].write_text("\n".join(text) + "\n")
    return paths


def write_emails(folder, count):
    """Generated messages of 20 sentences, a file each, in a folder for each class."""
    random = np.random.default_rng(count)
    sentences = [line.rsplit("\t", 1)[0] for line in REVIEWS.read_text("utf-8").splitlines()]
    for at, chosen in enumerate(random.integers(len(sentences), size=(count, 20))):
        path = folder / ("ham", "spam")[at % 2] / f"{at}.txt"
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text("Subject: " + "\n".join(sentences[each] for each in chosen), "utf-8")


def jobs(folder, scale):
    """Each feature as a function, on 5,000 rows and 100 pictures times `scale`."""
    table, pictures = folder / f"table{scale}.csv", folder / f"pictures{scale}"
    write_table(table, 5000 * scale)
    images = folder / f"images{scale}"
    pictures.mkdir()
    digits, labels = bundled_digits()
    for at in range(0, 5000, 50 // scale):
        (pictures / f"{labels[at]}_{at}.txt").write_text(picture_text(digits[at]))
        (images / str(labels[at])).mkdir(parents=True, exist_ok=True)
        Image.fromarray(255 - digits[at]).save(images / str(labels[at]) / f"{at}.png")
    problem = load(str(table), {"epochs": 10})
    run, long_run = Run(problem).finish(), Run(load("parity", {"epochs": 200 * scale})).finish()
    yield "load a table (5,000 rows)", lambda: load(str(table))
    for name, path in write_formats(folder, 5000 * scale).items():
        yield f"load {name} (5,000 rows)", lambda path=path: load(str(path))
    emails = folder / f"emails{scale}"
    write_emails(emails, 500 * scale)
    yield "load e-mails in folders (500, then 5,000)", lambda: load(str(emails))
    yield "load a folder (100 PNG images)", lambda: load(str(images))
    yield "load a folder (100 pictures)", lambda: load(str(pictures))
    yield (
        "`classify` them, whole process",
        lambda: subprocess.run(
            [PROGRAM, "classify", *pictures.iterdir()], capture_output=True, check=True
        ),
    )
    yield (
        "normalise and find directions (500 pictures)",
        lambda: vision.stroke_directions(digits[: 500 * scale]),
    )
    yield "filter", lambda: Filter(wrong_only=True, label=1).samples(run.snapshot())
    yield "sort by margin", lambda: Filter(by_margin=True).samples(run.snapshot())
    yield (
        "rewind (200 epochs)",
        lambda: [long_run.go_to(len(long_run.history) // share - 1) for share in (2, 1)],
    )
    yield "separability", lambda: prove(problem)
    yield "compare two rates over two seeds", lambda: compare(problem, {"rate": [0.1, 1]}, 2)
    yield "cross-validate in five folds", lambda: compare(problem, {}, 1, folds=5)
    voting = load(str(table), {"epochs": 1, "keep": "vote"})
    yield "count a vote", lambda: Run(voting).finish()
    steps = load(str(table), {"epochs": 1, "train_size": 0.2})
    yield "`steps` (800 of them)", lambda: list(all_steps(Run(steps)))
    for name in ("run", "history", "predictions", "trace", "report", "python"):
        yield (
            f"save: {name}",
            lambda name=name: FORMATS[name].write(run, folder / f"{name}{scale}", silent),
        )
    yield "save: HTML report", lambda: FORMATS["report"].write(run, folder / "report.html", silent)
    for kind in ("PNG", "GIF"):
        path = folder / f"figure.{kind.lower()}"
        yield f"save: regions as {kind}", lambda path=path: save_figure(run, path, "regions")
    yield "reopen a run", lambda: read_run(folder / f"run{scale}").reopen()


def large_csv(folder):
    digits, labels = bundled_digits()
    greys = np.random.default_rng(0).integers(1, 256, digits.shape) * (digits > 0)
    lines = "".join(
        f"{label},{','.join(map(str, grey.ravel().tolist()))}\n"
        for label, grey in zip(labels, greys, strict=True)
    )
    path = folder / "large.csv"
    path.write_text(",".join(["label", *(f"pixel{at}" for at in range(784))]) + "\n" + lines * 14)

    def loading(imports, call):
        command = [sys.executable, "-c", LOAD.format(imports=imports, call=call), path]
        return min(tuple(map(float, subprocess.check_output(command).split())) for _ in range(3))

    ours = loading("from perceptron_tui.data import read_dataset", "read_dataset(sys.argv[1])")
    theirs = loading("import pandas", "pandas.read_csv(sys.argv[1])")
    heading("A 70,000 x 785 CSV", "ours", "`pandas.read_csv`", "ratio")
    cells = (f"{ms(seconds)}, {peak / 1000:,.0f} MB" for seconds, peak in (ours, theirs))
    row(
        *cells,
        f"{theirs[0] / ours[0]:.2f}x",
    )


def sparse_mat(folder):
    random, path = np.random.default_rng(0), folder / "sparse.mat"
    x = scipy.sparse.random(20_000, 10_000, density=0.01, format="csc", random_state=random)
    arrays = {"X": x, "y": random.integers(0, 2, (20_000, 1))}
    heading("A .mat with 2,000,000 sparse values", "file", "ours", "`loadmat`", "ratio")
    for name, is_compressed in (("uncompressed", False), ("compressed, as MATLAB saves it", True)):
        scipy.io.savemat(path, arrays, do_compression=is_compressed)
        times, _ = race(partial(read_dataset, str(path)), partial(scipy.io.loadmat, path))
        row(name, *map(ms, times), f"{times[0] / times[1]:.1f}x as long")


def main():
    with tempfile.TemporaryDirectory() as name:
        heading(
            "Growth with the size of the job", "feature", "usual size", "ten times that", "growth"
        )
        for (what, usual), (_, large) in zip(
            jobs(Path(name), 1), jobs(Path(name), 10), strict=True
        ):
            times, _ = race(usual, large, seconds=0.3, least=3)
            row(what, *map(ms, times), f"{times[1] / times[0]:.1f}x")
        large_csv(Path(name))
        sparse_mat(Path(name))
