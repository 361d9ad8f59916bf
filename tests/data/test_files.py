import bz2
import errno
import gzip
import io
import lzma
import os
import subprocess
import sys
import tracemalloc
from pathlib import Path

import pytest
from perceptron_tui.data import limits
from perceptron_tui.data.errors import InputError
from perceptron_tui.data.files import decode, read_bytes, read_text, write_text


@pytest.fixture
def earlier(tmp_path):
    path = tmp_path / "run.json"
    path.write_text("earlier")
    return path


@pytest.mark.parametrize(
    "encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32", "cp1252"]
)
@pytest.mark.parametrize(
    "text",
    [
        "Größe;Art\r\n1,5;Adélie\r\n2,5;Gentoo\r\n",
        "  ##+\n +#  #\n  ###\n",
        "0\n0.1\n-0.2\n",
        "*.*\n.*.\n",
        "@$%&\n@$%&*\n*",
        "####\n",
    ],
)
def test_text_reads_the_same_in_each_encoding(text, encoding):
    assert decode(text.encode(encoding), "x") == text


@pytest.mark.parametrize("text", ["█▀▄\n▄██ \n", "░░██░░\n██░░██\n", "⬛⬜\n⬜⬛\n", "●○●\n○●○\n"])
@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_block_characters_survive(text, encoding):
    assert decode(text.encode(encoding), "x") == text


@pytest.mark.parametrize(
    "content", [bytes(range(256)) * 4, b"\0" * 100, b"\x7fELF\2\1\1" + bytes(9)]
)
def test_binary_is_refused(content):
    with pytest.raises(InputError, match=r"a\.bin: this is a binary file"):
        decode(content, "a.bin")


def test_missing_file_and_folder(tmp_path):
    with pytest.raises(InputError, match=r"gone\.csv: cannot read it"):
        read_bytes(tmp_path / "gone.csv")
    with pytest.raises(InputError, match="cannot read it"):
        read_bytes(tmp_path)


def test_standard_input_may_be_gzipped(monkeypatch):
    monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO(gzip.compress(b"1,2\n"))))
    assert read_text(Path("-")) == "1,2\n"


@pytest.mark.parametrize("module", [gzip, bz2, lzma])
def test_compressed_whole_too_large_and_cut(tmp_path, module):
    path = tmp_path / "packed"
    path.write_bytes(module.compress(b"1,2\n" * 1000))
    assert read_bytes(path) == b"1,2\n" * 1000
    with pytest.raises(InputError, match="content is over the limit"):
        read_bytes(path, 3000)
    path.write_bytes(module.compress(bytes(range(256)))[:-12])
    with pytest.raises(InputError, match="damaged or cut short"):
        read_bytes(path)


def test_a_gzip_bomb_is_not_unpacked_past_the_limit(tmp_path, monkeypatch):
    monkeypatch.setattr(limits, "FILE_BYTES", 100_000)
    path = tmp_path / "bomb.gz"
    path.write_bytes(gzip.compress(bytes(1_000_000)) * 50)
    tracemalloc.start()
    try:
        with pytest.raises(InputError, match="over the limit of 100,000 bytes"):
            read_bytes(path)
        assert tracemalloc.get_traced_memory()[1] < 2_000_000
    finally:
        tracemalloc.stop()


def test_a_large_file_names_the_limit(earlier, monkeypatch):
    monkeypatch.setattr(limits, "FILE_BYTES", 3)
    with pytest.raises(InputError, match="7 bytes is over the limit of 3"):
        read_bytes(earlier)


def test_a_write_replaces_the_file_and_leaves_no_draft(earlier):
    write_text(earlier, "é\n")
    assert earlier.read_bytes() == "é\n".encode()
    assert list(earlier.parent.iterdir()) == [earlier]


@pytest.mark.skipif(os.name == "nt", reason="links need privileges, and modes differ")
def test_a_write_keeps_links_and_modes(earlier):
    link = earlier.with_name("link")
    link.symlink_to(earlier)
    earlier.chmod(0o600)
    write_text(link, "later")
    assert link.is_symlink()
    assert (earlier.read_text(), earlier.stat().st_mode & 0o777) == ("later", 0o600)


def failing(code):
    def fail(*arguments, **options):
        raise OSError(code, os.strerror(code))

    return fail


@pytest.mark.parametrize(
    ("owner", "function", "replacement", "cause"),
    [
        (os, "fsync", failing(errno.ENOSPC), "no space left"),
        (Path, "open", failing(errno.EACCES), "permission denied"),
        (os, "access", lambda *arguments: False, "read-only"),
    ],
    ids=["full disk", "read-only folder", "read-only file"],
)
def test_a_failed_write_leaves_the_earlier_file(
    earlier, monkeypatch, owner, function, replacement, cause
):
    with monkeypatch.context() as patch:
        patch.setattr(owner, function, replacement)
        with pytest.raises(InputError, match=rf"run\.json: cannot write it: .*{cause}"):
            write_text(earlier, "later")
    assert earlier.read_text() == "earlier"
    assert list(earlier.parent.iterdir()) == [earlier]


def test_writing_to_a_missing_folder_or_over_a_folder(tmp_path):
    for path in (tmp_path / "gone" / "run.json", tmp_path):
        with pytest.raises(InputError, match="cannot write it"):
            write_text(path, "x")


def test_a_kill_in_mid_save_leaves_the_earlier_file(earlier):
    script = """
import os, pathlib, sys
from perceptron_tui.data.files import atomic_writer
with atomic_writer(pathlib.Path(sys.argv[1])) as file:
    file.write("half")
    file.flush()
    os._exit(9)
"""
    assert subprocess.run([sys.executable, "-c", script, earlier]).returncode == 9
    assert earlier.read_text() == "earlier"
