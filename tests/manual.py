"""The manual's pages, the files that they tell the reader to save, and their commands."""

import re
import shlex
from pathlib import Path

ROOT = Path(__file__).parents[1]
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]


def page(name):
    return (ROOT / "docs" / name).read_text(encoding="utf-8")


def save_its_files(folder):
    for path in PAGES:
        text = path.read_text(encoding="utf-8")
        for name, content in re.findall(r"as `([\w.-]+)`:\n\n```\w+\n(.*?)```", text, re.DOTALL):
            (folder / name).write_text(content, encoding="utf-8")


def examples(path):
    """Yield each command's words, what is piped to it, and the lines that it is said to print."""
    blocks = re.findall(r"```console\n(.*?)```", path.read_text(encoding="utf-8"), re.DOTALL)
    for example in re.split(r"^\$ ", "".join(blocks), flags=re.MULTILINE)[1:]:
        pattern = r"(?:echo '(.*?)' \| )?perceptron-tui(.*?)\n(.*)"
        piped, words, printed = re.fullmatch(pattern, example, re.DOTALL).groups()
        yield shlex.split(words, comments=True), piped, printed.splitlines()
