"""The manual's examples work, and it leaves nothing out."""

import doctest
import re

import pytest
from click.testing import CliRunner
from manual import PAGES, ROOT, examples, page, save_its_files
from perceptron_tui.engine.experiments import EXPERIMENTS
from perceptron_tui.engine.settings import SPECS
from perceptron_tui.tui.commands.main import cli
from perceptron_tui.tui.text.hints import KEYS, key_of

each_page = pytest.mark.parametrize("path", PAGES, ids=lambda path: path.name)


@each_page
def test_its_examples_print_what_it_shows(path, here, fruit):
    fruit.rename("my.csv")
    save_its_files(here)
    for words, piped, printed in examples(path):
        result = CliRunner().invoke(cli, words, piped)
        assert result.exit_code == 0 or "needs a terminal" in result.stderr, words
        assert [line for line in printed if line not in result.stdout] == []
    assert not doctest.testfile(str(path), module_relative=False, encoding="utf-8").failed


@each_page
def test_its_links_and_file_names_lead_somewhere(path):
    text = path.read_text(encoding="utf-8")
    for file, heading in re.findall(r"\]\(([\w./-]*)#?([\w-]*)\)", text):
        target = path.parent / file if file else path
        assert target.exists()
        if heading:
            headings = re.findall(r"^#+ (.*)", target.read_text(encoding="utf-8"), re.MULTILINE)
            assert heading in [each.lower().replace(" ", "-") for each in headings]
    named = re.findall(r"`((?:tui|engine|data|tests)/[\w/]+(?:\.py|/))`", text)
    assert [name for name in named if not (ROOT / name).exists()] == []


def test_it_lists_every_setting_experiment_and_key():
    flags = [f"`--{name.replace('_', '-')}`" for name in SPECS]
    assert [flag for flag in flags if flag not in page("commands.md")] == []
    assert [name for name in EXPERIMENTS if f"`{name}`" not in page("experiments.md")] == []
    assert [name for name in KEYS if f"`{key_of(name)}" not in page("keys.md")] == []


def test_it_names_every_flag():
    text = "".join(path.read_text(encoding="utf-8") for path in PAGES)
    commands = [cli.get_command(None, name) for name in cli.list_commands(None)]
    flags = {flag.opts[0] for command in commands for flag in command.params}
    assert [flag for flag in flags if flag.startswith("-") and flag not in text] == []
