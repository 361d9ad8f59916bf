"""A printed command can be pasted into the platform's shell."""

import subprocess
import sys

import pytest
from perceptron_tui.data.text import shell_word


@pytest.mark.skipif(sys.platform == "win32", reason="it needs a POSIX shell")
def test_a_posix_shell_reads_each_word_back():
    words = ["run.json", "Application Support/run.json", "it's", '"$HOME" & `x`', "a\\", "*", ""]
    command = " ".join(["printf '%s\\n'", *map(shell_word, words)])
    assert subprocess.check_output(command, shell=True, text=True).splitlines() == words
    assert shell_word("runs/run-1.json") == "runs/run-1.json"


@pytest.mark.parametrize(
    ("text", "word"),
    [
        (r"C:\Users\Zoë\run-1.json", r"C:\Users\Zoë\run-1.json"),
        (r"C:\Users\Ann O'Neil\run.json", '"C:\\Users\\Ann O\'Neil\\run.json"'),
        ("R&D(1).csv", '"R&D(1).csv"'),
        ("a,b", '"a,b"'),
        ("my digits\\", r'"my digits\\"'),
        ('5" nails', '"5"" nails"'),
        ("Ann's $price", "'Ann''s $price'"),
        ("", '""'),
    ],
)
def test_windows_has_its_own_quotes(text, word, monkeypatch):
    monkeypatch.setattr(sys, "platform", "win32")
    assert shell_word(text) == word
