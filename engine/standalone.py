"""A single-layer model as a short Python program that needs nothing installed."""

from pathlib import Path
from pprint import pformat

from ..data.errors import InputError
from ..data.files import write_text
from ..data.progress import Progress, silent
from .problem import Problem
from .snapshot import Snapshot

# Names from the user's data appear only as literals, never in these texts.
_TABLE_USAGE = "python THIS_FILE VALUE ...   (one value for each of COLUMNS; ? for a missing one)"
_TABLE = '''
def inputs(row):
    """A text column becomes one 0/1 input for each of its categories."""
    if len(row) != len(COLUMNS):
        raise SystemExit(f"Give {len(COLUMNS)} values: {[name for name, _, _ in COLUMNS]}")
    x = []
    for value, (_, categories, fill) in zip(row, COLUMNS):
        text = str(value).strip().casefold()
        if categories:
            known = [category.casefold() for category in categories]
            position = known.index(text) if text in known else fill
            x += [float(at == position) for at in range(len(known))]
        else:
            x.append(fill if text in ("", "?", "na", "nan", "none") else float(text))
'''
_PICTURE_USAGE = "python THIS_FILE PICTURE.txt"
_PICTURE = '''
def inputs(text):
    """The picture's pixels, row by row."""
    lines = [line.rstrip() for line in text.rstrip().splitlines()]
    if len(lines) > HEIGHT or any(len(line) > WIDTH for line in lines):
        raise SystemExit(f"The picture is larger than {HEIGHT} x {WIDTH}.")
    x = [INK.get(mark, 0.0) for line in lines for mark in line.ljust(WIDTH)]
    x += [0.0] * (HEIGHT * WIDTH - len(x))
'''
_SQUARES = "[a * a for a in x]"
_PRODUCTS = "[a * b for i, a in enumerate(x) for b in x[i + 1 :]]"
_EXTRA = {
    "none": "x",
    "squares": f"x + {_SQUARES}",
    "products": f"x + {_PRODUCTS}",
    "both": f"x + {_SQUARES} + {_PRODUCTS}",
}
_PROGRAM = '''"""A trained perceptron, exported by perceptron-tui.

{usage}
"""

import sys

{constants}

{inputs}    return {extra}


def scores(sample):
    x = inputs(sample)
    return [sum(w * value for w, value in zip(row, x)) + b for row, b in zip(WEIGHTS, BIAS)]


def predict(sample):
    score = scores(sample)
    return CLASSES[{answer}]


if __name__ == "__main__":
    print(predict({argument}))
'''


def check_standalone(problem: Problem) -> None:
    if problem.settings.learner != "perceptron":
        raise InputError("Only a single-layer perceptron can be exported as Python.")
    if not problem.encoder.needs_grid and problem.encoder.shape:
        raise InputError(
            f"The {problem.encoder.features} features are too much code for a short program. "
            "Train with the features set to pixels, or save a run file."
        )


def export_python(snapshot: Snapshot, path: Path, progress: Progress = silent) -> None:
    check_standalone(snapshot.problem)
    classifier = snapshot.classifier
    encoder, model = classifier.encoder, classifier.model
    weights, bias = classifier.in_file_units()
    constants: dict[str, object] = {"CLASSES": list(classifier.classes)}
    if encoder.shape:
        every_ink = {"+": 128 / 255, **dict.fromkeys("#*Xx@1█", 1.0)}
        constants |= {"HEIGHT": encoder.shape[0], "WIDTH": encoder.shape[1]}
        constants["INK"] = {"#": 1.0} if encoder.features == "hashes" else every_ink
    else:
        fill = encoder.blank(1)[0].tolist()
        constants["COLUMNS"] = [
            (column.name, column.categories, value)
            for column, value in zip(encoder.columns, fill, strict=True)
        ]
    constants |= {"BIAS": bias.tolist(), "WEIGHTS": weights.tolist()}
    sign = f">= {-model.rounding:.3g}" if model.tie_is_positive else f"> {model.rounding:.3g}"
    program = _PROGRAM.format(
        usage=_PICTURE_USAGE if encoder.shape else _TABLE_USAGE,
        constants="\n".join(
            f"{name} = {pformat(value, width=88, compact=True)}"
            for name, value in constants.items()
        ),
        inputs=_PICTURE if encoder.shape else _TABLE,
        extra=_EXTRA[encoder.extra],
        answer=f"score[0] {sign}" if model.units == 1 else "score.index(max(score))",
        argument='open(sys.argv[1], encoding="utf-8-sig").read()'
        if encoder.shape
        else "sys.argv[1:]",
    )
    write_text(path, program)
