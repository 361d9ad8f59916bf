"""Whole commands beside scripts that do the same job with scikit-learn."""

import os
import subprocess
import sys
import tempfile
from pathlib import Path

from measure import FASHION, SONAR, heading, ms, race, row, skipped
from perceptron_tui.data import reviews

HOMEWORK = SONAR.with_name("hw1_15_train.dat")
START = "import numpy as np\nfrom sklearn.linear_model import Perceptron, SGDClassifier\n"
SEEDS = f"""
table = np.loadtxt({str(HOMEWORK)!r})
x, y = table[:, :-1], table[:, -1]
for seed in range(2000):
    order = np.random.default_rng(seed).permutation(len(y))
    Perceptron(shuffle=False, tol=1e-9, n_iter_no_change=1).fit(x[order], y[order]).score(x, y)
"""
PARITY = """
for seed in range(100):
    x = np.random.default_rng(seed).integers(0, 2, (1100, 10)) * 2.0 - 1
    y = x.prod(axis=1) > 0
    for rate in (0.001, 0.01, 0.1):
        model = Perceptron(eta0=rate, max_iter=100, tol=None, random_state=seed)
        model.fit(x[:1000], y[:1000])
        model.score(x[:1000], y[:1000]), model.score(x[1000:], y[1000:])
"""
PICTURES = f"""
import gzip
def read(name, header):
    return np.frombuffer(gzip.open(f"{FASHION}/{{name}}-ubyte.gz").read(), np.uint8, offset=header)
def part(name):
    x = read(f"{{name}}-images-idx3", 16).reshape(-1, 784) * np.float32(1 / 255)
    return x, read(f"{{name}}-labels-idx1", 8)
train, test = part("train"), part("t10k")
model = SGDClassifier("perceptron", penalty=None, learning_rate="constant", eta0=1, average=True)
model.set_params(max_iter=10, tol=None, n_jobs=2).fit(*train)
model.score(*train), model.score(*test)
"""
REVIEWS = Path(reviews.__file__).with_name("reviews.tsv")
TEXT = """
from sklearn.feature_extraction.text import CountVectorizer
texts, y = zip(*(line.rstrip().rsplit("\\t", 1) for line in open({!r}, encoding="utf-8")))
words, cut = CountVectorizer(binary=True), len(y) * 4 // 5
model = Perceptron(max_iter=10, tol=None).fit(words.fit_transform(texts[:cut]), y[:cut])
model.score(words.transform(texts[cut:]), y[cut:])
"""
CLASSIC = SONAR.parents[1] / "eight" / "features.csv"
EIGHTS = f"""
import pandas
table = pandas.read_csv({str(CLASSIC)!r}).to_numpy()
x, y, model = table[:, :-1], table[:, -1], Perceptron(eta0=0.1, shuffle=False)
for epoch in range(15):
    print(epoch, model.partial_fit(x, y, classes=[-1, 1]).score(x, y))
"""
FIRST_RELEASE = "dba4e0e"
AS_GIVEN = "--init zeros --rate 1 --scale none --validation 0 --tie negative --keep last"


def process(*words, env=None):
    return lambda: subprocess.run(
        [sys.executable, *words], check=True, capture_output=True, env=env
    )


def against_the_first_release(folder):
    archive = ["git", "archive", "--prefix=perceptron_tui/", FIRST_RELEASE]
    files = subprocess.run(archive, capture_output=True)
    if files.returncode:  # a shallow clone lacks it
        return
    subprocess.run(["tar", "-x", "-C", folder], input=files.stdout, check=True)
    words = "-m", "perceptron_tui.tui", "train", "parity"
    times, _ = race(process(*words), process(*words, env=os.environ | {"PYTHONPATH": folder}))
    row("`train parity`, against version 0.1.0", *map(ms, times), f"{times[1] / times[0]:.1f}x")


def main():
    folder = tempfile.TemporaryDirectory()
    many = Path(folder.name, "many.tsv")
    lines = REVIEWS.read_text(encoding="utf-8").splitlines()
    many.write_text("".join(f"n{at} {line}\n" for at in range(10) for line in lines), "utf-8")
    heading("Whole processes, against a scikit-learn script", "work", "ours", "script", "ratio")
    for name, needed, words, script in [
        (
            "2,000 seeds of a 400-row homework",
            HOMEWORK,
            ["compare", HOMEWORK, *f"{AS_GIVEN} --order once --seeds 2000".split()],
            SEEDS,
        ),
        (
            "parity at three rates and 100 seeds",
            None,
            ["compare", "parity", "--vary", "rate=0.001,0.01,0.1", "--seeds", "100"],
            PARITY,
        ),
        ("the classic features.csv", CLASSIC, ["train", CLASSIC], EIGHTS),
        ("Fashion-MNIST, 10 epochs, averaged", FASHION, ["train", FASHION], PICTURES),
        ("3,000 sentences, 10 epochs", None, ["train", REVIEWS], TEXT.format(str(REVIEWS))),
        ("30,000 sentences", None, ["train", many], TEXT.format(str(many))),
    ]:
        if needed and not needed.exists():
            skipped(name, needed)
            continue
        ours, theirs = process("-m", "perceptron_tui.tui", *words), process("-c", START + script)
        times, _ = race(ours, theirs, seconds=0, least=3)
        row(name, *map(ms, times), f"{times[1] / times[0]:.1f}x")
    against_the_first_release(folder.name)
