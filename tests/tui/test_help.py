import re

import pytest
from click.testing import CliRunner
from perceptron_tui.tui.commands.main import cli

COMMANDS = cli.list_commands(None)


def sections(*words):
    """The first word of each row of the help, by heading."""
    text = CliRunner().invoke(cli, [*words, "--help"]).stdout.split("\n  Experiments")[0]
    found = re.findall(r"^(\w[\w ]+):\n((?:  .*\n)+)", text, re.MULTILINE)
    return {title: re.findall(r"^  ([\w-]+)", rows, re.MULTILINE) for title, rows in found}


def test_the_commands_are_listed_by_task():
    tasks = sections()
    assert tasks.pop("Options") == ["--version", "-h"]
    assert tasks["Use a trained model"] == ["classify", "evaluate", "weights"]
    assert [name for names in tasks.values() for name in names] == COMMANDS


@pytest.mark.parametrize("name", COMMANDS)
def test_every_flag_is_listed_once(name):
    flags = [each.opts[0] for each in cli.get_command(None, name).params]
    listed = [flag for rows in sections(name).values() for flag in rows if flag[0] == "-"]
    assert sorted(listed) == sorted(["-h", *(flag for flag in flags if flag.startswith("-"))])


def test_shared_flags_have_a_task_and_a_commands_own_come_first():
    train = sections("train")
    assert "Options" not in train
    assert "--margin" in train["The rule"]
    assert "--sheet" in train["Reading a file"]
    assert "--report" in train["Saving"]
    assert list(sections("check"))[:2] == ["Examples", "Options"]


@pytest.mark.parametrize("name", ["open", "train", "steps", "compare"])
def test_examples_and_the_most_used_flags_come_first(name):
    found = sections(name)
    assert list(found)[:2] == ["Examples", "Most used options"]
    assert "--learner" in found["Most used options"]
    assert len(found["Most used options"]) <= 10


@pytest.mark.parametrize("name", COMMANDS)
def test_help_fits_80_columns(name):
    text = CliRunner().invoke(cli, [name, "--help"], prog_name="perceptron-tui").stdout
    assert max(map(len, text.splitlines())) <= 80
