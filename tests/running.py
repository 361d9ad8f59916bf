"""Using the commands in tests."""

import json

from click.testing import CliRunner
from perceptron_tui.tui.commands.main import cli


def run(*words, code=0, **options):
    result = CliRunner().invoke(cli, list(map(str, words)), catch_exceptions=False, **options)
    assert result.exit_code == code, result.output
    return result


def document(*words, **options):
    return json.loads(run(*words, "--json", **options).stdout)
