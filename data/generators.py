"""Made-up problems: bits, logic gates, and shapes in the plane."""

from __future__ import annotations  # or naming the generator would import numpy.random

from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from .dataset import Dataset, Floats, Indices, Part, Values
from .schema import numbered_columns


class BitRule(NamedTuple):
    """What decides the label of a row of bits."""

    name: str
    of: Callable[[Values], Values]

    def is_true(self, bits: Values) -> Values:
        return self.of(bits) >= 0


SUM = BitRule("sum", lambda bits: bits.sum(axis=1))
PRODUCT = BitRule("product", lambda bits: bits.prod(axis=1))
GATES = {"and": (0, 0, 0, 1), "or": (0, 1, 1, 1), "nand": (1, 1, 1, 0), "xor": (0, 1, 1, 0)}
_CLASSES, _SIGNS = ("0", "1"), ("-1", "1")
_LINE_TEST_POINTS = 10_000


def _parts(train: int, held_out: int) -> Values:
    return np.repeat(np.array(list(Part), np.int8), [train, held_out, held_out])


def _random(seed: int) -> np.random.Generator:
    return np.random.default_rng([seed, 1])  # a stream apart from those that a run draws


def all_bits(bits: int) -> Floats:
    """Return every input of this many bits, each -1 or +1, in counting order."""
    return (np.arange(2**bits)[:, None] >> np.arange(bits)[::-1] & 1) * 2.0 - 1


def bit_problem(name: str, rule: BitRule, bits: int, samples: int, seed: int) -> Dataset:
    parts = _parts(samples, max(samples // 10, 1))
    values = _random(seed).integers(0, 2, (len(parts), bits)) * 2.0 - 1
    labels = rule.is_true(values).astype(np.intp)
    return Dataset(name, values, labels, _CLASSES, "bits", numbered_columns(bits), parts=parts)


def gate(name: str, is_bipolar: bool = False) -> Dataset:
    labels = np.array(GATES[name], np.intp)
    values, classes = (all_bits(2), _SIGNS) if is_bipolar else ((all_bits(2) + 1) / 2, _CLASSES)
    return Dataset(name, values, labels, classes, columns=numbered_columns(2))


def line_problem(samples: int, seed: int) -> Dataset:
    """Draw points in a square, and label them by the line through two more."""
    points = _random(seed).uniform(-1, 1, (2 + samples + _LINE_TEST_POINTS, 2))
    (start, end), points = points[:2], points[2:]
    across = np.array([start[1] - end[1], end[0] - start[0]])
    labels = (points @ across > start @ across).astype(np.intp)
    parts = np.repeat(np.array([Part.TRAIN, Part.TEST], np.int8), [samples, _LINE_TEST_POINTS])
    return Dataset("line", points, labels, _SIGNS, columns=numbered_columns(2), parts=parts)


def no_points() -> Dataset:
    none = np.zeros(0, np.intp)
    return Dataset("empty", np.zeros((0, 2)), none, _CLASSES, columns=numbered_columns(2))


def _polar(radius: Values | float, angle: Values) -> Floats:
    return np.column_stack([radius * np.cos(angle), radius * np.sin(angle)])


def _blobs(labels: Indices, along: Floats, random: np.random.Generator) -> Floats:
    centres = np.array([[-0.5, -0.3], [0.5, 0.4]])[labels]
    return centres + _polar(0.45 * np.sqrt(random.random(len(labels))), 2 * np.pi * along)


def _circle(labels: Indices, along: Floats, random: np.random.Generator) -> Floats:
    depth = random.random(len(labels))
    return _polar(np.where(labels, 0.45 * np.sqrt(depth), 0.8 + 0.2 * depth), 2 * np.pi * along)


def _moons(labels: Indices, along: Floats, random: np.random.Generator) -> Floats:
    return (_polar(0.7, np.pi * along) - [0.35, 0.17]) * (1 - 2 * labels)[:, None]


def _spiral(labels: Indices, along: Floats, random: np.random.Generator) -> Floats:
    radius = 0.12 + 0.88 * along
    return _polar(radius, 3.2 * np.pi * radius + np.pi * labels)


SHAPES = {"blobs": _blobs, "circle": _circle, "moons": _moons, "spiral": _spiral}


def shape_problem(name: str, samples: int, noise: float, seed: int) -> Dataset:
    parts, random = _parts(samples, max(samples // 2, 2)), _random(seed)
    labels = np.arange(len(parts)) % 2
    points = SHAPES[name](labels, random.random(len(parts)), random)
    points += random.normal(0, noise, points.shape)
    return Dataset(
        name, points.round(4), labels, _CLASSES, columns=numbered_columns(2), parts=parts
    )
