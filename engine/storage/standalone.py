"""A single-layer model is exported as a Python program that needs nothing installed."""

import math
from dataclasses import asdict
from pathlib import Path
from pprint import pformat

from ...data.errors import InputError
from ...data.files import write_text
from ...data.labels import typed_label
from ...data.notation import read_cells
from ...data.pictures.glyphs import FULL, LIGHT, picture_rows
from ...data.pictures.grid import place_on_grid
from ...data.progress import Progress, silent
from ..training.problem import Problem
from ..training.snapshot import Snapshot
from .excerpt import excerpt

# Names from the user's data appear only as literals, never in these texts.
_TABLE_USAGE = "python THIS_FILE VALUE ...   (one value for each of COLUMNS; ? for a missing one)"
_TABLE = '''
def inputs(row):
    """A text column becomes one 0/1 input for each of its categories."""
    if len(row) != len(COLUMNS):
        raise InputError(f"Give {len(COLUMNS)} values: {[each['name'] for each in COLUMNS]}")
    x, notes = [], []
    for cell, about, fill in zip(row, COLUMNS, FILL):
        column, is_text = Column(**about), isinstance(cell, str)
        if is_text or column.categories:
            text = "" if cell is None else str(cell).strip()
            (value,) = read_cells([text], column, notes, None if is_text else ".")
        else:
            value = math.nan if cell is None else float(cell)
        value = fill if math.isnan(value) else value
        x += [float(at == value) for at in range(len(column.categories))] or [value]
    for note in notes:
        print(note, file=sys.stderr)
'''
_PICTURE_USAGE = "python THIS_FILE PICTURE.txt"
_READ_PICTURE = 'open(sys.argv[1], encoding="utf-8-sig").read()'
_PICTURE = '''
def inputs(text):
    """The picture's pixels on the model's grid, row by row."""
    lines, greys = picture_rows(text, "The picture", Ink(**INK))
    ink = {
        (row, column): greys[glyph]
        for row, line in enumerate(lines)
        for column, glyph in enumerate(line)
        if greys.get(glyph)
    }
    if not ink:
        raise InputError("The picture is blank: no verdict.")
    rows, columns = (slice(min(places), max(places) + 1) for places in zip(*ink))
    top, left = place_on_grid(rows, columns, (HEIGHT, WIDTH), "The picture")
    x = [0.0] * (HEIGHT * WIDTH)
    for (row, column), grey in ink.items():
        x[(row - rows.start + top) * WIDTH + column - columns.start + left] = INPUT_OF_GREY[grey]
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

{imports}

{constants}

{inputs}{bipolar}    return {extra}


def scores(sample):
    x = inputs(sample)
    return [sum(w * value for w, value in zip(row, x)) + b for row, b in zip(WEIGHTS, BIAS)]


def predict(sample):
    score = scores(sample)
    return CLASSES[{answer}]


# The rest reads samples. It is perceptron-tui's own code, so both read them alike.

{reading}


if __name__ == "__main__":
    if len(sys.argv) < 2:
        sys.exit(__doc__)
    try:
        print(predict({argument}))
    except (InputError, OSError, UnicodeError) as error:
        sys.exit(str(error))
'''


def check_standalone(problem: Problem) -> None:
    if not problem.rule.is_linear or problem.settings.keep == "vote":
        raise InputError(
            "Only a single layer, with no kernel and no vote, can be exported as Python."
        )
    if problem.encoder.bag:
        raise InputError("A model of words or sparse rows has no Python export. Save a run file.")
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
    classes = [typed_label(name, classifier.label_type) for name in classifier.classes]
    # repr gives `inf` for that float, which is no literal.
    is_literal = not {math.inf, -math.inf} & set(classes)
    constants: dict[str, object] = {"CLASSES": classes if is_literal else list(classifier.classes)}
    if encoder.shape:
        light = 0.0 if encoder.features == "hashes" else LIGHT / 255
        constants |= {"HEIGHT": encoder.shape[0], "WIDTH": encoder.shape[1]}
        constants["INK"] = asdict(classifier.picture_ink)
        constants["INPUT_OF_GREY"] = {LIGHT: light, FULL: 1.0}
        imports, reading = excerpt(picture_rows, place_on_grid)
    else:
        constants["COLUMNS"] = [asdict(column) for column in encoder.columns]
        constants["FILL"] = encoder.blank(1)[0].tolist()
        imports, reading = excerpt(read_cells)
    constants |= {"BIAS": bias.tolist(), "WEIGHTS": weights.tolist()}
    sign = f">= {-model.tolerance:.3g}" if model.tie_is_positive else f"> {model.tolerance:.3g}"
    first_best = f"[each >= max(score) - {model.tolerance:.3g} for each in score].index(True)"
    pattern = f"sum(2**at for at, each in enumerate(score[::-1]) if each {sign})"
    of_several = pattern if model.has_targets else first_best
    import_lines = sorted({"import sys", *imports}, key=lambda line: (line[0] == "f", line))
    program = _PROGRAM.format(
        usage=_PICTURE_USAGE if encoder.shape else _TABLE_USAGE,
        imports="\n".join(import_lines),
        constants="\n".join(
            f"{name} = {pformat(value, width=88, compact=True, sort_dicts=False)}"
            for name, value in constants.items()
        ),
        inputs=_PICTURE if encoder.shape else _TABLE,
        bipolar="    x = [2 * a - 1 for a in x]\n" * encoder.is_bipolar,
        extra=_EXTRA[encoder.extra],
        answer=f"score[0] {sign}" if model.units == 1 else of_several,
        reading=reading,
        argument=_READ_PICTURE if encoder.shape else "sys.argv[1:]",
    )
    write_text(path, program)
