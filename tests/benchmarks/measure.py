"""Timing, and the table that the benchmark prints."""

import gc
import time
from pathlib import Path

FASHION = Path("/usr/share/datasets/fashion-mnist")  # Debian's dataset-fashion-mnist
SONAR = Path(__file__).parents[3] / "shared" / "samples" / "tables" / "sonar.all-data.csv"


def race(*contenders, seconds=2.0, least=5):
    """Each one's best time and last result. They take turns, so that noise falls on all alike."""
    best, results = [float("inf")] * len(contenders), [None] * len(contenders)
    deadline, rounds = time.perf_counter() + seconds, 0
    while rounds < least or time.perf_counter() < deadline:
        for at, contender in enumerate(contenders):
            gc.collect(0)
            started = time.perf_counter()
            results[at] = contender()
            best[at] = min(best[at], time.perf_counter() - started)
        rounds += 1
    return best, results


def ms(seconds):
    return f"{seconds * 1000:,.{1 if seconds < 0.1 else 0}f} ms"


def heading(title, *columns):
    print(f"\n### {title}\n")
    row(*columns)
    row(*["---"] * len(columns))


def row(*cells):
    print(f"| {' | '.join(map(str, cells))} |", flush=True)


def skipped(what, path):
    print(f"({what} is left out: {path.name} is not installed.)")
