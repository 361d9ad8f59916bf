"""Reading files in tests, as training data and as new data for a model."""

from pathlib import Path

from perceptron_tui.data import ReadOptions
from perceptron_tui.data.detect import detect
from perceptron_tui.data.errors import Unclear
from perceptron_tui.data.progress import silent
from perceptron_tui.data.read import NotADataset, read


def read_table(content, name, options=None, progress=silent):
    return read(Path(name), options or ReadOptions(), None, progress, content)


def read_rows(content, like, **options):
    return read(Path("new.csv"), ReadOptions(**options), like, silent, content, needs_labels=False)


def labels_of(dataset):
    """None if no sample has a label."""
    names = tuple(dataset.classes[at] if at >= 0 else None for at in dataset.labels)
    return names if any(names) else None


def kind_of(path, content=None):
    """What the app would open it as."""
    found = detect(Path(path), content=content)[0]
    if found.format.holds != "pictures":
        return found.format.holds.replace("data", "dataset")
    try:
        read(Path(path), content=content)
    except NotADataset:
        return "picture"
    except Unclear:
        pass
    return "dataset"


def write_files(folder, files):
    for name, text in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_text(text)
    return folder
